"""Keeps a portal's spacing between all the requests that it sees, from whichever replica.

The time of the last request is kept in JetStream, and a request goes only straight after its
sender has replaced that time by a conditional write. Turns are not booked ahead: a sender that
woke late for its turn would crowd the next.
"""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

import msgspec
from msgspec import Struct
from nats.js.api import StorageType
from nats.js.errors import BucketNotFoundError, KeyNotFoundError, KeyWrongLastSequenceError
from nats.js.kv import KeyValue

from ari_common.model.permits.names import fingerprint
from ari_common.runtime.log import Log

BUCKET = "ARI_PACE"
# Added to the spacing, for the time between taking a turn and the request's arrival.
MARGIN = 0.04
# A process's first request leaves late, as the HTTP client then loads much of its code.
COLD_START_SECONDS = 0.5
_SLOWEST_WRITE = 0.005


class Halted(Exception):
    """The portal has told another session to stop or wait, and that goes for this one too."""


class _Last(Struct, frozen=True):
    at: float = 0
    halts: int = 0


class Pacer:
    """One session's turns at one portal."""

    def __init__(
        self, store: KeyValue, url: str, spacing: Callable[[], float], *, cold: bool = False
    ) -> None:
        self._delay = COLD_START_SECONDS if cold else 0
        self._store = store
        self._key = fingerprint(url)
        self._spacing = spacing
        self._halts: int | None = None

    async def wait_turn(self) -> None:
        if not (spacing := self._spacing()):
            return
        gap, allowance = spacing * (1 + MARGIN), max(spacing * MARGIN, _SLOWEST_WRITE)
        while True:
            last, revision = await self._read()
            if self._halts not in (None, last.halts):
                raise Halted
            self._halts = last.halts
            # Bounded, however far ahead another replica's clock is.
            await asyncio.sleep(min(last.at + gap - time.time(), gap + COLD_START_SECONDS))
            with suppress(KeyWrongLastSequenceError):
                await self._stamp(last.halts, revision, allowance)
                return

    async def halt_others(self) -> None:
        while True:
            last, revision = await self._read()
            with suppress(KeyWrongLastSequenceError):
                await self._write(_Last(last.at, last.halts + 1), revision)
                return

    async def _stamp(self, halts: int, revision: int, allowance: float) -> None:
        """Writes again if the write was so slow that the next request could follow too closely."""
        while True:
            now = time.time()
            revision = await self._write(_Last(now + self._delay, halts), revision)
            if time.time() - now <= allowance:
                self._delay = 0
                return
            allowance *= 1.5

    async def _read(self) -> tuple[_Last, int]:
        try:
            entry = await self._store.get(self._key)
        except KeyNotFoundError:
            return _Last(), 0
        return msgspec.json.decode(entry.value or b"{}", type=_Last), entry.revision or 0

    async def _write(self, last: _Last, revision: int) -> int:
        return await self._store.update(self._key, msgspec.json.encode(last), revision)


async def open_store(log: Log) -> KeyValue:
    """In memory, as a disk would slow each turn, and no restart is quicker than a portal's gap."""
    try:
        return await log.jetstream.key_value(BUCKET)
    except BucketNotFoundError:
        return await log.jetstream.create_key_value(
            bucket=BUCKET, storage=StorageType.MEMORY, replicas=log.client.replicas
        )
