"""Held text, from the model's reply to the operator's verdict and the export."""

import aiohttp
from msgspec import structs

from ari.commands.data import rebuild_tables
from ari_common.model.commands.content import Approve, Pin, Regenerate, Reject
from ari_common.model.commands.core import Correct, Erase
from ari_common.model.events.answers import CommandRejected
from ari_common.model.events.content import AgentResearched, TextWritten
from ari_enricher.report import TextCounts
from ari_monitor.detector import Detector
from ari_monitor.server import WebServer
from ari_sandbox.model.author import faithful_summary
from tests.content.helpers import BONDI, reported, tiers

RUMOUR = "It has been reprimanded for underquoting."


def gossip(facts):
    return f"{faithful_summary(facts)} {RUMOUR}"


async def dashboard_page(rig, path):
    async with rig.session() as context, aiohttp.ClientSession() as client:
        server = WebServer(context, Detector(context))
        context.resources.push_async_callback(server.close)
        await server.listen()
        async with client.get(f"{server.url.rstrip('/')}/{path}") as reply:
            return await reply.text()


async def test_held_text_is_paid_for_once_shown_and_settled(rig, model):
    await rig.start_sandbox(agencies=1, agents=1)
    [agency] = rig.agencies()
    model.author = gossip

    assert "Wrote 0 pages and held 3." in (await rig.cli("run")).out
    assert (await rig.run()).texts == TextCounts(0, 0)
    assert (tiers(rig), len(model.requests)) == ({"fallback": 3}, 3)
    assert (await reported(rig)).upgrades["held"] == 3
    assert "[reprimanded] for [underquoting]" in (await rig.cli("content", "review")).out
    assert (await dashboard_page(rig, "held-text")).count("<mark>underquoting</mark>") == 3

    assert isinstance(await rig.order(Approve(suburb=BONDI, digest="stale")), CommandRejected)
    await rig.cli("content", "approve", "suburb", BONDI)
    await rig.order(Reject(agency=agency.id))
    assert isinstance(await rig.order(Approve(agency=agency.id)), CommandRejected)
    assert rig.page("suburbs", BONDI)["content"]["text"].endswith(RUMOUR)
    [left] = (await rig.cli("content", "review", "--json")).json
    assert (left["kind"], left["unsupported"]) == ("agent", ["reprimanded", "underquoting"])

    await rig.order(Correct(agent=left["id"], fields={"first_name": "Zelda"}))
    assert isinstance(await rig.order(Approve(agent=left["id"])), CommandRejected)
    await rig.order(Erase(agent=left["id"]))
    await rig.export()
    assert left["name"] not in await rig.everything_stored()


async def test_a_page_keeps_its_earlier_text_and_rejected_text_never_returns(rig, model):
    await rig.start_sandbox(agencies=1, agents=1)
    [agency] = rig.agencies()
    assert (await rig.run()).texts == TextCounts(3, 0)
    before = rig.page("suburbs", BONDI)["content"]
    model.author = gossip
    await rig.order(Regenerate(suburb=BONDI))
    await rig.run()
    assert rig.page("suburbs", BONDI)["content"] == before

    await rig.order(Reject(suburb=BONDI, live=True))
    await rig.order(Pin(agency=agency.id))
    await rig.order(Reject(agency=agency.id))
    model.author = faithful_summary
    await rig.order(Regenerate(suburb=BONDI))
    await rig.run()

    assert (tiers(rig), len(model.requests)) == ({"generated": 1, "fallback": 2}, 5)
    assert (await reported(rig)).upgrades["rejected"] == 2
    files = rig.files()
    async with rig.session() as context:
        await rebuild_tables(context)
    await rig.export()
    assert rig.files() == files


async def test_text_from_0_1_0_is_held_with_no_call_and_can_be_approved(rig, model):
    await rig.start_sandbox(agencies=1, agents=1)
    await rig.run()
    old = [
        structs.replace(event.writing, accepted_by=None, text=event.writing.text + RUMOUR * harms)
        for event in await rig.events(TextWritten)
        for harms in [event.page.startswith("suburb")]
    ]
    for event, writing in zip(await rig.events(TextWritten), old, strict=True):
        await rig.append(structs.replace(event, writing=writing))

    await rig.export()
    assert tiers(rig) == {"generated": 2, "fallback": 1}
    await rig.order(Approve(suburb=BONDI))
    await rig.run()

    assert rig.page("suburbs", BONDI)["content"]["text"].endswith(RUMOUR)
    assert len(model.requests) == 3


async def test_a_rejected_claim_stays_down_when_it_is_found_again(rig, model):
    await rig.start_sandbox(agencies=1, agents=1)
    rig.set(model_provider="anthropic", model_url=model.url, model_research=True)
    await rig.run()
    [id] = rig.ids("agents")
    [claim] = rig.page("agents", id)["research"]

    assert isinstance(await rig.order(Reject(agent=id, claim="language")), CommandRejected)
    await rig.order(Reject(agent=id, claim=f"{claim['field']}: {claim['value']}"))
    [found] = await rig.events(AgentResearched)
    await rig.append(structs.replace(found, token=found.token + 1))
    await rig.export()

    page = rig.page("agents", id)
    assert (page["research"], page["content"]["tier"]) == ([], "generated")
