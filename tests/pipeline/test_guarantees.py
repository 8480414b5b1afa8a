"""G1 to G5 of docs/how-it-works.md, on real servers and real processes."""

import asyncio
import random
import signal
from collections import Counter
from contextlib import AsyncExitStack

import pytest

from ari import embedded
from ari_common.model import events
from ari_common.model.events.directory import AgentHidden, ListingsFetched, SuburbLocated
from ari_common.model.profiles import Listing
from ari_loader import batches, rebuild
from ari_loader.rebuild import connect_as_writer
from ari_sandbox.faults import Fault
from tests.support.rig import BONDI, MANLY, RYDE
from tests.support.waiting import eventually

ROSTER = r"^/v1/agencies/\d+$"
SUBURBS = [BONDI, MANLY, RYDE]


async def test_g1_replicas_of_every_service_never_pass_the_budget(rig):
    await rig.start_sandbox(SUBURBS, agencies=10, agents=1)
    rig.set(domain_daily_limit=25, domain_concurrency=8)

    async with AsyncExitStack() as replicas:
        for _ in range(3):
            await replicas.enter_async_context(rig.up("quota", "loader", "discovery", "processor"))
        await rig.until("select from budgets where spent = 25 and leases = '{}'")
    await rig.run()

    assert len(set(rig.urls)) == len(rig.urls) == 25


async def test_g1_and_g2_a_crash_repeats_only_the_calls_in_flight_and_they_stay_spent(rig):
    sandbox = await rig.start_sandbox(agencies=8)
    rig.set(domain_daily_limit=12, lease_seconds=2)
    held = sandbox.faults.add(Fault(path=ROSTER, skip=2, times=4, gate=asyncio.Event()))
    child = await rig.spawn("run")
    await eventually(lambda: held.fired == 4)
    in_flight = {request.url for request in sandbox.requests if request.status is None}
    child.kill()
    await child.wait()
    held.gate.set()

    await rig.run()
    assert len(rig.urls) == 12
    rig.next_day()
    await rig.run()

    assert {url for url, times in Counter(rig.urls).items() if times > 1} == in_flight
    assert len(rig.ids("agencies")) == 8
    crashed, *_ = await rig.query("select status from run_states order by seq")
    assert crashed == {"status": "crashed"}


async def test_g3_and_g5_after_kills_at_any_moment_the_directory_is_the_same(rig):
    rig.set(depth="sales", lease_seconds=2)
    await rig.start_sandbox(SUBURBS, agencies=6, shared_agencies=1)
    await rig.run()
    undisturbed, needed = rig.files(), len(rig.urls)
    await rig.start_again()
    await rig.list_suburbs(*SUBURBS)
    rig.set(export_dir=rig.folder / "second")

    chance = random.Random(7)
    for _ in range(4):
        child, kill_at = await rig.spawn("run"), len(rig.urls) + chance.randint(1, 9)
        await eventually(lambda at=kill_at: len(rig.urls) >= at)
        child.kill()
        await child.wait()
    await rig.run()

    assert rig.files() == undisturbed
    assert len(rig.urls) - 2 * needed <= 4 * rig.settings().domain_concurrency
    tables, calls = await rig.tables(), len(rig.urls)
    await rig.servers.wipe_postgres()
    await rig.cli("rebuild")
    await rig.cli("export", export_dir=rig.folder / "third")
    rig.set(export_dir=rig.folder / "third")
    assert await rig.tables() == tables
    assert (rig.files(), len(rig.urls)) == (undisturbed, calls)


async def test_g3_the_tables_are_the_same_for_any_batch_size(rig):
    await rig.start_sandbox([BONDI], agencies=2, shared_agencies=1)
    await rig.run(depth="sales")
    first, second = rig.agencies()
    rig.world.move_agent(first.agents[0].id, second.id)
    first.agents[0].last_name = "Renamed"
    rig.next_day(31)
    await rig.run(depth="sales")
    # Changed and changed back within one day, which is still a change on that day.
    rig.next_day()
    for hidden in (True, False):
        now, agent = rig.clock(), second.agents[0].id
        await rig.append(AgentHidden(at=now, received=now, agent=agent, hidden=hidden))
    await rig.export()

    await rig.assert_a_rebuild_agrees(sizes=(1, 7, 1000))


async def test_g3_a_second_loader_is_fenced(rig):
    await rig.start_sandbox()
    await rig.export()
    records = await rig.envelopes()

    async with rig.session() as context:
        connection = await connect_as_writer(context.settings)
        with pytest.raises(batches.Fenced):
            await batches.commit(connection, context.log.id, 0, records)
        await connection.close()


async def test_g3_the_harvest_survives_kill_9_of_each_server(rig):
    if rig.servers.home is None:
        pytest.skip("only embedded servers can be killed")
    sandbox = await rig.start_sandbox(SUBURBS, agencies=6)
    holds = [
        sandbox.faults.add(Fault(path=f"/{agency.id}$", gate=asyncio.Event()))
        for agency in (rig.agencies(BONDI)[0], rig.agencies(RYDE)[0])
    ]

    running = asyncio.create_task(rig.run(lease_seconds=3))
    for hold, server in zip(holds, ("nats", "postgres"), strict=True):
        await eventually(lambda hold=hold: hold.fired)
        await asyncio.to_thread(embedded.restart, rig.servers.home, server, kill=True)
        hold.gate.set()

    assert (await running).outcome == "completed"
    assert len(rig.ids("agents")) == 54


async def test_g4_what_is_no_event_or_cannot_be_applied_is_quarantined_and_the_rest_go_on(rig):
    await rig.start_sandbox()
    orphan = SuburbLocated(at=rig.clock(), suburb="nowhere", token=1, domain_id=5)
    overflow = SuburbLocated(at=rig.clock(), suburb=BONDI.id, token=1, domain_id=2**64 - 1)
    await rig.publish("ari.events.budget.domain", "not json")
    await rig.publish(f"ari.events.work.agency.{rig.agencies()[0].id}", '{"type": "Unheard"}')
    for event in (orphan, overflow):
        await rig.publish(event.subject, events.encode(event))

    result = await rig.run(lease_seconds=2)

    assert (result.status.quarantined, len(rig.ids("agencies"))) == (4, 3)
    assert "4 events could not be applied" in (await rig.cli("status")).out


async def test_g5_a_rebuild_quarantines_as_the_loader_did(rig, monkeypatch):
    await rig.start_sandbox()
    await rig.run(depth="sales")
    too_long = Listing(id="1", status="live", list_price=2**64 - 1)
    stamp = {"at": rig.clock(), "token": 10**6, "agency": rig.agencies()[0].id}
    await rig.append(ListingsFetched(**stamp, last_page=True, listings=[too_long]))
    await rig.export()
    live = await rig.tables()

    monkeypatch.setattr(rebuild, "_NEARLY_THERE", 0)
    async with rig.session() as context:
        await rebuild.rebuild(context.log, context.settings)
    assert await rig.tables() == live
    assert len(live["quarantine"]) == 1


async def test_a_dead_service_is_refunded_and_starves_no_other(rig):
    await rig.start_sandbox(SUBURBS, agencies=6)

    async with rig.up("quota", "loader", "discovery", lease_seconds=1):
        await rig.until("select having (select count(searched_at) from suburbs) = 3")
        [budget] = await rig.until("select spent from budgets where leases = '{}'")

    assert budget["spent"] == len(rig.urls) == 6
    assert {work["attempts"] for work in (await rig.work()).values()} == {0}


async def test_a_slow_call_keeps_its_lease(rig):
    sandbox = await rig.start_sandbox(agencies=1)
    sandbox.faults.add(Fault(path=ROSTER, delay=3))

    assert (await rig.run(lease_seconds=2)).calls == len(rig.urls) == 3


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
async def test_a_signal_finishes_the_calls_in_flight(rig, number):
    sandbox = await rig.start_sandbox(agencies=8)
    held = sandbox.faults.add(Fault(path=ROSTER, times=4, gate=asyncio.Event()))
    child = await rig.spawn("run")
    await eventually(lambda: held.fired == 4)

    child.send_signal(number)
    await eventually(lambda: "Stopping" in rig.output_of(child).err)
    held.gate.set()

    assert await child.wait() == 0
    assert "Interrupted after 6 calls" in rig.output_of(child).out
    await rig.run()
    assert len(set(rig.urls)) == len(rig.urls) == 10


async def test_tables_from_another_log_are_not_built_upon(rig):
    await rig.start_sandbox()
    await rig.run()
    async with rig.session() as context:
        await context.log.jetstream.delete_stream("ARI")

    finished = await rig.cli("export", code=1)

    assert "not in the log" in finished.err
    assert len(rig.ids("agents")) == 9
