"""Stand-ins for time, processes and JetStream, under the real quota, worker and log."""

import asyncio
from collections import defaultdict, deque
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

from nats.js.errors import APIError, NotFoundError

from ari_common.model.events.decoding import decode
from ari_common.model.events.work import TokenIssued

EPOCH = datetime(2027, 1, 1, tzinfo=UTC)
REQUEST_TIMEOUT = 3


class VirtualLoop(asyncio.BaseEventLoop):
    """Where a real loop would sleep, this one moves its clock on. A livelock sets `overrun`."""

    def __init__(self, most_turns):
        super().__init__()
        self.overrun = asyncio.Event()
        self._turns_left = most_turns
        self._now = 0.0
        self._selector = self
        # Years from zero, a float cannot tell nanoseconds apart.
        self._clock_resolution = 1e-6

    def time(self):
        return self._now

    def select(self, timeout):
        self._turns_left -= 1
        if self._turns_left == 0:
            self.overrun.set()
            return
        assert timeout is not None, "every task is waiting for another"
        self._now += timeout

    def _process_events(self, events):
        pass


def now():
    return asyncio.get_running_loop().time()


def later(seconds, action, *args):
    asyncio.get_running_loop().call_later(seconds, action, *args)


async def wait(event, seconds):
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()


class Stream:
    """The server's side. While it is `stormy`, messages are lost, delayed and repeated."""

    def __init__(self, chance, fired):
        self.envelopes = []
        self.last_on = {}
        self.blobs = {}
        self.tokens = defaultdict(asyncio.Queue)
        self.grown = asyncio.Event()
        self.stormy = True
        self._chance = chance
        self._fired = fired

    def suffers(self, fault, odds):
        if struck := self.stormy and self._chance.random() < odds:
            self._fired[fault] += 1
        return struck

    def latency(self):
        return self._chance.uniform(0, 15 if self.suffers("message delayed", 0.02) else 0.01)

    def store(self, subject, data, expected):
        last = self.last_on.get(subject)
        if expected is not None and int(expected) != (last.seq if last else 0):
            self._fired["append refused"] += 1
            raise APIError(code=400, err_code=10071)
        envelope = self.last_on[subject] = decode(len(self.envelopes) + 1, subject, data)
        self.envelopes.append(envelope)
        self.grown.set()
        self.grown = asyncio.Event()
        if isinstance(envelope.event, TokenIssued):
            self._dispatch(envelope)
        return SimpleNamespace(seq=envelope.seq)

    def _dispatch(self, envelope):
        copies = 2 if self.suffers("token redelivered", 0.2) else 1
        for _ in range(copies - self.suffers("token lost", 0.03)):
            later(self.latency(), self.tokens[envelope.event.service].put_nowait, envelope)


class Process:
    """One client of the stream, with a clock of its own. `Log` takes it for its JetStream."""

    def __init__(self, stream, skew):
        self.stream = stream
        self.is_dead = False
        self.frozen_until = 0
        self._epoch = EPOCH + timedelta(seconds=skew)

    def clock(self):
        return self._epoch + timedelta(seconds=now())

    async def awake(self):
        while now() < self.frozen_until:
            await asyncio.sleep(self.frozen_until - now() + 0.001)
        if self.is_dead:
            raise asyncio.CancelledError

    def jetstream(self, timeout):
        return self

    async def publish(self, subject, data, headers):
        expected = (headers or {}).get("Nats-Expected-Last-Subject-Sequence")
        return await self._request(lambda: self.stream.store(subject, data, expected))

    async def get_msg(self, stream, seq, subject, next):
        def last():
            if subject not in self.stream.last_on:
                raise NotFoundError
            return self.stream.last_on[subject]

        return await self._request(last)

    async def stream_info(self, name):
        state = await self._request(
            lambda: SimpleNamespace(last_seq=len(self.stream.envelopes), messages=0)
        )
        return SimpleNamespace(state=state)

    async def _request(self, action):
        """A request that is late still arrives, though its sender has given up or died."""
        await self.awake()
        replies, delay = deque(), self.stream.latency()
        if not self.stream.suffers("request lost", 0.02):
            later(delay, self._serve, action, replies)
        is_heard = delay < REQUEST_TIMEOUT and not self.stream.suffers("reply lost", 0.04)
        await asyncio.sleep(delay + 1e-5 if is_heard else REQUEST_TIMEOUT)
        await self.awake()
        if not (is_heard and replies):
            raise TimeoutError
        if isinstance(replies[0], APIError):
            raise replies[0]
        return replies[0]

    def _serve(self, action, replies):
        try:
            replies.append(action())
        except APIError as error:
            replies.append(error)


class Reader:
    """Lags. When nothing is due it outsleeps quota's polling, so that months pass in moments."""

    def __init__(self, log, *, after):
        self.position = after
        self._process = log.client

    async def read(self, seconds):
        stream = self._process.stream
        if self.position == len(stream.envelopes):
            await wait(stream.grown, max(seconds, self._process.idle_seconds(seconds)))
        envelopes = stream.envelopes[self.position :]
        self.position += len(envelopes)
        if envelopes:
            await asyncio.sleep(stream.latency())
        await self._process.awake()
        return envelopes


class Inbox:
    def __init__(self, process, stream, config):
        self._process = process
        self._tokens = process.stream.tokens[config.durable_name.removesuffix("-tokens")]

    async def next(self):
        envelope = await self._tokens.get()
        await self._process.awake()
        return SimpleNamespace(
            metadata=SimpleNamespace(sequence=SimpleNamespace(stream=envelope.seq)),
            subject=envelope.subject,
            data=envelope.data,
            headers=None,
        )


class Blobs:
    def __init__(self, log):
        self._stream = log.client.stream

    async def put(self, name, data):
        self._stream.blobs[name] = data[:-9] if self._stream.suffers("snapshot torn", 0.1) else data

    async def get(self, name):
        return self._stream.blobs.get(name)
