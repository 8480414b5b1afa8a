"""ArcGIS and Socrata, against their stand-ins."""

from datetime import date, timedelta
from zoneinfo import ZoneInfo

import msgspec
import pytest

from ari_common.errors import AriError
from ari_common.model.permits.names import NO_DAY
from ari_common.secrets import Secret
from ari_permits.layers import adapter as layers
from ari_permits.layers.mapping import Column, map_fields, propose
from ari_permits.portals import (
    Blocked,
    ByAddress,
    ByDates,
    ByNumber,
    ByNumbers,
    ByParcel,
    Portal,
    Transient,
    UnknownPage,
    Unsearchable,
    adapter_for,
)
from ari_permits.portals.trace import RawPage
from ari_permits.vendors import socrata
from ari_permits.vendors.arcgis import replies
from ari_sandbox.faults import Fault
from ari_sandbox.portals import ArcGISPortal, County, SocrataPortal

EVER = ByDates(date(1900, 1, 1), date(2030, 1, 1))
ROWS = {ArcGISPortal: "outFields", SocrataPortal: "offset"}
COLUMNS = {
    ArcGISPortal: ("PERM_NO", "ApplicationDate", "IssueDate", 20_200_000_000_000),
    SocrataPortal: ("permitnum", "applieddate", "issueddate", "2610-01-01T00:00:00.000"),
}
"""The number, the two dates, and an opening date centuries away."""

both = pytest.mark.parametrize("kind", [ArcGISPortal, SocrataPortal])


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    monkeypatch.setattr(socrata, "PAGE", 30)
    monkeypatch.setattr(socrata, "OVERLAP", 4)


def small(kind, **switches):
    return kind(**switches | ({"max_record_count": 30} if kind is ArcGISPortal else {}))


def numbers(permits):
    return sorted(permit.number for permit in permits)


@both
async def test_a_row_gives_all_that_the_county_says(visit, kind):
    visitor = await visit(kind())
    truth = visitor.county.permit(3)

    [permit] = (await visitor.search(ByNumber(truth.number))).permits

    assert (permit.type, permit.issued, permit.valuation, permit.parcel, permit.has_detail) == (
        (truth.type, truth.issued, truth.valuation, truth.parcel, False)
    )
    assert permit.address == f"{truth.address}, Sandpiper"
    assert [(c.name, c.license_number) for c in permit.contractors] == [
        (truth.contractor, truth.license)
    ]
    assert permit.people.owner == truth.owner


@pytest.mark.parametrize(
    ("kind", "switches"),
    [
        (ArcGISPortal, {}),
        (ArcGISPortal, {"short_pages": 7}),
        (ArcGISPortal, {"pagination": False}),
        (SocrataPortal, {}),
    ],
)
async def test_paging_loses_and_doubles_no_row_while_others_come_and_go(visit, kind, switches):
    site = small(kind, **switches)
    visitor, county, gone = await visit(site), site.county, []

    def churn(reply):
        rows = reply if kind is SocrataPortal else [f["attributes"] for f in reply["features"]]
        for row in rows[:2]:
            gone.append(row[COLUMNS[kind][0]])
            site.remove(gone[-1])
        county.add(county.parcel(1).id, date(2020, 2, 2))
        return reply

    before = numbers(county.all_permits())
    site.faults.add(Fault(path=ROWS[kind], rewrite=churn, times=2))

    listing = await visitor.search(EVER)

    assert gone
    assert listing.complete
    assert listing.rows == len(listing.permits)
    assert set(before) <= set(numbers(listing.permits))


async def test_an_empty_page_that_is_not_the_last_is_got_past_and_a_repeated_one_fails(visit):
    visitor = await visit(site := small(ArcGISPortal))
    empty = b'{"features": [], "exceededTransferLimit": true}'
    site.faults.add(Fault(path="outFields", skip=1, body=empty))
    listing = await visitor.search(EVER)
    assert numbers(listing.permits) == numbers(site.county.all_permits())

    first = next(page for page in listing.trace.pages if page.name == "rows")
    site.faults.add(Fault(path="outFields", skip=1, body=first.body.encode()))
    with pytest.raises(UnknownPage, match="repeats a page"):
        await visitor.search(EVER)


@pytest.mark.parametrize(
    ("kind", "body"), [(ArcGISPortal, b'{"features": []}'), (SocrataPortal, b"[]")]
)
async def test_fewer_rows_than_the_count_is_a_failure(visit, kind, body):
    visitor = await visit(kind())
    visitor.site.faults.add(Fault(path=ROWS[kind], body=body))
    with pytest.raises(Transient, match="counts 100 rows, and gave 0"):
        await visitor.search(EVER)


DATES = ("utc", "local", "standard", "unknown", "offset", "tracked")


@pytest.mark.parametrize("site", [*(ArcGISPortal(dates=way) for way in DATES), SocrataPortal()])
async def test_a_day_has_its_own_rows_whatever_their_hour_even_as_the_clocks_change(visit, site):
    first = date(2024, 3, 9)
    site.county = County(permits=18, first_day=first, last_day=first + timedelta(2))
    visitor = await visit(site)
    for day in (first + timedelta(n) for n in range(3)):
        listing = await visitor.search(ByDates(day, day))
        found = listing.permits
        assert numbers(found) == numbers(site.county.by_dates(day, day))
        assert {permit.opened for permit in found} == {day}
        assert adapter_for(visitor.portal).extract(found[0], listing.trace.pages) == found[0]


@pytest.mark.parametrize(
    ("declared", "kind", "value", "day"),
    [
        ({"datesInUnknownTimeZone": True}, "Date", 3_600_000, "1970-01-01"),
        ({"dateFieldsTimeReference": {"timeZone": "Unknown"}}, "Date", 3_600_000, "1970-01-01"),
        ({}, "TimestampOffset", "2024-07-03T23:30:00-07:00", "2024-07-03"),
        ({}, "TimestampOffset", "2024-07-04T02:00:00Z", "2024-07-03"),
        ({}, "TimestampOffset", "soon", "soon"),
    ],
)
def test_only_a_time_in_utc_is_moved_to_the_countys_zone(declared, kind, value, day):
    types = {"ID": "OID", "AT": kind}
    fields = [{"name": name, "type": f"esriFieldType{type}"} for name, type in types.items()]
    body = msgspec.json.encode(declared | {"fields": fields}).decode()
    layer = replies.read_layer(RawPage("description", "", body))
    assert replies.read_attributes(layer, {"AT": value}, ZoneInfo("America/Chicago")) == {"AT": day}


@both
async def test_every_row_is_in_one_window_and_one_with_no_number_is_counted(visit, kind):
    site, (number, opened, issued, far_off) = kind(county=County(permits=1)), COLUMNS[kind]
    visitor, like = await visit(site), site.county.change(site.county.permit(0).number, issued=None)
    issue = site.row(like)[opened] if kind is SocrataPortal else str(like.opened)
    site.add_row(like, **{number: "A-1", opened: None, issued: issue})
    site.add_row(like, **{number: "A-2", opened: far_off, issued: issue})
    site.add_row(like, **{number: "B-1", opened: None})
    site.add_row(like, **{number: "B-2", opened: far_off})
    site.add_row(like, **{number: None})
    site.add_row(like, **{number: "Not issued yet"})

    dated, undated = [await visitor.search(q) for q in (EVER, ByDates(NO_DAY, NO_DAY))]

    assert (numbers(dated.permits), dated.unnumbered) == ([like.number, "A-1", "A-2"], 2)
    assert numbers(undated.permits) == ["B-1", "B-2"]


@both
async def test_what_is_searched_for_stays_text_and_only_what_matches_is_kept(visit, kind):
    visitor = await visit(site := kind())
    county, odd = site.county, " O'DD-1 "
    site.add_row(county.permit(1), **{COLUMNS[kind][0]: odd})
    county.change(county.permit(2).number, address="1100 HERON ST")
    county.change(county.permit(3).number, address="7 SAINT JOHN'S AVE")

    for query in (ByNumber("1' OR '1'='1"), ByNumber("%"), ByParcel("10000000000")):
        assert (await visitor.search(query)).permits == ()
    [hit] = (await visitor.search(ByNumber("o'dd-1"))).permits
    assert (await visitor.search(ByNumbers((hit.key, "x') OR ('1'='1")))).permits == (hit,)
    at_100 = (await visitor.search(ByAddress("100 Heron Street"))).permits
    assert numbers(at_100) == numbers(county.by_parcel(county.parcel(0).id))
    assert len((await visitor.search(ByAddress("7 St Johns Avenue"))).permits) == 1


@both
async def test_a_full_batch_of_numbers_takes_one_request(visit, kind, monkeypatch):
    monkeypatch.setattr(socrata, "PAGE", 2_000)
    visitor = await visit(kind(county=County(permits=500)))
    asked = numbers(visitor.county.all_permits())[: adapter_for(visitor.portal).numbers_a_search]
    await visitor.search(ByNumber("1-x"))

    listing = await visitor.search(ByNumbers(tuple(asked)))

    assert (numbers(listing.permits), listing.trace.requests) == (asked, 1)


async def test_a_layer_that_is_being_reloaded_has_not_lost_its_permits(visit):
    visitor = await visit(SocrataPortal(county=County(permits=1)))
    visitor.site.remove(number := visitor.county.permit(0).number)
    with pytest.raises(Transient, match="no rows at all"):
        await visitor.search(ByNumbers((number,)))


@pytest.mark.parametrize(
    ("code", "failure"), [(400, UnknownPage), (499, Blocked), (500, Transient), (429, Transient)]
)
async def test_an_error_inside_a_200_is_a_failure_of_its_own_kind(visit, code, failure):
    visitor = await visit(ArcGISPortal(county=County(permits=1)))
    body = msgspec.json.encode({"error": {"code": code, "message": "Not today", "details": []}})
    visitor.site.faults.add(Fault(path="query", body=body))
    with pytest.raises(failure, match="Not today"):
        await visitor.search(EVER)


async def test_socrata_is_asked_again_until_it_is_ready_and_its_complaint_is_passed_on(visit):
    visitor = await visit(site := SocrataPortal(county=County(permits=1)))
    site.faults.add(Fault(path="resource", status=202, body=b"[]", times=4))
    with pytest.raises(Transient, match="202"):
        await visitor.search(EVER)
    assert len((await visitor.search(EVER)).permits) == 1

    for status, said in ((400, "HTTP 400"), (200, "an error")):
        site.faults.add(Fault(path="resource", status=status, body=b'{"message": "No column"}'))
        with pytest.raises(UnknownPage, match=f"{said}: No column"):
            await visitor.search(EVER)


@pytest.mark.parametrize("token", ["mistyped", "\u201cright\u201d", "two\nlines"])
async def test_a_wrong_app_token_is_our_fault_and_a_private_dataset_is_not(visit, token):
    site = SocrataPortal(county=County(permits=1), valid_token="right")
    with pytest.raises(AriError, match="ARI_PERMITS_SOCRATA_TOKEN"):
        await (await visit(site, socrata_token=Secret(token))).search(EVER)

    site.faults.add(Fault(path="views", status=403, body=b'{"message": "This is private"}'))
    with pytest.raises(Blocked):
        await (await visit(site, socrata_token=Secret("right"))).search(EVER)


async def test_a_description_is_kept_but_not_for_ever(visit, monkeypatch):
    for seconds, reads in ((3600, 1), (-1, 2)):
        monkeypatch.setattr(layers, "DESCRIPTION_SECONDS", seconds)
        visitor = await visit(site := SocrataPortal(county=County(permits=1)))
        for _ in range(2):
            await visitor.search(EVER)
        assert sum("views" in call.url for call in site.requests) == reads


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"status": "stat"}, "no column 'stat' for status"),
        ({"numbr": "permitnum"}, "no field 'numbr'"),
        ({"number": ""}, "no column is known to hold"),
        ({"parcel": ""}, "search_by: address"),
    ],
)
async def test_a_mapping_that_cannot_work_is_never_an_empty_result(visit, fields, said):
    visitor = await visit(SocrataPortal(), options={"fields": fields})
    with pytest.raises(Unsearchable, match=said):
        await visitor.search(ByParcel("100000000000"))


@pytest.mark.parametrize(
    ("vendor", "path", "options", "said"),
    [
        ("arcgis", "FeatureServer", {}, "must name a layer"),
        ("arcgis", "MapServer/3", {"time_zone": "Eastern"}, "not a time zone"),
        ("socrata", "browse", {}, "must name a dataset"),
    ],
)
def test_an_entry_that_cannot_work_is_refused(vendor, path, options, said):
    with pytest.raises(AriError, match=said):
        adapter_for(Portal(vendor=vendor, base_url=f"https://example.org/{path}", options=options))


@both
@pytest.mark.parametrize(
    ("asked", "shown"),
    [
        ("30 5th Ave", "30 FIFTH AVE"),
        ("30 Fifth Ave", "30 5 AVE"),
        ("30 Oakwood Dr", "30 OAK WOOD DR"),
        ("30 O'Dell St", "30 ODELL ST"),
        ("30 Odell St", "30 O'DELL ST"),
        ("30 Ft Lake Rd", "30 FORT LAKE RD"),
    ],
)
async def test_a_street_is_found_however_the_layer_spells_it(visit, kind, asked, shown):
    visitor = await visit(kind(county=County(permits=1)))
    visitor.county.change(visitor.county.permit(0).number, address=shown)
    assert len((await visitor.search(ByAddress(asked))).permits) == 1


@both
async def test_a_row_that_may_be_at_the_address_is_never_taken_for_none(visit, kind):
    visitor = await visit(kind(county=County(permits=0)))
    county, day = visitor.county, date(2020, 1, 1)
    north = county.add(county.parcel(0).id, day, address="30 N ELM ST")
    county.add(county.parcel(0).id, day, address="30 ASH ST")
    with pytest.raises(Unsearchable, match="may or may not"):
        await visitor.search(ByAddress("30 Elm St"))

    county.add(county.parcel(0).id, day, address="30 ELM ST")
    listing = await visitor.search(ByAddress("30 Elm St"))
    assert (len(listing.permits), listing.doubtful, listing.rows) == (1, (north.number,), 2)


async def test_a_parcel_is_found_however_the_layer_punctuates_it(visit):
    visitor = await visit(site := SocrataPortal(county=County(permits=1)))
    for n, pin in enumerate(["2S4E07BB  1200", "2S-4E-07-BB-1200 | 77", "2S4E07BB 12000"]):
        site.add_row(site.county.permit(0), permitnum=f"P-{n}", pin=pin)
    assert numbers((await visitor.search(ByParcel("2s4e07bb.1200"))).permits) == ["P-0", "P-1"]


@pytest.mark.parametrize("alias", [False, True])
def test_an_address_that_follows_the_owner_is_neither_mapped_nor_guessed_as_the_site(alias):
    names = ["PermitNum", "OwnerName", "Address", "City", "Zip"]
    columns = [Column(f"F{n}", alias=it) if alias else Column(it) for n, it in enumerate(names)]
    for fields in (map_fields(columns, {}), propose(columns, {})[0]):
        assert list(fields.columns) == ["number", "owner"]
    assert "address" in map_fields(columns, {"address": columns[2].name}).columns


async def test_a_survey_says_that_contacts_are_read_and_shows_nobodys_name(visit):
    site = SocrataPortal(county=County(permits=1))
    fields = {"owner_last_name": "contractorfullname", "applicant": ""}
    visitor = await visit(site, options={"fields": fields})
    like = site.county.permit(0)
    site.add_row(like, permitnum="C-1", contact_1_type="CONTRACTOR", contact_1_name="ACME LLC")

    survey, _ = await visitor.client.survey(visitor.portal, date(2030, 1, 1), visitor.pace)
    [permit] = (await visitor.search(ByNumber("C-1"))).permits

    assert survey.contacts == ["contact_1_type", "contact_1_name"]
    assert not set(survey.contacts) & set(survey.unmapped)
    assert "ACME LLC" in [contractor.name for contractor in permit.contractors]
    assert like.owner not in repr(survey)
