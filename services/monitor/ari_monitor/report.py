"""The daily and the weekly report."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct

from ari_common.model.events.alerts import AlertRaised
from ari_common.runtime.database import Connection, fetch
from ari_common.runtime.ledger.budget import Budget
from ari_common.runtime.service import Context
from ari_common.text import counted
from ari_monitor import outbox, schedule, totals
from ari_monitor.channels import channels
from ari_monitor.intake import File, named, read_intake, waiting
from ari_monitor.observation import is_domain_set_up, observe
from ari_monitor.problems import MOST_FAILED, standing_problems
from ari_monitor.sql import SQL, rows
from ari_monitor.totals import Fetched, Spending, Totals, dollars
from ari_sources.domain import calls, forecast
from ari_sources.domain.forecast import Estimate

Period = Literal["day", "week"]

MOST_RETRIED = 0.10
# A few agents always lack a detail. Many suggest that Domain's replies have changed.
MOST_INCOMPLETE = 0.10


class Outcomes(Struct):
    """Work of one budget that came to an end. `failed` includes the abandoned."""

    budget: str
    processed: int
    failed: int


class Check(Struct):
    name: str
    checked: int
    failing: int
    examples: list[str]


class Errors(Struct):
    budget: str
    endpoint: str
    status: int | None
    calls: int


class Report(Struct, kw_only=True):
    period: Period
    since: datetime
    until: datetime
    domain_set_up: bool
    warnings: list[str] = []
    runs: dict[str, int]
    spending: list[Spending]
    fetched: Fetched
    calls_per_entity: dict[str, float] = {}
    outcomes: list[Outcomes]
    abandoned: int
    abandoned_examples: list[str]
    quality: list[Check]
    errors: list[Errors]
    totals: Totals
    estimate: Estimate
    refused_files: list[File] = []
    partly_read_files: list[File] = []
    held_sales: int = 0
    deliveries: list[outbox.Delivery] = []

    def spent_on(self, budget: str, what: Literal["calls", "retries", "cost"]) -> int:
        return sum(getattr(row, what) for row in self.spending if row.budget == budget)

    @property
    def budgets(self) -> list[str]:
        return list(dict.fromkeys(row.budget for row in self.spending))


async def gather(context: Context, connection: Connection, period: Period) -> Report:
    now = context.clock()
    since = now - timedelta(days=1 if period == "day" else 7)
    budget = await forecast.domain_budget(connection, context.settings, now)
    abandoned = await rows(connection, "abandoned", since)
    counts = await totals.totals(connection, context.settings, now)
    seen = await observe(context) if context.log.is_accessible else None
    intake = seen.intake if seen else await read_intake(connection)
    report = Report(
        period=period,
        since=since,
        until=now,
        domain_set_up=await is_domain_set_up(connection, context.settings),
        runs={row["status"]: row["count"] for row in await rows(connection, "run_counts", since)},
        spending=await totals.spending(connection, since),
        fetched=await totals.fetched(connection, since),
        outcomes=await fetch(connection, Outcomes, SQL["outcomes"], since),
        abandoned=abandoned[0]["total"] if abandoned else 0,
        abandoned_examples=[row["key"] for row in abandoned],
        quality=await fetch(connection, Check, SQL["quality"], since),
        errors=await fetch(connection, Errors, SQL["errors"], since),
        totals=counts.as_exported(seen.export if seen else None),
        estimate=(await schedule.estimate(connection, context.settings, budget, now))[0],
        refused_files=intake.refused,
        partly_read_files=intake.partly_read,
        held_sales=intake.held_sales,
    )
    report.calls_per_entity = _calls_per_entity(report)
    held = _held_back(await fetch(connection, Budget, SQL["budgets"]), report)
    report.warnings = [*held, *warnings_of_work(report), *_other_warnings(report)]
    report.warnings += (
        f"{problem.title}." for problem in (standing_problems(seen) if seen else [])
    )
    return report


async def send(context: Context, report: Report) -> list[outbox.Delivery]:
    """Once for each date or ISO week. With no channel, the log is left alone."""
    if not channels(context.settings.monitor):
        return []
    daily = report.period == "day"
    kind = "daily-report" if daily else "weekly-report"
    alert = AlertRaised(
        at=report.until,
        id=f"{kind}-{report.until:{'%Y%m%d' if daily else '%G-W%V'}}",
        kind=kind,
        title=title(report),
        text="\n".join(lines(report)),
    )
    return await outbox.deliver(context, await outbox.raise_once(context.log, alert), eager=True)


def warnings_of_work(report: Report) -> Iterator[str]:
    for ended in report.outcomes:
        if ended.failed > ended.processed * MOST_FAILED:
            share = _share(ended.failed, ended.processed, "items")
            yield f"{ended.budget}: {share} failed, which is over {MOST_FAILED:.0%}."
    for budget in report.budgets:
        made, retries = report.spent_on(budget, "calls"), report.spent_on(budget, "retries")
        if retries > made * MOST_RETRIED:
            share = _share(retries, made, "calls")
            yield f"{budget}: {share} needed a retry, which is over {MOST_RETRIED:.0%}."
    if report.abandoned:
        examples = ", ".join(report.abandoned_examples)
        yield f"{counted(report.abandoned, 'item')} ran out of attempts: {examples}."
    for check in report.quality:
        if check.failing > check.checked * MOST_INCOMPLETE:
            yield f"Data quality: {_described(check)}."


def _held_back(budgets: Sequence[Budget], report: Report) -> Iterator[str]:
    """These make no calls, so no rate would show that anything is wrong."""
    for budget in budgets:
        if budget.name == calls.BUDGET and not report.domain_set_up:
            continue
        if (pause := budget.health.pause(report.until)) and pause.cause != "waiting":
            yield f"{budget.name} is on hold: {pause.reason}"


def _other_warnings(report: Report) -> Iterator[str]:
    if report.domain_set_up and report.totals.work and not report.runs and not report.spending:
        yield "Nothing ran."
    if bad := report.runs.get("crashed", 0) + report.runs.get("error", 0):
        yield f"{counted(bad, 'run')} crashed or failed; see `ari runs`."
    if report.totals.quarantined:
        yield f"{counted(report.totals.quarantined, 'event')} in quarantine; see `ari status`."
    if skipped := sum(file.skipped for file in report.partly_read_files if file.at >= report.since):
        yield f"{counted(skipped, 'row')} of watched files skipped; see `ari imports`."
    for failing in report.totals.failing_channels:
        yield f"{counted(failing.alerts, 'alert')} not delivered: {failing.reason}."


def _calls_per_entity(report: Report) -> dict[str, float]:
    made, got = report.spent_on(calls.BUDGET, "calls"), report.fetched
    entities = {"suburb": got.suburbs, "agency": got.agencies, "agent": got.agents}
    return {name: round(made / count, 2) for name, count in entities.items() if count}


def title(report: Report) -> str:
    state = "all is well"
    if report.warnings:
        state = counted(len(report.warnings), "warning")
    elif report.domain_set_up and not report.totals.work:
        state = "nothing has been harvested yet; `ari run` starts it"
    return f"The {report.period} to {report.until:%Y-%m-%d %H:%M} UTC: {state}"


def lines(report: Report) -> Iterator[str]:
    sections = {
        "Warnings": report.warnings,
        "Spent": [_spent(report, budget) for budget in report.budgets] or ["No calls"],
        "Fetched": [_entities(report.fetched) if report.domain_set_up else "Domain is not set up."],
        "Data quality": [_described(check) for check in report.quality if check.failing],
        "Imports": [
            *named(report.refused_files),
            *named(report.partly_read_files),
            *([f"{waiting(report.held_sales)}; see `ari review`."] if report.held_sales else []),
        ],
    }
    if report.period == "week":
        sections |= _weekly_sections(report)
    for heading, items in sections.items():
        if items:
            yield from ("", heading, *(f"- {item}" for item in items))


def _weekly_sections(report: Report) -> dict[str, list[str]]:
    counts = report.totals
    queue = [
        f"{kind}: " + ", ".join(f"{count:,} {state}" for state, count in sorted(waiting))
        for kind, states in counts.work.items()
        if (waiting := [item for item in states.items() if item[0] not in ("complete", "skipped")])
    ]
    return {
        "Progress": [
            "Published: " + ", ".join(f"{n:,} {name}" for name, n in counts.published.items()),
            *([f"Permits: {counts.permits:,}"] if counts.permits else []),
            *(_domain_progress(counts, report.estimate) if report.domain_set_up else []),
        ],
        "Domain calls per entity": [f"{n}: {c:g}" for n, c in report.calls_per_entity.items()],
        "Errors by endpoint": [
            f"{e.budget} {e.endpoint}: {e.calls:,} with "
            + (f"HTTP {e.status}" if e.status else "no reply")
            for e in report.errors
        ]
        or ["None"],
        "Queue": [*(queue or ["Empty"]), counted(counts.active_overrides, "active override")],
    }


def _domain_progress(counts: Totals, estimate: Estimate) -> list[str]:
    ending = f"done by {estimate.finish}" if estimate.finish else "which the limit never pays for"
    return [
        f"{counts.suburbs_searched:,} of {counts.suburbs_listed:,} suburbs searched",
        f"About {counted(estimate.calls, 'call')} to go"
        + (f", {ending}" if estimate.calls else ""),
    ]


def _spent(report: Report, budget: str) -> str:
    made, cost = report.spent_on(budget, "calls"), report.spent_on(budget, "cost")
    retries = counted(report.spent_on(budget, "retries"), "retry", "retries")
    return f"{budget}: {counted(made, 'call')}, {retries}" + (
        f", ${dollars(cost):,.2f}" if cost else ""
    )


def _entities(got: Fetched) -> str:
    return (
        f"{counted(got.suburbs, 'suburb')}, {counted(got.agencies, 'agency', 'agencies')}, "
        f"{counted(got.agents, 'agent')}, {counted(got.listings, 'listing')}"
    )


def _described(check: Check) -> str:
    share = _share(check.failing, check.checked, check.name)
    return f"{share}, such as {', '.join(check.examples)}"


def _share(part: int, whole: int, things: str) -> str:
    return f"{part:,} of {whole:,} {things} ({part / whole:.1%})"
