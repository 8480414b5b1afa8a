"""Internal: the service that turns Postgres into static JSON."""
