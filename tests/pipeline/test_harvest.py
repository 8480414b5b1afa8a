"""Suburbs in, directory out, inside the budget."""

from collections import Counter

import jsonschema
import pytest

from ari_common.model.places import Suburb
from ari_sources.domain.first_suburbs import built_in
from tests.support.rig import BONDI, MANLY, RYDE


def agency_calls(rig):
    return [int(url.rsplit("/", 1)[1]) for url in rig.urls if url.startswith("/v1/agencies/")]


@pytest.mark.quick
async def test_every_agent_of_a_suburb_is_published_for_one_call_an_agency(rig):
    await rig.start_sandbox()

    result = await rig.run()

    assert (result.outcome, result.calls, len(rig.urls)) == ("completed", 5, 5)
    assert rig.ids("agents") == {str(a.id) for agency in rig.agencies() for a in agency.agents}
    assert rig.ids("agencies") == {str(agency.id) for agency in rig.agencies()}
    assert rig.page("suburbs", "bondi-nsw-2026")["harvest"] == "complete"


async def test_500_calls_on_the_national_list_publish_3900_agents(rig, outside_data):
    await rig.start_sandbox(suburbs=[], agencies=10, agents=10)
    del rig.env["ARI_DOMAIN_RESERVE"]
    national = outside_data / "suburbs" / "australia.csv"
    assert (await rig.cli("suburbs", "import", national, "--json")).json["added"] == 15_280

    await rig.run()
    calls = len(rig.urls)
    await rig.run()

    assert len(rig.ids("agents")) >= 3900
    assert len(set(rig.urls)) == len(rig.urls) == calls <= 500


async def test_the_budget_stops_a_run_and_the_next_day_goes_on(rig):
    await rig.start_sandbox([BONDI, MANLY])
    rig.set(domain_daily_limit=7)

    assert [(await rig.run()).calls for _ in range(2)] == [7, 0]
    assert rig.ids("suburbs") == {"bondi-nsw-2026"}
    rig.next_day()

    assert (await rig.run()).calls == 3
    assert len(set(rig.urls)) == 10
    assert len(rig.ids("agents")) == 18


async def test_max_calls_allows_a_cautious_first_try(rig):
    await rig.start_sandbox()

    finished = await rig.cli("run", "--max-calls", 3, "--json")

    assert finished.json["calls"] == len(rig.urls) == 3
    assert rig.page("suburbs", "bondi-nsw-2026")["harvest"] == "partial"


async def test_the_best_suburb_is_finished_before_the_next_is_begun(rig):
    await rig.start_sandbox([RYDE, BONDI, MANLY])

    await rig.run(domain_concurrency=1)

    located = [url.split("suburb=")[1].split("&")[0] for url in rig.urls[::5]]
    assert located == ["Bondi", "Manly", "Ryde"]


async def test_an_agency_found_in_several_suburbs_is_fetched_once_and_linked_to_each(rig):
    await rig.start_sandbox([BONDI, MANLY, RYDE], shared_agencies=1)
    [visitor] = rig.world.visitors(rig.agencies()[0].place)

    await rig.run()

    assert set(Counter(agency_calls(rig)).values()) == {1}
    served = rig.page("agencies", visitor.id)["suburbs"]
    assert [(s["name"], s["is_primary_office"]) for s in served] == [
        ("Bondi", False),
        ("Manly", False),
        ("Ryde", False),
    ]
    assert rig.page("agencies", rig.agencies()[0].id)["suburbs"][0]["is_primary_office"]


async def test_a_suburb_id_from_the_list_saves_the_locator_call(rig):
    await rig.start_sandbox([])
    id = rig.world.suburb("Bondi", "NSW", "2026").id
    (rig.folder / "list.csv").write_text(f"suburb,state,postcode,domain_id\nBondi,NSW,2026,{id}\n")
    await rig.cli("suburbs", "import", "list.csv")

    await rig.run()

    assert len(rig.urls) == 4
    assert not any("addressLocators" in url for url in rig.urls)


async def test_an_id_of_another_suburb_links_none_of_that_suburbs_agencies(rig):
    await rig.start_sandbox([])
    wrong = rig.world.suburb("Manly", "NSW", "2095").id
    await rig.list_suburbs(Suburb("Bondi", "NSW", "2026", domain_id=wrong))

    await rig.run()

    assert "is manly to domain" in (await rig.work())["search:bondi-nsw-2026"]["reason"].lower()
    assert rig.ids("agencies") == {str(agency.id) for agency in rig.agencies(BONDI)}


async def test_without_the_locator_agencies_come_from_listing_search(rig):
    sandbox = await rig.start_sandbox([BONDI, MANLY, RYDE])
    sandbox.packages.discard("locator")

    result = await rig.run()

    assert result.outcome == "completed"
    assert sum("addressLocators" in url for url in rig.urls) == 1
    assert len(rig.ids("agencies")) == 9


async def test_with_nothing_imported_it_starts_on_the_built_in_list(rig):
    await rig.start_sandbox([])

    result = await rig.run(most_calls=5)

    assert result.status.suburbs == {"listed": len(built_in()), "searched": 1}
    assert len(rig.ids("agents")) == 9


async def test_the_export_follows_its_own_schemas_and_is_sorted(rig):
    await rig.start_sandbox([BONDI, MANLY], shared_agencies=1)

    await rig.run(depth="full")

    for section, page in {"agents": "agent", "agencies": "agency", "suburbs": "suburb"}.items():
        index = rig.read(section)
        jsonschema.validate(index, rig.read(f"schema/{section}"))
        slugs = [entry["slug"] for entry in index]
        assert slugs == sorted(path.stem for path in (rig.current / section).iterdir())
        validator = jsonschema.Draft202012Validator(rig.read(f"schema/{page}"))
        for slug in slugs:
            validator.validate(rig.read(f"{section}/{slug}"))
    jsonschema.validate(rig.read("manifest"), rig.read("schema/manifest"))


async def test_namesakes_and_other_scripts_get_slugs_of_their_own(rig):
    await rig.start_sandbox(agencies=1, agents=5)
    names = [("John", "Smith"), ("John", "Smith"), ("李", "明"), ("🏠", "🏠"), ("Zoë", "O'Neil/..")]
    agents = rig.agencies()[0].agents
    for agent, name in zip(agents, names, strict=True):
        agent.first_name, agent.last_name = name

    await rig.run()

    stems = ["john-smith-", "john-smith-", "li-ming-", "", "zoe-oneil-"]
    assert [rig.page("agents", agent.id)["slug"] for agent in agents] == [
        f"{stem}{agent.id}" for stem, agent in zip(stems, agents, strict=True)
    ]
