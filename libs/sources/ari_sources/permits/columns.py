"""A table of permits, whether a file or open data: what its rows say, and several rows together.

Rows are read many at a time and by column, so that a value that repeats is worked out once.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import compress, count
from typing import Any, TypeVar
from unicodedata import is_normalized

from msgspec.structs import asdict, replace

from ari_common.model.permits.records import Contractor, People, Permit
from ari_common.text import LONGEST_LINE, LONGEST_PROSE, one_line, web_url
from ari_sources.permits.headings import STREET
from ari_sources.permits.values import (
    DATES,
    parted,
    public_contractors,
    read_date,
    read_money,
    with_contractors,
)

Cell = TypeVar("Cell", bound=Hashable)
Value = TypeVar("Value")
Pairs = tuple[tuple[str, str], ...]

PARSED: Mapping[str, Callable[[str], object]] = {
    **dict.fromkeys(DATES, read_date),
    "valuation": read_money,
    "url": web_url,
}
"""The fields that are not plain text, each with its reader for open data."""

HOUSE_NUMBER = re.compile(r"\d+(?!\d|(st|nd|rd|th)\b)", re.IGNORECASE)

_LINES = ("number", "type", "status", "mapped_type", "mapped_status", "parcel")
_NAMED_UNIT = re.compile(r"#|[^\W\d]{3}")
_ENDS_IN_PLACE = re.compile(r"(,|[ ,][A-Z]{2}) \d{5}(-?\d{4})?$|, [A-Z]{2}$", re.IGNORECASE)
_LONGEST_PLACE = len(" FL 33901-1234")
_CONTACT = re.compile(r"(contact.?\d+.?)(type|name)", re.IGNORECASE)


def each(read: Callable[[Cell], Value], column: Sequence[Cell]) -> list[Value]:
    """Reads each distinct cell once."""
    found = {cell: read(cell) for cell in set(column)}
    return list(map(found.__getitem__, column))


def read_row(values: Mapping[str, str], others: Mapping[str, str], **known: Any) -> Permit:
    """`values` are by field, and `others` by heading.

    A value that cannot be read or has no use is kept as text in `fields`, under its field's name.
    """
    text = {field: line for field, v in values.items() if (line := one_line(v, LONGEST_PROSE))}
    parts = {field: [value] for field, value in known.items()}
    for field, read in PARSED.items():
        if field in text and (value := read(text[field])) is not None:
            parts[field] = [value]
            del text[field]
    [permit] = read_columns({field: [line] for field, line in text.items()}, parts, [others])
    return permit


def read_columns(
    values: Mapping[str, Sequence[str]],
    parts: Mapping[str, Sequence[Any]],
    others: Sequence[Mapping[str, str]],
) -> list[Permit]:
    """A permit for each row. `values` are columns of text, and `parts` need no more reading.

    `others` has each row's remaining cells, by heading.
    """
    text = {
        field: _on_one_line(column, LONGEST_LINE if field in _LINES else LONGEST_PROSE)
        for field, column in values.items()
    }
    found: dict[str, Iterable[Any]] = {
        field: [cell or None for cell in text.pop(field)]
        for field in (*_LINES, "description")
        if field in text
    }
    contacts = _contacts(others)
    owners, applicants = [_take_names(role, text, contacts) for role in ("owner", "applicant")]
    left = as_rows(text.items(), len(others))
    found["address"] = list(map(_take_address, left))
    firms = list(map(_take_contractors, left, contacts))
    found["fields"], people = zip(*map(_rest, others, left, owners, applicants), strict=True)
    found |= {"people": people, "contractors": map(public_contractors, firms, people), **parts}
    rows = zip(*found.values(), strict=True)
    return [Permit(**dict(zip(found, row, strict=False))) for row in rows]


def merged(rows: Sequence[Permit]) -> Permit:
    """One permit from the rows of one number, which some agencies write for each trade.

    The first value of each part wins. The types are all kept, and the valuation is the highest,
    since rows often repeat the whole job's.
    """
    if len(rows) == 1:
        return rows[0]
    parts = {name: _first(getattr(row, name) for row in rows) for name in asdict(rows[0])}
    people = People(
        owner=_joined(row.people.owner for row in rows),
        applicant=_joined(row.people.applicant for row in rows),
        fields=_all_values([row.people.fields for row in rows]),
    )
    permit = replace(
        Permit(**parts),
        type=_joined(row.type for row in rows),
        mapped_type=_joined(row.mapped_type for row in rows),
        description=_joined(row.description for row in rows),
        valuation=max((row.valuation for row in rows if row.valuation is not None), default=None),
        fields=_all_values([row.fields for row in rows]),
        people=people,
    )
    return with_contractors(permit, (found for row in rows for found in row.contractors))


def contact_columns(headings: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Pairs for a role and a name, such as contact_1_type and contact_1_name."""
    written = {heading.casefold(): heading for heading in headings}
    for key, heading in written.items():
        match = _CONTACT.fullmatch(key)
        if match and match[2] == "type" and (name := written.get(f"{match[1]}name")):
            yield heading, name


def as_rows(columns: Iterable[tuple[str, Sequence[str]]], height: int) -> list[dict[str, str]]:
    """The filled cells of each row, by the names of their columns."""
    rows: list[dict[str, str]] = [{} for _ in range(height)]
    for name, column in columns:
        for row, cell in compress(zip(rows, column, strict=True), column):
            row[name] = cell
    return rows


def _on_one_line(column: Sequence[str], limit: int) -> Sequence[str]:
    """Most columns need no tidying, and to find that out for all their cells at once is quick."""
    whole = " ".join(["|", *filter(None, column), "|"])
    is_tidy = whole.isprintable() and "  " not in whole and is_normalized("NFC", whole)
    if is_tidy and max(map(len, column), default=0) <= limit:
        return column
    return each(partial(one_line, limit=limit), column)


def _take_address(text: dict[str, str]) -> str | None:
    if not (line := _street_line(text)):
        return None
    street, comma, place = line.partition(",")
    unit = text.pop("unit", "")
    if unit.strip("0") and not _ends_in(unit.upper(), line.upper()):
        street += f" {unit}" if _NAMED_UNIT.match(unit) else f" #{unit}"
    is_whole = _ENDS_IN_PLACE.search(line[-_LONGEST_PLACE:]) or line.endswith(f" {text.get('zip')}")
    # With no city or zip beside it, a longer "State" is more likely the permit's own.
    has_state = "city" in text or "zip" in text or len(text.get("state", "")) == 2
    if text.get("city", "").upper() in place.upper():
        text.pop("city", None)
    parts = [street + comma + place]
    if not is_whole:
        parts += text.pop("city", ""), _take(text, "state", "zip") if has_state else ""
    return one_line(", ".join(filter(None, parts)))


def _street_line(text: dict[str, str]) -> str:
    line = text.pop("address", "") or _take(text, *STREET)
    house = text.get("house_number")
    if line and house and not HOUSE_NUMBER.match(line) and not _has_words(line, house):
        return f"{_take(text, 'house_number', 'fraction')} {line}"
    return line


def _has_words(line: str, words: str) -> bool:
    return f" {words} " in f" {line} ".replace(",", " ").replace("#", " ")


def _ends_in(unit: str, line: str) -> bool:
    """Whether the line does, or a part of it before a comma."""
    return f" {unit}," in f"{line}," or f"#{unit}," in f"{line},"


def _take(text: dict[str, str], *fields: str) -> str:
    return " ".join([text.pop(field) for field in fields if field in text])


def _take_names(
    role: str, text: dict[str, Sequence[str]], contacts: Sequence[Pairs]
) -> list[str | None]:
    """A whole name, a first and a last, and the contacts who have that role."""
    blank = [""] * len(contacts)
    first, last = (text.pop(f"{role}_{half}_name", blank) for half in ("first", "last"))
    found = [name or None for name in text.pop(role, blank)]
    for row in compress(count(), map(any, zip(first, last, contacts, strict=True))):
        named = (name for title, name in contacts[row] if role in title)
        found[row] = _joined([found[row], f"{first[row]} {last[row]}".strip(), *named])
    return found


def _rest(
    others: Mapping[str, str], left: Mapping[str, str], owner: str | None, applicant: str | None
) -> tuple[dict[str, str], People]:
    """A permit's `fields` and its people."""
    if not (others or left):
        return {}, People(owner=owner, applicant=applicant)
    public, personal = parted([*others.items(), *sorted(left.items())])
    return public, People(owner=owner, applicant=applicant, fields=personal)


def _contacts(others: Sequence[Mapping[str, str]]) -> list[Pairs]:
    """Each row's pairs of a role and a name."""
    wanted = {heading for heading in set[str]().union(*others) if _CONTACT.fullmatch(heading)}
    if not wanted:
        return [()] * len(others)
    pairs = each(
        lambda headings: list(contact_columns(headings)),
        [tuple(filter(wanted.__contains__, row)) for row in others],
    )
    return [
        tuple((row[role].casefold(), name) for role, at in its if (name := one_line(row[at])))
        for row, its in zip(others, pairs, strict=True)
    ]


def _take_contractors(text: dict[str, str], contacts: Pairs) -> list[Contractor]:
    found = [Contractor(name=name) for role, name in contacts if "contractor" in role]
    if name := text.pop("contractor", ""):
        return [_firm(name, text.pop("license_type", ""), text.pop("license_number", "")), *found]
    return found


@lru_cache(maxsize=16_384)
def _firm(name: str, license_type: str, license_number: str) -> Contractor:
    return Contractor(
        name=one_line(name),
        license_type=one_line(license_type) or None,
        license_number=one_line(license_number) or None,
    )


def _first(values: Iterable[Any]) -> Any:
    return next((value for value in values if value is not None), None)


def _joined(values: Iterable[str | None]) -> str | None:
    return "; ".join(dict.fromkeys(filter(None, values)))[:LONGEST_PROSE] or None


def _all_values(rows: Sequence[Mapping[str, str]]) -> dict[str, str]:
    labels = dict.fromkeys(label for row in rows for label in row)
    return {label: _joined(row.get(label) for row in rows) or "" for label in labels}
