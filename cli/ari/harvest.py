"""One run: harvest until nothing more can be done now, then export."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from pathlib import Path

from msgspec import Struct

from ari import services
from ari.catching_up import PATIENCE, catch_up
from ari.progress import showing_calls
from ari.publishing import export_as_set
from ari.reports import SQL
from ari_common.errors import AriError
from ari_common.model.events.work import RunStatus
from ari_common.runtime.ledger.health import Pause
from ari_common.runtime.service import Context, despite_outages
from ari_enricher import money
from ari_enricher.report import TextCounts, text_counts
from ari_monitor.service import send_due_alerts
from ari_monitor.status import Status, read_status
from ari_processor.importing.history import Import, list_imports
from ari_quota.service import RunLimits
from ari_sources.domain import calls

WAYS_TO_BEGIN = """There is no data yet, and Domain is not set up. Begin in either way:
  With your own files: `ari import agents FILE` or `ari import sales FILE`.
  With Domain: set ARI_DOMAIN_API_KEY, or both ARI_DOMAIN_CLIENT_ID and ARI_DOMAIN_CLIENT_SECRET.
To try ARI with neither, run `ari demo`."""


class Harvest(Struct):
    """`gained` is the change in the tables' pages. `export` is None if none was written."""

    run: str
    outcome: RunStatus
    problem: str | None
    calls: int
    calls_by_budget: dict[str, int]
    gained: dict[str, int]
    texts: TextCounts
    imports: list[Import]
    export: Path | None
    status: Status


async def has_other_work(context: Context) -> bool:
    """Whether there is anything to publish, write about or harvest without Domain."""
    await catch_up(context)
    async with context.database.snapshot() as connection:
        return bool(context.settings.imports or await connection.fetchval(SQL["has_data"]))


async def harvest(
    context: Context,
    command: str,
    stop: asyncio.Event,
    *,
    most_calls: int | None = None,
    show_progress: bool = False,
) -> Harvest:
    run_limits = RunLimits(most_of_each=most_calls)
    loops = services.loops_of(context, services.HARVESTERS, run_limits)
    await catch_up(context)
    before, exported = await read_status(context), False
    start = await context.database.checkpoint(context.log.id)
    async with context.database.snapshot() as connection:
        texts_before = await text_counts(connection)
    async with (
        _alerting(context),
        services.recorded_run(context, command, services.HARVESTERS) as ending,
    ):
        async with showing_calls(context, most_calls) if show_progress else nullcontext():
            await services.until_done(context, loops, stop)
        if stop.is_set():
            ending.status = "interrupted"
        else:
            export_problem = await _try_to_export(context)
            exported = not export_problem
            if problems := [*await _source_problems(context), *export_problem]:
                ending.status, ending.reason = "error", " ".join(problems)
    after = await read_status(context)
    async with context.database.snapshot() as connection:
        made = dict(map(tuple, await connection.fetch(SQL["calls_of_run"], context.run)))
        texts = await text_counts(connection) - texts_before
        imports = await list_imports(connection, after=start)
    return Harvest(
        run=context.run,
        outcome=ending.status,
        problem=ending.reason,
        calls=sum(made.values()),
        calls_by_budget=made,
        gained={name: count - before.in_tables[name] for name, count in after.in_tables.items()},
        texts=texts,
        imports=imports,
        export=context.settings.exports / "current" if exported else None,
        status=after,
    )


@asynccontextmanager
async def _alerting(context: Context) -> AsyncIterator[None]:
    """Alerts go out however the run ends, but after a failure they must not hide it."""

    async def alert() -> None:
        await catch_up(context)
        await send_due_alerts(context)
        await catch_up(context)

    try:
        yield
    except Exception:
        with suppress(Exception):
            await asyncio.wait_for(alert(), PATIENCE)
        raise
    await alert()


async def _try_to_export(context: Context) -> list[str]:
    """What went wrong, if anything. The harvest is safe either way, and is still reported."""
    try:
        await despite_outages("The export", lambda: export_as_set(context), patience=PATIENCE)
    except AriError as error:
        return [str(error)]
    return []


async def _source_problems(context: Context) -> list[str]:
    """Pauses that neither the operator asked for nor a quota explains.

    An outage of the model is not one: its pages have their fallback text meanwhile.
    """
    problems, budgets = [], (await read_status(context)).budgets
    for name in budgets.keys() & services.budgets(context.settings).keys():
        match pause := budgets[name].pause:
            case Pause(cause="denied"):
                problems += [
                    pause.reason,
                    "The backlog is untouched; the next start tries one call.",
                ]
            case Pause(cause="outage") if name == calls.BUDGET:
                problems += [f"Domain seems to be down: {pause.reason}."]
                problems += [f"The next try is at {pause.until:%H:%M} UTC."]
    # Even if no page needed it.
    if (obstacle := money.obstacle(context.settings.model)) and obstacle not in problems:
        problems.append(obstacle)
    return problems
