"""Backfilling, refreshing and probing a layer."""

import re
from dataclasses import replace
from datetime import date, timedelta

import yaml

from ari_common.model.events.permits import PermitsListed
from ari_loader.rebuild import rebuild
from ari_permits.layers import adapter as layers
from ari_sandbox.faults import Fault
from ari_sandbox.portals import AccelaPortal, ArcGISPortal, SocrataPortal
from tests.permits.heron import YEAR
from tests.permits.test_jobs import tables

YEARS = {"first_day": date(2022, 1, 1), "last_day": date(2024, 12, 31)}


def asked(portal, text):
    return sum(text in call.url or text.encode() in call.body for call in portal.requests)


async def logged(rig):
    return [hit.number for event in await rig.events(PermitsListed) for hit in event.permits]


async def test_a_refresh_finds_what_is_late_changed_or_gone_and_logs_nothing_else(
    heron, monkeypatch
):
    monkeypatch.setattr(layers, "ROWS_A_SESSION", 40)
    rig, portal = heron.rig, await heron.open(ArcGISPortal, permits=110, **YEARS)
    county = portal.county
    await heron.backfill(*YEARS.values())
    assert await heron.statuses() == heron.true_statuses
    assert (len(await logged(rig)), asked(portal, "PERM_NO")) == (110, 0)

    # In 2022 a permit goes and another comes, so that its count stays the same.
    gone, *_, closed = (p for p in county.all_permits() if p.status == "Issued")
    portal.remove(gone.number)
    hidden = county.add(gone.parcel, gone.opened)
    late = county.add(gone.parcel, date(2023, 2, 1))
    county.change(closed.number, status="Finaled")
    portal.requests.clear()

    job = await heron.backfill(*YEARS.values())

    assert (job.state, job.progress, job.layers[0].missing) == ("finished", 1, 1)
    assert sorted((await logged(rig))[110:]) == sorted([late.number, closed.number])
    assert (asked(portal, "outFields"), asked(portal, "PERM_NO")) == (2, 1)
    noted = await rig.query("select number, is_open from permits where problem is not null")
    assert noted == [{"number": gone.number, "is_open": False}]

    await heron.backfill(*YEARS.values())
    assert (await logged(rig))[112:] == [hidden.number]
    assert await heron.statuses() == heron.true_statuses

    # Only listing again shows an edit of a permit that has ended.
    ended = next(p for p in county.all_permits() if p.status == "Closed")
    county.change(ended.number, status="Void")
    portal.add_row(gone)
    rig.clock.advance(timedelta(31))
    await heron.backfill(*YEARS.values())
    assert await heron.statuses() == heron.true_statuses
    assert await rig.query(
        "select is_open, problem from permits where number = $1", gone.number
    ) == [{"is_open": True, "problem": None}]

    before = await tables(rig)
    async with rig.session() as context:
        await rebuild(context.log, context.settings)
    assert await tables(rig) == before


async def test_rows_of_one_number_are_one_permit_across_windows_and_none_is_lost(
    heron, monkeypatch
):
    monkeypatch.setattr(layers, "ROWS_A_SESSION", 5)
    switches = {"max_record_count": 5}
    portal = await heron.open(ArcGISPortal, switches=switches, permits=3, **YEARS)
    first = portal.county.change(portal.county.permit(0).number, type="Roofing", status="Issued")
    portal.add_row(replace(first, type="Plumbing", status="Closed", opened=date(2024, 5, 5)))
    portal.add_row(first, PERM_NO=None)
    for n in [*range(12), 0]:
        portal.add_row(first, PERM_NO=f"U-{n}", ApplicationDate=None, IssueDate=None)

    for _ in range(2):
        job = await heron.backfill(*YEARS.values(), details=False)

        query = "select type, status, opened from permits where number = $1"
        assert await heron.rig.query(query, first.number) == [
            {"type": "Plumbing; Roofing", "status": "Closed", "opened": first.opened}
        ]
        assert (job.state, job.totals["done"], job.layers[0].unnumbered) == ("finished", 15, 1)
        assert job.layers[0].undated >= 12
        portal.county.change(portal.county.permit(1).number, valuation=1)
        heron.rig.clock.advance(timedelta(31))


async def test_a_row_dated_years_ahead_is_not_lost(heron):
    portal = await heron.open(SocrataPortal, permits=2)
    portal.add_row(portal.county.permit(0), permitnum="F-1", applieddate="2091-04-01T00:00:00.000")

    job = await heron.backfill(date(2024, 1, 1), date(2024, 12, 31), details=False)

    assert (job.totals["permits"], job.layers[0].undated) == (3, 1)


async def test_this_month_is_one_window_from_day_to_day(heron):
    clock = heron.rig.clock
    clock.advance(timedelta(41 - clock().day))
    first = clock().date().replace(day=1)
    portal = await heron.open(SocrataPortal, permits=4, first_day=first, last_day=first)
    await heron.backfill(first, clock().date())
    portal.requests.clear()
    clock.advance(timedelta(1))

    job = await heron.backfill(first, clock().date(), details=False)

    assert (job.progress, job.totals["permits"], job.layers[0].stale) == (1, 4, False)
    assert asked(portal, "resource") == asked(portal, "count(*)") == 2


async def test_a_harvest_revisits_many_at_once_and_the_app_token_is_kept_nowhere(heron):
    rig, portal = heron.rig, await heron.open(SocrataPortal, parcels=3, permits=20)
    rig.set(permits_socrata_token="tOkEn-4-socrata")
    echo = b'{"message": "Unknown token tOkEn-4-socrata"}'
    portal.faults.add(Fault(path="resource", status=400, body=echo))
    await heron.harvest()
    assert await heron.links() == heron.true_links

    for permit in portal.county.all_permits():
        if permit.status == "Issued":
            portal.county.change(permit.number, status="Finaled")
    portal.requests.clear()
    job = await heron.harvest()

    assert (job.totals["done"], asked(portal, "resource")) == (3, 1)
    assert await heron.statuses() == heron.true_statuses
    assert portal.app_tokens == {"tOkEn-4-socrata"}
    assert "tOkEn-4-socrata" not in await rig.everything_stored()


async def test_a_mistyped_token_is_blamed_holds_up_no_other_portal_and_needs_no_resume(heron):
    rig, switches = heron.rig, {"valid_token": "the-right-token"}
    await heron.open(SocrataPortal, switches=switches, permits=3)
    other = await heron.open(ArcGISPortal, permits=4, city="Egret")
    blocked = await heron.open(AccelaPortal, switches={"block": "forbidden"}, city="Ibis")
    rig.set(permits_socrata_token="the-rihgt-token")

    job = await heron.backfill(*YEAR.values())
    health = (await rig.cli("status", "--json")).json["health"]

    [held] = (delay for delay in job.holdups if "socrata" in delay.portal)
    assert "ARI_PERMITS_SOCRATA_TOKEN" in held.reason
    assert "resume" not in held.reason
    assert job.totals["permits"] == other.county.permits
    assert sorted(concern["title"] for concern in health["concerns"]) == [
        "ARI's own settings hold up portal-heron-socrata",
        "The portal heron-accela has blocked ARI",
    ]
    assert "the-rihgt-token" not in await rig.everything_stored()

    rig.set(permits_socrata_token="the-right-token")
    blocked.requests.clear()
    job = await heron.backfill(*YEAR.values())

    assert [delay.portal for delay in job.holdups] == ["portal-heron-accela"]
    assert (job.totals["permits"], blocked.requests) == (3 + 4, [])


async def test_a_probe_foresees_a_backfills_requests_and_the_lack_of_a_parcel(heron):
    today = heron.rig.clock().date()
    days = {"first_day": date(today.year - 1, 1, 1), "last_day": today}
    portal = await heron.open(SocrataPortal, permits=100, **days)
    heron.write_catalog(options={"fields": {"parcel": ""}})
    said = (await heron.rig.cli("permits", "probe", heron.catalog)).out
    portal.requests.clear()

    await heron.rig.cli("permits", "backfill", heron.catalog, "--from", str(days["first_day"]))

    assert "search_by: address" in said
    assert abs(int(re.search(r"about (\d+) requests", said)[1]) - len(portal.requests)) <= 3


async def test_a_probe_mends_a_wrong_mapping_with_yaml_that_can_be_pasted(heron):
    rig, portal = heron.rig, await heron.open(ArcGISPortal, permits=9)
    newest = max(p.issued or p.opened for p in portal.county.all_permits())
    heron.write_catalog(options={"fields": {"number": "NO_SUCH", "valuation": "JOB_AMT"}})
    backfill = ("permits", "backfill", heron.catalog, "--from", "2024-01-01", "--to", "2024-12-31")
    assert (await heron.backfill(date(2024, 1, 1), date(2024, 12, 31))).state == "failed"

    said = (await rig.cli("permits", "probe", heron.catalog)).out

    assert f"9 rows, dated 2024-01-01 to {newest}" in said
    assert "no column 'NO_SUCH' for number" in said
    assert "looks stale" in said
    assert "Not mapped: ContractorPhone, OwnerPhone" in said
    assert "PAT " not in said
    heron.write_catalog(**yaml.safe_load(said.split("\n\n")[1]))
    parcel = portal.county.parcel(0).id
    found = (await rig.cli("permits", "probe", heron.catalog, "--parcel", parcel, "--json")).json
    assert found["layers"][0]["survey"]["problems"] == []
    assert found["estimate"]["requests"] < 500_000
    said = (await rig.cli(*backfill)).out
    assert "9 permits, finished" in said
    assert f"is {newest}" in said
