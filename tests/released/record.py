"""`python -m tests.released.record VERSION` keeps what today's code offers and stores, for ever.

Run it for each release. Its `interface.json` replaces the one before. Never change or replace
the backups and homes that an earlier one recorded.
"""

import asyncio
import gzip
import json
import sys
import tarfile
from contextlib import chdir
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from ari_common.model.commands import content, core
from ari_common.runtime.telemetry import configure_logging
from ari_sandbox.faults import Fault
from ari_sandbox.model import ModelSandbox
from tests.imports.samples import id_of
from tests.permits.heron import Heron
from tests.released import observing
from tests.support.rig import BONDI, MANLY, RYDE, Rig, own_rig
from tests.support.servers import started

AGENTS = """Name,Agency,Mobile,Email,Suburb,State,Postcode
Zebedee Quillon,Wattle Realty,0491 570 006,zq@example.com,Bondi,NSW,2026
Mara Lindqvist,Wattle Realty,0491 570 156,ml@example.com,Bondi,NSW,2026
Omar Tavita,Banksia Homes,0491 570 157,ot@example.com,Manly,NSW,2095
Ines Forgettable,Banksia Homes,0491 570 158,if@example.com,Manly,NSW,2095
"""
PARTNER = """Name,Agency,Mobile,Position,Suburb,State
Zeb Quillon,Wattle Realty Pty Ltd,+61491570006,Director,Bondi,NSW
Mara Lindqvist,Wattle Realty Pty Ltd,0491 570 110,,Bondi,NSW
"""
SALES = """Address,Suburb,State,Postcode,Date,Price,Type,Result,Agency,Agent
1 Elm St,Bondi,NSW,2026,01/11/2026,1000000,House,Sold,Wattle Realty,Zebedee Quillon
2 Elm St,Bondi,NSW,2026,02/11/2026,2000000,House,Sold,Wattle Realty,Zebedee Quillon
4/3 Elm St,Bondi,NSW,2026,13/11/2026,800000,Unit,Sold,Wattle Realty,Mara Lindqvist
4 Oak St,Manly,NSW,2095,14/11/2026,900000,House,Sold,Banksia Homes,Omar Tavita
5 Oak St,Manly,NSW,2095,15/11/2026,950000,House,Sold,Banksia Homes,Ines Forgettable
6 Oak St,Manly,NSW,2095,16/11/2026,95000000,House,Sold,Banksia Homes,Omar Tavita
"""
FEED = """<propertyList><residential modTime="2026-11-02-10:00:00" status="sold">
<agentID>WATTLE</agentID><uniqueID>L1</uniqueID><category name="House"/>
<listingAgent id="1"><name>Zebedee Quillon</name><email>zq@example.com</email></listingAgent>
<address><streetNumber>1</streetNumber><street>Elm Street</street><suburb>Bondi</suburb>
<state>NSW</state><postcode>2026</postcode></address>
<soldDetails><soldPrice display="no">1000000</soldPrice><soldDate>2026-11-01</soldDate>
</soldDetails></residential></propertyList>
"""
PERMITS = """Permit Number,Description,Site Address,Status,Issued,Owner Name
B-1,Replace roof for Sofia Verrinby,79 Main St,Issued,2026-03-14,Sofia Verrinby
B-2,New pool and screen enclosure,80 Main St,Finaled,2026-03-15,Anton Pellowe
"""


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


async def files(rig):
    """Spreadsheets and a feed, linked and merged, with orders, text and permits, and no Domain."""
    model = ModelSandbox(clock=rig.clock)
    rig.set(model_provider="anthropic", model_api_key=model.api_key, export_max_loss=1)
    rig.set(model_url=await rig.enter(model.serving()))
    for name, text, *command in [
        ("agents.csv", AGENTS, "import", "agents"),
        ("sales.csv", SALES, "import", "sales"),
        ("partner.csv", PARTNER, "import", "agents", "--source", "partner"),
        ("feed.xml", FEED, "import", "listings", "--agency", "WATTLE=Wattle Realty"),
        ("permits.csv", PERMITS, "permits", "import", "--county", "Lark"),
    ]:
        (rig.folder / name).write_text(text)
        await rig.cli(*command, name)
    maras = [entry["id"] for entry in rig.read("agents") if entry["name"] == "Mara Lindqvist"]
    [slip] = (await rig.cli("sales", "list", "6 Oak", "--json")).json
    await rig.cli("merge", "agent", *maras[:2])
    await rig.cli("sales", "exclude", slip["id"], "--reason", "a slip")
    await rig.run()
    await rig.cli("erase", "agent", id_of(rig, "agents", "Ines Forgettable"), "--yes")
    heron = Heron(rig)
    await heron.open(parcels=2, permits=2)
    await heron.harvest()
    await rig.run()


async def _seed(rig, agency):
    (rig.folder / "seeds.json").write_text(json.dumps({"agencies": [agency]}))
    await rig.cli("seed", "seeds.json")


async def record_log(scenario, backup):
    """The home is kept without Postgres, which is large and is made again from the log."""
    with TemporaryDirectory() as folder, chdir(folder):
        with started(Path("home")) as servers:
            async with Rig(servers, Path()) as rig:
                await scenario(rig)
                await rig.cli("backup", backup)
        if scenario is files:
            with tarfile.open(backup.with_suffix(".home.tar.xz"), "w:xz") as home:
                for name in ("nats/data", "export"):
                    home.add(Path("home", name), name)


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
    for scenario in (harvest, seeds, files):
        await record_log(scenario, backup := folder / f"{scenario.__name__}.zip")
        await record_results(backup)


if __name__ == "__main__":
    configure_logging("error")
    asyncio.run(record(Path(__file__).resolve().with_name(sys.argv[1])))
