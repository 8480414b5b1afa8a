"""The labels and values of a permit, whether a portal or a file gave them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date
from functools import lru_cache
from itertools import starmap
from typing import Any

from msgspec.structs import replace

from ari_common.model.permits.people import public_contractor
from ari_common.model.permits.records import Contractor, People, Permit, believed
from ari_common.text import LONGEST_PROSE, one_line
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


def read_money(text: str) -> float | None:
    match = _MONEY.fullmatch(text)
    if not match:
        return None
    amount = float(match[3].replace(",", "") + (match[4] or ""))
    return -amount if match[1] or match[2] else amount


def parted(others: Iterable[tuple[str, str]]) -> tuple[dict[str, str], dict[str, str]]:
    """The labelled values that fill no part of a permit: the public, and the personal."""
    public: dict[str, str] = {}
    personal: dict[str, str] = {}
    for label, value in numbered(others).items():
        (personal if _is_personal(label, value) else public)[label] = value
    return public, personal


def flattened(row: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """A JSON object as pairs of label and text. Nested values get dotted labels."""
    for name, value in row.items():
        if isinstance(value, list):
            value = {str(place): item for place, item in enumerate(value, 1)}
        if isinstance(value, dict):
            yield from flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, "" if value is None else str(value)


def with_contractors(permit: Permit, contractors: Iterable[Contractor]) -> Permit:
    return replace(permit, contractors=public_contractors(contractors, permit.people))


def public_contractors(found: Iterable[Contractor], people: People) -> tuple[Contractor, ...]:
    return tuple({public_contractor(contractor, people): None for contractor in found})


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
    for first, value in starmap(_tidied, pairs):
        if value:
            name, count = first, 1
            while name in values:
                count += 1
                name = f"{first} ({count})"
            values[name] = value
    return values


@lru_cache(maxsize=16_384)
def _tidied(label: str, text: str) -> tuple[str, str]:
    return _tidy_label(label), one_line(text, LONGEST_PROSE)


@lru_cache(maxsize=1024)
def _tidy_label(label: str) -> str:
    return one_line(label).rstrip(": ") or "Other"


@lru_cache(maxsize=16_384)
def _is_personal(label: str, value: str) -> bool:
    return is_personal_label(label) or bool(_CONTACT_DETAIL.search(value))
