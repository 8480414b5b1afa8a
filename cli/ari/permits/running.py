"""Runs one job, with nothing else up or beside any number of replicas."""

import asyncio

from rich.console import Console

from ari import services
from ari.catching_up import PATIENCE, catch_up, link_records, may_load
from ari.publishing import export_as_set
from ari_common.errors import AriError
from ari_common.runtime.service import Context, despite_outages, run_until
from ari_permits import estimates, jobs, limits, work
from ari_permits.catalog import Catalog
from ari_permits.estimates import HOURS_WITHOUT_ASKING, Estimate
from ari_permits.progress import Progress, progress_of
from ari_quota import service as quota

_POLL_SECONDS = 0.2


async def start(context: Context, catalog: Catalog, plan: jobs.Plan, *, yes: bool = True) -> None:
    await limits.declare(context, catalog)
    await catch_up(context)
    async with context.database.snapshot() as connection:
        if (events := await jobs.events_to_start(connection, plan)) is None:
            return
        if not yes:
            _refuse_if_long(await estimates.of_plan(connection, plan, context.settings.permits))
    for event in events:
        await context.log.append(event)
    await catch_up(context)


async def run(
    context: Context, plan: jobs.Plan, stop: asyncio.Event, *, wait: bool = False
) -> Progress:
    """Until the job is finished, or delayed by over a minute. `wait` stays through any delay."""
    job, kind = plan.start.job, plan.start.kind
    may_write = may_load(context)
    exports = may_write and not work.is_urgent(kind)
    names = [*(["loader"] if may_write else []), "permits", *(["exporter"] if exports else [])]
    # With no budgets of its own, this quota leaves Domain's limits as `ari up` set them.
    loops = [*quota.loops(context, {}, quota.RunLimits(kinds=work.kinds_for(kind)))]
    loops += services.loops_of(context, names)
    async with services.recorded_run(context, f"permits {kind}", ["quota", *names]) as ending:
        # This start lifts a pause that our own settings caused, and the watch must see that.
        await catch_up(context)
        ended = await run_until(loops, lambda: _watch(context, job, stop, wait), patience=PATIENCE)
        if stop.is_set():
            ending.status = "interrupted"
    await catch_up(context)
    if exports and not stop.is_set():
        await link_records(context)
        await despite_outages("The export", lambda: export_as_set(context), patience=PATIENCE)
    return ended


async def _watch(context: Context, job: str, stop: asyncio.Event, wait: bool) -> Progress:
    async def poll() -> Progress:
        await context.database.stay_connected()
        async with context.database.snapshot() as connection:
            return await progress_of(connection, job, context.clock())

    with Console(stderr=True, markup=False).status(job) as line:
        while not stop.is_set():
            so_far = await despite_outages("The job", poll, patience=PATIENCE)
            if so_far.finished or (so_far.delays and not wait):
                return so_far
            line.update(
                f"{so_far.searches:,} searches, {so_far.found:,} permits, {so_far.read:,} read"
            )
            for delay in so_far.delays:
                line.update(f"{delay.portal} is held up: {delay.cause}")
            await asyncio.sleep(5 if so_far.delays else _POLL_SECONDS)
    return Progress()


def _refuse_if_long(estimate: Estimate) -> None:
    if estimate.needs_consent:
        basis = "" if estimate.measured else " That is a guess: `ari permits probe` measures it."
        raise AriError(
            f"{estimate.parcels:,} parcels would take about {estimate.hours:,.0f} hours and "
            f"{estimate.requests:,} requests, which is over {HOURS_WITHOUT_ASKING} hours.{basis}\n"
            "Add --yes to go ahead, or fetch each parcel when it is needed: "
            "`ari permits parcel CATALOG ID`."
        )
