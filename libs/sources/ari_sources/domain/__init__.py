"""Internal: the client for Domain's API, and readers for its replies."""
