"""Backs the log up, and replaces it.

The new log is first written whole to a file in the home. Only then is the stream replaced, and
until that is done the stream is marked, so that nothing starts on half a log.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import aclosing, suppress
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import asyncpg
from nats.js.errors import NotFoundError

from ari_common.errors import AriError
from ari_common.model.events import Envelope, LogCreated, subject_of
from ari_common.model.events.directory import AgentErased
from ari_common.model.sources import DOMAIN
from ari_common.runtime.blobs import BUCKET, Blobs
from ari_common.runtime.broker import LOG_STREAM, stream_config
from ari_common.runtime.log import BEING_REWRITTEN, Log
from ari_common.runtime.reader import Reader
from ari_common.runtime.receipts import blobs_to_carry
from ari_common.runtime.service import Context
from ari_common.runtime.settings import Settings
from ari_common.runtime.tracing import TRACE_HEADER
from ari_common.text import counted
from ari_processor.backups import contents, orders
from ari_processor.backups.archive import Archive, Manifest, is_backup, writing
from ari_processor.backups.contents import Carryover
from ari_processor.backups.journal import copy_path, staged_path
from ari_processor.sql import SQL

Progress = Callable[[int, int], None]

_GAP = subject_of("gap")
_IN_FLIGHT = 500
# Postgres takes a moment to notice that a process was killed.
_LINGERING_SECONDS = 2


class Kept(NamedTuple):
    """What a restore keeps from after the backup. Without `is_known`, there may have been more.

    It does not keep the removal of `removed_sources`, since a restore is how one is undone.
    """

    erasures: int
    orders: int
    is_known: bool
    removed_sources: list[str]


def require_backup_or_nothing(path: Path) -> None:
    if _holds_something(path) and not (path.is_file() and is_backup(path)):
        raise AriError(f"{path} is not a backup, and is untouched. Move it, or give another name.")


def _holds_something(path: Path) -> bool:
    """An empty file, as `mktemp` makes, has nothing to lose."""
    return path.exists() and not (path.is_file() and path.stat().st_size == 0)


def require_replaceable(path: Path, log: Log) -> None:
    """A backup of another log may be all that is left of it, even if this ARI cannot read it."""
    if not _holds_something(path):
        return
    try:
        saved = Archive(path).created
    except AriError as error:
        raise AriError(f"{error}\nIt is untouched. To replace it, add --force.") from None
    if saved and saved.family.isdisjoint(log.created.family):
        raise AriError(
            f"{path} is a backup of another log, and is untouched. Check ARI_HOME and "
            "ARI_NATS_URL. If the log was lost, `ari restore` loads this file. To replace it, "
            "add --force."
        )


async def back_up(
    log: Log, path: Path, progress: Progress, settings: str | None = None
) -> Manifest:
    """Safe while ARI runs: a log that only grows is consistent at any position."""
    blobs = Blobs(log)
    with writing(path) as archive:
        async for envelope in _whole(log, progress):
            archive.add(envelope)
        for name in await blobs.names():
            if not name.startswith("snapshots/") and (data := await blobs.get(name)) is not None:
                archive.add_blob(name, data)
        if settings is not None:
            archive.add_settings(settings)
    return archive.manifest


async def stage_restore(context: Context, backup: Archive, progress: Progress) -> Kept:
    then, live = Carryover(), await _known_to_postgres(context)
    for envelope in backup.envelopes():
        then.note(envelope)
    async for envelope in _whole(context.log, progress):
        live.note(envelope)
    envelopes = contents.restored(backup.envelopes(), then, live, context.clock())
    await _stage(context, envelopes, backup.blobs())
    erasures = live.tombstones.keys() - then.tombstones.keys()
    is_known, removed = bool(live.logs & then.logs), live.sources_removed_since(then)
    return Kept(len(erasures), len(live.orders_since(then)), is_known, removed)


async def stage_removal(source: str, context: Context, progress: Progress) -> bool:
    """A removal is a restore of the log as it stands, less what came from that source.

    It stages nothing, and is false, if the source has been removed already.
    """
    live, copy = await _known_to_postgres(context), copy_path(context.settings)
    context.settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        await back_up(context.log, copy, progress)
        whole = Archive(copy)
        for envelope in whole.envelopes():
            live.note(envelope)
        if source != DOMAIN and source not in live.sources:
            _require_removed(source, live)
            return False
        kept = contents.without(source, whole.envelopes())
        envelopes = contents.restored(kept, live, live, context.clock(), source)
        await _stage(context, envelopes, whole.blobs())
        return True
    finally:
        copy.unlink(missing_ok=True)


async def require_no_other_process(context: Context) -> None:
    give_up = time.monotonic() + _LINGERING_SECONDS
    async with context.database.connection() as connection:
        while await connection.fetchval(SQL["other_sessions"], context.run):
            if time.monotonic() > give_up:
                raise AriError("Other ARI processes are running. Stop them first.")
            await asyncio.sleep(0.1)


async def is_whole(log: Log, settings: Settings) -> bool:
    """Whether the stream has the log from before the staged one, or all of that one."""
    staged = Archive(staged_path(settings)).created
    with suppress(NotFoundError):
        first = None if await log.is_being_rewritten() else await log.last(subject_of("log"))
        live = first.event if first else None
        return bool(staged and isinstance(live, LogCreated) and staged.replaced in live.family)
    return False


async def finish_interrupted(log: Log, settings: Settings, progress: Progress) -> None:
    """A staged log is not installed if the stream is whole, since that may have moved on."""
    if not await is_whole(log, settings):
        await install_staged(log, settings, progress)


async def install_staged(log: Log, settings: Settings, progress: Progress) -> None:
    """Can be repeated from the start after an interruption."""
    staged, jetstream = Archive(staged_path(settings)), log.jetstream
    config = stream_config(LOG_STREAM, settings.nats_replicas)
    with suppress(NotFoundError):
        config = (await jetstream.stream_info(LOG_STREAM)).config
        await jetstream.delete_stream(LOG_STREAM)
    await jetstream.add_stream(config.evolve(description=BEING_REWRITTEN))
    messages = _without_gaps(staged.envelopes())
    while batch := list(islice(messages, _IN_FLIGHT)):
        await _publish_in_place(log, batch)
        progress(batch[-1].seq, staged.manifest.last_seq)
    await jetstream.purge_stream(LOG_STREAM, subject=_GAP)
    with suppress(NotFoundError):
        await jetstream.delete_object_store(BUCKET)
    for name, data in staged.blobs():
        await Blobs(log).put(name, data)
    # In this order, a marked stream always has its file, or else is whole.
    await jetstream.update_stream(config.evolve(description=""))
    staged_path(settings).unlink()


def _require_removed(source: str, live: Carryover) -> None:
    if not (live.created and source in live.created.succeeds.values()):
        names = ", ".join(sorted(live.sources)) or "none"
        raise AriError(f"There is no source called {source}. There is: {names}.")


async def _stage(
    context: Context, envelopes: Iterable[Envelope], blobs: Iterable[tuple[str, bytes]]
) -> None:
    carried = await blobs_to_carry(context.log)
    context.settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with writing(staged_path(context.settings)) as archive:
        for envelope in envelopes:
            archive.add(envelope)
        for name, data in chain(blobs, carried):
            archive.add_blob(name, data)


async def _known_to_postgres(context: Context) -> Carryover:
    """If it is the log that was lost, the tables still know who was erased, hidden or corrected."""
    known = Carryover()
    with suppress(asyncpg.UndefinedTableError):
        async with context.database.snapshot() as connection:
            for row in await connection.fetch(SQL["erased"]):
                tombstone = AgentErased(at=context.clock(), **row)
                known.tombstones[tombstone.subject] = tombstone
            if (log_id := await connection.fetchval(SQL["tables_log"])) != context.log.id:
                known.logs.add(log_id)
                for row in await connection.fetch(SQL["ordered"]):
                    known.orders_in_tables |= orders.in_row(context.clock(), **row)
    return known


async def _whole(log: Log, progress: Progress) -> AsyncIterator[Envelope]:
    """A cluster may serve it from any node, so the leader's count must agree."""
    last_seq, read = await log.last_seq(), 0
    async with aclosing(Reader(log, after=0)) as reader:
        async for batch in reader.up_to(last_seq):
            progress(reader.position, max(last_seq, reader.position))
            read += len(batch)
            for envelope in batch:
                yield envelope
    state = (await log.info()).state
    if (missing := reader.position - read - (state.last_seq - state.messages)) > 0:
        raise AriError(
            f"The NATS node that served the log lacks {counted(missing, 'event')} that its leader "
            "has. Nothing has been saved or changed. Try again, and replace that node's storage."
        )


def _without_gaps(envelopes: Iterable[Envelope]) -> Iterator[Envelope]:
    """A stream cannot skip a sequence, so each erased one gets a filler, which is purged later."""
    last_seq = 0
    for envelope in envelopes:
        yield from (Envelope(seq, _GAP, None) for seq in range(last_seq + 1, envelope.seq))
        yield envelope
        last_seq = envelope.seq


async def _publish_in_place(log: Log, batch: list[Envelope]) -> None:
    pending = [
        await log.jetstream.publish_async(
            envelope.subject,
            envelope.data,
            headers={TRACE_HEADER: envelope.trace} if envelope.trace else None,
        )
        for envelope in batch
    ]
    async with asyncio.timeout(60):
        acks = await asyncio.gather(*pending)
    if [ack.seq for ack in acks] != [envelope.seq for envelope in batch]:
        raise AriError("Something else wrote to the log meanwhile. Stop it, and run this again.")
