"""Turns labelled text into a permit, whichever vendor wrote it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from zoneinfo import ZoneInfo

from msgspec.structs import asdict, replace

from ari_common.errors import AriError
from ari_common.model.permits.addresses import Address, read_address
from ari_common.model.permits.records import People, Permit
from ari_common.text import one_line
from ari_permits.portals.errors import BrokenRecord, UnknownPage, Unsearchable
from ari_sources.permits.values import (
    DATES,
    LABELS,
    LONGEST_NUMBER,
    label_key,
    numbered,
    parted,
    read_date,
    read_money,
    without_note,
)


def is_zone(name: str) -> bool:
    try:
        ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        return False
    return True


def zone_called(name: str | None) -> ZoneInfo | None:
    """For a catalog's `time_zone`."""
    if name and not is_zone(name):
        raise AriError(f"{name!r} is not a time zone, such as America/Chicago.")
    return ZoneInfo(name) if name else None


def searchable(address: str) -> Address:
    if parts := read_address(address):
        return parts
    raise Unsearchable(f"{address!r} is not a house number and a street")


def same_number(one: str, other: str) -> bool:
    return one_line(one).casefold() == one_line(other).casefold()


def check_number(asked: Permit, shown: Permit) -> None:
    if not same_number(asked.number, shown.number):
        raise BrokenRecord(f"asked for record {asked.number}, the portal shows {shown.number}")


def read_permit(
    shown: Iterable[tuple[str, str]], custom: Iterable[tuple[str, str]] = (), **known: Any
) -> Permit:
    """A permit from pairs of label and value. What has no place of its own goes in `fields`.

    An agency's `custom` fields are all kept there. They can give the valuation and the issue
    date, but no more, since their "Type" or "Status" may be that of anything.
    """
    values, extras = numbered(shown), numbered(custom)
    parts: dict[str, Any] = {p: value for p, _, value in _find(("valuation", "issued"), extras)}
    for part, label, value in list(_find(LABELS, values)):
        parts[part] = value
        del values[label]
    parts |= {"owner": values.pop("Owner", None), "applicant": values.pop("Applicant", None)}
    parts |= known
    if not 0 < len(parts.get("number", "")) <= LONGEST_NUMBER:
        raise UnknownPage("a record has no readable number")
    fields, personal = parted([*values.items(), *extras.items()])
    people = People(owner=parts.pop("owner"), applicant=parts.pop("applicant"), fields=personal)
    return Permit(**parts, fields=fields, people=people)


def filled_from(hit: Permit, permit: Permit) -> Permit:
    """The permit, with what only its row in a list said."""
    gaps = {name: getattr(hit, name) for name, value in asdict(permit).items() if value is None}
    people = replace(permit.people, fields=hit.people.fields | permit.people.fields)
    return replace(permit, **gaps, fields=hit.fields | permit.fields, people=people)


def distinct(permits: Iterable[Permit]) -> tuple[Permit, ...]:
    """The first of each number."""
    first: dict[str, Permit] = {}
    for permit in permits:
        first.setdefault(permit.number, permit)
    return tuple(first.values())


def _find(parts: Iterable[str], values: Mapping[str, str]) -> Iterator[tuple[str, str, object]]:
    """Each part that is among the values in a readable form, with its label and its value."""
    labels = {label_key(without_note(label)): label for label in values}
    labels |= {label_key(label): label for label in values}
    for part in parts:
        read = read_date if part in DATES else read_money if part == "valuation" else str
        for label in filter(None, map(labels.get, map(label_key, LABELS[part]))):
            if (value := read(values[label])) is not None:
                yield part, label, value
                break
