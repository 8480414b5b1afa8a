"""The services, and the ways in which commands run them."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace

from ari.catching_up import PATIENCE
from ari_common import text
from ari_common.errors import AriError
from ari_common.model.events.work import Limits, RunEnded, RunStarted, RunStatus
from ari_common.runtime.service import (
    SERVER_ERRORS,
    Context,
    Loop,
    despite_outages,
    first_of,
    run_until,
)
from ari_common.runtime.settings import Settings
from ari_discovery import service as discovery
from ari_enricher import service as enricher
from ari_exporter import service as exporter
from ari_exporter.guard import require_own_folder
from ari_loader import service as loader
from ari_monitor import service as monitor
from ari_permits import service as permits
from ari_processor import service as processor
from ari_quota import service as quota
from ari_quota.service import NO_CALLS, UNLIMITED, RunLimits
from ari_sources.domain import calls

_CHECK_EVERY = 0.1


def budgets(settings: Settings) -> Mapping[str, Limits]:
    """Those that settings define. A portal's comes from its catalog."""
    return {calls.BUDGET: calls.limits(settings)} | enricher.budgets(settings)


def _domain_budget(settings: Settings) -> list[str]:
    return [calls.BUDGET] if settings.domain_is_set_up else []


@dataclass(frozen=True)
class Service:
    """`command_loops` only answer commands. It holds the credentials for `budgets`."""

    loops: Callable[[Context], list[Loop]]
    command_loops: Callable[[Context], list[Loop]] | None = None
    budgets: Callable[[Settings], Collection[str]] = lambda _: ()


SERVICES = {
    "quota": Service(
        lambda context: quota.loops(context, budgets(context.settings)),
        lambda context: quota.loops(context, budgets(context.settings), NO_CALLS),
    ),
    "loader": Service(loader.loops),
    "discovery": Service(discovery.loops, discovery.command_loops, _domain_budget),
    "processor": Service(processor.loops, processor.command_loops, _domain_budget),
    "enricher": Service(enricher.loops, enricher.command_loops, enricher.budgets),
    "permits": Service(permits.loops, permits.command_loops),
    "exporter": Service(exporter.loops),
    "monitor": Service(monitor.loops),
}
HARVESTERS = [name for name in SERVICES if name not in ("exporter", "monitor")]
CALLERS_OF_DOMAIN = {"discovery", "processor"}


@dataclass
class Ending:
    status: RunStatus = "completed"
    reason: str | None = None


@asynccontextmanager
async def recorded_run(
    context: Context, command: str, names: Sequence[str]
) -> AsyncIterator[Ending]:
    context.log.require_access()
    if CALLERS_OF_DOMAIN & {*names}:
        # Before any call: a log that was begun by mistake would spend the day's budget again.
        require_own_folder(context)
    started = RunStarted(
        at=context.clock(),
        run=context.run,
        command=command,
        services=list(names),
        budgets=sorted(
            {budget for name in names for budget in SERVICES[name].budgets(context.settings)}
        ),
        settings=context.settings.without_secrets()
        | {"domain_set_up": context.settings.domain_is_set_up},
    )
    await context.log.append(started)
    ending = Ending()
    try:
        yield ending
    except Exception as error:
        ending = Ending(
            "error", str(error) if isinstance(error, AriError) else type(error).__name__
        )
        raise
    except asyncio.CancelledError:
        ending = Ending("interrupted")
        raise
    finally:
        reason = ending.reason and text.reason(ending.reason)
        ended = RunEnded(at=context.clock(), run=context.run, status=ending.status, reason=reason)
        # Without it the run shows as crashed, which is near enough if NATS is gone.
        with suppress(*SERVER_ERRORS):
            async with asyncio.timeout(2):
                await context.log.append(ended)


def loops_of(
    context: Context, names: Sequence[str], run_limits: RunLimits = UNLIMITED
) -> list[Loop]:
    # Work that is left from when there was a key must wait, and not be given tokens that lapse.
    if CALLERS_OF_DOMAIN & {*names} and not context.settings.domain_is_set_up:
        run_limits = replace(run_limits, most_calls={calls.BUDGET: 0})

    def build(name: str) -> list[Loop]:
        if name == "quota":
            return quota.loops(context, budgets(context.settings), run_limits)
        return SERVICES[name].loops(context)

    return [loop for name in names for loop in build(name)]


async def until_done(context: Context, loops: Sequence[Loop], stop: asyncio.Event) -> None:
    """Runs the loops until all agree, at one position in the log, that nothing is left to do."""

    async def all_done() -> bool:
        await context.database.stay_connected()
        last_seq = await context.log.last_seq()
        for loop in loops:
            if not await loop.is_done(last_seq):
                return False
        return await context.log.last_seq() == last_seq

    async def finish() -> None:
        while not (stop.is_set() or await despite_outages("The run", all_done, patience=PATIENCE)):
            await asyncio.sleep(_CHECK_EVERY)

    await run_until(loops, lambda: first_of(finish(), stop.wait()), patience=PATIENCE)


async def until_stopped(context: Context, loops: Sequence[Loop], stop: asyncio.Event) -> None:
    async def stay_visible() -> None:
        while True:
            await despite_outages("session", context.database.stay_connected, patience=None)
            await asyncio.sleep(1)

    await run_until(loops, lambda: first_of(stay_visible(), stop.wait()), patience=None)
