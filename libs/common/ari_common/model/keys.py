"""Two records are compared only if they share a key, so the cost grows with the data.

The loader stores each record's keys, and the linker finds a record's neighbours by them.
"""

from collections.abc import Iterable, Iterator
from datetime import date
from zlib import crc32

from ari_common.model.addresses import Street
from ari_common.model.events.work import Json
from ari_common.model.names import PersonName, person_name

SPELL_DAYS = 31


def key_of(*parts: object) -> int:
    """Two values may share one, which costs a comparison and no more."""
    return crc32(" ".join(map(str, parts)).encode()) - 2**31


def keys_of_agent(profile: Json, contacts: Iterable[str], agency: str | None) -> list[int]:
    """The first is of the surname with three letters of the given name, and the second with one."""
    if not (name := person_name(profile)):
        return []
    given, surname = name.given[0], "".join(name.family)
    names = key_of(given[:3], surname), key_of(given[0], surname)
    return [*names, *map(key_of, contacts), *keys_at(agency, name)]


def keys_at(agency: str | None, name: PersonName) -> Iterator[int]:
    """A slip spares one end of a surname, and a name may be written surname first."""
    ends = {word[:2] for word in name.words} | {f"-{name.family[-1][-2:]}"}
    return (key_of(agency, end) for end in sorted(ends))


def key_of_home(place: str, street: Street) -> int:
    return key_of(place, street.numbers[0].rstrip("abcdefgh"), street.name[:4])


def key_of_spell(agency: str, sold: date, *, withholds: bool) -> int:
    """An agency's month of sales, among which one that withholds something looks for itself."""
    return key_of(agency, sold.toordinal() // SPELL_DAYS, withholds)
