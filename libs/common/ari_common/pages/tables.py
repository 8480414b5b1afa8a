"""All that the directory's pages are made from, read once."""

from collections.abc import Iterable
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
    """What listings are judged by. Each frame is the query of its name in tables.sql."""

    today: date | None
    period: Period | None
    rulings: pl.DataFrame
    offices: pl.DataFrame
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


async def scope_of(connection: Connection, some: Some) -> list[str] | None:
    """The agency records whose listings bear on these pages, or None for all."""
    if sum(map(len, some.values())) > _FEW:
        return None
    queries = ((_SQL[f"scope_of_{section}"], list(ids)) for section, ids in some.items() if ids)
    return [id for query in queries for id in await connection.fetchval(*query)]


async def read_market(connection: Connection) -> Market:
    """It has no dates until the log has a fact."""
    [(today, first, last, is_fixed)] = await connection.fetch(_SQL["dates"])
    period = last and Period(first, last, is_fixed)
    return Market(today, period, *await _frames(connection, Market._fields[2:]))


async def read_listings(connection: Connection, scope: list[str] | None) -> pl.DataFrame:
    listings = await copy_out(connection, _SQL["listings"], scope, repeating=_REPEATING)
    types = listings["property_type"].unique().to_list()
    dwellings = dict(map(tuple, await connection.fetch(_SQL["dwellings"], types)))
    kind = pl.col("property_type").replace_strict(dwellings, return_dtype=pl.String)
    return listings.with_columns(dwelling=kind.cast(pl.Categorical))


async def read_people(connection: Connection) -> pl.DataFrame:
    [people] = await _frames(connection, ["people"])
    return people


async def read_records(connection: Connection) -> Records:
    return Records(*await _frames(connection, Records._fields))


async def read_credits(connection: Connection) -> dict[str, Credit]:
    return {name: Credit(**credit) for name, credit in await connection.fetch(_SQL["credits"])}


async def _frames(connection: Connection, names: Iterable[str]) -> list[pl.DataFrame]:
    await connection.execute(_SQL["planning"])
    frames = [await copy_out(connection, _SQL[name]) for name in names]
    await connection.execute(_SQL["usual_planning"])
    return frames
