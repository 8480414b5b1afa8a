"""Holds an import's records back until it has finished, so that a killed one shows nothing."""

from collections.abc import Awaitable, Callable, Sequence

from ari_common.model.events import Envelope
from ari_common.model.events.decoding import decode
from ari_common.model.events.directory import AgentErased
from ari_common.model.events.imports import Imported, ImportFinished
from ari_common.runtime.database import Connection, named_sql
from ari_loader.projections.changes import day_of

SQL = named_sql(__package__, "imports.sql")

Apply = Callable[[Sequence[Envelope]], Awaitable[None]]

_BYTES_AT_A_TIME = 4_000_000


async def apply_when_finished(
    connection: Connection, batch: Sequence[Envelope], apply: Apply
) -> None:
    """Passes on what belongs to no import at once, and an import's records at its end."""
    held, ready = [], []
    for envelope in batch:
        event = envelope.event
        if isinstance(event, Imported) and event.import_id:
            held.append((envelope.seq, event.import_id, event.at, envelope.subject, envelope.data))
            continue
        ready.append(envelope)
        if isinstance(event, ImportFinished):
            await _advance(connection, held, ready, apply)
            await _finish(connection, event, apply)
            held, ready = [], []
    await _advance(connection, held, ready, apply)


async def _advance(
    connection: Connection, held: Sequence[tuple[object, ...]], ready: list[Envelope], apply: Apply
) -> None:
    if held:
        await connection.copy_records_to_table("pending_records", records=held)
    if erased := [
        envelope.subject for envelope in ready if isinstance(envelope.event, AgentErased)
    ]:
        await connection.execute(SQL["forget"], erased)
    if ready:
        await apply(ready)


async def _finish(connection: Connection, finished: ImportFinished, apply: Apply) -> None:
    await connection.execute(SQL["show_long_task"])
    for (seqs,) in await connection.fetch(SQL["parts"], finished.import_id, _BYTES_AT_A_TIME):
        await apply([decode(*row) for row in await connection.fetch(SQL["take"], seqs)])
    await connection.execute(SQL["drop_abandoned"], finished.at)
    await connection.execute(SQL["areas"], finished.source, day_of(finished))
    await connection.execute(
        SQL["source"], finished.source, finished.credit, finished.is_open_data, finished.at
    )
    await connection.execute(SQL["analyse"])
