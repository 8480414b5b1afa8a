"""Probes, a harvest and a backfill of an invented county with six vendors' portals."""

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
from ari_common.inventory import writing_in
from ari_common.runtime.service import Context
from ari_permits import jobs, samples, status
from ari_permits.catalog import read_catalog
from ari_permits.progress import Progress
from ari_sandbox.portals import (
    AccelaPortal,
    ArcGISPortal,
    Click2GovPortal,
    County,
    EnerGovPortal,
    MaintStarPortal,
    Portal,
    SocrataPortal,
)
from ari_sandbox.portals.layer import LayerPortal

T = TypeVar("T")

_DAYS = (date(2025, 1, 1), date(2025, 12, 31))
_SURVEYED = "Ibis Bay"


class Shown(Struct):
    probe: samples.Findings
    layers: samples.Findings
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

    async def probe(options: str, plan: jobs.Plan) -> samples.Findings:
        await work_on(plan)
        found = await samples.findings(context, plan.start, samples.COUNTY_PARCELS)
        return show(f"probe catalog.yaml {options}", found, describe_findings)

    async def in_bulk(command: str, plan: jobs.Plan) -> status.JobStatus:
        result = await status.after_run(context, plan.start.job, await work_on(plan))
        return show(command, result, describe_status)

    home, now, portals = context.settings.home, context.clock(), _portals()
    async with AsyncExitStack() as serving:
        for portal in portals:
            await serving.enter_async_context(portal.serving())
        with writing_in(home) as files:
            _write_catalog(files.draft("catalog.yaml"), portals)
            _write_parcels(files.draft("parcels.csv"), portals)
        catalog, parcels = read_catalog(home / "catalog.yaml"), home / "parcels.csv"
        known = portals[0].county.parcel(4)
        sample = samples.targets(catalog, [known.id], None, known.city, "")
        survey = jobs.of_survey(catalog, [_SURVEYED], now)
        assert survey
        shown = Shown(
            await probe(
                f"--parcel {known.id} --city {known.city}", jobs.of_probe(catalog, sample, now)
            ),
            await probe(f"--jurisdiction '{_SURVEYED}'", survey),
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
    def city(name: str, code: str, parcels: int, permits: int) -> County:
        first, last = _DAYS
        return County(
            parcels=parcels, permits=permits, code=code, city=name, first_day=first, last_day=last
        )

    sandpiper = city("Sandpiper", "10", 15, 24)
    return [
        AccelaPortal(county=sandpiper, broken={sandpiper.permit(0).number}),
        Click2GovPortal(county=city("Egret Point", "20", 9, 9)),
        MaintStarPortal(county=city("Tern Harbor", "30", 9, 12)),
        EnerGovPortal(county=city("Osprey Key", "40", 9, 12)),
        ArcGISPortal(county=city(_SURVEYED, "50", 90, 150)),
        SocrataPortal(county=city("Pelican Shores", "60", 90, 150)),
    ]


def _write_catalog(path: Path, portals: list[Portal]) -> None:
    entries = {
        portal.catalog_entry["vendor"]: portal.catalog_entry | {"limits": {"spacing_seconds": 0.01}}
        for portal in portals
    }
    cities = [portal.county.city for portal in portals]
    places = zip([*cities, "Dune Point"], [*entries, "cityview"], strict=True)
    catalog = {
        "county": "Heron",
        "eligibility": {"usage_types": ["Commercial", "Industrial", "Office"]},
        "portals": entries | {"cityview": {"vendor": "cityview"}},
        "jurisdictions": [{"name": c, "portal": key, "cities": [c]} for c, key in places],
    }
    path.write_text(yaml.safe_dump(catalog, sort_keys=False), encoding="utf-8")


def _write_parcels(path: Path, portals: list[Portal]) -> None:
    """The cities with open data are left to the backfill."""
    counties = [portal.county for portal in portals if not isinstance(portal, LayerPortal)]
    rows = [(p.id, p.address, p.city, p.usage) for c in counties for p in c.all_parcels()]
    rows += [
        ("700000000001", "1 DUNE RD", "Dune Point", "Office"),
        ("800000000001", "2 DUNE RD", "Elsewhere", "Office"),
        ("1E+11", "3 DUNE RD", "Sandpiper", "Office"),
    ]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("parcel_id", "address", "city", "usage_type"), *rows])
