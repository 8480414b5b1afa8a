"""The fold of the log into work, budgets and overrides.

quota decides from it and loader shows it, so the two cannot disagree. It reads no clock.
"""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from msgspec import Struct, structs

from ari_common.model.events import Envelope, Event
from ari_common.model.events.answers import (
    BudgetPaused,
    BudgetResumed,
    OverrideAccepted,
    OverrideCancelled,
    OverrideExpired,
    WorkRetried,
    WorkSkipped,
)
from ari_common.model.events.work import (
    BudgetSet,
    LeaseExpired,
    LeaseRenewed,
    Request,
    RunStarted,
    SpendCarried,
    TokenClaimed,
    TokenEvent,
    TokenIssued,
    TokenLapsed,
    WorkRequested,
    WorkSettled,
)
from ari_common.runtime.ledger.budget import Budget, Lease
from ari_common.runtime.ledger.work import OPEN, Work

OverrideStatus = Literal["active", "completed", "failed", "expired", "cancelled"]


class Override(Struct, kw_only=True):
    """An overlay on the work in `keys`, which grows with follow-ups and shrinks as they finish."""

    id: int
    target: str
    priority: int
    accepted_at: datetime
    estimated_calls: int
    estimated_finish: datetime | None
    expires_at: datetime | None
    status: OverrideStatus = "active"
    ended_at: datetime | None = None
    calls: int = 0
    failures: int = 0
    keys: list[str] = []
    trace: str | None = None

    def end(self, status: OverrideStatus, at: datetime) -> None:
        if self.status == "active":
            self.status, self.ended_at, self.keys = status, at, []


def keys_named_by(event: Event | None) -> list[str]:
    """All the work that `Ledger.apply` reads or changes for this event."""
    match event:
        case WorkRequested() | OverrideAccepted():
            return [request.key for request in event.requests]
        case WorkSettled():
            return [event.key, *(request.key for request in event.follow_ups)]
        case TokenIssued() | TokenEvent():
            return [event.key]
        case WorkRetried() | WorkSkipped():
            return event.keys
    return []


class Ledger(Struct):
    work: dict[str, Work] = {}
    budgets: dict[str, Budget] = {}
    overrides: dict[int, Override] = {}

    @property
    def active_overrides(self) -> list[Override]:
        return [override for override in self.overrides.values() if override.status == "active"]

    def apply(self, envelope: Envelope) -> None:
        match event := envelope.event:
            case TokenIssued():
                budget, work = self.budgets[event.budget], self.work[event.key]
                budget.seq = envelope.seq
                budget.issue(envelope.seq, event)
                work.start(envelope.seq, event.at, envelope.trace)
            case TokenEvent():
                self._apply_to_token(event, envelope)
            case WorkRequested():
                self._request(event.requests, event.at, envelope.trace)
            case BudgetSet():
                budget = self.budgets.get(event.budget) or Budget(
                    name=event.budget, limits=event.limits
                )
                budget.limits, budget.seq = event.limits, envelope.seq
                self.budgets[event.budget] = budget
            case SpendCarried():
                budget = self.budgets[event.budget]
                budget.seq = envelope.seq
                budget.carry(event)
            case RunStarted():
                for name, budget in self.budgets.items():
                    if name in event.budgets or budget.health.misconfigured in event.services:
                        budget.restart(event.at)
            case _:
                self._apply_order(envelope)

    def _apply_order(self, envelope: Envelope) -> None:
        match event := envelope.event:
            case OverrideAccepted():
                self._begin_override(event, envelope)
            case OverrideCancelled() | OverrideExpired() if event.override in self.overrides:
                cancelled = isinstance(event, OverrideCancelled)
                self.overrides[event.override].end(
                    "cancelled" if cancelled else "expired", event.at
                )
            case WorkRetried():
                for key in self.work.keys() & event.keys:
                    self.work[key].retry(event.at)
            case WorkSkipped():
                for key in self.work.keys() & event.keys:
                    self.work[key].skip(event.at)
                    self._leave_overrides(self.work[key], event.at)
            case BudgetPaused():
                self.budgets[event.budget].health.paused_by_operator = True
            case BudgetResumed():
                self.budgets[event.budget].health.resume()

    def _apply_to_token(self, event: TokenEvent, envelope: Envelope) -> None:
        budget, work = self.budgets[event.budget], self.work[event.key]
        lease = budget.leases[event.token]
        work.seq = envelope.seq
        if isinstance(event, TokenClaimed | LeaseRenewed):
            lease.claimed, lease.until = True, event.until
            return
        del budget.leases[event.token]
        match event:
            case TokenLapsed():
                budget.refund(lease)
                work.release(event.at)
            case LeaseExpired():
                budget.charge(lease, min(event.at, lease.until), None)
                work.expire(event)
            case WorkSettled():
                _account(budget, lease, work, event)
                self._follow_up(work, event, envelope.trace)
                work.settle(event)
        self._leave_overrides(work, event.at)

    def _request(self, requests: Iterable[Request], at: datetime, trace: str | None) -> None:
        for request in requests:
            if known := self.work.get(request.key):
                known.request_again(request, at, trace)
            else:
                self.work[request.key] = Work.of(request, at, trace)

    def _follow_up(self, parent: Work, event: WorkSettled, trace: str | None) -> None:
        requests = [_at_revision(request, parent.revision) for request in event.follow_ups]
        self._request(requests, event.at, trace)
        for override in self.active_overrides:
            if parent.key in override.keys:
                override.calls += bool(event.call and event.call.sent)
                self._join(override, requests)

    def _begin_override(self, event: OverrideAccepted, envelope: Envelope) -> None:
        override = self.overrides[envelope.seq] = Override(
            id=envelope.seq,
            target=event.target,
            priority=event.priority,
            accepted_at=event.at,
            estimated_calls=event.estimated_calls,
            estimated_finish=event.estimated_finish,
            expires_at=event.expires_at,
            trace=envelope.trace,
        )
        for key in self.work.keys() & keys_named_by(event):
            self.work[key].retry(event.at)
        requests = [_at_revision(request, envelope.seq) for request in event.requests]
        self._request(requests, event.at, envelope.trace)
        self._join(override, requests)

    def _join(self, override: Override, requests: list[Request]) -> None:
        opened = (request.key for request in requests if self.work[request.key].state in OPEN)
        override.keys = sorted({*override.keys, *opened})

    def _leave_overrides(self, work: Work, at: datetime) -> None:
        for override in self.active_overrides:
            if work.state not in OPEN and work.key in override.keys:
                override.keys.remove(work.key)
                override.failures += work.state in ("failed", "abandoned")
                if not override.keys:
                    override.end("failed" if override.failures else "completed", at)


def _at_revision(request: Request, revision: int) -> Request:
    return structs.replace(request, revision=max(request.revision, revision))


def _account(budget: Budget, lease: Lease, work: Work, event: WorkSettled) -> None:
    call, health, reason = event.call, budget.health, event.reason or ""
    if call and call.sent:
        budget.charge(lease, event.at, call)
    else:
        budget.refund(lease)
    if call is None:
        return
    health.observe(call, work.service, reason, budget.window_end)
    if budget.limits.backs_off and budget.limits.concurrency:
        health.adapt(call, budget.limits.concurrency)
    # An item that kept failing while others succeeded says nothing about the source.
    telling = lease.probe or work.attempts == 0 or work.key in health.suspects
    if call.verdict == "trouble" and telling:
        health.fail(work.key, reason, event.at, probe=lease.probe)
