"""The adapter is given real replies, in place of the stand-in's."""

import json
from datetime import date

import pytest

from ari_common.model.permits.records import Permit
from ari_permits.portals import ByAddress, ByDates, ByParcel, Transient
from ari_sandbox.faults import Fault
from ari_sandbox.portals import EnerGovPortal

JANUARY = ByDates(date(2025, 1, 1), date(2025, 1, 31))


@pytest.fixture
def replay(visit, outside_data):
    async def start(replies, **options):
        site = EnerGovPortal()
        setup = {"GetTenants": "bloomington-tenants", "criteria": "bloomington-criteria"}
        for path, name in (setup | replies).items():
            body = (outside_data / "permits" / "energov" / f"{name}.json").read_bytes()
            site.faults.add(Fault(path=path, times=None, body=body))
        return await visit(site, options=options)

    return start


async def test_a_search_returns_the_whole_template_and_reads_its_row(replay):
    visitor = await replay({"energov/search/search": "bloomington-search"})
    listing = await visitor.search(JANUARY)
    template = json.loads(listing.trace.pages[1].body)["Result"]
    sent = json.loads(visitor.site.requests[-1].body)
    assert sent.keys() == template.keys()
    assert sent["PermitCriteria"].keys() == template["PermitCriteria"].keys()
    [hit] = listing.permits
    assert (hit.number, hit.type, hit.status) == ("BHQA2025-0005", "BHQA Appeal", "Complete")
    assert (hit.opened, hit.completed) == (date(2025, 1, 14), date(2025, 4, 15))
    for query in ByParcel("53-08-05-401-073.000-009"), ByAddress("1004 South Madison Street"):
        assert (await visitor.search(query)).permits == (hit,)


@pytest.mark.parametrize("zone", ["", "America/Denver"])
async def test_a_record_and_its_contacts(replay, zone):
    replies = {
        "energov/search/search": "taylorsville-search",
        "permitdetail": "taylorsville-detail",
        "contacts": "taylorsville-contacts",
    }
    visitor = await replay(replies, sections=["contacts"], time_zone=zone)
    hit = Permit(number="ELEC-310493-2026", key="3c958845-64bb-4f4e-a47d-c457573dc6c2")
    permit = (await visitor.detail(hit)).permit
    days = permit.opened, permit.issued, permit.expires, permit.completed
    assert days == (date(2026, 9, 22), date(2026, 10, 6), date(2027, 4, 4), None)
    assert permit.address == "4126 S DAVENCREST LN Taylorsville, UT 84129"
    assert (permit.parcel, permit.valuation) == ("21042330270000", 6350)
    assert "meter upgrade" in permit.description
    assert [(c.name, c.person) for c in permit.contractors] == [
        ("Precision Air Management LLC", None)
    ]
    assert permit.fields.keys() == {"Work Class", "District"}
    for name in ("Example HOA", "Madeup", "Notreal", "pat.invented@"):
        assert name in repr(permit.people)


async def test_an_empty_result_differs_from_a_failure(replay):
    listing = await (await replay({"search/search": "taylorsville-search-empty"})).search(JANUARY)
    assert (listing.permits, listing.total, listing.complete) == ((), 0, True)
    with pytest.raises(Transient, match="ErrorId: b523a4d2"):
        await (await replay({"search/search": "overland-park-failure"})).search(JANUARY)
