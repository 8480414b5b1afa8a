"""Two agencies are one by their names, their contacts, their staff and their sales."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import combinations, product
from math import floor

from ari_common.model.clusters import Pair, pair_of
from ari_processor.linking.evidence import (
    LARGEST_BLOCK,
    REPLACED,
    Evidence,
    Rank,
    Rules,
    Strength,
    those_true,
    was_replaced,
)
from ari_processor.linking.offices import (
    Likeness,
    Office,
    are_branches,
    are_neighbours,
    elsewhere,
    is_known_brand,
    is_near,
    is_one_building,
    likeness,
)

PHONE, ADDRESS, SPOT = "one phone", "one street address", "one spot on the map"
EMAIL, STAFF, SALES = "one email", "the same staff", "the same sales"

_NAMES = {
    Likeness.SAME: "the very same name",
    Likeness.ALIKE: "a like name",
    Likeness.EXTENDS: "a like name",
    Likeness.AKIN: "part of a name",
}
_CELL_DEGREES = 0.002
# A person's name that more offices have says nothing of any two.
_MOST_NAMESAKES = 12


class AgencyRules(Rules[Office]):
    """For all agencies at once. `shared_sales` counts the sales that both of a pair report."""

    def __init__(self, offices: Iterable[Office], shared_sales: Mapping[Pair, int] = {}) -> None:
        super().__init__()
        self.add(offices)
        self._shared_sales = {pair_of(*pair): count for pair, count in shared_sales.items()}
        listed = [office for office in self.records.values() if office.is_listed]
        # Within one source, a name in several suburbs is a brand, and a phone a switchboard.
        self._brands = _in_several_places(listed, lambda office: office.key)
        self._stems = _in_several_places(listed, lambda office: " ".join(sorted(office.stem)))
        self._listed = {office.key for office in listed}
        self._partners: dict[str, set[str]] = defaultdict(set)
        for one, other in (*shared_sales, *self._sharing_staff()):
            if one in self.records and other in self.records:
                self._partners[one].add(other)
                self._partners[other].add(one)

    def held(self, record: Office) -> Iterator[str]:
        yield from filter(None, (record.phone, record.email))
        yield from _buildings(record)
        yield from _cells(record)
        yield from _names(record)

    def neighbours(self, record: Office) -> Iterator[str]:
        yield from self._partners.get(record.id, ())
        for key in self.sought(record):
            if len(block := self.holders(key)) <= LARGEST_BLOCK:
                yield from (other.id for other in block)

    def compare(self, first: str, second: str) -> Evidence | None:
        one, other = self.records[first], self.records[second]
        alike = likeness(one, other)
        if alike >= Likeness.EXTENDS and (self._is_umbrella(one) != self._is_umbrella(other)):
            is_tied = second in self._partners.get(first, ()) or one.places & other.places
            return Evidence(Strength.RELATED, ("one brand",)) if is_tied else None
        found = (
            self._by_contacts(one, other, alike),
            self._by_trade(one, other, alike),
            self._by_name(one, other, alike),
        )
        return max(filter(None, found), key=lambda evidence: evidence.strength, default=None)

    def rank(self, id: str) -> Rank:
        office = self.records[id]
        if office.is_located or not office.is_mention:
            return Rank.FIRM
        return Rank.VAGUE if self._is_bare(office) else Rank.NAMED

    def are_apart(self, first: str, second: str) -> bool:
        one, other = self.records[first], self.records[second]
        if (evidence := self.compare(first, second)) and evidence.is_same:
            return False
        if self._is_umbrella(one) or self._is_umbrella(other) or are_branches(one, other):
            return True
        if self.rank(first) == self.rank(second) and not likeness(one, other):
            return not (one.phone and one.phone == other.phone)
        return bool(elsewhere(one, other))

    def would_stand(self, first: str, second: str, reasons: tuple[str, ...]) -> bool:
        is_alike = likeness(self.records[first], self.records[second]) >= Likeness.ALIKE
        return is_alike and not {PHONE, ADDRESS, SPOT}.isdisjoint(reasons)

    def _by_contacts(self, one: Office, other: Office, alike: Likeness) -> Evidence | None:
        contacts = those_true(
            {
                PHONE: one.phone and one.phone == other.phone,
                EMAIL: one.email and one.email == other.email,
                ADDRESS: is_one_building(one, other),
                SPOT: is_near(one, other),
            }
        )
        if not contacts:
            return None
        reasons = (_NAMES[alike], *contacts) if alike else contacts
        is_there = ADDRESS in contacts or SPOT in contacts
        is_reached = PHONE in contacts or EMAIL in contacts
        if alike >= Likeness.ALIKE:
            doubts = self._doubts_of_a_like_name(one, other, contacts)
        elif is_there and is_reached:
            is_sure = (alike and not are_branches(one, other)) or {PHONE, EMAIL} <= set(contacts)
            doubts = () if is_sure else ("other names",)
        elif are_branches(one, other) or (elsewhere(one, other) and not are_neighbours(one, other)):
            return None
        elif (is_reached and not self._is_switchboard(one)) or alike == Likeness.EXTENDS:
            is_sure = (
                alike == Likeness.EXTENDS and not elsewhere(one, other) and contacts != (SPOT,)
            )
            doubts = () if is_sure else ("other names",)
        else:
            return None
        return Evidence(Strength.UNSURE if doubts else Strength.STRONG, reasons, doubts)

    def _doubts_of_a_like_name(
        self, one: Office, other: Office, contacts: tuple[str, ...]
    ) -> tuple[str, ...]:
        """A franchise may share a phone, and have two offices side by side."""
        is_bare = self._is_bare(one) or self._is_bare(other)
        is_shared = self._is_switchboard(one) or PHONE not in contacts
        is_there = ADDRESS in contacts or SPOT in contacts
        is_same_office = one.key == other.key or (one.place and one.place == other.place)
        has_other_phones = one.phone and other.phone and one.phone != other.phone
        (host, path), (other_host, other_path) = one.website, other.website
        is_other_page = host == other_host and path and other_path and path != other_path
        has_moved = (
            not is_shared
            and are_neighbours(one, other)
            and not (is_bare and one.place != other.place)
        )
        return (() if has_moved else elsewhere(one, other)) + those_true(
            {
                "a bare brand": contacts == (SPOT,) and is_bare,
                "other offices may have that phone or email": (
                    not is_there and is_shared and (is_bare or not is_same_office)
                ),
                "other phones, and other pages of one website": has_other_phones and is_other_page,
            }
        )

    def _by_trade(self, one: Office, other: Office, alike: Likeness) -> Evidence | None:
        """People move, and two offices may share a sale, so the less alike the more it takes."""
        staff = len(set(one.staff).intersection(other.staff))
        sales = self._shared_sales.get(pair_of(one.id, other.id), 0)
        if not (staff or sales):
            return None
        fewer, more = sorted((len(one.staff), len(other.staff)))
        reasons = those_true({_NAMES.get(alike, ""): alike, STAFF: staff, SALES: sales})
        is_one_team = staff and 2 * staff >= more
        is_one_book = sales and 2 * sales >= min(one.sales, other.sales)
        is_most = (staff and 2 * staff >= fewer) or is_one_book
        if doubts := elsewhere(one, other):
            has_moved = (
                is_one_team and alike >= Likeness.ALIKE and not _are_listed_together(one, other)
            )
            is_sure = has_moved or (
                is_one_team
                and staff > 1
                and one.phone
                and one.phone == other.phone
                and not _are_listed_together(one, other)
            )
        elif alike >= Likeness.EXTENDS and not are_branches(one, other):
            is_plain = alike >= Likeness.ALIKE and not (self._is_bare(one) or self._is_bare(other))
            is_sure = is_plain or is_one_book or 3 * staff >= max(fewer, 1)
        else:
            is_there = is_one_building(one, other) or (one.phone and one.phone == other.phone)
            is_sure = (is_there and is_most) or (
                not _are_listed_together(one, other)
                and ((is_one_team and staff > 2) or (is_one_book and sales > 1))
            )
        if is_sure:
            return Evidence(
                Strength.GOOD if alike >= Likeness.ALIKE and not doubts else Strength.FAIR, reasons
            )
        if is_most and (staff + sales > 1 or alike >= Likeness.EXTENDS):
            return Evidence(Strength.UNSURE, reasons, doubts or ("other names",))
        return None

    def _by_name(self, one: Office, other: Office, alike: Likeness) -> Evidence | None:
        is_exact, is_near_by = alike == Likeness.SAME, not one.places.isdisjoint(other.places)
        is_one_state = one.states & other.states or not (one.states and other.states)
        if alike < Likeness.EXTENDS or not is_one_state:
            return None
        name, has_mention = _NAMES[alike], one.is_mention or other.is_mention
        is_bare = self._is_bare(one) or self._is_bare(other)
        if alike == Likeness.EXTENDS:
            is_telling = has_mention and is_near_by and not (is_bare or are_branches(one, other))
            return (
                Evidence(Strength.UNSURE, (name, "a suburb in common"), ("the names differ",))
                if is_telling
                else None
            )
        if is_exact and one.source == other.source and has_mention:
            return Evidence(Strength.GOOD, (name, "one source"))
        if is_exact and was_replaced(one, other) and not is_bare:
            return Evidence(Strength.FAIR, (name, REPLACED))
        if not is_near_by:
            is_telling = not (is_bare or elsewhere(one, other))
            return (
                Evidence(Strength.UNSURE, (name,), ("no suburb in common",)) if is_telling else None
            )
        doubts = elsewhere(one, other) + those_true(
            {
                "the names differ": not (is_exact or has_mention),
                "a bare brand": is_bare and (is_exact or not _names_its_suburb(one, other)),
            }
        )
        strength = Strength.UNSURE if doubts else Strength.GOOD if is_exact else Strength.FAIR
        return Evidence(strength, (name, "a suburb in common"), doubts)

    def _is_bare(self, office: Office) -> bool:
        """Its name does not say which office it is."""
        is_stem = " ".join(sorted(office.words)) in self._stems and office.key not in self._listed
        return is_stem or office.key in self._brands or is_known_brand(office)

    def _is_umbrella(self, office: Office) -> bool:
        return office.id in self._umbrellas

    @cached_property
    def _umbrellas(self) -> set[str]:
        """Names in sales that stand for several offices, as their staff or sales show."""
        found = set()
        for office in self.records.values():
            if office.is_mention and not office.is_located:
                others = map(self.records.__getitem__, self._partners.get(office.id, ()))
                kin = [
                    o
                    for o in others
                    if likeness(office, o) >= Likeness.EXTENDS and not o.is_retired
                ]
                if self._is_bare(office) and any(
                    are_branches(*two) or elsewhere(*two) for two in combinations(kin, 2)
                ):
                    found.add(office.id)
        return found

    def _is_switchboard(self, office: Office) -> bool:
        if not office.phone:
            return False
        listed = [other for other in self.holders(office.phone) if other.is_listed]
        return (
            office.phone.startswith("+611")
            or len(listed) > LARGEST_BLOCK
            or any(
                _are_listed_together(one, other)
                and (elsewhere(one, other) or are_branches(one, other))
                for one, other in combinations(listed, 2)
            )
        )

    def _sharing_staff(self) -> Iterator[Pair]:
        """Those that share two people, or one and the start of a word."""
        employers = defaultdict(list)
        for office in self.records.values():
            for name in office.names:
                employers[name].append(office.id)
        shared = Counter(
            pair
            for ids in employers.values()
            if 1 < len(ids) <= _MOST_NAMESAKES
            for pair in combinations(sorted(ids), 2)
        )
        starts = {id: {word[:2] for word in o.words} for id, o in self.records.items()}
        return (
            (a, b) for (a, b), n in shared.items() if n > 1 or not starts[a].isdisjoint(starts[b])
        )


def _names_its_suburb(one: Office, other: Office) -> bool:
    """A sale names the branch that a list gives as its brand and its suburb."""
    return any(
        a.is_mention and b.place and b.place_words <= set(a.words)
        for a, b in ((one, other), (other, one))
    )


def _are_listed_together(one: Office, other: Office) -> bool:
    """Without `--replace`, a list keeps an office that has since moved or changed its name."""
    return one.is_listed_with(other) and one.listed_from == other.listed_from


def _in_several_places(offices: Iterable[Office], name_of: Callable[[Office], str]) -> set[str]:
    places = defaultdict(set)
    for office in offices:
        if office.place:
            places[office.source, name_of(office)].add(office.place)
    return {name for (_, name), some in places.items() if len(some) > 1}


def _buildings(office: Office) -> list[str]:
    street = office.street
    areas = filter(None, [office.place, office.postcode, *office.states])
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
    for place in office.places:
        yield from (f"{place} {stem[:3]}", f"{place} -{stem[-3:]}")
