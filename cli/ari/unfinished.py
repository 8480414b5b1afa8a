"""What any other command does about a restore, a purge or a removal that was killed."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import click

from ari_common.errors import AriError
from ari_common.runtime.log import Log
from ari_common.runtime.receipts import last_receipt
from ari_common.runtime.service import SERVER_ERRORS
from ari_common.runtime.settings import Settings
from ari_processor.backups import journal, rewriting
from ari_processor.backups.journal import Job


async def require_installed(log: Log, settings: Settings) -> None:
    """Before the log is opened, which would begin a new one if it is missing."""
    jobs = journal.jobs(settings)
    if (
        jobs
        and journal.staged_path(settings).exists()
        and not await rewriting.is_whole(log, settings)
    ):
        raise AriError(f"{jobs[-1].reminder}. If it was interrupted, run it again.")


@asynccontextmanager
async def reminding(log: Log, settings: Settings) -> AsyncIterator[None]:
    """Speaks last of a job that lacks only its export, since the command may make one."""
    await awaited_export(log, settings)
    try:
        yield
    finally:
        with suppress(*SERVER_ERRORS):
            if problem := await awaited_export(log, settings):
                click.echo(f"Warning: {problem}", err=True)


async def awaited_export(log: Log, settings: Settings) -> str | None:
    if log.is_accessible and journal.jobs(settings):
        with journal.locked(settings) as is_ours:
            if is_ours and (jobs := await take_stock(log, settings)):
                return not_exported(jobs[-1])
    return None


async def take_stock(log: Log, settings: Settings, repeating: str | None = None) -> list[Job]:
    """The jobs that lack only their export. It forgets the rest. The caller holds the lock."""
    jobs = journal.jobs(settings)
    for job in jobs:
        if not job.is_installed_in(log.created) and job.command != repeating:
            warning = f"`{job.command}` was interrupted, and changed nothing. Run it again."
            click.echo(f"Warning: {warning}", err=True)
    # A new log has no receipt until it has been exported and delivered.
    is_exported = await last_receipt(log) is not None
    awaited = [job for job in jobs if job.is_installed_in(log.created) and not is_exported]
    journal.discard_copies(settings)
    journal.note(settings, awaited)
    return awaited


def require_exported(settings: Settings) -> None:
    """For a command that has only the export, which knows the logs that came before its own."""
    from ari_exporter import releases  # Slow to import, and few commands need it.

    for job in journal.jobs(settings):
        release = releases.current(settings.exports.resolve())
        if release and not job.log.startswith(tuple(release.provenance.family)):
            raise AriError(not_exported(job))


def not_exported(job: Job) -> str:
    return f"{job.reminder}, so the export still has what it removes. Run `ari export`."
