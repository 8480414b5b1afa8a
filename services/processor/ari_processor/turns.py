"""Imports, linking and erasures go one at a time, since each must see all that came before it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from ari_common.runtime.service import Context


@asynccontextmanager
async def taking_turns(context: Context) -> AsyncIterator[None]:
    async with context.database.connection() as connection, connection.transaction():
        await connection.execute("select pg_advisory_xact_lock(hashtext('ari records'))")
        yield
