import pytest
from msgspec.structs import astuple

from ari_common.model.permits.addresses import is_at, read_address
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
        ("16 Stilt Dr, Apt C, Egret Point, FL 33999-1234", "16||STILT|DR||C"),
    ],
)
def test_an_address_is_read_into_its_standard_parts(written, parts):
    assert "|".join(astuple(read_address(written))[:6]) == parts


@pytest.mark.parametrize("written", ["", "12", "Gull St", "0 Gull St", "PO Box 9", "1 A St & B St"])
def test_what_is_no_numbered_place_is_no_address(written):
    assert read_address(written) is None


@pytest.mark.parametrize(
    ("shown", "same"),
    [
        ("12 NW 5TH STREET, SANDPIPER FL", True),
        ("12 5 ST", True),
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


def test_a_placeholder_or_a_list_is_no_parcel():
    junk = ["000-000", "9999999", "TBD", "1.2E+11", "123; 124", "", None]
    assert [shown_parcel_key(text) for text in [" 01-2a.3", *junk]] == ["012A3", *[None] * 7]
