"""`ari backup`, `ari restore` and `ari purge`."""

import asyncio
import shlex
from collections.abc import Awaitable, Callable
from pathlib import Path

import click

from ari import output, progress, unfinished
from ari.catching_up import catch_up, link_records
from ari.commands import asynchronous, configured, existing_file, json_option
from ari.commands.data import rebuild_tables
from ari.publishing import describe_export, export_in_passing
from ari.reports import status
from ari.session import CONNECT_PATIENCE, servers, session
from ari_common.errors import AriError
from ari_common.inventory import followed
from ari_common.model.events.decoding import decode
from ari_common.model.sources import DOMAIN
from ari_common.runtime import broker
from ari_common.runtime.log import Log
from ari_common.runtime.receipts import recorded_backup
from ari_common.runtime.service import SERVER_ERRORS, Context, explained
from ari_common.runtime.settings import Settings
from ari_common.runtime.settings.loading import load_settings
from ari_common.text import counted
from ari_exporter.guard import require_own_folder
from ari_loader import rebuild as rebuilding
from ari_loader.service import require_whole_log
from ari_monitor.observation import is_unused
from ari_monitor.status import Status, read_status
from ari_processor.backups import journal, rewriting, settings_file
from ari_processor.backups.archive import Archive
from ari_processor.backups.journal import Job
from ari_processor.backups.rewriting import Progress
from ari_processor.erasure import sweeping
from ari_processor.linking.withholding import handed_on

# A sweep waits for any import, which may be stuck.
_LONGEST_SWEEP_SECONDS = 900

# Whether it staged a new log.
Stage = Callable[[Context, Progress], Awaitable[bool]]


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Even if this seems to be the wrong log.")
@json_option
@asynchronous
async def backup(file: Path, force: bool, as_json: bool) -> None:
    """Save the log, the object store and ari.toml to a zip FILE. Safe while ARI runs."""
    async with session(configured()) as context, recorded_backup(context):
        rewriting.require_backup_or_nothing(file := followed(file))
        if not force:
            await require_whole_log(context)
            rewriting.require_replaceable(file, context.log)
            require_own_folder(context)
            await _require_contents(context)
        await _finish_erasures(context)
        saved_settings = settings_file.portable(context.settings.home)
        with progress.showing("Events") as update:
            manifest = await rewriting.back_up(context.log, file, update, saved_settings)
    message = f"Saved {counted(manifest.events, 'event')} to {file}"
    output.show(manifest, as_json, lambda _: output.say(message))


async def _finish_erasures(context: Context) -> None:
    """A backup is needed most when something is wrong, so this must not prevent one."""
    try:
        await catch_up(context)
        if await sweeping.is_awaited(context):
            await asyncio.wait_for(link_records(context), _LONGEST_SWEEP_SECONDS)
    except (AriError, *SERVER_ERRORS) as error:
        problem = error if isinstance(error, AriError) else explained(error)
        click.echo(f"Warning: this backup may hold traces of erased people. {problem}", err=True)


async def _require_contents(context: Context) -> None:
    if await is_unused(context.log):
        raise AriError(
            f"The log holds nothing to save. Check ARI_HOME (now {context.settings.home}) and "
            "ARI_NATS_URL. If the log was lost, `ari restore` loads a backup. To save it anyway, "
            "add --force."
        )


@click.command()
@click.argument("file", type=existing_file)
@click.option("--yes", is_flag=True, help="Do not ask before replacing a log that is in use.")
@json_option
@asynchronous
async def restore(file: Path, yes: bool, as_json: bool) -> None:
    """Replace the log with a backup, then rebuild and export. Stop ARI first.

    Erasures, hides and corrections since the backup are kept, and today's spend still counts.
    """
    archive = Archive(file)

    async def stage(context: Context, update: Progress) -> bool:
        if not yes and (events := await context.log.last_seq()) > 1:
            click.confirm(f"Replace the {events:,} events now in the log?", abort=True, err=True)
        notes = _describe_kept(await rewriting.stage_restore(context, archive, update))
        saved = archive.settings
        if saved is not None and (note := settings_file.put_back(saved, context.settings.home)):
            notes.append(note)
        # Now, since a second try could not tell what the first one found.
        for note in notes:
            click.echo(note, err=True)
        return True

    await _rewrite(f"ari restore {shlex.quote(str(file))}", stage, as_json)


def _describe_kept(kept: rewriting.Kept) -> list[str]:
    notes = []
    if kept.erasures or kept.orders:
        both = f"{counted(kept.erasures, 'erasure')} and {counted(kept.orders, 'other order')}"
        notes.append(f"Kept {both} from after the backup.")
    if not kept.is_known:
        notes.append(
            "Warning: these servers know nothing of what followed the backup. If anyone was "
            "erased, hidden or corrected since, do it again."
        )
    for source in kept.removed_sources:
        notes.append(
            f"Warning: the source {source} was removed after the backup, and whatever the backup "
            f"holds of it is back. `{_removal_of(source)}` removes it again."
        )
    return notes


@click.command()
@click.confirmation_option(prompt="Remove everything that came from Domain? This cannot be undone.")
@json_option
@asynchronous
async def purge(as_json: bool) -> None:
    """Remove all of Domain's data from the log, the tables and the export. Stop ARI first.

    Every other source, your suburb list, corrections, erasures and today's spend are kept.
    """
    await remove_source(DOMAIN, as_json)


async def remove_source(name: str, as_json: bool) -> None:
    async def stage(context: Context, update: Progress) -> bool:
        await link_records(context)
        async with context.database.snapshot() as connection:
            orders = await handed_on(connection, context.clock(), source=name)
        await context.log.append_all(orders)
        await catch_up(context)
        if not (is_staged := await rewriting.stage_removal(name, context, update)):
            click.echo(f"The source {name} was already removed.", err=True)
        return is_staged

    await _rewrite(_removal_of(name), stage, as_json)


def _removal_of(source: str) -> str:
    return "ari purge" if source == DOMAIN else f"ari sources remove {shlex.quote(source)}"


async def _rewrite(command: str, stage: Stage, as_json: bool) -> None:
    async with servers(configured()) as settings:
        rebuilding.require_writer(settings)
        with journal.locked(settings) as is_ours:
            if not is_ours:
                raise AriError("Another restore, purge or removal is still running.")
            if journal.staged_path(settings).exists():
                await _write(rewriting.finish_interrupted, settings)
            async with session(settings) as context:
                await rewriting.require_no_other_process(context)
                is_staged = await _stage_noted(context, Job(command, context.log.id), stage)
            if is_staged:
                await _write(rewriting.install_staged, settings)
            # A restore may have brought settings with it.
            await _publish(load_settings(), as_json)
            journal.note(settings, [])


async def _stage_noted(context: Context, job: Job, stage: Stage) -> bool:
    settings = context.settings
    earlier = await unfinished.take_stock(context.log, settings, repeating=job.command)
    if earlier:
        # Tables that fall two logs behind would be taken for those of a log that was lost.
        await rebuild_tables(context)
    journal.note(settings, [*earlier, job])
    is_staged = False
    try:
        with progress.showing("Reading") as update:
            is_staged = await stage(context, update)
    except (AriError, click.Abort):
        if earlier:
            click.echo(f"Warning: {unfinished.not_exported(earlier[-1])}", err=True)
        raise
    finally:
        if not is_staged:
            journal.note(settings, earlier)
            journal.discard_copies(settings)
    return is_staged


async def _publish(settings: Settings, as_json: bool) -> None:
    async with session(settings) as context:
        await rebuild_tables(context)
        await link_records(context)
        await _export(context)
        report = await read_status(context)

    def describe(report: Status) -> None:
        describe_export(context)
        status.describe_briefly(report)

    output.show(report, as_json, describe)


async def _export(context: Context) -> None:
    try:
        await export_in_passing(context)
    except AriError as error:
        raise AriError(f"The log has been rewritten, but not exported. {error}") from None


async def _write(
    install: Callable[[Log, Settings, Progress], Awaitable[None]], settings: Settings
) -> None:
    async with broker.connect(settings, wait=CONNECT_PATIENCE) as client:
        with progress.showing("Writing") as update:
            await install(Log(client, decode), settings, update)
