"""Figures, checked against values worked out here from the sandbox's own world."""

from datetime import timedelta

from ari_sandbox.faults import Fault
from tests.support.figures import expected
from tests.support.rig import BONDI, MANLY


def listing_calls(rig):
    return [url for url in rig.urls if "/listings" in url]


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

    assert (await rig.run(depth="sales")).calls == 2

    figures = rig.page("agents", seller.id)["figures"]
    assert (figures["sales"], figures["total_value"], figures["median_price"]) == (1, 900_000, None)
    assert rig.page("agents", idle.id)["figures"]["sales"] == 0
    assert (await rig.run(depth="full")).calls == 3


async def test_bare_listings_at_the_basic_level_give_no_figures(rig):
    sandbox = await rig.start_sandbox(agencies=1)
    sandbox.access_level = "basic"

    await rig.run(depth="sales")

    assert set(rig.page("agencies", rig.agencies()[0].id)["figures"].values()) == {None}
    assert len(listing_calls(rig)) == 1


async def test_work_that_a_lower_depth_no_longer_needs_costs_nothing(rig):
    await rig.start_sandbox(agencies=1)
    await rig.run(depth="full", most_calls=3)

    assert (await rig.run(depth="roster")).calls == 0
    assert (await rig.run(depth="full")).calls == 5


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


async def test_ten_years_of_history_cost_two_calls_and_a_refresh_one(rig):
    await rig.start_sandbox(agencies=1, history_years=10)
    [agency] = rig.agencies()
    untouched = next(listing for listing in agency.listings if listing.is_live)
    untouched.updated_at -= timedelta(days=800)
    await rig.run(depth="sales")
    assert ["dateUpdatedSince" in url for url in listing_calls(rig)] == [True, False]
    rig.next_day(31)
    now = rig.clock()
    rig.world.add_sale(
        agency.id, [agency.agents[0].id], sold_on=now.date(), updated_at=now - timedelta(hours=1)
    )

    await rig.run(depth="sales")

    assert ["dateUpdatedSince" in url for url in listing_calls(rig)[2:]] == [True]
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


async def test_only_the_call_for_live_listings_retires_one(rig):
    sandbox = await rig.start_sandbox(agencies=1, listings=30)
    [agency] = rig.agencies()
    for listing in agency.listings:
        listing.updated_at -= timedelta(days=800 * listing.is_live)
    await rig.run(depth="sales")
    rig.next_day(91)
    refused = sandbox.faults.add(Fault(path="listingStatusFilter=live&", status=400))

    await rig.run(depth="sales")

    assert (refused.fired, rig.page("agencies", agency.id)["figures"]["current_listings"]) == (1, 6)


async def test_an_earlier_period_has_its_sales_fetched(rig):
    await rig.start_sandbox(agencies=1, history_years=3)
    [agency] = rig.agencies()
    await rig.run(depth="sales")
    until = rig.clock().date() - timedelta(days=400)

    await rig.run(depth="sales", sales_until=until)

    by_then = [sale for sale in agency.listings if sale.sold_on and sale.sold_on <= until]
    assert rig.page("agencies", agency.id)["figures"]["sales"] == expected(by_then, until)["sales"]
    assert (await rig.run(depth="sales", sales_until=until)).calls == 0


async def test_a_conjunction_agent_is_credited_once_and_never_as_lead(rig):
    await rig.start_sandbox(agencies=2, agents=1, listings=0)
    ours, theirs = rig.agencies()
    lead, partner = ours.agents[0].id, theirs.agents[0].id
    for contacts in ([lead], []):
        rig.world.add_sale(ours.id, contacts).conjunction_ids = [partner]
    theirs.listings.append(ours.listings[0])

    await rig.run(depth="sales")

    figures = [rig.page("agents", id)["figures"] for id in (lead, partner)]
    assert [(f["lead_sales"], f["joint_sales"]) for f in figures] == [(1, 0), (0, 2)]
    assert rig.page("suburbs", BONDI.id)["figures"]["sales"] == 2


async def test_accounts_that_are_not_residential_are_left_out_until_a_setting_names_them(rig):
    await rig.start_sandbox(agencies=8, agents=1, listings=3)
    types = ["residential", "none", "", "commercialLight"]
    types += ["commercialFull", "developer", "holiday", "business"]
    for agency, account_type in zip(rig.agencies(), types, strict=True):
        agency.account_type = account_type
    ids = [str(agency.id) for agency in rig.agencies()]

    await rig.run(depth="sales")

    assert (rig.ids("agencies"), len(rig.ids("agents"))) == (set(ids[:3]), 3)
    assert {url.split("/")[3] for url in listing_calls(rig)} == set(ids[:3])
    assert rig.page("suburbs", BONDI.id)["harvest"] == "complete"

    wider = await rig.run(depth="sales", domain_account_types="residential,none,holiday")
    assert (wider.calls, rig.ids("agencies")) == (2, {*ids[:3], ids[6]})
    assert (await rig.run(depth="sales")).calls == 0
    assert rig.page("suburbs", BONDI.id)["figures"]["current_listings"] == 3
