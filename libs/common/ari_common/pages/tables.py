"""All that the directory's pages are made from, read once."""

import asyncio
from datetime import date
from typing import NamedTuple

import polars as pl

from ari_common.model.format import Period
from ari_common.model.sources import Credit
from ari_common.pages import Some
from ari_common.runtime.copying import copy_out
from ari_common.runtime.database import Connection, named_sql

_SQL = named_sql(__package__, "tables.sql")
_REPEATING = ("source", "status", "listing_type", "team", "property_type", "suburb", "state")
# Past this many pages, finding their listings costs more than reading them all.
_FEW = 1000


class Market(NamedTuple):
    """What figures are counted from. Each frame is the query of its name in tables.sql."""

    listings: pl.DataFrame
    dwellings: pl.DataFrame
    rulings: pl.DataFrame
    offices: pl.DataFrame
    people: pl.DataFrame
    suburb_rows: pl.DataFrame
    suburb_pages: pl.DataFrame


class Records(NamedTuple):
    """The published pages, and how they are related. Likewise."""

    agents: pl.DataFrame
    careers: pl.DataFrame
    shared_agents: pl.DataFrame
    employers: pl.DataFrame
    agencies: pl.DataFrame
    team_changes: pl.DataFrame
    area_changes: pl.DataFrame
    areas: pl.DataFrame
    suburbs: pl.DataFrame


class Tables(NamedTuple):
    """`today` and `period` may be None until the log has a fact. `credits` are by source."""

    today: date | None
    period: Period | None
    credits: dict[str, Credit]
    market: Market
    records: Records


async def scope_of(connection: Connection, some: Some) -> list[str] | None:
    """The agency records whose listings bear on these pages, or None for all."""
    if sum(map(len, some.values())) > _FEW:
        return None
    queries = ((_SQL[f"scope_of_{section}"], list(ids)) for section, ids in some.items() if ids)
    return [id for query in queries for id in await connection.fetchval(*query)]


async def read_tables(
    connection: Connection, scope: list[str] | None, twin: Connection | None = None
) -> Tables:
    """`connection` must be in a snapshot. A `twin` in the same one reads the listings meanwhile."""
    reading = copy_out(twin or connection, _SQL["listings"], scope, repeating=_REPEATING)
    if twin:
        listings, frames = await asyncio.gather(reading, _all_but_listings(connection))
    else:
        listings, frames = await reading, await _all_but_listings(connection)
    types = listings["property_type"].unique().to_list()
    dwellings = await copy_out(connection, _SQL["dwellings"], types, repeating=_REPEATING)
    frames |= {"listings": listings, "dwellings": dwellings}
    [(today, first, last, is_fixed)] = await connection.fetch(_SQL["dates"])
    return Tables(
        today,
        last and Period(first, last, is_fixed),
        {name: Credit(**credit) for name, credit in await connection.fetch(_SQL["credits"])},
        Market(*(frames[name] for name in Market._fields)),
        Records(*(frames[name] for name in Records._fields)),
    )


async def _all_but_listings(connection: Connection) -> dict[str, pl.DataFrame]:
    await connection.execute(_SQL["planning"])
    names = (*Market._fields[2:], *Records._fields)
    frames = {name: await copy_out(connection, _SQL[name]) for name in names}
    await connection.execute(_SQL["usual_planning"])
    return frames
