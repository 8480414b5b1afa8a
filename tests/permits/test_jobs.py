import socket
from datetime import date, timedelta

import pytest
from msgspec import structs

from ari.catching_up import catch_up
from ari_common.model.commands.core import Resume, Retry
from ari_common.model.events.permits import JobSwept, PermitRead
from ari_common.model.events.work import WorkRequested
from ari_loader import batches
from ari_loader.rebuild import rebuild
from ari_permits import offline, planning
from ari_permits.vendors.browser.chromium import find_browser
from ari_sandbox.faults import Fault
from ari_sandbox.portals import BrowserPortal

PORTAL = "portal-heron-accela"
TABLES = """permits permit_links permit_news permit_searches permit_portals permit_effort
    permit_fees permit_jobs"""


def pages_opened(portal):
    return sum(call.method == "GET" and "CapDetail" in call.url for call in portal.requests)


async def tables(rig):
    return [await rig.query(f"select t::text from {name} t order by 1") for name in TABLES.split()]


@pytest.fixture
def two_attempts(monkeypatch):
    monkeypatch.setattr("ari_common.runtime.outcomes.RETRY_SECONDS", (0, 0))
    monkeypatch.setattr("ari_common.runtime.outcomes.MOST_ATTEMPTS", 2)


async def test_a_start_that_is_stored_twice_begins_one_pass(heron):
    await heron.open(parcels=1, permits=1)
    await heron.start(plan := heron.plan())
    began = await heron.rig.query("select began from permit_jobs")

    await heron.rig.append(plan.start)
    async with heron.rig.session() as context:
        await catch_up(context)

    assert await heron.rig.query("select began from permit_jobs") == began


async def test_a_later_pass_takes_only_what_is_new_or_open_and_a_rebuild_agrees(heron, monkeypatch):
    monkeypatch.setattr(planning, "OPEN_SEARCHES", 4)
    rig, portal = heron.rig, await heron.open(parcels=9, permits=8)
    county = portal.county
    for permit in county.all_permits():
        county.change(permit.number, status="Issued" if permit.serial == 1 else "Closed")
    portal.broken = {county.permit(6).number}

    totals = (await heron.harvest()).totals

    assert (totals["done"], totals["without_permits"], totals["failed"]) == (9, 3, 0)
    assert await heron.links() == heron.true_links
    noted = await rig.query("select number from permits where problem is not null")
    assert {row["number"] for row in noted} == portal.broken
    fees = await rig.query("select count(*) from permit_fees")
    assert fees[0]["count"] == sum(len(p.fees) for p in county.all_permits() if p.serial != 6)
    asked = [[r for r in e.requests if r.kind == "parcel"] for e in await rig.events(WorkRequested)]
    assert max(map(len, asked)) == 4
    assert sum(map(len, asked)) == 9

    county.change(county.permit(1).number, status="Finaled")
    portal.requests.clear()
    await heron.harvest()
    assert pages_opened(portal) == 1
    assert not any("CapHome" in call.url for call in portal.requests)

    county.add(county.parcel(0).id, date(2025, 1, 5), status="Closed")
    portal.requests.clear()
    await heron.harvest(refresh_days=0)
    assert await heron.statuses() == heron.true_statuses
    assert await heron.links() == heron.true_links
    assert len(await rig.events(PermitRead)) == 7 + 1 + 1

    before, exported, whole = await tables(rig), rig.files(), batches.commit

    async def one_at_a_time(connection, log_id, after, batch):
        for record in batch:
            await whole(connection, log_id, after, [record])
            after = record.seq

    monkeypatch.setattr("ari_loader.rebuild._NEARLY_THERE", 0)
    for commit in (whole, one_at_a_time):
        monkeypatch.setattr(batches, "commit", commit)
        async with rig.session() as context:
            await rebuild(context.log, context.settings)
        assert await tables(rig) == before
    await rig.export()
    assert rig.files() == exported
    assert len(rig.read("parcels")) == 9
    assert not any(b"PAT " in data for data in exported.values())


async def test_reparse_mends_a_permit_from_its_stored_pages_with_no_request(heron):
    rig, portal = heron.rig, await heron.open(parcels=1, permits=2)
    await heron.harvest()
    before, requests = await tables(rig), len(portal.requests)
    read, _ = await rig.events(PermitRead)
    misread = structs.replace(read.permit, valuation=1.0, fees=())
    await rig.append(structs.replace(read, permit=misread, effort=None))

    async with rig.session() as context:
        await catch_up(context)
        assert await tables(rig) != before
        report = await offline.reparse(context, "heron")
        await catch_up(context)

    assert (report.permits, report.changed, report.unreadable) == (2, 1, {})
    assert await tables(rig) == before
    assert len(portal.requests) == requests


async def test_without_an_export_a_backfill_halves_and_later_takes_only_new_days(heron):
    first, last = date(2024, 1, 30), date(2024, 2, 2)
    portal = await heron.open(
        permits=150, first_day=first, last_day=last, switches={"export": False}
    )
    for _ in range(70):
        portal.county.add(portal.county.parcel(1).id, last)

    [place] = (await heron.backfill(first, last, details=False)).jurisdictions

    assert (place["days"], place["days_covered"], place["permits"]) == (4, 4, 220)
    assert await heron.statuses() == heron.true_statuses
    assert (await heron.rig.work())[f"window:{PORTAL}/2024-02-01..2024-02-02"]["reason"] == "halved"

    portal.requests.clear()
    [place] = (await heron.backfill(first, last + timedelta(3), details=False)).jurisdictions
    assert place["days_covered"] == 7
    assert sum(call.method == "POST" for call in portal.requests) == 1


async def test_a_backfill_reads_what_it_listed_and_asks_again_for_a_day_that_was_not_over(heron):
    today = heron.rig.clock().date()
    first = today - timedelta(20)
    portal = await heron.open(permits=3, first_day=first, last_day=today)
    await heron.backfill(first, today, details=False)
    assert pages_opened(portal) <= 1
    portal.county.add(portal.county.parcel(1).id, today)

    assert (await heron.backfill(first, today)).totals["done"] == 4
    assert len(await heron.rig.query("select from permits where detail is not null")) == 4


async def test_a_day_that_the_portal_will_not_show_whole_is_failed_and_not_covered(heron):
    day, switches = date(2024, 1, 1), {"export": False, "hard_cap": True}
    await heron.open(permits=120, first_day=day, last_day=day, switches=switches)

    [place] = (await heron.backfill(day, day, details=False)).jurisdictions

    assert (place["days_covered"], place["failed"], place["permits"]) == (0, 1, 100)


async def test_a_failing_permit_holds_up_no_other_and_gets_one_more_sweep(heron, two_attempts):
    rig, portal = heron.rig, await heron.open(parcels=3, permits=4)
    fault = portal.faults.add(Fault(path="GetBuildCapTree", status=500, times=1 + 2))
    for permit in portal.county.all_permits():
        portal.county.change(permit.number, status="Closed")
    assert (await heron.harvest()).totals["done"] == 3
    assert fault.fired == 3

    added = portal.county.add(portal.county.parcel(2).id, date(2025, 1, 1))
    fault = portal.faults.add(Fault(path="GetBuildCapTree", status=500, times=None))
    sweeps = len(await rig.events(JobSwept))
    job = await heron.harvest(refresh_days=0)

    assert job.finished_at
    assert (job.totals["done"], job.totals["failed"]) == (2, 1)
    assert (fault.fired, len(await rig.events(JobSwept))) == (4, sweeps + 1)

    portal.faults.clear()
    await rig.order(Retry(all=True))
    async with rig.up("quota", "loader", "permits"):
        await rig.until("select from permit_job_status where done = 3")
    assert (
        await rig.query("select from permits where number = $1 and raw <> ''", added.number) != []
    )


async def test_a_block_pauses_the_portal_until_an_operator_resumes_it(heron):
    portal = await heron.open(parcels=3, permits=1, switches={"block": "challenge"})

    job = await heron.harvest()

    assert (job.totals["blocked"], job.totals["done"], job.finished_at) == (3, 0, None)
    assert f"ari resume {PORTAL}" in job.holdups[0].reason
    portal.block = None
    await heron.harvest()
    assert len(portal.requests) == 2
    await heron.rig.order(Resume(budget=PORTAL))
    assert (await heron.harvest()).totals["done"] == 3


async def test_retry_after_is_waited_out_and_costs_no_attempt(heron):
    portal = await heron.open(parcels=2, permits=1)
    portal.faults.add(Fault(path="CapHome", status=429, headers={"Retry-After": "600"}))

    [delay] = (await heron.harvest()).holdups

    assert delay.until - heron.rig.clock() > timedelta(minutes=9)
    assert len(portal.requests) == 2
    assert {work["attempts"] for work in (await heron.rig.work()).values()} == {0}
    heron.rig.clock.advance(timedelta(minutes=10))
    assert (await heron.harvest()).totals["done"] == 2


async def test_a_wrong_parcel_format_pauses_the_portal_and_its_empty_results_are_void(heron):
    limits = {"empty_run": 3, "concurrency": 1}
    await heron.open(parcels=12, permits=2, limits=limits)
    heron.write_catalog(limits, parcel_format={"segments": [2, 10], "order": [2, 1]})

    job = await heron.harvest()

    assert "parcel_format" in job.holdups[0].reason
    assert (job.totals["done"], job.totals["blocked"]) == (0, 12)

    # Now the runs of empty parcels are genuine, as a parcel known to have permits shows.
    heron.write_catalog(limits)
    await heron.rig.order(Resume(budget=PORTAL))
    job = await heron.harvest()
    assert (job.totals["done"], job.totals["without_permits"]) == (12, 10)
    assert await heron.links() == heron.true_links


async def test_a_portal_that_starts_to_find_nothing_empties_no_page(heron):
    portal = await heron.open(parcels=3, permits=2, limits={"empty_run": 3})
    await heron.harvest()
    before = heron.rig.read("parcels/heron-100000000000")["permits"]
    portal.county.code = "99"

    job = await heron.harvest(refresh_days=0)

    assert "nor has one that had before" in job.holdups[0].reason
    assert job.totals["done"] == 0
    assert heron.rig.read("parcels/heron-100000000000")["permits"] == before != []


async def test_sessions_go_through_a_proxy_and_name_a_contact(heron):
    """The portal's address serves nothing, and the sandbox answers as its proxy."""
    portal, unused = await heron.open(parcels=2, permits=1), socket.socket()
    with unused:
        unused.bind(("127.0.0.1", 0))
        heron.write_catalog(base_url=f"http://127.0.0.1:{unused.getsockname()[1]}/SANDBOX")
        heron.rig.set(permits_proxies=portal.url, permits_contact="ops@example.org")

        assert (await heron.harvest()).totals["done"] == 2

    assert all(agent.endswith("ops@example.org)") for agent in portal.user_agents)


async def test_a_malformed_proxy_pauses_the_portal_and_its_password_is_kept_nowhere(heron):
    portal = await heron.open(parcels=1, permits=1)
    heron.rig.set(permits_proxies="user:hunter2@127.0.0.1:1")

    [delay] = (await heron.harvest()).holdups

    assert "ARI_PERMITS_PROXIES" in delay.reason
    assert "hunter2" not in await heron.rig.everything_stored()
    assert not portal.requests


@pytest.mark.skipif(not find_browser(), reason="Chromium is not on the PATH")
async def test_a_browser_portal_is_revisited_by_parcel_and_keeps_unnamed_values_private(heron):
    portal = await heron.open(BrowserPortal, parcels=1, permits=1)
    portal.county.add(portal.county.parcel(0).id, date(2024, 12, 31), status="Issued")
    fields = {"number": "permitNo", "status": "state"}
    heron.write_catalog(options=portal.catalog_entry["options"] | {"fields": fields})
    await heron.harvest()
    await heron.harvest()

    rows = await heron.rig.query("select listed, detail, problem from permits where is_open")
    assert rows
    for row in rows:
        assert (row["detail"], row["problem"]) == (row["listed"], None)
        assert not row["listed"].get("fields")
        assert row["listed"]["people"]["fields"]["party"]
