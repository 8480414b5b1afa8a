"""The runtime of every worker: take a token, claim it, call, append the facts, settle."""

import asyncio
import random
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from typing import TypedDict, TypeVar

import msgspec
import structlog
from nats.js.api import AckPolicy, ConsumerConfig, DeliverPolicy

from ari_common.model.events import subject_of
from ari_common.model.events.work import (
    TOKEN_SUBJECTS,
    Call,
    LeaseRenewed,
    TokenClaimed,
    TokenIssued,
)
from ari_common.runtime.broker import LOG_STREAM
from ari_common.runtime.inbox import Inbox
from ari_common.runtime.log import Conflict, TooLarge
from ari_common.runtime.outcomes import Outcome, Unsuccessful, settle
from ari_common.runtime.service import SERVER_ERRORS, Context, Loop, cancel
from ari_common.runtime.tracing import TRACE_HEADER, span

T = TypeVar("T")
logger = structlog.get_logger()

DRAIN_SECONDS = 27
# A new consumer starts this far back, to find tokens that were issued while it was being made.
_LOOK_BACK = 500


class Stamp(TypedDict):
    """What every fact carries."""

    at: datetime
    token: int


class Job:
    """A claimed token. A handler calls `check` just before it sends."""

    def __init__(self, context: Context, token: int, issued: TokenIssued) -> None:
        self.token = token
        self.issued = issued
        self._context = context
        self._lease = timedelta(seconds=context.settings.lease_seconds)
        self._names = (issued.key, issued.budget)
        self._seq = issued.work_seq
        self._until = issued.claim_by

    @property
    def stamp(self) -> Stamp:
        return {"at": self.issued.at, "token": self.token}

    def args(self, kind: type[T]) -> T:
        return msgspec.convert(self.issued.args, kind)

    def cursor(self, kind: type[T]) -> T | None:
        """What the last call of this pass left, or else the last complete pass."""
        return None if self.issued.cursor is None else msgspec.convert(self.issued.cursor, kind)

    def check(self) -> None:
        """Gives the token back unspent if its window or its lease is over."""
        if self._context.clock() >= min(self._until, self.issued.dies_at):
            raise Unsuccessful(Outcome("blocked"))

    async def claim(self) -> None:
        now, (key, budget) = self._context.clock(), self._names
        await self._extend(
            TokenClaimed(
                at=now,
                key=key,
                budget=budget,
                token=self.token,
                run=self._context.run,
                until=now + self._lease,
            )
        )

    async def renew_until(self, done: asyncio.Event) -> None:
        """Ends by itself and is not cancelled, so the outcome never races a renewal in flight."""
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(self._lease.total_seconds() / 3):
                    await done.wait()
                    return
            now, (key, budget) = self._context.clock(), self._names
            await self._extend(
                LeaseRenewed(
                    at=now, key=key, budget=budget, token=self.token, until=now + self._lease
                )
            )

    async def settle(self, outcome: Outcome, now: datetime) -> None:
        event = settle(
            self.token, self.issued, outcome, run=self._context.run, now=now, chance=random.random()
        )
        await self._context.log.append_if(event, after=self._seq)
        say = logger.warning if event.attempts > self.issued.attempts else logger.info
        say("call settled", work=event.key, state=event.state, reason=event.reason)

    async def _extend(self, event: TokenClaimed | LeaseRenewed) -> None:
        self._seq = await self._context.log.append_if(event, after=self._seq)
        self._until = event.until


Handler = Callable[[Job], Awaitable[Outcome]]


class Worker(Loop):
    """Keeps no state and sets no limit of its own: quota decides how much runs at once.

    Naming its only `budget` spares it the tokens of the others.
    """

    def __init__(
        self,
        context: Context,
        service: str,
        handlers: Mapping[str, Handler],
        budget: str | None = None,
    ) -> None:
        self.name = f"{service} worker"
        self._context = context
        self._service = service
        self._handlers = handlers
        self._subjects = subject_of("budget", budget) if budget else TOKEN_SUBJECTS
        self._inbox: Inbox | None = None
        self._jobs: set[asyncio.Task[None]] = set()

    async def step(self) -> None:
        self._inbox = self._inbox or await self._open_inbox()
        if not (message := await self._inbox.next()):
            return
        seq = message.metadata.sequence.stream
        issued = self._context.log.decode(seq, message.subject, message.data, None).event
        if not isinstance(issued, TokenIssued) or issued.service != self._service:
            return
        if self._context.clock() < issued.claim_by:
            trace = (message.headers or {}).get(TRACE_HEADER)
            task = asyncio.create_task(self._work(Job(self._context, seq, issued), trace))
            self._jobs.add(task)
            task.add_done_callback(self._jobs.discard)

    async def is_done(self, last_seq: int) -> bool:
        return not self._jobs

    async def drain(self) -> None:
        if self._jobs:
            await asyncio.wait(self._jobs, timeout=DRAIN_SECONDS)
            await cancel(list(self._jobs))

    async def close(self) -> None:
        if self._inbox:
            await self._inbox.close()

    async def _open_inbox(self) -> Inbox:
        config = ConsumerConfig(
            durable_name=f"{self._service}-tokens",
            filter_subject=self._subjects,
            deliver_policy=DeliverPolicy.BY_START_SEQUENCE,
            opt_start_seq=max(await self._context.log.last_seq() - _LOOK_BACK, 1),
            # The claim is what counts. If we die before it, the token lapses and is refunded.
            ack_policy=AckPolicy.NONE,
            inactive_threshold=600,
        )
        return Inbox(self._context.log.client, LOG_STREAM, config)

    async def _work(self, job: Job, trace: str | None) -> None:
        try:
            with span(f"work {job.issued.kind}", trace, work=job.issued.key):
                await job.claim()
                await job.settle(await self._under_lease(job), self._context.clock())
        except Conflict:
            logger.info("token lost to a rival", work=job.issued.key)
        except (*SERVER_ERRORS, TooLarge) as error:
            logger.error("token left to expire", work=job.issued.key, problem=repr(error))

    async def _under_lease(self, job: Job) -> Outcome:
        """If the lease is lost meanwhile, the facts are still stored: they have been paid for."""
        done = asyncio.Event()
        renewing = asyncio.create_task(job.renew_until(done))
        try:
            outcome = await self._handle(job)
            try:
                await self._context.log.append_all(outcome.facts)
            except TooLarge as error:
                return Outcome("failed", outcome.call, f"the reply is too large: {error}")
            return outcome
        finally:
            done.set()
            await renewing

    async def _handle(self, job: Job) -> Outcome:
        try:
            job.check()
            return await self._handlers[job.issued.kind](job)
        except Unsuccessful as unsuccessful:
            return unsuccessful.outcome
        except Exception as error:
            logger.exception("handler crashed", work=job.issued.key)
            # It may have called, and a fault that hits every item must trip the outage pause.
            call = Call(endpoint=job.issued.kind, verdict="trouble", cost=job.issued.cost)
            return Outcome("unreadable", call, f"a fault in ARI: {type(error).__name__}")
