"""quota's shell: follow the log, decide, append."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import structlog

from ari_common.model.commands.registry import COMMANDS
from ari_common.model.events import Envelope, Event
from ari_common.model.events.work import BudgetSet, Limits, TokenIssued, TokenLapsed, WorkSettled
from ari_common.runtime import command_consumer as command_consumer
from ari_common.runtime.command_consumer import CommandConsumer, Order
from ari_common.runtime.ledger.work import Work
from ari_common.runtime.log import Conflict
from ari_common.runtime.reader import Reader
from ari_common.runtime.service import Context, Loop
from ari_common.runtime.tracing import span
from ari_quota import orders, snapshots
from ari_quota.backlog import Backlog, State
from ari_quota.decisions import Decision, decide, next_token_at

logger = structlog.get_logger()

# `ari run` stays for what is due within this long.
SOON = timedelta(minutes=1)
SNAPSHOT_EVERY = 20_000
_WAIT_FOR_EARLIER_COMMANDS = 5


@dataclass(frozen=True)
class RunLimits:
    """Limits on this process alone: calls by budget, and the only kinds of work to pay for.

    `most_of_each` is for any budget that `most_calls` does not name.
    """

    most_calls: Mapping[str, int] = field(default_factory=dict)
    kinds: Collection[str] | None = None
    most_of_each: int | None = None

    def most(self, budget: str) -> int | None:
        return self.most_calls.get(budget, self.most_of_each)


UNLIMITED = RunLimits()
NO_CALLS = RunLimits(kinds=())


def loops(
    context: Context, budgets: Mapping[str, Limits], run_limits: RunLimits = UNLIMITED
) -> list[Loop]:
    quota = Quota(context, budgets, run_limits)
    handlers = dict.fromkeys(orders.ANSWERS, quota.answer)
    return [quota, CommandConsumer(context, "quota", handlers, COMMANDS)]


class Quota(Loop):
    """Sets `budgets` when it starts; under NO_CALLS, only those that the log lacks."""

    name = "quota"

    def __init__(
        self, context: Context, budgets: Mapping[str, Limits], run_limits: RunLimits
    ) -> None:
        self._context = context
        self._unset = dict(budgets)
        self._run_limits = run_limits
        self._tokens = defaultdict[str, set[int]](set)
        self._backlog = Backlog(State())
        self._reader: Reader | None = None
        self._must_see = 0
        self._snapshot_at = 0
        self._hold_until = time.monotonic() + _WAIT_FOR_EARLIER_COMMANDS
        self._advanced = asyncio.Condition()

    @property
    def is_ready(self) -> bool:
        return super().is_ready and not self._unset

    async def step(self) -> None:
        reader = self._reader or await self._start()
        wait = 0.02
        if reader.position >= self._must_see and not await self._held_for_commands():
            await self._snapshot_if_due()
            if decision := self._decide():
                await self._carry_out(decision)
            else:
                wait = self._time_to_rest()
        for envelope in await reader.read(wait):
            self._apply(envelope)
        async with self._advanced:
            self._advanced.notify_all()

    async def is_done(self, last_seq: int) -> bool:
        if self._unset or self._backlog.state.position < last_seq:
            return False
        now, budgets = self._context.clock(), self._backlog.ledger.budgets.values()
        if any(budget.leases for budget in budgets) or self._decide():
            return False
        return next_token_at(self._backlog, now, self._allows) > now + SOON

    async def close(self) -> None:
        if self._reader:
            await self._reader.aclose()

    async def answer(self, order: Order[Any]) -> list[Event]:
        last_seq = await self._context.log.last_seq()
        async with self._advanced:
            await self._advanced.wait_for(
                lambda: not self._unset and self._backlog.state.position >= last_seq
            )
        return [orders.ANSWERS[type(order.command)](self._backlog.ledger, order)]

    async def _start(self) -> Reader:
        state = await snapshots.load(self._context.log)
        self._backlog, self._snapshot_at = Backlog(state), state.position
        self._must_see = await self._context.log.last_seq()
        self._reader = Reader(self._context.log, after=state.position)
        return self._reader

    async def _held_for_commands(self) -> bool:
        """A pause or an override given while we were down must come before our first token."""
        if self._unset or time.monotonic() > self._hold_until:
            return False
        if not await command_consumer.unanswered(self._context.log):
            self._hold_until, self._must_see = 0, await self._context.log.last_seq()
            return self._backlog.state.position < self._must_see
        return True

    def _decide(self) -> Decision | None:
        now = self._context.clock()
        if self._unset:
            return self._set_a_budget()
        lease_time = timedelta(seconds=self._context.settings.lease_seconds)
        return decide(self._backlog, now, lease_time, self._allows)

    def _set_a_budget(self) -> Decision | None:
        for name, limits in list(self._unset.items()):
            known = self._backlog.ledger.budgets.get(name)
            if known is None or (known.limits != limits and self._run_limits != NO_CALLS):
                event = BudgetSet(at=self._context.clock(), budget=name, limits=limits)
                return Decision(event, known.seq if known else 0)
            del self._unset[name]
        return None

    def _allows(self, work: Work) -> bool:
        most, kinds = self._run_limits.most(work.budget), self._run_limits.kinds
        if most is not None and len(self._tokens[work.budget]) >= most:
            return False
        return kinds is None or work.kind in kinds

    async def _carry_out(self, decision: Decision) -> None:
        event, log = decision.event, self._context.log
        with self._traced(event):
            try:
                self._must_see = await self._append(event, decision.after)
            except Conflict:
                self._must_see = await log.last_seq()
                return
        if isinstance(event, TokenIssued) and self._run_limits.most(event.budget) is not None:
            self._tokens[event.budget].add(self._must_see)

    @contextmanager
    def _traced(self, event: Event) -> Iterator[None]:
        """Each piece of work has a trace, linked to what asked for it and to its overrides."""
        ledger = self._backlog.ledger
        work = ledger.work.get(getattr(event, "key", ""))
        with ExitStack() as spans:
            if work:
                links = [o.trace for o in ledger.active_overrides if work.key in o.keys]
                if not work.trace:
                    request = span(
                        f"request {work.kind}", links=[work.cause, *links], work=work.key
                    )
                    spans.enter_context(request)
                spans.enter_context(span(type(event).__name__, work.trace, links=links))
            yield

    async def _append(self, event: Event, after: int | None) -> int:
        log = self._context.log
        if after is None:
            return await log.append(event)
        try:
            return await log.append_if(event, after=after)
        except Conflict:
            # What we have read already is no rival: it is a message that was not an event.
            last = await log.last(event.subject)
            if last is None or last.seq > self._backlog.state.position:
                raise
            return await log.append_if(event, after=last.seq)

    async def _snapshot_if_due(self) -> None:
        """Before deciding, so that a replica that is ready has saved what it had to read."""
        state = self._backlog.state
        if state.position - self._snapshot_at >= max(SNAPSHOT_EVERY, len(state.finished) // 4):
            self._snapshot_at = state.position
            await snapshots.save(self._context.log, state)

    def _time_to_rest(self) -> float:
        now = self._context.clock()
        until_next = next_token_at(self._backlog, now, self._allows) - now
        return min(max(until_next.total_seconds(), 0.001), 0.25)

    def _apply(self, envelope: Envelope) -> None:
        try:
            self._backlog.apply(envelope)
        except (KeyError, TypeError, OverflowError) as error:
            logger.error("event passed over", seq=envelope.seq, problem=repr(error))
        match event := envelope.event:
            case TokenLapsed() | WorkSettled() if event.budget in self._tokens:
                if not (isinstance(event, WorkSettled) and event.call and event.call.sent):
                    self._tokens[event.budget].discard(event.token)
