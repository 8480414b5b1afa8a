"""Both real SDKs against the stand-in, through each way in which it can fail."""

import json
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

import pytest

from ari_common.runtime.outcomes import Unsuccessful
from ari_common.runtime.settings.model import ModelSettings
from ari_common.secrets import Secret
from ari_enricher import models, research
from ari_enricher.judging import SCHEMA
from ari_enricher.providers import anthropic_api, base, openai_api
from ari_sandbox.faults import Fault
from ari_sandbox.model import ModelSandbox, WebPage

NOW = datetime(2026, 12, 1, tzinfo=UTC)
WORST = 9000
PROMPT = '<facts>{"name": "Jo Lee", "agency": "Acme Realty"}</facts>'
CLIENTS = {"anthropic": anthropic_api.Client, "openai": openai_api.Client}
either = pytest.mark.parametrize("provider", CLIENTS)


@asynccontextmanager
async def connected(provider, **changes):
    model = ModelSandbox()
    async with model.serving():
        given = {"api_key": Secret(model.api_key), "url": model.base_url(provider)} | changes
        client = CLIENTS[provider](
            ModelSettings(provider=provider, **{"name": "m"} | given), lambda: NOW
        )
        yield model, client
        await client.close()


async def write(client):
    return await client.write("Be true.", PROMPT, SCHEMA, WORST)


async def failure(client):
    with pytest.raises(Unsuccessful) as raised:
        await write(client)
    return raised.value.outcome


@either
async def test_a_reply_is_structured_and_counted(provider):
    async with connected(provider) as (_, client):
        reply = await write(client)

    assert json.loads(reply.text)["summary"].startswith("Jo Lee of Acme Realty")
    assert reply.defect is None
    assert min(reply.input_tokens, reply.output_tokens) > 0


@pytest.mark.parametrize(
    "given",
    [
        *({"name": name} for name in models.KNOWN),
        {"name": "claude-sonnet-5-5", "thinking": "disabled"},
        {"name": "claude-sonnet-5-5", "thinking": "between_tools"},
        {"name": "claude-haiku-5-5", "effort": "max"},
    ],
    ids=str,
)
async def test_each_known_model_is_asked_as_it_allows_and_has_room_to_think(given):
    async with connected("anthropic", **given) as (model, client):
        model.thinking_tokens = 1500
        assert (await write(client)).defect is None


async def test_a_batchs_results_are_bounded_one_by_one(monkeypatch):
    monkeypatch.setattr(base, "LARGEST_REPLY", 200_000)
    lengths = {"a": 150_000, "huge": 500_000, "b": 150_000, "c": 50}
    prompts = {id: ("", f'<facts>{{"length": {n}}}</facts>') for id, n in lengths.items()}
    async with connected("anthropic") as (model, client):
        model.author = lambda facts: "x" * facts["length"]
        results = await client.batches.results(await client.batches.create(prompts, SCHEMA, WORST))

    read = {id: len(json.loads(reply.text)["summary"]) for id, reply in results.items()}
    assert read == {"a": 150_000, "b": 150_000, "c": 50}


@either
async def test_each_error_is_one_request_and_has_its_verdict(provider):
    expected = {
        "overloaded": ("transient", "trouble", 0),
        "rate_limit": ("transient", "trouble", 0),
        "reset": ("transient", "trouble", WORST),
        "proxy_page": ("unreadable", "trouble", WORST),
        "spend_cap": ("blocked", "exhausted", 0),
        "unknown_model": ("blocked", "denied", 0),
    }
    if provider == "anthropic":
        expected |= dict.fromkeys(["own_spend_limit", "unpaid"], ("blocked", "exhausted", 0))
    outcomes = {}
    async with connected(provider) as (model, client):
        for mishap in expected:
            model.fail(provider, mishap)
            outcomes[mishap] = await failure(client)

    assert {m: (o.result, o.call.verdict, o.call.cost) for m, o in outcomes.items()} == expected
    assert outcomes["rate_limit"].call.resume_at == NOW + timedelta(seconds=30)
    assert len(model.requests) == len(expected)
    code = {"anthropic": "enforced_spend_limit_reached", "openai": "insufficient_quota"}[provider]
    assert code in outcomes["spend_cap"].reason


@either
async def test_an_unfinished_reply_has_its_defect(provider):
    expected = {"refusal": "refusal", "cut_off": "cut_off"} | {
        "anthropic": {"paused_turn": "cut_off", "schema_failed": "malformed"},
        "openai": {"filtered": "refusal", "no_usage": None},
    }[provider]
    async with connected(provider) as (model, client):
        for mishap, defect in expected.items():
            model.fail(provider, mishap)
            assert (await write(client)).defect == defect, mishap


@either
async def test_a_timeout_is_charged_at_its_worst_and_a_refused_connection_is_free(provider):
    async with connected(provider, timeout=0.3) as (model, client):
        model.fail(provider, "hang")
        late = await failure(client)
    async with connected(provider, url=model.base_url(provider)) as (_, client):
        down = await failure(client)

    assert (late.result, late.call.cost) == ("transient", WORST)
    assert late.reason == "no reply within 0.3 s"
    assert (down.result, down.call.cost) == ("transient", 0)


@either
async def test_a_url_may_hold_a_password(provider):
    model = ModelSandbox(api_key=None)
    async with model.serving():
        url = model.base_url(provider).replace("//", "//jo:secret@")
        async with connected(provider, url=url) as (_, client):
            assert (await write(client)).defect is None


@either
async def test_no_redirect_is_followed_no_message_is_kept_and_no_huge_reply_is_read(provider):
    async with connected(provider) as (model, client):
        model.faults.add(Fault(status=307, headers={"location": f"{model.url}/elsewhere"}))
        model.faults.add(Fault(status=400, body=b'{"error": {"message": "Bad text: Jo Lee"}}'))
        model.faults.add(Fault(rewrite=lambda reply: reply | {"id": "x" * base.LARGEST_REPLY}))
        reasons = [(await failure(client)).reason for _ in range(3)]

    assert reasons[:2] == ["HTTP 307", "HTTP 400"]
    assert "5,000,000 bytes" in reasons[2]
    assert len(model.requests) == 3


OWN = ("https://acme.example/jo", "Jo Lee | Acme Realty")
TEAM = ("https://acme.example/team", "Our team | Acme Realty")
KEPT = [
    WebPage(*OWN, "Jo has 12 years&#x27; experience in sales.", "years_experience: 12"),
    WebPage(*OWN, "She speaks fluent Mandarin.", "- **language**: Mandarin"),
    WebPage(*TEAM, "Jo Lee specialises in apartments.", "specialisation: apartments"),
]
DROPPED = [
    WebPage("https://x.example", "Jo Lee | Other Homes", "Jo speaks Greek.", "language: Greek"),
    WebPage(*TEAM, "Sam Wu speaks Korean.", "language: Korean"),
    WebPage(*OWN, "Her assistant is Sam.", "language: Italian"),
    WebPage(*OWN, "Sam speaks Hindi.", "language: Hindi"),
    WebPage(*OWN, "Jo does not speak German.", "language: German"),
    WebPage(*OWN, "Jo sold a home with French doors.", "language: French"),
    WebPage(*OWN, "Acme won Agency of the Year.", "award: Agency of the Year"),
    WebPage("javascript:alert(1)", OWN[1], "Jo speaks Thai.", "language: Thai"),
    WebPage(*OWN, "Jo began her career at 19 years old.", "years_experience: 19"),
    WebPage(*OWN, "Jo has 2.5 years of experience.", "years_experience: 5"),
    WebPage(*OWN, "Jo doesn\u2019t speak Dutch.", "language: Dutch"),
    WebPage(*OWN, "Her assistant Sam speaks Urdu.", "language: Urdu"),
    WebPage(*TEAM, "Jo Lee and Sam have a combined 40 years' experience.", "years_experience: 40"),
    WebPage(*OWN, "Jo was a finalist for the Rising Star award.", "award: Rising Star"),
]


async def test_research_keeps_only_what_a_returned_page_says_of_this_person_at_this_agency():
    async with connected("anthropic") as (model, client):
        model.web = lambda _: DROPPED + KEPT
        reply = await client.search(PROMPT, 3, WORST)
        model.faults.add(Fault(rewrite=lambda reply: reply | {"content": reply["content"][2:]}))
        never_returned = await client.search(PROMPT, 3, WORST)
        model.fail("anthropic", "search_failed")
        failed = await client.search(PROMPT, 3, WORST)

    found = research.findings(reply, name="Jo Lee", agency="Acme Realty")
    assert [finding.value for finding in found] == [12, "Mandarin", "apartments"]
    assert (found[0].source_url, found[0].quote) == (
        OWN[0],
        "Jo has 12 years' experience in sales.",
    )
    assert research.findings(never_returned, name="Jo Lee", agency="Acme Realty") == []
    assert (reply.searches, failed.defect) == (1, "search_failed")


def test_an_agency_that_is_named_after_the_person_does_not_stand_for_them():
    quotes = ["Sam, of Jo O'Dea Realty, speaks Korean.", "Jo O\u2019Dea speaks Greek."]
    sources = [base.Citation("https://a.example", "Jo O'Dea Realty", quote) for quote in quotes]
    reply = base.Reply(text="language: Korean\nlanguage: Greek", defect=None, citations=sources)

    found = research.findings(reply, name="Jo O'Dea", agency="Jo O'Dea Realty")
    assert [finding.value for finding in found] == ["Greek"]
