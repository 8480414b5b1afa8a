"""Word of the last export and the last backup, for those who cannot see their folders.

They are kept in the object store and not in the log, so that neither changes a later export.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import datetime
from typing import TypeVar

import msgspec

from ari_common.runtime.blobs import Blobs, Damaged
from ari_common.runtime.log import Log
from ari_common.runtime.service import SERVER_ERRORS, Context
from ari_common.secrets import redact

# Backups leave snapshots out, and a restored log has not been exported or backed up yet.
_EXPORT = "snapshots/export"
_EXPORT_FOLDER = "snapshots/export-folder"
_BACKUP = "snapshots/backup"

R = TypeVar("R")


class Receipt(msgspec.Struct, frozen=True):
    """The export holds the log at least as far as `seq`.

    `tiers` count its pages by their text, and `counts` by their section.
    """

    at: datetime
    seq: int
    tiers: dict[str, int]
    counts: dict[str, int] | None = None


class BackupReceipt(msgspec.Struct, frozen=True):
    """The last try, with its `problem` if it failed. `saved_at` is the last that did not."""

    at: datetime
    saved_at: datetime | None
    problem: str | None = None


async def leave_receipt(log: Log, receipt: Receipt) -> None:
    if log.is_accessible:
        await Blobs(log).put(_EXPORT, msgspec.json.encode(receipt))


async def last_receipt(log: Log) -> Receipt | None:
    return await _last(log, _EXPORT, Receipt)


async def note_export_folder(log: Log, folder: str) -> None:
    if log.is_accessible and await last_export_folder(log) != folder:
        await Blobs(log).put(_EXPORT_FOLDER, msgspec.json.encode(folder))


async def last_export_folder(log: Log) -> str | None:
    return await _last(log, _EXPORT_FOLDER, str)


async def blobs_to_carry(log: Log) -> list[tuple[str, bytes]]:
    """What stays true for a log that replaces this one."""
    folder = await last_export_folder(log)
    return [(_EXPORT_FOLDER, msgspec.json.encode(folder))] if folder else []


async def last_backup(log: Log) -> BackupReceipt | None:
    return await _last(log, _BACKUP, BackupReceipt)


@asynccontextmanager
async def recorded_backup(context: Context) -> AsyncIterator[None]:
    try:
        yield
    except Exception as error:
        await _note_backup(context, redact(str(error) or type(error).__name__))
        raise
    await _note_backup(context, None)


async def _note_backup(context: Context, problem: str | None) -> None:
    """This must not hide how the backup went. Without it, the backup soon counts as overdue."""
    log, now = context.log, context.clock()
    if not log.is_accessible:
        return
    with suppress(*SERVER_ERRORS):
        before = await last_backup(log)
        saved_at = now if problem is None else before.saved_at if before else None
        await Blobs(log).put(_BACKUP, msgspec.json.encode(BackupReceipt(now, saved_at, problem)))


async def _last(log: Log, name: str, kind: type[R]) -> R | None:
    if not log.is_accessible:
        return None
    with suppress(Damaged):  # The next one replaces it.
        if (data := await Blobs(log).get(name)) is not None:
            return msgspec.json.decode(data, type=kind)
    return None
