"""`ari sales`."""

import click

from ari import output
from ari.commands import asynchronous, json_option, tables
from ari.commands.orders import give, reason_option
from ari_common.model.commands import core
from ari_processor.sales import find_sales


@click.group()
def sales() -> None:
    """Single sales, each with an id that all its reports share."""


@sales.command("list")
@click.argument("words", nargs=-1)
@click.option("--limit", type=click.IntRange(1, 10**9), default=50, show_default=True)
@json_option
@asynchronous
async def list_sales(words: tuple[str, ...], limit: int, as_json: bool) -> None:
    """List sales by address, suburb, agency or id, newest first, whether published or not."""
    async with tables() as (_, connection):
        found = await find_sales(connection, " ".join(words), limit + 1)
    shown = found[:limit]
    columns = ["id", "sold_date", "address", "suburb", "price", "agency", "source", "excluded"]
    output.show(shown, as_json, lambda _: output.records(shown, columns, empty="No sale matches."))
    if len(found) > limit:
        click.echo("More match. Add a word, or raise --limit.", err=True)


@sales.command()
@click.argument("id")
@reason_option
@json_option
@asynchronous
async def exclude(id: str, reason: str | None, as_json: bool) -> None:
    """Leave a wrong sale out of every figure and list, whichever sources report it."""
    await give(core.Exclude, as_json, sale=id, reason=reason)


@sales.command()
@click.argument("id")
@reason_option
@json_option
@asynchronous
async def include(id: str, reason: str | None, as_json: bool) -> None:
    """Put back a sale that was left out."""
    await give(core.Include, as_json, sale=id, reason=reason)
