from datetime import date

import pytest

from ari_common.model.permits.records import Contractor, Permit
from ari_permits.portals import (
    BrokenRecord,
    ByDates,
    ByNumber,
    ByParcel,
    Transient,
    UnknownPage,
    Unsearchable,
)
from ari_sandbox.faults import Fault
from ari_sandbox.portals import AccelaPortal, County

MARCH = ByDates(date(2024, 3, 1), date(2024, 3, 31))


def numbers(permits):
    return sorted(permit.number for permit in permits)


def march(permits, **switches):
    county = County(permits=permits, first_day=MARCH.first, last_day=MARCH.last)
    return AccelaPortal(county=county, **switches)


async def test_a_record_has_all_its_sections_through_every_page(visit):
    visitor = await visit(AccelaPortal())
    truths = list(visitor.county.all_permits())
    longest = [max(truths, key=lambda p: len(getattr(p, part))) for part in ("fees", "inspections")]
    unpaid = next(p for p in truths if p.related and p.fees and not p.fees[0].paid)
    assert min(len(longest[0].fees), len(longest[1].inspections)) > 5
    for truth in (*longest, unpaid):
        permit = (await visitor.detail(Permit(number=truth.number))).permit
        assert [(f.amount, f.paid) for f in permit.fees] == [(f.amount, f.paid) for f in truth.fees]
        assert [(i.type, i.result, i.on) for i in permit.inspections] == [
            (i.type, i.result, i.on) for i in truth.inspections
        ]
        assert numbers(permit.related) == sorted(truth.related)
        assert (permit.parcel, permit.valuation) == (truth.parcel, truth.valuation)
        assert (permit.issued, permit.description) == (
            truth.issued,
            " ".join(truth.description.split()),
        )
        assert permit.contractors == (
            Contractor(
                name=truth.contractor,
                person="SAM TESTER",
                license_type="General Contractor",
                license_number=truth.license,
            ),
        )
        assert permit.fields["Storm Related"] == "No"
        assert permit.people.fields["Owner Phone"] == truth.owner_phone
        assert truth.owner in permit.people.owner


async def test_options_choose_the_sections_and_the_way_to_a_record(visit):
    options = {"detail_by_number": True, "sections": ["workflow"]}
    visitor = await visit(AccelaPortal(), options=options)
    detail = await visitor.detail(Permit(number=visitor.county.permit(3).number))
    assert [page.name for page in detail.trace.pages] == ["detail", "workflow"]
    assert "Accepted" in detail.permit.fields["Workflow: Intake"]


async def test_an_owner_who_builds_is_not_named_as_the_contractor(visit):
    visitor = await visit(AccelaPortal())
    truth = visitor.county.permit(3)
    visitor.county.change(truth.number, contractor=truth.owner)
    permit = (await visitor.detail(Permit(number=truth.number))).permit
    assert permit.contractors == (Contractor(name="Owner-builder"),)


async def test_a_window_is_exported_in_four_requests(visit):
    visitor = await visit(march(450))
    await visitor.search(ByParcel("1"))
    listing = await visitor.search(MARCH)
    assert (listing.exported, listing.complete, listing.trace.requests) == (True, True, 4)
    assert {p.number: (p.opened, p.status, p.description) for p in listing.permits} == {
        p.number: (p.opened, p.status, " ".join(p.description.split()))
        for p in visitor.county.all_permits()
    }


@pytest.mark.parametrize(
    ("switches", "fault"),
    [
        ({"export": False}, None),
        ({"export_limit": 35}, None),
        ({}, {"body": b"An error occurred while exporting."}),
        ({}, {"status": 504}),
    ],
)
async def test_without_a_sound_export_only_a_window_under_the_cap_is_final(visit, switches, fault):
    for permits in (43, 101):
        visitor = await visit(march(permits, **switches))
        if fault:
            visitor.site.faults.add(Fault(path="Export2CSV", **fault))
        listing = await visitor.search(MARCH)
        expected = (43, 43, False, True) if permits == 43 else (10, 100, True, False)
        assert (len(listing.permits), listing.total, listing.capped, listing.complete) == expected
        assert not listing.exported


async def test_an_export_that_stops_at_the_cap_is_not_trusted(visit):
    assert not (await (await visit(march(150, export_limit=100))).search(MARCH)).complete


@pytest.mark.parametrize("switches", [{"export": False}, {"counter": False}])
async def test_a_window_can_be_paged_past_the_cap(visit, switches):
    visitor = await visit(march(113, **switches))
    assert not (await visitor.search(MARCH)).complete
    listing = await visitor.search(ByDates(MARCH.first, MARCH.last, to_the_end=True))
    assert listing.complete
    assert numbers(listing.permits) == numbers(visitor.county.all_permits())


async def test_a_portal_that_will_not_page_past_its_cap_is_reported_incomplete(visit):
    visitor = await visit(march(113, export=False, hard_cap=True))
    listing = await visitor.search(ByDates(MARCH.first, MARCH.last, to_the_end=True))
    assert (len(listing.permits), listing.capped, listing.complete) == (100, True, False)


async def test_a_page_shown_twice_is_not_taken_for_the_next(visit):
    visitor = await visit(march(30, export=False))
    first_page = (await visitor.search(MARCH)).trace.pages[1].body
    visitor.site.faults.add(Fault(path="CapHome", skip=2, body=first_page.encode()))
    with pytest.raises(Transient, match="did not turn the page"):
        await visitor.search(MARCH)


async def test_an_unsubmitted_application_is_listed_and_has_no_page(visit):
    visitor = await visit(march(20))
    draft = visitor.county.add(visitor.county.parcel(0).id, MARCH.last, draft=True)
    exported = next(p for p in (await visitor.search(MARCH)).permits if p.number == draft.number)
    permit = (await visitor.detail(exported)).permit
    assert (permit.has_detail, permit.detailed, permit.status) == (False, False, None)


@pytest.mark.parametrize("by_key", [True, False])
async def test_only_a_record_that_fails_on_a_working_portal_is_broken(visit, by_key):
    visitor = await visit(AccelaPortal())
    number = visitor.county.permit(5).number
    hit = (await visitor.search(ByNumber(number))).permits[0] if by_key else Permit(number=number)
    error_page = {"status": 302, "headers": {"Location": "/SANDBOX/Error.aspx"}}

    visitor.site.faults.add(Fault(path="CapDetail", **error_page))
    assert (await visitor.detail(hit)).permit.detailed

    visitor.site.faults.add(Fault(path="/Cap/", times=None, **error_page))
    with pytest.raises(Transient):
        await visitor.detail(hit)

    visitor.site.faults.clear()
    visitor.site.broken.add(number)
    with pytest.raises(BrokenRecord, match=number):
        await visitor.detail(hit)


async def test_a_wrong_module_and_a_missing_field_are_named(visit):
    with pytest.raises(UnknownPage, match="module"):
        await (await visit(AccelaPortal(), module="Permitting")).search(MARCH)
    visitor = await visit(AccelaPortal(date_fields=False))
    assert (await visitor.search(ByParcel(visitor.county.parcel(0).id))).permits
    with pytest.raises(Unsearchable, match="txtGSEndDate"):
        await visitor.search(MARCH)


async def test_an_earliest_date_replaces_the_prefilled_one(visit):
    visitor = await visit(AccelaPortal(), options={"earliest_date": "2020-01-01"})
    parcel = visitor.county.parcel(0).id
    recent = [p for p in visitor.county.by_parcel(parcel) if p.opened.year >= 2020]
    assert numbers((await visitor.search(ByParcel(parcel))).permits) == numbers(recent)
