"""Permits as files: tables that are imported, and the standard one that is written."""
