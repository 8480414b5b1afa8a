"""Turns labelled text into a permit, whichever vendor wrote it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

from msgspec.structs import asdict, replace

from ari_common.errors import AriError
from ari_common.model.permits.addresses import Address, read_address
from ari_common.model.permits.people import public_contractor
from ari_common.model.permits.records import Contractor, People, Permit, believed
from ari_common.text import LONGEST_PROSE, one_line
from ari_permits.portals.errors import BrokenRecord, UnknownPage, Unsearchable
from ari_sources.files.dates import AMERICAN

LONGEST_NUMBER = 100

LABELS: Mapping[str, tuple[str, ...]] = {
    "number": (
        "Record Number", "Record No.", "Record #", "Permit Number", "Permit No.", "Permit #",
        "Permit/Application Number", "Application Number", "Application #", "Case Number",
        "Building Number",
    ),
    "type": ("Record Type", "Permit Type", "Application Type", "Case Type", "Type"),
    "status": ("Record Status", "Permit Status", "Application Status", "Status"),
    "opened": (
        "Date", "Date Opened", "Opened Date", "Application Date", "Applied on", "File Date",
        "Submitted/Initiated", "Date Submitted", "Submitted Date", "Submitted", "Applied Date",
    ),
    "issued": ("Permit Issued Date", "Issued Date", "Issue Date", "Date Issued", "Issued on"),
    "expires": ("Expiration Date",),
    "completed": ("Completed Date",),
    "address": ("Address", "Work Location"),
    "parcel": ("Parcel Number", "Parcel ID", "Parcel"),
    "description": ("Project Description", "Description"),
    "valuation": ("Valuation", "Estimated Job Value", "Total Project Value", "Job Value"),
}  # fmt: skip
"""The labels under which portals show each part of a permit, best first."""

DATES = ("opened", "issued", "expires", "completed")

_PERSONAL_LABEL = re.compile(
    r"owner|applicant|tenant|occupant|lessee|permittee|contact|contractor|agent|principal"
    r"|superintendent|licensed.?prof|(architect|engineer|designer|inspector)\b"
    r"|phone|mobile|\bcell\b|\bfax|e.?mail|\bmail|signature|signed|birth|\bby\b"
    r"|(?<!project.)(?<!subdivision.)(?<!street.)(?<!project)(?<!street)name\b",
    re.IGNORECASE,
)
_WORD_BREAK = re.compile(r"_|(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)")
# One or two words in brackets may change what a label means, as in "Date (Issued)".
_NOTE = re.compile(
    r"\s*[(\[](\$|usd|optional|required|m+.d+.y+|y+.m+.d+|[^\s()]+( [^\s()]+){2,})[)\]][:*]?$",
    re.IGNORECASE,
)
_SCALE = re.compile(r"000|thousand|million|\bcents", re.IGNORECASE)
_CONTACT_DETAIL = re.compile(r"\w@[\w-]+\.\w|(?<![\d-])\(?\d{3}\)?[-. ]\d{3}[-. ]\d{4}(?![\d-])")
_US_DATE = re.compile(r"(?P<month>\d\d?)[-/.](?P<day>\d\d?)[-/.](?P<year>\d{4}|\d\d)(?: .*)?")
_ISO_DATE = re.compile(r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?:[ T].*)?")
_MONEY = re.compile(r"(-|\()?\$? ?(-)?(\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(\.\d+)?\)?")


def read_date(text: str) -> date | None:
    """Month first, as US portals write it, or year first."""
    match = _US_DATE.fullmatch(text) or _ISO_DATE.fullmatch(text)
    if match:
        year = int(match["year"])
        if len(match["year"]) == 2:
            year += 2000 if year <= AMERICAN.last_short_year else 1900
        with suppress(ValueError):
            return believed(date(year, int(match["month"]), int(match["day"])))
    return None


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


def read_money(text: str) -> float | None:
    match = _MONEY.fullmatch(text)
    if not match:
        return None
    amount = float(match[3].replace(",", "") + (match[4] or ""))
    return -amount if match[1] or match[2] else amount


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
    return permit_of([*values.items(), *extras.items()], **parts | known)


def permit_of(
    others: Iterable[tuple[str, str]],
    owner: str | None = None,
    applicant: str | None = None,
    **parts: Any,
) -> Permit:
    """From the parts that have been read, and the labelled values that are left."""
    if not 0 < len(parts.get("number", "")) <= LONGEST_NUMBER:
        raise UnknownPage("a record has no readable number")
    rest = numbered(others)
    personal = {label: value for label, value in rest.items() if _is_personal(label, value)}
    return Permit(
        **parts,
        fields={label: value for label, value in rest.items() if label not in personal},
        people=People(owner=owner, applicant=applicant, fields=personal),
    )


def flattened(row: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """A JSON object as pairs of label and text. Nested values get dotted labels."""
    for name, value in row.items():
        if isinstance(value, list):
            value = {str(place): item for place, item in enumerate(value, 1)}
        if isinstance(value, dict):
            yield from flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, "" if value is None else str(value)


def filled_from(hit: Permit, permit: Permit) -> Permit:
    """The permit, with what only its row in a list said."""
    gaps = {name: getattr(hit, name) for name, value in asdict(permit).items() if value is None}
    people = replace(permit.people, fields=hit.people.fields | permit.people.fields)
    return replace(permit, **gaps, fields=hit.fields | permit.fields, people=people)


def with_contractors(permit: Permit, contractors: Iterable[Contractor]) -> Permit:
    public = (public_contractor(contractor, permit.people) for contractor in contractors)
    return replace(permit, contractors=tuple(dict.fromkeys(public)))


def distinct(permits: Iterable[Permit]) -> tuple[Permit, ...]:
    """The first of each number."""
    first: dict[str, Permit] = {}
    for permit in permits:
        first.setdefault(permit.number, permit)
    return tuple(first.values())


@lru_cache(maxsize=1024)
def label_key(label: str) -> str:
    return re.sub(r"[\W_]", "", label.casefold())


@lru_cache(maxsize=1024)
def without_note(label: str) -> str:
    """Drops a remark in brackets, unless it says whose the value is or scales it."""
    note = _NOTE.search(label)
    if not note or _SCALE.search(note[0]) or is_personal_label(note[0]):
        return label
    return label[: note.start()] or label


@lru_cache(maxsize=1024)
def is_personal_label(label: str) -> bool:
    return bool(_PERSONAL_LABEL.search(_WORD_BREAK.sub(" ", label)))


def numbered(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """The pairs that have a value. A label that repeats becomes "Label (2)"."""
    values: dict[str, str] = {}
    for label, text in pairs:
        if value := one_line(text, LONGEST_PROSE):
            name = first = one_line(label).rstrip(": ") or "Other"
            count = 1
            while name in values:
                count += 1
                name = f"{first} ({count})"
            values[name] = value
    return values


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


def _is_personal(label: str, value: str) -> bool:
    return is_personal_label(label) or bool(_CONTACT_DETAIL.search(value))
