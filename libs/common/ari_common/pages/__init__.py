"""The directory's pages, as the exporter publishes them and the enricher writes about them."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection

import asyncpg
import msgspec

from ari_common.model.format import Page, Period
from ari_common.model.sources import Credit
from ari_common.pages import assembly
from ari_common.pages.assembly import Row, Shared
from ari_common.runtime.database import Connection, named_sql
from ari_common.runtime.settings import Settings

_SQL = named_sql(__package__, "queries.sql")
_JSON_COLUMNS = {
    "profile",
    "agency",
    "history",
    "figures",
    "census",
    "market",
    "suburbs",
    "served",
    "agents",
    "agencies",
}
_ROWS_AT_A_TIME = 100
# Past this many pages, finding their listings costs more than reading them all.
_FEW = 1000
# The joins are over whole tables, whose statistics lag behind a harvest.
_PLANNING = """
    set local enable_nestloop = off;
    set local enable_mergejoin = off;
    set local work_mem = '64MB';
    set local plan_cache_mode = force_custom_plan
"""

_ASSEMBLERS: dict[str, Callable[[Row, Shared], Page]] = {
    "agents": assembly.agent_page,
    "agencies": assembly.agency_page,
    "suburbs": assembly.suburb_page,
}
SECTIONS = tuple(_ASSEMBLERS)


async def read(
    connection: Connection, settings: Settings, section: str, ids: Collection[str] | None = None
) -> AsyncIterator[list[Page]]:
    """A section's pages, or those of `ids`, in any order. `connection` must be in a snapshot."""
    if ids is not None and not ids:
        return
    keys = None if ids is None else list(ids)
    scope = None
    if not settings.export.listing_figures:
        scope = []
    elif keys and len(keys) <= _FEW:
        scope = await connection.fetchval(_SQL[f"scope_of_{section}"], keys)
    shared = await _shared(connection, settings)
    await connection.execute(_PLANNING)
    cursor = await connection.cursor(_SQL[section], keys, scope)
    await connection.execute("set local enable_nestloop = on; set local enable_mergejoin = on")
    while records := await cursor.fetch(_ROWS_AT_A_TIME):
        yield await asyncio.to_thread(_assemble, section, records, shared)


async def page_id(connection: Connection, kind: str, id: str) -> str:
    """Of the page that a record belongs to."""
    return str(await connection.fetchval(_SQL["page_id"], kind, id))


async def records_of_page(connection: Connection, kind: str, id: str) -> list[str]:
    """The id of a record, and of all that share its page."""
    return list(await connection.fetchval(_SQL["records_of_page"], kind, id))


async def _shared(connection: Connection, settings: Settings) -> Shared:
    [(first, last, fixed)] = await connection.fetch(_SQL["period"])
    credits = {name: Credit(**credit) for name, credit in await connection.fetch(_SQL["credits"])}
    return Shared(settings, last and Period(first, last, fixed), credits)


def _assemble(section: str, rows: list[asyncpg.Record], shared: Shared) -> list[Page]:
    return [_ASSEMBLERS[section](_decoded(dict(row)), shared) for row in rows]


def _decoded(row: Row) -> Row:
    as_json = _JSON_COLUMNS & row.keys()
    return {**row, **{name: row[name] and msgspec.json.decode(row[name]) for name in as_json}}
