"""`ari export`."""

import click

from ari import output
from ari.catching_up import link_records
from ari.commands import asynchronous, configured, json_option
from ari.reports.status import pages
from ari.session import session
from ari_common.model.format import Manifest
from ari_common.runtime.service import Context
from ari_exporter import export as exporting


@click.command()
@click.option("--force", is_flag=True, help="Publish an export that ARI has refused.")
@json_option
@asynchronous
async def export(force: bool, as_json: bool) -> None:
    """Write the directory's JSON files from everything in the log. Makes no call."""
    async with session(configured()) as context:
        await link_records(context)
        manifest = await exporting.export(context, even_if_current=True, force=force)
    output.show(manifest, as_json, lambda manifest: describe_export(context, manifest))


def describe_export(context: Context, manifest: Manifest) -> None:
    output.say(f"Exported {pages(manifest.counts)} to {context.settings.exports / 'current'}")
