"""A durable consumer that the replicas of one service share."""

from contextlib import suppress

import nats.errors
from nats.aio.msg import Msg
from nats.js import JetStreamContext
from nats.js.api import ConsumerConfig

_WAIT_SECONDS = 1


class Inbox:
    def __init__(self, jetstream: JetStreamContext, stream: str, config: ConsumerConfig) -> None:
        self._jetstream = jetstream
        self._stream = stream
        self._config = config
        self._subscription: JetStreamContext.PullSubscription | None = None

    async def open(self) -> JetStreamContext.PullSubscription:
        """Joins the consumer, and makes it if it is not there."""
        self._subscription = self._subscription or await self._jetstream.pull_subscribe(
            self._config.filter_subject or "", self._config.durable_name, self._stream, self._config
        )
        return self._subscription

    async def next(self) -> Msg | None:
        subscription = await self.open()
        try:
            try:
                return (await subscription.fetch(1, timeout=_WAIT_SECONDS))[0]
            except TimeoutError:
                # A consumer that is gone is as silent as one with nothing to give.
                await subscription.consumer_info()
                return None
        except nats.errors.Error:
            await self.close()
            raise

    async def close(self) -> None:
        subscription, self._subscription = self._subscription, None
        if subscription:
            with suppress(nats.errors.Error):
                await subscription.unsubscribe()
