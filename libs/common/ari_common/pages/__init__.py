"""The directory's pages, as the exporter publishes them and the enricher writes about them."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import NamedTuple

from ari_common.database import Connection, named_sql
from ari_common.pages import assembly
from ari_common.pages.format import Page
from ari_common.settings import Settings

_SQL = named_sql(__package__, "queries.sql")
_ROWS_AT_A_TIME = 500

_ASSEMBLERS: dict[str, Callable[[assembly.Row, Settings], Page]] = {
    "agents": assembly.agent_page,
    "agencies": assembly.agency_page,
    "suburbs": assembly.suburb_page,
}
SECTIONS = tuple(_ASSEMBLERS)


class Batch(NamedTuple):
    """`rows` are what each page was made from."""

    pages: list[Page]
    rows: list[assembly.Row]


async def read(connection: Connection, settings: Settings, section: str) -> AsyncIterator[Batch]:
    """Every published page of a section, by slug. `connection` must be in a snapshot."""

    def assemble(rows: list[assembly.Row]) -> Batch:
        return Batch([_ASSEMBLERS[section](row, settings) for row in rows], rows)

    # The joins are over whole tables, whose statistics lag behind a harvest.
    await connection.execute("set local enable_nestloop = off; set local work_mem = '64MB'")
    cursor = await connection.cursor(_SQL[section])
    await connection.execute("set local enable_nestloop = on")
    while rows := await cursor.fetch(_ROWS_AT_A_TIME):
        yield await asyncio.to_thread(assemble, [dict(row) for row in rows])
