"""Word of the last export, for those who cannot see its folder.

It is kept in the object store and not in the log, so that exporting changes no later export.
"""

from datetime import datetime

import msgspec

from ari_common.blobs import Blobs
from ari_common.log import Log
from ari_common.pages.format import Manifest
from ari_common.service import Context

# Backups leave snapshots out, and a restored log has not been exported yet.
_NAME = "snapshots/export"


class Receipt(msgspec.Struct, frozen=True):
    """The export holds the log at least as far as `seq`."""

    at: datetime
    seq: int
    manifest: Manifest


async def leave_receipt(context: Context, manifest: Manifest, seq: int) -> None:
    receipt = Receipt(context.clock(), seq, manifest)
    await Blobs(context.log).put(_NAME, msgspec.json.encode(receipt))


async def last_receipt(log: Log) -> Receipt | None:
    data = await Blobs(log).get(_NAME)
    try:
        return msgspec.json.decode(data or b"", type=Receipt)
    except msgspec.DecodeError:
        # There is none, or it is another version's. The next export leaves a new one.
        return None
