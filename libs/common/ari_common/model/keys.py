"""Two records are compared only if they share a key, so the cost grows with the data.

The loader stores each record's keys, and the linker finds a record's neighbours by them.
"""

from collections.abc import Iterable
from datetime import date
from string import ascii_lowercase
from zlib import crc32

from ari_common.model.addresses import Street
from ari_common.model.events.work import Json
from ari_common.model.names import PersonName, person_name

SPELL_DAYS = 31


def key_of(text: str) -> int:
    """Two values may share one, which costs a comparison and no more."""
    return crc32(text.encode()) - 2**31


def keys_of_agent(profile: Json, contacts: Iterable[str], agency: str | None) -> list[int]:
    """The surname with three letters of the given name, and with one; then contacts, and work."""
    if not (name := person_name(profile)):
        return []
    given, surname = name.given[0], "".join(name.family)
    names = key_of(f"{given[:3]} {surname}"), key_of(f"{given[0]} {surname}")
    return [*names, *map(key_of, contacts), *keys_at(agency, name)]


def keys_at(agency: str | None, name: PersonName) -> list[int]:
    """A slip spares one end of a surname, and a name may be written surname first."""
    ends = {f"-{name.family[-1][-2:]}", *[word[:2] for word in name.words]}
    return [key_of(f"{agency} {end}") for end in sorted(ends)]


def keys_of_home(place: str, street: Street) -> list[int]:
    """Two for a range of numbers, which a source may give by either end."""
    numbers = (number.rstrip(ascii_lowercase) for number in street.numbers)
    return [key_of(f"{place} {number} {street.name[:1]}") for number in numbers]


def key_of_door(place: str, street: Street) -> int:
    """Of the very home, for counting the sales that two agencies both report."""
    return key_of(f"{place} {street.unit}/{street.numbers[0]} {street.name} {street.lot}")


def key_of_spell(agency: str, sold: date, *, withholds: bool) -> int:
    """An agency's month of sales, among which one that withholds something looks for itself."""
    return key_of(f"{agency} {sold.toordinal() // SPELL_DAYS} {withholds}")
