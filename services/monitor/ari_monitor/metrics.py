"""Metrics for Prometheus. They are read from Postgres and the log, so they cover every service."""

import asyncio
from collections.abc import Iterator, Sequence
from typing import get_args

from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from ari_common.model.events.alerts import Channel
from ari_common.model.events.work import State, Verdict
from ari_common.runtime.broker import LOG_STREAM
from ari_common.runtime.log import Log
from ari_common.runtime.service import SERVER_ERRORS, Context
from ari_monitor.cached_counts import CachedCounts
from ari_monitor.detector import Detector, is_first_start
from ari_monitor.observation import Observation, is_readable
from ari_monitor.problems import Kind, Problem
from ari_monitor.sql import Row, rows
from ari_monitor.totals import Totals, dollars

# A metric's name, its value and then its labels. A value of None is left out.
Sample = tuple[str, float | None, *tuple[str, ...]]

# Under the 10 s that Prometheus waits by default.
_PATIENCE = 9
_PAUSES = ("operator", "denied", "waiting", "outage")

# The labels and meaning of each. One that ends in _total is a counter.
METRICS = {
    "ari_server_up": (["server"], "Whether monitor can read it."),
    "ari_troubles": (["kind"], "Problems that hold now."),
    "ari_alerts_undelivered": (["channel"], "Alerts of the last week whose delivery failed."),
    "ari_service_replicas": (["service"], "Processes that are running it."),
    "ari_budget_calls_limit": (["budget"], "Calls allowed in a window."),
    "ari_budget_calls_spent": (["budget"], "Calls made in this window."),
    "ari_budget_calls_left": (["budget"], "Calls left in this window."),
    "ari_budget_dollars_limit": (["budget"], "Money allowed in a window."),
    "ari_budget_dollars_spent": (["budget"], "Money spent or reserved in this window."),
    "ari_budget_reset_timestamp_seconds": (["budget"], "When this window ends."),
    "ari_budget_paused": (["budget", "cause"], "Whether its calls are held back."),
    "ari_calls_total": (["budget", "kind", "outcome"], "Calls made."),
    "ari_spend_dollars_total": (["budget"], "Money spent."),
    "ari_work_items": (["kind", "state"], "Work in the ledger."),
    "ari_overrides_active": ([], "Overrides in force."),
    "ari_consumer_lag": (["consumer"], "Messages that it has yet to take."),
    "ari_quarantined_events": ([], "Events that could not be applied."),
    "ari_suburbs_listed": ([], "Suburbs to harvest."),
    "ari_suburbs_searched": ([], "Suburbs whose agencies have been found."),
    "ari_pages": (["section"], "Pages that the tables would publish now."),
    "ari_content_pages": (["tier"], "Pages of the last export, by the tier of their text."),
    "ari_export_age_seconds": ([], "Time since the last export."),
    "ari_export_behind": ([], "Whether the directory has changed since."),
    "ari_permit_jobs": (["status"], "Permit jobs, open or finished."),
    "ari_files_refused": ([], "Files that an import passed over, and that are not yet mended."),
    "ari_files_partly_read": ([], "Watched files whose newest version had rows skipped."),
    "ari_sales_held": ([], "Sales that wait for review."),
}


async def scrape(context: Context, detector: Detector, cached: CachedCounts) -> bytes:
    """With a server away there is still an answer, which says just that."""
    samples: list[Sample] = []
    if nats_is_up := await is_readable(context.log):
        try:
            async with asyncio.timeout(_PATIENCE):
                samples = await _samples(context, detector, cached)
            postgres_is_up = True
        except SERVER_ERRORS as error:
            postgres_is_up = await is_first_start(context.log, error)
        samples.append(("ari_server_up", postgres_is_up, "postgres"))
    registry = CollectorRegistry()
    registry.register(_Collected([*samples, ("ari_server_up", nats_is_up, "nats")]))
    return generate_latest(registry)


class _Collected:
    def __init__(self, samples: Sequence[Sample]) -> None:
        self._samples = samples

    def collect(self) -> list[Metric]:
        families = {
            name: (CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily)(
                name, meaning, labels=labels
            )
            for name, (labels, meaning) in METRICS.items()
        }
        for name, value, *labels in self._samples:
            if value is not None:
                families[name].add_metric(labels, value)
        return list(families.values())


async def _samples(context: Context, detector: Detector, cached: CachedCounts) -> list[Sample]:
    observation = await detector.observe()
    health = list(_of_health(observation, detector.problems))
    async with context.database.snapshot() as connection:
        counts = await cached.totals(connection, observation.now)
        made = await rows(connection, "call_totals")
        spent = await rows(connection, "money_spent")
        [jobs] = await rows(connection, "permit_job_counts")
    return [
        *health,
        *_of_budgets(observation),
        *_of_export(observation),
        *_of_totals(counts),
        *_of_calls(made),
        *(("ari_spend_dollars_total", dollars(row["cost"]), row["budget"]) for row in spent),
        *await _of_workers(context.log),
        *(("ari_permit_jobs", count, status) for status, count in jobs.items()),
    ]


def _of_health(observation: Observation, problems: Sequence[Problem]) -> Iterator[Sample]:
    for kind in get_args(Kind):
        yield "ari_troubles", sum(p.kind == kind and not p.is_over for p in problems), kind
    for service in observation.services:
        yield "ari_service_replicas", observation.running[service], service
    yield "ari_consumer_lag", observation.loader_lag, "loader"
    yield "ari_consumer_lag", observation.commands_waiting, "commands"
    yield "ari_files_refused", len(observation.intake.refused)
    yield "ari_files_partly_read", len(observation.intake.partly_read)
    yield "ari_sales_held", observation.intake.held_sales


def _of_budgets(observation: Observation) -> Iterator[Sample]:
    for name, source in observation.sources.items():
        budget, limits = source.budget, source.budget.limits
        yield "ari_budget_calls_limit", limits.calls, name
        yield "ari_budget_calls_spent", budget.spent, name
        yield "ari_budget_calls_left", budget.calls_left, name
        yield "ari_budget_reset_timestamp_seconds", budget.window_end.timestamp(), name
        if limits.money is not None:
            yield "ari_budget_dollars_limit", dollars(limits.money), name
            yield "ari_budget_dollars_spent", dollars(budget.money), name
        pause = budget.health.pause(observation.now)
        for cause in _PAUSES:
            yield "ari_budget_paused", bool(pause and pause.cause == cause), name, cause


def _of_export(observation: Observation) -> Iterator[Sample]:
    export = observation.export
    age = observation.now - (export.at if export else observation.log_created_at)
    yield "ari_export_age_seconds", age.total_seconds()
    yield "ari_export_behind", observation.export_is_behind
    for tier, count in (export.tiers if export else {}).items():
        yield "ari_content_pages", count, tier


def _of_totals(counts: Totals) -> Iterator[Sample]:
    for kind, states in counts.work.items():
        for state in get_args(State):
            yield "ari_work_items", states.get(state, 0), kind, state
    for section, count in counts.in_tables.items():
        yield "ari_pages", count, section
    failing = {failing.channel: failing.alerts for failing in counts.failing_channels}
    for channel in get_args(Channel):
        yield "ari_alerts_undelivered", failing.get(channel, 0), channel
    yield "ari_suburbs_listed", counts.suburbs_listed
    yield "ari_suburbs_searched", counts.suburbs_searched
    yield "ari_overrides_active", counts.active_overrides
    yield "ari_quarantined_events", counts.quarantined


def _of_calls(made: Sequence[Row]) -> Iterator[Sample]:
    """Every outcome starts at 0, since Prometheus cannot see a rise from nothing."""
    counts = {(row["budget"], row["kind"], row["outcome"]): row["calls"] for row in made}
    for budget, kind in sorted({labels[:2] for labels in counts}):
        for outcome in (*get_args(Verdict), "lost"):
            yield "ari_calls_total", counts.get((budget, kind, outcome), 0), budget, kind, outcome


async def _of_workers(log: Log) -> list[Sample]:
    consumers = await log.jetstream.consumers_info(LOG_STREAM)
    return [("ari_consumer_lag", c.num_pending, c.name) for c in consumers if c.config.durable_name]
