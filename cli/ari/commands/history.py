"""`ari imports` and `ari sources`."""

import click

from ari import output
from ari.commands import asynchronous, configured, json_option, tables
from ari.commands.backups import remove_source
from ari.commands.orders import give
from ari.reports import history
from ari_common.errors import AriError
from ari_common.model.commands.core import Undo
from ari_common.model.sources import OWN
from ari_processor.importing.history import list_imports
from ari_processor.sources import list_sources


@click.group(invoke_without_command=True)
@click.option("--limit", type=click.IntRange(1, 10**9), help="Only the newest.")
@json_option
@click.pass_context
@asynchronous
async def imports(invocation: click.Context, /, limit: int | None, as_json: bool) -> None:
    """List each import with its files, counts and problems, newest first."""
    if invocation.invoked_subcommand is None:
        async with tables() as (_, connection):
            found = await list_imports(connection, limit)
        output.show(found, as_json, history.describe_imports)


@imports.command()
@click.argument("id")
@click.confirmation_option(prompt="Take back all that it added, changed and retired?")
@json_option
@asynchronous
async def undo(id: str, as_json: bool) -> None:
    """Take back a source's newest import. Other sources' imports and all orders stay."""
    await give(Undo, as_json, id=id)


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
@asynchronous
async def sources(invocation: click.Context, /, as_json: bool) -> None:
    """List each source with its records, its credit and when it last changed."""
    if invocation.invoked_subcommand is None:
        async with tables() as (_, connection):
            found = await list_sources(connection)
        output.show(found, as_json, history.describe_sources)


@sources.command()
@click.argument("name")
@click.confirmation_option(prompt="Remove everything that came from it? This cannot be undone.")
@json_option
@asynchronous
async def remove(name: str, as_json: bool) -> None:
    """Remove a source's records, its credit and any text written from them. Stop ARI first."""
    watched = (
        w for w in configured().imports if w.kind in ("agents", "sales", "listings") or w.source
    )
    if any((watch.source or OWN) == name for watch in watched):
        raise AriError(f"[[imports]] would bring {name} back. Take it out of ari.toml first.")
    await remove_source(name, as_json)
