"""`ari duplicates`, `ari merge` and `ari split`."""

import click

from ari import output
from ari.commands import asynchronous, id_type, json_option, tables
from ari.commands.orders import give, id_argument, kind_argument
from ari.reports import Row
from ari_common.model.commands import core
from ari_common.text import counted
from ari_processor.search import unsure_pairs


@click.command()
@json_option
@asynchronous
async def duplicates(as_json: bool) -> None:
    """List the pairs of records that may be one, with the evidence for and against."""
    async with tables() as (_, connection):
        pairs = await unsure_pairs(connection)
    output.show(pairs, as_json, _describe)


def _describe(pairs: list[Row]) -> None:
    for pair in pairs:
        output.say(f"{pair['kind']} {pair['first']['id']} {pair['second']['id']}", "bold")
        for record in (pair["first"], pair["second"]):
            name = ", ".join(filter(None, (record["name"], record["detail"])))
            output.say(f"  {name} ({record['source']})")
        output.say(f"  For      {', '.join(pair['reasons'])}")
        output.say(f"  Against  {', '.join(pair['doubts'])}\n")
    advice = " Settle each with `ari merge KIND ID ID` or `ari split KIND ID ID`."
    output.say(f"{counted(len(pairs), 'unsure pair')}.{advice if pairs else ''}")


@click.command()
@kind_argument
@click.argument("ids", nargs=2, type=id_type, metavar="ID ID")
@json_option
@asynchronous
async def merge(kind: str, ids: tuple[str, str], as_json: bool) -> None:
    """Make one page of two, whatever the rules say."""
    await give(core.Merge, as_json, kind=kind, ids=ids)


@click.command()
@kind_argument
@id_argument
@click.argument("other", type=id_type, required=False)
@json_option
@asynchronous
async def split(kind: str, id: str, other: str | None, as_json: bool) -> None:
    """Part a record from all that it is or may be linked to, or only from the page OTHER."""
    await give(core.Split, as_json, kind=kind, id=id, other=other)
