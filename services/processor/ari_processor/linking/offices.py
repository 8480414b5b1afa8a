"""An agency's record, how alike two agencies' names are, and whether they stand in one place."""

from array import array
from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property
from math import cos, hypot, radians
from typing import Any

from rapidfuzz.distance import OSA

from ari_common.model.addresses import Street, street_of
from ari_common.model.contacts import email_of, phone_key, website_of
from ari_common.model.events.work import Json
from ari_common.model.keys import spot_of
from ari_common.model.names import agency_key, agency_words, telling_words, trading_name
from ari_common.model.places import place_of
from ari_processor.linking.evidence import Record

_PARTS_OF_PLACES = {"north", "south", "east", "west", "junction", "beach", "heights", "upper"}
_NEAR_METRES, _FAR_METRES, _NEIGHBOURING_METRES = 50, 1000, 4000
_NEIGHBOURING_POSTCODES = 3
_METRES_A_DEGREE = 111_000
_MOST_INITIALS = 3
_SHORTEST_TYPO, _SHORTEST_SURE_TYPO, _SHORTEST_WHOLE_TYPO = 5, 7, 10


class Office(Record, frozen=True, kw_only=True, dict=True, gc=True):
    """Every agency is held and few are compared, so each part is read when it is first wanted.

    `keys` are as `keys_of_agency` gives them, and places are like `bondi-nsw`. `names` and
    `initials` are the first two keys of each of its people.
    """

    profile: Json
    keys: Sequence[int]
    place: str | None
    contacts: Sequence[str] = ()
    suburb_ids: Sequence[str] = ()
    served: Sequence[str] = ()
    names: Sequence[int] = ()
    initials: Sequence[int] = ()
    sales: int = 0

    @property
    def name(self) -> str:
        return str(self.profile["name"])

    @cached_property
    def key(self) -> str:
        return agency_key(trading_name(self.name))

    @cached_property
    def letters(self) -> str:
        return "".join(dict.fromkeys(agency_words(trading_name(self.name))))

    @cached_property
    def aliases(self) -> list[tuple[str, ...]]:
        """The words of its initials, such as BPG, and of a name that it says it had."""
        words = agency_words(trading_name(self.name))
        former = telling_words(self.name.lower().partition("formerly")[2])
        initials = ("".join(word[0] for word in words),) * (len(words) > 2)
        return [*filter(None, (initials, former))]

    @cached_property
    def words(self) -> tuple[str, ...]:
        return telling_words(trading_name(self.name))

    @cached_property
    def stem(self) -> tuple[str, ...]:
        """Its name without its suburb."""
        return tuple(word for word in self.words if word not in self.place_words)

    @cached_property
    def phone(self) -> str | None:
        return phone_key(phone) if (phone := self.profile.get("phone")) else None

    @property
    def email(self) -> str:
        return email_of(self.profile)

    @cached_property
    def website(self) -> tuple[str, str]:
        return website_of(self.profile)

    @cached_property
    def street(self) -> Street | None:
        return street_of(self.profile.get("street_address"))

    @property
    def postcode(self) -> str | None:
        return self.profile.get("postcode")

    @property
    def spot(self) -> tuple[float, float] | None:
        return spot_of(self.profile)

    @property
    def places(self) -> frozenset[str]:
        return frozenset(filter(None, [self.place, *map(place_of, self.served)]))

    @cached_property
    def place_words(self) -> frozenset[str]:
        """Those that its name may take from where it is."""
        places = [self.place] if self.place else self.places
        return frozenset(word for place in places for word in place.split("-")[:-1])

    @property
    def states(self) -> frozenset[str]:
        states = (place.rpartition("-")[2] for place in self.places)
        return frozenset(filter(None, [(self.profile.get("state") or "").lower(), *states]))

    @property
    def staff(self) -> set[int]:
        return set(self.initials)

    @property
    def is_located(self) -> bool:
        return bool(self.place or self.street or self.spot or self.phone)


def read_office(keys: list[int], names: list[int], initials: list[int], **row: Any) -> Office:
    return Office(
        keys=array("i", keys), names=array("i", names), initials=array("i", initials), **row
    )


class Likeness(IntEnum):
    """Names that are `AKIN` share a word. One that `EXTENDS` has all of the other's, and more."""

    NONE = 0
    AKIN = 1
    EXTENDS = 2
    ALIKE = 3
    SAME = 4


def likeness(one: Office, other: Office) -> Likeness:
    """`ALIKE` but for the words of the trade, a typo, initials, or a suburb that only one adds."""
    if one.key == other.key or one.letters == other.letters:
        return Likeness.SAME
    is_typo = _is_typo(one.letters, other.letters, _SHORTEST_WHOLE_TYPO)
    if is_typo and not (are_branches(one, other) or _differ_in_a_short_word(one, other)):
        return Likeness.ALIKE
    if one.words in other.aliases or other.words in one.aliases:
        return Likeness.ALIKE
    places = one.place_words | other.place_words
    ours, theirs = _matched(one.words, other.words)
    common = [word for word in one.words if word not in ours]
    if set(common) <= places:  # Such as Bondi Realty and Bondi Property Group.
        return Likeness.AKIN if common and not (ours or theirs) else Likeness.NONE
    if ours and theirs:
        return Likeness.AKIN
    is_suburb = {*ours, *theirs} <= places and (places.isdisjoint(common) or not (ours or theirs))
    return Likeness.ALIKE if is_suburb else Likeness.EXTENDS


def _differ_in_a_short_word(one: Office, other: Office) -> bool:
    """JKL Property is not JKC Property."""
    ours, theirs = set(one.words) - set(other.words), set(other.words) - set(one.words)
    are_short = all(len(word) <= _MOST_INITIALS or word.isdecimal() for word in ours | theirs)
    return bool(ours and theirs and are_short and sorted("".join(ours)) != sorted("".join(theirs)))


def may_be_two_surnames(one: Office, other: Office) -> bool:
    """Walsh may be a slip for Welsh, or another firm. A long word is seldom both."""
    places = one.place_words | other.place_words
    ours, theirs = ("".join(sorted(set(each.words) - places)) for each in (one, other))
    return len(ours) < _SHORTEST_SURE_TYPO and OSA.distance(ours, theirs) == 1


def are_branches(one: Office, other: Office) -> bool:
    """Each name has a place that the other lacks, or one narrows the other's place."""
    places = one.place_words | other.place_words
    ours, theirs = (set(words) for words in _matched(one.words, other.words))
    more = ours | theirs
    is_narrowed = not (ours and theirs) and more and more <= _PARTS_OF_PLACES
    return bool((ours & places and theirs & places) or is_narrowed)


def _matched(one: tuple[str, ...], other: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """The words of each that the other lacks, however they are spaced, mistyped or shortened."""
    ours, theirs = [w for w in one if w not in other], [w for w in other if w not in one]
    for some, others in ((ours, theirs), (theirs, ours)):
        for word in [*some]:
            if run := _run_for(word, others):
                some.remove(word)
                others[run] = []
    return ours, theirs


def _run_for(word: str, words: list[str]) -> slice | None:
    for start in range(len(words)):
        for end in range(len(words), start, -1):
            run = words[start:end]
            joined = "".join(run)
            is_typo = _is_typo(word, joined, _SHORTEST_TYPO) and word not in _PARTS_OF_PLACES
            is_initials = len(run) > 1 and word == "".join(
                each if each.isdecimal() else each[0] for each in run
            )
            if word == joined or is_initials or is_typo:
                return slice(start, end)
    return None


def _is_typo(one: str, other: str, shortest: int) -> bool:
    """Raine is not Caine."""
    is_long = max(len(one), len(other)) >= shortest
    return is_long and one[:1] == other[:1] and OSA.distance(one, other, score_cutoff=1) == 1


def elsewhere(one: Office, other: Office) -> tuple[str, ...]:
    if is_one_building(one, other):
        return ()
    near = is_near(one, other)
    ours, theirs = one.street, other.street
    may_be_there = near or any(map(_is_in_a_centre, (one, other)))
    if ours and theirs and (ours.name == theirs.name or not may_be_there):
        return ("other street addresses",)
    if one.place and other.place and one.place != other.place and not near:
        return ("other suburbs",)
    return ("far apart on the map",) if (_metres(one, other) or 0) > _FAR_METRES else ()


def _is_in_a_centre(office: Office) -> bool:
    """As at "Shop 14, Castle Mall", which does not say what street that is on."""
    is_shop = (office.profile.get("street_address") or "").lower().startswith("shop")
    street = office.street
    return is_shop and street is not None and not (street.type or street.unit)


def are_neighbours(one: Office, other: Office) -> bool:
    """In one suburb, or in two that may touch."""
    if (metres := _metres(one, other)) is not None:
        return metres <= _NEIGHBOURING_METRES
    if not (one.place and other.place) or one.place_words & other.place_words:
        return True
    postcodes = [int(code) for code in (one.postcode, other.postcode) if code and code.isdecimal()]
    is_close = len(postcodes) == 2 and max(postcodes) - min(postcodes) <= _NEIGHBOURING_POSTCODES
    return is_close or one.place in other.places or other.place in one.places


def is_one_building(one: Office, other: Office) -> bool:
    """A spot on a map is wrong more often than a suburb, and that more often than a phone."""
    is_one_phone = one.phone is not None and one.phone == other.phone
    is_there = (
        bool(one.place_words & other.place_words) or is_one_phone or are_neighbours(one, other)
    )
    return has_one_door(one, other) and is_there


def has_one_door(one: Office, other: Office) -> bool:
    """In whatever suburb."""
    return bool(one.street and other.street and one.street.is_building_of(other.street))


def is_near(one: Office, other: Office) -> bool:
    return (metres := _metres(one, other)) is not None and metres <= _NEAR_METRES


def _metres(one: Office, other: Office) -> float | None:
    if not (one.spot and other.spot):
        return None
    north, east = (a - b for a, b in zip(one.spot, other.spot, strict=True))
    return _METRES_A_DEGREE * hypot(north, east * cos(radians(one.spot[0])))
