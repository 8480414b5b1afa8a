import pytest
from msgspec.structs import astuple

from ari_common.model.permits.addresses import (
    is_at,
    may_be_at,
    read_address,
    split_town,
    street_spellings,
)
from ari_common.model.permits.names import shown_parcel_key


@pytest.mark.parametrize(
    ("written", "parts"),
    [
        ("940 SE 7 CT", "940|SE|7|CT||"),
        ("671 SW 5 CC", "671|SW|5|CC||"),
        ("88 3 Avenue", "88||3|AVE||"),
        ("3900 S 900 E", "3900|S|900||E|"),
        ("62 31st Ter. South", "62||31ST|TER|S|"),
        ("4 West Egret Boulevard", "4|W|EGRET|BLVD||"),
        ("19 Osprey Pines Loop", "19||OSPREY PINES|LOOP||"),
        ("7 TERN BL", "7||TERN|BLVD||"),
        ("510 N IBIS PKWY STE 20", "510|N|IBIS|PKWY||20"),
        ("8 Plover Ln #2B", "8||PLOVER|LN||2B"),
        ("7300 W 98TH ST   410", "7300|W|98TH|ST||410"),
        ("25 CURLEW RD SANDPIPER FL 33999", "25||CURLEW|RD||"),
        ("41-06 23 STREET", "41-06||23|ST||"),
        ("9 1/2 Gull St", "9 1/2||GULL|ST||"),
        ("300 E ST", "300||E|ST||"),
        ("500 County Road 12", "500||COUNTY ROAD 12|||"),
        ("31 S W 9 Ave", "31|SW|9|AVE||"),
        ("700 Curlew Pi", "700||CURLEW|PIKE||"),
        ("5210 S 2050 W RD", "5210|S|2050|RD|W|"),
        ("3 Gull St Ext", "3||GULL ST|EXT||"),
        ("20 South St", "20||SOUTH|ST||"),
        ("6 Tern Dr.,Apt.9", "6||TERN|DR||9"),
        ("80 E Via Garza, 3-12, Sandpiper FL", "80|E|VIA GARZA|||3-12"),
        ("9 Gull St NW B-2, Tern, TN 37000", "9||GULL|ST|NW|B-2"),
        ("61 4th Ave S 310-312, Tern, TN 37000", "61||4TH|AVE|S|310-312"),
        ("Lots 4-6 Gull Rd", "LOTS 4-6||GULL|RD||"),
        ("0075 Gull Rd", "75||GULL|RD||"),
        ("16 Stilt Dr, Apt C, Egret Point, FL 33999-1234", "16||STILT|DR||C"),
    ],
)
def test_an_address_is_read_into_its_standard_parts(written, parts):
    assert "|".join(astuple(read_address(written))[:6]) == parts


@pytest.mark.parametrize("written", ["", "12", "Gull St", "0 Gull St", "PO Box 9", "1 A St & B St"])
def test_what_is_no_numbered_place_is_no_address(written):
    assert read_address(written) is None


@pytest.mark.parametrize(
    ("written", "parts"),
    [
        ("0 Gull St, Egret Point, FL 33999-1234", "0 Gull St|EGRET POINT|FL|33999"),
        ("Gull St & Tern Ave, Osprey FL 33999", "Gull St & Tern Ave|OSPREY|FL|33999"),
        ("Gull St, Osprey, 33999", "Gull St|OSPREY||33999"),
        ("LOT 4, GULL RD", "LOT 4, GULL RD|||"),
        ("Gull St, FL 33999", "Gull St, FL 33999|||"),
    ],
)
def test_a_place_without_a_number_keeps_its_town(written, parts):
    line, town = split_town(written)
    assert "|".join([line, town.city, town.state, town.zip]) == parts


@pytest.mark.parametrize(
    ("shown", "same"),
    [
        ("12 NW 5TH STREET, SANDPIPER FL", True),
        ("12 5 ST", True),
        ("12 NW FIFTH ST BLDG 2 APT 04", True),
        ("10-14 NW 5 ST", True),
        ("11-15 NW 5 ST", False),
        ("12 1/2 NW 5 ST", False),
        ("12 NW 5 ST UNIT 4", True),
        ("12 NW 5 ST UNIT 5", False),
        ("112 NW 5 ST", False),
        ("12 NW 55 ST", False),
        ("12 NE 5 ST", False),
        ("12 NW 5 AVE", False),
    ],
)
def test_a_record_is_at_an_address_unless_a_part_differs(shown, same):
    assert is_at(read_address(shown), read_address("12 NW 5 St #4")) is same


def test_another_town_is_elsewhere_but_another_postal_city_is_not():
    asked = read_address("8 Gull St, Sandpiper FL 33001")
    assert is_at(read_address("8 Gull St, Tern FL 33001"), asked)
    assert not is_at(read_address("8 Gull St, Tern FL 33002"), asked)


@pytest.mark.parametrize(
    ("shown", "asked", "may"),
    [
        ("8 N Gull St", "8 Gull St", True),
        ("8 SW 5 CC", "8 SW 5 Ct", True),
        ("8 Gull Run Dr", "8 Gull Run", True),
        ("8 N Gull St", "8 S Gull St", False),
        ("8 Gull Ct", "8 Gull St", False),
        ("8 Gullwing St", "8 Gull St", False),
    ],
)
def test_some_addresses_are_neither_the_same_nor_surely_different(shown, asked, may):
    shown, asked = read_address(shown), read_address(asked)
    assert (is_at(shown, asked), may_be_at(shown, asked)) == (False, may)


@pytest.mark.parametrize(
    "spellings",
    ["GULL", "112|112TH", "43RD|43", "SECOND|2|2ND", "ST JOHN'S|SAINT JOHN'S|ST JOHNS", "FORT"],
)
def test_a_street_has_its_other_spellings_after_its_own(spellings):
    assert street_spellings(spellings.split("|")[0]) == spellings.split("|")


def test_a_placeholder_or_a_list_is_no_parcel():
    junk = ["000-000", "9999999", "TBD", "1.2E+11", "123; 124", "", None]
    assert [shown_parcel_key(text) for text in [" 01-2a.3", *junk]] == ["012A3", *[None] * 7]
