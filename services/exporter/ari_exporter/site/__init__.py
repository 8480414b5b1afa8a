"""A static site made from the exported JSON alone."""
