"""Reports. None of them makes a call or adds to the log."""

import click

from ari import output, unfinished
from ari.catching_up import catch_up
from ari.commands import asynchronous, configured, id_type, json_option, tables
from ari.reports import explanation, rows
from ari.reports.plan import describe as describe_plan
from ari.reports.status import describe as describe_status
from ari.session import session
from ari_discovery.plan import forecast_harvest
from ari_loader.service import is_level
from ari_monitor.health import Concern
from ari_monitor.status import read_status
from ari_processor import search
from ari_processor.edits import standing_edits
from ari_processor.explanation import gather


@click.command()
@json_option
@asynchronous
async def status(as_json: bool) -> None:
    """Show the budget, the work by kind and state, what is published, and the loader's lag."""
    async with session(configured()) as context:
        # Not level with the log: the lag is part of the report.
        if context.log.is_accessible and not await is_level(context, 1):
            await catch_up(context)
        report = await read_status(context)
        problem = await unfinished.awaited_export(context.log, context.settings)
    if problem and (health := report.health):
        health.level, health.headline = "bad", "ARI needs you"
        health.concerns.insert(0, Concern("bad", "The export is out of date", problem))
    output.show(report, as_json, describe_status)


@click.command()
@click.option("--daily-limit", type=click.IntRange(1), multiple=True, help="Another limit to try.")
@json_option
@asynchronous
async def plan(daily_limit: tuple[int, ...], as_json: bool) -> None:
    """Estimate the calls and days left at each depth, from the averages so far. Spends nothing."""
    async with tables() as (context, connection):
        report = await forecast_harvest(context, connection, daily_limit)
    output.show(report, as_json, describe_plan)


@click.command()
@click.option("--limit", type=click.IntRange(1), default=20, show_default=True)
@json_option
@asynchronous
async def runs(limit: int, as_json: bool) -> None:
    """List the runs, newest first, each with the last work that it took up."""
    async with tables() as (_, connection):
        found = await rows(connection, "runs", limit)
    columns = ["id", "command", "started_at", "ended_at", "status", "calls", "stopped_at", "reason"]
    output.show(found, as_json, lambda _: output.records(found, columns, empty="No run yet."))


@click.command()
@click.argument("words", nargs=-1, required=True)
@json_option
@asynchronous
async def find(words: tuple[str, ...], as_json: bool) -> None:
    """Find agents and agencies, published or not, by name, email, id or page URL."""
    async with tables() as (_, connection):
        found = await search.find(connection, " ".join(words))
    columns = ["kind", "id", "name", "agency", "status", "page"]
    output.show(found, as_json, lambda _: output.records(found, columns, empty="Nobody matches."))


@click.command()
@click.argument("kind", type=click.Choice(["agent", "agency"]))
@click.argument("id", type=id_type)
@json_option
@asynchronous
async def explain(kind: str, id: str, as_json: bool) -> None:
    """Show each field's source, time and event, and the values that it beat."""
    async with tables() as (_, connection):
        report = await gather(connection, kind, id)
    output.show(report, as_json, explanation.describe)


@click.command()
@click.option(
    "--only",
    multiple=True,
    type=click.Choice(["correction", "hide", "erasure", "exclusion"]),
    help="Only edits of this sort.",
)
@json_option
@asynchronous
async def edits(only: tuple[str, ...], as_json: bool) -> None:
    """List the corrections, hides, erasures and exclusions in force, with dates and reasons."""
    async with tables() as (_, connection):
        found = await standing_edits(connection, only)
    shown = [
        edit | {"date": edit["at"], "change": edit["field"] and f"{edit['field']}={edit['value']}"}
        for edit in found
    ]
    columns = ["date", "edit", "kind", "id", "name", "change", "reason"]
    output.show(found, as_json, lambda _: output.records(shown, columns, empty="None is in force."))
