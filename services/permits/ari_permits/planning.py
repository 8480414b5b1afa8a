"""Keeps a bounded window of each job's work open, and says when the job is over."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import islice

from asyncpg import Record
from msgspec import Struct, ValidationError, convert

from ari_common.errors import AriError
from ari_common.model.events import Event
from ari_common.model.events.permits import JobFinished, JobKind, JobSwept
from ari_common.model.events.work import Json, Request, WorkRequested
from ari_common.model.permits.names import DETAILS, LOOKUP_DETAILS, fingerprint
from ari_common.runtime.database import Connection, fetch
from ari_permits import work
from ari_permits.portals import Adapter, Portal, adapter_for
from ari_permits.sql import SQL
from ari_permits.windows import UNDATED, Window, as_listed, still_to_ask

# For each job and portal. More are requested when half is gone.
OPEN_SEARCHES = 200
OPEN_BATCHES = 20
PERMITS_A_BATCH = 20
# All that one plan asks of a portal must fit in an event.
PERMITS_A_PLAN = 2_000
_NO_MORE_LINES = 2**31 - 1


class JobState(Struct, frozen=True):
    job: str
    kind: JobKind
    portals: list[str]
    index: str | None
    fresh_since: datetime | None
    first_day: date | None
    last_day: date | None
    began: int
    swept: int | None
    finished: bool
    started_on: date

    @property
    def is_urgent(self) -> bool:
        return work.is_urgent(self.kind)


class PortalState(Struct, frozen=True):
    portal: str
    entry: Json
    voided: int
    empty_run: int
    plausible_run: int
    failed_checks: int
    canary: Json | None
    check_skipped: bool

    @property
    def vendor(self) -> type[Adapter]:
        """If this installation cannot use the entry, its worker will say so."""
        try:
            return type(adapter_for(convert(self.entry, Portal)))
        except (AriError, ValidationError):
            return Adapter

    @property
    def is_suspect(self) -> bool:
        """Each resume doubles the run, so that a county with no permits does come to an end."""
        return not self.check_skipped and self.empty_run >= self.plausible_run << self.failed_checks


class JobPlanner:
    def __init__(self) -> None:
        self._queues: dict[tuple[str, str, int], PortalQueue] = {}
        # Each is planned once more after it ends, in case a search came in just before the end.
        self._active: list[str] = []

    async def __call__(self, connection: Connection, now: datetime) -> list[Event]:
        known, self._queues = self._queues, {}
        events: list[Event] = []
        jobs = await fetch(connection, JobState, SQL["jobs_to_plan"], self._active)
        self._active = []
        for job in jobs:
            busy = False
            for name in job.portals:
                [portal] = await fetch(connection, PortalState, SQL["portal"], name)
                key = (job.job, name, max(job.began, job.swept or 0, portal.voided))
                queue = self._queues[key] = known.get(key) or PortalQueue(*key)
                if requests := await queue.top_up(connection, job, portal):
                    events.append(WorkRequested(at=now, requests=requests))
                busy |= bool(requests or queue.open)
            if busy or not job.finished:
                self._active.append(job.job)
            if not (busy or job.finished):
                events.append(await _sweep_or_finish(connection, job, now))
        return events


async def _sweep_or_finish(connection: Connection, job: JobState, now: datetime) -> Event:
    sweep = not (job.swept or job.is_urgent) and await connection.fetchval(
        SQL["has_dead_letters"], job.job
    )
    return (JobSwept if sweep else JobFinished)(at=now, job=job.job, began=job.began)


@dataclass
class PortalQueue:
    """One job at one portal. Work last begun before `revision` is asked for again.

    `passed` only saves time: no target up to that line needs asking for. So does `met`: of the
    permits that the job met up to there, only those in `unread` may. `open` has every kind with
    open work, but does not count work that waits for a retry, which must hold nothing up.
    """

    job: str
    portal: str
    revision: int
    passed: int = 0
    met: tuple[int, str] = (0, "")
    unread: list[str] = field(default_factory=list)
    open: Counter[str] = field(default_factory=Counter)

    async def top_up(
        self, connection: Connection, job: JobState, portal: PortalState
    ) -> list[Request]:
        kinds = work.kinds_for(job.kind)
        counts = await connection.fetch(SQL["open_work"], self.job, self.portal, kinds)
        self.open = Counter(dict(map(tuple, counts)))
        if job.kind == "harvest" and portal.is_suspect:
            return [] if work.CHECK in self.open else [await self._check(connection, portal)]
        searching = self.open[work.PARCEL] + self.open[work.LOOKUP] + self.open[work.WINDOW]
        requests: list[Request] = []
        if searching <= OPEN_SEARCHES // 2 and not job.finished:
            find = self._windows if job.kind == "backfill" else self._searches
            requests = await find(connection, job, portal, OPEN_SEARCHES - searching)
        reading = self.open[DETAILS] + self.open[LOOKUP_DETAILS]
        if reading <= OPEN_BATCHES // 2:
            more_to_come = bool(searching or requests) and not job.is_urgent
            room = OPEN_BATCHES - reading
            requests += await self._details(connection, job, portal, room, more_to_come)
        if not (requests or self.open or job.finished):
            return await self._retries(connection)
        return requests

    async def _retries(self, connection: Connection) -> list[Request]:
        dead = await connection.fetch(
            SQL["dead_to_retry"], self.job, self.portal, self.revision, OPEN_SEARCHES
        )
        return [work.request(kind, self.portal, id, args, self.revision) for kind, id, args in dead]

    async def _check(self, connection: Connection, portal: PortalState) -> Request:
        args = work.CheckArgs(self.job, portal.empty_run, portal.canary)
        now = await connection.fetchval("select seq + 1 from checkpoint")
        return work.request(work.CHECK, self.portal, self.portal, args, now)

    async def _searches(
        self, connection: Connection, job: JobState, portal: PortalState, room: int
    ) -> list[Request]:
        if job.kind == "probe" and portal.vendor.is_layer:
            survey = work.request(
                work.SURVEY, self.portal, self.portal, {"job": self.job}, self.revision
            )
            if not await connection.fetchval(SQL["is_asked"], survey.key, self.revision):
                return [survey]
        kind = work.LOOKUP if job.is_urgent else work.PARCEL
        targets = await connection.fetch(
            SQL["unasked_targets"],
            *(job.index, self.portal, self.passed, job.began, job.fresh_since),
            *(self.revision, kind, room),
        )
        self.passed = targets[0]["line"] - 1 if targets else _NO_MORE_LINES
        return [
            work.request(
                kind, self.portal, search, work.SearchArgs(self.job, *asked), self.revision
            )
            for _, search, *asked in targets
        ]

    async def _windows(
        self, connection: Connection, job: JobState, portal: PortalState, room: int
    ) -> list[Request]:
        assert job.first_day
        assert job.last_day
        vendor, whole = portal.vendor, Window(job.first_day, job.last_day)
        rows = await connection.fetch(SQL["windows_taken"], self.job, self.portal, self.revision)
        taken = [Window(*row) for row in rows]
        windows = list(islice(still_to_ask(whole, taken, vendor.months_a_window), room))
        if vendor.is_layer:
            undated = [] if UNDATED in taken else [UNDATED]
            return await self._layer_windows(connection, job, windows + undated)
        return [work.window_request(self.job, self.portal, w, self.revision) for w in windows]

    async def _layer_windows(
        self, connection: Connection, job: JobState, windows: list[Window]
    ) -> list[Request]:
        """The same windows in every pass, so that a count can show one to be as it was."""
        if not windows:
            return []
        rows = await connection.fetch(SQL["known_rows"], self.portal, job.fresh_since)
        known = {Window(first, last): count for first, last, count in rows}
        lasting = (w.to_end_of_month() if w.last == job.started_on else w for w in windows)
        return [
            work.window_request(self.job, self.portal, part, self.revision, known.get(part))
            for window in lasting
            for part in as_listed(window, known)
        ]

    async def _details(
        self,
        connection: Connection,
        job: JobState,
        portal: PortalState,
        room: int,
        more_to_come: bool,
    ) -> list[Request]:
        """A batch's key comes from its contents, so asking twice makes no more work."""
        kind, size = (LOOKUP_DETAILS, 1) if job.is_urgent else (DETAILS, PERMITS_A_BATCH)
        if (vendor := portal.vendor).is_layer:
            if more_to_come:  # A search may yet show them at no further cost.
                return []
            size = vendor.numbers_a_search
        most = size * min(room, PERMITS_A_PLAN // size)
        unread = await self._unread(connection, most)
        batches = (unread[start : start + size] for start in range(0, len(unread), size))
        return [
            work.request(
                kind,
                self.portal,
                f"{self.portal}/{fingerprint([tuple(row)[:2] for row in batch])}",
                work.DetailsArgs(self.job, [work.Hit(*tuple(row)[2:]) for row in batch]),
                self.revision,
            )
            for batch in batches
            if len(batch) == size or not more_to_come
        ]

    async def _unread(self, connection: Connection, most: int) -> list[Record]:
        """The first permits that the job wants read and has not asked for."""
        while True:
            room = max(0, 2 * most - len(self.unread))
            met = await connection.fetch(SQL["permits_met"], self.job, *self.met, room)
            ids = self.unread + [id for _, id in met]
            unread = await connection.fetch(SQL["unread"], self.job, self.portal, ids)
            self.unread = [row["id"] for row in unread]
            self.met = tuple(met[-1]) if met else self.met
            if len(unread) >= most or len(met) < room:
                return unread[:most]
