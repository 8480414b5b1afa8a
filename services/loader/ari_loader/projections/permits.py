"""The tables about permits, by the rules of `ari_common.model.permits`.

A rare event that changes many rows is applied by SQL, in its place in the log. The facts between
two such events are folded together.
"""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec import structs

from ari_common.model.events import Envelope
from ari_common.model.events.imports import awaits_its_import
from ari_common.model.events.permits import (
    EmptyRunChecked,
    JobEvent,
    JobFinished,
    JobStarted,
    JobSwept,
    ParcelsIndexed,
    PermitEvent,
    PortalDeclared,
    PortalFact,
    WindowRecounted,
)
from ari_common.model.permits.fold import Fold, permits_named_by
from ari_common.model.permits.records import Permit
from ari_common.model.permits.state import Job, PermitState, PortalState, Search, TotalEffort, Void
from ari_common.runtime.database import Connection, named_sql
from ari_loader.table import Table

SQL = named_sql(__package__, "permits.sql")

PERMITS = Table("permits", PermitState, "id")
PORTALS = Table("permit_portals", PortalState, "portal")
SEARCHES = Table("permit_searches", Search, "search", newest="token")
EFFORT = Table("permit_effort", TotalEffort, "job", "portal", "step")
JOBS = Table("permit_jobs", Job, "job")

# Each table, the field of a permit that fills it, and its columns after the id and the position.
_PARTS: Mapping[str, tuple[str, Callable[[Any], tuple[object, ...]]]] = {
    "permit_contractors": (
        "contractors",
        attrgetter("name", "person", "license_type", "license_number"),
    ),
    "permit_inspections": ("inspections", attrgetter("type", "result", "on", "inspector")),
    "permit_fees": ("fees", lambda fee: (Decimal(str(fee.amount)), fee.paid, fee.on, fee.invoice)),
    "permit_related_records": ("related", attrgetter("number", "type", "opened")),
}

_APPLIED_ALONE = (JobEvent, PortalDeclared, EmptyRunChecked)
# A few megabytes of events can name 200,000 permits, and a fold holds each of them whole.
_PERMITS_A_FOLD = 2_000


class _Loaded(NamedTuple):
    fold: Fold
    stored: set[str]


async def project(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    ours = (e for e in envelopes if isinstance(e.event, PermitEvent) or permits_named_by(e.event))
    for alone, group in groupby(ours, lambda e: isinstance(e.event, _APPLIED_ALONE)):
        if alone:
            for envelope in group:
                await _apply_alone(connection, envelope)
        else:
            await _apply_together(connection, group)


def _in_folds(envelopes: Iterable[Envelope]) -> Iterator[tuple[list[Envelope], set[str]]]:
    """Each with the permits that it names."""
    some: list[Envelope] = []
    ids: set[str] = set()
    for envelope in envelopes:
        some.append(envelope)
        ids.update(permits_named_by(envelope.event))
        if len(ids) >= _PERMITS_A_FOLD:
            yield some, ids
            some, ids = [], set()
    if some:
        yield some, ids


async def _apply_alone(connection: Connection, envelope: Envelope) -> None:
    match event := envelope.event:
        case ParcelsIndexed():
            await connection.execute(SQL["index"], event.index, event.targets)
        case JobStarted():
            await _start_job(connection, event, envelope.seq)
        case JobSwept():
            await connection.execute(SQL["sweep"], event.job, event.began, envelope.seq)
        case JobFinished():
            await connection.execute(SQL["finish"], event.job, event.began, event.at, envelope.seq)
        case PortalDeclared():
            new = PortalState(event.portal, event.county, event.entry, event.limits)
            [portal] = await PORTALS.load(connection, [event.portal]) or [new]
            await _store_portal(connection, portal, portal.declare(event, envelope.seq))
        case EmptyRunChecked():
            [portal] = await PORTALS.load(connection, [event.portal])
            await _store_portal(connection, portal, portal.check(event, envelope.seq))


async def _start_job(connection: Connection, event: JobStarted, seq: int) -> None:
    for former in await JOBS.load(connection, [event.job]):
        # An append whose acknowledgement was lost is stored twice, and begins one pass.
        if structs.replace(former, swept=None) == Job.of(event, former.began):
            return
        if former.index != event.index:
            await connection.execute(SQL["drop_index"], former.index)
    await JOBS.store(connection, [Job.of(event, seq)])
    if event.kind == "probe":
        await connection.execute(SQL["forget_probe"], event.job)
    if event.details:
        await connection.execute(SQL["inherit_links"], event.job, seq)


async def _store_portal(connection: Connection, portal: PortalState, void: Void | None) -> None:
    await PORTALS.store(connection, [portal])
    if void:
        await connection.execute(SQL["void_empty_searches"], portal.portal, *void)


async def _apply_together(connection: Connection, envelopes: Iterable[Envelope]) -> None:
    """Postgres stores one fold while the next is made, unless that starts from its results."""
    unstored: _Loaded | None = None
    for some, ids in _in_folds(envelopes):
        # A file's events change nothing but their permits.
        is_of_file = all(awaits_its_import(envelope.event) for envelope in some)
        if unstored and not (is_of_file and ids.isdisjoint(unstored.fold.permits)):
            await _store(connection, unstored)
            unstored = None
        loaded = await _load(connection, some, ids)
        folding = asyncio.ensure_future(asyncio.to_thread(_apply_all, loaded.fold, some))
        await _store(connection, unstored)
        await folding
        unstored = loaded
    await _store(connection, unstored)


def _apply_all(fold: Fold, envelopes: Sequence[Envelope]) -> None:
    for envelope in envelopes:
        fold.apply(envelope)


async def _load(connection: Connection, envelopes: Sequence[Envelope], ids: set[str]) -> _Loaded:
    facts = [envelope.event for envelope in envelopes if isinstance(envelope.event, PortalFact)]
    facts = [fact for fact in facts if not awaits_its_import(fact)]
    jobs = {fact.job for fact in facts if fact.job}
    recounted = {fact.search for fact in facts if isinstance(fact, WindowRecounted)}
    fold = Fold(
        {row.id: row for row in await PERMITS.load(connection, ids)},
        {row.portal: row for row in await PORTALS.load(connection, {f.portal for f in facts})},
        {(row.job, row.portal, row.step): row for row in await EFFORT.load(connection, jobs)},
        {row.job: row for row in await JOBS.load(connection, jobs)},
        {row.search: row for row in await SEARCHES.load(connection, recounted)},
    )
    return _Loaded(fold, set(fold.permits))


async def _store(connection: Connection, loaded: _Loaded | None) -> None:
    if loaded is None:
        return
    fold, stored = loaded
    await PERMITS.store(connection, fold.permits.values(), loaded=stored)
    await PORTALS.store(connection, fold.portals.values())
    await EFFORT.store(connection, fold.effort.values())
    await SEARCHES.store(connection, fold.searches.values())
    for statement, stands in ("link", True), ("unlink", False):
        if pairs := [pair for pair, is_linked in fold.links.items() if is_linked is stands]:
            await connection.execute(SQL[statement], *zip(*pairs, strict=True))
    if fold.news:
        await connection.copy_records_to_table("permit_news", records=fold.news)
    if had_parts := fold.new_parts & stored:
        await connection.execute(SQL["clear_parts"], had_parts)
    await _copy_parts(connection, {id: fold.permits[id].best for id in sorted(fold.new_parts)})


async def _copy_parts(connection: Connection, permits: Mapping[str, Permit]) -> None:
    for table, (field, columns) in _PARTS.items():
        rows = [
            (id, position, *columns(part))
            for id, permit in permits.items()
            for position, part in enumerate(getattr(permit, field), 1)
        ]
        if rows:
            await connection.copy_records_to_table(table, records=rows)
