"""A probe, a harvest and a backfill of an invented county with three vendors' portals."""

import asyncio
import csv
from collections.abc import Callable
from contextlib import AsyncExitStack
from datetime import date
from pathlib import Path
from typing import TypeVar

import yaml
from msgspec import Struct

from ari import output
from ari.permits import running
from ari.permits.samples import describe_findings
from ari.permits.status import describe as describe_status
from ari_common.errors import AriError
from ari_common.runtime.service import Context
from ari_permits import jobs, samples, status
from ari_permits.catalog import Catalog, read_catalog
from ari_permits.progress import Progress
from ari_sandbox.portals import AccelaPortal, Click2GovPortal, County, MaintStarPortal, Portal

T = TypeVar("T")

_DAYS = (date(2025, 1, 1), date(2025, 12, 31))


class Shown(Struct):
    probe: samples.Findings
    harvest: status.JobStatus
    backfill: status.JobStatus
    export: Path


async def run(context: Context, stop: asyncio.Event, *, quietly: bool) -> Shown:
    def show(command: str, result: T, describe: Callable[[T], None]) -> T:
        if not quietly:
            output.say(f"\n$ ari permits {command}", "cyan")
            describe(result)
        return result

    async def work_on(plan: jobs.Plan) -> Progress:
        await running.start(context, catalog, plan)
        ended = await running.run(context, plan, stop)
        if stop.is_set():
            raise AriError("Interrupted.")
        return ended

    async def in_bulk(command: str, plan: jobs.Plan) -> status.JobStatus:
        result = await status.after_run(context, plan.start.job, await work_on(plan))
        return show(command, result, describe_status)

    home, now, portals = context.settings.home, context.clock(), _portals()
    async with AsyncExitStack() as serving:
        for portal in portals:
            await serving.enter_async_context(portal.serving())
        catalog = _write_catalog(home / "catalog.yaml", portals)
        parcels = _write_parcels(home / "parcels.csv", portals)
        known = portals[0].county.parcel(4)
        sample = samples.targets(catalog, [known.id], None, known.city, "")
        probe = jobs.of_probe(catalog, sample, now)
        await work_on(probe)
        found = await samples.findings(context, probe.start, samples.COUNTY_PARCELS)
        shown = Shown(
            show(
                f"probe catalog.yaml --parcel {known.id} --city {known.city}",
                found,
                describe_findings,
            ),
            await in_bulk(
                "harvest catalog.yaml parcels.csv",
                jobs.of_file(catalog, parcels, "utf-8", 0, now),
            ),
            await in_bulk(
                f"backfill catalog.yaml --from {_DAYS[0]} --to {_DAYS[1]} --lists-only",
                jobs.of_days(catalog, *_DAYS, False, now),
            ),
            context.settings.exports / "current" / "parcels",
        )
    if not quietly:
        output.say(f"\nThe catalog and the parcels are in {home}, and the pages in {shown.export}.")
    return shown


def _portals() -> list[Portal]:
    first, last = _DAYS
    main = County(parcels=15, permits=24, first_day=first, last_day=last)
    return [
        AccelaPortal(county=main, broken={main.permit(0).number}),
        Click2GovPortal(county=County(parcels=9, permits=9, code="20", city="Egret Point")),
        MaintStarPortal(county=County(parcels=9, permits=12, code="30", city="Tern Harbor")),
    ]


def _write_catalog(path: Path, portals: list[Portal]) -> Catalog:
    entries = {
        portal.catalog_entry["vendor"]: portal.catalog_entry | {"limits": {"spacing_seconds": 0.01}}
        for portal in portals
    }
    cities = [portal.county.city for portal in portals]
    places = zip([*cities, "Osprey Key"], [*entries, "energov"], strict=True)
    catalog = {
        "county": "Heron",
        "eligibility": {"usage_types": ["Commercial", "Industrial", "Office"]},
        "portals": entries | {"energov": {"vendor": "energov"}},
        "jurisdictions": [{"name": c, "portal": key, "cities": [c]} for c, key in places],
    }
    path.write_text(yaml.safe_dump(catalog, sort_keys=False), encoding="utf-8")
    return read_catalog(path)


def _write_parcels(path: Path, portals: list[Portal]) -> Path:
    rows = [(p.id, p.address, p.city, p.usage) for x in portals for p in x.county.all_parcels()]
    rows += [
        ("400000000001", "1 DUNE RD", "Osprey Key", "Office"),
        ("500000000001", "2 DUNE RD", "Elsewhere", "Office"),
        ("1E+11", "3 DUNE RD", "Sandpiper", "Office"),
    ]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("parcel_id", "address", "city", "usage_type"), *rows])
    return path
