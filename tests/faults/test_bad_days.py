"""A source that answers, and is wrong."""

from datetime import UTC, datetime, timedelta

import pytest

from ari_common.errors import AriError
from ari_common.model.events.directory import AgencyClosed
from ari_exporter.export import export
from ari_processor.doubts import STANDING, Evidence, judge
from ari_sandbox.faults import Fault

ROSTER = r"^/v1/agencies/\d+$"
NOW = datetime(2030, 1, 1, tzinfo=UTC)


async def listed(rig):
    return len(await rig.query("select from published_agents"))


@pytest.mark.parametrize(
    "fault",
    [{"status": 404}, {"rewrite": lambda reply: reply | {"agents": []}}],
    ids=["404", "no agents"],
)
async def test_a_refresh_that_loses_every_agency_pauses_and_recovers_next_day(rig, fault):
    sandbox = await rig.start_sandbox(agencies=20, agents=2, listings=0)
    await rig.run()
    rig.next_day(31)
    bad = sandbox.faults.add(Fault(path=ROSTER, times=None, **fault))

    result = await rig.run()

    assert "closed or empty" in result.problem
    assert bad.fired < 15
    assert await listed(rig) == len(rig.ids("agents")) == 40
    sandbox.faults.clear()
    rig.next_day()
    assert (await rig.run()).outcome == "completed"
    assert await rig.query("select from work where state <> 'complete'") == []


async def test_one_closure_is_believed_and_looked_at_again_for_a_week(rig):
    sandbox = await rig.start_sandbox(agencies=3, agents=2, listings=0)
    await rig.run()
    mistaken, closed, _ = rig.agencies()
    sandbox.faults.add(Fault(path=f"^/v1/agencies/{mistaken.id}$", status=404, times=2))
    sandbox.faults.add(Fault(path=f"^/v1/agencies/{closed.id}$", status=404, times=None))
    seen = []

    for days in (31, 7, 14):
        rig.next_day(days)
        result = await rig.run()
        seen.append((result.outcome, result.calls, await listed(rig)))

    assert seen == [("completed", *day) for day in [(6, 2), (2, 4), (0, 4)]]


@pytest.mark.parametrize(
    ("evidence", "verdict"),
    [
        (Evidence(None, 3), "ask again"),
        (Evidence(NOW - timedelta(seconds=1), 3), "believe"),
        (Evidence(NOW - timedelta(seconds=1), 4), "pause"),
        (Evidence(None, 4), "pause"),
        (Evidence(NOW - STANDING, 9), "believe"),
    ],
)
def test_when_a_loss_is_believed(evidence, verdict):
    assert judge(evidence, NOW) == verdict


async def test_small_losses_add_up_until_they_are_agreed_to_or_long_past(rig):
    await rig.start_sandbox(agencies=20, agents=2, listings=0)
    await rig.run()
    agencies = iter(rig.agencies())

    async def lose_two(days_later=1):
        rig.next_day(days_later)
        stamp = {"at": rig.clock(), "token": 10**6}
        await rig.append(*(AgencyClosed(**stamp, agency=next(agencies).id) for _ in range(2)))
        return (await rig.export()).counts["agencies"]

    assert [await lose_two(), await lose_two()] == [18, 16]
    with pytest.raises(AriError, match=r"lose 6 of the 49 pages .* on top of 12 lost since"):
        await lose_two()
    assert len(rig.ids("agencies")) == 16

    async with rig.session() as context:
        await export(context, force=True)
    assert [await lose_two(), await lose_two(days_later=90)] == [12, 10]
