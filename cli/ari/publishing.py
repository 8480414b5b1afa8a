"""How commands export: with their own settings, or in passing with those of the last release."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

import click

from ari import output, progress
from ari.catching_up import link_records
from ari.reports import SQL
from ari.reports.status import contents
from ari.session import database_for
from ari_common import text
from ari_common.errors import AriError
from ari_common.model.events.work import Json
from ari_common.model.format import Manifest
from ari_common.runtime.receipts import last_export_folder, note_export_folder
from ari_common.runtime.service import Context
from ari_common.runtime.settings.loading import variable, with_values
from ari_exporter import provenance, releases
from ari_exporter.export import export
from ari_exporter.homes import Home
from ari_exporter.site.release import Release
from ari_processor.search import count_unsure_pairs


async def export_as_set(context: Context, **how: bool) -> Manifest:
    """For `ari export` and a run, which are trusted to have the usual settings."""
    with progress.publishing() as watcher:
        manifest = await export(context, watcher=watcher, **how)
    await make_usual_folder(context)
    return manifest


async def make_usual_folder(context: Context) -> None:
    """Within the home it is relative, since a home may be moved or copied."""
    folder, home = context.settings.exports.resolve(), context.settings.home.resolve()
    name = folder.relative_to(home) if folder.is_relative_to(home) else folder
    await note_export_folder(context.log, str(name))


async def export_in_passing(context: Context, *, is_order: bool = False) -> None:
    """To the usual folder and this shell's, whatever shell it is. An order begins no export."""
    settings, name = context.settings, await last_export_folder(context.log)
    own, usual = settings.exports.resolve(), (settings.home / (name or settings.exports)).resolve()
    last, problems = releases.current(usual), []
    is_in_reach = last and not Home.at(settings.home).is_copy_of(last.provenance.home)
    folders = {usual} if is_in_reach else set()
    if releases.current(own) or not is_order:
        folders.add(own)
    gc.collect()  # The linker's records are in cycles, and a nation's take 100 MB.
    for folder in sorted(folders, key=lambda folder: folder != usual):
        try:
            async with _as_last_released(context, folder) as usually:
                with progress.publishing() as watcher:
                    await export(usually, watcher=watcher)
        except AriError as error:
            problems.append(str(error))
    if problems:
        raise AriError(" ".join(problems))
    if name is None and folders:
        await make_usual_folder(context)
    elif name and usual not in folders and not await _exporter_is_running(context):
        problem = f"The change is stored, but the export in {usual} is out of this shell's reach."
        if is_order:
            raise AriError(f"{problem} Run `ari export` where the site is made.")
        click.echo(f"Warning: {problem}", err=True)


@asynccontextmanager
async def _as_last_released(context: Context, folder: Path) -> AsyncIterator[Context]:
    """With each setting that the folder's release was made with, whatever this shell has."""
    here, last = context.settings, releases.current(folder)
    kept = last.provenance.settings_for(here) if last else {}
    if last and (before := last.provenance.settings) is not None:
        _say_what_differs(provenance.chosen(here), kept, before)
    settings = with_values(here, kept | {"export_dir": str(folder)})
    database = database_for(settings, context.run)
    try:
        yield replace(context, settings=settings, database=database)
    finally:
        await database.close()


def _say_what_differs(own: Json, kept: Json, before: Json) -> None:
    if names := [variable(name) for name in sorted(kept) if own.get(name) != kept[name]]:
        advice = "To use this shell's, run `ari export`."
        click.echo(f"Publishing with the last export's {', '.join(names)}. {advice}", err=True)
    if names := [variable(name) for name in sorted(own) if name not in before]:
        click.echo(f"Publishing with {', '.join(names)}, which the last export lacked.", err=True)


async def _exporter_is_running(context: Context) -> bool:
    async with context.database.connection() as connection:
        return bool(await connection.fetchval(SQL["exporter_is_running"]))


async def publish(context: Context, *, quietly: bool) -> None:
    """After a command that brought new records."""
    await link_records(context)
    await export_in_passing(context)
    if quietly:
        return
    async with context.database.snapshot() as connection:
        if unsure := await count_unsure_pairs(connection):
            pairs = text.counted(unsure, "pair")
            output.say(f"{pairs} of records may be duplicates. See `ari review`.", "yellow")
    describe_export(context)
    output.say("See it with: ari site --serve", "bold")


def describe_export(context: Context) -> None:
    folder = context.settings.exports
    output.say(f"Exported {contents(Release(folder))} to {folder / 'current'}")
