"""What quota does next: the state and the time go in, and an event comes out."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta

from msgspec import Struct

from ari_common.model.events import Event
from ari_common.model.events.answers import OverrideExpired
from ari_common.model.events.work import LeaseExpired, TokenIssued, TokenLapsed
from ari_common.runtime.ledger.budget import RESERVE_OPENS_BEFORE_RESET, Budget, Lease
from ari_common.runtime.ledger.work import Work
from ari_common.runtime.outcomes import MOST_ATTEMPTS
from ari_quota.backlog import WAITING, Backlog, is_due

Allowed = Callable[[Work], bool]
# Overridden or not, then the override's priority and age, then the work's own priority.
Rank = tuple[bool, int, int, float]

NEVER = datetime.max.replace(tzinfo=UTC)
# If only the same few items have been failing for this long, it is they and not the source.
FREE_PROBES_FOR = timedelta(days=1)


class Decision(Struct, frozen=True):
    """Append `event` if `after` is still its subject's last sequence; if None, regardless."""

    event: Event
    after: int | None


class Offer(Struct, frozen=True):
    """Work that may be next, and the earliest time it may go. A higher rank goes first."""

    work: Work
    rank: Rank
    at: datetime


def anything(_: Work) -> bool:
    return True


def decide(
    backlog: Backlog, now: datetime, lease_time: timedelta, allowed: Allowed = anything
) -> Decision | None:
    ledger = backlog.ledger
    for override in ledger.active_overrides:
        if override.expires_at and override.expires_at <= now:
            return Decision(OverrideExpired(at=now, override=override.id), None)
    for budget in ledger.budgets.values():
        for token, lease in budget.leases.items():
            if lease.until <= now:
                return _end_lease(ledger.work[lease.key], token, lease, now)
    # The longest unserved first, so that a busy budget does not keep the others waiting.
    for budget in sorted(ledger.budgets.values(), key=lambda budget: budget.last_issued_at):
        if due := [offer for offer in _offers(backlog, budget, now, allowed) if offer.at <= now]:
            best = max(due, key=lambda offer: offer.rank)
            return _issue(budget.as_of(now), best.work, now, lease_time)
    return None


def next_token_at(backlog: Backlog, now: datetime, allowed: Allowed = anything) -> datetime:
    """The earliest time for a token, if nothing else happens first."""
    budgets = backlog.ledger.budgets.values()
    offers = (offer for budget in budgets for offer in _offers(backlog, budget, now, allowed))
    return min((offer.at for offer in offers), default=NEVER)


def _offers(backlog: Backlog, budget: Budget, now: datetime, allowed: Allowed) -> Iterator[Offer]:
    if not _has_room(budget):
        return
    budget = budget.as_of(now)
    opens_at = max(_unpaused_at(budget, now), _pace_allows_at(budget, now))
    if opens_at == NEVER:
        return
    probing = budget.health.outage is not None
    for work, rank in _candidates(backlog, budget, now):
        overridden = rank[0]
        at = max(
            opens_at,
            work.retry_at or now,
            _affordable_at(budget, work, now, use_reserve=overridden or probing),
            _offerable_at(backlog, budget, work.service),
        )
        if allowed(work):
            yield Offer(work, rank, at)


def _candidates(backlog: Backlog, budget: Budget, now: datetime) -> Iterator[tuple[Work, Rank]]:
    work_of = backlog.ledger.work
    # A probe tries something new if it can, so that one bad item cannot pass for an outage.
    suspects = budget.health.suspects if budget.health.outage else []
    for override in backlog.ledger.active_overrides:
        for work in (work_of[key] for key in override.keys if key not in suspects):
            if work.budget == budget.name and work.state in WAITING:
                yield work, (True, override.priority, -override.id, work.priority)
    for work in backlog.best(budget.name, now, avoid=suspects):
        yield work, (False, 0, 0, work.priority)
    for position, suspect in enumerate(map(work_of.get, suspects)):
        if suspect and is_due(suspect, now):
            yield suspect, (False, -1, -position, suspect.priority)
    if later := backlog.next_retry(budget.name):
        yield later, (False, 0, 0, later.priority)


def _has_room(budget: Budget) -> bool:
    return budget.concurrency is None or len(budget.leases) < budget.concurrency


def _unpaused_at(budget: Budget, now: datetime) -> datetime:
    pause = budget.health.pause(now)
    return now if pause is None else pause.until or NEVER


def _pace_allows_at(budget: Budget, now: datetime) -> datetime:
    """A call counts against the minute until 60 s after it settled, as it was sent before that."""
    at = budget.last_issued_at + timedelta(seconds=budget.limits.spacing_seconds)
    if budget.limits.per_minute is None:
        return at
    room = budget.limits.per_minute - len(budget.leases)
    if room <= 0:
        return NEVER
    for second, calls in sorted(budget.settled_by_second.items(), reverse=True):
        room -= calls
        if room <= 0:
            return max(at, datetime.fromtimestamp(second + 61, UTC))
    return at


def _affordable_at(budget: Budget, work: Work, now: datetime, *, use_reserve: bool) -> datetime:
    left, money = budget.calls_left, budget.limits.money
    if left == 0 or (money is not None and budget.money + work.cost > money):
        return budget.window_end
    if left is not None and not use_reserve and left <= budget.reserved(now):
        return budget.window_end - RESERVE_OPENS_BEFORE_RESET
    return now if left is None else budget.surely_reset_at


def _offerable_at(backlog: Backlog, budget: Budget, service: str) -> datetime:
    presence = backlog.presence(service)
    if presence.missed and any(lease.service == service for lease in budget.leases.values()):
        return NEVER
    return presence.next_offer


def _issue(budget: Budget, work: Work, now: datetime, lease_time: timedelta) -> Decision:
    health = budget.health
    probe = health.outage is not None
    long_suspected = work.key in health.suspects and (
        now - (health.troubled_since or now) > FREE_PROBES_FOR
    )
    token = TokenIssued(
        at=now,
        budget=budget.name,
        key=work.key,
        kind=work.kind,
        service=work.service,
        args=work.args,
        priority=work.priority,
        work_seq=work.seq,
        claim_by=now + lease_time,
        dies_at=budget.window_end,
        cursor=work.bookmark if work.cursor is None else work.cursor,
        attempts=work.attempts,
        cost=work.cost,
        probe=probe,
        costs_attempt=not probe or long_suspected,
    )
    return Decision(token, budget.seq)


def _end_lease(work: Work, token: int, lease: Lease, now: datetime) -> Decision:
    if not lease.claimed:
        return Decision(
            TokenLapsed(at=now, key=work.key, budget=work.budget, token=token), work.seq
        )
    # It costs an attempt, or an item that kills its worker would be handed out for ever.
    attempts = work.attempts + 1
    expired = LeaseExpired(
        at=now,
        key=work.key,
        budget=work.budget,
        token=token,
        state="pending" if attempts < MOST_ATTEMPTS else "abandoned",
        attempts=attempts,
        reason="its worker stopped before it finished",
    )
    return Decision(expired, work.seq)
