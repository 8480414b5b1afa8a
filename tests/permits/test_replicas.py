import asyncio
from contextlib import AsyncExitStack
from itertools import pairwise

import pytest

from ari_common.model.commands.permits import Throttle
from ari_common.model.events.permits import PortalDeclared
from ari_common.model.events.work import LeaseExpired
from ari_permits import pacing
from ari_sandbox.faults import Fault
from ari_sandbox.portals import Click2GovPortal, MaintStarPortal
from tests.support.waiting import eventually


async def test_three_replicas_and_kill_9_end_with_exactly_the_countys_permits(heron):
    rig, slow = heron.rig, {"latency": 0.01}
    rig.set(lease_seconds=2)
    accela = await heron.open(parcels=9, permits=12, switches=slow)
    await heron.open(Click2GovPortal, parcels=6, permits=8, code="20", city="Egret", switches=slow)
    await heron.open(MaintStarPortal, parcels=6, permits=8, code="30", city="Tern", switches=slow)
    replicas = [await rig.spawn("serve", "permits") for _ in range(3)]
    overlapped, gate = asyncio.Event(), asyncio.Event()
    # A portal gets one session until a search has worked, so a later one is held.
    accela.faults.add(Fault(path="CapHome.aspx", skip=4, gate=overlapped))
    held = accela.faults.add(Fault(path="CapDetail.aspx/", skip=5, gate=gate))

    async with rig.up("quota", "loader"), AsyncExitStack() as successors:
        await rig.until("select from runs having count(*) = 4")
        await heron.start()
        await eventually(lambda: accela.most_concurrent > 1)
        overlapped.set()
        await eventually(lambda: held.fired)
        for replica in replicas:
            replica.kill()
            await replica.wait()
        gate.set()
        for _ in replicas:
            await successors.enter_async_context(rig.up("permits"))
        await rig.until("select from permit_jobs where finished_at is not null")

    assert await rig.events(LeaseExpired)
    assert await heron.links() == heron.true_links
    assert await heron.statuses() == heron.true_statuses
    assert len(await rig.query("select from permits where detail is not null")) == 12 + 8
    assert accela.most_concurrent == 2
    assert all(portal.most_concurrent <= 2 for portal in heron.portals)
    assert {agent.partition("/")[0] for agent in accela.user_agents} == {"ARI"}


async def test_turns_are_spaced_across_connections_and_a_halt_reaches_every_session(rig):
    spacing, written = 0.02, []

    async def session_of(context):
        return pacing.Pacer(await pacing.open_store(context.log), "url", lambda: spacing)

    async def take_three(turns):
        write = turns._write

        async def noted(last, revision):
            revision = await write(last, revision)
            written.append((revision, turns, last.at))
            return revision

        turns._write = noted
        for _ in range(3):
            await turns.wait_turn()
            taken.add(max(revision for revision, whose, _ in written if whose is turns))

    taken = set()
    sessions = [await session_of(await rig.enter(rig.session())) for _ in range(3)]
    await asyncio.gather(*map(take_three, sessions))

    times = [at for revision, _, at in sorted(written, key=lambda w: w[0]) if revision in taken]
    assert len(times) == 9
    assert all(later - earlier >= spacing for earlier, later in pairwise(times))
    await sessions[0].halt_others()
    with pytest.raises(pacing.Halted):
        await sessions[1].wait_turn()


async def test_an_operators_limits_hold_until_the_catalogs_are_edited(heron):
    rig, name = heron.rig, "portal-heron-accela"

    async def in_force():
        [budget] = await rig.query("select limits from budgets where name = $1", name)
        declared = (await rig.events(PortalDeclared))[-1]
        return budget["limits"]["concurrency"], declared.limits.spacing_seconds

    await heron.open(parcels=1, permits=1)
    await heron.start()
    assert (await rig.order(Throttle(portal="accela", concurrency=1))).candidates == [name]
    await rig.order(Throttle(portal=name, concurrency=1, spacing_seconds=5))
    await heron.start()
    assert await in_force() == (1, 5)
    heron.write_catalog({"concurrency": 3})
    await heron.start()
    assert await in_force() == (3, 0)
