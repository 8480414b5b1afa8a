import json
import re
from contextlib import AsyncExitStack

from ari_common.model.commands.core import Correct, Hide, Override, Pause, Retry, Skip
from ari_common.model.events.answers import Answer, CommandRejected
from ari_sandbox.faults import Fault
from tests.support.rig import BONDI


async def test_every_order_works_as_a_bare_publish_and_is_answered_once_by_replicas(rig):
    sandbox = await rig.start_sandbox()
    broken, shy, other = rig.agencies()
    sandbox.faults.add(Fault(path=f"/{broken.id}$", status=400))
    await rig.run()
    corrected, hidden, erased = other.agents
    orders = [
        ("pause", {"budget": "domain"}),
        ("skip", {"state": "failed"}),
        ("retry", {"keys": [f"agency:{broken.id}"]}),
        ("correct", {"agent": str(corrected.id), "fields": {"first_name": "Fixed"}}),
        ("hide", {"agency": shy.id}),
        ("hide", {"agent": hidden.id}),
        ("unhide", {"agency": shy.id}),
        ("erase", {"agent": erased.id}),
        ("resume", {"budget": "domain"}),
    ]

    async with AsyncExitStack() as replicas:
        for _ in range(2):
            await replicas.enter_async_context(rig.up("quota", "loader", "processor"))
        for name, body in orders:
            await rig.publish(f"ari.commands.{name}", json.dumps(body))
        await rig.until("select having (select count(*) from answers) >= 9")
    await rig.run()

    answers = await rig.events(Answer)
    assert sorted(answer.name for answer in answers) == sorted(name for name, _ in orders)
    assert not any(isinstance(answer, CommandRejected) for answer in answers)
    assert len(rig.ids("agencies")) == 3
    assert [a["name"][:5] for a in rig.page("agencies", other.id)["agents"]] == ["Fixed"]


async def test_a_pause_outlasts_restarts_until_it_is_lifted(rig):
    await rig.start_sandbox()
    await rig.cli("pause", "domain")

    paused = await rig.run()
    await rig.cli("resume", "domain")

    assert (paused.outcome, paused.calls) == ("completed", 0)
    assert (await rig.run()).calls == 5
    assert (await rig.order(Pause(budget="domian"))).candidates == ["domain"]


async def test_work_is_listed_shown_skipped_and_retried_in_bulk(rig):
    sandbox = await rig.start_sandbox(agencies=4)
    for agency, status in zip(rig.agencies(), (400, 400, 422), strict=False):
        sandbox.faults.add(Fault(path=f"/{agency.id}$", status=status))
    await rig.run()
    odd = f"agency:{rig.agencies()[2].id}"

    assert len((await rig.cli("work", "list", "--dead", "--json")).json) == 3
    assert "HTTP 422" in (await rig.cli("work", "show", odd)).out
    await rig.cli("work", "skip", "--matching", "422")
    assert "2 items" in (await rig.cli("work", "retry", "--all")).out
    assert (await rig.run()).calls == 2

    await rig.order(Override(suburb="Bondi"))
    assert (await rig.run()).calls == 4
    await rig.order(Retry(state="skipped"))
    assert (await rig.run()).calls == 1
    assert isinstance(await rig.order(Skip(keys=[odd])), CommandRejected)


async def test_hiding_an_agency_leaves_no_trace_in_the_export_and_is_reversible(rig):
    await rig.start_sandbox()
    await rig.run(depth="sales")
    agency, agents = rig.agencies()[0], rig.read("agents")
    rig.set(depth="sales")

    await rig.cli("hide", "agency", agency.id)
    # Its sales stay on the suburb's page, and the sandbox begins their ids with the agency's.
    assert not re.search(rf"{agency.id}\b|{agency.name}", b"".join(rig.files().values()).decode())
    assert rig.page("suburbs", BONDI.id)["agent_count"] == 6
    await rig.cli("unhide", "agency", agency.id)

    assert rig.read("agents") == agents


async def test_a_bad_correction_changes_nothing_and_quotes_no_value(rig):
    await rig.start_sandbox()
    await rig.run()
    agent = rig.agencies()[0].agents[0].id

    answers = [
        await rig.order(Correct(agent=agent, fields={"mobile": "1", "mobil": "Zebra"})),
        await rig.order(Correct(agent=agent, fields={"photo_url": "javascript:Zebra"})),
        await rig.order(Correct(agent=agent, fields={"hides_sales": False})),
        await rig.order(Hide(agent=5)),
    ]

    assert all(isinstance(answer, CommandRejected) for answer in answers)
    assert "mobile" in answers[0].candidates
    assert "Zebra" not in await rig.everything_stored()
