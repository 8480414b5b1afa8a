"""Records that are joined, directly or through others."""

from collections.abc import Iterable, Iterator

Pair = tuple[str, str]


def pair_of(one: str, other: str) -> Pair:
    return (one, other) if one < other else (other, one)


class Clusters:
    """A cluster is a sorted tuple of ids. One that is joined to no other is a cluster by itself."""

    def __init__(self, pairs: Iterable[Pair] = ()) -> None:
        self._of: dict[str, tuple[str, ...]] = {}
        for pair in pairs:
            self.join(pair)

    def of(self, id: str) -> tuple[str, ...]:
        return self._of.get(id) or (id,)

    def join(self, ids: Iterable[str]) -> None:
        cluster = tuple(sorted({member for id in ids for member in self.of(id)}))
        self._of.update(dict.fromkeys(cluster, cluster))

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        """Those that were joined."""
        return (cluster for id, cluster in self._of.items() if id == cluster[0])
