"""What each model costs, which ones are refused, and that the cap holds."""

import asyncio
import json

import pytest

from ari import services
from ari_common.model.commands.core import Correct
from ari_common.model.events.work import TokenIssued
from ari_common.pages.templating import Templates
from ari_common.runtime.settings.model import ModelSettings
from ari_common.secrets import Secret
from ari_enricher import models, money
from ari_enricher.providers.base import Reply
from tests.content.helpers import reported, tiers

KEY = {"api_key": Secret("key")}
LOCAL = {"provider": "openai", "url": "http://127.0.0.1:11434/v1", "name": "llama3.2"}


@pytest.mark.parametrize(
    ("given", "used", "cost"),
    [
        ({}, {}, 600),
        ({}, {"input_tokens": 200_000}, 102_500),
        ({}, {"searches": 2}, 20_600),
        ({"name": "claude-haiku-4-5-20251001"}, {}, 6000),
        ({"name": "claude-sonnet-5-5"}, {"input_tokens": 200_000}, 410_000),
        ({"name": "claude-sonnet-5-5"}, {"cache_writes": 500}, 13_000),
        ({"name": "claude-fable-5-1"}, {}, 60_000),
        ({"name": "claude-fable-5-1", "input_price": 11}, {}, 61_000),
        ({"name": "new", "input_price": 3, "output_price": 0}, {}, 3000),
        (LOCAL, {}, 0),
        (LOCAL | {"url": "http://[::1]/v1", "name": "gpt-oss:20b", "input_price": 0}, {}, 0),
        (LOCAL | {"url": "http://localhost:4000", "name": "claude-opus-5-5"}, {}, 24_000),
    ],
)
def test_a_reply_costs_its_own_models_prices(given, used, cost):
    settings = ModelSettings(**given)
    reply = Reply(text="", defect=None, **{"input_tokens": 1000, "output_tokens": 1000} | used)
    assert (models.refusal(settings), money.cost_of(settings, reply)) == (None, cost)


@pytest.mark.parametrize(
    ("given", "named"),
    [
        (KEY | {"name": "claude-opus-9"}, "INPUT_PRICE and ARI_MODEL_OUTPUT_PRICE"),
        (KEY | {"name": "claude-haiku-5-5-turbo"}, "INPUT_PRICE"),
        (KEY | {"name": "new", "input_price": 3}, "Set ARI_MODEL_OUTPUT_PRICE to"),
        (KEY | {"provider": "openai", "name": "any"}, "INPUT_PRICE"),
        (LOCAL | KEY, "INPUT_PRICE"),
        (LOCAL | {"output_price": 2}, "Set ARI_MODEL_INPUT_PRICE to"),
        (LOCAL | {"url": "http://jo:secret@localhost/v1"}, "INPUT_PRICE"),
        (LOCAL | {"url": "http://localhost.example/v1"}, "INPUT_PRICE"),
        (LOCAL | {"url": "http://10.0.0.7/v1"}, "INPUT_PRICE"),
        (LOCAL | {"url": "http://[oops/v1"}, "INPUT_PRICE"),
        (LOCAL | {"name": "anthropic/Claude-Opus-5.5"}, "INPUT_PRICE"),
        (LOCAL | {"name": "gpt-6"}, "INPUT_PRICE"),
        (LOCAL | {"name": "gpt-oss:120b-cloud"}, "INPUT_PRICE"),
        (LOCAL | {"name": None}, "ARI_MODEL_NAME"),
        (LOCAL | {"research": True}, "ARI_MODEL_RESEARCH"),
        (LOCAL | {"batches": True}, "ARI_MODEL_BATCHES"),
        ({"api_key": Secret("\u201ckey\u201d")}, "ARI_MODEL_API_KEY"),
        (KEY | {"name": "claude-opus-5-5", "thinking": "disabled"}, "ARI_MODEL_THINKING"),
        (KEY | {"thinking": "disabled", "effort": "max"}, "ARI_MODEL_EFFORT"),
        (KEY | {"name": "claude-haiku-4-5", "effort": "low"}, "ARI_MODEL_EFFORT"),
    ],
)
def test_a_model_that_may_charge_unknown_prices_or_cannot_work_is_refused(given, named):
    assert named in models.refusal(ModelSettings(**given))


@pytest.mark.parametrize(
    ("given", "is_short"),
    [({}, False), ({"research": True}, True), ({"research": True, "daily_dollars": 0}, False)],
)
def test_a_cap_that_no_call_fits_is_reported_unless_it_is_meant_to_stop_them(given, is_short):
    settings = ModelSettings(**{"daily_dollars": 0.1} | given)
    assert bool(money.shortfall(settings, Templates(None))) == is_short


async def test_a_run_fails_if_no_day_could_pay_for_a_call(rig, model):
    await rig.start_sandbox(agencies=1, agents=1)

    run = await rig.cli("run", code=1, model_daily_dollars=0.0001)

    assert "more than ARI_MODEL_DAILY_DOLLARS" in run.err
    assert "ARI_MODEL_DAILY_DOLLARS" in (await rig.cli("status")).out.partition("hold up model")[2]
    assert (model.requests, tiers(rig)) == ([], {"fallback": 3})


@pytest.mark.parametrize(
    "mended", [{"model_research": False}, {"model_api_key": "", "model_url": ""}], ids=str
)
async def test_work_above_the_cap_is_dropped_once_it_is_not_wanted(rig, model, mended):
    await rig.start_sandbox(agencies=1, agents=1)
    rig.set(model_provider="anthropic", model_url=model.base_url("anthropic"))
    rig.set(model_daily_dollars=0.1, model_batches=False, model_research=True)
    await rig.run()
    assert await rig.query("select kind from open_work") == [{"kind": "research"}]

    await rig.run(**mended)

    assert await rig.query("select kind from open_work") == []


async def test_a_refused_model_is_not_called_all_else_goes_on_and_every_command_says_why(
    rig, model
):
    await rig.start_sandbox(agencies=1, agents=1)
    unpriced = {"model_output_price": ""}

    run = await rig.cli("run", code=1, **unpriced)
    status = await rig.cli("status")
    doctor = await rig.cli("doctor", code=1, **unpriced)

    assert (model.requests, tiers(rig)) == ([], {"fallback": 3})
    for said in (run.err, status.out, doctor.out, (await reported(rig)).paused):
        assert "ARI_MODEL_OUTPUT_PRICE" in said
    assert (await rig.run()).outcome == "completed"
    assert tiers(rig) == {"generated": 3}


@pytest.mark.parametrize("batches", [False, True])
async def test_the_cap_holds_for_work_that_was_queued_at_lower_prices(rig, model, batches):
    await rig.start_sandbox(agencies=2, agents=2)
    rig.set(model_provider="anthropic", model_url=model.url, model_batches=batches)
    await rig.run(model_daily_dollars=0, model_input_price=0.001, model_output_price=0.001)
    rig.set(model_daily_dollars=0.5, model_input_price=1000)

    # Without the planner, which would otherwise race to ask again at the new prices.
    async with rig.session() as context:
        loops = services.loops_of(context, ["quota", "loader", "enricher"])
        loops = [loop for loop in loops if loop.name != "enricher planner"]
        await services.until_done(context, loops, asyncio.Event())

    assert model.requests == []
    await rig.run(model_daily_dollars=50)
    assert tiers(rig) == {"generated": 7}


async def test_a_page_whose_facts_are_unusually_long_reserves_more(rig, model):
    await rig.start_sandbox(agencies=1, agents=1)
    await rig.run(model_daily_dollars=0)
    [agent] = rig.ids("agents")
    await rig.order(Correct(agent=agent, fields={"profile_text": "&" * 1500}))

    await rig.run(model_input_price=1, model_output_price=0)

    reserved = [e.cost for e in await rig.events(TokenIssued) if e.key == f"text:agent-{agent}"]
    asked = (json.loads(request.body)["messages"] for request in model.requests)
    assert reserved[-1] >= max(sum(len(m["content"]) for m in each) for each in asked) > 9000
    assert len(model.requests) == 3
