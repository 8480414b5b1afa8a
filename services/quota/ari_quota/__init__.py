"""Internal: the service that hands out call tokens, most valuable work first."""
