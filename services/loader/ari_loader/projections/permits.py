"""The tables about permits.

A rare event that changes many rows is applied by SQL, in its place in the log. The facts between
two such events are folded together.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import msgspec

from ari_common.model.events import Envelope, Event
from ari_common.model.events.permits import (
    Effort,
    EmptyRunChecked,
    JobEvent,
    JobFinished,
    JobStarted,
    JobSwept,
    ParcelsIndexed,
    PermitRead,
    PermitsListed,
    PermitUnavailable,
    PortalDeclared,
    PortalFact,
    SearchFinished,
)
from ari_common.model.events.work import WorkRequested, WorkSettled
from ari_common.model.permits.names import DETAILS, LOOKUP_DETAILS, permit_id
from ari_common.runtime.database import Connection, named_sql
from ari_loader.projections.permit_rows import EffortRow, JobRow, PermitRow, PortalRow, SearchRow
from ari_loader.table import Table

SQL = named_sql(__package__, "permits.sql")

PERMITS = Table("permits", PermitRow, "id")
PORTALS = Table("permit_portals", PortalRow, "portal")
SEARCHES = Table("permit_searches", SearchRow, "search", newest="token")
EFFORT = Table("permit_effort", EffortRow, "job", "portal", "step")
JOBS = Table("permit_jobs", JobRow, "job")

_SWEEPING = (JobEvent, PortalDeclared, EmptyRunChecked)


async def project(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    ours = (
        envelope
        for envelope in envelopes
        if isinstance(envelope.event, (PortalFact, *_SWEEPING)) or any(_assignments(envelope.event))
    )
    for sweeping, group in groupby(ours, lambda envelope: isinstance(envelope.event, _SWEEPING)):
        if sweeping:
            for envelope in group:
                await _apply_alone(connection, envelope)
        else:
            await _apply_together(connection, list(group))


async def _apply_alone(connection: Connection, envelope: Envelope) -> None:
    match event := envelope.event:
        case ParcelsIndexed():
            await connection.execute(SQL["index"], event.index, event.targets)
        case JobStarted():
            await _start_job(connection, event, envelope.seq)
        case JobSwept():
            await connection.execute(SQL["sweep"], event.job, event.began, envelope.seq)
        case JobFinished():
            await connection.execute(SQL["finish"], event.job, event.began, event.at)
        case PortalDeclared():
            await _declare(connection, event, envelope.seq)
        case EmptyRunChecked():
            await _judge_empty_run(connection, event, envelope.seq)


async def _start_job(connection: Connection, event: JobStarted, seq: int) -> None:
    for former in await JOBS.load(connection, [event.job]):
        if former.index != event.index:
            await connection.execute(SQL["drop_index"], former.index)
    fields = msgspec.structs.asdict(event)
    await JOBS.store(connection, [JobRow(started_at=fields.pop("at"), began=seq, **fields)])
    if event.kind == "probe":
        await connection.execute(SQL["forget_probe"], event.job)
    if event.details:
        await connection.execute(SQL["want_open_and_unread"], event.job, seq)


async def _declare(connection: Connection, event: PortalDeclared, seq: int) -> None:
    known = await PORTALS.load(connection, [event.portal])
    portal = known[0] if known else PortalRow(event.portal, event.county, event.entry, event.limits)
    if portal.entry != event.entry:
        # A wrong address, module or parcel format finds nothing, and this may be its correction.
        await connection.execute(SQL["void_empty_searches"], portal.portal, 0, True)
        portal.voided, portal.empty_run, portal.doubts = seq, 0, 0
    portal.entry, portal.limits = event.entry, event.limits
    await PORTALS.store(connection, [portal])


async def _judge_empty_run(connection: Connection, event: EmptyRunChecked, seq: int) -> None:
    [portal] = await PORTALS.load(connection, [event.portal])
    if event.genuine:
        portal.trust(event.token)
    else:
        await connection.execute(SQL["void_empty_searches"], portal.portal, portal.trusted, False)
        portal.voided, portal.empty_run, portal.doubts = seq, 0, portal.doubts + 1
    await PORTALS.store(connection, [portal])


@dataclass
class _Fold:
    permits: dict[str, PermitRow]
    portals: dict[str, PortalRow]
    effort: dict[tuple[str, str, str], EffortRow]
    wanting_details: set[str]
    searches: dict[str, SearchRow] = field(default_factory=dict)
    links: list[tuple[str, str]] = field(default_factory=list)
    read: set[str] = field(default_factory=set)

    def apply(self, envelope: Envelope) -> None:
        match event := envelope.event:
            case PermitsListed():
                self._list(event, envelope.seq)
            case SearchFinished():
                self._finish_search(event)
            case PermitRead():
                permit = self.permits[permit_id(event.portal, event.permit.number)]
                permit.read(event)
                self.read.add(permit.id)
                self._count(event, "detail", event.effort, 1)
            case PermitUnavailable():
                self.permits[permit_id(event.portal, event.number)].settle(event.reason)
        for id, job, key in _assignments(event):
            if self.permits[id].wanted_by == job:
                self.permits[id].work = key

    def _list(self, event: PermitsListed, seq: int) -> None:
        for hit in event.permits:
            id = permit_id(event.portal, hit.number)
            permit = self.permits[id] = self.permits.get(id) or PermitRow(
                id=id, county=event.county, portal=event.portal, number=hit.number, listed=hit
            )
            if permit.list_again(hit, event.token) and event.job in self.wanting_details:
                permit.want(event.job, seq)
            if event.search:
                self.links.append((event.search, id))

    def _finish_search(self, event: SearchFinished) -> None:
        portal, known = self.portals[event.portal], self.searches.get(event.search)
        self._count(event, "window" if event.first_day else "search", event.effort, event.permits)
        if not event.permits and event.token < portal.voided:
            return
        portal.note(event)
        if known is None or event.token >= known.token:
            self.searches[event.search] = msgspec.convert(event, SearchRow, from_attributes=True)

    def _count(self, event: PortalFact, step: str, effort: Effort | None, permits: int) -> None:
        if effort and event.job:
            key = (event.job, event.portal, step)
            self.effort.setdefault(key, EffortRow(*key)).add(effort, permits)


async def _apply_together(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    facts = [envelope.event for envelope in envelopes if isinstance(envelope.event, PortalFact)]
    jobs = {fact.job for fact in facts if fact.job}
    ids = {id for envelope in envelopes for id in _permits_named_by(envelope.event)}
    fold = _Fold(
        {row.id: row for row in await PERMITS.load(connection, ids)},
        {row.portal: row for row in await PORTALS.load(connection, {f.portal for f in facts})},
        {(row.job, row.portal, row.step): row for row in await EFFORT.load(connection, jobs)},
        {row.job for row in await JOBS.load(connection, jobs) if row.details},
    )
    for envelope in envelopes:
        fold.apply(envelope)
    await PERMITS.store(connection, fold.permits.values())
    await PORTALS.store(connection, fold.portals.values())
    await EFFORT.store(connection, fold.effort.values())
    await SEARCHES.store(connection, fold.searches.values())
    if fold.links:
        await connection.execute(SQL["link"], *zip(*fold.links, strict=True))
    if fold.read:
        await connection.execute(SQL["clear_parts"], fold.read)
        await connection.execute(SQL["fill_parts"], fold.read)


def _permits_named_by(event: Event | None) -> list[str]:
    match event:
        case PermitsListed():
            return [permit_id(event.portal, hit.number) for hit in event.permits]
        case PermitRead():
            return [permit_id(event.portal, event.permit.number)]
        case PermitUnavailable():
            return [permit_id(event.portal, event.number)]
    return [id for id, _, _ in _assignments(event)]


def _assignments(event: Event | None) -> Iterator[tuple[str, str, str]]:
    """The permits that the event asks to have read, each with its job and the work's key."""
    if not isinstance(event, WorkRequested | WorkSettled):
        return
    for request in event.requests if isinstance(event, WorkRequested) else event.follow_ups:
        if request.kind in (DETAILS, LOOKUP_DETAILS):
            for hit in request.args["hits"]:
                yield permit_id(request.budget, hit["number"]), request.args["job"], request.key
