"""`ari demo`: the real pipeline against the sandbox, one pretend day each time."""

import shlex
import sys
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta

import click
from msgspec import structs

from ari import output
from ari.catching_up import catch_up
from ari.commands import asynchronous, configured, json_option, stop_on_signal
from ari.commands.running import describe
from ari.harvest import Harvest, harvest
from ari.reports import SQL
from ari.session import session
from ari_common.clock import ShiftedClock, system_clock
from ari_common.errors import AriError
from ari_common.runtime.service import Context
from ari_common.runtime.settings import Settings
from ari_common.runtime.settings.export import ExportSettings
from ari_common.secrets import Secret
from ari_discovery.suburb_list import all_suburbs
from ari_sandbox.domain import DomainSandbox, World
from ari_sources.domain.first_suburbs import built_in

# Well clear of the reset, so that a demo spends one day's budget and not two.
_MORNING = time(1, tzinfo=UTC)


@click.command()
@click.option("--permits", is_flag=True, help="Harvest an invented county's permits instead.")
@json_option
@asynchronous
async def demo(permits: bool, as_json: bool) -> None:
    """Harvest one day's budget from the sandbox, and export it. All the data is invented.

    It has a home of its own, and never touches your servers, key or export. Each run is a day
    later than the last.
    """
    if permits:
        await _demo_permits(as_json)
        return
    clock = ShiftedClock(datetime.combine(system_clock().date(), _MORNING))
    stop = stop_on_signal()
    async with session(_own_settings(configured()), clock) as context:
        day = await _begin_next_day(context, clock)
        if not as_json:
            output.say(f"ARI demo, day {day}. Every agency, agent and sale is invented.\n", "bold")
        sandbox = DomainSandbox(
            await _world(context), clock=clock, daily_limit=context.settings.domain_daily_limit
        )
        async with sandbox.serving() as url:
            settings = structs.replace(
                context.settings, domain_api_url=url, domain_api_key=Secret(sandbox.api_key or "")
            )
            result = await harvest(
                replace(context, settings=settings), "demo", stop, show_progress=True
            )
    output.show(result, as_json, lambda result: _describe(result, context.settings))
    if result.problem:
        raise AriError(result.problem)


async def _demo_permits(as_json: bool) -> None:
    from ari.permits import demo as permits_demo

    settings = Settings(home=configured().home / "demo-permits")
    if not as_json:
        output.say("ARI permits demo. The county, its portals and its people are invented.", "bold")
    async with session(settings) as context:
        shown = await permits_demo.run(context, stop_on_signal(), quietly=as_json)
    in_demo = _in_home(settings)
    next_steps = {
        "Browse the permits": f"{in_demo} site --serve",
        "See where the jobs stand": f"{in_demo} permits status",
        "Write a job as files": f"{in_demo} permits dump {shown.harvest.job}",
        "Start on a real county": f"{_program()} permits probe CATALOG --parcel ID",
    }
    output.show(shown, as_json, lambda _: _suggest(next_steps))


def _own_settings(users: Settings) -> Settings:
    return Settings(
        home=users.home / "demo",
        depth=users.depth,
        domain_daily_limit=users.domain_daily_limit,
        domain_reserve=0,
        export=ExportSettings(base_url=users.export.base_url),
    )


async def _begin_next_day(context: Context, clock: ShiftedClock) -> int:
    await catch_up(context)
    async with context.database.snapshot() as connection:
        days, last_started = (await connection.fetch(SQL["demo_days"]))[0]
    if last_started:
        tomorrow = datetime.combine(last_started.date() + timedelta(days=1), _MORNING)
        clock.advance(max(tomorrow - clock(), timedelta(0)))
    return int(days) + 1


async def _world(context: Context) -> World:
    async with context.database.snapshot() as connection:
        suburbs = await all_suburbs(connection) or built_in()
    places = [(suburb.name, suburb.state, suburb.postcode or "") for suburb in suburbs]
    return World(suburbs=places, varied=True, shared_agencies=2, today=context.clock().date())


def _describe(result: Harvest, settings: Settings) -> None:
    describe(result)
    ari, in_demo = _program(), _in_home(settings)
    _suggest(
        {
            "Browse the directory": f"{in_demo} site --serve",
            "Go on to the next day": f"{ari} demo",
            "See the budget and the work": f"{in_demo} status",
            "Have a suburb fetched first": f"{in_demo} override --suburb Manly",
            "See building permits": f"{ari} demo --permits",
            "Start on the real thing": f"ARI_DOMAIN_API_KEY=... {ari} run --max-calls 20",
        }
    )


def _program() -> str:
    return shlex.quote(sys.argv[0]) if sys.argv[0].endswith("ari") else "ari"


def _in_home(settings: Settings) -> str:
    return f"ARI_HOME={shlex.quote(str(settings.home))} {_program()}"


def _suggest(steps: dict[str, str]) -> None:
    output.say("\nTry next", "bold")
    for what, how in steps.items():
        output.say(f"  {what:29}{how}")
