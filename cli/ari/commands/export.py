"""`ari export` and `ari dump`."""

from pathlib import Path

import click

from ari import export_folder, output
from ari.catching_up import link_records
from ari.commands import asynchronous, configured, json_option
from ari.reports.status import contents, pages
from ari.session import session
from ari.site.release import Release
from ari_common.pages import SECTIONS
from ari_common.runtime.service import Context
from ari_exporter import dump as dumping
from ari_exporter import export as exporting
from ari_exporter.delivery import claim_bucket
from ari_exporter.guard import require_fit_to_dump


@click.command()
@click.option("--force", is_flag=True, help="Publish an export that ARI has refused.")
@json_option
@asynchronous
async def export(force: bool, as_json: bool) -> None:
    """Write the directory's JSON files from everything in the log. Makes no call."""
    async with session(configured()) as context:
        await link_records(context)
        if force:
            claim_bucket(context.settings.exports, context.settings.export)
        manifest = await exporting.export(context, even_if_current=True, force=force)
        await export_folder.make_site_folder(context)
    output.show(manifest, as_json, lambda _: describe_export(context))


def describe_export(context: Context) -> None:
    folder = context.settings.exports
    output.say(f"Exported {contents(Release(folder))} to {folder / 'current'}")


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@json_option
@asynchronous
async def dump(file: Path, as_json: bool) -> None:
    """Write what the export shows as SQLite (.sqlite, .db) or CSV (a folder, .zip or .csv)."""
    async with session(configured()) as context:
        await link_records(context)
        async with context.database.snapshot() as connection:
            await require_fit_to_dump(context, connection)
            written = await dumping.dump(connection, context.settings, file)
    output.show(written, as_json, _describe_dump)


def _describe_dump(written: dumping.Dump) -> None:
    first, *others = written.files
    where = f"{first} and {len(others)} more files beside it" if others else first
    output.say(f"Dumped {pages({name: written.rows[name] for name in SECTIONS})} to {where}")
