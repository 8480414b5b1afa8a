"""The JetStream object store, for what is too large to be an event. Contents are compressed.

It is read from its leader. The client's own reads use a consumer, which a cluster may place on a
node that is behind, and which waits for ever if an object is replaced while it is being read.
"""

import asyncio
import base64
import zlib
from collections.abc import AsyncIterator

import msgspec
from nats.js.errors import NotFoundError
from nats.js.object_store import ObjectStore

from ari_common.errors import AriError
from ari_common.runtime.broker import stored, until_answered
from ari_common.runtime.log import Log

BUCKET = "ARI_BLOBS"

_STREAM = f"OBJ_{BUCKET}"
_ENTRIES = f"$O.{BUCKET}.M."
_CHUNKS = f"$O.{BUCKET}.C."


class Damaged(AriError):
    """An object is listed, but some of it is missing."""


class _Entry(msgspec.Struct):
    """What the store says of an object. Each version has its chunks under a new `nuid`."""

    name: str
    nuid: str
    chunks: int = 0
    deleted: bool = False


class Blobs:
    def __init__(self, log: Log) -> None:
        self._jetstream = log.jetstream
        self._replicas = log.client.replicas

    async def put(self, name: str, data: bytes) -> None:
        compressed = await asyncio.to_thread(zlib.compress, data, 1)
        # If its last step goes unanswered, the client may leave the object without its chunks.
        store = await until_answered(self._store)
        await until_answered(lambda: store.put(name, compressed))

    async def get(self, name: str) -> bytes | None:
        tried = None
        while entry := await self._entry(name):
            if entry == tried:
                raise Damaged(f"NATS has lost part of the object {name}.")
            chunks = [chunk async for chunk in self._messages(_CHUNKS + entry.nuid, entry.chunks)]
            if len(chunks) == entry.chunks:
                return zlib.decompress(b"".join(chunks))
            tried = entry  # It may have been replaced while we read it.
        return None

    async def names(self) -> list[str]:
        """One that is replaced meanwhile moves to the end, so none is missed."""
        entries = [_decoded(data) async for data in self._messages(_ENTRIES + ">")]
        return sorted({entry.name for entry in entries if entry})

    async def _entry(self, name: str) -> _Entry | None:
        subject = _ENTRIES + base64.urlsafe_b64encode(name.encode()).decode()
        message = await stored(self._jetstream, _STREAM, subject)
        return _decoded(message.data or b"") if message else None

    async def _messages(self, subject: str, most: int = -1) -> AsyncIterator[bytes]:
        seq = 1
        while most and (message := await stored(self._jetstream, _STREAM, subject, seq)):
            yield message.data or b""
            seq, most = (message.seq or seq) + 1, most - 1

    async def _store(self) -> ObjectStore:
        try:
            return await self._jetstream.object_store(BUCKET)
        except NotFoundError:
            return await self._jetstream.create_object_store(BUCKET, replicas=self._replicas)


def _decoded(data: bytes) -> _Entry | None:
    entry = msgspec.json.decode(data, type=_Entry)
    return None if entry.deleted else entry
