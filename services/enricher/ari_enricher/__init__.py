"""Internal: the service that writes page text with a language model."""
