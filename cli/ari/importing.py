"""What every command that reads files does: stage them, import them, report and publish."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from ari import progress
from ari.catching_up import level_tables, link_records, may_load, with_loader
from ari.commands import configured
from ari.session import session
from ari_common.errors import AriError
from ari_common.runtime.service import Context
from ari_common.runtime.settings.imports import Watch
from ari_common.text import counted
from ari_processor.importing.aftermath import complete_report
from ari_processor.importing.importer import run_import
from ari_processor.importing.readers import READERS
from ari_processor.importing.report import Report
from ari_processor.importing.request import request_for
from ari_processor.importing.staging import Staged


async def import_as(watch: Watch) -> Report:
    staged = Staged(READERS[watch.kind], request_for(watch))
    await import_files(staged, [Path(watch.path)])
    return staged.report


async def import_files(
    staged: Staged,
    paths: Sequence[Path],
    show: Callable[[], None] = lambda: None,
    *,
    quietly: bool | None = None,
) -> None:
    """It exports only if told whether to do so `quietly`. A file that was passed over fails it."""
    settings = configured()
    with progress.showing("Rows") as update:
        staged.read(paths, lambda rows: update(rows, None))
    staged.require_some()
    async with session(settings) as context:
        await store(context, staged, show)
        may_export = staged.reader.is_of_directory or may_load(context)
        if quietly is not None and may_export and not staged.request.dry_run:
            from ari.publishing import publish  # Only now, so that the tables need not wait for it.

            await publish(context, quietly=quietly)
    if refused := staged.report.refused:
        causes = "".join(f"\n{file.cause}" for file in refused[:10])
        raise AriError(f"{counted(len(refused), 'file')} passed over, and the rest read.{causes}")


async def store(context: Context, staged: Staged, show: Callable[[], None] = lambda: None) -> None:
    # With a loader at work all the while, which takes the events in as they are appended.
    importing = partial(run_import, context, staged, partial(level_tables, context))
    outcome = await with_loader(context, importing)
    try:
        if staged.reader.is_of_directory and not staged.request.dry_run:
            await link_records(context)
            async with context.database.snapshot() as connection:
                await complete_report(connection, staged.report, outcome)
    finally:
        show()
