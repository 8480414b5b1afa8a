"""Internal: the service that finds the agencies of each suburb."""
