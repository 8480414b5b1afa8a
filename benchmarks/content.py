"""How near the enricher comes to the ideal rate, and what choosing text adds to an export.

python -m benchmarks.content [anthropic|openai]
"""

import asyncio
import multiprocessing
import sys
import tempfile
import time
from pathlib import Path

from ari_common import pages
from ari_common.content import Ladder
from ari_common.events.work import WorkSettled
from ari_common.telemetry import configure_logging
from ari_sandbox.model import ModelSandbox
from tests.support import servers
from tests.support.rig import BONDI, MANLY, RYDE, Rig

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


async def dressing(rig, tier):
    async with rig.session() as context, context.database.snapshot() as connection:
        ladder = Ladder(context.settings)
        batches = [batch async for batch in pages.read(connection, context.settings, "agents")]
        await ladder.dress(connection, batches[0].pages)
        started = time.process_time()
        for batch in batches * 5:
            await ladder.dress(connection, batch.pages)
        each = (time.process_time() - started) / (5 * sum(len(batch.pages) for batch in batches))
    print(f"Choosing {tier} text: {each * NATIONAL_PAGES:.1f} CPU s for {NATIONAL_PAGES:,} pages")


async def upgrading(rig, provider, url):
    started = time.process_time()
    await rig.run(
        model_provider=provider,
        model_url=url,
        model_api_key="any",
        model_name="stand-in",
        model_concurrency=CONCURRENCY,
        model_daily_dollars=1000,
    )
    cpu = time.process_time() - started
    settled = [event for event in await rig.events(WorkSettled) if event.budget == "model"]
    assert {event.state for event in settled} == {"complete"}
    # From the first reply, since one call goes alone until the key has worked.
    rate = (len(settled) - 1) / (settled[-1].at - settled[0].at).total_seconds()
    print(
        f"{provider}: {len(settled):,} pages at {rate:.1f} a second, "
        f"{rate * LATENCY / CONCURRENCY:.0%} of the ideal; {cpu:.1f} CPU s for the run"
    )


async def measure(folder, provider, url):
    with servers.started(folder / "servers") as started:
        async with Rig(started, folder) as rig:
            await rig.start_sandbox([BONDI, MANLY, RYDE], agencies=30, agents=15, listings=40)
            rig.set(depth="sales")
            await rig.run()
            await dressing(rig, "fallback")
            await upgrading(rig, provider, url)
            await dressing(rig, "generated")


def main(provider="anthropic"):
    configure_logging("error")
    ours, theirs = multiprocessing.Pipe()
    model = multiprocessing.Process(target=serve_model, args=(provider, theirs), daemon=True)
    model.start()
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(Path(folder), provider, ours.recv()))


if __name__ == "__main__":
    main(*sys.argv[1:])
