"""How fast tokens flow, and how soon an override is heard."""

import asyncio
import statistics
from functools import partial
from itertools import count

from ari_common.model.events.work import WorkRequested
from ari_common.model.places import Suburb
from ari_common.runtime.settings import Weights
from ari_sandbox.faults import Fault
from ari_sources.domain import calls
from benchmarks.measuring import median_of, report, stop
from tests.support.rig import Rig, own_rig
from tests.support.waiting import eventually

WARM_UP, TOKENS = 100, 1200
HARVESTERS = ("quota", "discovery", "processor", "loader")


def suburbs(how_many: int) -> list[Suburb]:
    return [Suburb(f"Place {n}", "NSW", "2000", population=10**6 - n) for n in range(how_many)]


async def fresh_world(rig: Rig, how_many: int, **world: int) -> None:
    await rig.servers.wipe()
    sandbox = await rig.start_sandbox(suburbs(how_many), **{"agencies": 10, "agents": 10} | world)
    sandbox.daily_limit = 10**6


async def tokens_a_second(rig: Rig, *commands: tuple[str, ...]) -> float:
    """After a warm-up, since the first calls come before every process is ready."""
    await fresh_world(rig, 650)
    children = [await rig.spawn(*command) for command in commands]
    await eventually(lambda: len(rig.sandbox.requests) > WARM_UP + TOKENS, seconds=120)
    await stop(*children)
    first, last = (rig.sandbox.requests[n] for n in (WARM_UP, WARM_UP + TOKENS))
    return TOKENS / (last.at - first.at).total_seconds()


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
    await stop(child)
    return delays


async def main() -> None:
    async with own_rig() as rig:
        rig.set(domain_daily_limit=10**6, domain_per_minute=10**6)
        layouts = {
            "one process": [("run",)],
            "a process for each service": [("serve", name) for name in HARVESTERS],
        }
        for layout, commands in layouts.items():
            rate = await median_of(partial(tokens_a_second, rig, *commands))
            report(f"Tokens through the pipeline, {layout}", rate, "a second", least=150)
        delay = statistics.median(await override_delays(rig))
        report("Override to its call", delay * 1000, "ms", under=200)
