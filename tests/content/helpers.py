import asyncio
from collections import Counter
from datetime import timedelta

from ari_enricher.report import report

BONDI = "bondi-nsw-2026"


def contents(rig):
    return {
        (section, id): rig.page(section, id)["content"]
        for section in ("agents", "agencies", "suburbs")
        for id in rig.ids(section)
    }


def tiers(rig):
    assert all(content["text"] for content in contents(rig).values())
    return Counter(content["tier"] for content in contents(rig).values())


async def reported(rig):
    async with rig.session() as context, context.database.snapshot() as connection:
        return await report(connection, context.settings, rig.clock())


async def hurried_run(rig, **settings):
    """A run in which the waits between retries and probes pass quickly."""
    running = asyncio.create_task(rig.run(lease_seconds=600, **settings))
    while not (await asyncio.wait([running], timeout=0.05))[0]:
        if await rig.query("select from work where budget = 'model' and state = 'retry'"):
            rig.clock.advance(timedelta(seconds=3))
    return running.result()
