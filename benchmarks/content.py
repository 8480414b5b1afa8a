"""How near the enricher comes to the ideal rate, and what choosing text adds to an export."""

import asyncio
import multiprocessing
import time
from itertools import count

from ari_common import pages
from ari_common.content import Ladder
from ari_common.events.work import WorkSettled
from ari_sandbox.model import ModelSandbox
from benchmarks.measuring import median_of, report
from tests.support.rig import BONDI, MANLY, RYDE, own_rig

LATENCY, CONCURRENCY = 0.2, 16
NATIONAL_PAGES = 180_000


def serve_model(provider, pipe):
    """In a process of its own, as a provider would be."""

    async def serve():
        model = ModelSandbox(latency=LATENCY, api_key=None)
        async with model.serving():
            pipe.send(model.base_url(provider))
            await asyncio.Event().wait()

    asyncio.run(serve())


async def dressing(rig):
    async with rig.session() as context, context.database.snapshot() as connection:
        ladder = Ladder(context.settings)
        batches = [batch async for batch in pages.read(connection, context.settings, "agents")]
        await ladder.dress(connection, batches[0].pages)
        started = time.process_time()
        for batch in batches * 5:
            await ladder.dress(connection, batch.pages)
        each = (time.process_time() - started) / (5 * sum(len(batch.pages) for batch in batches))
    report(f"CPU for the fallback text of {NATIONAL_PAGES:,} pages", each * NATIONAL_PAGES, "s")


async def pages_a_second(rig, model_name):
    """A new model's name makes every page due again."""
    before = len(await rig.records())
    await rig.cli("run", model_name=model_name)
    events = [record.event for record in (await rig.records())[before:]]
    settled = [e for e in events if isinstance(e, WorkSettled) and e.budget == "model"]
    assert {event.state for event in settled} == {"complete"}
    # From the first reply, since one call goes alone until the key has worked.
    return (len(settled) - 1) / (settled[-1].at - settled[0].at).total_seconds()


async def main(provider="anthropic"):
    processes = multiprocessing.get_context("spawn")
    ours, theirs = processes.Pipe()
    model = processes.Process(target=serve_model, args=(provider, theirs), daemon=True)
    model.start()
    async with own_rig() as rig:
        await rig.start_sandbox([BONDI, MANLY, RYDE], agencies=30, agents=15, listings=40)
        rig.set(depth="sales")
        await rig.run()
        await dressing(rig)
        rig.set(model_provider=provider, model_url=ours.recv(), model_api_key="any")
        rig.set(model_concurrency=CONCURRENCY, model_daily_dollars=1000)
        names = (f"stand-in-{number}" for number in count())
        rate = await median_of(lambda: pages_a_second(rig, next(names)))
    ideal = CONCURRENCY / LATENCY
    report("Pages written, at 200 ms a reply and 16 at once", rate, "a second", least=0.9 * ideal)
    model.terminate()
