"""Two agencies are one if they have a like name, and one phone, street address or spot on the map.

So are two of the very same name with a suburb in common, unless that name is a bare brand.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from math import cos, floor, hypot, radians
from typing import Any

from rapidfuzz.distance import OSA

from ari_common.model.addresses import Street, street_of
from ari_common.model.brands import brand_of
from ari_common.model.clusters import Pair
from ari_common.model.contacts import phone_key
from ari_common.model.events.work import Json
from ari_common.model.names import agency_key, agency_words
from ari_common.model.places import suburb_id
from ari_processor.linking.evidence import (
    Evidence,
    Record,
    Rules,
    Strength,
    pairs_sharing,
    sharing,
    those_true,
)

PHONE, ADDRESS, SPOT = "one phone", "one street address", "one spot on the map"

_TRADE_WORDS = {
    *("realestate", "realty", "realtors", "property", "properties", "estate", "estates"),
    *("agent", "agents", "agency", "agencies", "group", "co", "company"),
}
_NEAR_METRES, _FAR_METRES = 50, 1000
_METRES_A_DEGREE = 111_000
_CELL_DEGREES = 0.002
_SHORTEST_TYPO = 6


class Office(Record, frozen=True, kw_only=True):
    """`key` is its whole name, and `words` are the telling ones. Places are like `bondi-nsw`."""

    key: str
    words: tuple[str, ...]
    is_bare_brand: bool
    phone: str | None
    website: tuple[str, str]
    street: Street | None
    place: str | None
    postcode: str | None
    spot: tuple[float, float] | None
    places: frozenset[str]

    @property
    def place_words(self) -> set[str]:
        places = [self.place] if self.place else self.places
        return {word for place in places for word in place.split("-")[:-1]}


def office(profile: Json, served: Sequence[str], **record: Any) -> Office:
    name, suburb, state = profile["name"], profile.get("suburb"), profile.get("state")
    place = suburb_id(suburb, state, None) if suburb and state else None
    words = _telling(name)
    spot: Any = profile.get("latitude"), profile.get("longitude")
    return Office(
        key=agency_key(name),
        words=words,
        is_bare_brand=not words or "".join(words) == "".join(_telling(brand_of(name, {}) or "")),
        phone=phone_key(profile.get("phone") or ""),
        website=_host_and_path(profile.get("website") or ""),
        street=street_of(profile.get("street_address")),
        place=place,
        postcode=profile.get("postcode"),
        spot=None if None in spot else spot,
        places=frozenset(filter(None, [place, *served])),
        **record,
    )


class AgencyRules(Rules):
    def __init__(self, offices: Iterable[Office]) -> None:
        self.records: dict[str, Office] = {office.id: office for office in offices}
        listed = [office for office in self.records.values() if office.is_listed]
        # Within one source, a name in several suburbs is a brand, and a phone a switchboard.
        self._brands = {
            group[0].key
            for group in sharing(listed, lambda o: [f"{o.source} {o.key}"])
            if len({office.place for office in group} - {None}) > 1
        }
        self._switchboards = {
            group[0].phone
            for group in sharing(listed, lambda o: [f"{o.source} {o.phone}"] if o.phone else [])
            if _elsewhere(group[0], group[-1]) or len({office.key for office in group}) > 1
        }

    def candidates(self) -> Iterator[Pair]:
        for keys_of in (_phones, _buildings, _cells, _names_in_places):
            yield from pairs_sharing(self.records.values(), keys_of, lambda office: office.key)

    def compare(self, first: str, second: str) -> Evidence | None:
        one, other = self.records[first], self.records[second]
        contact = those_true(
            {
                PHONE: one.phone and one.phone == other.phone,
                ADDRESS: _is_one_building(one, other),
                SPOT: _is_near(one, other),
            }
        )
        if not _are_alike(one, other):
            is_telling = PHONE in contact and ADDRESS in contact
            return Evidence(Strength.UNSURE, contact, ("other names",)) if is_telling else None
        is_exact = one.key == other.key
        name = "the very same name" if is_exact else "a like name"
        if contact:
            doubts = _elsewhere(one, other) or self._only_the_brand(one, other, contact)
            return Evidence(
                Strength.UNSURE if doubts else Strength.STRONG, (name, *contact), doubts
            )
        if is_exact and one.source == other.source and not (one.is_listed and other.is_listed):
            return Evidence(Strength.WEAK, (name, "one source"))
        if one.places.isdisjoint(other.places):
            return None
        doubts = _elsewhere(one, other) + those_true(
            {"the names differ": not is_exact, "a bare brand": is_exact and self._is_bare(one)}
        )
        return Evidence(
            Strength.UNSURE if doubts else Strength.WEAK, (name, "a suburb in common"), doubts
        )

    def are_apart(self, first: str, second: str) -> bool:
        one, other = self.records[first], self.records[second]
        return not _are_alike(one, other) or bool(_elsewhere(one, other))

    def would_stand(self, first: str, second: str, reasons: tuple[str, ...]) -> bool:
        is_alike = _are_alike(self.records[first], self.records[second])
        return is_alike and not {PHONE, ADDRESS, SPOT}.isdisjoint(reasons)

    def _is_bare(self, office: Office) -> bool:
        return office.is_bare_brand or office.key in self._brands

    def _only_the_brand(
        self, one: Office, other: Office, contact: tuple[str, ...]
    ) -> tuple[str, ...]:
        """A franchise may share a phone, and have two offices side by side."""
        is_bare = self._is_bare(one) or self._is_bare(other)
        is_shared = one.phone in self._switchboards or (one.phone or "").startswith("+611")
        is_same_office = one.key == other.key or (one.place and one.place == other.place)
        has_other_phones = one.phone and other.phone and one.phone != other.phone
        (host, path), (other_host, other_path) = one.website, other.website
        is_other_page = host == other_host and path and other_path and path != other_path
        return those_true(
            {
                "a bare brand": contact == (SPOT,) and is_bare,
                "other offices may have that phone": (
                    contact == (PHONE,) and is_shared and (is_bare or not is_same_office)
                ),
                "other phones, and other pages of one website": has_other_phones and is_other_page,
            }
        )


def _host_and_path(url: str) -> tuple[str, str]:
    host, _, path = re.sub(r"^\w+://(www\.)?|[?#].*", "", url.lower()).partition("/")
    return host, path.strip("/")


def _telling(name: str) -> tuple[str, ...]:
    return tuple(word for word in agency_words(name) if word not in _TRADE_WORDS)


def _are_alike(one: Office, other: Office) -> bool:
    """But for the words of the trade, a typo, or the suburb that only one of them adds."""
    if one.key == other.key:
        return True
    places = one.place_words | other.place_words
    fewer, more = sorted((set(one.words), set(other.words)), key=len)
    if fewer <= places:  # Such as Bondi Realty and Bondi Property Group.
        return False
    if fewer == more or "".join(one.words) == "".join(other.words):
        return True
    if fewer < more:
        return more - fewer <= places and fewer.isdisjoint(places)
    match [*(fewer - more)], [*(more - fewer)]:
        case [a], [b] if not {a, b} <= places:
            return min(len(a), len(b)) >= _SHORTEST_TYPO and OSA.distance(a, b) == 1
    return False


def _elsewhere(one: Office, other: Office) -> tuple[str, ...]:
    if _is_one_building(one, other):
        return ()
    is_near = _is_near(one, other)
    if one.street and other.street and (one.street.name == other.street.name or not is_near):
        return ("other street addresses",)
    if one.place and other.place and one.place != other.place and not is_near:
        return ("other suburbs",)
    return ("far apart on the map",) if (_metres(one, other) or 0) > _FAR_METRES else ()


def _is_one_building(one: Office, other: Office) -> bool:
    if not (one.street and other.street and one.street.is_building_of(other.street)):
        return False
    areas = (one.place, other.place), (one.postcode, other.postcode)
    return _is_near(one, other) or any(ours and ours == theirs for ours, theirs in areas)


def _is_near(one: Office, other: Office) -> bool:
    return (metres := _metres(one, other)) is not None and metres <= _NEAR_METRES


def _metres(one: Office, other: Office) -> float | None:
    if not (one.spot and other.spot):
        return None
    north, east = (a - b for a, b in zip(one.spot, other.spot, strict=True))
    return _METRES_A_DEGREE * hypot(north, east * cos(radians(one.spot[0])))


def _phones(office: Office) -> list[str]:
    return [office.phone] if office.phone else []


def _buildings(office: Office) -> list[str]:
    street, areas = office.street, filter(None, [office.place, office.postcode])
    return [f"{area} {n} {street.name}" for area in areas for n in street.numbers] if street else []


def _cells(office: Office) -> Iterator[str]:
    """Of four grids, each shifted by half a cell, so that two near spots share at least one."""
    for shifts in product((0, 0.5), repeat=2) if office.spot else ():
        corner = (
            floor(d / _CELL_DEGREES + s) for d, s in zip(office.spot or (), shifts, strict=True)
        )
        yield str((shifts, *corner))


def _names_in_places(office: Office) -> Iterator[str]:
    """Its source counts as one more place."""
    stem = " ".join(sorted(set(office.words) - office.place_words))
    yield f"{office.source} {office.key}"
    for place in office.places:
        yield from (f"{place} {stem}", f"{place} {office.key}")
