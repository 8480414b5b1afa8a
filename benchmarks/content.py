"""How near the enricher comes to the ideal rate."""

import asyncio
import multiprocessing

import uvloop

from ari_common.model.events.work import WorkSettled
from ari_sandbox.model import ModelSandbox
from benchmarks.measuring import median_of, report
from tests.support.rig import BONDI, MANLY, RYDE, own_rig

LATENCY, CONCURRENCY = 0.2, 16


def serve_model(provider, pipe):
    """In a process of its own, as a provider would be."""

    async def serve():
        model = ModelSandbox(latency=LATENCY, api_key=None)
        async with model.serving():
            pipe.send(model.base_url(provider))
            await asyncio.Event().wait()

    # asyncio's own timers are a millisecond late, which would be counted against ARI.
    uvloop.run(serve())


async def pages_a_second(rig, provider, url):
    await rig.servers.wipe()
    await rig.start_sandbox([BONDI, MANLY, RYDE], agencies=40, agents=15, listings=40)
    await rig.run()
    await rig.cli(
        "run",
        model_provider=provider,
        model_url=url,
        model_api_key="any",
        model_name="stand-in",
        model_concurrency=CONCURRENCY,
        model_daily_dollars=1000,
    )
    settled = [event for event in await rig.events(WorkSettled) if event.budget == "model"]
    assert {event.state for event in settled} == {"complete"}
    # From the first reply, since one call goes alone until the key has worked.
    return (len(settled) - 1) / (settled[-1].at - settled[0].at).total_seconds()


async def main(provider="anthropic"):
    processes = multiprocessing.get_context("spawn")
    ours, theirs = processes.Pipe()
    model = processes.Process(target=serve_model, args=(provider, theirs), daemon=True)
    model.start()
    async with own_rig() as rig:
        rig.set(depth="sales")
        url = ours.recv()
        rate = await median_of(lambda: pages_a_second(rig, provider, url))
    ideal = CONCURRENCY / LATENCY
    report("Pages written, at 200 ms a reply and 16 at once", rate, "a second", least=0.9 * ideal)
    model.terminate()
