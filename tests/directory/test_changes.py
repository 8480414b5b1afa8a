"""A world that changes between days."""

import json
from datetime import timedelta

import pytest

from ari_common.model.commands.core import Correct, Override, Resume
from ari_common.model.events.directory import AgencyFetched, AgentListed
from ari_common.model.profiles import AgentProfile
from ari_sandbox.faults import Fault
from tests.support.rig import BONDI


async def refetch(rig, **target):
    await rig.order(Override(**target))
    await rig.run()


@pytest.mark.parametrize("order", [1, -1], ids=["old roster first", "new roster first"])
async def test_a_move_keeps_a_dated_history(rig, order):
    await rig.start_sandbox(agencies=2)
    old, new = rig.agencies()
    agent, days = old.agents[1], [str(rig.clock().date())]
    await rig.run()
    rig.world.move_agent(agent.id, new.id)

    for agency in (old, new)[::order]:
        rig.next_day()
        days.append(str(rig.clock().date()))
        await refetch(rig, agency=agency.id)
        assert str(agent.id) not in [a["id"] for a in rig.page("agencies", old.id)["agents"]]

    page = rig.page("agents", agent.id)
    assert page["agency"]["id"] == str(new.id)
    assert [(p["agency_name"], p["first_seen"], p["until"]) for p in page["agency_history"]] == [
        (rig.page("agencies", old.id)["name"], days[0], days[1]),
        (page["agency"]["name"], days[2 if order == 1 else 1], None),
    ]


@pytest.mark.parametrize("closure", ["not_found", "archived"])
async def test_a_refresh_unpublishes_leavers_and_closures_and_redirects_renames(rig, closure):
    sandbox = await rig.start_sandbox()
    sandbox.closed_agency = closure
    closing, renamed, _ = rig.agencies()
    leaver, married, _ = renamed.agents
    await rig.run()
    slugs = rig.page("agencies", renamed.id)["slug"], rig.page("agents", married.id)["slug"]
    rig.world.close_agency(closing.id)
    rig.world.remove_agent(leaver.id)
    renamed.name, married.first_name, married.last_name = "New Name", "Jo", "Wed"
    rig.next_day(29)
    assert (await rig.run()).calls == 0
    rig.next_day(2)
    assert (await rig.run(refresh_days=0)).calls == 0

    await rig.run()

    asked_twice = closure == "not_found"
    assert len(set(rig.urls[5:])) == len(rig.urls[5:]) - asked_twice <= 4
    assert (len(rig.ids("agencies")), len(rig.ids("agents"))) == (2, 5)
    assert rig.page("suburbs", BONDI.id)["harvest"] == "complete"
    assert rig.read("redirects") == [
        {"from": f"/agencies/{slugs[0]}", "to": f"/agencies/new-name-{renamed.id}"},
        {"from": f"/agents/{slugs[1]}", "to": f"/agents/jo-wed-{married.id}"},
    ]


async def test_a_reply_without_a_roster_does_not_empty_the_agency(rig):
    sandbox = await rig.start_sandbox(agencies=1)
    await rig.run()
    sandbox.faults.add(Fault(path="agencies/", rewrite=lambda reply: reply | {"agents": None}))

    await refetch(rig, agency=rig.agencies()[0].id)

    assert len(rig.ids("agents")) == 3


async def test_a_slow_worker_cannot_overwrite_a_newer_reply(rig):
    await rig.start_sandbox(agencies=1)
    await rig.run()
    before = rig.read("agents")
    [fetched] = await rig.events(AgencyFetched)
    stale = {"at": fetched.at, "token": fetched.token - 1, "agency": fetched.agency}

    await rig.append(
        AgentListed(**stale, agent=fetched.roster[0], profile=AgentProfile("Old", "Name")),
        AgencyFetched(**stale, profile=fetched.profile, roster=fetched.roster[:1]),
    )
    await rig.export()

    assert rig.read("agents") == before


async def test_a_maximum_age_unpublishes_what_is_older(rig):
    await rig.start_sandbox(agencies=2)
    rig.set(refresh_days=0)
    await rig.run()
    rig.next_day(10)
    await refetch(rig, agency=rig.agencies()[0].id)
    assert len(rig.ids("agencies")) == 2

    await rig.export(max_age_days=7)

    assert rig.ids("agencies") == {str(rig.agencies()[0].id)}
    assert len(rig.ids("agents")) == 3


async def test_each_field_takes_the_best_value_that_its_source_still_gives(rig):
    await rig.start_sandbox(agencies=1, agents=1)
    [agency] = rig.agencies()
    [agent] = agency.agents

    def shown():
        page = rig.page("agents", agent.id)
        return [page[name] for name in ("mobile", "phone", "job_position")]

    agent.mobile, agent.phone, agent.job_position = "roster", "roster", "Auctioneer"
    await rig.run()
    assert shown() == ["roster", "roster", None]
    agent.mobile, agent.phone = "endpoint", None
    await refetch(rig, agent=agent.id)
    assert shown() == ["endpoint", "roster", "Auctioneer"]
    agent.mobile = "newer roster"
    await refetch(rig, agency=agency.id)
    assert shown() == ["newer roster", None, "Auctioneer"]

    await rig.cli("correct", "agent", agent.id, "mobile=0491570156", "job_position=")
    assert shown() == ["0491570156", None, None]
    mobile = (await rig.cli("explain", "agent", agent.id, "--json")).json["fields"]["mobile"]
    assert [(claim["source"], claim["value"]) for claim in [mobile["chosen"], *mobile["beat"]]] == [
        ("correction", "0491570156"),
        ("roster", "newer roster"),
        ("agent", "endpoint"),
    ]
    assert isinstance((await rig.envelopes())[mobile["beat"][0]["event"] - 1].event, AgentListed)
    await rig.order(Correct(agent=agent.id, fields={"mobile": None}))
    await rig.export()
    assert shown() == ["newer roster", None, None]


async def test_seeds_are_published_before_any_call_and_superseded_by_domain(rig):
    await rig.start_sandbox(agencies=1)
    [agency] = rig.agencies()
    agents = [
        {"id": agency.agents[0].id, "first_name": "Seeded", "last_name": "Guess", "mobile": "0"},
        {"id": "77", "first_name": "Long", "last_name": "Gone"},
    ]
    office = {"suburb": "Bondi", "state": "New South Wales"}
    seeds = {"agencies": [{"id": agency.id, "name": "Curated", **office, "agents": agents}]}
    (rig.folder / "seeds.json").write_text(json.dumps(seeds), encoding="utf-8-sig")

    await rig.cli("seed", "seeds.json")
    await rig.export()
    assert [entry["name"] for entry in rig.read("agents")] == ["Long Gone", "Seeded Guess"]
    assert (rig.page("suburbs", BONDI.id)["harvest"], rig.urls) == ("partial", [])
    await rig.run()

    assert rig.ids("agents") == {str(agent.id) for agent in agency.agents}
    page = rig.page("agents", agency.agents[0].id)
    assert (page["source"], page["mobile"]) == ("domain", agency.agents[0].mobile)


async def test_a_mistyped_address_closes_no_agency(rig):
    await rig.start_sandbox(agencies=8, agents=1)
    await rig.run()
    rig.next_day(31)
    outage = "select from budgets where health ->> 'outage' like '%ARI_DOMAIN_API_URL%'"

    async with rig.up("quota", "loader", "processor", domain_api_url=f"{rig.sandbox.url}/v1"):
        await rig.until(outage)
    await rig.export()

    assert len(rig.ids("agencies")) == 8
    rig.world.close_agency(closed := rig.agencies()[0].id)
    await rig.order(Resume(budget="domain"))
    await rig.order(Override(agency=closed))
    rig.clock.advance(timedelta(seconds=5))
    await rig.run(most_calls=20)
    assert len(rig.ids("agencies")) == 7


async def test_data_ages_while_nothing_happens_but_is_refreshed_in_time_if_it_may_be(rig):
    await rig.start_sandbox(agencies=1)
    await rig.run()

    async with rig.up("loader", "processor", refresh_days=0, max_age_days=7) as context:
        rig.next_day(8)
        await rig.until(
            "select from checkpoint where newest_event_at::date = $1", rig.clock().date()
        )
        async with context.database.snapshot() as connection:
            assert await connection.fetch("select from published_agents") == []

    assert (await rig.run(max_age_days=7)).status.published["agents"] == 3


async def test_a_failed_refresh_is_tried_at_the_next(rig):
    sandbox = await rig.start_sandbox(agencies=1)
    await rig.run()
    sandbox.faults.add(Fault(path="agencies/", status=400))
    rig.world.remove_agent(rig.agencies()[0].agents[0].id)

    published = []
    for _ in range(2):
        rig.next_day(31)
        published.append((await rig.run()).status.published["agents"])

    assert published == [3, 2]


async def test_an_agent_who_goes_back_is_published_where_they_now_are(rig):
    await rig.start_sandbox(agencies=2)
    first, second = rig.agencies()
    agent = first.agents[1]
    await rig.run()

    for agency in (second, first):
        rig.world.move_agent(agent.id, agency.id)
        for refreshed in (second, first)[: 1 + (agency is first)]:
            await refetch(rig, agency=refreshed.id)

    history = rig.page("agents", agent.id)["agency_history"]
    assert [(int(post["agency_id"]), bool(post["until"])) for post in history] == [
        (first.id, True),
        (second.id, True),
        (first.id, False),
    ]


async def test_one_empty_search_does_not_unpublish_a_suburb(rig):
    sandbox = await rig.start_sandbox()
    await rig.run()
    empty = sandbox.faults.add(Fault(path="q=", body=b"[]", headers={"X-Total-Count": "0"}))

    await refetch(rig, suburb="Bondi")

    assert (empty.fired, len(rig.ids("agents"))) == (1, 9)
