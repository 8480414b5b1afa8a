"""Judges which records are about one agency, person or listing."""
