"""Figures, checked against values worked out here from the sandbox's own world."""

from datetime import timedelta
from decimal import ROUND_HALF_UP, Decimal
from statistics import mean, median
from unittest.mock import ANY

from tests.support.rig import BONDI, MANLY


def rounded(value):
    return int(Decimal(value).quantize(0, ROUND_HALF_UP))


def segment(sales):
    prices = [sale.price for sale in sales if sale.price and not sale.hides_price]
    middle = rounded(median(prices)) if len(prices) >= 3 else None
    return {"sales": len(sales), "priced_sales": len(prices), "median_price": middle}


def expected(listings, today):
    year_ago = today.replace(
        year=today.year - 1, day=min(today.day, 28 if today.month == 2 else 31)
    )
    sales = [x for x in listings if x.stage == "sold" and x.sold_on > year_ago]
    prices = [sale.price for sale in sales if sale.price and not sale.hides_price]
    days = [(x.sold_on - x.listed_on).days for x in sales if x.sold_on >= x.listed_on]
    return {
        "houses": segment([sale for sale in sales if sale.property_type == "house"]),
        "units": segment([sale for sale in sales if sale.property_type != "house"]),
        "sales_by_quarter": ANY,
        "period": {"from": str(year_ago + timedelta(days=1)), "to": str(today), "fixed": False},
        "sales": len(sales),
        "priced_sales": len(prices),
        "total_value": sum(prices) or None,
        "mean_price": rounded(mean(prices)) if len(prices) >= 3 else None,
        "median_price": rounded(median(prices)) if len(prices) >= 3 else None,
        "median_days_on_market": rounded(median(days)) if len(days) >= 3 else None,
        "current_listings": sum(x.stage == "for_sale" for x in listings),
        "current_rentals": sum(x.stage == "for_rent" for x in listings),
    }


async def test_figures_and_ranks_match_the_world(rig):
    sandbox = await rig.start_sandbox([BONDI, MANLY], agencies=2, agents=4, listings=90)
    sandbox.max_listing_page_size = 40
    agencies = rig.agencies(BONDI) + rig.agencies(MANLY)
    everything, today = [x for agency in agencies for x in agency.listings], rig.clock().date()
    assert {x.stage for x in everything} >= {"sold", "withdrawn", "for_sale", "for_rent"}
    assert any(x.hides_price and x.stage == "sold" for x in everything)

    await rig.run(depth="sales")

    for agency in agencies:
        assert rig.page("agencies", agency.id)["figures"] == expected(agency.listings, today)
        for agent in agency.agents:
            theirs = [x for x in everything if agent.id in x.agent_ids]
            figures = expected(theirs, today)
            lead = expected([x for x in theirs if x.agent_ids[0] == agent.id], today)["sales"]
            page = rig.page("agents", agent.id)
            assert page["figures"] == figures | {
                "lead_sales": lead,
                "joint_sales": figures["sales"] - lead,
            }
            assert sum(suburb["sales"] for suburb in page["suburbs"]) == figures["sales"]
            assert page["main_suburb"]["name"] == agency.place.name
    local = [x for x in everything if x.place.name == "Bondi"]
    bondi = rig.page("suburbs", BONDI.id)
    assert (bondi["figures"], bondi["harvest"]) == (expected(local, today), "complete")
    sales = [
        expected([x for x in local if int(a["id"]) in x.agent_ids], today)["sales"]
        for a in bondi["agents"]
    ]
    assert [a["sales"] for a in bondi["agents"]] == sales == sorted(sales, reverse=True)
    results = [(a["sales"], a["lead_sales"]) for a in bondi["agents"]]
    assert [a["rank"] for a in bondi["agents"]] == [results.index(r) + 1 for r in results]


async def test_too_little_data_is_null_until_the_depth_is_raised(rig):
    await rig.start_sandbox(agencies=1, listings=0)
    [agency] = rig.agencies()
    seller, idle, _ = agency.agents
    rig.world.add_sale(agency.id, [seller.id], price=900_000)
    await rig.run(depth="roster")
    assert set(rig.page("agents", seller.id)["figures"].values()) == {None}

    assert (await rig.run(depth="sales")).calls == 1

    figures = rig.page("agents", seller.id)["figures"]
    assert (figures["sales"], figures["total_value"], figures["median_price"]) == (1, 900_000, None)
    assert rig.page("agents", idle.id)["figures"]["sales"] == 0
    assert (await rig.run(depth="full")).calls == 3


async def test_bare_listings_at_the_basic_level_give_no_figures(rig):
    sandbox = await rig.start_sandbox(agencies=1)
    sandbox.access_level = "basic"

    await rig.run(depth="sales")

    assert set(rig.page("agencies", rig.agencies()[0].id)["figures"].values()) == {None}


async def test_work_that_a_lower_depth_no_longer_needs_costs_nothing(rig):
    await rig.start_sandbox(agencies=1)
    await rig.run(depth="full", most_calls=3)

    assert (await rig.run(depth="roster")).calls == 0
    assert (await rig.run(depth="full")).calls == 4


async def test_opt_outs_are_honoured(rig):
    sandbox = await rig.start_sandbox(listings=0)
    sandbox.access_level = "full"
    private, unlisted, ordinary = rig.agencies()
    for agency in rig.agencies():
        agency.shows_sold_prices, agency.in_directory = (
            agency is not private,
            agency is not unlisted,
        )
        for agent in agency.agents:
            agent.hides_sold = agent is ordinary.agents[0]
            rig.world.add_sale(
                agency.id, [agent.id], price=1_234_567 if agency is private else 500_000
            )

    await rig.run(depth="sales")

    assert rig.ids("agencies") == {str(private.id), str(ordinary.id)}
    assert len(rig.ids("agents")) == 6
    figures = rig.page("agencies", private.id)["figures"]
    assert (figures["sales"], figures["total_value"]) == (3, None)
    bondi = rig.page("suburbs", BONDI.id)
    assert (bondi["figures"]["sales"], bondi["figures"]["total_value"]) == (6, 1_500_000)
    shy = rig.page("agents", ordinary.agents[0].id)
    assert (shy["figures"]["sales"], shy["suburbs"]) == (None, [])
    assert (bondi["agents"][-1]["id"], bondi["agents"][-1]["sales"]) == (shy["id"], None)


async def test_a_later_pass_asks_only_for_changes_and_finds_a_new_sale(rig):
    await rig.start_sandbox(agencies=1, listings=5)
    [agency] = rig.agencies()
    await rig.run(depth="sales")
    rig.next_day(31)
    now = rig.clock()
    rig.world.add_sale(
        agency.id, [agency.agents[0].id], sold_on=now.date(), updated_at=now - timedelta(hours=1)
    )

    await rig.run(depth="sales")

    assert ["dateUpdatedSince" in url for url in rig.urls if "/listings" in url] == [False, True]
    assert rig.page("agencies", agency.id)["figures"] == expected(agency.listings, now.date())


async def test_a_listing_that_domain_deletes_leaves_the_market_at_the_next_whole_pass(rig):
    await rig.start_sandbox(agencies=1, listings=30)
    [agency] = rig.agencies()
    await rig.run(depth="sales")
    assert rig.page("agencies", agency.id)["figures"]["current_listings"] > 0
    agency.listings[:] = [listing for listing in agency.listings if not listing.is_live]
    rig.next_day(91)

    await rig.run(depth="sales")

    assert rig.page("agencies", agency.id)["figures"] == expected(
        agency.listings, rig.clock().date()
    )
