"""Two agents are one if they have a like name, and one mobile, email or agency."""

from collections.abc import Collection, Iterable, Iterator
from enum import IntEnum
from typing import Any

from rapidfuzz.distance import OSA

from ari_common.model.clusters import Clusters, Pair
from ari_common.model.contacts import personal_contacts
from ari_common.model.events.work import Json
from ari_common.model.names import PersonName, formal_names, person_name
from ari_processor.linking.evidence import (
    Evidence,
    Record,
    Rules,
    Strength,
    pairs_sharing,
    sharing,
    those_true,
)

MOBILE, EMAIL, AGENCY = "one mobile", "one email", "one agency"

_SHORTEST_TYPO = 5


class Person(Record, frozen=True, kw_only=True):
    """`agency` is a record's id. The contacts are one string, which saves a fifth of the memory."""

    name: PersonName
    joined_contacts: str
    agency: str | None

    @property
    def contacts(self) -> list[str]:
        return self.joined_contacts.split()


class Likeness(IntEnum):
    """A `LOOSE` likeness needs a mobile or an email: "Jack Lee" may be John Lee, or his son."""

    NONE = 0
    LOOSE = 1
    CLOSE = 2


def person(profile: Json, **record: Any) -> Person | None:
    name = person_name(profile)
    contacts = " ".join(personal_contacts(profile))
    return Person(name=name, joined_contacts=contacts, **record) if name else None


class AgentRules(Rules):
    """`agency_pages` joins the agencies that are one, and `office_contacts` are theirs."""

    def __init__(
        self, people: Iterable[Person], agency_pages: Clusters, office_contacts: Collection[str]
    ) -> None:
        self.records: dict[str, Person] = {person.id: person for person in people}
        self._pages = agency_pages
        self._shared = {*office_contacts, *_shared_contacts(self.records.values())}

    def candidates(self) -> Iterator[Pair]:
        people = self.records.values()
        yield from pairs_sharing(people, self._own_contacts, lambda p: p.name.family[-1])
        yield from pairs_sharing(people, self._surnames_at_agency, lambda p: p.name.given[0][:2])

    def compare(self, first: str, second: str) -> Evidence | None:
        one, other = self.records[first], self.records[second]
        contacts, alike = self._common_contacts(one, other), likeness(one.name, other.name)
        is_one_agency = one.agency and self._agency(one) == self._agency(other)
        reasons = contacts + those_true({AGENCY: is_one_agency})
        if not alike:
            # As after a marriage.
            is_telling = contacts and one.name.given[0] == other.name.given[0]
            return Evidence(Strength.UNSURE, reasons, ("other names",)) if is_telling else None
        doubts = self._doubts(one, other, alike)
        if contacts and not _are_two_generations(one.name, other.name):
            return Evidence(Strength.STRONG, ("a like name", *reasons))
        strength = Strength.UNSURE if doubts else Strength.WEAK
        return Evidence(strength, ("a like name", *reasons), doubts) if reasons else None

    def are_apart(self, first: str, second: str) -> bool:
        one, other = self.records[first], self.records[second]
        if not likeness(one.name, other.name) or _are_two_generations(one.name, other.name):
            return True
        is_vouched_for = self._common_contacts(one, other)
        return not is_vouched_for and bool(self._doubts(one, other, Likeness.CLOSE))

    def would_stand(self, first: str, second: str, reasons: tuple[str, ...]) -> bool:
        alike = likeness(self.records[first].name, self.records[second].name)
        return bool(alike) and not {MOBILE, EMAIL}.isdisjoint(reasons)

    def _doubts(self, one: Person, other: Person, alike: Likeness) -> tuple[str, ...]:
        ours, theirs = self._own_contacts(one), self._own_contacts(other)
        hosts = ({c.partition("@")[2] for c in contacts} for contacts in (ours, theirs))
        # A mobile has no host, so "" is common to two records that both have one.
        both_have = set.intersection(*hosts) if ours.isdisjoint(theirs) else set()
        is_one_list = one.source == other.source and one.is_listed and other.is_listed
        return those_true(
            {
                "the names differ": alike < Likeness.CLOSE,
                "only one is a junior or a senior": one.name.generation != other.name.generation,
                "other mobiles": "" in both_have,
                "other mailboxes at one firm": both_have - {""},
                "their source lists both": is_one_list,
            }
        )

    def _common_contacts(self, one: Person, other: Person) -> tuple[str, ...]:
        common = self._own_contacts(one).intersection(other.contacts)
        return tuple(sorted({EMAIL if "@" in contact else MOBILE for contact in common}))

    def _own_contacts(self, person: Person) -> set[str]:
        return {c for c in person.contacts if c not in self._shared}

    def _agency(self, person: Person) -> str:
        return self._pages.of(person.agency or person.id)[0]

    def _surnames_at_agency(self, person: Person) -> Iterator[str]:
        family = person.name.family
        return (
            f"{self._agency(person)} {word}" for word in (family[0], family[-1], "".join(family))
        )


def compare_as_colleagues(one: Json, other: Json) -> Evidence | None:
    """What the rules would make of two profiles, from two sources, at one agency."""
    given = {"one": one, "other": other}
    people = [person(given[id], id=id, source=id, is_domain=False, agency="both") for id in given]
    rules = AgentRules(filter(None, people), Clusters(), ())
    return rules.compare(*given) if all(people) else None


def likeness(one: PersonName, other: PersonName) -> Likeness:
    # Thi Lan is not Thi Hoa.
    if not all(
        a.startswith(b) or b.startswith(a) for a, b in zip(one.middle, other.middle, strict=False)
    ):
        return Likeness.NONE
    given = max(_of_given_names(a, b) for a in one.given for b in other.given)
    return min(given, _of_surnames(one.family, other.family))


def _of_given_names(one: str, other: str) -> Likeness:
    short, long = sorted((one, other), key=len)
    if one == other:
        return Likeness.CLOSE
    if long in formal_names(short) or short in formal_names(long):
        is_shortened = len(short) < len(long) and (short[:2] == long[:2] or short in long)
        return Likeness.CLOSE if is_shortened else Likeness.LOOSE
    # Not Daniel and Daniela, who may be married and share a phone.
    is_typo = _is_typo(one, other) and one[-1] == other[-1]
    is_initial = len(short) == 1 and long.startswith(short)
    return Likeness(is_typo or is_initial or not formal_names(one).isdisjoint(formal_names(other)))


def _of_surnames(one: tuple[str, ...], other: tuple[str, ...]) -> Likeness:
    if "".join(one) == "".join(other):
        return Likeness.CLOSE
    is_part = set(one) <= set(other) or set(other) <= set(one)
    return Likeness(is_part or _is_typo("".join(one), "".join(other)))


def _is_typo(one: str, other: str) -> bool:
    return min(len(one), len(other)) >= _SHORTEST_TYPO and OSA.distance(one, other) == 1


def _are_two_generations(one: PersonName, other: PersonName) -> bool:
    return None not in (one.generation, other.generation) and one.generation != other.generation


def _shared_contacts(people: Iterable[Person]) -> Iterator[str]:
    """Those that one source gives for two different people."""
    for holders in sharing(people, lambda p: (f"{p.source} {contact}" for contact in p.contacts)):
        first: dict[str, PersonName] = {}
        for holder in holders:
            for contact in holder.contacts:
                if not _is_one_person(first.setdefault(contact, holder.name), holder.name):
                    yield contact


def _is_one_person(one: PersonName, other: PersonName) -> bool:
    return bool(likeness(one, other)) and one.generation == other.generation
