"""How fast tokens flow, and how soon an override is heard. ARI runs as a process of its own."""

import asyncio
import statistics
from itertools import count

from ari_common.directory import calls
from ari_common.directory.places import Suburb
from ari_common.events.work import WorkRequested
from ari_common.settings import Weights
from ari_sandbox.faults import Fault
from benchmarks.measuring import median_of, report
from tests.support.rig import Rig, own_rig
from tests.support.waiting import eventually

TOKENS = 1200


def suburbs(how_many: int) -> list[Suburb]:
    return [Suburb(f"Place {n}", "NSW", "2000", population=10**6 - n) for n in range(how_many)]


async def fresh_world(rig: Rig, how_many: int, **world: int) -> None:
    await rig.servers.wipe()
    sandbox = await rig.start_sandbox(suburbs(how_many), **{"agencies": 10, "agents": 10} | world)
    sandbox.daily_limit = 10**6


async def tokens_a_second(rig: Rig) -> float:
    await fresh_world(rig, 650)
    await rig.cli("run", "--max-calls", TOKENS, export_dir=rig.folder / f"export-{id(rig.sandbox)}")
    first, *_, last = rig.sandbox.requests
    return (TOKENS - 1) / (last.at - first.at).total_seconds()


async def override_delays(rig: Rig) -> list[float]:
    """With 10,000 rosters waiting, and every slot busy on calls that take 50 ms."""
    await fresh_world(rig, 10, agencies=1000, agents=1)
    rig.sandbox.faults.add(Fault(path=r"/v1/agencies/\d+$", delay=0.05, times=None))
    agencies = [agency for suburb in suburbs(10) for agency in rig.agencies(suburb)]
    for start in range(0, len(agencies), 1000):
        requests = [calls.roster(a.id, 1, Weights()) for a in agencies[start : start + 1000]]
        await rig.append(WorkRequested(at=rig.clock(), requests=requests))
    child, delays, unknown_ids = await rig.spawn("up"), [], count(7)
    await eventually(lambda: len(rig.urls) > 100)
    for _ in range(9):
        url, sent = f"/v1/agencies/{(id := next(unknown_ids))}", rig.clock() - rig.day_offset
        await rig.publish("ari.commands.override", f'{{"agency": {id}, "priority": 2000}}')
        [call] = await eventually(lambda url=url: [r for r in rig.sandbox.requests if r.url == url])
        delays.append((call.at - sent).total_seconds())
        await asyncio.sleep(0.3)
    child.terminate()
    await child.wait()
    return delays


async def main() -> None:
    async with own_rig() as rig:
        rig.set(domain_daily_limit=10**6, domain_per_minute=10**6)
        rate = await median_of(lambda: tokens_a_second(rig))
        report("Tokens through the whole pipeline", rate, "a second", least=150)
        delay = statistics.median(await override_delays(rig))
        report("Override to its call", delay * 1000, "ms", under=200)
