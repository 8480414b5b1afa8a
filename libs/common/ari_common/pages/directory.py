"""The directory as one snapshot of the tables has it. A page is only made when it is asked for."""

import asyncio
from collections.abc import AsyncIterator, Collection, Iterator
from dataclasses import dataclass
from datetime import date

import polars as pl

from ari_common.model.format import Page
from ari_common.nesting import Rows
from ari_common.pages import Some
from ari_common.pages.assembly import Batch, Shared
from ari_common.pages.inputs import Inputs
from ari_common.pages.tables import Tables, read_tables, scope_of
from ari_common.runtime.database import Connection
from ari_common.runtime.settings import Settings

PAGES_AT_A_TIME = 250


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
        twin: Connection | None = None,
    ) -> "Directory":
        """See `read_tables`. With `only`, the figures of any other page may be wrong."""
        scope: list[str] | None = []
        if settings.export.listing_figures:
            scope = None if only is None else await scope_of(connection, only)
        tables = await read_tables(connection, scope, twin)
        return await asyncio.to_thread(cls.of, tables, settings)

    @classmethod
    def of(cls, tables: Tables, settings: Settings) -> "Directory":
        inputs, shared = Inputs(tables), Shared(settings, tables.period, tables.credits)
        sections = {
            "agents": inputs.agents(),
            "agencies": inputs.agencies(),
            "suburbs": inputs.suburbs(),
        }
        return cls(tables.today, shared, sections)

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
