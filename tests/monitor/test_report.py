"""`ari report`."""

import pytest
from msgspec import structs

from ari import services
from ari.catching_up import catch_up
from ari_common.runtime import outcomes
from ari_monitor import report as reporting
from ari_monitor.report import Outcomes
from ari_monitor.totals import Spending
from ari_sandbox.faults import Fault


async def gathered(rig, period="day"):
    async with rig.session() as context:
        await catch_up(context)
        async with context.database.snapshot() as connection:
            return await reporting.gather(context, connection, period)


@pytest.fixture
async def rough_day(rig, monkeypatch):
    """Of three agencies, one never answers and one has agents who cannot be reached."""
    monkeypatch.setattr(outcomes, "MOST_ATTEMPTS", 2)
    monkeypatch.setattr(outcomes, "RETRY_SECONDS", (0,))
    sandbox = await rig.start_sandbox()
    broken, bare, _ = rig.agencies()

    def without_contacts(body):
        agents = [{key: agent[key] for key in ("id", "firstName")} for agent in body["agents"]]
        return body | {"agents": agents}

    sandbox.faults.add(Fault(path=f"/agencies/{broken.id}$", status=500, times=None))
    sandbox.faults.add(Fault(path=f"/agencies/{bare.id}$", rewrite=without_contacts))
    await rig.run()
    return broken, bare


async def test_the_daily_report_warns_and_is_sent_once(rig, rough_day, webhook):
    broken, bare = rough_day
    webhook.status = 503
    failed = await rig.cli("report", "--json", code=1)
    webhook.status = 200

    printed = await rig.cli("report")
    async with rig.session() as context:
        [again] = await reporting.send(context, await gathered(rig))

    examples = ", ".join(sorted(str(agent.id) for agent in bare.agents))
    assert failed.json["warnings"] == [
        "domain: 1 of 5 items (20.0%) failed, which is over 5%.",
        "domain: 1 of 6 calls (16.7%) needed a retry, which is over 10%.",
        f"1 item ran out of attempts: agency:{broken.id}.",
        f"Data quality: 3 of 6 agents with no phone or email (50.0%), such as {examples}.",
    ]
    assert "HTTP 503" in failed.err
    assert again.result == "passed"
    assert "Sent by webhook." in printed.out
    [sent] = webhook.texts
    assert all(warning in sent and warning in printed.out for warning in failed.json["warnings"])
    assert not any(agent.first_name in sent for agent in bare.agents)


async def test_the_weekly_report_covers_what_the_daily_has_forgotten(rig, rough_day):
    rig.next_day(2)

    day, week = await gathered(rig), await gathered(rig, "week")

    assert day.warnings == ["Nothing ran."]
    assert {
        "- 1 of 1 suburbs searched",
        "- agent: 1",
        "- domain /v1/agencies/{id}: 2 with HTTP 500",
        "- agency: 1 abandoned",
    } <= set(reporting.lines(week))


async def test_all_is_not_well_while_the_key_is_refused_and_only_monitor_runs(rig):
    await rig.start_sandbox()
    await rig.run(domain_api_key="key_" + "0" * 32)
    rig.next_day(2)

    async with rig.session() as context, services.recorded_run(context, "serve monitor", []):
        held, idle = (await gathered(rig)).warnings

    assert held.startswith("domain is on hold: ")
    assert idle == "Nothing ran."


async def test_a_rate_is_a_warning_only_above_its_threshold(rig):
    empty = await gathered(rig, "week")

    def warnings(failed, retries):
        report = structs.replace(
            empty,
            outcomes=[Outcomes("domain", 100, failed)],
            spending=[Spending("domain", "agency", 100, retries, retries, 0)],
        )
        return len(list(reporting.warnings_of_work(report)))

    assert [warnings(5, 10), warnings(6, 10), warnings(5, 11)] == [0, 1, 1]
    assert "- No calls" in reporting.lines(empty)
