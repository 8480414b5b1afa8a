"""Which agencies to compare, and which names in sales stand for several of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import combinations

from ari_common.model.clusters import Pair
from ari_common.model.keys import STEM, WHOLE_NAME, WORDS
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
from ari_processor.linking.pairing import ADDRESS, PHONE, SPOT, STAFF, Pairing

# A person's name that more offices have says nothing of any two.
_MOST_NAMESAKES = 12


class AgencyRules(Rules[Office]):
    """Holds every agency, so it seeks none. `shared_sales` counts those that a pair both report."""

    def __init__(self, offices: Iterable[Office], shared_sales: Mapping[Pair, int]) -> None:
        super().__init__()
        self.add(offices)
        self.franchises = Franchises(self.records.values(), self.holders)
        self._shared_sales: dict[str, dict[str, int]] = defaultdict(dict)
        for (one, other), count in shared_sales.items():
            if one in self.records and other in self.records:
                self._shared_sales[one][other] = self._shared_sales[other][one] = count
        self._employers: dict[int, list[str]] = defaultdict(list)
        self._working_in: dict[str, list[Office]] = defaultdict(list)
        for office in self.records.values():
            for name in set(office.names):
                self._employers[name].append(office.id)
            for place in office.places:
                self._working_in[place].append(office)
        self._partners, self._by_ends = cache(self._partners_of), cache(self._by_ends_in)
        self._is_umbrella = cache(self._stands_for_several)

    def held(self, record: Office) -> Iterable[int]:
        return record.keys

    def sought(self, record: Office) -> Iterable[int]:
        return ()

    def neighbours(self, record: Office) -> Iterator[str]:
        local = (self._by_ends(place)[end] for place in record.places for end in _ends(record))
        for block in (*map(self.holders, record.keys), *local):
            if len(block) <= LARGEST_BLOCK:
                yield from (other.id for other in block)
        yield from self._partners(record.id)

    def disturbed_by(self, ids: Iterable[str]) -> set[str]:
        """A newcomer can make a name a brand's, a phone a switchboard, or a mention an umbrella."""
        offices = [self.records[id] for id in ids if id in self.records]
        names, stems = ({office.keys[n] for office in offices} for n in (WHOLE_NAME, STEM))
        return {id for office in offices for id in self.neighbours(office)} | {
            id
            for id, office in self.records.items()
            if office.keys[WHOLE_NAME] in names or office.keys[WORDS] in stems
        }

    def compare(self, first: str, second: str) -> Evidence | None:
        pairing, umbrellas = (
            self._pairing(first, second),
            [*filter(self._is_umbrella, (first, second))],
        )
        evidence = pairing.evidence()
        if len(umbrellas) == 2 and evidence and pairing.alike == Likeness.SAME:
            return Evidence(Strength.FAIR, evidence.reasons)
        is_brand = umbrellas or (self.rank(first) == Rank.VAGUE) != (
            self.rank(second) == Rank.VAGUE
        )
        if not is_brand or (evidence and evidence.is_same and not umbrellas):
            return evidence
        is_near = self.records[first].places & self.records[second].places
        is_tied = evidence or is_near or second in self._partners(first)
        is_branch = is_tied and pairing.alike >= Likeness.EXTENDS
        return Evidence(Strength.RELATED, ("one brand",)) if is_branch else None

    def rank(self, id: str) -> Rank:
        office = self.records[id]
        if office.is_located or not office.is_mention:
            return office.firmness
        is_vague = self._is_umbrella(id) or self.franchises.is_bare(office)
        return Rank.VAGUE if is_vague else Rank.NAMED

    def are_apart(self, first: str, second: str) -> bool:
        one, other = self.records[first], self.records[second]
        if self._is_umbrella(first) or self._is_umbrella(second):
            return self._is_umbrella(first) != self._is_umbrella(second)
        if self._are_two_offices(one, other):
            return True
        is_one_phone = one.phone and one.phone == other.phone
        is_there = is_one_phone or is_one_building(one, other)
        is_akin = (is_there and not one.is_listed_beside(other)) or likeness(one, other)
        is_peer = min(self.rank(first), Rank.FORMER) == min(self.rank(second), Rank.FORMER)
        return is_peer and not (is_akin or self._are_same(one, other))

    def are_opposed(self, first: str, second: str) -> bool:
        """Two entries that a list gave in turn may be of one office, before and after a move."""
        one, other = self.records[first], self.records[second]
        is_in_turn = one.source == other.source and not one.is_listed_beside(other)
        may_have_moved = is_in_turn and one.place == other.place and not are_branches(one, other)
        return not (may_have_moved and one.phone == other.phone) and self.are_apart(first, second)

    def would_stand(self, first: str, second: str, reasons: tuple[str, ...]) -> bool:
        """An office is the same under a new name, or without someone who has been erased."""
        one, other = self.records[first], self.records[second]
        is_alike = likeness(one, other) >= Likeness.ALIKE
        if is_alike and not {PHONE, ADDRESS, SPOT}.isdisjoint(reasons):
            return True
        is_other = elsewhere(one, other) or Rank.VAGUE in (self.rank(first), self.rank(second))
        return STAFF in reasons and not is_other and bool(is_alike or one.staff & other.staff)

    def _pairing(self, first: str, second: str) -> Pairing:
        sales = self._shared_sales.get(first, {}).get(second, 0)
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
        others = (self.records[other] for other in self._partners(id))
        kin = [other for other in others if set(office.words) <= set(other.words)]
        return any(self._are_two_offices(*two) for two in combinations(kin, 2))

    def _partners_of(self, id: str) -> list[str]:
        """Those that share a sale with it, or two people, or one and the start of a word."""
        employers = (self._employers[name] for name in set(self.records[id].names))
        shared = Counter(o for ids in employers if len(ids) <= _MOST_NAMESAKES for o in ids)
        staffed = (
            o for o, count in shared.items() if count > 1 or self._starts(id) & self._starts(o)
        )
        return sorted({*self._shared_sales.get(id, ()), *staffed} - {id})

    def _starts(self, id: str) -> set[str]:
        return {word[:2] for word in self.records[id].words}

    def _by_ends_in(self, place: str) -> dict[str, list[Office]]:
        blocks = defaultdict(list)
        for office in self._working_in[place]:
            for end in _ends(office):
                blocks[end].append(office)
        return blocks


def _ends(office: Office) -> tuple[str, str]:
    """A typo spares one end of a name."""
    stem = "".join(office.stem or office.words)
    return stem[:3], f"-{stem[-3:]}"
