"""What imported listings add up to, for each agent, agency and suburb."""

import asyncio
from collections.abc import Sequence
from datetime import date
from typing import Any

import polars as pl

from ari_common.frames import frame_of
from ari_common.model.listing_columns import Label, price_level
from ari_common.runtime.database import Connection, named_sql
from ari_loader.projections import suburb_pages

SQL = named_sql(__package__, "totals.sql")

COUNTED: dict[str, Any] = {
    **dict.fromkeys(("agency_id", "suburb_id", "status", "channel", "agent_ids"), Label),
    "sold_price": pl.Int64,
    "sold_date": pl.Date,
    "property_type": Label,
}
_SUMS = ("listings", "sales", "priced", "price_levels")


class Totals:
    """Changes to them. All are whole numbers, so any order of changes gives the same tables."""

    def __init__(self) -> None:
        self._changes: list[pl.DataFrame] = []

    def add(self, rows: pl.DataFrame, sign: int = 1) -> None:
        is_sale = pl.col("status") == "sold"
        thousandths = pl.when(is_sale).then(price_level() * 1000).round().cast(pl.Int64)
        self._changes.append(
            rows.group_by("agency_id", "suburb_id", "agent_ids").agg(
                listings=pl.col("status").is_in(["sold", "live"]).sum().cast(pl.Int64) * sign,
                sales=is_sale.sum().cast(pl.Int64) * sign,
                priced=thousandths.count().cast(pl.Int64) * sign,
                price_levels=thousandths.sum() * sign,
                last_sale=pl.when(is_sale & (sign > 0)).then("sold_date").max(),
            )
        )

    def take_away(self, rows: Sequence[Any]) -> None:
        if rows:
            self.add(frame_of(rows, COUNTED), -1)

    async def store(self, connection: Connection, source: str, seq: int) -> None:
        if not self._changes:
            return
        places, parties = await asyncio.to_thread(self._sums)
        await connection.execute(SQL["suburbs"], source, *places)
        await connection.execute(SQL["mentions"], seq, *parties)

    def _sums(self) -> tuple[list[list[Any]], list[list[Any]]]:
        """In the order of each table's key, which is the quickest to write."""
        changes, place = pl.concat(self._changes), ["agency_id", "suburb_id"]
        places = changes.drop_nulls("suburb_id").group_by(place).agg(pl.sum(*_SUMS)).sort(place)
        parties = pl.concat_str("agency_id", "agent_ids", separator=",", ignore_nulls=True)
        named = changes.with_columns(id=parties.str.split(",")).explode("id").group_by("id")
        return _lists(places), _lists(named.agg(pl.sum("listings"), pl.max("last_sale")).sort("id"))


async def follow(connection: Connection, source: str, day: date, seq: int) -> None:
    """Makes the source's areas, and then the suburbs' pages, follow its records."""
    await connection.execute(SQL["areas"], source, day)
    await suburb_pages.follow_records(connection, seq)


def _lists(frame: pl.DataFrame) -> list[list[Any]]:
    return [column.to_list() for column in frame]
