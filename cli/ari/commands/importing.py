"""`ari import` and `ari seed`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click
from msgspec import structs

from ari import output
from ari.commands import (
    asynchronous,
    column_option,
    dry_run_option,
    existing_file,
    json_option,
)
from ari.importing import import_files
from ari.reports import imports
from ari_common import text
from ari_common.model.places import state_code
from ari_common.model.sources import SEED
from ari_common.runtime.settings.imports import Watch
from ari_processor.importing.readers import READERS
from ari_processor.importing.request import Request, request_for
from ari_processor.importing.staging import Staged
from ari_sources import seeds
from ari_sources.domain.first_suburbs import built_in
from ari_sources.files.reading import FileReader, ReadOptions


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
    ["--agency", "agencies"],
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
    @click.option("--credit", help="How pages acknowledge the source.")
    @click.option("--credit-url", callback=_url, help="Where that credit links to.")
    @click.option("--licence", help="The source's licence, which pages show too.")
    @dry_run_option
    @click.option("--replace", is_flag=True, help="Retire the source's records that are not in it.")
    @click.option("--force", is_flag=True, help="Even if that retires very many.")
    @json_option
    @asynchronous
    async def command(
        files: Sequence[Path], dry_run: bool, force: bool, as_json: bool, **options: Any
    ) -> None:
        if not (files or options.get("agencies")):
            raise click.UsageError("Name at least one file.")
        request = request_for(Watch(kind=kind, path="", **options))
        staged = Staged(reader, structs.replace(request, dry_run=dry_run, force=force))
        show = partial(output.show, staged.report, as_json, imports.describe)
        await import_files(staged, files, show, quietly=as_json)

    if reader.is_feed:
        command.params.insert(1, _AGENCY)
    if reader.has_confidence:
        command.params.insert(1, _MIN_CONFIDENCE)
    return command


import_ = click.Group(
    "import",
    [_command_for(kind, reader) for kind, reader in READERS.items() if reader.is_of_directory],
    help="Read files into the directory, and export it. Importing again changes only what differs.",
)


@click.command()
@click.argument("file", type=existing_file)
@json_option
@asynchronous
async def seed(file: Path, as_json: bool) -> None:
    """Load curated agencies and agents from JSON. What Domain says supersedes them."""
    staged = Staged(seeds.READER, Request(kind="seeds", source=SEED, suburbs=built_in()))
    await import_files(staged, [file])
    from ari.reports.status import pages  # Only now, so that `ari import` starts without it.

    records = staged.report.records
    counts = {"agents": records["agent"].given, "agencies": records["agency"].given}
    message = f"Seeded {pages(counts)}. `ari export` publishes them."
    output.show(counts, as_json, lambda _: output.say(message))
