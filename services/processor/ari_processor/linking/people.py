"""A record of a person, and what two of them say by themselves, wherever they work."""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import combinations
from typing import Any

from rapidfuzz.distance import OSA

from ari_common.model.clusters import Clusters
from ari_common.model.names import PersonName, person_name
from ari_processor.linking.evidence import LARGEST_BLOCK, Record
from ari_processor.linking.names import (
    Likeness,
    are_two_names,
    likeness,
    may_go_by,
    may_have_married,
)


class Person(Record, frozen=True, kw_only=True):
    """`agency` is a record's id, and `keys` are as `keys_of_agent` gives them."""

    name: PersonName
    contacts: Sequence[str]
    agency: str
    keys: Sequence[int]
    last_named: datetime | None = None

    @property
    def mobiles(self) -> set[str]:
        return {contact for contact in self.contacts if "@" not in contact}


def person(
    name: PersonName | None, contacts: Sequence[str], keys: Sequence[int], **record: Any
) -> Person | None:
    if not name:
        return None
    return Person(name=name, contacts=tuple(contacts), keys=array("i", keys), **record)


def read_person(first_name: str | None, last_name: str | None, **row: Any) -> Person | None:
    return person(_name_of(first_name, last_name), **row)


@lru_cache(maxsize=32_768)
def _name_of(first: str | None, last: str | None) -> PersonName | None:
    return person_name({"first_name": first, "last_name": last})


def hosts(contacts: Iterable[str]) -> set[str]:
    """A mobile has none, so "" is common to two records that both have one."""
    return {contact.partition("@")[2] for contact in contacts}


def have_other_mobiles(one: Person, other: Person) -> bool:
    return bool(one.mobiles and other.mobiles and one.mobiles.isdisjoint(other.mobiles))


def have_other_mailboxes(one: Person, other: Person) -> bool:
    """At one firm, and not just for a new surname, which would not change jess@."""
    ours, theirs = set(one.contacts) - set(other.contacts), set(other.contacts) - set(one.contacts)
    follow_surnames = all(
        any(each.name.family[-1] in contact.partition("@")[0] for contact in contacts)
        for each, contacts in ((one, ours), (other, theirs))
    )
    is_for_a_surname = follow_surnames and one.name.family != other.name.family
    return bool(hosts(ours) & hosts(theirs) - {""}) and not is_for_a_surname


def share_a_full_mailbox(one: Person, other: Person) -> bool:
    """Such as jess.farrow@ or jfarrow@. The next Jess may be given jess@."""
    names = ((each.name.given[0], "".join(each.name.family)) for each in (one, other))
    boxes = tuple(
        f"{box}@"
        for given, family in names
        for box in (f"{given}.{family}", f"{given}.{family[0]}", given[0] + family, given + family)
    )
    return any(contact.startswith(boxes) for contact in one.contacts if contact in other.contacts)


def may_be_renamed(one: Person, other: Person) -> bool:
    """If they have a contact in common."""
    is_one_list = one.source == other.source and not (one.is_mention or other.is_mention)
    if may_have_married(one.name, other.name):
        return not one.was_listed_beside(other)
    return may_go_by(one.name, other.name) and not is_one_list


def are_a_team(one: Person, other: Person) -> bool:
    """Alex and Alexandra may have a mobile each, and share a mailbox."""
    is_alike = likeness(one.name, other.name) >= Likeness.LOOSE
    is_one_name = is_alike and one.name.given[0] == other.name.given[0]
    return have_other_mobiles(one, other) and (one.is_listed_beside(other) or not is_one_name)


def has_swapped_digits(one: str, other: str) -> bool:
    return sorted(one) == sorted(other) and OSA.distance(one, other) == 1


def are_two_generations(one: PersonName, other: PersonName) -> bool:
    return None not in (one.generation, other.generation) and one.generation != other.generation


def is_enough_beside_a_shared_contact(one: Person, other: Person, alike: Likeness) -> bool:
    """One name is one of its few sharers. Two of one family may be a name and an English one."""
    is_family = alike <= Likeness.SUSPECT and one.name.family == other.name.family
    are_two = one.was_listed_beside(other) or have_other_mobiles(one, other)
    return (alike >= Likeness.CLOSE or is_family) and not are_two


def people_among(holders: Sequence[Person]) -> int:
    """Two slips for one name need not be alike, but each is like that name."""
    named = [one for one in holders if len(one.name.given[0]) > 1]
    if len(named) > LARGEST_BLOCK:
        return len(named)
    if len({one.source for one in named}) == len(named):
        return 1
    pairs = [(one, other, is_one_person(one, other)) for one, other in combinations(named, 2)]
    people = Clusters((one.id, other.id) for one, other, is_one in pairs if is_one)
    sources = Counter(source for source, _ in {(one.source, people.of(one.id)) for one in named})
    # A third record may be like two whom a list has had side by side, or like Linda and Kevin.
    are_two = any(
        not is_one and (one.was_listed_beside(other) or _are_kin(one, other))
        for one, other, is_one in pairs
    )
    return max([1 + are_two, *sources.values()])


def is_one_person(one: Person, other: Person) -> bool:
    # Two Sarahs in sales may have had an office's mobile in turn.
    are_two_sarahs = one.is_mention and other.is_mention and may_have_married(one.name, other.name)
    if may_be_renamed(one, other) and not are_two_sarahs:
        return True
    is_alike = likeness(one.name, other.name) > Likeness.SUSPECT
    return is_alike and one.name.generation == other.name.generation


def _are_kin(one: Person, other: Person) -> bool:
    is_one_family = one.source == other.source and one.name.family == other.name.family
    return is_one_family and are_two_names(one.name, other.name)
