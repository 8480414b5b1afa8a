"""Message Batches, through the real SDK."""

import json
from datetime import timedelta

import pytest

from ari_common.model.commands.core import Erase
from ari_monitor.sql import SQL
from ari_sandbox.faults import Fault
from ari_sandbox.model.batches import PATH
from tests.content.helpers import contents, hurried_run, reported, tiers


@pytest.fixture(autouse=True)
async def batching(rig, model):
    await rig.start_sandbox(agencies=1, agents=2)
    rig.set(model_provider="anthropic", model_url=model.url, model_name="", model_batches=True)
    rig.set(model_input_price="", model_output_price="")


async def counter(rig):
    """`ari_spend_dollars_total`, which must never fall."""
    return sum(row["cost"] for row in await rig.query(SQL["money_spent"])) / 1e6


async def test_queued_pages_go_in_a_batch_at_half_price_which_a_later_run_collects(rig, model):
    model.batches.takes = timedelta(hours=1)
    await rig.run(model_batches=False, model_daily_dollars=0)
    await rig.run()
    erased = rig.read("agents")[0]
    waiting, counted_while_out = await reported(rig), await counter(rig)
    await rig.order(Erase(agent=erased["id"]))
    rig.clock.advance(timedelta(hours=1))

    assert (await rig.run()).texts.written == 1
    rig.clock.advance(timedelta(hours=1))
    await rig.run()

    assert waiting.upgrades["in_batch"] == 4
    assert tiers(rig) == {"generated": 3}
    assert (model.asked_about, model.batches.kept) == ([], {})
    assert erased["name"] not in await rig.everything_stored()
    spend = (await reported(rig)).spend
    full_price = (0.10 * spend.input_tokens + 0.50 * spend.output_tokens) / 1e6
    assert spend.today == spend.total == pytest.approx(full_price / 2, abs=spend.replies / 1e6)
    assert (counted_while_out, await counter(rig)) == (0, spend.total)
    asked = json.loads(model.requests[0].body)["requests"][0]["params"]
    assert (asked["model"], asked["thinking"]) == ("claude-haiku-5-5", {"type": "disabled"})


async def test_batches_keep_to_the_cap_and_give_no_money_to_a_later_day(rig, model):
    model.batches.takes = timedelta(hours=13)
    rig.set(model_daily_dollars=0.0015)
    await rig.run()
    first = await reported(rig)
    rig.next_day()
    await rig.run()
    second = await reported(rig)

    assert first.upgrades["in_batch"] == second.upgrades["current"] == 2
    assert second.upgrades["in_batch"] == 2
    assert first.spend.today == second.spend.today <= 0.0015
    assert second.spend.total < 2 * first.spend.today


async def test_a_batch_is_billed_at_the_prices_that_it_was_sent_at(rig, model):
    model.batches.takes = timedelta(hours=1)
    await rig.run(model_name="claude-fable-5-1")
    rig.clock.advance(timedelta(hours=1))

    await rig.run(most_calls=2)

    spend = (await reported(rig)).spend
    full_price = (10 * spend.input_tokens + 50 * spend.output_tokens) / 1e6
    assert spend.today == pytest.approx(full_price / 2, abs=spend.replies / 1e6)
    assert {content["model"] for content in contents(rig).values()} == {"claude-fable-5-1"}


async def test_a_result_that_cannot_be_read_is_paid_for_and_spoils_no_other(rig, model):
    model.batches.takes = timedelta(hours=1)
    await rig.run()
    reserved = (await reported(rig)).spend.today
    [batch] = model.batches.kept.values()
    batch.results[1]["result"]["message"]["usage"] = None
    rig.clock.advance(timedelta(hours=1))

    await rig.run()

    assert (tiers(rig), len(model.asked_about)) == ({"generated": 4}, 1)
    assert reserved / 4 < (await reported(rig)).spend.today < reserved


async def test_a_batch_whose_reply_was_lost_is_found_and_not_sent_again(rig, model):
    model.faults.add(Fault(path=f"{PATH}$", rewrite=lambda _: {}))
    await hurried_run(rig)
    assert (tiers(rig), model.batches.created) == ({"generated": 4}, 1)


@pytest.mark.parametrize(
    "fault",
    [
        {"path": f"{PATH}(\\?|$)", "status": 400},
        {"path": f"{PATH}/", "status": 404},
        {"path": "/results", "body": b"nonsense"},
    ],
    ids=["refused", "gone", "unreadable"],
)
async def test_pages_that_a_batch_fails_get_ordinary_calls(rig, model, fault):
    model.faults.add(Fault(**fault, times=None))
    await hurried_run(rig)
    assert (tiers(rig), len(model.asked_about)) == ({"generated": 4}, 4)
