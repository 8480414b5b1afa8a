import csv
from datetime import date, timedelta

import pytest

from ari_sandbox.domain import World

BONDI = ("Bondi", "NSW", "2026")
MANLY = ("Manly", "NSW", "2095")
TODAY = date(2026, 3, 2)


def contents(place):
    return [
        (agency.id, agency.name, agency.agents, [(one.id, one.price) for one in agency.listings])
        for agency in place.agencies
    ]


def sales(world):
    agencies = world.suburb(*BONDI).agencies
    return {
        listing.id: (listing.sold_on, listing.listed_on, listing.price, listing.agent_ids)
        for agency in agencies
        for listing in agency.listings
        if listing.stage == "sold"
    }


@pytest.mark.parametrize("varied", [False, True])
def test_contents_do_not_depend_on_what_was_asked_before(varied):
    fresh, used = (World(varied=varied, today=TODAY) for _ in range(2))
    contents(used.suburb(*MANLY))
    assert contents(used.suburb("BONDI", "nsw", "2026")) == contents(fresh.suburb(*BONDI))


def test_another_seed_gives_other_people():
    one, two = (World(seed=seed).suburb(*BONDI).agencies[0] for seed in (1, 2))
    assert one.agents != two.agents


def test_no_two_national_suburbs_contend_for_an_id(outside_file):
    with outside_file("suburbs/australia.csv").open(encoding="utf-8") as file:
        rows = [(row["suburb"], row["state"], row["postcode"]) for row in csv.DictReader(file)]
    forwards, backwards = World(), World()
    ids = {row: forwards.suburb(*row).id for row in rows}
    assert ids == {row: backwards.suburb(*row).id for row in reversed(rows)}
    assert len(set(ids.values())) == len(ids) > 15_000


def test_ids_fit_32_bits_at_the_default_size_except_those_of_listings(bondi):
    assert max(agent.id for agency in bondi.agencies for agent in agency.agents) < 2**31
    assert min(listing.id for listing in bondi.agencies[0].listings) > 2**31


def test_a_large_suburb_has_the_exact_size_and_every_id_resolves():
    world = World(agencies_per_suburb=105, agents_per_agency=12)
    agencies = world.suburb(*BONDI).agencies
    everyone = [*agencies, *(agent for agency in agencies for agent in agency.agents)]
    assert len({one.id for one in everyone}) == 105 + 105 * 12
    assert len({agency.name for agency in agencies}) == 105
    assert all(world.agent(agent.id) is agent for agent in everyone[105:])


def test_a_size_that_ids_cannot_hold_is_refused():
    with pytest.raises(ValueError, match="agents an agency must be from 0 to 1,000"):
        World(agents_per_agency=1_001)


def test_varied_sizes_lie_round_the_mean():
    agencies = World(agencies_per_suburb=300, varied=True).suburb(*BONDI).agencies
    sizes = [len(agency.agents) for agency in agencies]
    assert len(set(sizes)) > 5
    assert sum(sizes) / len(sizes) == pytest.approx(10, abs=1)


def test_a_new_world_knows_the_ids_of_registered_suburbs_only(agency):
    agent = agency.agents[3]
    assert World(suburbs=[BONDI]).agent(agent.id) == agent
    with pytest.raises(KeyError):
        World().agency(agency.id)


def test_suburbs_of_a_state_share_visitors_even_when_they_outnumber_the_locals():
    world = World(agencies_per_suburb=1, shared_agencies=3)
    visitors = world.visitors(world.suburb(*BONDI))
    assert len(visitors) == 3
    assert visitors == world.visitors(world.suburb(*MANLY))
    assert World(shared_agencies=3).agency(visitors[2].id).name == visitors[2].name


def test_listings_are_a_mostly_local_mix_that_joins_to_the_roster(agency):
    stages = {listing.stage for listing in agency.listings}
    contacts = {agent_id for listing in agency.listings for agent_id in listing.agent_ids}
    assert stages == {"for_sale", "for_rent", "sold", "leased", "withdrawn"}
    assert contacts <= {agent.id for agent in agency.agents}
    assert sum(listing.place is agency.place for listing in agency.listings) > 20


def test_sales_keep_their_dates_as_days_pass_and_new_ones_arrive():
    before, after = sales(World(today=TODAY)), sales(World(today=TODAY + timedelta(days=30)))
    kept, new = before.keys() & after.keys(), after.keys() - before.keys()
    assert all(TODAY - timedelta(days=548) < sale[0] < TODAY for sale in before.values())
    assert all(before[sale] == after[sale] for sale in kept)
    assert len(kept) > len(new) > 0
    assert all(after[sale][0] >= TODAY for sale in new)
