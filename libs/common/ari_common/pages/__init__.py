"""The directory's pages, as the exporter publishes them and the enricher writes about them."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection
from typing import NamedTuple

import asyncpg
import msgspec

from ari_common.database import Connection, named_sql
from ari_common.pages import assembly
from ari_common.pages.format import Page
from ari_common.settings import Settings

_SQL = named_sql(__package__, "queries.sql")
_JSON_COLUMNS = {"agency", "history", "figures", "suburbs", "agents", "agencies"}
_ROWS_AT_A_TIME = 250
# Past this many pages, finding their listings costs more than reading them all.
_FEW = 1000
# The joins are over whole tables, whose statistics lag behind a harvest.
_PLANNING = """
    set local enable_nestloop = off;
    set local enable_mergejoin = off;
    set local work_mem = '64MB';
    set local plan_cache_mode = force_custom_plan
"""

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


async def read(
    connection: Connection, settings: Settings, section: str, ids: Collection[str] | None = None
) -> AsyncIterator[Batch]:
    """A section's pages, or those of `ids`, in any order. `connection` must be in a snapshot."""
    if ids is not None and not ids:
        return

    def assemble(records: list[asyncpg.Record]) -> Batch:
        rows = list(map(_decoded, records))
        return Batch([_ASSEMBLERS[section](row, settings) for row in rows], rows)

    keys = None if ids is None else [id if section == "suburbs" else int(id) for id in ids]
    scope = None
    if not settings.export.listing_figures:
        scope = []
    elif keys and len(keys) <= _FEW:
        scope = await connection.fetchval(_SQL[f"scope_of_{section}"], keys)
    await connection.execute(_PLANNING)
    cursor = await connection.cursor(_SQL[section], keys, scope)
    await connection.execute("set local enable_nestloop = on; set local enable_mergejoin = on")
    while rows := await cursor.fetch(_ROWS_AT_A_TIME):
        yield await asyncio.to_thread(assemble, rows)


def _decoded(record: asyncpg.Record) -> assembly.Row:
    row = dict(record.items())
    for column in _JSON_COLUMNS & row.keys():
        row[column] = row[column] and msgspec.json.decode(row[column])
    return row
