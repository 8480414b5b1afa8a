"""What a rule finds for and against two records being one thing, and how pairs are found."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from enum import IntEnum
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import Struct

from ari_common.model.clusters import Pair, pair_of

# A value that more records share tells none of them apart, and would cost its square to compare.
LARGEST_BLOCK = 50

REPLACED = "one import retired one and listed the other"


class Strength(IntEnum):
    """From `FAIR` up they are the same, unless another record fits as well.

    `STANDING` is for an earlier link whose evidence has since been edited away.
    """

    RELATED = 0
    UNSURE = 1
    FAIR = 2
    GOOD = 3
    STRONG = 4
    STANDING = 5


class Rank(IntEnum):
    """How surely a record stands for one thing. "J. Lee" is `VAGUE`, and a list's entry `FIRM`.

    Once retired it is `FORMER`: its phone or address may be older than those of its page.
    """

    VAGUE = 0
    NAMED = 1
    REACHABLE = 2
    FORMER = 3
    FIRM = 4


class Evidence(NamedTuple):
    strength: Strength
    reasons: tuple[str, ...]
    doubts: tuple[str, ...] = ()

    @property
    def is_same(self) -> bool:
        return self.strength >= Strength.FAIR


class Record(Struct, frozen=True, kw_only=True, gc=False):
    """Its `standing` is listed, mentioned or retired. Two entries of one list are two things."""

    id: str
    source: str
    is_domain: bool = False
    standing: str = "listed"
    since: int = 0
    last_edit: int = 0
    listed_from: datetime | None = None
    imported_at: datetime | None = None

    @property
    def is_listed(self) -> bool:
        return self.standing == "listed"

    @property
    def is_mention(self) -> bool:
        return self.standing == "mentioned"

    @property
    def is_retired(self) -> bool:
        return self.standing == "retired"

    @property
    def firmness(self) -> Rank:
        return Rank.FORMER if self.is_retired else Rank.FIRM

    def is_listed_with(self, other: "Record") -> bool:
        return self.source == other.source and self.is_listed and other.is_listed

    def is_listed_beside(self, other: "Record") -> bool:
        """From the start. Without `--replace`, a later entry may have superseded an earlier."""
        return self.is_listed_with(other) and self.listed_from == other.listed_from

    def was_listed_beside(self, other: "Record") -> bool:
        """Also if their list had both until it dropped one."""
        if self.source != other.source or not (self.listed_from and other.listed_from):
            return self.is_listed_beside(other)
        ends = [each.imported_at for each in (self, other) if each.is_retired and each.imported_at]
        start = max(self.listed_from, other.listed_from)
        return min(ends) > start if ends else self.is_listed_beside(other)


def was_replaced(one: Record, other: Record) -> bool:
    return one.source == other.source and any(
        old.is_retired and new.listed_from and old.imported_at == new.listed_from
        for old, new in ((one, other), (other, one))
    )


R = TypeVar("R", bound=Record)


class Rules(Generic[R]):
    """The one comparison for a kind of record. It needs all who share a key with those it is asked
    about."""

    def __init__(self) -> None:
        self.records: dict[str, R] = {}
        self._holders: dict[Any, tuple[R, ...]] = {}

    def add(self, records: Iterable[R]) -> None:
        """Tuples are smaller than lists, and the garbage collector passes them over."""
        more = defaultdict(list)
        for record in records:
            if self.records.setdefault(record.id, record) is record:
                for key in set(self.held(record)):
                    if key in self._holders:
                        more[key].append(record)
                    else:
                        self._holders[key] = (record,)
        for key, holders in more.items():
            self._holders[key] += tuple(holders)

    def holders(self, key: object) -> tuple[R, ...]:
        return self._holders.get(key, ())

    def pairs(self, ids: Collection[str]) -> Iterable[Pair]:
        """Every pair with one of these that `compare` could say something of."""
        records = filter(None, map(self.records.get, ids))
        return {
            pair_of(record.id, other)
            for record in records
            for other in self.neighbours(record)
            if other != record.id
        }

    def neighbours(self, record: R) -> Iterable[str]:
        return (other.id for key in self.sought(record) for other in self.holders(key))

    def held(self, record: R) -> Iterable[Any]:
        raise NotImplementedError

    def sought(self, record: R) -> Iterable[Any]:
        """If one record seeks a key that another holds, the other seeks one that it holds."""
        return self.held(record)

    def disturbed_by(self, ids: Iterable[str]) -> set[str]:
        """Records whose evidence with third ones may change when these do."""
        return set()

    def compare(self, first: str, second: str) -> Evidence | None:
        """None if they are different."""
        raise NotImplementedError

    def rank(self, id: str) -> Rank:
        raise NotImplementedError

    def are_apart(self, first: str, second: str) -> bool:
        """Whether the best records of two pages say that no other may join those pages."""
        raise NotImplementedError

    def are_opposed(self, first: str, second: str) -> bool:
        """Whether they are apart even though strong evidence leads from one to the other."""
        return self.are_apart(first, second)

    def is_short_for(self, first: str, second: str) -> bool:
        """Whether the first's name says less than the second's, and so may fit another too."""
        return False

    def are_barred(self, first: str, second: str) -> bool:
        """Whether they must not share a page, whatever the other records say."""
        return self.records[first].is_domain and self.records[second].is_domain

    def are_parted(self, first: str, second: str) -> bool:
        """Whether they are so surely two that nothing between their pages is worth a review."""
        return False

    def would_stand(self, first: str, second: str, reasons: tuple[str, ...]) -> bool:
        """Whether a judgement made for these reasons outlasts them."""
        return False


def those_true(phrases: Mapping[str, object]) -> tuple[str, ...]:
    return tuple(phrase for phrase, holds in phrases.items() if holds)
