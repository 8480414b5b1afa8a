"""A file with one sale, or one auction result, to a row. Each distinct value is read once."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import partial
from pathlib import Path

import polars as pl

from ari_common.frames import with_all
from ari_common.model.home_keys import with_halves
from ari_common.model.listing_columns import FIELDS, Label
from ari_sources.files import Layout, Table, open_table, places, sale_values
from ari_sources.files.dates import Dates
from ari_sources.files.reading import Reading, ReadOptions, Row, Sales, Seller
from ari_sources.files.sale_values import Result
from ari_sources.files.values import needed, optional
from ari_sources.spreadsheets import headings, misreadings
from ari_sources.spreadsheets.parsed import Parsed
from ari_sources.spreadsheets.rows import cells_of
from ari_sources.spreadsheets.sellers import AGENT_FIELDS, sellers
from ari_sources.spreadsheets.withholding import Mark, hidden_by, with_marks

Cell = str | None
Notes = list[str]

_ADDRESS_PARTS = ("address", "unit", "street_number", "street", "street_type")
_ANY_DOOR = "1"
_HAS_UNIT = re.compile(r"[^,]*/|[a-z. ]*\d+[a-z]?,? +\d", re.IGNORECASE)
_PRIVATE = re.compile("privat|owner|vendor|no agen", re.IGNORECASE)
_SELLERS = {"sellers": pl.Int64, "is_private": pl.Boolean}
_SAID = dict.fromkeys(("price_is_hidden", "address_is_hidden"), pl.Boolean)
_PRICE = {"sold_price": pl.Int64, "price_is_hidden": pl.Boolean, "price_is_unread": pl.Boolean}


def read_sales(path: Path, options: ReadOptions) -> Reading:
    state = places.default_state(options.state)
    required, instead = ("date", "suburb"), {"suburb": "address"}
    layout = Layout(headings.SALES, required, options.columns, instead, headings.of_sales)
    table, marks = with_marks(open_table(path, layout, options.encoding), options.columns)
    misreadings.check_headings(table, options.columns)
    return Reading(_sales(table, marks, state, options.columns), table.columns, table.unread)


def _sales(
    table: Table, marks: dict[str, Mark], state: str | None, choices: Mapping[str, str]
) -> Iterator[Row]:
    rows, named = Parsed(map(_compact, cells_of(table))), list[Sequence[Seller]]()
    misreadings.check_prices(table, rows.frame)
    rows.read([*marks] or ["no mark"], partial(_hidden, [*marks.values()]), _SAID)
    _read_outcome(rows)
    _read_dates(rows, table)
    _read_property(rows, table, state)
    given = [field for field in ("agency", *AGENT_FIELDS) if field in table.columns] or ["agency"]
    rows.read(given, partial(_sellers, given, named), _SELLERS)
    sound = rows.sound.with_columns(listing_type=pl.lit("sale", Label))
    misreadings.check_addresses(table, sound["address"], choices)
    yield from rows.bad_rows()
    kept = ("line", "notes", "sellers", *FIELDS, *_SAID, "price_is_unread", "is_private")
    yield Sales(sound.select(name for name in kept if name in sound.columns), named)


def _compact(cells: pl.DataFrame) -> pl.DataFrame:
    """Everything repeats but the address. A copy of that lets go of the text of its rows."""
    return cells.with_columns(
        pl.col(pl.String).exclude("address").cast(Label), pl.col("^address$") + ""
    )


def _read_outcome(rows: Parsed) -> None:
    has_price = pl.col("price") != "" if "price" in rows.frame.columns else pl.lit(False)
    rows.frame = rows.frame.with_columns(has_price=has_price)
    outcome = {"status": Label, "price_is_hidden": pl.Boolean}
    rows.read(["result", "has_price", "price_is_hidden"], _result, outcome)
    rows.read(["price", "status", "price_is_hidden"], _price, _PRICE)


def _read_dates(rows: Parsed, table: Table) -> None:
    dates = Dates()
    counts = rows.sound.group_by("date", maintain_order=True).agg(pl.min("line"), pl.len())
    uses = {text: (line, count) for text, line, count in counts.iter_rows()}

    def day(_: Notes, text: str) -> tuple[date]:
        return (needed("date", text, lambda text: dates.read(text, *uses.get(text, (0, 0)))),)

    rows.read(["date"], day, {"sold_date": pl.Date})
    dates.check_order(table.source)


def _read_property(rows: Parsed, table: Table, state: str | None) -> None:
    _read_address(rows, table)
    place = ("suburb", "state", "postcode")
    rows.read(place, partial(_place, state), dict.fromkeys(place, Label))
    counts = dict.fromkeys(("bedrooms", "bathrooms", "carspaces"), pl.Float64)
    features = {"property_type": Label, "channel": Label, **counts}
    rows.read(["type", "bedrooms", "bathrooms", "car_spaces"], _features, features)
    rows.read(["land_size"], _land, {"land_area_sqm": pl.Float64})


def _read_address(rows: Parsed, table: Table) -> None:
    if table.columns.keys() & _ADDRESS_PARTS[1:]:
        rows.read(_ADDRESS_PARTS, _whole_address, {"address": pl.String})
    # A usual door is kept as it is written, so any will do while its street is read.
    halves = with_halves(with_all(rows.frame, {"address": pl.String}))
    rows.frame = halves.with_columns(address=pl.coalesce(_ANY_DOOR + pl.col("street"), "address"))
    rows.read(["address", "suburb"], _street, {"address": pl.String, "suburb": Label})
    own = pl.col("door") + pl.col("address").str.strip_prefix(_ANY_DOOR)
    address = pl.when(pl.col("street").is_null()).then("address").otherwise(own)
    rows.frame = rows.frame.with_columns(address=address).drop("door", "street")


def _hidden(marks: list[Mark], notes: Notes, *cells: str) -> tuple[bool | None, bool | None]:
    hidden = hidden_by(zip(marks, cells, strict=False), notes)
    return hidden.get("price"), hidden.get("address")


def _result(_: Notes, text: Cell, has_price: bool, hidden: bool | None) -> tuple[str, bool | None]:
    """With no price, a blank result or a bare "Auction" does not show that anything sold."""
    if text is not None and not has_price and text.lower() in ("", "auction"):
        raise ValueError("neither the result nor a price says that it sold")
    result = needed("result", text, sale_values.result) if text else Result.SOLD
    status = "withdrawn" if result is Result.NOT_SOLD else "sold"
    return status, result is Result.PRICE_WITHHELD or hidden


def _price(
    notes: Notes, text: Cell, status: Cell, hidden: bool | None
) -> tuple[int | None, bool | None, bool]:
    if hidden or status != "sold" or not text:
        return None, hidden, False
    price = optional("price", text, sale_values.price, notes)
    return price, sale_values.says_withheld(text) or hidden, bool(notes)


def _whole_address(_: Notes, *cells: Cell) -> tuple[str]:
    """From its own cell, or from the parts that some programs export."""
    whole, unit, number, street, street_type = (cell or "" for cell in cells)
    address = whole or f"{street} {street_type}".strip()
    if address and number and not address[0].isdigit():
        address = address if number in address else f"{number} {address}"
    if address and unit and not _HAS_UNIT.match(address):
        address = f"{unit}/{address}"
    return (address,)


def _street(notes: Notes, address: Cell, suburb: Cell) -> tuple[Cell, str]:
    street, suburb = places.split_address(address or "", suburb or "")
    if not suburb:
        raise ValueError("no suburb; give it a column, or put it after a comma in the address")
    return optional("address", street, places.street_address, notes) or None, suburb


def _place(default: Cell, notes: Notes, *cells: Cell) -> tuple[Cell, Cell, Cell]:
    suburb, state, postcode = (cell or "" for cell in cells)
    place = places.place(suburb, state, postcode, default)
    notes += place.notes
    return place.suburb, place.state, place.postcode


def _features(notes: Notes, kind: Cell, *counts: Cell) -> tuple[object, ...]:
    labelled = zip(("bedrooms", "bathrooms", "car spaces"), counts, strict=True)
    return (
        optional("type", kind, sale_values.property_type, notes),
        sale_values.channel(kind) if kind else None,
        *(optional(label, text, sale_values.count, notes) for label, text in labelled),
    )


def _land(notes: Notes, text: Cell) -> tuple[float | None]:
    return (optional("land size", text, sale_values.land_size, notes),)


def _sellers(
    fields: list[str], named: list[Sequence[Seller]], notes: Notes, *cells: Cell
) -> tuple[int, bool]:
    """Their place in `named`, to which it adds them, and whether the row says there was none."""
    given = {field: cell or "" for field, cell in zip(fields, cells, strict=True)}
    found, left_out = sellers(given)
    notes += left_out
    named.append(found)
    return len(named) - 1, not found and bool(_PRIVATE.search(given.get("agency", "")))
