"""The log: one JetStream stream that holds everything ARI knows."""

import asyncio
import uuid
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Self

import structlog
from nats.js.api import StreamInfo
from nats.js.errors import APIError

from ari_common.clock import DAWN_OF_TIME, Clock
from ari_common.errors import AriError
from ari_common.model import events
from ari_common.model.events import Decode, Envelope, Event, LogCreated
from ari_common.runtime.broker import (
    LOG_STREAM,
    STREAM_SUBJECTS,
    UNANSWERED,
    Broker,
    ensure_stream,
    stored,
    until_answered,
)
from ari_common.runtime.tracing import trace_headers

logger = structlog.get_logger()

# Under the server's 1 MiB with room for headers: nats-py's connection dies beyond either.
LARGEST_EVENT = 1_000_000
LONGEST_SUBJECT = 1_000

BEING_REWRITTEN = "being rewritten"
OLDEST_NATS_FOR_REPLICAS = (2, 11)
OLD_CLUSTER = (
    "On a cluster, nats-server before 2.11 can let two replicas of quota spend the same call. "
    "Upgrade it, and until then run one of each service."
)

_EXPECTED_SEQ = "Nats-Expected-Last-Subject-Sequence"
_WRONG_LAST_SEQ = (10071, 10164)
_APPENDS_IN_FLIGHT = 200
_EVENTS_A_BATCH = 500


class Conflict(Exception):
    """A rival appended to the subject first."""


class TooLarge(AriError):
    """The log cannot hold this event."""


class Log:
    """It is not accessible to an operator whose NATS user may only publish commands."""

    def __init__(self, client: Broker, decode: Decode) -> None:
        self.client = client
        self.decode = decode
        self.jetstream = client.jetstream(timeout=3)
        self.id = ""
        self._created: LogCreated | None = None
        self.is_accessible = False
        self._gaps_before_the_end = 0

    @classmethod
    async def open(cls, client: Broker, decode: Decode, clock: Clock) -> Self:
        log = cls(client, decode)
        log.is_accessible = True
        for stream in STREAM_SUBJECTS:
            await until_answered(partial(ensure_stream, log.jetstream, stream, client.replicas))
        if await log.is_being_rewritten():
            raise AriError(
                "A restore or a purge has not finished. If it was interrupted, run it again."
            )
        if await log.lets_rivals_both_win():
            logger.error(OLD_CLUSTER)
        created = LogCreated(at=clock(), id=uuid.uuid4().hex)
        while not (first := await log.last(created.subject)):
            with suppress(Conflict):
                await log.append_if(created, after=0)
        assert isinstance(first.event, LogCreated)
        log.id, log._created = first.event.id, first.event
        return log

    @property
    def created(self) -> LogCreated:
        """Without access to the log, only its id is known."""
        return self._created or LogCreated(at=DAWN_OF_TIME, id=self.id)

    def require_access(self) -> None:
        if not self.is_accessible:
            raise AriError("This needs the log, and this NATS user may only publish commands.")

    async def append(self, event: Event) -> int:
        """Returns the event's sequence. It may be stored twice, so it must mean the same twice."""
        if event.is_erasable:
            return await self._append_unless_erased(event)
        return await until_answered(partial(self._publish, event.subject, _encoded(event), {}))

    async def append_all(self, batch: Sequence[Event]) -> None:
        """Those that stand alone side by side, then those that may refer to them, in order."""
        alone = [event for event in batch if event.stands_alone]
        for start in range(0, len(alone), _APPENDS_IN_FLIGHT):
            await asyncio.gather(*map(self.append, alone[start : start + _APPENDS_IN_FLIGHT]))
        for event in batch:
            if not event.stands_alone:
                await self.append(event)

    async def append_in_bulk(self, events: Sequence[Event]) -> None:
        """As `append_all`, but with one sync of the disk for hundreds, if the stream allows it."""
        takes_batches = (await self.info()).config.allow_atomic
        for start in range(0, len(events), _EVENTS_A_BATCH):
            batch = events[start : start + _EVENTS_A_BATCH]
            if not (takes_batches and await self._append_atomically(batch)):
                await self.append_all(batch)

    async def append_if(self, event: Event, *, after: int) -> int:
        """Appends only if `after` is still the last sequence on the event's subject."""
        data, tries = _encoded(event), 0

        async def publish() -> int:
            nonlocal tries
            tries += 1
            # No message id: with one, nats-server 2.9 acknowledges both of two rivals.
            return await self._publish(event.subject, data, {_EXPECTED_SEQ: str(after)})

        try:
            return await until_answered(publish)
        except APIError as error:
            if error.err_code not in _WRONG_LAST_SEQ:
                raise
        # The rival may be an earlier try of our own, whose acknowledgement was lost.
        if tries > 1 and (last := await self.last(event.subject)) and last.event == event:
            return last.seq
        raise Conflict(event.subject)

    async def last(self, subject: str) -> Envelope | None:
        return await self._get(subject=subject)

    async def next_on(self, subject: str, *, after: int) -> Envelope | None:
        return await self._get(subject=subject, seq=after + 1)

    async def last_seq(self) -> int:
        """That of the last event. A write that failed on a full disk uses up a later one."""
        self.require_access()
        state = (await self.info()).state
        seq, gaps = state.last_seq, state.last_seq - state.messages
        if gaps != self._gaps_before_the_end:
            while seq and not await stored(self.jetstream, LOG_STREAM, seq=seq):
                seq, gaps = seq - 1, gaps - 1
            self._gaps_before_the_end = gaps
        return seq

    async def info(self) -> StreamInfo:
        return await until_answered(partial(self.jetstream.stream_info, LOG_STREAM))

    async def is_being_rewritten(self) -> bool:
        return (await self.info()).config.description == BEING_REWRITTEN

    async def lets_rivals_both_win(self) -> bool:
        """On a replicated stream, 2.9 can accept every one of several conditional appends."""
        version = self.client.connected_server_version
        if (version.major, version.minor) >= OLDEST_NATS_FOR_REPLICAS:
            return False
        return ((await self.info()).config.num_replicas or 1) > 1

    async def _get(self, *, subject: str, seq: int | None = None) -> Envelope | None:
        if not (message := await stored(self.jetstream, LOG_STREAM, subject, seq)):
            return None
        return self.decode(message.seq or 0, message.subject or "", message.data or b"", None)

    async def _append_unless_erased(self, event: Event) -> int:
        """Conditional, so that nothing can slip in behind a tombstone."""
        last = None if event.is_usually_first else await self.last(event.subject)
        while not (last and last.event and last.event.is_tombstone):
            with suppress(Conflict):
                return await self.append_if(event, after=last.seq if last else 0)
            last = await self.last(event.subject)
        return last.seq

    async def _append_atomically(self, batch: Sequence[Event]) -> bool:
        """The server refuses them all if an erasable one is not the first on its subject."""
        id = uuid.uuid4().hex

        def headers(number: int, event: Event) -> dict[str, str]:
            first = {_EXPECTED_SEQ: "0"} if event.is_erasable else {}
            return {"Nats-Batch-Id": id, "Nats-Batch-Sequence": str(number), **first}

        *others, last = batch
        with suppress(APIError, *UNANSWERED):
            for number, event in enumerate(others, 1):
                await self.client.publish(
                    event.subject, _encoded(event), "", headers(number, event)
                )
            commit = headers(len(batch), last) | {"Nats-Batch-Commit": "1"}
            ack = await self.jetstream.publish(last.subject, _encoded(last), headers=commit)
            return ack.batch_size == len(batch)
        return False

    async def _publish(self, subject: str, data: bytes, headers: dict[str, str]) -> int:
        self.require_access()
        ack = await self.jetstream.publish(subject, data, headers=trace_headers() | headers or None)
        return ack.seq


def _encoded(event: Event) -> bytes:
    data = events.encode(event)
    if len(data) > LARGEST_EVENT or len(event.subject) > LONGEST_SUBJECT:
        raise TooLarge(
            f"{type(event).__name__} takes {len(data):,} bytes; the limit is {LARGEST_EVENT:,}"
        )
    return data
