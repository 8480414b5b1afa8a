"""Holds an import's records back until it has finished, so that a killed one shows nothing."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence

from ari_common.model.events import Envelope
from ari_common.model.events.decoding import decode
from ari_common.model.events.directory import AgentErased, RemnantsFound, RemnantsSwept
from ari_common.model.events.imports import (
    AgencyImported,
    AgentImported,
    Imported,
    ImportFinished,
    ListingsOfImport,
)
from ari_common.runtime.database import Connection, named_sql
from ari_loader.projections.changes import day_of
from ari_loader.sharing import side_by_side

SQL = named_sql(__package__, "imports.sql")

Apply = Callable[[Connection, Sequence[Envelope]], Awaitable[None]]

_BYTES_AT_A_TIME = 10_000_000


async def apply_when_finished(
    connection: Connection, batch: Sequence[Envelope], apply: Apply
) -> None:
    """Passes on what belongs to no import at once, and an import's records at its end."""
    held, ready = [], []
    for envelope in batch:
        event = envelope.event
        if isinstance(event, Imported) and event.import_id:
            is_party = isinstance(event, AgencyImported | AgentImported)
            row = envelope.seq, event.import_id, event.at, envelope.subject, envelope.data
            held.append((*row, is_party, isinstance(event, ListingsOfImport)))
            continue
        ready.append(envelope)
        if isinstance(event, ImportFinished):
            await _advance(connection, held, ready, apply)
            await _finish(connection, event, envelope.seq, apply)
            held, ready = [], []
    await _advance(connection, held, ready, apply)


async def _advance(
    connection: Connection, held: Sequence[tuple[object, ...]], ready: list[Envelope], apply: Apply
) -> None:
    if held:
        await connection.copy_records_to_table("pending_records", records=held)
    await _follow_erasures(connection, ready)
    if ready:
        await apply(connection, ready)


async def _follow_erasures(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    if erased := [e.subject for e in envelopes if isinstance(e.event, AgentErased)]:
        await connection.execute(SQL["forget"], erased)
    for envelope in envelopes:
        match event := envelope.event:
            case RemnantsFound():
                await connection.execute(
                    SQL["found"], event.events, envelope.seq, len(event.trimmed)
                )
            case RemnantsSwept():
                await connection.execute(SQL["swept"], event.through)


async def _finish(connection: Connection, finished: ImportFinished, seq: int, apply: Apply) -> None:
    # Only now, since Polars is slow to import.
    from ari_loader.projections import imported_listings, totals

    async def add_records(shared: Connection) -> None:
        async for part in _parts(shared, finished, are_listings=False):
            await apply(shared, part)

    async def add_listings(shared: Connection) -> None:
        await listings.add(shared, _parts(shared, finished, are_listings=True))

    await connection.execute(SQL["show_long_task"])
    if finished.credit:
        await connection.execute(SQL["not_compared"], finished.import_id)
    listings = imported_listings.ImportedListings(finished, seq)
    await side_by_side(connection, add_records, add_listings)
    await listings.finish(connection)
    await connection.execute(SQL["drop_abandoned"], finished.at)
    if finished.credit:
        await totals.follow(connection, finished.source, day_of(finished), seq)
        await connection.execute(
            SQL["source"], finished.source, finished.credit, finished.is_open_data, finished.at
        )
    if analyse := await connection.fetchval(SQL["analyse"]):
        await connection.execute(analyse)


async def _parts(
    connection: Connection, finished: ImportFinished, *, are_listings: bool
) -> AsyncIterator[list[Envelope]]:
    which = finished.import_id, are_listings, _BYTES_AT_A_TIME
    for (seqs,) in await connection.fetch(SQL["parts"], *which):
        yield [decode(*row) for row in await connection.fetch(SQL["take"], seqs)]
