"""One run: harvest until nothing more can be done now, then export."""

import asyncio
from contextlib import nullcontext
from pathlib import Path

from msgspec import Struct

from ari import services
from ari.progress import showing_calls
from ari.reports import SQL
from ari.reports.status import Status, gather
from ari_common.directory import calls, forecast
from ari_common.events.work import RunStatus
from ari_common.service import Context, despite_outages
from ari_exporter.export import export
from ari_quota.service import Restraint


class Harvest(Struct):
    """`gained` is the change in published pages. `export` is None if the run was interrupted."""

    run: str
    outcome: RunStatus
    problem: str | None
    calls: int
    gained: dict[str, int]
    export: Path | None
    status: Status


async def harvest(
    context: Context,
    command: str,
    stop: asyncio.Event,
    *,
    most_calls: int | None = None,
    show_progress: bool = False,
) -> Harvest:
    restraint = Restraint({} if most_calls is None else {calls.BUDGET: most_calls})
    loops = services.loops_of(context, services.HARVESTERS, restraint)
    await services.catch_up(context)
    before = await gather(context)
    async with services.recorded_run(context, command, services.HARVESTERS) as ending:
        async with showing_calls(context, most_calls) if show_progress else nullcontext():
            await services.until_done(context, loops, stop)
        if stop.is_set():
            ending.status = "interrupted"
        else:
            await despite_outages("The export", lambda: export(context), patience=services.PATIENCE)
            if problem := await _source_problem(context):
                ending.status, ending.reason = "error", problem
    await services.catch_up(context)
    after = await gather(context)
    async with context.database.snapshot() as connection:
        made = await connection.fetchval(SQL["calls_of_run"], context.run)
    return Harvest(
        run=context.run,
        outcome=ending.status,
        problem=ending.reason,
        calls=made,
        gained={name: count - before.published[name] for name, count in after.published.items()},
        export=None if ending.status == "interrupted" else context.settings.exports / "current",
        status=after,
    )


async def _source_problem(context: Context) -> str | None:
    """A pause that neither the operator asked for nor the quota explains."""
    now = context.clock()
    async with context.database.snapshot() as connection:
        budget = await forecast.domain_budget(connection, context.settings, now)
    match pause := budget.health.pause(now):
        case None:
            return None
        case _ if pause.cause == "denied":
            return f"{pause.reason} The backlog is untouched; the next start tries with one call."
        case _ if pause.cause == "outage":
            return f"Domain seems to be down: {pause.reason}. Next try: {pause.until:%H:%M} UTC."
    return None
