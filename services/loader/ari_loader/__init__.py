"""Internal: the service that projects the log into Postgres, and its only writer."""
