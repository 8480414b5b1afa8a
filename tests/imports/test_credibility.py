from datetime import date

import pytest

from ari_common.model.listing_columns import columns_of
from ari_common.model.profiles import Listing
from ari_processor.importing.credibility import with_doubts
from ari_processor.importing.places import KnownSuburb, Places

TODAY = date(2026, 3, 4)
USUAL = [{"sold_price": price, "property_type": "Unit"} for price in (550_000, 600_000, 650_000)]


def doubts(*sales, before=(), doubted=None):
    def columns(sales, **more):
        usual = {"suburb": "Elmby", "state": "NSW", "sold_date": TODAY}
        rows = (Listing(str(n), "sold", **usual | sale) for n, sale in enumerate(sales))
        return columns_of(rows, **more)

    known = columns(before, doubts=[doubted] * len(before))
    return with_doubts(columns(sales), known, {}, set(), TODAY)["doubts"][0]


@pytest.mark.parametrize(
    ("sale", "doubt"),
    [
        ({"sold_price": 6_000_000, "property_type": "Unit"}, "price"),
        ({"sold_price": 60_000, "property_type": "Unit"}, "price"),
        ({"sold_price": 6_000_000, "property_type": "House"}, None),
        ({"sold_price": 60_000_000, "channel": "commercial"}, None),
        ({"sold_price": 60_000_000, "suburb": "Ashby"}, None),
        ({"sold_price": 600_000_000, "suburb": "Ashby"}, "price"),
        ({"sold_date": date(2026, 3, 5), "sold_price": 6_000_000}, "date,price"),
    ],
)
def test_what_is_hard_to_believe(sale, doubt):
    assert doubts(sale, *USUAL) == doubt


def test_a_value_that_was_given_before_stays_as_it_was():
    odd, usual = {"sold_price": 6_000_000}, {"sold_price": 600_000}
    assert doubts(odd, *USUAL, before=[odd]) is None
    assert doubts(odd, before=[odd], doubted="price") == "price"
    assert doubts(usual, *USUAL, before=[odd], doubted="price") is None
    assert doubts(odd, *USUAL, before=[usual]) == "price"


@pytest.mark.parametrize(
    ("given", "slips"),
    [
        ({("Elmyb", "NSW", "2999"): 9, ("Elmbi", "NSW", None): 1}, ["Elmbi", "Elmyb"]),
        ({("Elmbi", "NSW", "2998"): 1, ("Elmbi", "VIC", None): 1, ("ELMBY", "NSW", None): 1}, []),
        ({("Ashby", "NSW", None): 2, ("Ashbby", "NSW", None): 1}, ["Ashbby"]),
        ({("Ashby", "NSW", None): 1, ("Ashbby", "NSW", None): 1}, []),
    ],
)
def test_a_suburb_one_letter_from_a_known_one(given, slips):
    places = Places([KnownSuburb("Elmby", "elmby", "NSW", "2999")], given)
    assert sorted(name for name, _, _ in places.slips()) == slips
