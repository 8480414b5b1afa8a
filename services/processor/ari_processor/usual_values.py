"""What a held sale's doubted values would be, going by the sales and suburbs that count."""

from collections.abc import Mapping, Sequence
from math import exp

import polars as pl
from rapidfuzz.distance import OSA

from ari_common.frames import frame_of
from ari_common.model.listing_columns import price_level
from ari_common.model.places import name_key, suburb_id
from ari_common.runtime.database import Connection
from ari_processor.held_sales import HeldSale
from ari_processor.importing.comparison import SQL
from ari_processor.importing.credibility import usual_prices
from ari_processor.importing.places import KnownSuburb


async def add_usual(connection: Connection, sales: Sequence[HeldSale]) -> None:
    levels = usual_prices(map(tuple, await connection.fetch(SQL["prices"])))
    _add_prices([sale for sale in sales if "price" in sale.doubts], levels)
    known = [KnownSuburb(*row) for row in await connection.fetch(SQL["suburbs"])]
    slips = [sale for sale in sales if "suburb" in sale.doubts]
    meant = {place: _meant(known, *place) for place in {_place(sale) for sale in slips}}
    for sale in slips:
        sale.likely_suburb = meant[_place(sale)]


def _add_prices(sales: Sequence[HeldSale], levels: Mapping[str, float]) -> None:
    """For its type of home, since a level is the same for all types."""
    columns = {"sold_price": pl.Int64, "property_type": pl.String, "channel": pl.String}
    dollars = frame_of([(1, sale.property_type, None) for sale in sales], columns)
    for sale, of_a_dollar in zip(sales, dollars.select(price_level()).to_series(), strict=True):
        if level := levels.get(suburb_id(*_place(sale)[:2], None)):
            sale.usual_price = int(float(f"{exp(level - of_a_dollar):.2g}"))


def _place(sale: HeldSale) -> tuple[str, str, str | None]:
    return sale.suburb or "", sale.state or "", sale.postcode


def _meant(known: Sequence[KnownSuburb], name: str, state: str, postcode: str | None) -> str | None:
    key = name_key(name)
    near = (s for s in known if s.in_use and s.state == state and OSA.distance(key, s.key) == 1)
    best = min(near, key=lambda suburb: suburb.postcode != postcode, default=None)
    return best.name if best else None
