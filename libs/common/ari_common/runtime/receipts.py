"""Word of the last export, for those who cannot see its folder.

It is kept in the object store and not in the log, so that exporting changes no later export.
"""

import asyncio
from contextlib import suppress
from datetime import datetime

import msgspec

from ari_common.runtime.blobs import Blobs
from ari_common.runtime.log import Log

# Backups leave snapshots out, and a restored log has not been exported yet.
_NAME = "snapshots/export"


class Receipt(msgspec.Struct, frozen=True):
    """The export holds the log at least as far as `seq`. `tiers` count its pages by their text."""

    at: datetime
    seq: int
    tiers: dict[str, int]


async def leave_receipt(log: Log, receipt: Receipt) -> None:
    if log.is_accessible:
        await Blobs(log).put(_NAME, msgspec.json.encode(receipt))


async def last_receipt(log: Log) -> Receipt | None:
    # A read that meets a replacement never ends, so the first try is a short one.
    with suppress(TimeoutError):
        return await asyncio.wait_for(_read(log), 2)
    return await _read(log)


async def _read(log: Log) -> Receipt | None:
    data = await Blobs(log).get(_NAME)
    return None if data is None else msgspec.json.decode(data, type=Receipt)
