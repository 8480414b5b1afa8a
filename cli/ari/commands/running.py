"""`ari run`, `ari up` and `ari serve`."""

from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress

import click

from ari import output, services
from ari.commands import asynchronous, configured, json_option, stop_on_signal
from ari.harvest import WAYS_TO_BEGIN, Harvest, harvest, has_other_work
from ari.publishing import make_usual_folder
from ari.reports import history, status
from ari.session import session
from ari_common.clock import system_clock
from ari_common.errors import AriError
from ari_common.runtime.service import SERVER_ERRORS, Context, first_of
from ari_common.runtime.settings import Settings
from ari_common.text import counted
from ari_sources.domain.credentials import credentials_from


@click.command()
@click.option(
    "--max-calls",
    type=click.IntRange(0),
    help="The most calls on each budget: Domain, the model and every portal.",
)
@json_option
@asynchronous
async def run(max_calls: int | None, as_json: bool) -> None:
    """Harvest until nothing more can be done now, export, and exit. Safe to run at any time."""
    settings = configured()
    _check_credentials(settings)
    stop = stop_on_signal()
    async with session(settings) as context:
        await _note_missing_key(context, needs_other_work=True)
        result = await harvest(context, "run", stop, most_calls=max_calls, show_progress=True)
    output.show(result, as_json, describe)
    if result.problem:
        raise AriError(result.problem)


@click.command()
@asynchronous
async def up() -> None:
    """Run every service until stopped, spending each day's budget as it comes."""
    await _stay_up("up", list(services.SERVICES))


@click.command()
@click.argument("name", type=click.Choice(list(services.SERVICES)))
@asynchronous
async def serve(name: str) -> None:
    """Run one service until stopped. Any number of replicas of each may run."""
    await _stay_up(f"serve {name}", [name])


async def _stay_up(command: str, names: Sequence[str]) -> None:
    from ari import health  # Only now, since its web server is slow to import.

    settings = configured("info")
    calls_domain = not services.CALLERS_OF_DOMAIN.isdisjoint(names)
    if calls_domain:
        _check_credentials(settings)
    stop = stop_on_signal()
    async with AsyncExitStack() as held:
        state = health.Health()
        if settings.health_port:
            await held.enter_async_context(health.serving(state, settings))
        opening = held.enter_async_context(session(settings, patience=None))
        context = await first_of(opening, stop.wait())
        if not isinstance(context, Context):
            return
        if calls_domain:
            await _note_missing_key(context, needs_other_work=command == "up")
        state.context, state.loops = context, services.loops_of(context, names)
        async with services.recorded_run(context, command, names) as ending:
            if "exporter" in names:
                with suppress(*SERVER_ERRORS):
                    await make_usual_folder(context)
            await services.until_stopped(context, state.loops, stop)
            ending.status = "interrupted"


def _check_credentials(settings: Settings) -> None:
    if settings.domain_is_set_up:
        credentials_from(settings, system_clock)


async def _note_missing_key(context: Context, *, needs_other_work: bool) -> None:
    if context.settings.domain_is_set_up:
        return
    if needs_other_work and not await has_other_work(context):
        raise AriError(WAYS_TO_BEGIN)
    click.echo("Domain is not set up, so nothing is fetched from it.", err=True)


def describe(result: Harvest) -> None:
    if result.imports:
        history.describe_imports(result.imports)
    made = counted(result.calls, "call")
    if len(result.calls_by_budget) > 1:
        made += f" ({', '.join(f'{name} {n:,}' for name, n in result.calls_by_budget.items())})"
    gained = status.pages(result.gained)
    verb = "Interrupted after" if result.outcome == "interrupted" else "Made"
    output.say(f"{verb} {made}" + (f", and gained {gained}." if result.calls else "."), "bold")
    status.describe_briefly(result.status)
    if result.texts.written or result.texts.held:
        wrote = f"Wrote {counted(result.texts.written, 'page')} and held {result.texts.held:,}."
        output.say(f"Text       {wrote}" + " See `ari content review`." * bool(result.texts.held))
    if result.export:
        output.say(f"Export     {result.export}")
