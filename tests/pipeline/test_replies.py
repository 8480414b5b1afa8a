"""An odd reply gives the right data, or one parked item with a reason."""

import json
from urllib.parse import urlsplit

import pytest

from ari_sandbox.faults import Fault
from tests.support.rig import BONDI, MANLY


async def parked(rig):
    rows = await rig.query("select key, reason from work where state in ('failed', 'abandoned')")
    return {row["key"]: row["reason"] for row in rows}


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (b"", "the reply is empty"),
        (b"<html>Down for maintenance</html>", "the reply is not JSON"),
        (b'{"message": "oops"}', "the reply names no agency"),
    ],
)
async def test_an_unreadable_roster_parks_that_agency_alone(rig, body, reason):
    sandbox = await rig.start_sandbox()
    bad = rig.agencies()[0]
    sandbox.faults.add(Fault(path=f"/v1/agencies/{bad.id}$", status=200, body=body, times=None))

    result = await rig.run()

    assert await parked(rig) == {f"agency:{bad.id}": reason}
    assert (result.outcome, len(rig.ids("agencies"))) == ("completed", 2)
    assert rig.page("suburbs", BONDI.id)["harvest"] == "partial"


async def test_an_error_page_from_search_is_not_an_empty_suburb(rig):
    sandbox = await rig.start_sandbox()
    sandbox.faults.add(Fault(path=r"/v1/agencies\?", body=b'{"title": "Oops"}', times=None))

    result = await rig.run()

    assert await parked(rig) == {f"search:{BONDI.id}": "the reply is not a list"}
    assert result.status.suburbs["searched"] == 0


@pytest.mark.parametrize(
    ("answer", "calls"), [("empty_array", 1), ("not_found", 1), ("empty_body", 2)]
)
async def test_a_suburb_that_domain_does_not_know_is_parked(rig, answer, calls):
    sandbox = await rig.start_sandbox([BONDI, MANLY], unknown_suburbs=["Manly"])
    sandbox.unknown_suburb = answer

    result = await rig.run()

    assert list(await parked(rig)) == [f"locate:{MANLY.id}"]
    assert (result.calls, rig.ids("suburbs")) == (calls + 5, {BONDI.id})


async def test_missing_fields_nul_bytes_and_html_give_clean_text(rig):
    sandbox = await rig.start_sandbox(agencies=1)
    [agency] = rig.agencies()
    agents = [
        {
            "id": 1,
            "firstName": "Ann\x00  Marie",
            "lastName": "Lee\ud800",
            "profileText": "<p>Sells &amp; <b>smiles</b>.</p><script>evil()</script>Ring<br>me RAW",
            "photo": "http://example.com/noAgentPhoto_25x25.gif",
            "facebookUrl": "javascript:alert(1)",
            "personalWebsiteUrl": "www.example.com/ann",
            "mobile": {},
            "saleActive": "False",
        },
        {"id": "2", "lastName": "Solo", "email": "", "phone": 299990000},
        {"id": 3},
        {"firstName": "No", "lastName": "Id"},
        None,
    ]
    body = json.dumps({"name": "Bare Realty", "profile": "", "details": None, "agents": agents})
    sandbox.faults.add(Fault(path=f"/{agency.id}$", body=body.encode().replace(b"RAW", b"\x00")))

    await rig.run()

    assert rig.ids("agents") == {"1", "2"}
    ann = rig.page("agents", 1)
    assert (ann["name"], ann["profile_text"]) == ("Ann Marie Lee", "Sells & smiles.\n\nRing\n\nme")
    assert (ann["photo_url"], ann["facebook_url"], ann["mobile"]) == (None, None, None)
    assert (ann["website_url"], ann["is_sale_active"]) == ("https://www.example.com/ann", False)
    assert (await rig.work())[f"agency:{agency.id}"]["reason"] == "2 roster entries had no id"


@pytest.mark.parametrize("total", [True, False], ids=["with a total", "without"])
async def test_a_page_size_that_is_not_honoured_loses_no_agency(rig, total):
    sandbox = await rig.start_sandbox(agencies=7, agents=1)
    sandbox.max_page_size, sandbox.send_total_count = 3, total

    result = await rig.run()

    assert (len(rig.ids("agencies")), result.calls) == (7, 1 + 3 + 7)


async def test_a_page_number_that_is_ignored_ends_the_search_and_says_so(rig):
    sandbox = await rig.start_sandbox(agencies=7, agents=1)
    sandbox.max_page_size, pages = 3, []

    def first_page_again(page):
        pages.append(page)
        return pages[0]

    sandbox.faults.add(Fault(path=r"/v1/agencies\?", rewrite=first_page_again, times=None))

    await rig.run()

    assert len(pages) == 2
    assert "some are missing" in (await parked(rig))[f"search:{BONDI.id}"]
    assert rig.page("suburbs", BONDI.id)["harvest"] == "partial"


async def test_every_field_that_domain_gives_is_exported(rig):
    sandbox = await rig.start_sandbox(agencies=1, agents=1)
    sandbox.access_level = "full"
    [agency] = rig.agencies()
    [agent] = agency.agents
    agency.name, agency.principal_name = "Raine and Horne Bondi", agent.name
    agency.in_directory, agency.description = True, "Since 1990."
    agency.phone, agency.email, agency.website = "02 5550 1", "a@example.com", "https://a.example"
    links = {
        name: f"https://{name}.example"
        for name in ("photo", "facebook", "twitter", "linkedin", "website", "video")
    }
    vars(agent).update(
        links, email="b@example.com", phone="1", mobile="2", bio="Hi.", job_position="Boss"
    )

    await rig.run(depth="full", export_emails=True)

    person, office = rig.page("agents", agent.id), rig.page("agencies", agency.id)
    assert {name: person[f"{name}_url"] for name in links} == links
    told = ("email", "phone", "mobile", "profile_text", "job_position", "is_sale_active")
    assert [person[name] for name in told] == [
        "b@example.com",
        "1",
        "2",
        "Hi.",
        "Boss",
        agent.sells,
    ]
    assert str(agent.id) in person["domain_profile_url"]
    told = ("brand", "brand_tier", "phone", "email", "website", "description", "postcode")
    assert [office[name] for name in told] == [
        "Raine & Horne",
        8,
        "02 5550 1",
        "a@example.com",
        "https://a.example",
        "Since 1990.",
        "2026",
    ]
    assert office["principal"]["id"] == str(agent.id)
    assert all(office[name] for name in ("street_address", "latitude", "longitude", "logo_url"))


async def test_a_key_that_domain_echoes_reaches_no_log_event_or_table(rig):
    sandbox = await rig.start_sandbox()
    key = sandbox.api_key = "an-unusual-credential-4711"
    echo = json.dumps({"title": "Bad request", "detail": f"no good for {key}"}).encode()
    sandbox.faults.add(Fault(path=f"/{rig.agencies()[0].id}$", status=400, body=echo))
    rig.agencies()[1].agents[0].bio = f"My key is {key}"

    finished = await rig.cli("run", domain_api_key=key, log_level="debug")

    everything = await rig.everything_stored() + finished.out + finished.err
    assert "no good for [redacted]" in everything
    assert key not in everything
    assert urlsplit(rig.servers.database_url).password + "@" not in everything
