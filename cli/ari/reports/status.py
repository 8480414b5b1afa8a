"""How `ari status` is put."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import get_args

from ari import output
from ari_common.model.events.work import State
from ari_common.text import counted
from ari_exporter.site.release import Release
from ari_monitor import intake
from ari_monitor.health import Summary
from ari_monitor.status import BudgetStatus, Status
from ari_sources.domain import calls

_SINGULAR = {"agents": "agent", "agencies": "agency", "suburbs": "suburb"}
_STYLES = {"warning": "yellow", "bad": "red"}


def pages(counts: Mapping[str, int]) -> str:
    return ", ".join(
        counted(count, _SINGULAR.get(name, name), name) for name, count in counts.items()
    )


def contents(release: Release) -> str:
    parts = [] if release.is_only_permits else [pages(release.manifest.counts)]
    if release.counties:
        parts.append(counted(sum(county.permit_count for county in release.counties), "permit"))
    return ", ".join(parts)


def describe_briefly(status: Status) -> None:
    _describe_counts(status)
    _describe_waiting(status)


def _describe_counts(status: Status) -> None:
    for name, budget in status.budgets.items():
        if status.domain_set_up or name != calls.BUDGET:
            _describe_budget(name, budget)
    output.say(f"Published  {pages(status.published)}")
    if status.in_tables != status.published:
        output.say(f"           in the last export; the tables hold {pages(status.in_tables)}")
    if status.permits:
        output.say(f"Permits    {status.permits:,}")
    if status.domain_set_up:
        output.say("Suburbs    {searched:,} of {listed:,} searched".format(**status.suburbs))
    states = sum(map(Counter, status.work.values()), Counter[str]())
    if retrying := states["retry"]:
        output.say(f"Retrying   {counted(retrying, 'item')}, later", "yellow")
    if parked := states["failed"] + states["abandoned"]:
        output.say(f"Parked     {counted(parked, 'item')}; see `ari work list --dead`", "yellow")
    if status.quarantined:
        output.say(f"Quarantine {counted(status.quarantined, 'event')} could not be applied", "red")
    if files := status.partly_read_files:
        _say_lines("Skipped", [*intake.named(files), "`ari imports` says why."], "yellow")


def _describe_waiting(status: Status) -> None:
    if files := status.refused_files:
        _say_lines("Not loaded", [*intake.named(files), intake.HOW_TO_CLEAR], "red")
    if status.held_sales:
        output.say(f"Review     {intake.waiting(status.held_sales)}; see `ari review`", "yellow")


def _say_lines(label: str, lines: Iterable[str], style: str) -> None:
    for number, line in enumerate(lines):
        output.say(f"{'' if number else label:11}{line}", style)


def describe(status: Status) -> None:
    if status.health:
        _describe_health(status.health)
    else:
        _describe_waiting(status)
    if not status.domain_set_up:
        output.say("Domain     not set up")
    _describe_counts(status)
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
        empty="No work yet. `ari run` starts it." if status.domain_set_up else "No work.",
    )


def _describe_health(health: Summary) -> None:
    output.say(f"Health     {health.headline}. {health.activity}", _STYLES.get(health.level, ""))
    for concern in health.concerns:
        _say_lines("", f"{concern.title}. {concern.text}".splitlines(), _STYLES[concern.level])


def _describe_budget(name: str, budget: BudgetStatus) -> None:
    spent = f"{budget.spent:,} spent"
    left = spent if budget.limit is None else f"{budget.left:,} of {budget.limit:,} calls left"
    reserve = f" ({budget.reserved} kept for overrides)" if budget.reserved else ""
    output.say(f"Budget     {name}: {left}{reserve}, resets {output.cell_text(budget.resets_at)}")
    if pause := budget.pause:
        until = f" until {output.cell_text(pause.until)}" if pause.until else ""
        output.say(f"Paused     {name}{until}: {pause.reason}", "yellow")
