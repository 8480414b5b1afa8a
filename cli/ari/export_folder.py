"""Notices a command given in a shell whose export folder is not the one that feeds the site."""

import click

from ari.reports import SQL
from ari_common.errors import AriError
from ari_common.runtime.receipts import last_export_folder, note_export_folder
from ari_common.runtime.service import Context
from ari_common.runtime.settings import Settings


async def make_site_folder(context: Context) -> None:
    """For `ari export`, a run and the exporter, which are trusted to have the usual settings."""
    await note_export_folder(context.log, _own_folder(context.settings))


async def require_site_folder(context: Context) -> None:
    """After an order that found no export here to change."""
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
    if folder is None or folder == _own_folder(context.settings):
        return None
    async with context.database.connection() as connection:
        if await connection.fetchval(SQL["exporter_is_running"]):
            return None
    return (
        f"The export in {context.settings.home / folder} does not have this change, since "
        "ARI_EXPORT_DIR is missing or different here. Run `ari export` with the usual settings."
    )


def _own_folder(settings: Settings) -> str:
    """Within the home it is relative, since a home may be moved or copied."""
    folder, home = settings.exports.resolve(), settings.home.resolve()
    return str(folder.relative_to(home) if folder.is_relative_to(home) else folder)
