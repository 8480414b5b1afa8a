"""Internal: the service that harvests building permits from county portals."""
