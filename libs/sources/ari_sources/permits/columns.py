"""A table of permits, whether a file or open data: what a row says, and several rows together."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import asdict, replace

from ari_common.model.permits.records import Contractor, People, Permit
from ari_common.text import LONGEST_PROSE, one_line, web_url
from ari_sources.permits.headings import COLUMNS, STREET
from ari_sources.permits.values import DATES, permit_of, read_date, read_money, with_contractors

__all__ = ["COLUMNS", "contact_columns", "merged", "read_row"]

_LINES = ("number", "type", "status", "mapped_type", "mapped_status", "parcel")
_READERS: Mapping[str, Callable[[str], object]] = {
    **dict.fromkeys(DATES, read_date),
    "valuation": read_money,
    "url": web_url,
}
_NAMED_UNIT = re.compile(r"#|[^\W\d]{3}")
_ENDS_IN_PLACE = re.compile(r"(,|[ ,][A-Z]{2}) \d{5}(-?\d{4})?$|, [A-Z]{2}$", re.IGNORECASE)
_CONTACT_ROLE = re.compile(r"(contact.?\d+.?)type", re.IGNORECASE)


def read_row(values: Mapping[str, str], others: Mapping[str, str], **known: Any) -> Permit:
    """`values` are by field, and `others` by heading.

    A value that cannot be read or has no use is kept as text in `fields`, under its field's name.
    """
    text = {field: line for field, v in values.items() if (line := one_line(v, LONGEST_PROSE))}
    parts: dict[str, Any] = {field: one_line(text.pop(field)) for field in _LINES if field in text}
    for field, read in _READERS.items():
        if field in text and (value := read(text[field])) is not None:
            parts[field] = value
            del text[field]
    contacts = list(_contacts(others))
    contractors = list(_take_contractors(text, contacts))
    parts |= {role: _take_names(role, text, contacts) for role in ("owner", "applicant")}
    parts |= {"address": _take_address(text), "description": text.pop("description", None)}
    permit = permit_of([*others.items(), *sorted(text.items())], **parts | known)
    return with_contractors(permit, contractors)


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
        if (match := _CONTACT_ROLE.fullmatch(key)) and (name := written.get(f"{match[1]}name")):
            yield heading, name


def _take_address(text: dict[str, str]) -> str | None:
    def take(*fields: str) -> str:
        return " ".join(text.pop(field) for field in fields if field in text)

    line = take("address") or take(*STREET)
    if not line:
        return None
    if not line[0].isdigit() and text.get("house_number", line) not in line:
        line = f"{take('house_number', 'fraction')} {line}"
    street, comma, place = line.partition(",")
    unit = take("unit")
    if unit.strip("0") and not re.search(rf"[ #]{re.escape(unit.upper())}(,|$)", line.upper()):
        street += f" {unit}" if _NAMED_UNIT.match(unit) else f" #{unit}"
    is_whole = _ENDS_IN_PLACE.search(line) or line.endswith(f" {text.get('zip')}")
    # With no city or zip beside it, a longer "State" is more likely the permit's own.
    has_state = len(text.get("state", "")) == 2 or "city" in text or "zip" in text
    if text.get("city", "").upper() in place.upper():
        text.pop("city", None)
    places = [] if is_whole else [take("city"), take("state", "zip") if has_state else ""]
    return one_line(", ".join(filter(None, [street + comma + place, *places])))


def _take_names(role: str, text: dict[str, str], contacts: Iterable[tuple[str, str]]) -> str | None:
    halves = (text.pop(f"{role}_{half}_name", "") for half in ("first", "last"))
    named = (name for title, name in contacts if role in title)
    return _joined([text.pop(role, None), " ".join(halves).strip(), *named])


def _contacts(others: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for role, name in contact_columns(others):
        if found := one_line(others[name]):
            yield others[role].casefold(), found


def _take_contractors(
    text: dict[str, str], contacts: Iterable[tuple[str, str]]
) -> Iterator[Contractor]:
    if "contractor" in text:
        yield Contractor(
            name=one_line(text.pop("contractor")),
            license_type=one_line(text.pop("license_type", "")) or None,
            license_number=one_line(text.pop("license_number", "")) or None,
        )
    yield from (Contractor(name=name) for role, name in contacts if "contractor" in role)


def _first(values: Iterable[Any]) -> Any:
    return next((value for value in values if value is not None), None)


def _joined(values: Iterable[str | None]) -> str | None:
    return "; ".join(dict.fromkeys(filter(None, values)))[:LONGEST_PROSE] or None


def _all_values(rows: Sequence[Mapping[str, str]]) -> dict[str, str]:
    labels = dict.fromkeys(label for row in rows for label in row)
    return {label: _joined(row.get(label) for row in rows) or "" for label in labels}
