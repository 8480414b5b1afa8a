"""Answers to the commands that quota owns, decided from the ledger alone."""

from collections.abc import Callable, Collection
from typing import Any

from ari_common.model.commands import Command, Rejected
from ari_common.model.commands.core import Cancel, Pause, Resume, Retry, Skip, WorkFilter
from ari_common.model.events.answers import (
    Answer,
    BudgetPaused,
    BudgetResumed,
    OverrideCancelled,
    WorkRetried,
    WorkSkipped,
)
from ari_common.runtime.command_consumer import Order
from ari_common.runtime.ledger import Ledger
from ari_common.runtime.ledger.work import DEAD
from ari_common.text import counted

# The keys travel in one event.
MOST_KEYS = 10_000


def retry(ledger: Ledger, order: Order[Retry]) -> Answer:
    """Skipped work comes back only when it is asked for by key or by state."""
    named = order.command.keys or order.command.state
    keys, rest = _chosen(ledger, order.command, DEAD | {"retry", "skipped"} if named else DEAD)
    return order.answer(WorkRetried, f"Queued {counted(len(keys), 'item')} again.{rest}", keys=keys)


def skip(ledger: Ledger, order: Order[Skip]) -> Answer:
    keys, rest = _chosen(ledger, order.command, DEAD | {"pending", "retry", "in_progress"})
    return order.answer(WorkSkipped, f"Skipped {counted(len(keys), 'item')}.{rest}", keys=keys)


def pause(ledger: Ledger, order: Order[Pause]) -> Answer:
    budget = _known_budget(ledger, order.command.budget)
    return order.answer(BudgetPaused, f"Paused {budget}. Calls in flight finish.", budget=budget)


def resume(ledger: Ledger, order: Order[Resume]) -> Answer:
    budget = _known_budget(ledger, order.command.budget)
    return order.answer(BudgetResumed, f"Resumed {budget}.", budget=budget)


def cancel(ledger: Ledger, order: Order[Cancel]) -> Answer:
    id, active = order.command.override, ledger.active_overrides
    if not any(override.id == id for override in active):
        candidates = [f"{override.id} ({override.target})" for override in active]
        raise Rejected(f"No active override has the number {id}.", candidates)
    return order.answer(OverrideCancelled, f"Cancelled override {id}.", override=id)


ANSWERS: dict[type[Command], Callable[[Ledger, Order[Any]], Answer]] = {
    Retry: retry,
    Skip: skip,
    Pause: pause,
    Resume: resume,
    Cancel: cancel,
}


def _chosen(ledger: Ledger, wanted: WorkFilter, states: Collection[str]) -> tuple[list[str], str]:
    pool = map(ledger.work.get, dict.fromkeys(wanted.keys)) if wanted.keys else ledger.work.values()
    keys = [
        work.key
        for work in pool
        if work
        and work.state in states
        and wanted.kind in (None, work.kind)
        and wanted.state in (None, work.state)
        and (wanted.matching or "").lower() in (work.reason or "").lower()
    ]
    if not keys:
        eligible = wanted.state if wanted.state in states else " or ".join(sorted(states))
        raise Rejected(f"No work that is {eligible} matches. See `ari work list`.")
    more = len(keys) - MOST_KEYS
    return keys[:MOST_KEYS], f" {more:,} more match: give the command again." if more > 0 else ""


def _known_budget(ledger: Ledger, name: str) -> str:
    if name not in ledger.budgets:
        raise Rejected(f"There is no budget called {name}.", sorted(ledger.budgets))
    return name
