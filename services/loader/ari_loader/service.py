"""The loader's loop: keep the tables level with the log."""

import asyncio
import time
from contextlib import ExitStack

import asyncpg
import structlog

from ari_common.errors import AriError
from ari_common.model.events.work import WorkSettled
from ari_common.runtime import tracing
from ari_common.runtime.database import Connection
from ari_common.runtime.log import Log
from ari_common.runtime.reader import Reader
from ari_common.runtime.service import Context, Loop
from ari_loader import batches
from ari_loader.projections.import_history import Undone
from ari_loader.rebuild import connect_as_writer, rebuild
from ari_loader.sql import SQL, VERSION

logger = structlog.get_logger()

# Under load, a short wait makes for fewer and larger transactions.
_GATHER_SECONDS = 0.03
_SMALL_BATCH = 200
_STANDBY_SECONDS = 0.2


def loops(context: Context) -> list[Loop]:
    return [Loader(context)]


async def is_level(context: Context, seq: int) -> bool:
    """Whether the tables are this version's, and hold this log as far as `seq`."""
    async with context.database.connection() as connection:
        found = await _checkpoint(connection)
    if found is None or (found["log_id"], found["version"]) != (context.log.id, VERSION):
        return False
    return bool(seq <= found["seq"] <= await context.log.last_seq())


async def require_progress(context: Context, seconds: float) -> None:
    """Raises once the checkpoint has stood still for that long with no long task under way."""
    last, moved_at = None, time.monotonic()
    while time.monotonic() - moved_at < seconds:
        await asyncio.sleep(1)
        async with context.database.connection() as connection:
            found = await _checkpoint(connection)
            if found != last or await connection.fetchval(SQL["is_at_a_long_task"]):
                last, moved_at = found, time.monotonic()
    if last and last["version"] != VERSION:
        raise AriError("The loader at work is another version of ARI. Restart it.")
    raise AriError("Postgres is behind the log, and no loader is catching it up.")


async def require_whole_log(context: Context) -> None:
    """For a command that would make a loss of the log permanent."""
    async with context.database.connection() as connection:
        await _require_whole(context.log, await _checkpoint(connection))


async def _require_whole(log: Log, checkpoint: asyncpg.Record | None) -> None:
    # A restore or a purge may be cut short between replacing the log and rebuilding the tables.
    if checkpoint is None or checkpoint["log_id"] == log.created.replaced:
        return
    if checkpoint["log_id"] != log.id or checkpoint["seq"] > await log.last_seq():
        raise AriError(
            "Postgres holds events that are not in the log. If ARI_NATS_URL is right, the log "
            "has been lost or replaced: `ari restore` loads a backup, and `ari rebuild --force` "
            "discards what Postgres has."
        )


async def _checkpoint(connection: Connection) -> asyncpg.Record | None:
    try:
        return await connection.fetchrow(SQL["checkpoint"])
    except asyncpg.UndefinedTableError:
        return None


class Loader(Loop):
    """One loader works and any others stand by. After any error it starts from the checkpoint."""

    name = "loader"

    def __init__(self, context: Context) -> None:
        self._context = context
        self._connection: Connection | None = None
        self._reader: Reader | None = None
        self._standing_by = False

    @property
    def is_ready(self) -> bool:
        """A standby is ready too, or an upgrade could never replace the one at work."""
        return super().is_ready and (self._reader is not None or self._standing_by)

    async def step(self) -> None:
        try:
            await self._load()
        except batches.Fenced:
            await self.close()
        except BaseException:
            await self.close()
            raise

    async def is_done(self, last_seq: int) -> bool:
        return await is_level(self._context, last_seq)

    async def close(self) -> None:
        connection, reader, self._connection, self._reader = (
            self._connection,
            self._reader,
            None,
            None,
        )
        if connection:
            connection.terminate()
        if reader:
            await reader.aclose()

    async def _load(self) -> None:
        context = self._context
        connection = self._connection = self._connection or await connect_as_writer(
            context.settings
        )
        if self._reader is None:
            self._standing_by = not await connection.fetchval(SQL["become_the_loader"])
            if self._standing_by:
                await asyncio.sleep(_STANDBY_SECONDS)
                return
            self._reader = Reader(context.log, after=await self._starting_point(connection))
        after = self._reader.position
        if not (batch := await self._reader.read(1)):
            # A restart of Postgres, or a rebuild, should not wait for the next event to be noticed.
            if await connection.fetchval(SQL["position"]) != after:
                raise batches.Fenced
            return
        with ExitStack() as spans:
            for envelope in batch if tracing.is_exporting() else []:
                if isinstance(envelope.event, WorkSettled):
                    spans.enter_context(tracing.span("project", envelope.trace, seq=envelope.seq))
            try:
                await batches.commit(connection, context.log.id, after, batch)
            except Undone:
                logger.info("building the tables without an import that was undone")
                await rebuild(context.log, context.settings)
                raise batches.Fenced from None
        if len(batch) < _SMALL_BATCH:
            await asyncio.sleep(_GATHER_SECONDS)

    async def _starting_point(self, connection: Connection) -> int:
        log, found = self._context.log, await _checkpoint(connection)
        await _require_whole(log, found)
        if found and (found["log_id"], found["version"]) == (log.id, VERSION):
            return int(found["seq"])
        logger.info("building the tables from the log", version=VERSION)
        return await rebuild(log, self._context.settings)
