"""What is posted for an address or a parcel, and which of the rows are believed."""

from datetime import date
from urllib.parse import parse_qsl

import pytest

from ari_common.model.permits.addresses import standard_direction
from ari_common.model.permits.records import Permit
from ari_permits.portals import ByAddress, ByDates, ByParcel, Listing, Unsearchable, markup
from ari_permits.portals.address_search import as_text, search_address
from ari_sandbox.faults import Fault
from ari_sandbox.portals import AccelaPortal, Click2GovPortal, County, accela_pages


async def found(text, rows):
    """The addresses kept of `rows`, which has those that each search text lists."""

    async def ask(address):
        listed = enumerate(rows.get(as_text(address), ()))
        return Listing(permits=tuple(Permit(number=str(n), address=it) for n, it in listed))

    return [permit.address for permit in (await search_address(text, ask)).permits]


def posted(site):
    form = parse_qsl(next(c for c in site.requests if c.method == "POST").body.decode(), True)
    return {name.rpartition("Form$")[2].removeprefix("parcel."): value for name, value in form}


def answer_with_grid(site, rows):
    """`rows` are permits, each with the agency in its link."""
    links = [(p, site._link(p).replace(f"Code={site.agency}", f"Code={code}")) for p, code in rows]
    grid = accela_pages.grid(links, f"Showing 1-{len(rows)} of {len(rows)}", False, None)
    site.faults.add(Fault(path="CapHome", skip=1, body=grid.encode()))


@pytest.mark.parametrize(
    ("asked", "text", "shown"),
    [
        ("30 SE 4 Ave", "30 SE 4TH", "30 SE 4TH AVE"),
        ("30 SE 4th Ave", "30 SE 4", "30 SE 4 AV"),
        ("30 4th Ave", "30 FOURTH", "30 FOURTH AVE"),
        ("30 North Shore Dr", "30 NORTH SHORE", "30 NORTH SHORE DR"),
        ("30 W Gull St", "30 GULL", "30 GULL ST"),
    ],
)
async def test_every_spelling_is_tried_before_none_is_believed(asked, text, shown):
    assert await found(asked, {text: [shown]}) == [shown]


async def test_rows_that_are_surely_elsewhere_are_left_out():
    elsewhere = ["130 GULL ST", "30 GULL CT", "30 GULLWING ST", "30 GULL ST #2", "0 GULL ST"]
    assert await found("30 Gull St Apt 1", {"30 GULL": elsewhere}) == []
    rows = {"30 GULL": [*elsewhere, None, "30 GULL STREET"]}
    assert await found("30 Gull St Apt 1", rows) == ["30 GULL STREET"]


@pytest.mark.parametrize(
    "rows", [[None], ["30 GULL ST & TERN AVE"], ["30 N GULL ST"], ["30 GULL ST", "30 GULL CT"]]
)
async def test_rows_that_may_be_at_the_address_are_neither_kept_nor_taken_for_none(rows):
    with pytest.raises(Unsearchable, match="30 GULL"):
        await found("30 Gull", {"30 GULL": rows})


@pytest.mark.parametrize(
    ("options", "value"),
    [
        ('<option value="7">Southeast</option><option value="8">South</option>', "7"),
        ('<option value="S">S</option><option value="E">E</option>', ""),
        ('<option value="SE"></option><option value="SOUTHEAST"></option>', ""),
    ],
)
def test_only_a_lists_one_value_for_a_word_is_posted(options, value):
    form = markup.parse(f'<select name="side"><option value=""></option>{options}</select>')
    assert markup.offered(form, "side", "SE", standard_direction) == value


@pytest.mark.parametrize(("direction", "sent"), [("West", "W"), ("SW", "")])
async def test_accela_is_sent_the_bare_street_and_only_a_direction_on_offer(visit, direction, sent):
    visitor = await visit(AccelaPortal())
    await visitor.search(ByAddress(f"9A {direction} Reed Trail N Unit 4"))
    assert posted(visitor.site).items() >= {
        ("txtGSNumber$ChildControl0", "9"),
        ("ddlGSDirection", sent),
        ("txtGSStreetName", "REED"),
        ("ddlGSStreetSuffix", ""),
    }


async def test_accela_opens_a_record_whose_row_shows_no_address(visit):
    visitor = await visit(AccelaPortal())
    here, there = visitor.county.permit(0), visitor.county.permit(1)
    blanked = [type(p)(**vars(p) | {"address": ""}) for p in (here, there)]
    answer_with_grid(visitor.site, [(permit, "SANDBOX") for permit in blanked])
    listing = await visitor.search(ByAddress(here.address))
    assert [(p.number, p.address) for p in listing.permits] == [(here.number, here.address)]


@pytest.mark.parametrize(
    "query",
    [ByAddress("100 Heron St"), ByParcel("1"), ByDates(date(2015, 1, 1), date(2016, 1, 1))],
)
async def test_a_shared_accela_portal_gives_only_the_agencys_own_records(visit, query):
    visitor = await visit(AccelaPortal(), agency="Sandbox")
    ours, theirs = visitor.county.by_parcel(visitor.county.parcel(0).id)[:2]
    answer_with_grid(visitor.site, [(theirs, "IBIS_CO"), (ours, "SANDBOX")])
    assert [permit.number for permit in (await visitor.search(query)).permits] == [ours.number]
    answer_with_grid(visitor.site, [(theirs, "IBIS_CO")])
    with pytest.raises(Unsearchable, match=r"shared.*IBIS_CO"):
        await visitor.search(query)


async def test_click2gov_is_sent_no_suffix_and_its_other_streets_are_left_out(visit):
    county = County(permits=0)
    here, *_ = (
        county.add(county.parcel(0).id, date(2024, 1, 1), address=address)
        for address in ("100 HERON BL", "100 HERON CT", "100 HERONGATE BL")
    )
    visitor = await visit(Click2GovPortal(county=county))
    listing = await visitor.search(ByAddress("100 Heron Boulevard"))
    assert [permit.number for permit in listing.permits] == [here.number]
    assert posted(visitor.site).items() >= {("streetName", "HERON"), ("streetSuffix", "")}


async def test_click2gov_leaves_spare_parcel_boxes_empty(visit):
    visitor = await visit(
        Click2GovPortal(segments=(5, 2, 3, 8)), parcel_format={"segments": [4, 2]}
    )
    await visitor.search(ByParcel("7100-05"))
    boxes = [value for name, value in posted(visitor.site).items() if "parcelNumber" in name]
    assert boxes == ["7100", "05", "", ""]
    visitor = await visit(Click2GovPortal(segments=(3, 9)), parcel_format={"segments": [4, 2]})
    with pytest.raises(Unsearchable, match=r"hold \[3, 9\]"):
        await visitor.search(ByParcel("7100-05"))


async def test_rows_left_out_are_named_as_doubtful_or_elsewhere_whichever_spelling_found_them():
    rows = {"30 4": ["30 N 4 ST", "30 44 ST"], "30 4TH": ["30 4TH ST", None, "30 4TH CT"]}

    async def ask(address):
        listed = rows[as_text(address)]
        return Listing(permits=tuple(Permit(number=str(it), address=it) for it in listed))

    listing = await search_address("30 4 St", ask)

    assert [permit.number for permit in listing.permits] == ["30 4TH ST"]
    assert listing.doubtful == ("30 N 4 ST", "None")
    assert listing.elsewhere == ("30 44 ST", "30 4TH CT")
