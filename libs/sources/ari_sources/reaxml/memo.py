"""A feed repeats its agents, suburbs and most other values, and each is read only once."""

from collections.abc import Callable
from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")

_MOST_BYTES = 25_000_000
_BYTES_AN_ENTRY = 200


class Memo(dict[K, V], Generic[K, V]):
    """`memo[key]` is `read(key)`. Results are shared, so they must not be changed.

    Not lru_cache, which counts its keys and does not weigh them: one text may be megabytes long.
    """

    def __init__(self, read: Callable[[K], V]) -> None:
        self._read, self._bytes = read, 0

    def __missing__(self, key: K) -> V:
        if self._bytes > _MOST_BYTES:
            self.clear()
            self._bytes = 0
        self._bytes += len(repr(key)) + _BYTES_AN_ENTRY
        value = self[key] = self._read(key)
        return value
