"""A search as a condition, in the SQL that ArcGIS and Socrata share.

Layers pad their text and spell it in many ways, so a condition on text asks for too much, and
`wanted` then keeps what was meant.
"""

import re
from collections.abc import Callable, Iterable
from datetime import date

from msgspec.structs import replace

from ari_common.model.permits.addresses import Address, street_key, street_spellings
from ari_common.model.permits.names import NO_DAY, bare_parcel
from ari_common.model.permits.records import Permit
from ari_common.text import one_line
from ari_permits.layers.mapping import Column, FieldMap
from ari_permits.portals.adapter import (
    ByAddress,
    ByDates,
    ByNumber,
    ByNumbers,
    ByParcel,
    Listing,
    Query,
)
from ari_permits.portals.address_search import sifted
from ari_permits.portals.errors import Unsearchable
from ari_permits.portals.values import same_number, searchable

Between = Callable[[Column, date, date], str]
"""A vendor's condition for the days from one to another, both included."""

ALL, NOTHING = "1=1", "1=0"
FIRST_BELIEVED, LAST_BELIEVED = date(1901, 1, 1), date(2099, 12, 31)


def condition(query: Query, fields: FieldMap, between: Between) -> str:
    """A parcel is as the layer writes it."""
    match query:
        case ByDates():
            return _in_window(query, fields.dates, between)
        case ByNumbers():
            return _among(fields.columns["number"], query.numbers)
        case ByNumber():
            return _holds(fields.columns["number"], one_line(query.number))
        case ByParcel():
            column = _column(fields, "parcel", "Set search_by: address")
            return _holds(column, query.parcel, gaps=True)
        case ByAddress():
            return _near(fields, searchable(query.address))


def wanted(query: Query, rows: Listing) -> Listing:
    if isinstance(query, ByAddress):
        return sifted(rows, searchable(query.address))
    return replace(rows, permits=tuple(row for row in rows.permits if _is_wanted(query, row)))


def _is_wanted(query: Query, row: Permit) -> bool:
    match query:
        case ByNumber():
            return same_number(row.number, query.number)
        case ByParcel():
            # A column of numbers drops leading zeros, and some cells list several parcels.
            shown = {bare_parcel(id).lstrip("0") for id in re.split("[,;|&]", row.parcel or "")}
            return bare_parcel(query.parcel).lstrip("0") in shown
    return True


def all_of(*conditions: str) -> str:
    if NOTHING in conditions:
        return NOTHING
    return " AND ".join(f"({each})" for each in conditions if each != ALL) or ALL


def _in_window(query: ByDates, dates: list[Column], between: Between) -> str:
    """Each row is in one window: that of its first believable date, or else of `NO_DAY`."""
    undated: list[str] = []
    dated: list[str] = []
    for column in dates:
        dated.append(all_of(*undated, between(column, query.first, query.last)))
        believable = between(column, FIRST_BELIEVED, LAST_BELIEVED)
        undated.append(f"{column.name} IS NULL OR NOT ({believable})")
    if query.first == NO_DAY:
        if not (dates and query.future):
            return all_of(*undated)
        future = _in_window(ByDates(query.future, LAST_BELIEVED), dates, between)
        return _any_of([all_of(*undated), future])
    if query.first < FIRST_BELIEVED:
        rest = ByDates(FIRST_BELIEVED, query.last)
        return _in_window(rest, dates, between) if rest.first <= rest.last else NOTHING
    return _any_of(dated)


def _any_of(conditions: Iterable[str]) -> str:
    return " OR ".join(f"({each})" for each in conditions if each != NOTHING) or NOTHING


def _near(fields: FieldMap, place: Address) -> str:
    number = street = fields.columns.get("address")
    if not (number and street):
        advice = "Map address, or house_number and street"
        number, street = (_column(fields, field, advice) for field in ("house_number", "street"))
    parts = sorted(set(map(_sure_part, street_spellings(place.street))))
    return all_of(
        _holds(number, re.findall(r"\d+", place.number)[0]),
        _any_of(_holds(street, part, gaps=True) for part in parts) if all(parts) else ALL,
    )


def _sure_part(street: str) -> str:
    """What is never abbreviated: 5 in 5TH, and JOHNS in SAINT JOHN'S."""
    if digits := re.search(r"\d+", street):
        return digits[0]
    words = re.findall("[A-Z]+", street.replace("'", ""))
    whole = (word for word in words if street_key(word) == word or street_key(word).isdecimal())
    return max((word for word in whole if len(word) > 2), key=len, default="")


def _holds(column: Column, text: str, *, gaps: bool = False) -> str:
    """With `gaps`, the layer may have punctuation anywhere in it."""
    if not text:
        raise Unsearchable("there is nothing to search for")
    if column.kind == "number":
        return _among(column, [text])
    pattern = ("%" if gaps else "").join(text.upper())
    return f"UPPER({column.name}) LIKE {_quoted(f'%{pattern}%')}"


def _among(column: Column, values: Iterable[str]) -> str:
    if column.kind == "number":
        literals = [value for value in values if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value)]
    else:
        literals = [_quoted(value) for value in values]
    return f"{column.name} IN ({','.join(literals)})" if literals else NOTHING


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _column(fields: FieldMap, field: str, advice: str) -> Column:
    if field not in fields.columns:
        raise Unsearchable(f"no column of the layer is mapped to {field}. {advice}")
    return fields.columns[field]
