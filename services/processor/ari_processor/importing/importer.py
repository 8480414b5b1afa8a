"""Appends what has changed, and then the event that makes all of it take effect."""

import asyncio
import uuid
from collections.abc import Awaitable, Callable, Iterator, Sequence
from itertools import chain, groupby, islice

import msgspec
from msgspec import Struct, structs

from ari_common.errors import AriError
from ari_common.model.events import Event
from ari_common.model.events.imports import ImportFinished, SuburbsImported
from ari_common.model.events.work import Json
from ari_common.model.places import Census, Suburb
from ari_common.model.sources import Credit, default_credit
from ari_common.runtime.database import Connection, fetch, named_sql
from ari_common.runtime.service import Context
from ari_processor.importing.census import census_events
from ari_processor.importing.identity import KnownOffice
from ari_processor.importing.listings import Listings
from ari_processor.importing.parties import Known, Parties, Record, slot_of
from ari_processor.importing.report import Report, sales_of
from ari_processor.importing.staging import SQL as STAGING
from ari_processor.importing.staging import Staged
from ari_processor.linking.comparing import everyone_erased
from ari_processor.turns import taking_turns

SQL = named_sql(__package__, "queries.sql")

_EVENTS_AT_A_TIME = 100
_ROWS_AT_A_TIME = 10_000
_SUBURBS_AN_EVENT = 500


class ImportOptions(Struct, frozen=True, kw_only=True):
    """`credit` has the fields of the source's credit to change.

    `suburbs` stand in for the list of suburbs while there is none.
    """

    kind: str
    dry_run: bool = False
    replace: bool = False
    credit: dict[str, str] = {}
    suburbs: Sequence[Suburb] = ()


async def run_import(
    context: Context,
    staged: Staged,
    options: ImportOptions,
    catch_up: Callable[[], Awaitable[None]],
) -> Report:
    report = staged.report
    report.kind, report.dry_run = options.kind, options.dry_run
    async with taking_turns(context):
        await catch_up()
        import_id = await _append(context, staged, options)
    if import_id:
        await catch_up()
        async with context.database.connection() as connection:
            if not await connection.fetchval(SQL["was_applied"], import_id):
                raise AriError(
                    "Postgres refused the import, so none of it shows. See `ari status`."
                )
    return report


async def _append(context: Context, staged: Staged, options: ImportOptions) -> str | None:
    """The import's id, unless nothing was appended."""
    report, now, import_id = staged.report, context.clock(), uuid.uuid4().hex
    async with context.database.snapshot() as connection:
        known = await _known(connection, staged, options)
        stored = await connection.fetchval(SQL["credit"], report.source)
    old_credit = Credit(**stored) if stored else None
    usual = staged.credit or old_credit or default_credit(report.source)
    credit = structs.replace(usual, **options.credit)
    if options.replace and report.skipped.count:
        report.notes.add("nothing was retired, since the rows that were skipped would go too")
    stamp = {"at": now, "source": report.source, "import_id": import_id}
    replace = options.replace and not report.skipped.count
    events, is_changed = _changes(staged, known, stamp, replace=replace), False
    while batch := await asyncio.to_thread(lambda: list(islice(events, _EVENTS_AT_A_TIME))):
        is_changed = True
        if not options.dry_run:
            # Agencies first: if this is killed, their names are how a sweep knows the erased.
            for _, of_one_kind in groupby(batch, type):
                await context.log.append_all(list(of_one_kind))
    report.sales = sales_of(staged.sales_by_day, context.settings.sales_until or now.date())
    if options.dry_run or not (is_changed or credit != old_credit):
        return None
    await context.log.append(
        ImportFinished(
            at=now,
            source=report.source,
            import_id=import_id,
            kind=options.kind,
            credit=credit,
            records=report.records,
            is_open_data=staged.reader.is_open_data,
        )
    )
    return import_id


def _changes(staged: Staged, known: Known, stamp: Json, *, replace: bool) -> Iterator[Event]:
    """Only what differs from what the source said before."""
    if "suburb" in staged.reader.lists:
        yield from census_events(staged, known.census, stamp, replace=replace)
        return
    parties, is_changed = Parties(staged, known, stamp, replace=replace), False
    events = parties.events()
    if "listing" in staged.reader.lists:
        events = chain(events, Listings(staged, parties, stamp, replace=replace).events())
    for event in events:
        is_changed = True
        yield event
    yield from parties.kept_out.tombstones
    staged.people = parties.people
    staged.report.keep_out(parties.kept_out.ids, parties.people)
    staged.report.erased += parties.kept_out.places
    # All the suburbs that the records name, known or not, since another source may be removed.
    suburbs = sorted(set(parties.places.used.values()), key=lambda suburb: suburb.id)
    for start in range(0, len(suburbs) if is_changed else 0, _SUBURBS_AN_EVENT):
        part = suburbs[start : start + _SUBURBS_AN_EVENT]
        yield SuburbsImported(**stamp, suburbs=part, pages=parties.places.pages_among(part))


async def _known(connection: Connection, staged: Staged, options: ImportOptions) -> Known:
    source, records = staged.report.source, {}
    for kind in ("agency", "agent"):
        rows = connection.cursor(SQL[f"{kind}_records"], source, slot_of(staged), prefetch=1000)
        records[kind] = {id: msgspec.convert(said, Record) async for id, said in rows}
    if "listing" in staged.reader.lists:
        cursor = await connection.cursor(SQL["listings"], source, staged.reader.is_feed)
        while listings := await cursor.fetch(_ROWS_AT_A_TIME):
            staged.database.executemany(STAGING["know"], map(tuple, listings))
    return Known(
        records,
        agencies=[KnownOffice(*row) for row in await connection.fetch(SQL["agencies"], source)],
        census={
            place: Census(**figures)
            for place, figures in await connection.fetch(SQL["census"], source)
        },
        current=set(await connection.fetchval(SQL["current"], source)),
        suburbs=await fetch(connection, Suburb, SQL["suburbs"]) or options.suburbs,
        erased=await everyone_erased(connection),
        set_aside=set(await connection.fetchval(SQL["set_aside"])),
    )
