"""What a log holds after a restore, or once a source is removed."""

import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime

from msgspec import structs

from ari_common.model.events import Envelope, Event, LogCreated
from ari_common.model.events.answers import (
    BudgetPaused,
    BudgetResumed,
    CommandRejected,
    OverrideAccepted,
)
from ari_common.model.events.content import MadeFromPages, ModelAnswered
from ari_common.model.events.directory import AgentErased, FromDomain, SuburbsListed, SuburbsRemoved
from ari_common.model.events.imports import FilesRead, ImportFinished, ImportUndone, OfSource
from ari_common.model.events.links import RecordsCompared, RecordsJudged
from ari_common.model.events.work import (
    BudgetEvent,
    BudgetSet,
    SpendCarried,
    TokenEvent,
    WorkRequested,
)
from ari_common.model.places import place_of
from ari_common.model.sources import DOMAIN
from ari_common.runtime.ledger import Ledger
from ari_common.runtime.ledger.budget import WINDOW, Budget
from ari_processor.backups.orders import OrderKey, key_of
from ari_sources.domain import calls


class Carryover:
    """What must outlive a log: who has been erased, orders about pages, and what was spent."""

    def __init__(self) -> None:
        self.tombstones: dict[str, AgentErased] = {}
        self.ledger = Ledger()
        self.orders: dict[OrderKey, list[Event]] = {}
        self.orders_in_tables: dict[OrderKey, list[Event]] = {}
        self.removed_suburbs: dict[str, datetime] = {}
        self.created: LogCreated | None = None
        # The logs that this knows of, whether from the log itself or from the tables.
        self.logs: set[str] = set()
        # Even one whose only import was killed.
        self.sources: set[str] = set()
        self._carried: set[str] = set()

    def note(self, envelope: Envelope) -> None:
        match event := envelope.event:
            case AgentErased():
                self.tombstones[envelope.subject] = event
            case LogCreated():
                self.created = event
                self.logs |= event.family
            case SpendCarried():
                self._carried.add(event.budget)
            case SuburbsRemoved():
                self.removed_suburbs |= dict.fromkeys(event.suburbs, event.at)
            case SuburbsListed(origin="imported"):
                self._put_back({suburb.id for suburb in event.suburbs})
            case Event() if key := key_of(event):
                self.orders.setdefault(key, []).append(event)
        if isinstance(event, OfSource | ImportFinished | FromDomain):
            self.sources.update(_sources_of(event))
        with suppress(KeyError):
            self.ledger.apply(envelope)

    def _put_back(self, listed: set[str]) -> None:
        """The list or the removal may lack the postcode that the other has."""
        places = set(map(place_of, listed))
        for id in [*self.removed_suburbs]:
            if id in listed or id in places or place_of(id) in listed:
                del self.removed_suburbs[id]

    def orders_since(self, earlier: "Carryover") -> list[Event]:
        erased = self.tombstones.keys() | earlier.tombstones.keys()
        orders = self.orders_in_tables | self.orders
        later = (events for key, events in orders.items() if key not in earlier.orders)
        about_pages = [event for events in later for event in events if event.subject not in erased]
        return about_pages + [
            SuburbsRemoved(at=at, suburbs=[id])
            for id, at in self.removed_suburbs.items()
            if id not in earlier.removed_suburbs
        ]

    def sources_removed_since(self, earlier: "Carryover") -> list[str]:
        ended = self.created.succeeds if self.created else {}
        already = earlier.created.succeeds if earlier.created else {}
        return sorted({source for log, source in ended.items() if source and log not in already})

    def knows_spend(self, name: str, earlier: "Carryover", now: datetime) -> bool:
        """A log that was begun today cannot know what an earlier one went on to spend."""
        if name not in self.ledger.budgets or self.created is None:
            return False
        window_start = self.ledger.budgets[name].as_of(now).window_end - WINDOW
        is_successor = self.created == earlier.created or name in self._carried
        return is_successor or self.created.at < window_start


def restored(
    backup: Iterable[Envelope],
    then: Carryover,
    live: Carryover,
    now: datetime,
    removed: str | None = None,
) -> Iterator[Envelope]:
    """Every event keeps its sequence, since tokens and revisions are sequences."""
    tombstones, last_seq = then.tombstones | live.tombstones, 0
    for envelope in backup:
        last_seq = envelope.seq
        if isinstance(envelope.event, LogCreated):
            yield Envelope(envelope.seq, envelope.subject, _new_identity(then, live, removed, now))
        elif envelope.subject not in tombstones:
            yield envelope
    unknown = [
        SpendCarried(at=now, budget=name, calls=None)
        for name, budget in then.ledger.budgets.items()
        if (budget.limits.calls or budget.limits.money) and not live.knows_spend(name, then, now)
    ]
    kept = [*live.orders_since(then), *tombstones.values(), *unknown, *_spending(live, now)]
    yield from _numbered(kept, after=last_seq)


def without(source: str, envelopes: Iterable[Envelope]) -> Iterator[Envelope]:
    """A message that cannot be read goes too, since it might be from that source."""
    for envelope in envelopes:
        if event := envelope.event and _without(source, envelope.event):
            yield Envelope(envelope.seq, envelope.subject, event, envelope.trace)


def _without(source: str, event: Event) -> Event | None:
    # The model's work may be about any source's pages, and is asked for again if it is needed.
    budgets = (calls.BUDGET, "model") if source == DOMAIN else ("model",)
    match event:
        case SuburbsListed() if source == DOMAIN:
            suburbs = [structs.replace(suburb, domain_id=None) for suburb in event.suburbs]
            return structs.replace(event, suburbs=suburbs)
        case WorkRequested() | OverrideAccepted():
            kept = [request for request in event.requests if request.budget not in budgets]
            return structs.replace(event, requests=kept) if kept else None
        case BudgetEvent() | TokenEvent() | BudgetPaused() | BudgetResumed():
            return None if event.budget in budgets else event
        case RecordsJudged() if source in event.sources:
            # That two records are different stays true, should that source come back.
            parted = [j for j in event.judgements if j.relation == "different"]
            return structs.replace(event, judgements=parted) if parted else None
        case RecordsCompared():
            return None
        # A rejection may quote any source, and a bill goes with the work that it was for.
        case CommandRejected() | ModelAnswered():
            return None
    return None if source in _sources_of(event) else event


def _sources_of(event: Event) -> tuple[str, ...]:
    if isinstance(event, ImportFinished):
        return (event.source,) if event.credit else ()
    if isinstance(event, OfSource | ImportUndone | FilesRead):
        return (event.source,)
    if isinstance(event, MadeFromPages):
        return event.sources
    return (DOMAIN,) if isinstance(event, FromDomain) else ()


def _numbered(events: Iterable[Event], *, after: int) -> Iterator[Envelope]:
    return (Envelope(seq, event.subject, event) for seq, event in enumerate(events, after + 1))


def _new_identity(
    then: Carryover, live: Carryover, removed: str | None, now: datetime
) -> LogCreated:
    """So that no table or snapshot made from the old log is taken for this one's."""
    succeeds: dict[str, str | None] = {}
    for log in filter(None, (then.created, live.created)):
        succeeds |= log.succeeds
        succeeds.pop(log.id, None)
        succeeds[log.id] = removed
    return LogCreated(at=now, id=uuid.uuid4().hex, succeeds=succeeds)


def _spending(live: Carryover, now: datetime) -> Iterator[Event]:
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
