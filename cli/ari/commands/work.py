"""`ari work`."""

from collections.abc import Callable
from typing import Any, get_args

import click

from ari import output
from ari.commands import asynchronous, json_option, tables
from ari.commands.orders import give
from ari.reports import Row, rows
from ari_common.errors import AriError
from ari_common.model.commands import core
from ari_common.model.events.work import State

_RETRYABLE = ["pending", "retry", "skipped", "failed", "abandoned"]

kind_option = click.option("--kind", help="Such as locate, search, agency, listings or agent.")
matching_option = click.option("--matching", help="Only work whose reason holds this text.")


def _filters(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        json_option,
        click.option("--all", is_flag=True, help="All the work that it can apply to."),
        matching_option,
        click.option("--state", type=click.Choice(_RETRYABLE)),
        kind_option,
        click.argument("keys", nargs=-1),
    ):
        command = option(command)
    return command


@click.group()
def work() -> None:
    """Each piece of work has a key, such as agency:123."""


@work.command("list")
@kind_option
@click.option("--state", "states", multiple=True, type=click.Choice(get_args(State)))
@click.option("--dead", is_flag=True, help="Only failed and abandoned work.")
@matching_option
@click.option(
    "--limit", type=click.IntRange(0), default=100, show_default=True, help="0: no limit."
)
@json_option
@asynchronous
async def list_work(
    kind: str | None,
    states: tuple[str, ...],
    dead: bool,
    matching: str | None,
    limit: int,
    as_json: bool,
) -> None:
    """List work: what is parked first, then what is open, by priority."""
    states += ("failed", "abandoned") if dead else ()
    async with tables() as (_, connection):
        found = await rows(connection, "work", kind, states or None, matching or "", limit or None)
    total = found[0]["matches"] if found else 0
    found = [{name: value for name, value in row.items() if name != "matches"} for row in found]
    columns = ["key", "state", "priority", "attempts", "updated_at", "reason"]
    output.show(found, as_json, lambda _: output.records(found, columns, empty="No work matches."))
    if total > len(found):
        click.echo(f"{len(found):,} of {total:,} shown. --limit 0 shows all.", err=True)


@work.command()
@click.argument("key")
@json_option
@asynchronous
async def show(key: str, as_json: bool) -> None:
    """Show one piece of work, and every call made for it."""
    async with tables() as (_, connection):
        found, calls = (
            await rows(connection, "work_item", key),
            await rows(connection, "calls", key),
        )
    if not found:
        raise AriError(f"There is no work called {key}. `ari work list` shows the keys.")

    def describe(item: Row) -> None:
        for name in found[0]:
            output.say(f"{name:12}{output.cell_text(item[name])}")
        output.say()
        columns = ["at", "run", "endpoint", "status", "state", "reason"]
        output.records(calls, columns, empty="No call has been made for it.")

    output.show(found[0] | {"calls": calls}, as_json, describe)


@work.command()
@_filters
@asynchronous
async def retry(as_json: bool, **wanted: Any) -> None:
    """Queue failed or abandoned work again. Skipped work comes back by key or by --state."""
    await give(core.Retry, as_json, **wanted)


@work.command()
@_filters
@asynchronous
async def skip(as_json: bool, **wanted: Any) -> None:
    """Set work aside until it is retried or overridden."""
    await give(core.Skip, as_json, **wanted)
