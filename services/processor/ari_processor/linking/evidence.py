"""What a rule finds for and against two records being one thing, and how pairs are found."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import IntEnum
from itertools import combinations, groupby
from typing import NamedTuple, TypeVar

from msgspec import Struct

from ari_common.model.clusters import Pair

# A value that more records share tells none of them apart, and would cost its square to compare.
LARGEST_BLOCK = 50


class Strength(IntEnum):
    """`STANDING` is for an earlier link whose evidence has since been edited away."""

    UNSURE = 0
    WEAK = 1
    STRONG = 2
    STANDING = 3


class Evidence(NamedTuple):
    strength: Strength
    reasons: tuple[str, ...]
    doubts: tuple[str, ...] = ()


class Record(Struct, frozen=True, kw_only=True, gc=False):
    """It `is_listed` if its source has it now in a list, where two entries are two things."""

    id: str
    source: str
    is_domain: bool
    is_current: bool = True
    is_listed: bool = True
    last_event: int = 0


R = TypeVar("R", bound=Record)


class Rules:
    """The rules for one kind of record, over all the records of that kind."""

    records: Mapping[str, Record]

    def candidates(self) -> Iterable[Pair]:
        """Every pair that `compare` could say something of. A pair may come more than once."""
        raise NotImplementedError

    def compare(self, first: str, second: str) -> Evidence | None:
        raise NotImplementedError

    def are_apart(self, first: str, second: str) -> bool:
        """Whether they must not share a page, even by way of other records."""
        raise NotImplementedError

    def would_stand(self, first: str, second: str, reasons: tuple[str, ...]) -> bool:
        """Whether a link made for these reasons outlasts them."""
        return False


def sharing(records: Iterable[R], keys_of: Callable[[R], Iterable[str]]) -> Iterator[list[R]]:
    """Each group of two or more records with a key in common."""
    # A key's hash and a record's number in one integer take a quarter of the memory of a tuple.
    numbered = list(records)
    count = len(numbered)
    keyed = [hash(key) * count + n for n, r in enumerate(numbered) for key in set(keys_of(r))]
    keyed.sort()
    for _, group in groupby(keyed, lambda packed: packed // count):
        if len(block := [numbered[packed % count] for packed in group]) > 1:
            yield block


def pairs_sharing(
    records: Iterable[R], keys_of: Callable[[R], Iterable[str]], narrower: Callable[[R], str]
) -> Iterator[Pair]:
    """In a block that is too large, records must also share the `narrower` key."""
    for block in sharing(records, keys_of):
        parts = [block] if len(block) <= LARGEST_BLOCK else sharing(block, lambda r: [narrower(r)])
        for part in parts:
            if len(part) <= LARGEST_BLOCK:
                yield from combinations(sorted(record.id for record in part), 2)


def those_true(phrases: Mapping[str, object]) -> tuple[str, ...]:
    return tuple(phrase for phrase, holds in phrases.items() if holds)
