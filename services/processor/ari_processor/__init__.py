"""Internal: the service that fetches agencies, their agents and their listings."""
