"""Having no Domain key is not a fault, and monitor learns of it from the log."""

from uuid import uuid4

import aiohttp
import pytest

from ari.catching_up import catch_up
from ari_common.model.commands.core import Pause
from ari_common.model.events.work import (
    BudgetSet,
    Limits,
    Request,
    RunEnded,
    RunStarted,
    WorkRequested,
)
from ari_monitor.detector import Detector
from ari_monitor.observation import observe
from ari_monitor.problems import STALL_AFTER, problems_in
from ari_monitor.report import lines
from tests.monitor.test_metrics import scrape, total
from tests.monitor.test_report import gathered
from tests.permits.test_files import imported

KEY = {"domain_api_key": "key_" + "0" * 32}
OAUTH = {"domain_client_id": "client", "domain_client_secret": "a-long-secret"}
NOT_SET_UP = {"domain_set_up": False}


def started(rig, run, settings, service="discovery"):
    return RunStarted(
        at=rig.clock(),
        run=run,
        command="run",
        services=["quota", service],
        budgets=[],
        settings=settings,
    )


async def ran(rig, settings, service="discovery"):
    run = uuid4().hex
    await rig.append(
        started(rig, run, settings, service), RunEnded(at=rig.clock(), run=run, status="completed")
    )


async def observed(rig, **settings):
    async with rig.session(**settings) as context:
        await catch_up(context)
        return await observe(context)


async def overview(rig, url):
    await observed(rig)
    async with aiohttp.request("GET", url, raise_for_status=True) as reply:
        return await reply.text()


@pytest.mark.parametrize(
    ("runs", "own_settings", "is_set_up"),
    [
        ([], {}, False),
        ([], KEY, True),
        ([], OAUTH, True),
        ([({}, "monitor")], {}, False),
        ([({}, "discovery"), (NOT_SET_UP, "monitor")], {}, True),
        ([({}, "discovery"), (NOT_SET_UP, "discovery")], KEY, False),
        ([(NOT_SET_UP, "discovery"), ({}, "discovery")], {}, True),
    ],
)
async def test_the_newest_run_of_discovery_decides_and_else_monitors_own_key(
    rig, runs, own_settings, is_set_up
):
    for run in runs:
        await ran(rig, *run)

    assert bool((await observed(rig, **own_settings)).domain) == is_set_up


async def test_a_day_with_no_run_is_missed_only_if_it_began_with_a_key(rig):
    async def kinds():
        return [problem.kind for problem in problems_in(await observed(rig))]

    await ran(rig, NOT_SET_UP)
    rig.next_day(2)
    assert await kinds() == []
    assert (await gathered(rig)).warnings == []

    await ran(rig, {})
    assert await kinds() == []
    rig.next_day(2)
    assert await kinds() == ["no-run"]


async def test_work_left_for_domain_has_not_stalled_but_a_portals_has(rig):
    context, now = await rig.enter(rig.session()), rig.clock()
    for budget in ("domain", "portal-x"):
        request = Request(kind="any", id=budget, service="any", budget=budget, priority=1)
        await rig.append(
            BudgetSet(at=now, budget=budget, limits=Limits()),
            WorkRequested(at=now, requests=[request]),
        )
    await rig.append(started(rig, context.run, NOT_SET_UP))
    await catch_up(context)
    detector = Detector(context)

    for _ in range(2):
        await detector.observe()
        rig.clock.advance(STALL_AFTER)

    [stall] = detector.problems
    assert stall.id.startswith("stalled-portal-x-")


async def test_what_a_former_key_left_behind_is_no_fault(rig, dashboard):
    url = await dashboard()
    await rig.start_sandbox()
    await rig.run(**KEY)
    await rig.order(Pause(budget="domain"))
    page = await overview(rig, url)
    assert "paused domain" in page
    assert "of 500 calls to Domain" in page

    await ran(rig, NOT_SET_UP)
    rig.next_day(8)

    page = await overview(rig, url)
    samples, report = await scrape(url), await gathered(rig, "week")
    assert "<h1>All is well</h1>" in page
    above_past_alerts = page.partition('id="alerts"')[0]
    assert above_past_alerts.count("Domain") == page.count("Domain is not set up.") == 1
    assert total(samples, "ari_troubles") == 0
    assert not any(sample.name.startswith("ari_budget") for sample in samples)
    assert {"service": "discovery"} not in [sample.labels for sample in samples]
    assert report.warnings == []
    assert "- Domain is not set up." in lines(report)
    assert not any("to go" in line or "searched" in line for line in lines(report))


async def test_an_empty_home_is_offered_an_import(rig, dashboard):
    page = await overview(rig, await dashboard())

    assert "<h1>Ready for data</h1>" in page
    assert "<code>ari import</code>" in page
    assert "Domain is not set up." in page


async def test_imported_permits_are_data(rig, dashboard):
    await imported(rig, "Permit\nB-1\nB-2")

    page = await overview(rig, await dashboard())

    assert "<h1>All is well</h1>" in page
    assert "ARI holds 2 permits." in page
    assert "- Permits: 2" in lines(await gathered(rig, "week"))
