"""Sales whose values are hard to believe, and an operator's word on them."""

from datetime import date

from msgspec import Struct

from ari_common.model.commands import Rejected
from ari_common.model.commands.core import Believe, Disbelieve
from ari_common.model.events import Event
from ari_common.model.events.answers import CommandApplied
from ari_common.model.events.imports import SalesReviewed, SuburbsImported
from ari_common.model.places import Suburb
from ari_common.runtime.command_consumer import Order
from ari_common.runtime.database import Connection, fetch
from ari_common.runtime.service import Context
from ari_common.text import counted, one_line
from ari_processor.sql import SQL

DOUBTS = {
    "date": "its date is in the future",
    "price": "its price is far from its suburb's usual one",
    "suburb": "its suburb is one letter from a known one",
}


class HeldSale(Struct):
    """`doubts` are keys of DOUBTS. `usual_values.py` gives the last two, where they are known."""

    id: str
    source: str
    doubts: list[str]
    address: str | None
    suburb: str | None
    state: str | None
    postcode: str | None
    date: date | None
    price: int | None
    property_type: str | None
    agency: str | None
    digest: str
    usual_price: int | None = None
    likely_suburb: str | None = None


async def held_sales(
    connection: Connection, ids: list[str] | None = None, *, rejected: bool = False
) -> list[HeldSale]:
    """Those that wait, or that were `rejected`. Those that `ids` name may be either."""
    status = "rejected" if rejected else "held"
    return await fetch(connection, HeldSale, SQL["held_sales"], ids, status)


async def settle(context: Context, order: Order[Believe | Disbelieve]) -> list[Event]:
    """A sale that is believed brings its suburb, which its import held back with it."""
    ids = sorted({one_line(str(id)) for id in order.command.sales})
    async with context.current_tables() as connection:
        sales = await held_sales(connection, ids)
    if unknown := sorted({*ids} - {sale.id for sale in sales}):
        raise Rejected("Not every id is that of a sale that waits. See `ari review`.", unknown[:20])
    accepted = isinstance(order.command, Believe)
    places = {
        (s.source, Suburb(s.suburb, s.state, s.postcode)) for s in sales if s.suburb and s.state
    }
    suburbs = (
        SuburbsImported(at=order.now, source=source, suburbs=[suburb], pages=[])
        for source, suburb in sorted(places if accepted else (), key=str)
    )
    verdict = SalesReviewed(
        at=order.now,
        received=order.received,
        listings=ids,
        accepted=accepted,
        digests=[sale.digest for sale in sales],
    )
    message = f"{'Accepted' if accepted else 'Rejected'} {counted(len(ids), 'sale')}."
    return [*suburbs, verdict, order.answer(CommandApplied, message)]
