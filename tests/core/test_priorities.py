import pytest

from ari_common.model.brands import DEFAULT_TIERS, brand_of
from ari_common.runtime.settings import Weights
from ari_discovery.priority import Signals, values
from ari_sources.domain import calls


def test_a_suburbs_value_is_the_weighted_sum_of_normalised_signals():
    suburbs = [
        Signals(search_volume=1000, median_price=1_000_000),
        Signals(search_volume=500, median_price=2_000_000, population=10),
        Signals(population=20),
        Signals(population=10, days_since_search=45),
        Signals(),
    ]

    assert values(suburbs, {}) == pytest.approx([0.85, 0.8, 1.0, 0.6, 0.3])


def test_big_brands_and_many_agents_raise_a_suburb():
    known = [{}, {"agency_names": ["Ray White Bondi"]}, {"agents": 200}]

    plain, branded, busy = values([Signals(population=1, **more) for more in known], DEFAULT_TIERS)

    assert (branded / plain, busy / plain) == pytest.approx((1.2, 1.2))


def test_the_sales_of_a_top_suburb_come_before_the_roster_of_a_hamlet():
    assert calls.listings(1, 1.0, Weights()).priority > calls.roster(2, 0.3, Weights()).priority


@pytest.mark.parametrize("better", [{"name": "LJ Hooker"}, {"agents": 9}, {"listings": 9}])
def test_brand_size_and_listings_each_raise_an_agency(better):
    plain = {"name": "Corner Realty", "agents": 1, "listings": 1, "tiers": DEFAULT_TIERS}

    assert calls.agency_value(0.5, **plain | better) > calls.agency_value(0.5, **plain) >= 0.5


@pytest.mark.parametrize(
    ("name", "brand"),
    [
        ("RAY WHITE  Double Bay", "Ray White"),
        ("L.J. Hooker Manly", "LJ Hooker"),
        ("Laing & Simmons Ryde", "Laing+Simmons"),
        ("Century21 City", "Century 21"),
        ("Smith First National Real Estate", "First National"),
        ("McGraths Hill Realty", None),
        ("Murray White Property", None),
        ("Elderslie Homes", None),
    ],
)
def test_a_brand_is_read_from_whole_words_of_the_name(name, brand):
    assert brand_of(name, DEFAULT_TIERS) == brand
