"""Backfilling and refreshing 100,000 permits of open data, while rows are added."""

import asyncio
from collections import Counter
from datetime import timedelta
from random import Random

from ari_common.model.events.permits import PermitsListed
from ari_sandbox.portals import ArcGISPortal, SocrataPortal
from ari_sandbox.portals.layer import LayerPortal
from benchmarks.measuring import Cost, cost_of, report
from benchmarks.permits import DECADE
from tests.permits.heron import Heron
from tests.support.rig import Rig, own_rig

PERMITS = 100_000


async def add_rows(portal: LayerPortal) -> None:
    """Some after each request, on any day of the decade."""
    county, random, seen = portal.county, Random(1), 0
    while True:
        for _ in range(3 * (len(portal.requests) - seen)):
            day = county.first_day + timedelta(random.randrange(3650))
            county.add(county.parcel(random.randrange(county.parcels)).id, day)
        seen = len(portal.requests)
        await asyncio.sleep(0.01)


async def backfill(heron: Heron, portal: LayerPortal) -> tuple[Cost, int]:
    """With the requests that it made."""
    before, (first, last) = len(portal.requests), DECADE.values()
    cost = await cost_of(
        heron.rig, "permits", "backfill", heron.catalog, "--from", first, "--to", last
    )
    return cost, len(portal.requests) - before


async def logged(rig: Rig) -> Counter[str]:
    return Counter(hit.number for e in await rig.events(PermitsListed) for hit in e.permits)


async def measure(rig: Rig, name: str, kind: type[LayerPortal]) -> None:
    await rig.start_again()
    heron = Heron(rig)
    portal = await heron.open(kind, parcels=PERMITS // 2, permits=PERMITS, **DECADE)
    at_first = {
        row["number"] for row in portal.select(f"{next(iter(kind.columns))} as number", "1")
    }
    adding = asyncio.create_task(add_rows(portal))
    cost, requests = await backfill(heron, portal)
    adding.cancel()
    lost = len(at_first - (await heron.statuses()).keys())
    about = f"{PERMITS:,} permits from {name}"
    report(f"Backfilling {about}", requests / PERMITS, "requests a permit", under=0.002)
    report(f"Memory of that backfill, {name}", cost.megabytes, "MB", under=300)
    report(f"Time of that backfill, {name}", cost.seconds, "s")

    cost, requests = await backfill(heron, portal)
    report(f"Refresh with rows added to every year, {name}", requests, "requests")
    report(f"Memory of that refresh, {name}", cost.megabytes, "MB", under=300)
    lost += len(heron.true_statuses.items() - (await heron.statuses()).items())
    _, requests = await backfill(heron, portal)
    [still_open] = await rig.query("select count(*) from permits where is_open")
    report(f"Refresh of {still_open['count']:,} open permits, {name}", requests, "requests")
    doubled = sum(times > 1 for times in (await logged(rig)).values())
    report(f"Lost, or logged twice, {name}", lost + doubled, "permits", under=1)


async def main() -> None:
    async with own_rig() as rig:
        await measure(rig, "ArcGIS", ArcGISPortal)
        await measure(rig, "Socrata", SocrataPortal)
