"""Tables of US building permits: which column is what, and the permits in their rows."""

from ari_sources.permits.reader import read_permits

__all__ = ["read_permits"]
