"""Internal: what every ARI service shares."""
