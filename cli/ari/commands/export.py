"""`ari export` and `ari dump`."""

from pathlib import Path

import click

from ari import output, progress
from ari.catching_up import link_records
from ari.commands import asynchronous, configured, json_option
from ari.publishing import describe_export, export_as_set
from ari.reports.status import pages
from ari.session import session
from ari_common.pages import SECTIONS
from ari_exporter import dump as dumping
from ari_exporter.delivery import claim_bucket


@click.command()
@click.option("--force", is_flag=True, help="Publish an export that ARI has refused.")
@json_option
@asynchronous
async def export(force: bool, as_json: bool) -> None:
    """Write the directory's JSON files from everything in the log. Makes no call."""
    async with session(configured()) as context:
        await link_records(context)
        if force:
            settings = context.settings
            claim_bucket(settings.exports, settings.export, with_site=settings.site.in_bucket)
        manifest = await export_as_set(context, even_if_current=True, force=force)
    output.show(manifest, as_json, lambda _: describe_export(context))


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@json_option
@asynchronous
async def dump(file: Path, as_json: bool) -> None:
    """Write what the export shows as SQLite (.sqlite, .db) or CSV (a folder, .zip or .csv)."""
    async with session(configured()) as context:
        await link_records(context)
        async with context.database.snapshot() as connection:
            await dumping.require_fit_to_dump(context, connection)
            with progress.publishing() as watcher:
                written = await dumping.dump(context, connection, file, watcher)
    output.show(written, as_json, _describe_dump)


def _describe_dump(written: dumping.Dump) -> None:
    first, *others = written.files
    where = f"{first} and {len(others)} more files beside it" if others else first
    output.say(f"Dumped {pages({name: written.rows[name] for name in SECTIONS})} to {where}")
