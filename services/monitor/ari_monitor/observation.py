"""How things stand at one moment: all that the alert rules go by."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Collection
from contextlib import suppress
from datetime import datetime, timedelta

from msgspec import Struct, field

from ari_common.model.events import Event, subject_of
from ari_common.model.events.work import RunEnded, RunStarted
from ari_common.runtime.broker import COMMAND_STREAM
from ari_common.runtime.database import Connection, fetch
from ari_common.runtime.ledger.budget import WINDOW, Budget
from ari_common.runtime.log import Log
from ari_common.runtime.receipts import BackupReceipt, Receipt, last_backup, last_receipt
from ari_common.runtime.service import SERVER_ERRORS, Context
from ari_common.runtime.settings import Settings
from ari_monitor.intake import Intake, read_intake
from ari_monitor.sql import SQL, rows
from ari_sources.domain import calls, forecast

SERVICES = (
    "quota", "loader", "discovery", "processor", "enricher", "permits", "exporter", "monitor"
)  # fmt: skip
# The commands that spend Domain's budget. Others run quota too, but for their own work alone.
HARVESTS = ["run", "up", "serve quota", "demo"]
_LOG_PATIENCE = 3


class Source(Struct, kw_only=True):
    """A budget in its present window. `waiting` are the services with work due on it."""

    budget: Budget
    last_call_at: datetime | None = None
    last_success_at: datetime | None = None
    exhausted_at: datetime | None = None
    waiting: list[str] = []
    highest_cost: int = 0


class Run(Struct, kw_only=True):
    """It `repeats` if the run of its command just before it, that day, ended the same way."""

    id: str
    command: str
    services: list[str]
    status: str
    started_at: datetime
    ended_at: datetime | None = None
    replaced_at: datetime | None = None
    reason: str | None = None
    repeats: bool = False


class Parked(Struct, frozen=True):
    """Of one kind of work that has `ended`, how much is `dead`, and the commonest reason."""

    kind: str
    dead: int
    ended: int
    at: datetime
    reason: str | None = None


class Observation(Struct, kw_only=True):
    """`log_created_at` is when the log was made, or last restored or purged.

    `others_connected` says that some other ARI process is connected. Domain is among the
    `sources` only if it is set up. A kind of work is `parked` twice: in all, and in the last day.
    """

    now: datetime
    log_created_at: datetime
    sources: dict[str, Source]
    runs: list[Run] = []
    last_window_was_idle: bool = False
    last_seq: int = 0
    loaded_seq: int = 0
    directory_seq: int = 0
    database_uptime: float = 0
    others_connected: bool = False
    commands_waiting: int = 0
    first_command: int = 0
    export: Receipt | None = None
    backup: BackupReceipt | None = None
    backup_days: int | None = None
    parked: list[Parked] = []
    intake: Intake = field(default_factory=Intake)

    @property
    def domain(self) -> Source | None:
        return self.sources.get(calls.BUDGET)

    @property
    def services(self) -> list[str]:
        """Without Domain, discovery has nothing to do and is not missed."""
        return [
            name for name in SERVICES if name != "discovery" or self.domain or self.running[name]
        ]

    @property
    def running(self) -> Counter[str]:
        """The replicas of each service."""
        return Counter(name for r in self.runs if r.status == "running" for name in r.services)

    @property
    def is_harvesting(self) -> bool:
        return self._runs_any(HARVESTS)

    @property
    def expects_progress(self) -> bool:
        """Also while Domain's workers stand waiting for a quota that is not there."""
        return self._runs_any([*HARVESTS, "serve discovery", "serve processor"])

    @property
    def loader_lag(self) -> int:
        return max(self.last_seq - self.loaded_seq, 0)

    @property
    def export_is_behind(self) -> bool:
        return self.directory_seq > (self.export.seq if self.export else 0)

    @property
    def export_is_left_behind(self) -> bool:
        """There is a site, and nothing that is running will bring it up to date."""
        will_export = self.is_harvesting or "exporter" in self.running
        return self.export is not None and self.export_is_behind and not will_export

    def _runs_any(self, commands: Collection[str]) -> bool:
        return any(run.status == "running" and run.command in commands for run in self.runs)


async def is_readable(log: Log) -> bool:
    """Being connected is not enough: a node that has lost its majority serves no stream."""
    if log.client.is_connected:
        with suppress(*SERVER_ERRORS):
            await asyncio.wait_for(log.last_seq(), _LOG_PATIENCE)
            return True
    return False


async def is_unused(log: Log) -> bool:
    """Whether it holds nothing but its own creation, and the starts and ends of runs."""
    seq = 1
    while (record := await log.next_on(subject_of("runs"), after=seq)) and record.seq == seq + 1:
        seq = record.seq
    return seq == await log.last_seq()


async def creation_time(log: Log) -> datetime:
    created = await log.last(subject_of("log"))
    assert created
    assert created.event
    return created.event.at


async def is_domain_set_up(connection: Connection, settings: Settings) -> bool:
    """Monitor may be given no secrets, so its settings count only until discovery has run."""
    logged: bool | None = await connection.fetchval(SQL["domain_set_up"])
    return settings.domain_is_set_up if logged is None else logged


async def observe(context: Context, seen_alive: Collection[str] = ()) -> Observation:
    log, now = context.log, context.clock()
    async with context.database.snapshot() as connection:
        [position] = await rows(connection, "position")
        sources = await _sources(context, connection, now)
        runs = await fetch(connection, Run, SQL["runs"], now, list(seen_alive))
        idle = await _last_window_was_idle(connection, sources.get(calls.BUDGET))
        parked = await fetch(connection, Parked, SQL["parked"], now - timedelta(days=1))
        intake = await read_intake(connection)
    # A run that has just ended has no session, and its end may not be in the tables yet.
    async for event in _run_events(log, after=position["seq"]):
        if isinstance(event, RunEnded):
            runs = [run for run in runs if run.id != event.run]
        elif isinstance(event, RunStarted) and event.command in HARVESTS:
            idle = False
    commands = (await log.jetstream.stream_info(COMMAND_STREAM)).state
    return Observation(
        now=now,
        log_created_at=await creation_time(log),
        sources=sources,
        runs=runs,
        last_window_was_idle=idle,
        last_seq=await log.last_seq(),
        loaded_seq=position["seq"],
        directory_seq=position["directory_seq"],
        database_uptime=position["database_uptime"],
        others_connected=position["others_connected"],
        commands_waiting=commands.messages,
        first_command=commands.first_seq,
        export=await last_receipt(log),
        backup=await last_backup(log),
        backup_days=context.settings.monitor.backup_days,
        parked=parked,
        intake=intake,
    )


async def _last_window_was_idle(connection: Connection, domain: Source | None) -> bool:
    if domain is None:
        return False
    end = domain.budget.window_end - WINDOW
    return bool(await connection.fetchval(SQL["window_was_idle"], end - WINDOW, end, HARVESTS))


async def _run_events(log: Log, *, after: int) -> AsyncIterator[Event | None]:
    while record := await log.next_on(subject_of("runs"), after=after):
        yield record.event
        after = record.seq


async def budgets_as_of(
    now: datetime, connection: Connection, settings: Settings
) -> dict[str, Budget]:
    budgets = {calls.BUDGET: await forecast.domain_budget(connection, settings, now)}
    return budgets | {b.name: b.as_of(now) for b in await fetch(connection, Budget, SQL["budgets"])}


async def _sources(context: Context, connection: Connection, now: datetime) -> dict[str, Source]:
    budgets = await budgets_as_of(now, connection, context.settings)
    if not await is_domain_set_up(connection, context.settings):
        del budgets[calls.BUDGET]
    due = {row["budget"]: row for row in await rows(connection, "due", now)}
    sources = {}
    for name, budget in budgets.items():
        [activity] = await rows(connection, "activity", name, budget.window_end - WINDOW)
        source = sources[name] = Source(budget=budget, **activity)
        if name in due:
            source.waiting, source.highest_cost = due[name]["services"], due[name]["cost"]
    return sources
