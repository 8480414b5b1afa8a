"""What is particular to Click2Gov, MaintStar and the browser."""

import re
from datetime import date

import pytest

from ari_common.errors import AriError
from ari_common.model.permits.records import Permit
from ari_permits.portals import (
    Blocked,
    BrokenRecord,
    ByAddress,
    ByParcel,
    ParcelFormat,
    Portal,
    Transient,
    Unsearchable,
    adapter_for,
)
from ari_permits.vendors.browser.chromium import find_browser
from ari_sandbox.faults import Fault
from ari_sandbox.portals import BrowserPortal, Click2GovPortal, County, MaintStarPortal
from ari_sandbox.portals.click2gov import ERROR


async def test_click2gov_cuts_a_parcel_as_the_citys_form_does_and_keeps_no_token(visit):
    visitor = await visit(Click2GovPortal(segments=(2, 4, 6)))
    listing = await visitor.search(ByParcel(visitor.county.parcel(1).id))
    assert {hit.parcel for hit in listing.permits} == {"10-0000-000001"}
    tokens = {
        t for p in listing.trace.pages for t in re.findall(r"TOKEN( value)?=([^&>]+)", p.body)
    }
    assert {token for _, token in tokens} == {"[redacted]"}
    with pytest.raises(Unsearchable, match="takes 12"):
        await visitor.search(ByParcel("10-0000"))


async def test_click2gov_tells_a_broken_record_from_a_broken_portal(visit):
    visitor = await visit(Click2GovPortal())
    hit = Permit(number=visitor.county.permit(5).number)
    visitor.site.faults.add(Fault(path="html$", times=2, body=ERROR.encode()))
    with pytest.raises(Transient):
        await visitor.detail(hit)
    visitor.site.broken.add(hit.number)
    with pytest.raises(BrokenRecord):
        await visitor.detail(hit)


async def test_maintstar_pages_without_a_total_and_leaves_out_other_houses(visit):
    county = County(parcels=6000, permits=0)
    home, neighbour = county.parcel(0), county.parcel(5000)
    assert neighbour.address == "1" + home.address
    for parcel in [home] * 199 + [neighbour]:
        county.add(parcel.id, date(2024, 1, 1))
    visitor = await visit(MaintStarPortal(county=county))
    listing = await visitor.search(ByAddress(home.address))
    assert (len(listing.permits), len(listing.trace.pages), listing.total) == (199, 3, None)


async def test_maintstars_throttle_and_closed_search_are_not_empty_results(visit):
    visitor = await visit(MaintStarPortal(anonymous_search=False))
    with pytest.raises(Blocked):
        await visitor.search(ByAddress("100 Heron St"))
    visitor.site.faults.add(Fault(path="Search", body=b"Requests quota exceeded"))
    with pytest.raises(Transient):
        await visitor.search(ByAddress("100 Heron St"))


@pytest.mark.skipif(not find_browser(), reason="Chromium is not on the PATH")
async def test_a_browser_starts_one_session_for_all_parcels_and_reports_a_refusal(visit):
    site = BrowserPortal(welcomes=False)
    visitor = await visit(site, options=site.catalog_entry["options"] | {"start_page": "home"})
    with pytest.raises(Blocked, match="login"):
        await visitor.search(ByParcel(site.county.parcel(0).id))
    site.welcomes = True
    listings = [await visitor.search(ByParcel(site.county.parcel(n).id)) for n in range(3)]
    assert [listing.trace.requests for listing in listings] == [5, 2, 2]
    assert site.sessions_started == 1


@pytest.mark.parametrize(
    ("rules", "parcel", "written"),
    [
        ({}, "08-46-25-57-00000.0130", "08462557000000130"),
        ({}, "29-46-27-l4-0900c.1787", "294627L40900C1787"),
        ({"keep_punctuation": True}, " 112527-0100 ", "112527-0100"),
        ({"segments": (6, 2, 3, 1), "separator": "-"}, "494103150220", "494103-15-022-0"),
        ({"segments": (2, 2, 2, 3), "order": (3, 2, 1, 4)}, "162805389", "052816389"),
    ],
)
def test_parcel_formats(rules, parcel, written):
    assert ParcelFormat(**rules).write(parcel) == written


def test_a_blank_parcel_is_never_searched_for():
    with pytest.raises(Unsearchable):
        ParcelFormat(keep_punctuation=True).write(" - ")


@pytest.mark.parametrize(
    ("vendor", "options", "named"),
    [
        ("cityview", {}, "cityview"),
        ("accela", {"exprot": 1}, "exprot"),
        ("browser", {}, "parcel_page"),
    ],
)
def test_a_wrong_catalog_entry_is_explained(vendor, options, named):
    with pytest.raises(AriError, match=named):
        adapter_for(Portal(vendor=vendor, base_url="https://example.com", options=options))
