"""Writes one snapshot of the tables as one release, and delivers it."""

import hashlib
import sqlite3
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import NamedTuple

import msgspec
import structlog

from ari_common import pages
from ari_common.errors import AriError
from ari_common.model.events.content import page_key
from ari_common.model.facts import SECTION_OF
from ari_common.model.format import Manifest
from ari_common.pages.assembly import Row
from ari_common.pages.texts import PageTexts, stored_for
from ari_common.runtime.code_version import code_version
from ari_common.runtime.database import Connection
from ari_common.runtime.receipts import Receipt, leave_receipt
from ari_common.runtime.service import Context
from ari_common.runtime.settings import Settings
from ari_exporter import changes, guard, releases
from ari_exporter.catalogue import Origin
from ari_exporter.changes import Changes
from ari_exporter.delivery import deliver
from ari_exporter.guard import Lost
from ari_exporter.parcels import parcel_files
from ari_exporter.press import Batch, Press, running
from ari_exporter.reading import reading_ahead
from ari_exporter.releases import Release
from ari_exporter.selection import SQL, Selection, holds_back_by_tier, select
from ari_exporter.takedown import take_down
from ari_exporter.threads import in_thread
from ari_exporter.writer import Writer, writing

logger = structlog.get_logger()

_CODE = code_version(__package__, "ari_common")
_QUICKEST_FIRST = {kind: SECTION_OF[kind] for kind in ("agency", "agent", "suburb")}


class Version(NamedTuple):
    """`basis` stands for all that the bytes depend on but the events, and `stamp` for all."""

    lineage: str
    basis: str
    stamp: str


async def export(
    context: Context, *, even_if_current: bool = False, force: bool = False
) -> Manifest:
    """`even_if_current` checks and mends an export that is up to date. `force` allows any loss."""
    root = context.settings.exports.resolve()
    try:
        # The snapshot is taken under the lock, so a newer export is never replaced.
        async with releases.locked(root):
            seq = await context.database.checkpoint(context.log.id)
            try:
                await _export(context, root, even_if_current, force)
            except Exception:
                await _honour_withdrawals(context, root)
                raise
            release = releases.current(root)
            assert release
            await deliver(root, release, context.settings.export)
            await leave_receipt(context.log, Receipt(context.clock(), seq, release.manifest.tiers))
            return release.manifest
    except (ConnectionError, TimeoutError):
        raise
    except (OSError, sqlite3.Error) as error:
        raise AriError(
            f"Cannot write the export in {root}: {error}. The last one stands."
        ) from None


async def version_of(connection: Connection, settings: Settings) -> Version:
    [position] = await connection.fetch(SQL["position"])
    lineage = _lineage(dict(position))
    tables = [position[name] for name in ("version", "today", "oldest_allowed", "expiries")]
    options = settings.depth, settings.export, settings.brands
    basis = _digest(lineage, tables, options, _CODE, PageTexts(settings).fingerprint)
    return Version(lineage, basis, _digest(basis, position["directory_seq"]))


def _lineage(position: Row) -> str:
    return f"{position['log_id'][:8]}-{position['erasures']}"


def _digest(*inputs: object) -> str:
    return hashlib.sha256(msgspec.json.encode(inputs, enc_hook=str)).hexdigest()[:16]


async def _export(context: Context, root: Path, even_if_current: bool, force: bool) -> None:
    settings, last = context.settings, releases.current(root)
    async with context.database.snapshot() as connection:
        version = await version_of(connection, settings)
        is_current = last is not None and last.stamp == version.stamp
        if is_current and not even_if_current:
            # For after a crash between a swap and its pruning.
            await in_thread(releases.prune, root, version.lineage)
            return
        [(seq, today)] = await connection.fetch("select seq, today from checkpoint, dates")
        texts = PageTexts(settings)
        selection = await select(connection, settings, texts)
        job = _Job(context, connection, texts, selection, Origin(version.basis, seq), today)
        # A purge or a restore makes a new log, to which the last release owes nothing.
        if last and last.lineage.startswith(context.log.id[:8]):
            try:
                await job.compare_with(last, guarded=not force, make_all=is_current)
            except sqlite3.DatabaseError as error:
                logger.warning("cannot compare with the last export", problem=str(error))
        base = last if job.changes else None
        with writing(root, version.lineage, version.stamp, settings.export, base) as writer:
            await job.write(writer)


async def _honour_withdrawals(context: Context, root: Path) -> None:
    """Whatever stops an export, it must not keep an erased or hidden page in public."""
    async with context.database.snapshot() as connection:
        [position] = await connection.fetch(SQL["position"])
        withdrawn = {(section, id) for section, id in await connection.fetch(SQL["withdrawn"])}
    settings = context.settings.export
    await in_thread(take_down, root, _lineage(dict(position)), withdrawn, settings)
    if release := releases.current(root):
        try:
            await deliver(root, release, settings)
        except AriError as error:
            logger.error("delivery failed", problem=str(error))


@dataclass
class _Job:
    """Makes every page, unless `compare_with` has found `changes`."""

    context: Context
    connection: Connection
    texts: PageTexts
    selection: Selection
    origin: Origin
    today: date | None
    changes: Changes | None = None

    async def compare_with(self, last: Release, *, guarded: bool, make_all: bool) -> None:
        settings = self.context.settings
        with last.catalogue() as published:
            lost = await in_thread(guard.lost_pages, published, self.selection)
            counts = {section: published.count(section) for section in pages.SECTIONS}
            basis, seq = published.origin
        if guarded:
            await guard.check(self.connection, lost, sum(counts.values()), settings.export.max_loss)
        if make_all or basis != self.origin.basis or holds_back_by_tier(settings):
            return
        if self._has_same_places(counts, lost) and await in_thread(last.is_whole):
            self.changes = await changes.between(self.context.log, seq, self.origin.seq)
        if self.changes:
            self.changes.facts["agents"].update(page.id for page in lost)

    def _has_same_places(self, counts: dict[str, int], lost: list[Lost]) -> bool:
        """Any page may link to an agency or a suburb, so none may have come or gone."""
        places = ("agencies", "suburbs")
        none_went = not any(page.section in places for page in lost)
        return none_went and all(counts[name] == len(self.selection[name]) for name in places)

    async def write(self, writer: Writer) -> None:
        stale = await self.changes.pages(self.connection) if self.changes else {}
        writer.catalogue.forget_pages((section, id) for section in stale for id in stale[section])
        await self._write_pages(writer, stale)
        if self.changes is None or self.changes.parcels:
            writer.catalogue.forget_parcels()
            async for files in parcel_files(self.connection):
                await in_thread(writer.add_files, files)
        self.selection.clear()
        await in_thread(writer.publish, self.today, self.origin)

    async def _write_pages(self, writer: Writer, stale: Selection) -> None:
        press = Press(self.context.settings, self.texts, self.selection)
        page_count = sum(map(len, (stale or self.selection).values()))
        async with AsyncExitStack() as held:
            sources = {
                kind: await held.enter_async_context(
                    reading_ahead(self.context, self.connection, section, stale.get(section))
                )
                for kind, section in _QUICKEST_FIRST.items()
            }
            pressing = await held.enter_async_context(running(press, page_count))
            async for sheets in pressing.each(self._batches(sources)):
                await in_thread(writer.add_pages, sheets)

    async def _batches(self, sources: dict[str, AsyncIterator[list[Row]]]) -> AsyncIterator[Batch]:
        for kind, source in sources.items():
            async for rows in source:
                keys = [page_key(kind, row["id"]) for row in rows]
                yield Batch(SECTION_OF[kind], rows, await stored_for(self.connection, keys))
