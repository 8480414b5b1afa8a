"""`python -m tests.released.record VERSION` keeps what today's code offers and stores, for ever.

Run it for each release. Never change or replace what an earlier one recorded.
"""

import asyncio
import gzip
import json
import sys
from datetime import date
from pathlib import Path

from msgspec import structs

from ari_common.model.commands import content, core
from ari_common.runtime.telemetry import configure_logging
from ari_processor.backups import rewriting
from ari_processor.backups.archive import Archive, writing
from ari_sandbox.faults import Fault
from ari_sandbox.model import ModelSandbox
from tests.permits.heron import Heron
from tests.released import observing
from tests.support.rig import BONDI, MANLY, RYDE, own_rig


async def harvest(rig):
    """Domain at full depth with its mishaps, every kind of order, text, research and permits."""
    sandbox = await rig.start_sandbox([BONDI, MANLY], agencies=2, agents=2, listings=5)
    model = ModelSandbox(clock=rig.clock)
    rig.set(depth="full", model_provider="anthropic", model_api_key=model.api_key)
    rig.set(model_url=await rig.enter(model.serving()), model_research=True)
    (first, second), (closing, hidden) = rig.agencies(BONDI), rig.agencies(MANLY)
    sandbox.faults.add(Fault(path=f"/{first.id}$", status=503))
    await _seed(rig, {"id": 5, "name": "Seed Realty", "agents": [{"id": 6, "last_name": "Seed"}]})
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


async def seeds(rig):
    """Seeds with suburbs, some of them superseded, and a harvest that stopped half-way."""
    await rig.start_sandbox([BONDI, MANLY, RYDE], agencies=3, agents=3, listings=20)
    rig.set(depth="sales")
    real = rig.agencies(BONDI)[0]
    await _seed(rig, {"id": real.id, "name": "Stale", "agents": [{"id": 9, "last_name": "Gone"}]})
    await rig.run(most_calls=12)
    team = [
        {"id": id, "first_name": name, "last_name": "Example", "profile_text": f"I am {name}."}
        for id, name in enumerate(("Alex", "Bailey", "Casey", "Dana"), 2001)
    ]
    office = {"id": 1001, "name": "Harbour Realty", "suburb": "Bondi", "state": "NSW"}
    served = [{"name": "Tamarama", "state": "NSW", "postcode": "2026"}, {"name": "Manly"}]
    served[1] |= {"state": "NSW"}
    await _seed(rig, office | {"suburbs": served, "agents": team, "principal_id": 2001})
    await _seed(rig, office | {"name": "Harbour Example Realty", "principal_id": 2001})
    for order in [
        core.Correct(agency=real.id, fields={"principal_id": real.agents[1].id, "phone": ""}),
        core.Hide(agent=2002, reason="asked"),
        core.Erase(agent=2003),
        content.Pin(agent=2004),
        content.Pin(agent=real.agents[0].id, text="In an operator's words."),
        content.Pin(suburb=BONDI.id),
    ]:
        await rig.order(order)


async def _seed(rig, agency):
    (rig.folder / "seeds.json").write_text(json.dumps({"agencies": [agency]}))
    await rig.cli("seed", "seeds.json")


async def record_log(scenario, backup):
    async with own_rig() as rig:
        await scenario(rig)
        async with rig.session() as context:
            await rewriting.back_up(context.log, rig.folder / "log.zip", lambda *_: None)
        original = Archive(rig.folder / "log.zip")
        with writing(backup) as copy:
            for record in original.envelopes():
                copy.add(structs.replace(record, data=record.data.replace(bytes(rig.folder), b"")))
            for blob in original.blobs():
                copy.add_blob(*blob)


async def record_results(backup):
    async with own_rig() as rig:
        rig.set(depth="sales", export_base_url=observing.BASE_URL)
        await observing.install_log(rig, backup)
        await rig.export()
        results = {
            "export": observing.exported(rig),
            "permit_tables": await observing.permit_tables(rig),
            "reports": await observing.reports(rig),
        }
    backup.with_suffix(".json.gz").write_bytes(gzip.compress(json.dumps(results).encode()))


async def record(folder):
    folder.mkdir()
    (folder / "interface.json").write_text(json.dumps(observing.interface(), indent=1) + "\n")
    for scenario in (harvest, seeds):
        await record_log(scenario, backup := folder / f"{scenario.__name__}.zip")
        await record_results(backup)


if __name__ == "__main__":
    configure_logging("error")
    asyncio.run(record(Path(__file__).with_name(sys.argv[1])))
