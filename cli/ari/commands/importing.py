"""`ari import`, `ari seed` and `ari sources`."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import click
import msgspec

from ari import export_folder, output, progress
from ari.catching_up import catch_up, link_records
from ari.commands import asynchronous, configured, existing_file, json_option, tables
from ari.commands.backups import remove_source
from ari.commands.export import describe_export
from ari.reports import imports
from ari.reports.status import pages
from ari.session import session
from ari_common import text
from ari_common.model.places import state_code
from ari_common.model.sources import SEED, checked_name
from ari_common.runtime.service import Context
from ari_exporter.export import export
from ari_processor.importing.aftermath import complete_report
from ari_processor.importing.importer import ImportOptions, run_import
from ari_processor.importing.readers import READERS
from ari_processor.importing.staging import Staged
from ari_processor.search import unsure_pairs
from ari_processor.sources import list_sources
from ari_sources import seeds
from ari_sources.domain.first_suburbs import built_in
from ari_sources.files.reading import FileReader, ReadOptions


def _columns(_ctx: click.Context, _param: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    if not all("=" in choice for choice in given):
        raise click.BadParameter("Give it as FIELD=HEADER, such as address=Location.")
    return dict(choice.split("=", 1) for choice in given)


column_option = click.option(
    "--column",
    "columns",
    multiple=True,
    callback=_columns,
    metavar="FIELD=HEADER",
    help="The column that holds a field.",
)
dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Show how it is read, and store nothing."
)


def _offices(_ctx: click.Context, _param: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    pairs = [[text.one_line(part) for part in choice.split("=", 1)] for choice in given]
    if not all(len(pair) == 2 and all(pair) for pair in pairs):
        raise click.BadParameter('Give it as CODE=NAME, such as GUMTRE="Gum Tree Realty".')
    return {code.upper(): name for code, name in pairs}


def _state(_ctx: click.Context, _param: click.Parameter, given: str | None) -> str | None:
    if given and not state_code(given):
        raise click.BadParameter(f"{given} is not an Australian state or territory.")
    return given and state_code(given)


def _url(_ctx: click.Context, _param: click.Parameter, given: str | None) -> str | None:
    if given and not text.web_url(given):
        raise click.BadParameter("Give an http or https address.")
    return given and text.web_url(given)


_AGENCY = click.Option(
    ["--agency", "offices"],
    multiple=True,
    callback=_offices,
    metavar="CODE=NAME",
    help="The name of the office with this code. Needed once.",
)
_MIN_CONFIDENCE = click.Option(
    ["--min-confidence"],
    type=click.FloatRange(0, 1),
    default=ReadOptions().min_confidence,
    show_default=True,
    metavar="NUMBER",
    help="Leave out places that Overture is less sure exist.",
)


def _command_for(kind: str, reader: FileReader) -> click.Command:
    usual_source = "its publisher's" if reader.is_open_data else reader.source

    @click.command(kind, help=reader.summary)
    @click.argument(
        "files", nargs=-1, type=click.Path(exists=True, path_type=Path), metavar="FILE..."
    )
    @click.option("--source", help=f"Whose data it is, if not {usual_source}.")
    @column_option
    @click.option("--state", callback=_state, help="The state of suburbs that are given with none.")
    @click.option("--encoding", default="utf-8-sig", help="The file's encoding, if not UTF-8.")
    @click.option("--credit", "text", help="How pages acknowledge the source.")
    @click.option("--credit-url", "url", callback=_url, help="Where that credit links to.")
    @click.option("--licence", help="The source's licence, which pages show too.")
    @dry_run_option
    @click.option("--replace", is_flag=True, help="Retire the source's records that are not in it.")
    @json_option
    @asynchronous
    async def command(
        files: Sequence[Path],
        source: str | None,
        dry_run: bool,
        replace: bool,
        as_json: bool,
        **given: Any,
    ) -> None:
        settings, offices = configured(), given.get("offices", {})
        if not (files or offices):
            raise click.UsageError("Name at least one file.")
        credit = {
            name: text.one_line(given[name]) for name in ("text", "url", "licence") if given[name]
        }
        options = ImportOptions(kind=kind, dry_run=dry_run, replace=replace, credit=credit)
        with closing(Staged(reader, source and checked_name(source), offices)) as staged:
            with progress.showing("Rows") as update:
                staged.read(
                    files, msgspec.convert(given, ReadOptions), lambda rows: update(rows, None)
                )
            async with session(settings) as context:
                report = await run_import(context, staged, options, partial(catch_up, context))
                try:
                    if not dry_run:
                        await link_import(context, staged)
                finally:
                    output.show(report, as_json, imports.describe)
                if not dry_run:
                    await publish(context, quietly=as_json)

    if reader.is_feed:
        command.params.insert(1, _AGENCY)
    if reader.has_confidence:
        command.params.insert(1, _MIN_CONFIDENCE)
    return command


async def link_import(context: Context, staged: Staged) -> None:
    await link_records(context)
    async with context.database.snapshot() as connection:
        await complete_report(connection, staged)


async def publish(context: Context, *, quietly: bool) -> None:
    await link_records(context)
    await export(context, keep_settings=True)
    await export_folder.warn_unless_site_folder(context)
    if quietly:
        return
    async with context.database.snapshot() as connection:
        if unsure := len(await unsure_pairs(connection)):
            pairs = text.counted(unsure, "pair")
            output.say(f"{pairs} of records may be duplicates. See `ari duplicates`.", "yellow")
    describe_export(context)
    output.say("See it with: ari site --serve", "bold")


import_ = click.Group(
    "import",
    [_command_for(kind, reader) for kind, reader in READERS.items()],
    help="Read files into the directory, and export it. Importing again changes only what differs.",
)


@click.command()
@click.argument("file", type=existing_file)
@json_option
@asynchronous
async def seed(file: Path, as_json: bool) -> None:
    """Load curated agencies and agents from JSON. What Domain says supersedes them."""
    settings, options = configured(), ImportOptions(kind="seeds", suburbs=built_in())
    with closing(Staged(seeds.READER, SEED)) as staged:
        staged.read([file], ReadOptions(), lambda _: None)
        async with session(settings) as context:
            report = await run_import(context, staged, options, partial(catch_up, context))
    counts = {"agents": report.records["agent"].given, "agencies": report.records["agency"].given}
    message = f"Seeded {pages(counts)}. `ari export` publishes them."
    output.show(counts, as_json, lambda _: output.say(message))


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
@asynchronous
async def sources(invocation: click.Context, /, as_json: bool) -> None:
    """List each source with its records, its credit and when it last changed."""
    if invocation.invoked_subcommand is None:
        async with tables() as (_, connection):
            found = await list_sources(connection)
        output.show(found, as_json, imports.describe_sources)


@sources.command()
@click.argument("name")
@click.confirmation_option(prompt="Remove everything that came from it? This cannot be undone.")
@json_option
@asynchronous
async def remove(name: str, as_json: bool) -> None:
    """Remove a source's records, its credit and any text written from them. Stop ARI first."""
    await remove_source(name, as_json)
