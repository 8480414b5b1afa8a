"""Two records are compared only if they share a key, so the cost grows with the data.

The loader stores each record's keys, and the linker finds a record's neighbours by them.
"""

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import product
from math import floor
from string import ascii_lowercase
from zlib import crc32

from ari_common.model.addresses import Street, street_of
from ari_common.model.contacts import email_of, phone_key, website_of
from ari_common.model.events.work import Json
from ari_common.model.names import PersonName, agency_key, person_name, telling_words, trading_name
from ari_common.model.places import suburb_id

# Where an agency's keys have its whole name, its telling words less its suburb, and all of those.
WHOLE_NAME, STEM, WORDS = range(3)
_CELL_DEGREES = 0.002
SPELL_DAYS = 31

# What the keys of a home are checksums of.
DOOR, HOME = "{} {} {} {}", "{} {} {}"


def key_of(text: str) -> int:
    """Two values may share one, which costs a comparison and no more."""
    return crc32(text.encode()) - 2**31


def keys_of_agency(profile: Json, source: str) -> list[int]:
    """A brand is too common to go by, except in one suburb or source."""
    if not profile.get("name"):
        return []
    name, place = trading_name(profile["name"]), place_in(profile)
    whole, words = agency_key(name), telling_words(name)
    stem = [word for word in words if word not in (place or "").split("-")[:-1]]
    letters = "".join(stem or words)
    names = f"name {whole}", " ".join(sorted(stem)), " ".join(sorted(words))
    others = (
        f"{source} {whole}",
        letters,
        place and f"{place} {letters[:1]}",
        profile.get("phone") and phone_key(profile["phone"]),
        email_of(profile),
        "/".join(website_of(profile)).strip("/"),
        *_buildings(profile),
        *_cells(profile),
    )
    return [*map(key_of, (*names, *filter(None, others)))]


def place_in(profile: Json) -> str | None:
    suburb, state = profile.get("suburb"), profile.get("state")
    return suburb_id(suburb, state, None) if suburb and state else None


def spot_of(profile: Json) -> tuple[float, float] | None:
    latitude, longitude = profile.get("latitude"), profile.get("longitude")
    return None if latitude is None or longitude is None else (latitude, longitude)


def _buildings(profile: Json) -> Iterator[str]:
    if street := street_of(profile.get("street_address")):
        areas = "anywhere", place_in(profile), profile.get("postcode"), profile.get("state")
        for area, number in product(filter(None, areas), street.numbers):
            yield f"{area} {number} {street.name}"


def _cells(profile: Json) -> Iterator[str]:
    """Of four grids, each shifted by half a cell, so that two near spots share at least one."""
    if spot := spot_of(profile):
        for shifts in product((0, 0.5), repeat=2):
            corner = (floor(d / _CELL_DEGREES + s) for d, s in zip(spot, shifts, strict=True))
            yield str((shifts, *corner))


def keys_of_agent(profile: Json, contacts: Iterable[str], agency: str | None) -> list[int]:
    """The surname with three letters of the given name, and with one; then contacts, and work."""
    if not (name := person_name(profile)):
        return []
    given, surname = name.given[0], "".join(name.family)
    names = key_of(f"{given[:3]} {surname}"), key_of(f"{given[0]} {surname}")
    return [*names, *map(key_of, contacts), *keys_at([agency], name)]


def keys_at(agencies: Iterable[str | None], name: PersonName) -> list[int]:
    """A slip spares one end of a surname, and a name may be written surname first."""
    ends = sorted({f"-{name.family[-1][-2:]}", *[word[:2] for word in name.words]})
    return [key_of(f"{agency} {end}") for agency in agencies for end in ends]


def keys_of_home(address: str | None, suburb: str | None, state: str | None) -> tuple[int, ...]:
    """That of its very door, and then a rough one for each end of a range of numbers.

    The log keeps these in place of a hidden address, so a change to them is a change of format.
    """
    if not (suburb and state and (street := street_of(address))):
        return ()
    place, (door, *numbers) = suburb_id(suburb, state, None), numbers_of(street)
    rough = (HOME.format(place, number, street.name[:1]) for number in numbers)
    return key_of(DOOR.format(place, door, street.name, street.lot)), *map(key_of, rough)


def numbers_of(street: Street) -> tuple[str, ...]:
    """The unit and number in full, and then each end of the range without its letter."""
    ends = (number.rstrip(ascii_lowercase) for number in street.numbers)
    return f"{street.unit}/{street.numbers[0]}", *ends


def key_of_spell(agency: str, sold: date, *, withholds: bool) -> int:
    """An agency's month of sales, among which one that withholds something looks for itself."""
    return key_of(f"{agency} {sold.toordinal() // SPELL_DAYS} {withholds}")
