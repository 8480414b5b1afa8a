"""A round's county. Each day it grows, and its harvest and its backfill begin a new pass."""

import csv
from datetime import date, timedelta

from ari_common.model.events.permits import JobFinished
from ari_common.runtime.ledger.work import OPEN
from ari_permits import jobs, limits
from ari_permits.catalog import read_catalog
from ari_permits.progress import SOON
from ari_sandbox import portals
from ari_sandbox.faults import Fault
from tests.chaos import permit_verdicts as verdicts
from tests.permits.heron import Heron

# Each serves one city and suffers every fault. One that can be searched by date is backfilled too.
PORTALS = (
    portals.AccelaPortal,
    portals.Click2GovPortal,
    portals.EnerGovPortal,
    portals.ArcGISPortal,
    portals.SocrataPortal,
)
CAP, SPACING = 2, 0.02
PARCELS_A_DAY = 3
FIRST_DAY = date(2024, 1, 1)
_NEVER_STALE = 3650
_STATUSES = "select number, status from permits"
_HARVESTED = "select parcel, number from parcel_permits join permits on id = permit_id"
_BACKFILLED = """
    select distinct number from permits join permit_links on id = permit_id
    join permit_searches using (search) where first_day is not null
"""


class Permits:
    """`stand_ins` are the portals, by the name of each one's budget."""

    def __init__(self, round):
        self.stand_ins = {}
        self._round, self._heron = round, Heron(round.rig)
        self._last_day = FIRST_DAY - timedelta(1)
        self._began, self._finished = {}, {}
        self._backfilled = []

    async def open(self):
        for place, kind in enumerate(PORTALS, 1):
            county = {"parcels": 0, "permits": 0, "code": f"{place}0", "city": f"Ward {place}"}
            await self._heron.open(kind, {"concurrency": CAP, "spacing_seconds": SPACING}, **county)
        self._catalog = read_catalog(self._heron.catalog)
        entries = self._catalog.entries()
        self.stand_ins = {entries[x.county.city].name: x for x in self._heron.portals}
        async with self._round.rig.session() as context:
            await limits.declare(context, self._catalog)

    async def give_work(self):
        self._last_day += timedelta(1)
        for portal in self.stand_ins.values():
            _grow(portal.county, self._last_day)
            # Only slow replies can overlap and show the cap, and only quick ones show the spacing.
            portal.faults.add(Fault(times=CAP + 1, delay=0.2))
        self._write_parcels()
        now = self._round.rig.clock()
        backfill = jobs.of_days(self._catalog, FIRST_DAY, self._last_day, True, now)
        self._backfilled = [self.stand_ins[x] for x in backfill.start.portals.values() if x]
        for plan in (self._heron.plan(_NEVER_STALE), backfill):
            await self._start(plan)

    def apply(self, event):
        if isinstance(event, JobFinished):
            self._finished[event.job] = max(event.began, self._finished.get(event.job, 0))

    def is_day_over(self):
        """The jobs have finished, or all that is left of them waits for a distant retry."""
        ledger, soon = self._round.ledger, self._round.rig.clock() + SOON
        left = [w for w in ledger.work.values() if w.budget in self.stand_ins and w.state in OPEN]
        if not left:
            return self._have_jobs_finished()
        return all(work.retry_at and work.retry_at > soon for work in left)

    async def is_done(self):
        return self._have_jobs_finished()

    def is_published(self):
        return self._round.reader.permits == self._wanted_in_the_export()

    async def breaches(self):
        found = [
            breach
            for guarantee, place, rows, truth in await self._comparisons()
            for breach in verdicts.differences(guarantee, place, rows, truth)
        ]
        for name, portal in self.stand_ins.items():
            found += verdicts.impoliteness(name, portal, CAP, SPACING)
            found += verdicts.repeats(name, len(portal.requests), self._round.seen)
        return found

    def summary(self):
        return "\n".join(
            f"{name}: {len(_permits([portal]))} permits, "
            f"{len(portal.requests)} requests, at most {portal.most_concurrent} at once"
            for name, portal in self.stand_ins.items()
        )

    def _have_jobs_finished(self):
        return all(self._finished.get(job, 0) >= began for job, began in self._began.items())

    async def _comparisons(self):
        """Each job is judged by itself too, or one would make up for what the other lost."""
        every, dated = _permits(self._heron.portals), _permits(self._backfilled)
        tables, harvest, backfill = [
            [tuple(row.values()) for row in await self._round.rig.query(query)]
            for query in (_STATUSES, _HARVESTED, _BACKFILLED)
        ]
        return [
            ("G3", "the tables", tables, [(p.number, p.status) for p in every]),
            ("G4, G8", "the harvest", harvest, [(p.parcel, p.number) for p in every]),
            ("G4, G8", "the backfill", backfill, [(p.number,) for p in dated]),
            ("G4", "the export", self._round.reader.permits, self._wanted_in_the_export()),
        ]

    def _wanted_in_the_export(self):
        return sorted((p.parcel, p.number, p.status) for p in _permits(self._heron.portals))

    def _write_parcels(self):
        parcels = (p for portal in self.stand_ins.values() for p in portal.county.all_parcels())
        with self._heron.parcels.open("w", newline="") as file:
            rows = ((parcel.id, parcel.city, parcel.address) for parcel in parcels)
            csv.writer(file).writerows([("parcel", "city", "address"), *rows])

    async def _start(self, plan):
        """Not by the command, which would bring a quota and a loader that no fault could strike."""
        log, start = self._round.context.log, plan.start
        if plan.index:
            await log.append_all(list(plan.index.events(start.job, start.at)))
        self._began[start.job] = await log.append(start)


def _permits(of_portals):
    return [permit for portal in of_portals for permit in portal.county.all_permits()]


def _grow(county, today):
    """Yesterday's open permit closes. Of the new parcels, one has two permits and one has none."""
    for permit in list(county.all_permits()):
        if permit.status != "Closed":
            county.change(permit.number, status="Closed")
    busy, quiet = (county.parcel(county.parcels + n).id for n in range(2))
    county.parcels += PARCELS_A_DAY
    for parcel, status in ((busy, "Issued"), (busy, "Closed"), (quiet, "Closed")):
        county.add(parcel, today, status=status, inspections=(), fees=())
