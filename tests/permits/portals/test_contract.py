"""What every adapter promises. A new vendor adds its stand-in to `SITES`."""

from datetime import date

import msgspec
import pytest

from ari_common.model.permits.records import Permit
from ari_permits.portals import (
    VENDORS,
    Blocked,
    ByAddress,
    ByDates,
    ByNumber,
    ByParcel,
    RawPage,
    Transient,
    UnknownPage,
    Unsearchable,
    adapter_for,
)
from ari_permits.vendors.browser.chromium import find_browser
from ari_sandbox.faults import Fault
from ari_sandbox.portals import (
    AccelaPortal,
    ArcGISPortal,
    BrowserPortal,
    Click2GovPortal,
    EnerGovPortal,
    MaintStarPortal,
    SocrataPortal,
)

SITES = {
    "accela": (AccelaPortal, "CapHome", 1),
    "arcgis": (ArcGISPortal, "query", 0),
    "browser": (BrowserPortal, "GetPermits", 0),
    "click2gov": (Click2GovPortal, "selectpermit", 1),
    "energov": (EnerGovPortal, "search/search", 0),
    "maintstar": (MaintStarPortal, "Search", 0),
    "socrata": (SocrataPortal, "resource", 0),
}
"""Each stand-in, the path that answers a search, and how many requests for it come before."""


@pytest.fixture(params=VENDORS)
async def visitor(request, visit):
    if request.param == "browser" and not find_browser():
        pytest.skip("Chromium is not on the PATH")
    return await visit(SITES[request.param][0]())


def questions(county):
    """Queries, with their true answers: many pages, a few, and none."""
    for parcel in map(county.parcel, (0, 1, 2)):
        yield ByParcel(f"{parcel.id[:6]}-{parcel.id[6:]}"), county.by_parcel(parcel.id)
        yield ByAddress(parcel.address.title()), county.by_parcel(parcel.id)
    yield ByNumber(county.permit(7).number), [county.permit(7)]
    yield ByNumber("99-123"), []
    for days in (date(2016, 1, 1), date(2019, 1, 1)), (date(1990, 1, 1), date(1990, 1, 31)):
        yield ByDates(*days), county.by_dates(*days)


def busy_query(visitor):
    searches = adapter_for(visitor.portal).searches
    return next(query for query, _ in questions(visitor.county) if type(query) in searches)


async def test_searches_find_exactly_the_truth_and_every_request_waits_its_turn(visitor):
    site, adapter, requests, sizes = visitor.site, adapter_for(visitor.portal), 0, set()
    for query, truth in questions(visitor.county):
        if type(query) not in adapter.searches:
            with pytest.raises(Unsearchable):
                await visitor.search(query)
            continue
        listing = await visitor.search(query)
        assert listing.complete
        assert sorted((p.number, p.status) for p in listing.permits) == sorted(
            (p.number, p.status) for p in truth
        )
        assert listing.trace.bytes >= sum(len(page.body) for page in listing.trace.pages) / 2 > 0
        assert listing.trace.seconds > 0
        requests += listing.trace.requests
        sizes.add(len(truth))
    assert min(sizes) == 0
    assert max(sizes) > 10
    assert requests == visitor.turns == len(site.requests)
    assert site.most_concurrent == 1
    assert [agent.partition("/")[0] for agent in site.user_agents] == ["ARI"]

    listing = await visitor.search(busy_query(visitor))
    hit = msgspec.json.decode(msgspec.json.encode(listing.permits[0]), type=Permit)
    detail, truth = await visitor.detail(hit), visitor.county.by_number(hit.number)
    permit = detail.permit
    assert (permit.opened, permit.detailed) == (truth.opened, hit.has_detail)
    assert truth.owner not in repr(msgspec.structs.replace(permit, people=None, fields={}))

    stored = msgspec.json.encode((detail if hit.has_detail else listing).trace.pages)
    pages, asked = msgspec.json.decode(stored, type=list[RawPage]), len(site.requests)
    assert adapter.extract(hit, pages) == adapter.extract(permit, pages) == permit
    assert adapter.extract(Permit(number=hit.number), pages).status == truth.status
    assert len(site.requests) == asked


async def test_no_failure_is_taken_for_zero_permits(visitor):
    site, query = visitor.site, busy_query(visitor)
    _, path, skip = SITES[visitor.portal.vendor]
    for body in (b"<h1>Back soon</h1>", b"", b'{"message": "no results"}'):
        site.faults.add(Fault(path=path, skip=skip, body=body))
        with pytest.raises(UnknownPage) as failure:
            await visitor.search(query)
        assert failure.value.trace.pages[-1].body == body.decode()

    site.faults.add(Fault(path=path, skip=skip, status=429, headers={"Retry-After": "7"}))
    with pytest.raises(Transient) as failure:
        await visitor.search(query)
    assert (failure.value.status, failure.value.retry_after) == (429, 7)

    site.block = "login"
    with pytest.raises(Blocked):
        await visitor.search(query)
    site.block = None
    assert (await visitor.search(query)).permits
