"""Internal: local stand-ins for the outside systems."""
