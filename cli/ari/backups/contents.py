"""What a log holds after a restore or a purge."""

import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime

from msgspec import structs

from ari_common.events import Event, Record
from ari_common.events.answers import BudgetPaused
from ari_common.events.base import AgentErased, LogCreated
from ari_common.events.directory import (
    AgencyCorrected,
    AgencyHidden,
    AgencySeeded,
    AgentCorrected,
    AgentHidden,
    AgentSeeded,
    SuburbsListed,
)
from ari_common.events.work import BudgetSet, SpendCarried
from ari_common.ledger import Ledger
from ari_common.ledger.budget import Budget

# The operator's own data. None of it refers to a sequence, so a purge can renumber it.
_NOT_FROM_DOMAIN = (
    AgencySeeded | AgentSeeded | AgencyCorrected | AgentCorrected | AgencyHidden | AgentHidden
)


class Obligations:
    """What must outlive a log: who has been erased, and what has been spent."""

    def __init__(self) -> None:
        self.tombstones: dict[str, AgentErased] = {}
        self.ledger = Ledger()

    def note(self, record: Record) -> None:
        if isinstance(record.event, AgentErased):
            self.tombstones[record.subject] = record.event
        with suppress(KeyError):
            self.ledger.apply(record)


def restored(
    backup: Iterable[Record], then: Obligations, live: Obligations, now: datetime
) -> Iterator[Record]:
    """Every event keeps its sequence, since tokens and revisions are sequences."""
    tombstones, last_seq = then.tombstones | live.tombstones, 0
    for record in backup:
        last_seq = record.seq
        if isinstance(record.event, LogCreated):
            yield Record(record.seq, record.subject, _new_identity(now))
        elif record.subject not in tombstones:
            yield record
    unknown = [
        SpendCarried(at=now, budget=name, calls=None)
        for name in then.ledger.budgets.keys() - live.ledger.budgets.keys()
    ]
    yield from numbered([*tombstones.values(), *unknown, *_spending(live, now)], after=last_seq)


def survives_purge(event: Event | None) -> Event | None:
    if isinstance(event, SuburbsListed):
        suburbs = [structs.replace(suburb, domain_id=None) for suburb in event.suburbs]
        return structs.replace(event, suburbs=suburbs)
    return event if isinstance(event, _NOT_FROM_DOMAIN) else None


def purged(survivors: Iterable[Event], live: Obligations, now: datetime) -> Iterator[Record]:
    kept = [event for event in survivors if event.subject not in live.tombstones]
    events = [_new_identity(now), *kept, *live.tombstones.values(), *_spending(live, now)]
    return numbered(events, after=0)


def numbered(events: Iterable[Event], *, after: int) -> Iterator[Record]:
    return (Record(seq, event.subject, event) for seq, event in enumerate(events, after + 1))


def _new_identity(now: datetime) -> LogCreated:
    """So that no table or snapshot made from the old log is taken for this one's."""
    return LogCreated(at=now, id=uuid.uuid4().hex)


def _spending(live: Obligations, now: datetime) -> Iterator[Event]:
    for budget in (budget.as_of(now) for budget in live.ledger.budgets.values()):
        yield BudgetSet(at=now, budget=budget.name, limits=budget.limits)
        yield SpendCarried(at=now, budget=budget.name, calls=_used(budget, now), money=budget.money)
        if budget.health.paused_by_operator:
            yield BudgetPaused(
                at=now, command=0, received=now, name="pause", message="Kept.", budget=budget.name
            )


def _used(budget: Budget, now: datetime) -> int | None:
    """With what the source says was used elsewhere. None keeps the budget waiting as it was."""
    if (pause := budget.health.pause(now)) and pause.cause == "waiting":
        return None
    return max(budget.spent, (budget.limits.calls or 0) - (budget.calls_left or 0))
