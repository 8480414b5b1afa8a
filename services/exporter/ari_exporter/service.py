"""The exporter's loop: write the export again when the directory has changed."""

import asyncio
import time

import structlog

from ari_common.errors import AriError
from ari_common.runtime.service import Context, Loop
from ari_exporter.export import export
from ari_exporter.sql import SQL
from ari_exporter.versions import Version, version_of

logger = structlog.get_logger()

_LOOK_EVERY = 1
# A busy harvest never falls quiet, and must still be published.
_LONGEST_DELAY = 60
_AFTER_FAILURE = 30


def loops(context: Context) -> list[Loop]:
    return [Exporter(context)]


class Exporter(Loop):
    name = "exporter"

    def __init__(self, context: Context) -> None:
        self._context = context
        self._seen: Version | None = None
        self._exported: Version | None = None
        self._exported_at = time.monotonic()
        self._failed: Version | None = None
        self._retry_at = 0.0

    async def step(self) -> None:
        await asyncio.sleep(_LOOK_EVERY)
        if not await self._context.database.checkpoint(self._context.log.id):
            return
        latest = await self._latest()
        quiet, self._seen = latest == self._seen, latest
        if latest == self._exported:
            self._exported_at = time.monotonic()
        elif latest == self._failed and time.monotonic() < self._retry_at:
            return
        elif (
            quiet and await self._is_linked()
        ) or time.monotonic() - self._exported_at > _LONGEST_DELAY:
            await self._export(latest)

    async def is_done(self, last_seq: int) -> bool:
        return self._exported == self._seen

    async def _is_linked(self) -> bool:
        """Until then, a new record would be published beside the page that it belongs to."""
        async with self._context.database.snapshot() as connection:
            return not await connection.fetchval(SQL["awaits_linking"])

    async def _latest(self) -> Version:
        try:
            async with self._context.database.snapshot() as connection:
                return await version_of(connection, self._context.settings)
        except AriError as error:
            # Such as a broken template. The export will report it, and honour any erasure.
            return Version("", str(error))

    async def _export(self, version: Version) -> None:
        try:
            manifest = await export(self._context)
        except AriError as error:
            # A full disk must not stop the harvest, whose results are safe in the log.
            logger.error("export failed", problem=str(error))
            self._exported, self._failed = None, version
            self._retry_at = time.monotonic() + _AFTER_FAILURE
        else:
            self._exported = version
            logger.info("exported", **manifest.counts)
        self._exported_at = time.monotonic()
