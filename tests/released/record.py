"""`python -m tests.released.record NAME` keeps a small log written by today's code, for ever.

Record one when a release adds to what the log can hold. Never change or replace an old one.
"""

import asyncio
import gzip
import json
import sys
from datetime import date
from pathlib import Path

from msgspec import structs

from ari.backups import rewriting
from ari.backups.archive import Archive, writing
from ari_common.commands import content, core
from ari_common.telemetry import configure_logging
from ari_sandbox.faults import Fault
from ari_sandbox.model import ModelSandbox
from tests.permits.heron import Heron
from tests.released.replaying import tables_from
from tests.support.rig import BONDI, MANLY, own_rig

SEEDS = {"agencies": [{"id": 5, "name": "Seed Realty", "agents": [{"id": 6, "last_name": "Seed"}]}]}


async def live_a_little(rig):
    sandbox = await rig.start_sandbox([BONDI, MANLY], agencies=2, agents=2, listings=5)
    model = ModelSandbox(clock=rig.clock)
    rig.set(depth="full", model_provider="anthropic", model_api_key=model.api_key)
    rig.set(model_url=await rig.enter(model.serving()), model_research=True)
    (first, second), (closing, hidden) = rig.agencies(BONDI), rig.agencies(MANLY)
    sandbox.faults.add(Fault(path=f"/{first.id}$", status=503))
    (rig.folder / "seeds.json").write_text(json.dumps(SEEDS))
    await rig.cli("seed", "seeds.json")
    await rig.run()
    await rig.run(domain_api_key="wrong", refresh_days=0)
    mover, erased = first.agents
    rig.world.move_agent(mover.id, second.id)
    rig.world.close_agency(closing.id)
    rig.next_day()
    for order in [
        core.Override(suburb="Nowhere"),
        core.Override(suburb="Bondi", reason="launch"),
        core.Override(agency=closing.id),
        core.Correct(agent=mover.id, fields={"last_name": "Renamed"}, reason="asked"),
        core.Hide(agency=hidden.id),
        core.Erase(agent=erased.id),
        core.Pause(budget="domain"),
        core.Resume(budget="domain"),
        content.Pin(agency=first.id, text="Pinned by an operator."),
    ]:
        await rig.order(order)
    await rig.run(domain_api_key="wrong")
    await rig.run()
    heron = Heron(rig)
    await heron.open(parcels=3, permits=2)
    await heron.harvest()
    await heron.backfill(date(2024, 1, 1), date(2024, 12, 31))


async def record(name):
    backup = Path(__file__).with_name(f"{name}.zip")
    assert not backup.exists()
    async with own_rig() as rig:
        await live_a_little(rig)
        async with rig.session() as context:
            await rewriting.back_up(context.log, rig.folder / "log.zip", lambda *_: None)
        original = Archive(rig.folder / "log.zip")
        with writing(backup) as copy:
            for record in original.records():
                copy.add(structs.replace(record, data=record.data.replace(bytes(rig.folder), b"")))
            for blob in original.blobs():
                copy.add_blob(*blob)
        tables = json.dumps(await tables_from(backup, rig), sort_keys=True)
    backup.with_suffix(".tables.json.gz").write_bytes(gzip.compress(tables.encode()))


if __name__ == "__main__":
    configure_logging("error")
    asyncio.run(record(sys.argv[1]))
