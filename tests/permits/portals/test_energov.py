from datetime import date

import pytest

from ari_common.errors import AriError
from ari_common.model.permits.records import Contractor, Permit
from ari_permits.portals import (
    Blocked,
    BrokenRecord,
    ByAddress,
    ByDates,
    ByNumber,
    ByParcel,
    Transient,
    UnknownPage,
    Unsearchable,
)
from ari_permits.vendors.energov import searching
from ari_permits.vendors.energov.api import Site
from ari_sandbox.faults import Fault
from ari_sandbox.portals import County, EnerGovPortal
from ari_sandbox.portals.county import Inspection

EVER = ByDates(date(2015, 1, 1), date(2025, 12, 31))


def names(result):
    return [page.name for page in result.trace.pages]


def finding(**changes):
    """A fault that alters what the next search says of itself."""
    return Fault(path="search/search", rewrite=lambda it: it | {"Result": it["Result"] | changes})


@pytest.mark.parametrize(
    ("options", "pages"),
    [({}, ["list", "detail"]), ({"time_zone": "America/New_York"}, ["detail"])],
)
async def test_a_record_has_local_days_its_contractor_and_every_inspection(visit, options, pages):
    visitor = await visit(EnerGovPortal(), options=options)
    visits = tuple(Inspection(f"Visit {n}", "Pass", date(2024, 5, 1)) for n in range(101))
    opened = date(2024, 3, 31)
    truth = visitor.county.add(
        "100000000001", opened, status="Issued", issued=date(2024, 4, 7), inspections=visits
    )
    [hit] = (await visitor.search(ByNumber(truth.number))).permits
    detail = await visitor.detail(Permit(number=hit.number, key=hit.key))
    permit = detail.permit
    assert names(detail) == [*pages, "contacts", "inspections", "inspections"]
    assert (permit.opened, permit.issued, permit.completed) == (opened, truth.issued, None)
    assert (permit.parcel, permit.valuation) == (truth.parcel, truth.valuation)
    assert permit.url == f"{visitor.portal.base_url}#/permit/{hit.key}"
    assert permit.contractors == (Contractor(name=truth.contractor),)
    assert (permit.people.owner, permit.fields) == (truth.owner, {"Work Class": "Alteration"})
    assert [(i.type, i.result, i.on) for i in permit.inspections] == [
        (i.type, i.result, i.on) for i in visits
    ]


async def test_a_person_is_never_named_as_the_contractor(visit):
    visitor = await visit(EnerGovPortal())
    truth = visitor.county.permit(3)
    for name, public in (truth.owner, ["Owner-builder"]), ("ALEX HANDY", []):
        visitor.county.change(truth.number, contractor=name, inspections=())
        permit = (await visitor.detail(Permit(number=truth.number))).permit
        assert [contractor.name for contractor in permit.contractors] == public
        assert name in permit.people.fields.values()


async def test_the_tenant_and_template_are_kept_until_the_portal_refuses_them(visit):
    visitor = await visit(EnerGovPortal())
    query, first = ByParcel(visitor.county.parcel(1).id), ["tenants", "criteria", "list"]
    assert [names(await visitor.search(query)) for _ in range(2)] == [first, ["list"]]
    visitor.site.faults.add(Fault(path="search/search", status=500))
    with pytest.raises(Transient):
        await visitor.search(query)
    assert names(await visitor.search(query)) == first


async def test_among_several_tenants_the_catalog_must_choose(visit):
    visitor = await visit(EnerGovPortal(other_tenants=("Elsewhere",)))
    assert (await visitor.search(EVER)).total == visitor.county.permits
    for base_url in (root := visitor.portal.base_url.removesuffix("/Home")), f"{root}/Typo":
        visitor.portal = type(visitor.portal)(vendor="energov", base_url=base_url)
        with pytest.raises(AriError, match=r"selfservice/Elsewhere, .*selfservice/Home"):
            await visitor.search(EVER)


def test_a_civic_access_site_has_its_calls_under_selfservice():
    site = Site.at("https://example.org/apps/civic-access-public/Town/")
    assert site == Site("https://example.org/apps/selfservice", "Town")


async def test_a_window_past_the_cap_is_incomplete_and_costs_one_request(visit, monkeypatch):
    monkeypatch.setattr(searching, "REACHABLE", 60)
    visitor = await visit(EnerGovPortal(cap=60), options={"page_size": 25})
    listing = await visitor.search(EVER)
    assert (listing.complete, listing.total, names(listing).count("list")) == (False, 100, 1)
    listing = await visitor.search(ByDates(EVER.first, EVER.last, to_the_end=True))
    assert (listing.complete, len(listing.permits)) == (False, 50)
    listing = await visitor.search(ByDates(EVER.first, visitor.county.permit(39).opened))
    assert (listing.complete, len(listing.permits)) == (True, 40)


@pytest.mark.parametrize("changes", [{"TotalFound": 101}, {"EntityResults": []}, {"TotalPages": 1}])
async def test_rows_must_add_up_to_the_total(visit, changes):
    visitor = await visit(EnerGovPortal(), options={"page_size": 60})
    visitor.site.faults.add(finding(**changes))
    with pytest.raises(Transient, match="counts 10"):
        await visitor.search(EVER)


async def test_a_failure_or_a_login_inside_a_200_is_not_an_empty_result(visit):
    visitor = await visit(EnerGovPortal(failing=True))
    with pytest.raises(Transient, match="ErrorId"):
        await visitor.search(EVER)
    visitor.site.closed.add("search")
    with pytest.raises(Blocked, match="login"):
        await visitor.search(EVER)


async def test_an_ignored_filter_is_noticed(visit):
    ignored = {"ApplyDateFrom", "ApplyDateTo", "ParcelNumber", "Address"}
    visitor = await visit(EnerGovPortal(ignored=ignored))
    with pytest.raises(UnknownPage, match="ignores the dates"):
        await visitor.search(ByDates(date(2020, 1, 1), date(2020, 1, 31)))
    with pytest.raises(Unsearchable, match="only others"):
        await visitor.search(ByParcel("77-77"))
    visitor.site.faults.add(finding(TotalFound=40_000, TotalPages=400))
    with pytest.raises(Unsearchable, match="40,000 permits for Address"):
        await visitor.search(ByAddress("100 Heron St"))
    visitor.site.faults.add(finding(EntityResults=[{"ModuleName": 3}]))
    with pytest.raises(UnknownPage, match="other records"):
        await visitor.search(EVER)


async def test_a_loose_match_brings_no_neighbours(visit):
    county = County(parcels=6000, permits=0)
    home, _ = (county.add(county.parcel(n).id, date(2024, 1, 1)) for n in (0, 5000))
    visitor = await visit(EnerGovPortal(county=county))
    listing = await visitor.search(ByAddress(home.address))
    assert ([permit.number for permit in listing.permits], listing.total) == ([home.number], 2)
    assert not (await visitor.search(ByNumber(home.number[:-1]))).permits


async def test_a_row_with_another_main_parcel_is_named_unless_it_only_matched_loosely(visit):
    visitor = await visit(site := EnerGovPortal())
    parcel = site.county.parcel(0).id
    second, loose, *rest = sorted(permit.number for permit in site.county.by_parcel(parcel))

    def elsewhere(reply):
        rows = {row["CaseNumber"]: row for row in reply["Result"]["EntityResults"]}
        rows[second]["MainParcel"], rows[loose]["MainParcel"] = "77", f"{parcel}1"
        return reply

    site.faults.add(Fault(path="search/search", rewrite=elsewhere))
    listing = await visitor.search(ByParcel(parcel))
    assert (len(listing.permits), listing.doubtful) == (len(rest), (second,))


async def test_inspections_behind_a_login_are_noted_and_the_rest_is_kept(visit):
    visitor = await visit(EnerGovPortal(closed={"inspections"}))
    permit = (await visitor.detail(Permit(number=visitor.county.permit(3).number))).permit
    assert (permit.inspections, len(permit.contractors)) == ((), 1)
    assert "login" in permit.fields["Inspections"]


async def test_only_a_record_that_fails_on_a_working_portal_is_broken(visit):
    visitor = await visit(EnerGovPortal(), options={"time_zone": "America/New_York"})
    [hit] = (await visitor.search(ByNumber(visitor.county.permit(5).number))).permits
    visitor.site.broken.add(hit.number)
    with pytest.raises(BrokenRecord, match=hit.number):
        await visitor.detail(hit)
    visitor.site.failing = True
    with pytest.raises(Transient):
        await visitor.detail(hit)
