"""Internal: one folder for each source, which turns its outside format into ARI's records."""
