"""A file with one sale, or one auction result, to a row."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from ari_common.model.profiles import Listing
from ari_sources.files import Layout, Table, open_table, places, sale_values
from ari_sources.files.dates import Dates
from ari_sources.files.reading import BadRow, Entry, Reading, ReadOptions
from ari_sources.files.sale_values import Result
from ari_sources.files.values import needed, optional
from ari_sources.spreadsheets import headings
from ari_sources.spreadsheets.rows import Values, entries
from ari_sources.spreadsheets.sellers import AGENT_FIELDS, sellers
from ari_sources.spreadsheets.withholding import Mark, hidden_by, with_marks

Notes = tuple[str, ...]
_HAS_UNIT = re.compile(r"[^,]*/|[a-z. ]*\d+[a-z]?,? +\d", re.IGNORECASE)


def read_sales(path: Path, options: ReadOptions) -> Reading:
    state = places.default_state(options.state)
    required = ("agency", "date", "suburb")
    layout = Layout(headings.SALES, required, options.columns, {"suburb": "address"})
    table, marks = with_marks(open_table(path, layout, options.encoding), options.columns)
    return Reading(_sales(table, marks, state), table.columns, table.unread)


def _sales(table: Table, marks: dict[str, Mark], state: str | None) -> Iterator[Entry | BadRow]:
    dates = Dates()
    party_fields = tuple(field for field in ("agency", *AGENT_FIELDS) if field in table.columns)

    def sale(line: int, values: Values) -> Entry:
        notes: list[str] = []
        hides, unclear = hidden_by(tuple((mark, values[field]) for field, mark in marks.items()))
        listing = _listing(line, values, _result(values, hides), state, dates, notes)
        found, left_out = sellers({field: values[field] for field in party_fields})
        if not found:
            raise ValueError("no agency")
        agency, agents = found[0]
        return Entry(line, agency, agents, listing, (*notes, *unclear, *left_out), hides=hides)

    yield from entries(table, sale)
    dates.check_order(table.source)


def _listing(
    line: int, values: Values, result: Result, state: str | None, dates: Dates, notes: list[str]
) -> Listing:
    cell = values.get
    day = needed("date", values["date"], lambda text: dates.read(text, line))
    street, suburb = places.split_address(_address(values), cell("suburb", ""))
    if not suburb:
        raise ValueError("no suburb; give it a column, or put it after a comma in the address")
    place = places.place(suburb, cell("state", ""), cell("postcode", ""), state)
    kind, bedrooms, bathrooms, cars, left_out = _features(
        cell("type"), cell("bedrooms"), cell("bathrooms"), cell("car_spaces")
    )
    notes += place.notes + left_out
    price = cell("price") if result is Result.SOLD else None
    return Listing(
        id="",
        status="withdrawn" if result is Result.NOT_SOLD else "sold",
        listing_type="sale",
        property_type=kind,
        address=optional("address", street, places.street_address, notes) or None,
        suburb=place.suburb,
        state=place.state,
        postcode=place.postcode,
        bedrooms=bedrooms,
        bathrooms=bathrooms,
        carspaces=cars,
        land_area_sqm=optional("land size", cell("land_size"), sale_values.land_size, notes),
        sold_price=optional("price", price, sale_values.price, notes),
        sold_date=day,
        hides_price=result is Result.PRICE_WITHHELD or sale_values.says_withheld(price or ""),
    )


@lru_cache(maxsize=4096)
def _features(
    kind: str | None, bedrooms: str | None, bathrooms: str | None, cars: str | None
) -> tuple[str | None, float | None, float | None, float | None, Notes]:
    notes: list[str] = []
    return (
        optional("type", kind, sale_values.property_type, notes),
        optional("bedrooms", bedrooms, sale_values.count, notes),
        optional("bathrooms", bathrooms, sale_values.count, notes),
        optional("car spaces", cars, sale_values.count, notes),
        tuple(notes),
    )


def _result(values: Values, hides: dict[str, bool]) -> Result:
    """With no price, a blank result or a bare "Auction" does not show that anything sold."""
    text = values.get("result")
    if text is not None and not values.get("price") and text.lower() in ("", "auction"):
        raise ValueError("neither the result nor a price says that it sold")
    result = needed("result", text, sale_values.result) if text else Result.SOLD
    return Result.PRICE_WITHHELD if result is Result.SOLD and hides.get("price") else result


def _address(values: Values) -> str:
    """From its own cell, or from the parts that some programs export."""
    cell = values.get
    address = cell("address") or f"{cell('street', '')} {cell('street_type', '')}".strip()
    if address and (number := cell("street_number")) and not address[0].isdigit():
        address = address if number in address else f"{number} {address}"
    if address and (unit := cell("unit")) and not _HAS_UNIT.match(address):
        address = f"{unit}/{address}"
    return address
