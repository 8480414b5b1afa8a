import asyncio
from datetime import timedelta

from ari_common.model.commands.core import Cancel, Override
from ari_common.model.events.answers import CommandRejected
from ari_common.model.places import Suburb
from ari_sandbox.faults import Fault
from tests.support.rig import BONDI, MANLY, RYDE
from tests.support.waiting import eventually

RICHMONDS = [Suburb("Richmond", "NSW", "2753"), Suburb("Richmond", "VIC", "3121")]


async def statuses(rig):
    return [row["status"] for row in await rig.query("select status from overrides order by id")]


async def test_a_bare_publish_takes_the_very_next_token_and_all_that_follows(rig):
    sandbox = await rig.start_sandbox([BONDI, MANLY, RYDE], agencies=2)
    held = sandbox.faults.add(Fault(path=r"/v1/agencies/\d+$", gate=asyncio.Event()))

    async with rig.up(domain_concurrency=1, depth="sales"):
        await eventually(lambda: held.fired)
        await rig.publish("ari.commands.override", '{"suburb": "Ryde", "reason": "launch"}')
        await rig.until("select from overrides")
        held.gate.set()
        await rig.until("select from overrides where status = 'completed'")

    ryde = [str(rig.agencies(RYDE)[0].place.id), *(str(a.id) for a in rig.agencies(RYDE)), "Ryde"]
    assert all(any(mark in url for mark in ryde) for url in rig.urls[3:11])
    [listed] = (await rig.cli("override", "list", "--json")).json
    assert (listed["target"], listed["calls"], listed["reason"]) == ("Ryde NSW 2112", 8, "launch")


async def test_one_published_while_nothing_runs_comes_first_at_the_next_start(rig):
    await rig.start_sandbox([BONDI, RYDE])
    await rig.run(most_calls=2)
    await rig.publish("ari.commands.override", '{"suburb": "ryde nsw"}')

    await rig.run(most_calls=1)

    assert "Ryde" in rig.urls[2]


async def test_it_refetches_what_is_complete_once_and_keeps_the_suburbs_id(rig):
    await rig.start_sandbox()
    await rig.run(depth="sales")
    answer = (await rig.cli("override", "--suburb", "Bondi", "--json", depth="sales")).json

    result = await rig.run(depth="sales")

    assert answer["estimated_calls"] == result.calls == len(set(rig.urls[11:])) == 7
    assert answer["estimated_finish"][:10] == str(rig.clock().date())
    assert await statuses(rig) == ["completed"]


async def test_only_an_override_spends_the_reserve(rig):
    await rig.start_sandbox([BONDI, MANLY, RYDE], agencies=10, agents=1)
    del rig.env["ARI_DOMAIN_RESERVE"]
    rig.set(domain_daily_limit=22)
    assert (await rig.run()).calls == 12

    answer = await rig.order(Override(suburb="Ryde"))

    assert answer.estimated_finish > rig.clock() + timedelta(hours=11)
    assert (await rig.run()).calls == 10
    assert await statuses(rig) == ["active"]


async def test_overrides_go_by_priority_and_end_when_expired_or_cancelled(rig):
    await rig.start_sandbox([BONDI, MANLY, RYDE, *RICHMONDS])
    soon = rig.clock() + timedelta(hours=1)
    await rig.order(Override(suburb="Manly", priority=9000, expires_at=soon))
    await rig.order(Override(suburb="Ryde", priority=8000))
    await rig.order(Override(suburb="Richmond", state="nsw", priority=5))
    await rig.order(Override(suburb="Richmond 3121", priority=6))
    [ryde] = await rig.query("select id from overrides where target like 'Ryde%'")
    await rig.order(Cancel(override=ryde["id"]))
    rig.clock.advance(timedelta(hours=2))

    await rig.run(most_calls=5, domain_concurrency=1)

    assert rig.ids("suburbs") == {"richmond-vic-3121"}
    assert await statuses(rig) == ["expired", "cancelled", "active", "completed"]
    assert isinstance(await rig.order(Cancel(override=ryde["id"])), CommandRejected)


async def test_an_agent_nobody_has_found_is_published_through_their_roster(rig):
    await rig.start_sandbox([BONDI, RYDE])
    agent = rig.agencies(RYDE)[0].agents[0]
    await rig.order(Override(agent=agent.id))

    await rig.run(most_calls=2, domain_concurrency=1)

    assert rig.page("agents", agent.id)["job_position"] == agent.job_position


async def test_bad_commands_are_rejected_visibly_and_block_no_other(rig):
    await rig.start_sandbox([BONDI, *RICHMONDS])
    for subject, body in [
        ("override", b"\xff{"),
        ("override", '{"suburb": "Bondi", "agent": 1}'),
        ("overide", '{"suburb": "Bondi"}'),
        ("override", '{"suburb": "Bondy"}'),
        ("override", '{"suburb": "Bondi"}'),
    ]:
        await rig.publish(f"ari.commands.{subject}", body)

    finished = await rig.cli("override", "--suburb", "Richmond", code=1)
    await rig.run(most_calls=0)

    assert finished.err.splitlines()[1:] == ["  Richmond NSW 2753", "  Richmond VIC 3121"]
    assert await statuses(rig) == ["active"]
    status = (await rig.cli("status")).out
    for said in ("not JSON", "exactly one of", "no such command", "(Bondi)", "Richmond VIC 3121"):
        assert said in status
