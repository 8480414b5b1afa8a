"""Brings the tables level with the log, for a command that may find no loader running."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from ari_common.runtime.service import Context, Loop, despite_outages, first_of, run_until
from ari_loader import service as loader
from ari_processor.linking import linker

T = TypeVar("T")

# How long a command that is meant to end puts up with a server that does not answer.
PATIENCE = 60


async def with_loader(
    context: Context, action: Callable[[], Awaitable[T]], also: Sequence[Loop] = ()
) -> T:
    stand_in = loader.loops(context) if may_load(context) else []
    return await run_until([*stand_in, *also], action, patience=PATIENCE)


async def catch_up(context: Context) -> None:
    """Returns when the tables hold all that is in the log; at once if we cannot see the log."""
    log = context.log
    if log.is_accessible and not await loader.is_level(context, await log.last_seq()):
        await with_loader(context, lambda: level_tables(context))


async def level_tables(context: Context) -> None:
    """The same, for a caller who has a loader running."""
    if not context.log.is_accessible:
        return
    last_seq = await context.log.last_seq()

    async def arrived() -> None:
        while not await loader.is_level(context, last_seq):
            await context.database.next_commit()

    async def watched() -> None:
        await first_of(arrived(), loader.require_progress(context, PATIENCE))

    await despite_outages("loader", watched, patience=PATIENCE)


async def link_records(context: Context) -> None:
    """Comes before an export, or a new record would stand beside the page that it belongs to."""
    await catch_up(context)
    if context.log.is_accessible and await linker.is_awaited(context):
        await with_loader(context, lambda: linker.link(context))
        await catch_up(context)


def may_load(context: Context) -> bool:
    """One who may only read the tables leaves them, and the export, to the services that are up.

    It asks the session's settings, since only those have the embedded servers' URLs.
    """
    return context.log.is_accessible and context.settings.database_url is not None
