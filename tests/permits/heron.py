import asyncio
import csv
from datetime import date

import yaml

from ari.permits import running
from ari_permits import jobs, status
from ari_permits.catalog import read_catalog
from ari_sandbox.portals import AccelaPortal, County

YEAR = {"first_day": date(2024, 1, 1), "last_day": date(2024, 12, 31)}


class Heron:
    """A county of sandbox portals, with its catalog and its parcel file."""

    def __init__(self, rig):
        self.rig = rig
        self.portals = []
        self.catalog = rig.folder / "catalog.yaml"
        self.parcels = rig.folder / "parcels.csv"

    async def open(self, kind=AccelaPortal, limits=None, switches=None, **county):
        portal = kind(county=County(**YEAR | county), **switches or {})
        await self.rig.enter(portal.serving())
        self.portals.append(portal)
        self.write_catalog(limits)
        with self.parcels.open("w", newline="") as file:
            rows = [(p.id, p.city, p.address) for x in self.portals for p in x.county.all_parcels()]
            csv.writer(file).writerows([("parcel", "city", "address"), *rows])
        return portal

    def write_catalog(self, limits=None, **changes):
        limits = {"limits": {"spacing_seconds": 0} | (limits or {})}
        places = {portal.catalog_entry["vendor"]: portal for portal in self.portals}
        catalog = {
            "county": "Heron",
            "portals": {key: x.catalog_entry | limits | changes for key, x in places.items()},
            "jurisdictions": [
                {"name": x.county.city, "portal": key, "cities": [x.county.city]}
                for key, x in places.items()
            ],
        }
        self.catalog.write_text(yaml.safe_dump(catalog))

    def plan(self, refresh_days=30):
        catalog = read_catalog(self.catalog)
        return jobs.of_file(catalog, self.parcels, "utf-8", refresh_days, self.rig.clock())

    async def start(self, plan=None):
        async with self.rig.session() as context:
            await running.start(context, read_catalog(self.catalog), plan or self.plan())

    async def run(self, plan):
        """What `ari permits harvest` does, in this process and on its clock."""
        await self.start(plan)
        async with self.rig.session() as context:
            ended = await running.run(context, plan, asyncio.Event())
            return await status.after_run(context, plan.start.job, ended)

    async def harvest(self, refresh_days=30):
        return await self.run(self.plan(refresh_days))

    async def backfill(self, first, last, details=True):
        catalog = read_catalog(self.catalog)
        return await self.run(jobs.of_days(catalog, first, last, details, self.rig.clock()))

    async def statuses(self):
        rows = await self.rig.query("select number, status from permits")
        return {row["number"]: row["status"] for row in rows}

    @property
    def true_statuses(self):
        return {p.number: p.status or None for x in self.portals for p in x.county.all_permits()}

    async def links(self):
        query = "select parcel, number from parcel_permits join permits on id = permit_id"
        return sorted((row["parcel"], row["number"]) for row in await self.rig.query(query))

    @property
    def true_links(self):
        return sorted((p.parcel, p.number) for x in self.portals for p in x.county.all_permits())
