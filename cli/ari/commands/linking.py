"""`ari duplicates`, `ari merge` and `ari split`."""

import click

from ari import output
from ari.commands import asynchronous, id_type, json_option, tables
from ari.commands.orders import give
from ari.reports import Row
from ari.reports.review import describe_evidence, pair_title
from ari_common.model.commands import core
from ari_common.text import counted
from ari_processor.search import unsure_pairs

kind_argument = click.argument("kind", type=click.Choice(["agent", "agency", "sale"]))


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
        output.say(pair_title(pair), "bold")
        describe_evidence(pair)
        output.say()
    advice = " Settle each with `ari merge KIND ID ID` or `ari split KIND ID ID`."
    output.say(f"{counted(len(pairs), 'unsure pair')}.{advice if pairs else ''}")


@click.command()
@kind_argument
@click.argument("ids", nargs=-1, required=True, metavar="ID ID...")
@json_option
@asynchronous
async def merge(kind: str, ids: tuple[str, ...], as_json: bool) -> None:
    """Make one page of two or more, whatever the rules say."""
    if len(ids) < 2:
        raise click.UsageError("Give two or more ids.")
    await give(core.Merge, as_json, kind=kind, ids=[_id(kind, id) for id in ids])


@click.command()
@kind_argument
@click.argument("id")
@click.argument("other", required=False)
@json_option
@asynchronous
async def split(kind: str, id: str, other: str | None, as_json: bool) -> None:
    """Undo a merge, or part a record from all that it may be, or only from the page OTHER."""
    await give(core.Split, as_json, kind=kind, id=_id(kind, id), other=other and _id(kind, other))


def _id(kind: str, given: str) -> str:
    """A sale's id may be any text."""
    return given if kind == "sale" else str(id_type.convert(given, None, None))
