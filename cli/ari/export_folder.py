"""Notices a command given in a shell whose export folder is not the one that feeds the site."""

import click

from ari.reports import SQL
from ari_common.errors import AriError
from ari_common.runtime.receipts import last_export_folder, note_export_folder
from ari_common.runtime.service import Context


async def make_site_folder(context: Context) -> None:
    """For `ari export`, a run and the exporter, which are trusted to have the usual settings."""
    await note_export_folder(context.log, str(context.settings.exports.resolve()))


async def require_site_folder(context: Context) -> None:
    if problem := await _problem(context):
        raise AriError(f"The order is stored. {problem}")


async def warn_unless_site_folder(context: Context) -> None:
    """After an export in passing, which chooses the site's folder only if nothing else has."""
    if await last_export_folder(context.log) is None:
        await make_site_folder(context)
    elif problem := await _problem(context):
        click.echo(f"Warning: {problem}", err=True)


async def _problem(context: Context) -> str | None:
    folder = await last_export_folder(context.log)
    if folder in (None, str(context.settings.exports.resolve())):
        return None
    async with context.database.connection() as connection:
        if await connection.fetchval(SQL["exporter_is_running"]):
            return None
    return (
        f"The export in {folder} does not have this change, since ARI_EXPORT_DIR is missing or "
        "different here. Run `ari export` with the usual settings."
    )
