"""Reads the log in order, in batches, with no gap and no repeat."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import suppress

import msgspec
import nats.errors
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription
from nats.js.api import AckPolicy, ConsumerConfig, ConsumerInfo, DeliverPolicy
from nats.js.errors import APIError

from ari_common.model.events import Envelope
from ari_common.runtime.broker import LOG_STREAM, PATIENCE_SECONDS, is_full, until_answered
from ari_common.runtime.log import Log
from ari_common.runtime.tracing import TRACE_HEADER

# nats-server 2.9 drops a request without a word if a message arrives just as it expires. So a
# request outlasts any busy spell, and heartbeats show that it still stands.
_PULL = {"max_bytes": 4_000_000, "expires": 3600 * 10**9, "idle_heartbeat": 10**9}
_SILENCE_SECONDS = 3


class Behind(nats.errors.Error):
    """No node that would serve the log has all of it."""


class Reader:
    """Makes its own pull requests, which is several times faster than nats-py's `fetch`.

    The server remembers nothing for it. On any doubt (a gap, a reconnect, silence) it drops its
    consumer and starts a new one after `position`, the last sequence it handed out.
    """

    def __init__(self, log: Log, *, after: int, batch: int = 2000) -> None:
        self.position = after
        self._log = log
        self._batch = batch
        self._pull: _Pull | None = None

    async def read(self, wait: float) -> list[Envelope]:
        """Whatever has arrived, after waiting at most `wait` seconds for the first envelope."""
        if self._pull is None or self._pull.in_doubt:
            await self.aclose()
            self._pull = await _Pull.open(self._log, self.position, self._batch)
        envelopes = await self._pull.take(wait)
        if envelopes:
            self.position = envelopes[-1].seq
        return envelopes

    async def up_to(self, last_seq: int) -> AsyncIterator[list[Envelope]]:
        """Batches until `last_seq` has been handed out. The last may go further."""
        give_up = time.monotonic() + PATIENCE_SECONDS
        while self.position < last_seq:
            if batch := await self.read(_SILENCE_SECONDS):
                yield batch
                give_up = time.monotonic() + PATIENCE_SECONDS
            elif time.monotonic() > give_up:
                raise Behind(f"the log has {last_seq} events, but NATS gives only {self.position}")
            else:
                await self.aclose()  # On a cluster, the next consumer may be on another node.

    async def aclose(self) -> None:
        pull, self._pull = self._pull, None
        if pull:
            await pull.close()


class _Pull:
    """One short-lived consumer, with at most one request outstanding."""

    def __init__(self, log: Log, consumer: str, batch: int) -> None:
        self._client = log.client
        self._decode = log.decode
        self._consumer = consumer
        self._batch = batch
        self._inbox = log.client.new_inbox()
        self._subscription: Subscription | None = None
        self._reconnects = log.client.stats["reconnects"]
        self._envelopes: list[Envelope] = []
        self._arrived = asyncio.Event()
        self._delivered = 0
        self._awaited = 0
        self._heard_at = time.monotonic()
        self._broken = False

    @classmethod
    async def open(cls, log: Log, after: int, batch: int) -> "_Pull":
        config = ConsumerConfig(
            deliver_policy=DeliverPolicy.BY_START_SEQUENCE,
            opt_start_seq=after + 1,
            ack_policy=AckPolicy.NONE,
            inactive_threshold=30,
            mem_storage=True,
            num_replicas=1,
        )

        async def add() -> ConsumerInfo:
            try:
                return await log.jetstream.add_consumer(LOG_STREAM, config)
            except APIError as error:
                # It takes no room. A cluster says the same when it has too few nodes to place it.
                raise nats.errors.NoRespondersError if is_full(error) else error from None

        # A cluster may place it on a node that is down, and then says nothing.
        consumer = await until_answered(add)
        pull = cls(log, consumer.name, batch)
        pull._subscription = await log.client.subscribe(pull._inbox, cb=pull._receive)
        return pull

    @property
    def in_doubt(self) -> bool:
        silent = time.monotonic() - self._heard_at > _SILENCE_SECONDS
        return self._broken or silent or self._client.stats["reconnects"] != self._reconnects

    async def take(self, wait: float) -> list[Envelope]:
        if not self._envelopes:
            await self._ask()
            self._arrived.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    await self._arrived.wait()
        # Asking first lets the next batch travel while the caller works on this one.
        await self._ask()
        envelopes, self._envelopes = self._envelopes, []
        return envelopes

    async def close(self) -> None:
        with suppress(nats.errors.Error):
            if self._subscription:
                await self._subscription.unsubscribe()
            await self._client.publish(f"$JS.API.CONSUMER.DELETE.{LOG_STREAM}.{self._consumer}")

    async def _ask(self) -> None:
        if self._awaited or self._broken:
            return
        self._awaited = self._batch
        await self._client.publish(
            f"$JS.API.CONSUMER.MSG.NEXT.{LOG_STREAM}.{self._consumer}",
            msgspec.json.encode(_PULL | {"batch": self._batch}),
            reply=self._inbox,
        )

    async def _receive(self, message: Msg) -> None:
        self._heard_at = time.monotonic()
        headers = message.headers or {}
        if not message.reply:
            self._note_status(headers)
            return
        self._arrived.set()
        # $JS.ACK.<stream>.<consumer>.<deliveries>.<stream seq>.<consumer seq>.<time>.<pending>,
        # where newer servers may add two parts in front.
        parts = message.reply.split(".")
        seq, delivered = parts[5:7] if len(parts) == 9 else parts[7:9]
        self._awaited -= 1
        self._delivered += 1
        self._broken |= int(delivered) != self._delivered
        if not self._broken:
            trace = headers.get(TRACE_HEADER)
            self._envelopes.append(self._decode(int(seq), message.subject, message.data, trace))

    def _note_status(self, headers: dict[str, str]) -> None:
        if headers.get("Status") == "100":
            self._broken |= int(headers["Nats-Last-Consumer"]) != self._delivered
            return
        if headers.get("Description") == "Batch Completed":
            # Newer servers say what we have counted, and the next request may already be out.
            return
        self._arrived.set()
        self._awaited = 0
        ran_its_course = headers.get("Status") == "408" or "MaxBytes" in str(headers)
        self._broken |= not ran_its_course
