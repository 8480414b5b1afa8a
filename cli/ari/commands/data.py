"""`ari suburbs` and `ari rebuild`."""

from functools import partial
from pathlib import Path

import click

from ari import output, progress
from ari.commands import asynchronous, configured, existing_file, json_option, tables
from ari.commands.orders import give, reason_option
from ari.session import session
from ari_common.model.commands.core import Unlist
from ari_common.model.places import state_code
from ari_common.runtime.service import Context
from ari_common.text import counted
from ari_discovery.choosing import select
from ari_discovery.suburb_list import overview
from ari_loader import rebuild as rebuilding
from ari_loader.service import require_whole_log


@click.group()
def suburbs() -> None:
    """The list of suburbs to harvest."""


def _states(_ctx: click.Context, _param: click.Parameter, given: tuple[str, ...]) -> set[str]:
    names = [name for value in given for name in value.split(",")]
    if unknown := [name for name in names if not state_code(name)]:
        raise click.BadParameter(f"{unknown[0]} is not an Australian state or territory.")
    return {state_code(name) or "" for name in names}


@suburbs.command("import")
@click.argument("file", type=existing_file)
@click.option("--state", "states", multiple=True, callback=_states, help="Only these states.")
@click.option("--limit", type=click.IntRange(1), help="Only this many, the most valuable.")
@click.option("--encoding", default="utf-8-sig", help="The file's encoding, if not UTF-8.")
@json_option
@asynchronous
async def import_suburbs(
    file: Path, states: set[str], limit: int | None, encoding: str, as_json: bool
) -> None:
    """Add the suburbs in a CSV file or a workbook. Importing again changes only what differs."""
    from ari.suburb_lists import import_list  # Only now, since it is slow to import.

    await import_list(file, encoding, partial(select, states=states, limit=limit), as_json)


@suburbs.command("list")
@click.option("--state", "states", multiple=True, callback=_states, help="Only these states.")
@json_option
@asynchronous
async def list_suburbs(states: set[str], as_json: bool) -> None:
    """List every suburb that ARI knows, with where it came from and how its search stands."""
    async with tables() as (_, connection):
        found = await overview(connection, states)
    columns = ["id", "name", "state", "population", "origin", "status", "agencies"]
    empty = "None. `ari suburbs import` adds some."
    output.show(found, as_json, lambda _: output.records(found, columns, empty=empty))


@suburbs.command()
@click.argument("names", nargs=-1, required=True, metavar="SUBURB...")
@reason_option
@json_option
@asynchronous
async def remove(names: tuple[str, ...], reason: str | None, as_json: bool) -> None:
    """Stop harvesting and publishing suburbs, such as "Richmond VIC". An import puts them back."""
    await give(Unlist, as_json, suburbs=names, reason=reason)


@click.command()
@click.option("--force", is_flag=True, help="Even if the tables hold what the log has lost.")
@json_option
@asynchronous
async def rebuild(force: bool, as_json: bool) -> None:
    """Replay the log into new tables and swap them in. Safe while ARI runs; makes no call."""
    async with session(configured()) as context:
        if not force:
            await require_whole_log(context)
        last_seq = await rebuild_tables(context)
    message = f"Rebuilt the tables from {counted(last_seq, 'event')}."
    output.show({"events": last_seq}, as_json, lambda _: output.say(message))


async def rebuild_tables(context: Context) -> int:
    with progress.showing("Events") as update:
        return await rebuilding.rebuild(context.log, context.settings, update)
