"""The texts from end to end: Domain's stand-in, the model's, the real SDKs and the export."""

import json
from collections import Counter

import pytest

from ari.commands.data import rebuild_tables
from ari_common.model.commands.content import Pin, Regenerate, Unpin
from ari_common.model.commands.core import Correct, Erase
from ari_common.model.events.answers import CommandRejected
from ari_enricher import planner
from ari_sandbox.faults import Fault
from ari_sandbox.model.author import faithful_summary
from tests.content.helpers import BONDI, contents, hurried_run, reported, tiers
from tests.support import rig as places


async def test_pages_are_written_once_after_their_listings_arrive(rig, model):
    await rig.start_sandbox(agencies=2, agents=2)
    rig.set(depth="sales", model_concurrency=3)
    model.latency = 0.05

    await rig.run(most_calls=4)
    assert tiers(rig) == {"fallback": 7}
    assert (await reported(rig)).upgrades["awaiting_facts"] == 7
    assert model.requests == []
    await rig.run()
    await rig.run()

    assert tiers(rig) == {"generated": 7}
    assert len(model.requests) == 7
    assert 1 < model.most_at_once <= 3
    assert all(None not in content.values() for content in contents(rig).values())
    people = [agent["name"] for agent in rig.read("agents")]
    for request, facts in zip(model.requests, model.asked_about, strict=True):
        assert "@" not in json.dumps(facts | {"bio": None})
        assert "agency" in facts or not any(name.encode() in request.body for name in people)
    spend = (await reported(rig)).spend
    assert spend.total == spend.today == (spend.input_tokens + 5 * spend.output_tokens) / 1e6 > 0


@pytest.mark.parametrize(("good_calls", "mishap"), [(0, "overloaded"), (4, "reset")])
async def test_an_outage_leaves_no_page_empty_and_the_next_run_upgrades_the_rest(
    rig, model, good_calls, mishap
):
    await rig.start_sandbox()
    model.fail("openai", mishap, skip=good_calls, times=None)

    assert (await hurried_run(rig)).outcome == "completed"
    assert tiers(rig) == Counter(generated=good_calls, fallback=13 - good_calls)
    assert "calls in a row failed" in (await reported(rig)).paused
    model.faults.clear()
    await hurried_run(rig)

    assert tiers(rig) == {"generated": 13}
    assert [call.status for call in model.requests].count(200) == 13


async def test_a_bad_key_a_spend_cap_and_our_own_cap_each_pause_the_budget(rig, model, monkeypatch):
    monkeypatch.setattr(planner, "WINDOW", 4)
    await rig.start_sandbox()
    await rig.run(model_api_key="not-the-right-key")
    assert len(model.requests) == 1
    assert "Check ARI_MODEL_API_KEY" in (await reported(rig)).paused

    model.fail("openai", "spend_cap")
    await rig.run()
    assert len(model.requests) == 2
    assert "spend cap" in (await reported(rig)).paused

    rig.next_day()
    await rig.run(model_daily_dollars=0.018)
    assert 0 < tiers(rig)["generated"] < 13
    assert (await reported(rig)).spend.today <= 0.018

    rig.next_day()
    calls = len(model.requests)
    await rig.run(model_api_key="", model_url="")
    assert len(model.requests) == calls
    await rig.run()
    assert tiers(rig) == {"generated": 13}
    assert len(model.requests) == 2 + 13


async def test_text_that_is_always_rejected_costs_six_calls_and_no_more(rig, model):
    await rig.start_sandbox(agencies=1, agents=1)
    boast = " See example.com for more."
    model.author = lambda facts: faithful_summary(facts) + boast * ("agency_count" in facts)

    calls = []
    for days in (0, 0, 1, 1, 1):
        rig.next_day(days)
        await hurried_run(rig)
        calls.append(len(model.requests) - 2)

    assert calls == [2, 2, 4, 6, 6]
    assert tiers(rig) == {"generated": 2, "fallback": 1}
    found = await reported(rig)
    assert (found.rejections, found.upgrades["failed"]) == ({"link": 6}, 1)
    model.author = faithful_summary
    await rig.order(Regenerate(suburb=BONDI))
    await rig.run()
    assert tiers(rig) == {"generated": 3}


async def test_changed_facts_withdraw_text_but_a_new_prompt_or_a_failure_does_not(rig, model):
    await rig.start_sandbox(agencies=1, agents=2)
    renamed, other = (agent.id for agent in rig.agencies()[0].agents)
    await rig.run()
    before = rig.page("agents", other)["content"]
    (rig.folder / "agent.prompt.j2").write_text("Be brief. <facts>{{ facts | tojson }}</facts>")
    rig.set(model_templates=rig.folder)
    await rig.order(Correct(agent=renamed, fields={"first_name": "Zelda"}))

    model.fail("openai", "unknown_model")
    await rig.run()
    assert rig.page("agents", other)["content"] == before
    assert rig.page("agents", renamed)["content"]["tier"] == "fallback"
    await rig.run()

    assert rig.page("agents", renamed)["content"]["text"].startswith("Zelda")
    assert rig.page("agents", other)["content"]["prompt_version"] != before["prompt_version"]
    assert len(model.requests) == 4 + 1 + 2


async def test_a_pinned_page_is_not_written_even_if_it_was_queued(rig, model):
    await rig.start_sandbox(agencies=1, agents=1)
    [agency] = rig.agencies()
    await rig.run(model_daily_dollars=0)
    await rig.order(Pin(agency=agency.id, text="Our <b>own</b> words."))
    await rig.order(Pin(suburb=BONDI))
    pinned_fallback = rig.page("suburbs", BONDI)["content"]

    await rig.run(export_min_tier="generated")
    assert len(model.requests) == 1
    assert rig.page("agencies", agency.id)["content"]["text"] == "Our own words."
    assert rig.page("suburbs", BONDI)["content"] == pinned_fallback
    assert isinstance(await rig.order(Regenerate(suburb=BONDI)), CommandRejected)
    assert isinstance(await rig.order(Pin(agent=1)), CommandRejected)

    await rig.order(Unpin(suburb=BONDI))
    await rig.run()
    assert rig.page("suburbs", BONDI)["content"]["tier"] == "generated"


async def test_research_is_published_with_its_source_and_erased_with_the_person(rig, model):
    await rig.start_sandbox(agencies=1, agents=2)
    rig.set(model_provider="anthropic", model_url=model.url, model_research=True)
    erased, kept = (agent.id for agent in rig.agencies()[0].agents)
    await rig.run()
    page = rig.page("agents", erased)
    [claim] = page["research"]
    assert f"{page['name']} has {claim['value']} years" in claim["quote"]
    assert claim["source_url"].startswith("https://")
    assert (await reported(rig)).research["complete"] == 2

    await rig.order(Pin(agent=erased))
    await rig.order(Erase(agent=erased))
    await rig.run()
    files = rig.files()

    assert not any(page["name"].encode() in record.data for record in await rig.envelopes())
    for table in ("texts", "pins", "research"):
        assert await rig.query(f"select from {table} where page = $1", f"agent-{erased}") == []
    assert rig.page("agents", kept)["research"]
    async with rig.session() as context:
        await rebuild_tables(context)
    await rig.export()
    assert rig.files() == files


@pytest.mark.parametrize(
    ("pauses", "turns", "status", "claims"),
    [(1, [1, 2], "complete", 1), (None, [1, 2, 2, 1], "failed", 0)],
)
async def test_a_paused_search_is_taken_up_again_but_not_for_ever(
    rig, model, pauses, turns, status, claims
):
    await rig.start_sandbox(agencies=1, agents=1)
    await rig.run()
    rig.set(model_provider="anthropic", model_url=model.url, model_research=True)
    model.requests.clear()
    model.fail("anthropic", "paused_turn", times=pauses)
    ending = [{"type": "text", "text": "That is all."}]
    model.faults.add(Fault(rewrite=lambda reply: reply | {"content": ending}))

    await hurried_run(rig)

    asked = [json.loads(request.body)["messages"] for request in model.requests]
    assert [len(messages) for messages in asked] == turns
    assert asked[1][1]["content"][1]["content"][0]["encrypted_content"] == "x"
    assert (await reported(rig)).research[status] == 1
    assert [len(rig.page("agents", id)["research"]) for id in rig.ids("agents")] == [claims]
    quoting = [r.subject for r in await rig.envelopes() if b"years of experience in" in r.data]
    assert all(subject.startswith("ari.events.agent.") for subject in quoting)


async def test_the_commands_put_visited_pages_first_and_report_on_them(rig, model):
    await rig.start_sandbox(agencies=2, agents=2)
    await rig.run(model_api_key="", model_url="")
    seen, clicked, ordered, _ = rig.read("agents")
    (rig.folder / "Pages.csv").write_text(
        "Top pages,Clicks,Impressions,CTR,Position\n"
        f"https://example.com/agents/{seen['slug']}/,0,900,0%,31.5\n"
        f'https://example.com/agents/{clicked["slug"]}?utm_source=x,"1,200",5000,24%,2.1\n'
        "https://example.com/about,7,70,10%,4\n"
    )

    imported = await rig.cli("traffic", "import", "Pages.csv", "--json")
    await rig.cli("content", "regenerate", "agent", ordered["id"])
    await rig.run(model_concurrency=1)

    assert imported.json == {"pages": 2, "clicks": 1200, "unmatched": 1}
    names = [facts["name"] for facts in model.asked_about]
    assert names[:4] == [ordered["name"], clicked["name"], seen["name"], "Bondi"]
    assert "7 current" in (await rig.cli("content")).out
    preview = (await rig.cli("content", "preview", "suburb", BONDI, "--json")).json
    assert preview["content"] == rig.page("suburbs", BONDI)["content"]
    assert preview["fallback"].startswith("This directory lists 2 agencies and 4 agents for Bondi")


async def test_a_runs_cap_holds_for_the_model_and_only_exported_pages_are_paid_for(rig, model):
    await rig.start_sandbox([places.BONDI, places.MANLY], agencies=1, agents=2)
    await rig.run(model_daily_dollars=0)
    rig.set(export_suburbs="Bondi", export_max_loss=1)

    capped = await rig.run(most_calls=1)
    assert (capped.calls_by_budget, len(model.requests)) == ({"model": 1}, 1)
    status = (await rig.run()).status

    assert tiers(rig) == {"generated": len(model.requests)} == {"generated": 4}
    assert status.published == {"agents": 2, "agencies": 1, "suburbs": 1}
    assert status.in_tables == {"agents": 4, "agencies": 2, "suburbs": 2}
