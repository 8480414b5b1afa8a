"""Which agencies to compare, and which names in sales stand for several of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations, product
from math import floor

from ari_common.model.clusters import Pair, pair_of
from ari_processor.linking.evidence import LARGEST_BLOCK, Evidence, Rank, Rules, Strength
from ari_processor.linking.franchises import Franchises
from ari_processor.linking.offices import (
    Likeness,
    Office,
    are_branches,
    elsewhere,
    is_one_building,
    likeness,
)
from ari_processor.linking.pairing import ADDRESS, PHONE, SPOT, Pairing

_CELL_DEGREES = 0.002
# A person's name that more offices have says nothing of any two.
_MOST_NAMESAKES = 12


class AgencyRules(Rules[Office]):
    """For all agencies at once. `shared_sales` counts the sales that both of a pair report."""

    def __init__(self, offices: Iterable[Office], shared_sales: Mapping[Pair, int]) -> None:
        super().__init__()
        self.add(offices)
        self.franchises = Franchises(self.records.values())
        self._shared_sales = {pair_of(*pair): count for pair, count in shared_sales.items()}
        self._partners: dict[str, set[str]] = defaultdict(set)
        for one, other in (*shared_sales, *self._sharing_staff()):
            if one in self.records and other in self.records:
                self._partners[one].add(other)
                self._partners[other].add(one)
        self._umbrellas = set(filter(self._stands_for_several, self._partners))

    def held(self, record: Office) -> Iterator[str]:
        yield from filter(None, (record.phone, record.email, "/".join(record.website).strip("/")))
        yield from _buildings(record)
        yield from _cells(record)
        yield from _names(record)

    def pairs(self, ids: object) -> set[Pair]:
        blocks = (block for block in self.blocks() if 1 < len(block) <= LARGEST_BLOCK)
        pairs = {two for block in blocks for two in combinations(sorted(o.id for o in block), 2)}
        return pairs | {(a, b) for a, others in self._partners.items() for b in others if a < b}

    def compare(self, first: str, second: str) -> Evidence | None:
        pairing, umbrellas = self._pairing(first, second), self._umbrellas & {first, second}
        evidence = pairing.evidence()
        if len(umbrellas) == 2 and evidence and pairing.alike == Likeness.SAME:
            return Evidence(Strength.FAIR, evidence.reasons)
        is_brand = umbrellas or (self.rank(first) == Rank.VAGUE) != (
            self.rank(second) == Rank.VAGUE
        )
        if not is_brand or (evidence and evidence.is_same and not umbrellas):
            return evidence
        is_near = self.records[first].places & self.records[second].places
        is_tied = evidence or is_near or second in self._partners.get(first, ())
        is_branch = is_tied and pairing.alike >= Likeness.EXTENDS
        return Evidence(Strength.RELATED, ("one brand",)) if is_branch else None

    def rank(self, id: str) -> Rank:
        office = self.records[id]
        if office.is_located or not office.is_mention:
            return office.firmness
        is_vague = id in self._umbrellas or self.franchises.is_bare(office)
        return Rank.VAGUE if is_vague else Rank.NAMED

    def are_apart(self, first: str, second: str) -> bool:
        one, other = self.records[first], self.records[second]
        if first in self._umbrellas or second in self._umbrellas:
            return not {first, second} <= self._umbrellas
        if self._are_two_offices(one, other):
            return True
        is_one_phone = one.phone and one.phone == other.phone
        may_be_renamed = is_one_building(one, other) and not one.is_listed_beside(other)
        is_akin = is_one_phone or may_be_renamed or likeness(one, other)
        is_peer = min(self.rank(first), Rank.FORMER) == min(self.rank(second), Rank.FORMER)
        return is_peer and not (is_akin or self._are_same(one, other))

    def are_opposed(self, first: str, second: str) -> bool:
        """Two entries that a list gave in turn may be of one office, before and after a move."""
        one, other = self.records[first], self.records[second]
        is_in_turn = one.source == other.source and not one.is_listed_beside(other)
        may_have_moved = is_in_turn and one.place == other.place and not are_branches(one, other)
        return not (may_have_moved and one.phone == other.phone) and self.are_apart(first, second)

    def would_stand(self, first: str, second: str, reasons: tuple[str, ...]) -> bool:
        is_alike = likeness(self.records[first], self.records[second]) >= Likeness.ALIKE
        return is_alike and not {PHONE, ADDRESS, SPOT}.isdisjoint(reasons)

    def _pairing(self, first: str, second: str) -> Pairing:
        sales = self._shared_sales.get(pair_of(first, second), 0)
        return Pairing(self.records[first], self.records[second], self.franchises, sales)

    def _are_same(self, one: Office, other: Office) -> bool:
        evidence = self._pairing(one.id, other.id).evidence()
        return bool(evidence and evidence.is_same)

    def _are_two_offices(self, one: Office, other: Office) -> bool:
        is_other = elsewhere(one, other) or are_branches(one, other)
        return bool(is_other) and not self._are_same(one, other)

    def _stands_for_several(self, id: str) -> bool:
        """As "Ray White" does in a file of sales, if it has the staff or sales of two branches."""
        office = self.records[id]
        if office.is_located or not office.is_mention:
            return False
        others = (self.records[other] for other in self._partners[id])
        kin = [other for other in others if set(office.words) <= set(other.words)]
        return any(self._are_two_offices(*two) for two in combinations(kin, 2))

    def _sharing_staff(self) -> Iterator[Pair]:
        """Those that share two people, or one and the start of a word."""
        employers = defaultdict(list)
        for office in self.records.values():
            for name in office.names:
                employers[name].append(office.id)
        blocks = (ids for ids in employers.values() if 1 < len(ids) <= _MOST_NAMESAKES)
        shared = Counter(pair for ids in blocks for pair in combinations(sorted(ids), 2))
        for pair, count in shared.items():
            ours, theirs = ({word[:2] for word in self.records[id].words} for id in pair)
            if count > 1 or ours & theirs:
                yield pair


def _buildings(office: Office) -> list[str]:
    street, areas = office.street, filter(None, [office.place, office.postcode, *office.states])
    return [f"{area} {n} {street.name}" for area in areas for n in street.numbers] if street else []


def _cells(office: Office) -> Iterator[str]:
    """Of four grids, each shifted by half a cell, so that two near spots share at least one."""
    for shifts in product((0, 0.5), repeat=2) if office.spot else ():
        corner = (
            floor(d / _CELL_DEGREES + s) for d, s in zip(office.spot or (), shifts, strict=True)
        )
        yield str((shifts, *corner))


def _names(office: Office) -> Iterator[str]:
    """A typo spares one end of a name. A brand is too common, except in one suburb or source."""
    stem = "".join(office.stem or office.words)
    yield from (office.key, stem, f"{office.source} {office.key}")
    yield from [f"{office.place} {stem[:1]}"] * bool(office.place)
    for place in office.places:
        yield from (f"{place} {stem[:3]}", f"{place} -{stem[-3:]}")
