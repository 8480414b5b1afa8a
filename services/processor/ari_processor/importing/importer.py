"""One importer for every kind: it appends what has changed, and then makes it all take effect."""

import asyncio
import uuid
from collections.abc import Awaitable, Callable
from itertools import groupby

from msgspec import structs

from ari_common.errors import AriError
from ari_common.model.events.imports import ImportFinished
from ari_common.model.losses import is_large_share
from ari_common.model.sources import Credit, default_credit
from ari_common.runtime.log import Log
from ari_common.runtime.service import Context, cancel
from ari_processor.importing import directory, permits, suburbs, traffic
from ari_processor.importing.comparison import SQL, Compare, Comparison, Loss, Outcome
from ari_processor.importing.files_read import files_read
from ari_processor.importing.staging import Staged
from ari_processor.turns import taking_turns

# By the first kind of record that a reader lists.
_COMPARISONS: dict[str, Compare] = {
    **dict.fromkeys(("agency", "agent", "listing"), directory.compare),
    "census": suburbs.compare_census,
    "suburb": suburbs.compare_list,
    "visit": traffic.compare,
    "permit": permits.compare,
}
_PLURALS = {"agency": "agencies", "listing": "sales and listings"}


async def run_import(
    context: Context, staged: Staged, catch_up: Callable[[], Awaitable[None]]
) -> Outcome:
    """It returns when the tables have it. The counts are in the staged report."""
    async with taking_turns(context):
        await catch_up()
        outcome = await _append(context, staged)
    await catch_up()
    async with context.database.connection() as connection:
        if staged.report.id and not await connection.fetchval(SQL["was_applied"], staged.report.id):
            raise AriError("Postgres refused the import, so none of it shows. See `ari status`.")
    return outcome


async def _append(context: Context, staged: Staged) -> Outcome:
    report, request, now = staged.report, staged.request, context.clock()
    id, is_whole = uuid.uuid4().hex[:12], not (report.skipped.count or report.refused)
    if request.replace and not is_whole:
        report.notes.add("nothing was retired, since the rows that were skipped would go too")
    async with context.database.snapshot() as connection:
        await connection.execute(SQL["plan_each_time"])
        replace = request.replace and is_whole
        comparison = Comparison(connection, staged, context.settings, now, id, replace)
        outcome = await _COMPARISONS[staged.reader.lists[0]](comparison)
        stored = await connection.fetchval(SQL["credit"], report.source)
        refused = await connection.fetchval(SQL["refused"], request.kind, staged.label)
    is_large = _check_losses(staged, outcome.losses, context.settings.export.max_loss)
    if request.dry_run:
        return outcome
    old_credit = Credit(**stored) if stored and staged.reader.is_of_directory else None
    credit = _credit(staged, old_credit)
    if await _append_all(context.log, outcome) or credit != old_credit:
        report.id = id
    await context.log.append_all(files_read(staged, refused, now))
    # The loader may be in this process, and needs the memory next.
    staged.drop_rows()
    outcome.events = outcome.rows = ()
    if report.id:
        finished = ImportFinished(
            **comparison.stamp,
            kind=request.kind,
            credit=credit,
            records=report.records,
            is_open_data=staged.reader.is_open_data,
            is_forced=is_large,
        )
        await context.log.append(finished)
    return outcome


def _credit(staged: Staged, old: Credit | None) -> Credit | None:
    if not staged.reader.is_of_directory:
        return None
    usual = staged.credit or old or default_credit(staged.report.source)
    return structs.replace(usual, **staged.request.credit)


def _check_losses(staged: Staged, losses: list[Loss], max_loss: float) -> bool:
    """Whether it retires so much that the operator had to agree."""
    if not (large := [loss for loss in losses if is_large_share(loss.lost, loss.of, max_loss)]):
        return staged.request.force and any(loss.lost for loss in losses)
    what = " and ".join(f"{n:,} of {of:,} {_PLURALS.get(k, f'{k}s')}" for k, n, of in large)
    problem = (
        f"This would retire {what} of the source {staged.report.source}, more than the "
        f"{max_loss:.0%} that ARI_EXPORT_MAX_LOSS allows."
    )
    if staged.request.dry_run:
        staged.report.notes.add(f"{problem} It needs --force")
    elif not staged.request.force:
        raise AriError(
            f"{problem} Nothing was loaded. If the file is whole, import it with --force."
        )
    return True


async def _append_all(log: Log, outcome: Outcome) -> bool:
    """Whether there was anything to append."""
    events, rows = list(outcome.events), iter(outcome.rows)

    async def append_events() -> bool:
        # Agencies first: if this is killed, their names are how a sweep knows the erased.
        for _, of_one_kind in groupby(events, type):
            await log.append_in_bulk(list(of_one_kind))
        return bool(events)

    async def append_rows() -> bool:
        event = await asyncio.to_thread(next, rows, None)
        has_any = event is not None
        while event:
            _, event = await asyncio.gather(log.append(event), asyncio.to_thread(next, rows, None))
        return has_any

    tasks = [asyncio.create_task(append()) for append in (append_events, append_rows)]
    try:
        return any(await asyncio.gather(*tasks))
    finally:
        await cancel(tasks)
