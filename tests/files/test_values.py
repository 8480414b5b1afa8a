import pytest

from ari_common.model.places import Suburb
from ari_sources.files import people, places, sale_values
from ari_sources.suburbs.lists import read_suburbs

MOBILE, LANDLINE = "0491 570 156", "(02) 5550 1100"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Pat & Sam Lee", "Pat|Lee;Sam|Lee"),
        ("PAT AND SAM DE LEE", "Pat|De Lee;Sam|De Lee"),
        ("Lee, Pat and Sam", "Pat|Lee;Sam|Lee"),
        ("Mr Pat & Dr Sam Lee Jr", "Pat|Lee;Sam|Lee Jr"),
        ("Pat Lee & Sam Wong", "Pat|Lee;Sam|Wong"),
        ("Lee, Pat; Wong, Sam", "Pat|Lee;Sam|Wong"),
        ("Pat Lee, Jo Ng and Sam Wong", "Pat|Lee;Jo|Ng;Sam|Wong"),
        ("Hal T. Moss, V", "Hal T.|Moss V"),
        ("HAL MOSS IV", "Hal|Moss IV"),
        ("Moss, V", "V|Moss"),
        ("Moss, Hal V", "Hal V|Moss"),
        ("Ada Finch (MBA)", "Ada|Finch"),
        ("Ada Finch B.Bus, CEA (REIV)", "Ada|Finch"),
        ("Ada Finch JP & Hal Moss, CPA", "Ada|Finch;Hal|Moss"),
        ("Chidi Obi Mba", "Chidi Obi|Mba"),
        ("Anke van Rijn Moss", "Anke|van Rijn Moss"),
        ("Thi Van Anh Nguyen", "Thi Van Anh|Nguyen"),
        ("Omar bin Rashid", "Omar|bin Rashid"),
        ("Wei Bin Chen", "Wei Bin|Chen"),
        ("Jo Sales", "Jo|Sales"),
        ("Maria del Pilar Moss", "Maria del Pilar|Moss"),
        ("Jo Moss \N{HOUSE WITH GARDEN}", "Jo|Moss"),
    ],
)
def test_finds_each_person(text, expected):
    assert ";".join(map("|".join, people.names(text, "", ""))) == expected


def test_a_couple_may_be_in_the_cells_for_one():
    assert people.names("", "Pat & Sam", "Lee") == [("Pat", "Lee"), ("Sam", "Lee")]


@pytest.mark.parametrize(
    "text",
    [
        *("Pat & Sam", "Mr & Mrs Lee", "Pat Lee & Sam", "Pat / Sam Lee", "Pat, Jo & Sam Lee"),
        *("The Finch Brothers", "Finch Family", "Sales Centre Elmby", "Front Desk", "Gum Realty"),
        *("Ada Finch & Co", "Ada Finch, XYZ"),
    ],
)
def test_invents_nobody(text):
    with pytest.raises(ValueError, match="name"):
        people.names(text, "", "")


@pytest.mark.parametrize(
    "text",
    [
        "0491 570 156 / 02 5550 1100",
        "P: (02) 5550 1100 M: +61 491 570 156",
        "0491570156 0255501100",
        "0491 570 156 (mob) or 02 5550 1100; Fax: 02 5550 1199",
    ],
)
@pytest.mark.parametrize("column", ["phone", "mobile"])
def test_two_phones_in_a_cell_are_put_by_kind(reading, column, text):
    [entry] = reading("agents", {"name": "Pat Lee", "agency": "Gum", column: text}).rows
    fields = entry.agents[0].fields
    assert (fields["mobile"], fields["phone"], entry.notes) == (MOBILE, LANDLINE, ())


def test_a_number_with_no_room_is_noted():
    notes = []
    cells = {"phone": f"0491 570 157, {LANDLINE}", "mobile": MOBILE}
    assert people.one_phone_each(cells, notes) == {"phone": LANDLINE, "mobile": MOBILE}
    assert len(notes) == 1


def test_numbers_beside_other_words_may_be_other_peoples():
    cells = {"phone": f"Pat {MOBILE}, Sam {LANDLINE}"}
    assert people.one_phone_each(cells, []) == cells


@pytest.mark.parametrize(
    ("text", "kind", "channel"),
    [
        ("House, Semi, Villa", "House", None),
        ("UNIT: HIGHRISE", "Unit", None),
        ("Residential - Terrace", "Terrace", None),
        ("Townhouse/Villa", "Townhouse", None),
        ("House (home office)", "House", None),
        ("Warehouse Conversion", "Warehouse Conversion", None),
        ("Unit: Industrial", "Unit: Industrial", "commercial"),
        ("Offices", "Offices", "commercial"),
        ("Factory Unit", "Factory Unit", "commercial"),
        ("Business", "Business", "business"),
    ],
)
def test_reads_a_type_and_its_channel(text, kind, channel):
    assert (sale_values.property_type(text), sale_values.channel(text)) == (kind, channel)


def test_tells_a_rent_from_a_price():
    rents = "$650 pw|650 per week|$2,800 pcm|650p/w|$650/wk|From $600-$650 p.w.|$40k p.a. + GST"
    assert all(map(sale_values.is_rent, rents.split("|")))
    prices = "|650000|$1.2m|POA|$850,000 (leased at $650 pw)|Auction 12pm|$900,000 approx"
    assert not any(map(sale_values.is_rent, prices.split("|")))
    assert sale_values.price("1,500,000,000") == 1_500_000_000


@pytest.mark.parametrize(
    ("street", "suburb"),
    [
        ("2/9 Gum Road", "Elmby"),
        ("Unit 2, 9 Gum St", "Elmby North"),
        ("9 St Kilda Rd", "St Kilda"),
        ("9 High St", "St Kilda East"),
        ("9 Orange Grove", "St Ives"),
        ("9 The Entrance Road", "The Entrance"),
        ("9 High Street Road", "Glen Elm"),
        ("9 Lane Cove Rd", "Lane Cove"),
        ("9 The Esplanade", "Elm Grove"),
    ],
)
def test_finds_a_suburb_with_no_comma_before_it(street, suburb):
    expected = street, f"{suburb}, VIC, 3999"
    assert places.split_address(f"{street} {suburb} VIC 3999", "") == expected
    assert places.split_address(f"{street} {suburb} VIC 3999", suburb) == expected


@pytest.mark.parametrize(
    ("address", "suburb"),
    [
        ("9 High St North Sydney NSW 2060", ""),
        ("9 Broadway Lane Cove NSW", ""),
        ("9 Gum Lane Terrace Flat NSW", ""),
        ("9 Gum Road Elmby", ""),
        ("PO Box 2999", ""),
        ("9 The Entrance", "The Entrance"),
        ("9 Elmby Road", "Elmby"),
        ("9 Gum St North", "Elmby"),
    ],
)
def test_does_not_guess_where_a_street_ends(address, suburb):
    assert places.split_address(address, suburb) == (address, suburb)


@pytest.mark.parametrize("text", ["Elmby (Vic.)", "Elmby (Gum - Vic.)", "ELMBY (Gum - Vic.) 3999"])
def test_a_suburbs_cell_may_be_as_the_abs_writes_it(text):
    place = places.place(text, "", "", None)
    assert (place.suburb, place.state) == ("Elmby", "VIC")


def test_a_list_loses_its_boxes_brackets_and_non_places(tmp_path):
    rows = [
        *("Parramatta,NSW,2124", "Parramatta,NSW,2150", "Hobart,TAS,7001", "Elmby (Vic.),,"),
        *("Oakby (Gum - Qld),QLD,", "Oakby (Ash - Qld),QLD,", "Ashby (Vic.),NSW,"),
        "Migratory - Offshore - Shipping (WA),WA,",
    ]
    (path := tmp_path / "list.csv").write_text("\n".join(["suburb,state,postcode", *rows]))
    file = read_suburbs(path)
    assert file.suburbs == [
        Suburb("Parramatta", "NSW", "2150"),
        Suburb("Hobart", "TAS", "7001"),
        Suburb("Elmby", "VIC"),
        Suburb("Oakby", "QLD"),
    ]
    assert [row.line for row in file.unusable] == [2, 7, 8, 9]
