"""Runs one job, with nothing else up or beside any number of replicas."""

import asyncio
from dataclasses import dataclass

from rich.console import Console

from ari import services
from ari.catching_up import PATIENCE, catch_up
from ari_common.errors import AriError
from ari_common.runtime.database import named_sql
from ari_common.runtime.service import Context, despite_outages, run_until
from ari_common.runtime.settings import Settings
from ari_exporter.export import export
from ari_permits import jobs, limits, outlook, work
from ari_permits.catalog import Catalog
from ari_permits.outlook import Holdup
from ari_quota import service as quota

SQL = named_sql(__package__, "queries.sql")

HOURS_WITHOUT_ASKING = 48
_LOOK_EVERY = 0.2


@dataclass(frozen=True)
class Ended:
    finished: bool
    holdups: list[Holdup]

    def raise_any_problem(self) -> None:
        """A pause that neither the operator nor the portal asked for."""
        if problems := [h for h in self.holdups if h.cause in ("denied", "outage")]:
            raise AriError("\n".join(f"{h.portal} is paused: {h.reason}" for h in problems))


async def start(context: Context, catalog: Catalog, plan: jobs.Plan, *, yes: bool = True) -> None:
    await limits.declare(context, catalog)
    await catch_up(context)
    async with context.database.snapshot() as connection:
        if (events := await jobs.events_to_start(connection, plan)) is None:
            return
        if plan.index and not yes:
            parcels = plan.index.by_portal
            rates = await outlook.rates_of(connection, list(parcels), plan.start.fresh_since)
            _refuse_if_long(rates, plan.index, context.settings)
    for event in events:
        await context.log.append(event)
    await catch_up(context)


async def run(
    context: Context, plan: jobs.Plan, stop: asyncio.Event, *, wait: bool = False
) -> Ended:
    """Until the job is finished, or held up for over a minute. `wait` stays for any holdup."""
    job, is_bulk = plan.start.job, plan.start.kind in ("harvest", "backfill")
    # One who may only read the tables leaves them, and the export, to the services that are up.
    may_write = context.settings.database_url is not None
    exports = may_write and is_bulk
    names = [*(["loader"] if may_write else []), "permits", *(["exporter"] if exports else [])]
    # With no budgets of its own, this quota leaves Domain's limits as `ari up` set them.
    kinds = list(work.PRIORITIES) if is_bulk else work.URGENT_KINDS
    loops = [*quota.loops(context, {}, quota.RunLimits(kinds=kinds))]
    loops += services.loops_of(context, names)
    command = f"permits {plan.start.kind}"
    async with services.recorded_run(context, command, ["quota", *names]) as ending:
        ended = await run_until(loops, lambda: _watch(context, job, stop, wait), patience=PATIENCE)
        if stop.is_set():
            ending.status = "interrupted"
    await catch_up(context)
    if exports and not stop.is_set():
        await despite_outages("The export", lambda: export(context), patience=PATIENCE)
    return ended


async def _watch(context: Context, job: str, stop: asyncio.Event, wait: bool) -> Ended:
    async def look() -> Ended:
        await context.database.stay_connected()
        async with context.database.snapshot() as connection:
            [counts] = await connection.fetch(SQL["progress"], job)
            line.update("{searches:,} searches, {found:,} permits, {read:,} read".format(**counts))
            finished = await connection.fetchval(SQL["is_finished"], job)
            return Ended(finished, await outlook.holdups(connection, job, context.clock()))

    with Console(stderr=True, markup=False).status(job) as line:
        while not stop.is_set():
            ended = await despite_outages("The job", look, patience=PATIENCE)
            if ended.finished or (ended.holdups and not wait):
                return ended
            for holdup in ended.holdups:
                line.update(f"{holdup.portal} is held up: {holdup.cause}")
            await asyncio.sleep(5 if ended.holdups else _LOOK_EVERY)
    return Ended(False, [])


def _refuse_if_long(rates: list[outlook.Rates], index: jobs.Index, settings: Settings) -> None:
    estimate = outlook.estimate(rates, index.by_portal, settings.permits)
    if estimate.hours > HOURS_WITHOUT_ASKING:
        basis = "" if estimate.measured else " That is a guess: `ari permits probe` measures it."
        raise AriError(
            f"{estimate.parcels:,} parcels would take about {estimate.hours:,.0f} hours and "
            f"{estimate.requests:,} requests, which is over {HOURS_WITHOUT_ASKING} hours.{basis}\n"
            "Add --yes to go ahead, or fetch each parcel when it is needed: "
            "`ari permits parcel CATALOG ID`."
        )
