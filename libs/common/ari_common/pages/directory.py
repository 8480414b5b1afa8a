"""The directory as one snapshot of the tables has it. A page is only made when it is asked for."""

import asyncio
from collections.abc import AsyncIterator, Collection, Iterator
from dataclasses import dataclass
from datetime import date

import polars as pl

from ari_common.memos import Memos
from ari_common.model.format import Page
from ari_common.nesting import Rows, fingerprint_of
from ari_common.pages import Some, listings, tables
from ari_common.pages.assembly import Batch, Shared
from ari_common.pages.counts import Counts
from ari_common.pages.inputs import Inputs
from ari_common.pages.tables import Market
from ari_common.runtime.copying import version_of_table
from ari_common.runtime.database import Connection
from ari_common.runtime.settings import Settings

PAGES_AT_A_TIME = 250
LISTINGS = "listings"


@dataclass(frozen=True)
class Directory:
    """`sections` have what each page is made from, by its id."""

    today: date | None
    shared: Shared
    sections: dict[str, Rows]

    @classmethod
    async def read(
        cls,
        connection: Connection,
        settings: Settings,
        only: Some | None = None,
        memos: Memos | None = None,
    ) -> "Directory":
        """`connection` must be in a snapshot. With `only`, other pages' figures may be wrong."""
        scope: list[str] | None = []
        if settings.export.listing_figures:
            scope = None if only is None else await tables.scope_of(connection, only)
        market, people = await tables.read_market(connection), await tables.read_people(connection)
        judged = await _judged(connection, market, scope, memos or Memos())
        counts, records = await asyncio.gather(
            asyncio.to_thread(Counts.of, judged, people, market.period),
            tables.read_records(connection),
        )
        del judged, people
        shared = Shared(settings, market.period, await tables.read_credits(connection))
        sections = await asyncio.to_thread(lambda: Inputs(market, counts, records).sections())
        return cls(market.today, shared, sections)

    def ids(self, section: str) -> set[str]:
        return set(self.sections[section].keys.to_list())

    def agents_at(self, agencies: Collection[str]) -> set[str]:
        agents = self.sections["agents"].frame
        return set(agents.filter(pl.col("_agency").is_in(list(agencies)))["id"].to_list())

    def batches(self, section: str, ids: Collection[str] | None = None) -> Iterator[Batch]:
        """Of all its pages, or of those of `ids` that exist, in that order."""
        rows = self.sections[section]
        keys = rows.keys if ids is None else pl.Series(list(ids), dtype=pl.Categorical)
        for some, lines in rows.as_json(keys, PAGES_AT_A_TIME):
            yield Batch(section, some.to_list(), lines, self.shared)

    async def pages(
        self, section: str, ids: Collection[str] | None = None
    ) -> AsyncIterator[list[Page]]:
        made = map(Batch.pages, self.batches(section, ids))
        while pages := await asyncio.to_thread(lambda: next(made, None)):
            yield pages


async def _judged(
    connection: Connection, market: Market, scope: list[str] | None, memos: Memos
) -> pl.DataFrame:
    """Reading every listing is the slowest step, and most orders change none, nor their market."""
    table = memos.folder and await version_of_table(connection, "listings")
    key = table, scope, [fingerprint_of(x) if isinstance(x, pl.DataFrame) else x for x in market]
    if (judged := await asyncio.to_thread(memos.recall, LISTINGS, key)) is None:
        reports = await tables.read_listings(connection, scope)
        judged = await asyncio.to_thread(listings.judged, reports, market)
        await asyncio.to_thread(memos.note, LISTINGS, key, judged)
    return judged
