"""The JetStream object store, for what is too large to be an event. Contents are compressed."""

import asyncio
import zlib

from nats.js.errors import NotFoundError
from nats.js.object_store import ObjectStore

from ari_common.runtime.log import Log

BUCKET = "ARI_BLOBS"


class Blobs:
    def __init__(self, log: Log) -> None:
        self._jetstream = log.jetstream
        self._replicas = log.client.replicas

    async def put(self, name: str, data: bytes) -> None:
        await (await self._store()).put(name, await asyncio.to_thread(zlib.compress, data, 1))

    async def get(self, name: str) -> bytes | None:
        try:
            # The client waits for ever if the object is replaced while it is being read.
            async with asyncio.timeout(30):
                found = await (await self._store()).get(name)
        except NotFoundError:
            return None
        return zlib.decompress(found.data or b"")

    async def names(self) -> list[str]:
        try:
            return sorted(
                info.name for info in await (await self._store()).list(ignore_deletes=True)
            )
        except NotFoundError:
            return []

    async def _store(self) -> ObjectStore:
        try:
            return await self._jetstream.object_store(BUCKET)
        except NotFoundError:
            return await self._jetstream.create_object_store(BUCKET, replicas=self._replicas)
