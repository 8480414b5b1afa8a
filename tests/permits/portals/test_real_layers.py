"""Recorded replies of ArcGIS and Socrata, served in place of a stand-in's."""

import json
from datetime import date
from zoneinfo import ZoneInfo

import pytest

from ari_permits.layers.mapping import propose
from ari_permits.portals import ByDates, ByNumbers, RawPage, UnknownPage
from ari_permits.vendors.arcgis import replies
from ari_sandbox.faults import Fault
from ari_sandbox.portals import ArcGISPortal, County, SocrataPortal


@pytest.fixture
def recorded(outside_data):
    return lambda name: (outside_data / "permits" / f"{name}.json").read_bytes()


@pytest.fixture
def layer_in(recorded):
    return lambda name: replies.read_layer(RawPage("description", "", recorded(name).decode()))


@pytest.fixture
def arcgis(visit, recorded):
    async def read(description, rows, fields=None):
        visitor = await visit(site := ArcGISPortal(), options={"fields": fields or {}})
        # A reply to a query describes its columns too.
        paged = {"advancedQueryCapabilities": {"supportsPagination": True}}
        about = json.dumps(paged | json.loads(recorded(f"arcgis/{description}")))
        site.faults.add(Fault(path=r"/0\?", body=about.encode()))
        site.faults.add(Fault(path="query", body=recorded(f"arcgis/{rows}")))
        site.faults.add(Fault(path="query", body=b'{"features": []}'))
        return (await visitor.search(ByNumbers(("1",)))).permits

    return read


@pytest.fixture
def socrata(visit, recorded):
    async def read(name):
        """No description was recorded, so it is made of the rows' keys."""
        visitor, rows = await visit(site := SocrataPortal()), recorded(f"socrata/{name}")
        keys = dict.fromkeys(key for row in json.loads(rows) for key in row)
        about = json.dumps({"columns": [{"fieldName": key} for key in keys]})
        site.faults.add(Fault(path="views", body=about.encode()))
        site.faults.add(Fault(path="resource", body=rows))
        return (await visitor.search(ByNumbers(("1",)))).permits

    return read


async def test_miami_dade_needs_no_mapping_and_stores_local_midnight(arcgis):
    [it] = await arcgis("miami-dade-layer", "miami-dade-query")

    assert (it.number, it.opened, it.issued) == (
        "2025001822",
        date(2023, 10, 10),
        date(2024, 10, 9),
    )
    assert (it.parcel, it.valuation) == ("3049120463060", 75_000)
    assert it.contractors[0].license_number == "CGC1532895"
    assert "ContractorPhone" in it.people.fields
    assert "ObjectId" not in it.fields


async def test_portland_reads_with_the_mapping_proposed_for_its_short_names(arcgis, layer_in):
    layer = layer_in("arcgis/portland-layer")
    fields, guessed = propose(layer.columns, {})
    names = {field: column.name for field, column in fields.columns.items()}

    it, *_ = await arcgis("portland-layer", "portland-query", names)

    assert layer.page_size == 200
    assert guessed == ["type"]
    assert (it.number, it.status) == ("95-051241-000-00-RS", "Final")
    assert (it.opened, it.issued) == (date(1995, 3, 30), date(1996, 1, 30))
    assert it.address.startswith("9000 NE M L KING BLVD")


async def test_columbus_has_only_an_issue_date(arcgis, recorded, layer_in):
    row = json.loads(recorded("arcgis/columbus-query"))["features"][0]["attributes"]

    it, *_ = await arcgis("columbus-query", "columbus-query")

    assert (it.number, it.opened) == (row["B1_ALT_ID"], None)
    assert (it.issued - date(1970, 1, 1)).days * 86_400_000 == row["ISSUED_DT"]
    fields, _ = propose(layer_in("arcgis/columbus-query").columns, {})
    assert [column.name for column in fields.dates] == ["ISSUED_DT"]
    assert fields.columns["valuation"].name == "G3_VALUE_TTL"


def test_codes_become_names_and_an_old_server_is_not_paged(layer_in):
    old, typed = map(layer_in, ["arcgis/polk-layer-coded-domains", "arcgis/facilities-layer-types"])
    utc = ZoneInfo("UTC")

    assert (old.can_page, typed.can_page) == (False, True)
    read = replies.read_attributes(old, {"LR": "L", "DelRec": 0, "SiteType": "ZZ"}, utc)
    assert read == {"LR": "Left", "DelRec": "No", "SiteType": "ZZ"}
    read = replies.read_attributes(typed, {"facility": 0, "quality": 2}, utc)
    assert read == {"facility": "Trail Head", "quality": "Fair"}


async def test_a_real_count_list_of_ids_and_error(visit, recorded):
    visitor = await visit(site := ArcGISPortal(county=County(permits=1), pagination=False))
    days = ByDates(date(2015, 1, 1), date(2015, 12, 31))
    site.faults.add(Fault(path="Count", body=recorded("arcgis/carson-count")))
    listing = await visitor.search(days)
    assert (listing.total, listing.complete) == (30_551, False)

    site.faults.add(Fault(path="Ids", body=recorded("arcgis/carson-ids")))
    site.faults.add(Fault(path="70193,70194", body=recorded("arcgis/kent-error")))
    with pytest.raises(UnknownPage, match="error 400: Unable to complete"):
        await visitor.search(days)


async def test_seattle_is_blds_and_has_a_row_with_no_date(socrata):
    it, undated = await socrata("seattle-rows")

    assert (it.number, it.opened, it.valuation) == ("6066909-CN", date(2005, 7, 27), 39_700)
    assert it.address == "1100 FAIRVIEW AVE N, SEATTLE, WA 98109"
    assert it.url.endswith("altId=6066909-CN")
    assert (undated.status, undated.opened, undated.issued) == ("Closed", None, None)


async def test_chicago_has_its_address_in_parts_and_its_contractors_among_contacts(socrata):
    sign, house = await socrata("chicago-rows")

    assert (sign.number, sign.status, sign.address) == ("101046020", None, "7529 N CLARK ST")
    assert "INTEGRITY SIGN COMPANY" in [contractor.name for contractor in sign.contractors]
    assert (house.status, house.parcel) == ("COMPLETE", "1908416068")
    assert "INVENTED" not in repr(house.fields)


async def test_socratas_error_is_not_a_list_of_rows(visit, recorded):
    visitor = await visit(site := SocrataPortal())
    site.faults.add(Fault(path="resource", body=recorded("socrata/login-required")))
    with pytest.raises(UnknownPage):
        await visitor.search(ByNumbers(("1",)))
