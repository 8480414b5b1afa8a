"""A durable consumer that the replicas of one service share."""

import asyncio
import hashlib
import time
from collections import deque
from contextlib import suppress

import msgspec
import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription
from nats.js.api import ConsumerConfig, ConsumerInfo, DeliverPolicy
from nats.js.errors import NotFoundError

_WAIT_SECONDS = 1
# A request soon expires, so a replica that is frozen keeps few messages from the others.
_BATCH = 16
_REQUEST = msgspec.json.encode({"batch": _BATCH, "expires": _WAIT_SECONDS * 10**9})


class Inbox:
    """Makes its own pull requests, since `fetch` is slow.

    The settings of the replica that started last apply. Only a new consumer starts where `config`
    says; an existing one keeps its position.
    """

    def __init__(self, client: Client, stream: str, config: ConsumerConfig) -> None:
        self._client = client
        self._stream = stream
        self._config = config.evolve(description=_digest(config))
        self._is_configured = False
        self._subscription: Subscription | None = None
        self._messages: deque[Msg] = deque()
        self._arrived = asyncio.Event()
        self._awaited = 0
        self._expires_at = self._heard_at = 0.0

    async def next(self) -> Msg | None:
        if not self._messages:
            self._arrived.clear()
            # By our own clock, since the server does not always say that a request has expired.
            if not self._awaited or time.monotonic() >= self._expires_at:
                await self._ask()
            with suppress(TimeoutError):
                async with asyncio.timeout(self._expires_at - time.monotonic()):
                    await self._arrived.wait()
        return self._messages.popleft() if self._messages else None

    async def close(self) -> None:
        subscription, self._subscription, self._awaited = self._subscription, None, 0
        if subscription:
            with suppress(nats.errors.Error):
                await subscription.unsubscribe()

    async def _ask(self) -> None:
        if time.monotonic() - self._heard_at > 1.5 * _WAIT_SECONDS:
            # Not even word that a request expired: the consumer or the server has gone.
            await self.close()
        subscription = self._subscription or await self._open()
        self._awaited, self._expires_at = _BATCH, time.monotonic() + _WAIT_SECONDS
        subject = f"$JS.API.CONSUMER.MSG.NEXT.{self._stream}.{self._config.durable_name}"
        await self._client.publish(subject, _REQUEST, reply=subscription.subject)

    async def _open(self) -> Subscription:
        await self._ensure_consumer()
        self._subscription = await self._client.subscribe(self._client.new_inbox(), cb=self._take)
        self._heard_at = time.monotonic()
        return self._subscription

    async def _ensure_consumer(self) -> None:
        """Replaces one with other settings: servers refuse some updates, and 2.9 botches others."""
        jetstream, name = self._client.jetstream(timeout=3), self._config.durable_name or ""
        try:
            found = await jetstream.consumer_info(self._stream, name)
        except NotFoundError:
            await jetstream.add_consumer(self._stream, self._config)
        else:
            # Only once, or old and new replicas would undo each other throughout an upgrade.
            if not self._is_configured and found.config.description != self._config.description:
                self._config = _resuming(self._config, found)
                with suppress(NotFoundError):
                    await jetstream.delete_consumer(self._stream, name)
                await jetstream.add_consumer(self._stream, self._config)
        self._is_configured = True

    async def _take(self, message: Msg) -> None:
        if message.reply:
            self._messages.append(message)
            self._awaited = max(self._awaited - 1, 0)
            self._arrived.set()
        if message.reply or (message.headers or {}).get("Status") == "408":
            self._heard_at = time.monotonic()


def _digest(config: ConsumerConfig) -> str:
    """Servers fill in defaults, so the settings that they report cannot be compared with ours."""
    settings = config.evolve(opt_start_seq=None).as_dict()
    return hashlib.sha256(msgspec.json.encode(settings, order="sorted")).hexdigest()


def _resuming(config: ConsumerConfig, old: ConsumerInfo) -> ConsumerConfig:
    done = old.ack_floor.stream_seq if old.ack_floor else 0
    # Until its first delivery, 2.9 reports a floor of 0 wherever the consumer starts.
    start = max(done + 1, old.config.opt_start_seq or 1)
    return config.evolve(deliver_policy=DeliverPolicy.BY_START_SEQUENCE, opt_start_seq=start)
