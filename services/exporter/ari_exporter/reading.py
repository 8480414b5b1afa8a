"""Reads each section on a connection of its own, so that Postgres works while pages are written."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import asyncpg

from ari_common import pages
from ari_common.pages.assembly import Row
from ari_common.runtime.database import Connection, Database
from ari_common.runtime.service import Context, cancel


@asynccontextmanager
async def reading_ahead(
    context: Context, connection: Connection, section: str, ids: set[str] | None
) -> AsyncIterator[AsyncIterator[list[Row]]]:
    """The rows for these pages in `connection`'s snapshot, begun now and kept a batch ahead."""
    async with _twin_of(connection, context.database) as twin:
        batches = pages.read_rows(twin or connection, context.settings, section, ids)
        if twin is None:
            yield batches
            return
        coming = asyncio.ensure_future(anext(batches, None))

        async def arrivals() -> AsyncIterator[list[Row]]:
            nonlocal coming
            while batch := await coming:
                coming = asyncio.ensure_future(anext(batches, None))
                yield batch

        try:
            yield arrivals()
        finally:
            await cancel([coming])


@asynccontextmanager
async def _twin_of(connection: Connection, database: Database) -> AsyncIterator[Connection | None]:
    """None if a rebuild is waiting for `connection`: to queue behind it would be a deadlock."""
    snapshot = await connection.fetchval("select pg_export_snapshot()")
    async with database.connection() as twin, twin.transaction(isolation="repeatable_read"):
        try:
            await twin.execute("lock table checkpoint in access share mode nowait")
        except asyncpg.LockNotAvailableError:
            yield None
        else:
            await twin.execute(f"set transaction snapshot '{snapshot}'")
            yield twin
