"""A file with one sale, or one auction result, to a row."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from ari_common.model.profiles import Listing
from ari_sources.files import Layout, Table, open_table, people, places, sale_values
from ari_sources.files.dates import Dates
from ari_sources.files.reading import BadRow, Entry, Party, Reading, ReadOptions
from ari_sources.files.sale_values import Result
from ari_sources.files.values import needed, optional, problem, words
from ari_sources.spreadsheets import headings
from ari_sources.spreadsheets.rows import Values, entries
from ari_sources.spreadsheets.withholding import Mark, hidden_by, with_marks

MAX_AGENTS = 2

_AGENT_CELLS = ("", "_first_name", "_last_name", "_phone", "_mobile", "_email")
_AGENT_FIELDS = [agent + cell for agent in ("agent", "agent_2") for cell in _AGENT_CELLS]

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
    party_fields = tuple(field for field in ("agency", *_AGENT_FIELDS) if field in table.columns)

    def sale(line: int, values: Values) -> Entry:
        notes: list[str] = []
        hides, unclear = hidden_by(tuple((mark, values[field]) for field, mark in marks.items()))
        listing = _listing(line, values, _result(values, hides), state, dates, notes)
        agency, agents, left_out = _parties(party_fields, *map(values.get, party_fields))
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


@lru_cache(maxsize=32_768)
def _parties(fields: tuple[str, ...], *cells: str) -> tuple[Party, tuple[Party, ...], Notes]:
    """A row's agency and agents, and notes on what was left out."""
    values = dict(zip(fields, cells, strict=True))
    agency = _agency(values["agency"])
    notes: list[str] = []
    agents: dict[tuple[str, str], Party] = {}
    for prefix in ("agent", "agent_2"):
        own = (values.get(prefix + cell, "") for cell in _AGENT_CELLS)
        named, left_out = _named(values["agency"], *own)
        notes += left_out
        for agent in named:
            name = agent.fields.get("first_name", ""), agent.fields.get("last_name", "")
            agents.setdefault(name, agent)
    if len(agents) > MAX_AGENTS:
        notes.append(f"only the first {MAX_AGENTS} agents are read")
    return agency, tuple(agents.values())[:MAX_AGENTS], tuple(notes)


@lru_cache(maxsize=16_384)
def _agency(name: str) -> Party:
    return Party({"name": needed("agency", name, people.agency_name)})


@lru_cache(maxsize=65_536)
def _named(agency: str, *cells: str) -> tuple[tuple[Party, ...], Notes]:
    """The people in one agent's cells."""
    full, first, last, phone, mobile, email = cells
    written = full or f"{first} {last}".strip()
    if written and f"{words(agency)} ".startswith(f"{words(written)} "):
        return (), (problem("agent", written, "is the agency's name, not a person's"),)
    try:
        names = people.names(full, first, last)
    except ValueError as error:
        return (), (f"agent's {error}",)
    notes: list[str] = []
    contacts = {
        "phone": optional("agent's phone", phone, people.phone, notes),
        "mobile": optional("agent's mobile", mobile, people.phone, notes),
        "email": optional("agent's email", email, people.email, notes),
    }
    if len(names) != 1 and any(contacts.values()):
        notes.append("a phone or an email is not beside the name of one agent")
        contacts = {}
    given = ({"first_name": first, "last_name": last, **contacts} for first, last in names)
    agents = tuple(Party({k: v for k, v in fields.items() if v}) for fields in given)
    return agents, tuple(notes)
