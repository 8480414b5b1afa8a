"""The dashboard, `ari status`, the metrics and the alerts tell one story, and a true one."""

import json
import re
from datetime import date, timedelta

import aiohttp
import pytest
from msgspec.structs import replace

from ari.catching_up import catch_up
from ari.permits.status import describe
from ari_common.model.commands.core import Hide, Override, Pause
from ari_common.model.events.permits import JobStarted
from ari_discovery.plan import forecast_harvest
from ari_monitor.detector import Detector
from ari_monitor.problems import STALL_AFTER
from ari_monitor.report import title
from ari_monitor.status import read_status
from ari_permits import status as permit_status
from ari_sandbox.faults import Fault
from ari_sources.domain.first_suburbs import built_in
from tests.monitor.test_metrics import scrape, total
from tests.monitor.test_report import gathered
from tests.permits.heron import Heron
from tests.support.rig import BONDI, MANLY, RYDE


async def html(url):
    async with aiohttp.request("GET", url, raise_for_status=True) as reply:
        return await reply.text()


async def shown(url):
    return " ".join(re.sub(r"<[^>]+>", " ", await html(url)).split())


async def status_of(rig, **settings):
    async with rig.session(**settings) as context:
        await catch_up(context)
        return await read_status(context)


async def test_when_every_roster_is_parked_everything_says_so(rig, dashboard, webhook):
    sandbox = await rig.start_sandbox([BONDI, MANLY])
    sandbox.faults.add(Fault(path=r"/agencies/\d+$", status=400, times=None))
    sandbox.faults.add(Fault(path="suburb=Manly", status=400, times=None))
    await rig.order(Override(suburb="Bondi"))
    url = await dashboard()
    [(id,)] = map(dict.values, await rig.query("select id from overrides"))
    assert f"ari override cancel {id}" in await shown(f"{url}/overrides")

    health, page = (await rig.run()).status.health, await shown(url)

    problem = "3 of 3 agency items failed"
    assert (health.headline, health.concerns[0].title) == ("ARI needs you", problem)
    assert all(text in page for text in ("ARI needs you", problem, "Bondi NSW 2026 failed"))
    assert re.search(r"Bondi NSW 2026 3 0 0%, failed Manly NSW 2095 \W+ failed", page)
    assert webhook.titles == [problem]
    assert total(await scrape(url), "ari_troubles", kind="work-parked") == 1
    assert f"{problem}." in (await gathered(rig)).warnings


async def test_at_depth_full_a_suburb_is_partial_until_its_agents_are_fetched(rig, dashboard):
    await rig.start_sandbox(agencies=1, agents=2)
    await rig.run(depth="sales")
    url = f"{await dashboard(depth='full')}/suburbs"

    await rig.run(depth="full", most_calls=1)
    assert "75%, partial" in await shown(url)
    assert rig.read("suburbs")[0]["harvest"] == "partial"

    await rig.run(depth="full")
    assert "1 2 done" in await shown(url)
    assert rig.read("suburbs")[0]["harvest"] == "complete"


async def test_a_webhook_that_is_removed_is_no_longer_failing(rig, dashboard, webhook):
    await rig.start_sandbox(agencies=1)
    webhook.status = 500
    await rig.run(domain_api_key="key_" + "0" * 32)
    await rig.run()

    assert (await status_of(rig)).health.concerns[0].title == "1 alert not delivered by webhook"
    url = await dashboard(monitor_webhook_url="")
    assert "All is well" in await shown(url)
    assert total(await scrape(url), "ari_alerts_undelivered") == 0


async def test_changes_that_were_never_exported_are_worth_a_look(rig):
    await rig.start_sandbox(agencies=1, listings=0)
    await rig.run()
    await rig.order(Hide(agent=rig.agencies()[0].agents[0].id))

    [concern] = (await status_of(rig)).health.concerns

    assert concern.title == "The last changes have not been exported"


async def test_a_first_start_raises_no_alarm(rig):
    await rig.start_sandbox([])
    detector = Detector(await rig.enter(rig.session()))
    for _ in range(2):
        with pytest.raises(Exception, match="does not exist"):
            await detector.observe()
        rig.clock.advance(STALL_AFTER)

    assert detector.problems == []
    assert "`ari run`" in (await status_of(rig)).health.activity
    assert title(await gathered(rig)).endswith("`ari run` starts it")


async def test_a_backup_that_fails_or_is_overdue_raises_an_alert(rig, webhook):
    await rig.start_sandbox([BONDI], agencies=1)
    (rig.folder / "file").touch()

    await rig.cli("backup", "file/ari.zip", code=1)
    await rig.run()
    await rig.cli("backup", "ari.zip")
    assert "Health     All is well." in (await rig.cli("status")).out
    for _ in range(2):
        rig.clock.advance(timedelta(hours=24, minutes=1))
        await rig.run()

    assert webhook.titles == ["The backup failed", "No backup for over 2 days"]


async def test_a_permit_job_has_one_state_and_a_backfill_counts_its_days(rig, dashboard, capsys):
    heron, first = Heron(rig), date(2024, 1, 1)
    await heron.open(permits=2, first_day=first, last_day=first + timedelta(12))
    ended = await heron.backfill(first, first + timedelta(12), details=False)
    [start] = await rig.events(JobStarted)
    url = f"{await dashboard()}/permit-jobs"

    async def told():
        async with rig.session() as context:
            await catch_up(context)
            async with context.database.snapshot() as connection:
                [job] = await permit_status.gather(connection, ended.job)
        capsys.readouterr()
        describe(job)
        assert f"{job.job} {job.state}" in await shown(url)
        return job.state, capsys.readouterr().out

    assert (await told())[0] == "finished"
    portals = start.portals | {"Egret": None}
    await rig.append(replace(start, last_day=first + timedelta(99), portals=portals))
    state, text = await told()
    assert (state, "active, 13% done" in text) == ("active", True)
    assert 'width="13.0%"' in await html(url)
    assert "searched by date: Egret." in text
    assert "malformed" not in text

    await rig.order(Pause(budget="portal-heron-accela"))
    assert (await told())[0] == "paused"


async def test_a_job_that_ends_with_failures_has_failed(rig, dashboard, monkeypatch):
    monkeypatch.setattr("ari_common.runtime.outcomes.MOST_ATTEMPTS", 1)
    heron = Heron(rig)
    portal = await heron.open(parcels=1, permits=1)
    portal.faults.add(Fault(status=500, times=None))

    job = await heron.harvest()

    assert (job.state, job.totals["failed"]) == ("failed", 1)
    assert f"{job.job} failed" in await shown(f"{await dashboard()}/permit-jobs")


async def test_the_plan_after_a_seed_counts_the_suburbs_that_the_run_lists(rig):
    await rig.start_sandbox([], agencies=1)
    suburbs = [{"name": name, "state": "NSW"} for name in ("Bondi", "Nowhere")]
    seed = {"agencies": [{"id": 7, "name": "Seven Realty", "suburbs": suburbs}]}
    (rig.folder / "seed.json").write_text(json.dumps(seed))
    await rig.cli("seed", "seed.json")

    async with rig.session() as context, context.database.snapshot() as connection:
        plan = await forecast_harvest(context, connection, [])
    assert (await gathered(rig)).estimate in plan.estimates

    listed = (await rig.run(most_calls=0)).status.suburbs["listed"]
    assert plan.backlog.suburbs == listed > len(built_in())


async def test_every_quality_check_can_fail(rig):
    sandbox = await rig.start_sandbox([BONDI, RYDE], agencies=2)
    bare, empty = rig.agencies()
    rig.agencies(RYDE).clear()

    def only_names(found):
        return [{"id": each["id"], "name": each["name"]} for each in found]

    def stripped(body):
        agents = [{"id": agent["id"]} for agent in body["agents"]]
        return {"id": body["id"], "name": body["name"], "agents": agents}

    sandbox.faults.add(Fault(path=f"/agencies/{bare.id}$", rewrite=stripped))
    sandbox.faults.add(Fault(path=f"/agencies/{empty.id}$", rewrite=lambda b: b | {"agents": []}))
    sandbox.faults.add(Fault(path=r"/agencies\?", rewrite=only_names, times=None))
    await rig.run()

    failing = {check.name: check.failing for check in (await gathered(rig)).quality}
    assert len(failing) == 6
    assert [name for name, count in failing.items() if not count] == []


async def test_doctor_names_a_misspelt_variable_and_a_broken_template(rig):
    await rig.start_sandbox(agencies=1, agents=1)
    (folder := rig.folder / "templates").mkdir()

    async def findings(**settings):
        checks = (
            await rig.cli("doctor", "--json", code=1, model_templates=folder, **settings)
        ).json
        return " ".join(f"{check['level']}: {check['finding']}" for check in checks)

    (folder / "suburb.fallback.j2").write_text("{% if %}")
    said = await findings(domain_dayly_limit=9, api_token="x", nats_service_port=1)
    assert "problem: ARI_DOMAIN_DAYLY_LIMIT is not a setting" in said
    assert ("note: ARI_API_TOKEN" in said, "SERVICE_PORT" in said) == (True, False)
    assert "suburb.fallback.j2, line 1" in said

    await rig.run()
    (folder / "suburb.fallback.j2").rename(folder / "agent.prompt.j2").write_text("{{ nmae }}")
    assert "agent.prompt.j2: 'nmae' is undefined" in await findings()
