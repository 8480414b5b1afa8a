"""Writes one snapshot of the tables as one release, and delivers it."""

import hashlib
from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import NamedTuple

import msgspec
import structlog
from msgspec import structs

from ari_common import pages
from ari_common.errors import AriError
from ari_common.model.format import Manifest, Page, Redirect
from ari_common.pages.assembly import Row
from ari_common.pages.texts import PageTexts
from ari_common.runtime.code_version import code_version
from ari_common.runtime.database import Connection
from ari_common.runtime.receipts import Receipt, leave_receipt
from ari_common.runtime.service import Context
from ari_common.runtime.settings import Settings
from ari_exporter import guard, provenance, releases
from ari_exporter.delivery import deliver
from ari_exporter.permits.files import permit_files
from ari_exporter.provenance import SHORT_ID
from ari_exporter.releases import Draft, File
from ari_exporter.selection import SQL, Selection, select
from ari_exporter.threads import in_thread
from ari_exporter.withdrawals import LastRelease
from ari_exporter.writer import publish

logger = structlog.get_logger()

_CODE = code_version(__package__, "ari_common")
# It matches no version, so the next export goes back to the tables.
_STAMP_AFTER_WITHDRAWALS = "patched"


class Version(NamedTuple):
    """See `Release`."""

    lineage: str
    stamp: str


@dataclass
class _Tables:
    connection: Connection
    settings: Settings
    texts: PageTexts
    selection: Selection
    redirects: list[Redirect]
    as_of: date | None
    root: Path

    async def pages(self, section: str) -> AsyncIterator[list[Page]]:
        async for batch in pages.read(self.connection, self.settings, section):
            await self.texts.add_to(self.connection, batch)
            yield batch

    def permit_files(self) -> AsyncIterator[list[File]]:
        return permit_files(self.connection, self.settings.export, self.root)


async def export(
    context: Context,
    *,
    even_if_current: bool = False,
    force: bool = False,
    keep_settings: bool = False,
) -> Manifest:
    """`even_if_current` checks and mends an export that is up to date. `force` lifts the guard.

    `keep_settings` is for a command that exports in passing, from whatever shell it was given in.
    """
    root = context.settings.exports.resolve()
    try:
        # The snapshot is taken under the lock, so a newer export is never replaced.
        async with releases.locked(root):
            if not force:
                guard.require_own_folder(context)
            seq = await context.database.checkpoint(context.log.id)
            try:
                if keep_settings and (last := releases.current(root)):
                    guard.require_same_settings(context, last)
                await _export(context, root, even_if_current, force)
            except Exception:
                await _honour_withdrawals(context, root)
                raise
            release = releases.current(root)
            assert release
            await deliver(root, release, context.settings.export)
            tiers, counts = release.manifest.tiers, release.manifest.counts
            await leave_receipt(context.log, Receipt(context.clock(), seq, tiers, counts))
            return release.manifest
    except (ConnectionError, TimeoutError):
        raise
    except OSError as error:
        raise AriError(
            f"Cannot write the export in {root}: {error}. The last one stands."
        ) from None


async def version_of(connection: Connection, settings: Settings) -> Version:
    [position] = await connection.fetch(SQL["position"])
    options = settings.depth, settings.export, settings.exported_states, settings.brands
    inputs = dict(position), options, _CODE, PageTexts(settings).fingerprint
    stamp = hashlib.sha256(msgspec.json.encode(inputs, enc_hook=str)).hexdigest()[:16]
    return Version(_lineage(dict(position)), stamp)


def _lineage(position: Row) -> str:
    return f"{position['log_id'][:SHORT_ID]}-{position['erasures']}"


async def _export(context: Context, root: Path, even_if_current: bool, force: bool) -> None:
    settings, last = context.settings, releases.current(root)
    async with context.database.snapshot() as connection:
        version = await version_of(connection, settings)
        if last and last.stamp == version.stamp and not even_if_current:
            # For after a crash between a swap and its pruning.
            await in_thread(releases.prune, root, version.lineage)
            return
        await guard.require_compared(connection)
        texts = PageTexts(settings)
        selection = await select(connection, settings, texts)
        made = await provenance.fresh(context, connection)
        if last and not force:
            made = await guard.Comparison(context, connection, last, selection).checked(made)
        redirects = [Redirect(*row) for row in await connection.fetch(SQL["redirects"])]
        today = await connection.fetchval("select today from dates")
        tables = _Tables(connection, settings, texts, selection, redirects, today, root)
        await publish(Draft(root, *version, made), tables, settings.export)


async def _honour_withdrawals(context: Context, root: Path) -> None:
    """Whatever stops an export, it must not keep an erased or hidden page in public."""
    async with context.database.snapshot() as connection:
        [position] = await connection.fetch(SQL["position"])
        withdrawn = await provenance.withdrawn_pages(connection)
    lineage, settings = _lineage(dict(position)), context.settings.export
    # The older releases go first, which also makes room.
    await in_thread(releases.prune, root, lineage)
    if (last := releases.current(root)) is None:
        return
    contents = await in_thread(LastRelease, last, withdrawn)
    if contents.has_withdrawn_pages:
        # The settings may be the very reason for the failure, and the pages keep their addresses.
        before = last.provenance
        as_before = structs.replace(
            before.page_settings() or settings, base_url=last.manifest.base_url
        )
        made = structs.replace(before, withdrawn=sorted(withdrawn.union(before.withdrawn)))
        await publish(Draft(root, lineage, _STAMP_AFTER_WITHDRAWALS, made), contents, as_before)
    try:
        await deliver(root, releases.current(root) or last, settings)
    except AriError as error:
        logger.error("delivery failed", problem=str(error))
