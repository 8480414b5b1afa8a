"""Which reports are of one sale."""

from datetime import date, timedelta

import pytest

from ari_common.model.keys import key_of_spell, keys_of_home
from ari_processor.linking.agencies import AgencyRules
from ari_processor.linking.judging import find, judge
from ari_processor.linking.listings import ListingRules, listing
from ari_processor.linking.workplaces import Workplaces
from tests.linking.examples import relation

DAY, PRICE, HOME = date(2030, 3, 2), 910_000, "14 Larch Street"
IN_ONE_SOURCE_OR_TWO = pytest.mark.parametrize("source", ["one", "two"])


def report(id, address=HOME, day=0, price=PRICE, source="one", agency="office", **more):
    """With the keys that the loader gives it. With no `day` it is a live listing."""
    suburb = more.pop("suburb", "thornbury-vic")
    sold = None if day is None else DAY + timedelta(day)
    home = keys_of_home(address, *suburb.upper().rsplit("-", 1))
    address = None if more.pop("hides_address", False) else address
    withholds = bool(sold) and (more.pop("hides_price", False) or not (address and home))
    return listing(
        address,
        suburb,
        id=id,
        source=source,
        agency=agency,
        price=price,
        sold_date=sold,
        withholds=withholds,
        **dict(zip(("door", "home", "other_home"), home, strict=False)),
        spell=sold and key_of_spell(agency, sold, withholds=withholds),
        **more,
    )


def outcome(*reports):
    rules = ListingRules(Workplaces(AgencyRules([], {}), {}))
    rules.add(reports)
    return judge(rules, find(rules, rules.records), {})


def between(one, other):
    return relation(outcome(one, other), one.id, other.id)


@IN_ONE_SOURCE_OR_TWO
@pytest.mark.parametrize(
    ("day", "price", "expected"),
    [
        (31, None, "same"),
        (32, None, "unsure"),
        (121, None, None),
        (120, PRICE, "same"),
        (121, PRICE, None),
        (7, PRICE + 2_000, "same"),
        (1, PRICE + 20_000, "unsure"),
        (31, 1_200_000, "unsure"),
        (32, 1_200_000, None),
    ],
)
def test_one_address_by_its_dates_and_prices(source, day, price, expected):
    assert between(report("a"), report("b", day=day, price=price, source=source)) == expected


@pytest.mark.parametrize(
    ("source", "price", "expected"),
    [("one", 1_500_000, "same"), ("two", 935_000, "same"), ("two", 945_000, "unsure")],
)
def test_two_prices_on_one_day(source, price, expected):
    assert between(report("a"), report("b", price=price, source=source)) == expected


def test_two_agencies_may_report_one_sale():
    assert between(report("a"), report("b", day=9, source="two", agency="rival")) == "same"


def test_a_result_that_is_repeated_each_week_is_one_sale():
    pages, _ = outcome(*(report(id, day=7 * n, price=None) for n, id in enumerate("abcd")))

    assert [*pages] == [("a", "b", "c", "d")]


def test_a_report_with_no_price_does_not_join_two_whose_prices_disagree():
    found = outcome(report("a"), report("b", day=10, price=None), report("c", day=20, price=10**6))

    assert relation(found, "a", "c") == "unsure"


def test_a_home_that_sells_again_has_two_sales_however_often_each_is_reported():
    first = report("a"), report("b", day=40, source="two")
    again = report("c", day=200, price=10**6), report("d", day=205, price=None, source="two")

    assert sorted(outcome(*first, *again).pages) == [("a", "b"), ("c", "d")]


def test_a_lease_is_not_a_sale():
    assert between(report("a"), report("b", price=None, is_rental=True)) is None


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("14A Larch St", "14 A Larch Street"),
        ("2/14A Larch St", "2/14 a Larch St"),
        ("9 Mt Pleasant Rd", "9 Mount Pleasant Road"),
        ("9 St Georges Rd", "9 Saint George's Road"),
        ("9 St Georges Rd", "9 StGeorges Rd"),
        ("9 St. Georges Rd", "9 Saint Georges Rd, Thornbury VIC 3071"),
        ("U4/18 Larch St", "Unit 4, 18 Larch Street"),
        ("U 4 18 Larch St", "4 / 18 Larch St"),
        ("Apartment 4, 18-20 Larch St", "4/18 Larch St"),
        ("4/20 Larch St", "4/18-20 Larch St"),
        ("G01/18 Larch St", "Unit G1, 18 Larch St"),
        ("G.01/18 Larch St", "G01/18 Larch St"),
        ("Lot 5 Larch St", "LOT 5, Larch Street"),
        ("Lot 5, 18 Larch St", "18 Larch St"),
        ("18 (Lot 5) Larch St", "18 Larch St"),
        ("Level 2, 204/18 Larch St", "204/18 Larch St"),
        ("Unit 204, Level 2, 18 Larch St", "204/18 Larch St"),
        ("18 Larch St Nth", "18 Larch Street North"),
        ("18 Larch St N", "18 Larch Street"),
        ("3 The Esplanade", "3 The Esp"),
        ("3 The Esplanade, Thornbury", "3 Esplanade"),
        ("3 The Horsley Dr", "3 Horsley Drive"),
    ],
)
def test_two_spellings_of_one_address(one, other):
    """With no price to help."""
    assert between(report("a", one), report("b", other, 3, None, "two")) == "same"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("18 Larch Street North", "18 Larch Street South"),
        ("18 Larch St Nth", "18 Larch St Sth"),
        ("18 Larch St North, Thornbury", "18 Larch St South, Thornbury"),
        ("18 North Larch St", "18 South Larch St"),
        ("14A Larch St", "14 B Larch St"),
        ("14 A Larch St", "14 Larch St"),
        ("U4/18 Larch St", "U5/18 Larch St"),
        ("4/18 Larch St", "18/4 Larch St"),
        ("G01/18 Larch St", "1/18 Larch St"),
        ("Lot 5 Larch St", "5 Larch St"),
        ("Lot 5 Larch St", "Lot 6 Larch St"),
        ("12 The Avenue", "12 Avenue Rd"),
        ("Level 2, 18 Larch St", "2/18 Larch St"),
    ],
)
def test_two_homes_that_one_office_sold_on_one_day_for_one_price(one, other):
    assert between(report("a", one), report("b", other)) != "same"


@pytest.mark.parametrize("address", ["Lot {}, 18 Larch St", "(Lot {}) 18 Larch St"])
def test_two_lots_of_one_subdivision_are_two_sales(address):
    lots = report("a", address.format(5)), report("b", address.format(6), price=400_000)

    assert between(*lots) != "same"


def test_a_street_is_not_the_court_of_that_name():
    assert between(report("a"), report("b", "14 Larch Court", price=None)) is None


def test_one_street_address_in_two_suburbs_is_two_homes():
    assert between(report("a"), report("b", price=None, suburb="preston-vic")) is None


def test_a_hidden_price_may_be_that_of_a_report_which_drops_the_unit():
    hidden = report("b", f"2/{HOME}", price=None, source="two", hides_price=True)

    assert between(report("a"), hidden) == "unsure"


@pytest.mark.parametrize(
    ("vague", "expected"),
    [
        ({}, "same"),
        ({"day": 20}, "same"),
        ({"price": None}, "same"),
        ({"price": None, "day": 20}, "unsure"),
        ({"day": 32}, None),
        ({"kind": "unit"}, None),
        ({"bedrooms": 2}, None),
        ({"price": 500_000}, None),
        ({"price": PRICE + 20_000}, "unsure"),
        ({"suburb": "preston-vic"}, None),
        ({"agency": "rival"}, None),
    ],
)
def test_a_report_with_no_address(vague, expected):
    house = {"kind": "house", "bedrooms": 3}
    other = report("b", None, source="two", **house | vague)

    assert between(report("a", **house), other) == expected


@IN_ONE_SOURCE_OR_TWO
@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ({"address": "14 Larch St", "day": 7, "price": None}, "same"),
        ({"day": 36}, "same"),
        ({"agency": "rival"}, "same"),
        ({"day": 2, "price": 10**6}, "unsure"),
        ({"address": "14 Lrach St"}, "same"),
        ({"address": "41 Larch St", "day": 1}, "unsure"),
        ({"address": "3 Fir St", "day": 7, "price": None}, None),
        ({"address": "14 Larch Rd", "agency": "rival", "price": None}, "unsure"),
        ({"address": "14 Larch", "day": 42}, "same"),
    ],
)
def test_a_hidden_address_is_still_known_again(source, shown, expected):
    assert between(report("a", hides_address=True), report("b", source=source, **shown)) == expected


def test_a_report_with_no_address_that_fits_two_sales_joins_neither():
    found = outcome(report("a"), report("b", "3 Fir St"), report("c", None, source="two"))

    assert [relation(found, id, "c") for id in "ab"] == ["unsure", "unsure"]


def test_one_source_s_sales_with_no_address_are_each_a_sale():
    assert between(report("a", None), report("b", None, day=1)) is None


@pytest.mark.parametrize(("listed", "expected"), [(-30, "related"), (0, "related"), (1, None)])
def test_a_live_listing_has_been_sold_unless_it_began_after_the_sale(listed, expected):
    live = report("b", "14 Larch St", None, None, "two", "rival", listed_on=DAY + timedelta(listed))

    assert between(report("a"), live) == expected


def test_a_sale_that_was_taken_back_ends_no_listing():
    live = report("b", day=None, price=None, listed_on=DAY - timedelta(30))

    assert between(report("a", standing="retired"), live) is None
