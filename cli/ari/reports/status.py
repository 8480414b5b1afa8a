"""Where things stand."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from typing import get_args

from msgspec import Struct

from ari import output
from ari.reports import SQL, Row, rows
from ari_common.model.events.work import State
from ari_common.runtime import command_consumer as command_consumer
from ari_common.runtime.database import fetch
from ari_common.runtime.ledger.budget import Budget
from ari_common.runtime.ledger.health import Pause
from ari_common.runtime.service import Context
from ari_common.text import counted
from ari_sources.domain import calls, forecast

_SINGULAR = {"agents": "agent", "agencies": "agency", "suburbs": "suburb"}


class BudgetStatus(Struct):
    limit: int | None
    spent: int
    left: int | None
    reserved: int
    resets_at: datetime
    pause: Pause | None


class Status(Struct):
    budgets: dict[str, BudgetStatus]
    work: dict[str, dict[str, int]]
    published: dict[str, int]
    suburbs: dict[str, int]
    active_overrides: int
    loader_lag: int | None
    commands_waiting: int | None
    rejected_commands: list[Row]
    quarantined: int
    quarantine: list[Row]


async def gather(context: Context) -> Status:
    now, log = context.clock(), context.log
    async with context.database.snapshot() as connection:
        budgets = {calls.BUDGET: await forecast.domain_budget(connection, context.settings, now)}
        budgets |= {b.name: b.as_of(now) for b in await fetch(connection, Budget, SQL["budgets"])}
        work: dict[str, dict[str, int]] = {}
        for kind, state, count in await connection.fetch(SQL["work_counts"]):
            work.setdefault(kind, {})[state] = count
        quarantine = await rows(connection, "quarantine")
        loaded = await connection.fetchval(SQL["checkpoint"])
        return Status(
            budgets={name: _budget_status(budget, now) for name, budget in budgets.items()},
            work=work,
            published=(await rows(connection, "published"))[0],
            suburbs=(await rows(connection, "suburb_counts"))[0],
            active_overrides=await connection.fetchval(SQL["active_overrides"]),
            loader_lag=await log.last_seq() - loaded if log.is_accessible else None,
            commands_waiting=await command_consumer.unanswered(log) if log.is_accessible else None,
            rejected_commands=await rows(connection, "rejected", now),
            quarantined=max((row.pop("total") for row in quarantine), default=0),
            quarantine=quarantine,
        )


def _budget_status(budget: Budget, now: datetime) -> BudgetStatus:
    left = budget.calls_left
    return BudgetStatus(
        limit=budget.limits.calls,
        spent=budget.spent,
        left=left,
        reserved=min(budget.reserved(now), left or 0),
        resets_at=budget.window_end,
        pause=budget.health.pause(now),
    )


def pages(counts: Mapping[str, int]) -> str:
    return ", ".join(
        counted(count, _SINGULAR.get(name, name), name) for name, count in counts.items()
    )


def describe_briefly(status: Status) -> None:
    for name, budget in status.budgets.items():
        _describe_budget(name, budget)
    output.say(f"Published  {pages(status.published)}")
    output.say("Suburbs    {searched:,} of {listed:,} searched".format(**status.suburbs))
    states = sum(map(Counter, status.work.values()), Counter[str]())
    if retrying := states["retry"]:
        output.say(f"Retrying   {counted(retrying, 'item')}, later", "yellow")
    if parked := states["failed"] + states["abandoned"]:
        output.say(f"Parked     {counted(parked, 'item')}; see `ari work list --dead`", "yellow")
    if status.quarantined:
        output.say(f"Quarantine {counted(status.quarantined, 'event')} could not be applied", "red")


def describe(status: Status) -> None:
    describe_briefly(status)
    for event in status.quarantine:
        output.say("           event {seq} on {subject}: {reason}".format(**event), "red")
    if (lag := status.loader_lag) is not None:
        behind = f"{counted(lag, 'event')} behind the log"
        output.say(f"Loader     {behind if lag else 'up to date'}")
    if status.active_overrides:
        output.say(f"Overrides  {status.active_overrides} active; see `ari override list`")
    if status.commands_waiting:
        output.say(f"Commands   {status.commands_waiting} waiting for an answer", "yellow")
    for command in status.rejected_commands:
        candidates = f" ({'; '.join(command['candidates'])})" if command["candidates"] else ""
        when = output.cell_text(command["at"])
        output.say(
            f"Rejected   {command['name']}, {when}: {command['message']}{candidates}", "yellow"
        )
    output.say()
    states = get_args(State)
    output.table(
        ["Work", *states],
        ([kind, *(counts.get(state) for state in states)] for kind, counts in status.work.items()),
        empty="No work yet. `ari run` starts it.",
    )


def _describe_budget(name: str, budget: BudgetStatus) -> None:
    spent = f"{budget.spent:,} spent"
    left = spent if budget.limit is None else f"{budget.left:,} of {budget.limit:,} calls left"
    reserve = f" ({budget.reserved} kept for overrides)" if budget.reserved else ""
    output.say(f"Budget     {name}: {left}{reserve}, resets {output.cell_text(budget.resets_at)}")
    if pause := budget.pause:
        until = f" until {output.cell_text(pause.until)}" if pause.until else ""
        output.say(f"Paused     {name}{until}: {pause.reason}", "yellow")
