"""Which records of agencies are of one office."""

import pytest

from tests.linking.examples import agency, agency_in_sales, agent, listed, relation
from tests.linking.records import judged

PHONE = "03 5550 4100"
THORNBURY = {"suburb": "Thornbury", "state": "VIC", "postcode": "3071"}
PRESTON = {"suburb": "Preston", "state": "VIC", "postcode": "3072"}
MILDURA = {"suburb": "Mildura", "state": "VIC", "postcode": "3500"}
SHOP = THORNBURY | {"phone": PHONE, "street_address": "12 Larch Street"}
TEAM = ["Imogen Farrow", "Callum Dreyer", "Priya Venkat", "Hugo Stanmore"]
OTHER_TEAM = ["Renata Kowal", "Dion Papadakis", "Maeve Tolhurst", "Yusuf Demirel"]


def staff(office, names):
    standing = {field: value for field, value in office.more.items() if field != "sales"}
    return [agent(office.id + name, name, office.id, office.source, standing) for name in names]


def between(one, other, ours=(), theirs=(), sales=0):
    people = staff(one, ours) + staff(other, theirs)
    shared = {(one.id, other.id): sales} if sales else {}
    return relation(judged([one, other], people, shared_sales=shared)[0], one.id, other.id)


@pytest.mark.parametrize(
    "name",
    [
        "KESTREL REALTY PTY LTD",
        "Kestrel Real Estate",
        "Kestrel Realty Thornbury",
        "Kestrel Realty - Thornbury",
        "Kestrell Realty",
        "Farrow Holdings Pty Ltd t/as Kestrel Realty",
    ],
)
def test_a_sale_s_spelling_of_an_office_in_its_suburb(name):
    assert between(agency("a", "Kestrel Realty", **SHOP), agency_in_sales("b", name)) == "same"


@pytest.mark.parametrize(
    ("name", "theirs", "sales", "expected"),
    [
        ("Kestrel Realty", [], 0, "unsure"),
        ("Kestrel Realty", TEAM[:1], 0, "same"),
        ("Kestrel Realty", [], 1, "same"),
        ("Kestrel Prestige", TEAM[:2], 0, "same"),
        ("KR Northside", TEAM, 0, "unsure"),
        ("KR Northside", [], 8, "same"),
        ("Osprey Homes", [TEAM[0], *OTHER_TEAM], 0, None),
        ("Osprey Homes", OTHER_TEAM, 1, None),
    ],
)
def test_staff_and_sales_are_evidence_where_no_suburb_is_shared(name, theirs, sales, expected):
    office = agency("a", "Kestrel Realty", standing=listed() | {"sales": 10}, **SHOP)
    mention = agency_in_sales("b", name, served=["preston-vic-3072"])

    assert between(office, mention, TEAM, theirs, sales) == expected


def test_an_added_suburb_of_two_words_names_no_other_branch():
    office = agency("a", "Kestrel Realty", suburb="Rosanna Heights", state="VIC")
    mention = agency_in_sales("b", "Kestrel Realty Rosanna Heights", served=["preston-vic-3072"])

    assert between(office, mention, TEAM, TEAM[:1]) == "same"


def test_one_sale_in_conjunction_does_not_join_a_newcomer_to_a_rival():
    newcomer = agency_in_sales("b", "Osprey Homes", sales=1)

    assert between(agency_in_sales("a", "Kestrel Realty"), newcomer, TEAM, [], sales=1) != "same"


def test_two_people_who_leave_to_found_a_firm_do_not_take_the_office_with_them():
    old = agency("a", "Kestrel Realty", **SHOP)
    new = agency("b", "Farrow Dreyer", standing=listed(9), **THORNBURY, phone="03 5550 4999")

    assert between(old, new, TEAM, TEAM[:2]) != "same"


def test_staff_of_like_names_in_another_state_are_no_evidence():
    other = agency("b", "Kestrel Realty", "map", suburb="Subiaco", state="WA")

    assert between(agency("a", "Kestrel Realty", **SHOP), other, TEAM, TEAM) is None


@pytest.mark.parametrize(
    ("place", "expected"),
    [
        (THORNBURY | {"street_address": "Shop 3, Larch Arcade, 40 Fir Rd"}, "same"),
        (THORNBURY | {"street_address": "Cnr Larch St and Fir Rd"}, "same"),
        (PRESTON, "same"),
        (PRESTON | {"street_address": "12 Larch St"}, "same"),
        (MILDURA, "unsure"),
    ],
)
def test_one_name_and_phone(place, expected):
    other = agency("b", "Kestrel Realty", "map", phone="+61355504100", **place)

    assert between(agency("a", "Kestrel Realty", **SHOP), other) == expected


def test_a_phone_that_one_list_gives_for_two_branches_joins_nothing():
    one = agency("a", "Kestrel Realty Thornbury", **SHOP)
    other = agency("b", "Kestrel Realty Preston", **PRESTON, phone=PHONE)

    assert between(one, other) is None


@pytest.mark.parametrize(
    ("details", "theirs", "expected"),
    [
        (SHOP, TEAM, "same"),
        (SHOP, [*TEAM[:3], OTHER_TEAM[0]], "same"),
        (SHOP, OTHER_TEAM, "unsure"),
        (SHOP | {"phone": "03 5550 4999"}, OTHER_TEAM, None),
    ],
)
@pytest.mark.parametrize("until", [None, 5])
def test_a_new_name_at_an_office_s_address(details, theirs, expected, until):
    old = agency("a", "Kestrel Realty", standing=listed(0, until), **SHOP)
    new = agency("b", "Osprey Homes", standing=listed(5), **details)

    assert between(old, new, TEAM, theirs) == expected


def test_sales_under_both_names_join_an_office_that_was_rebranded():
    old = agency("a", "Kestrel Realty", standing=listed(0, 5), **SHOP)
    new = agency("b", "Osprey Homes", standing=listed(5), **SHOP)
    mentions = agency_in_sales("c", "Kestrel Real Estate"), agency_in_sales("d", "Osprey Homes")

    pages, _ = judged([old, new, *mentions], staff(old, TEAM) + staff(new, TEAM))[0]

    assert [*pages] == [("a", "b", "c", "d")]


@pytest.mark.parametrize("brand", ["Ray White", "Kestrel"])
def test_a_bare_brand_stands_for_its_branches_and_its_people_find_their_own(brand):
    one = agency("a", f"{brand} Thornbury", **SHOP)
    other = agency("b", f"{brand} Preston", **PRESTON, phone="03 5550 4200")
    bare = agency_in_sales("c", brand)
    people = staff(one, TEAM) + staff(other, OTHER_TEAM) + staff(bare, [TEAM[0], OTHER_TEAM[0]])

    offices, agents = judged([one, other, bare], people)

    assert [relation(offices, *pair) for pair in ("ab", "ac", "bc")] == [None, "related", "related"]
    assert sorted(agents[0]) == [
        (f"a{TEAM[0]}", f"c{TEAM[0]}"),
        (f"b{OTHER_TEAM[0]}", f"c{OTHER_TEAM[0]}"),
    ]


def test_a_bare_brand_with_the_staff_of_one_branch_is_that_branch():
    one = agency("a", "Ray White Thornbury", **SHOP)
    other = agency("b", "Ray White Preston", **PRESTON, phone="03 5550 4200")
    bare = agency_in_sales("c", "Ray White")
    people = staff(one, TEAM) + staff(other, OTHER_TEAM) + staff(bare, TEAM[:2])

    assert [*judged([one, other, bare], people)[0][0]] == [("a", "c")]


def test_branches_that_only_sales_name_stay_apart_though_they_share_a_person():
    served = ["thornbury-vic-3071", "preston-vic-3072"]
    one = agency_in_sales("a", "Kestrel Thornbury", served=served)
    other = agency_in_sales("b", "Kestrel Preston", served=served)

    assert between(one, other, TEAM, [TEAM[0], *OTHER_TEAM]) != "same"


@pytest.mark.parametrize("until", [None, 9])
def test_a_list_s_slips_from_before_and_after_a_move_are_one_office(until):
    moved = SHOP | {"street_address": "80 Fir Road"}
    records = [
        agency("a", "Kestrel Realty", **moved),
        agency("b", "Kestrell Realty", standing=listed(1, until), **SHOP),
        agency("c", "Kesttrel Realty", standing=listed(8, until), **moved),
        agency_in_sales("d", "Kestrel Realty"),
    ]

    assert [*judged(records, [])[0][0]] == [tuple("abcd")]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Kestrel Lane Realty", "Kestrel Lane Property Management"),
        ("Kestrel Lane Realty", "KestrelLane"),
        ("Kestrel Lane Realty", "Kestrel Lane Realty - Your Local Experts"),
        ("Kestrel Lane Realty", "Kestrel Lane Realty (RLA 284116)"),
        ("Seven Kestrels Realty", "7 Kestrels"),
        ("Century 21 Kestrel", "C21 Kestrel"),
        ("Kestrel Property", "Kestrel Property Group"),
        ("Kestrel Realty", "Osprey Homes (formerly Kestrel Realty)"),
        ("Kestrel Realty", "kestrelrealty.com.au"),
    ],
)
def test_two_lists_wordings_of_an_office_in_one_suburb(one, other):
    assert between(agency("a", one, **SHOP), agency("b", other, "map", **THORNBURY)) == "same"


@pytest.mark.parametrize(
    ("door", "source", "expected"),
    [
        ("12 Larch Street", "map", "same"),
        ("12 Larch Street", "list", "unsure"),
        ("Level 3, 12 Larch Street", "map", "unsure"),
    ],
)
def test_another_name_at_one_door_with_one_phone(door, source, expected):
    shop = SHOP | {"street_address": door}

    assert (
        between(agency("a", "Kestrel Realty", **shop), agency("b", "Osprey Homes", source, **shop))
        == expected
    )


def test_an_email_that_was_typed_to_get_past_a_form_is_no_evidence():
    blank = THORNBURY | {"email": "noemail@example.com"}

    assert between(agency("a", "Kestrel", **blank), agency("b", "Osprey", "map", **blank)) is None


def test_initials_a_letter_apart_in_one_building_are_two_firms():
    tower = THORNBURY | {"street_address": "8 Larch Street"}
    one, other = agency("a", "JKL Property", **tower), agency("b", "JKC Property", "map", **tower)

    assert between(one, other) != "same"


def test_two_firms_that_share_a_door_and_a_phone_have_other_staff():
    one, other = agency("a", "Kestrel Realty", **SHOP), agency("b", "Osprey Homes", "map", **SHOP)

    assert between(one, other, TEAM, OTHER_TEAM) == "unsure"


def test_like_names_in_two_suites_with_two_phones():
    one = SHOP | {"street_address": "Suite 1, 12 Larch Street"}
    other = SHOP | {"street_address": "Suite 9, 12 Larch Street", "phone": "03 5550 4200"}
    firms = agency("a", "Farrow Realty", **one), agency("b", "Farrow Property Management", **other)

    assert between(*firms) == "unsure"


@pytest.mark.parametrize(
    ("door", "expected"), [("Shop 14, Thornbury Central", "same"), ("14 Broadway", "unsure")]
)
def test_a_shop_in_a_centre_may_be_on_any_street(door, expected):
    centre = THORNBURY | {"street_address": door}
    one, other = agency("a", "Kestrel", **SHOP), agency("b", "Kestrel", "map", **centre)

    assert between(one, other) == expected


def test_a_branch_s_own_page_of_its_brand_s_site():
    page = THORNBURY | {"website": "https://remax.example/offices/kestrel"}
    one, other = (
        agency("a", "RE/MAX Kestrel", **page),
        agency("b", "Remax Thornbury", "map", **page),
    )

    assert between(one, other) == "same"


def test_two_pages_of_one_site_with_a_mobile_and_a_landline():
    one = SHOP | {"website": "https://kestrel.example/thornbury"}
    other = SHOP | {"website": "https://kestrel.example/preston", "phone": "0491 570 737"}

    offices = agency("a", "Kestrel Thornbury", **one), agency("b", "Kestrel", **other)

    assert between(*offices) == "unsure"
