"""All of a release's files about permits, from one snapshot of the tables."""

import sqlite3
from collections.abc import AsyncIterator
from contextlib import closing
from pathlib import Path

from ari_common.runtime.database import Connection
from ari_common.runtime.settings.export import ExportSettings
from ari_exporter.permits.pages import Pages
from ari_exporter.permits.scratch import Scratch
from ari_exporter.releases import PRIVATE, File
from ari_exporter.sections.permits import SQL
from ari_exporter.threads import in_batches, in_thread

_ROWS_AT_A_TIME = 1000
# It is named like a release, so that what a crash leaves is pruned.
_SCRATCH = "permits.scratch.sqlite"


async def permit_files(
    connection: Connection, settings: ExportSettings, root: Path
) -> AsyncIterator[list[File]]:
    if not await connection.fetchval(SQL["has_any"]):
        return
    portals = await connection.fetch(SQL["portals"])
    try:
        with closing(
            Scratch(root / PRIVATE / _SCRATCH, portals, settings.permit_fields)
        ) as scratch:
            for query, add in (("parcels", scratch.add_parcels), ("permits", scratch.add_permits)):
                cursor = await connection.cursor(SQL[query])
                while rows := await cursor.fetch(_ROWS_AT_A_TIME):
                    await in_thread(add, rows)
            pages = await in_thread(Pages, scratch, settings)
            async for files in in_batches(pages.files()):
                yield files
    except sqlite3.OperationalError as error:
        raise OSError(error) from None  # Such as a full disk.
