"""Replays the log into a new schema, and swaps it in. It calls nothing outside."""

from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import aclosing, asynccontextmanager, suppress
from urllib.parse import unquote, urlsplit

from ari_common.errors import AriError
from ari_common.model.events import Envelope
from ari_common.model.events.imports import UNDOS, ImportUndone
from ari_common.runtime import database
from ari_common.runtime.database import LOADED_CHANNEL, SCHEMA, Connection
from ari_common.runtime.log import Log
from ari_common.runtime.reader import Reader
from ari_common.runtime.settings import Settings
from ari_common.secrets import Secret
from ari_loader import batches
from ari_loader.projections.import_history import Undone
from ari_loader.sql import DEFINITIONS, SQL, VERSION

Progress = Callable[[int, int], None]

_NEXT = f"{SCHEMA}_next"
# Near enough to finish while the live loader and the readers wait.
_NEARLY_THERE = 2000
_WRITING = {
    # A commit lost in a crash takes its checkpoint with it, and is replayed from the log.
    "synchronous_commit": "off",
    # A small sample is enough to plan by, and the usual one would take seconds.
    "default_statistics_target": "20",
    "work_mem": "32MB",
}


def require_writer(settings: Settings) -> Secret:
    if settings.database_url is None:
        raise AriError("This writes to Postgres, so it needs ARI_DATABASE_URL.")
    return settings.database_url


async def connect_as_writer(settings: Settings, **session: str) -> Connection:
    return await database.connect(require_writer(settings), **_WRITING, **session)


async def rebuild(log: Log, settings: Settings, progress: Progress = lambda *_: None) -> int:
    """Returns the last sequence replayed. Until the swap, everyone keeps the old tables."""
    while True:
        with suppress(Undone):  # Another import was undone meanwhile.
            return await _rebuild(log, settings, progress)


async def _rebuild(log: Log, settings: Settings, progress: Progress) -> int:
    async with _builder(settings) as connection, aclosing(Reader(log, after=0)) as reader:
        await connection.execute(SQL["become_the_rebuilder"])
        await create_tables(connection, _NEXT, log.id, settings.database_read_url)
        await expect_undos(connection, await _undos_in(log))
        while (last_seq := await log.last_seq()) - reader.position > _NEARLY_THERE:
            await _replay(connection, reader, log.id, last_seq, progress)
            await connection.execute(await connection.fetchval(SQL["analyse"]))
        async with connection.transaction():
            await _lock_out_readers(connection)
            # The old checkpoint is now fixed, so the new one will not be behind it.
            await _replay(connection, reader, log.id, await log.last_seq(), progress)
            await _swap(connection)
        return reader.position


@asynccontextmanager
async def _builder(settings: Settings) -> AsyncIterator[Connection]:
    connection = await connect_as_writer(settings, search_path=_NEXT)
    try:
        yield connection
    finally:
        connection.terminate()


async def create_tables(
    connection: Connection, schema: str, log_id: str, read_url: Secret | None
) -> None:
    await connection.execute(f"drop schema if exists {schema} cascade; create schema {schema}")
    await connection.execute(DEFINITIONS)
    await connection.execute(SQL["begin_projection"], log_id, VERSION)
    reader = unquote(urlsplit(read_url.reveal()).username or "") if read_url else ""
    if grant := await connection.fetchval(SQL["grant_to_readers"], schema, reader):
        await connection.execute(grant)


async def expect_undos(connection: Connection, envelopes: Iterable[Envelope]) -> None:
    """New tables must know of every undo before they come to its import."""
    undos = [
        {"import_id": undo.import_id, "source": undo.source, "at": undo.at, "seq": envelope.seq}
        for envelope in envelopes
        if isinstance(undo := envelope.event, ImportUndone)
    ]
    await connection.execute(SQL["expect_undos"], undos)


async def _undos_in(log: Log) -> list[Envelope]:
    found: list[Envelope] = []
    while envelope := await log.next_on(UNDOS, after=found[-1].seq if found else 0):
        found.append(envelope)
    return found


async def _replay(
    connection: Connection, reader: Reader, log_id: str, last_seq: int, progress: Progress
) -> None:
    after = reader.position
    async for batch in reader.up_to(last_seq):
        await batches.commit(connection, log_id, after, batch)
        after = reader.position
        progress(after, max(last_seq, after))


async def _lock_out_readers(connection: Connection) -> None:
    """Everyone takes this table first, so nobody is left holding half of the old schema."""
    if await connection.fetchval("select to_regclass($1)", f"{SCHEMA}.checkpoint"):
        await connection.execute(f"lock table {SCHEMA}.checkpoint in access exclusive mode")


async def _swap(connection: Connection) -> None:
    await connection.execute(
        f"drop schema if exists {SCHEMA} cascade;"
        f"alter schema {_NEXT} rename to {SCHEMA};"
        f"notify {LOADED_CHANNEL}"
    )
