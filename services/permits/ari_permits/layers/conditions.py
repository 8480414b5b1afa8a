"""A search as a condition, in the SQL that ArcGIS and Socrata share.

Layers pad their text and spell it in many ways, so a condition on text asks for too much, and
`is_wanted` then keeps what was meant.
"""

import re
from collections.abc import Callable, Iterable
from datetime import date

from ari_common.model.permits.addresses import Address, is_at, read_address, street_key
from ari_common.model.permits.names import NO_DAY, bare_parcel
from ari_common.model.permits.records import Permit
from ari_common.text import one_line
from ari_permits.layers.mapping import Column, FieldMap
from ari_permits.portals.adapter import ByAddress, ByDates, ByNumber, ByNumbers, ByParcel, Query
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
            return _holds(_column(fields, "parcel", "Set search_by: address"), query.parcel)
        case ByAddress():
            return _near(fields, searchable(query.address))


def is_wanted(query: Query, row: Permit) -> bool:
    match query:
        case ByNumber():
            return same_number(row.number, query.number)
        case ByParcel():
            # A column of numbers drops leading zeros, and some cells list several parcels.
            shown = {bare_parcel(id).lstrip("0") for id in re.split("[,;|&]", row.parcel or "")}
            return bare_parcel(query.parcel).lstrip("0") in shown
        case ByAddress():
            place = read_address(row.address or "")
            return place is not None and is_at(place, searchable(query.address))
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
        return all_of(*undated)
    if query.first < FIRST_BELIEVED:
        rest = ByDates(FIRST_BELIEVED, query.last)
        return _in_window(rest, dates, between) if rest.first <= rest.last else NOTHING
    return " OR ".join(f"({each})" for each in dated) or NOTHING


def _near(fields: FieldMap, place: Address) -> str:
    house, word = place.number.split()[0], _sure_part(place.street)
    if line := fields.columns.get("address"):
        return all_of(_holds(line, house), _holds(line, word) if word else ALL)
    advice = "Map address, or house_number and street"
    number, street = (_column(fields, field, advice) for field in ("house_number", "street"))
    return all_of(_holds(number, house), _holds(street, word) if word else ALL)


def _sure_part(street: str) -> str:
    """What every spelling of the street has: 5 for 5TH, and OHN for ST JOHNS or SAINT JOHN'S."""
    if digits := re.search(r"\d+", street):
        return digits[0]
    words = [w for w in re.findall("[A-Z]{5,}", street) if street_key(w) == w]
    return max(words, key=len, default="")[1:-1]


def _holds(column: Column, text: str) -> str:
    if not text:
        raise Unsearchable("there is nothing to search for")
    if column.kind == "number":
        return _among(column, [text])
    return f"UPPER({column.name}) LIKE {_quoted(f'%{text.upper()}%')}"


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
