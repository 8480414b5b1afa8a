"""`ari review`."""

from collections.abc import Callable, Sequence
from typing import Any, get_args

import click

from ari import output, reviewing
from ari.commands import asynchronous, json_option, tables
from ari.commands.orders import give_all
from ari.reports.review import describe, summary
from ari.reviewing import Filter, Item, Kind
from ari_common.text import counted
from ari_processor.held_sales import DOUBTS

_FILTERS = (
    click.option("--kind", type=click.Choice(get_args(Kind)), help="Only items of this kind."),
    click.option("--doubt", type=click.Choice(list(DOUBTS)), help="Only sales with this in doubt."),
    click.option("--source", help="Only sales from this source."),
    click.option("--rejected", is_flag=True, help="Only sales that were rejected."),
)


def _filtered(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_FILTERS):
        command = option(command)
    return command


def _filter(options: dict[str, Any]) -> Filter:
    only = Filter(**options)
    if only.is_of_sales and not only.admits("sale"):
        raise click.UsageError("--doubt, --source and --rejected are only for sales.")
    return only


@click.group(invoke_without_command=True)
@_filtered
@json_option
@click.pass_context
@asynchronous
async def review(invocation: click.Context, /, as_json: bool, **options: Any) -> None:
    """List all that waits for you: unsure pairs, records kept back, held sales and held text."""
    only = _filter(options)
    if verdict := invocation.invoked_subcommand:
        # Or `--all` would settle more than was meant.
        if only != Filter() or as_json:
            raise click.UsageError(f"Put the options after `{verdict}`.")
        return
    async with tables() as (context, connection):
        items = await reviewing.waiting(connection, context.settings, only)
        if sales := [item.sale for item in items if item.sale]:
            from ari_processor.usual_values import add_usual  # Only now: it is slow to import.

            await add_usual(connection, sales)
    output.show(items, as_json, describe)


def _verdict(name: str, meaning: str) -> None:
    @review.command(name, help=meaning)
    @click.argument("ids", nargs=-1, metavar="[ID]...")
    @click.option("--all", "is_all", is_flag=True, help="All that the filters show.")
    @_filtered
    @click.option("--yes", is_flag=True, help="Do not ask first.")
    @json_option
    @asynchronous
    async def command(
        ids: Sequence[str], is_all: bool, yes: bool, as_json: bool, **options: Any
    ) -> None:
        only, accept = _filter(options), name == "accept"
        if bool(ids) == is_all or (ids and only != Filter()):
            raise click.UsageError("Give either ids, or --all with any filters.")
        if not (items := await _chosen(ids, only, accept)):
            output.show([], as_json, lambda _: output.say(f"There is nothing to {name}."))
            return
        if is_all and not yes:
            click.confirm(f"{name.title()} {summary(items)}?", abort=True, err=True)
        for record in filter(None, (item.taken_for_erased for item in items if accept and not yes)):
            question = f"Erase {record['name']} ({record['id']}) too? This cannot be undone."
            click.confirm(question, abort=True, err=True)
        await give_all(list(reviewing.orders_for(items, accept=accept)), as_json)


async def _chosen(ids: Sequence[str], only: Filter, accept: bool) -> list[Item]:
    async with tables() as (context, connection):
        if ids:
            return await reviewing.named(connection, context.settings, ids)
        shown = await reviewing.waiting(connection, context.settings, only)
    items = [item for item in shown if not reviewing.needs_naming(item, accept=accept)]
    if left := len(shown) - len(items):
        why = "is kept back" + ", or that may be either of two others" * accept
        click.echo(f"Leaving {counted(left, 'pair')}: a record that {why} needs its id.", err=True)
    return items


_verdict("accept", "Merge pairs, count sales and publish text. Then export once.")
_verdict("reject", "Part pairs, leave sales out and discard text. Then export once.")
