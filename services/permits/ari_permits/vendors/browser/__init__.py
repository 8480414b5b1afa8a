"""Portals that answer only their own scripts."""
