"""Requests a permit, the use of a portal's allowed rate, and memory on a very large county."""

import asyncio
from datetime import date
from itertools import islice, pairwise

import msgspec

from ari_common.model import events
from ari_common.model.commands.core import Resume
from ari_common.model.events.permits import Effort, SearchFinished
from ari_quota import snapshots
from ari_quota.backlog import Backlog, Finished, State
from benchmarks.measuring import megabytes_of, report, stop
from tests.permits.heron import Heron
from tests.support.rig import Rig, own_rig

PORTAL = "portal-heron-accela"
DECADE = {"first_day": date(2015, 1, 1), "last_day": date(2024, 12, 31)}
SPACING = 0.5
PARCELS = 500_000
LEFT_TO_SEARCH = 500


async def requests_a_permit(rig: Rig, permits: int, *, export: bool) -> float:
    await rig.start_again()
    heron = Heron(rig)
    portal = await heron.open(
        parcels=permits, permits=permits, switches={"export": export}, **DECADE
    )
    job = await heron.backfill(*DECADE.values(), details=False)
    assert job.totals["permits"] == permits
    return len(portal.requests) / permits


async def gaps_with_three_replicas(rig: Rig) -> list[float]:
    await rig.start_again()
    heron, limits = Heron(rig), {"spacing_seconds": SPACING}
    portal = await heron.open(parcels=20, permits=20, limits=limits, switches={"latency": 0.2})
    replicas = [await rig.spawn("serve", "permits") for _ in range(3)]
    async with rig.up("quota", "loader"):
        await rig.until("select from runs having count(*) = 4")
        await heron.start()
        while not await rig.query("select from permit_jobs where finished_at is not null"):
            await asyncio.sleep(1)
    await stop(*replicas)
    return [later - earlier for earlier, later in pairwise(portal.request_times)]


async def memory_on_a_large_county(rig: Rig) -> dict[str, float]:
    """The real job is begun and ended. Its middle would take hours, so it is made up."""
    await rig.start_again()
    heron = Heron(rig)
    portal = await heron.open(
        parcels=PARCELS, permits=PARCELS // 5, switches={"block": "forbidden"}
    )
    harvest = await rig.spawn("permits", "harvest", heron.catalog, heron.parcels, "--yes")
    peaks = {"the harvest command": 0.0}
    while harvest.returncode is None:
        peaks["the harvest command"] = max(*peaks.values(), megabytes_of(harvest.pid))
        await asyncio.sleep(0.1)
    portal.block = None
    await rig.order(Resume(budget=PORTAL))
    await pretend_searched(rig, [p.id for p in portal.county.all_parcels()][:-LEFT_TO_SEARCH])
    children = {n: await rig.spawn("serve", n) for n in ("loader", "quota", "permits", "exporter")}
    while not await is_exported(rig):
        for name, child in children.items():
            assert child.returncode is None, rig.output_of(child).err
            peaks[name] = max(peaks.get(name, 0), megabytes_of(child.pid))
        await asyncio.sleep(0.25)
    await stop(*children.values())
    return peaks


async def pretend_searched(rig: Rig, parcels: list[str]) -> None:
    """Their results go in the log, and their finished work in quota's snapshot."""
    backlog = Backlog(State())
    for envelope in await rig.envelopes():
        backlog.apply(envelope)
    seq, rest = backlog.state.position, iter(parcels)
    for n, id in enumerate(parcels):
        if (key := f"parcel:{PORTAL}/{id}") not in backlog.ledger.work:
            finished = Finished(seq, seq, seq + n, None)
            backlog.state.finished[key] = msgspec.msgpack.encode(finished)
    async with rig.session() as context:
        await snapshots.save(context.log, backlog.state)
        while some := list(islice(rest, 500)):
            found = [searched(rig, id, seq) for id in some]
            publish = context.log.jetstream.publish_async
            await asyncio.gather(*[await publish(e.subject, events.encode(e)) for e in found])


def searched(rig: Rig, parcel: str, token: int) -> SearchFinished:
    return SearchFinished(
        at=rig.clock(),
        portal=PORTAL,
        token=token,
        search=f"{PORTAL}/{parcel}",
        parcel=parcel,
        parcel_key=parcel,
        query={"type": "parcel", "parcel": "100000000000"},
        permits=1,
        complete=True,
        effort=Effort(),
    )


async def is_exported(rig: Rig) -> bool:
    last = rig.current / "parcels" / f"heron-10{PARCELS - 1:010}.json"
    return last.exists() and bool(
        await rig.query("select from permit_jobs where finished_at is not null")
    )


async def main() -> None:
    async with own_rig() as rig:
        exported = await requests_a_permit(rig, 100_000, export=True)
        report("Listing 100,000 permits by export", exported, "requests a permit", under=0.02)
        paged = await requests_a_permit(rig, 5_000, export=False)
        report("Listing 5,000 permits by paging", paged, "requests a permit")
        gaps = await gaps_with_three_replicas(rig)
        report(
            "Allowed rate used by 3 replicas", 100 * SPACING * len(gaps) / sum(gaps), "%", least=90
        )
        report(f"Shortest gap at a spacing of {SPACING} s", min(gaps), "s", least=SPACING)
        for name, megabytes in (await memory_on_a_large_county(rig)).items():
            report(f"Memory of {name}, {PARCELS:,} parcels", megabytes, "MB", under=300)
