"""The dashboard, in headless Chromium and over plain HTTP."""

import asyncio
import shutil
import socket

import aiohttp
import pytest
from playwright.async_api import async_playwright

from ari import services
from ari.catching_up import catch_up
from ari_monitor import pages
from ari_monitor.detector import Detector
from ari_monitor.server import WebServer
from tests.monitor.scenes import MARKUP, busy_day
from tests.support.rig import BONDI
from tests.support.waiting import eventually

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


async def words(page, selector):
    return " ".join((await page.locator(selector).first.inner_text()).split())


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")
async def test_an_operator_sees_health_and_what_the_budget_bought(rig, dashboard):
    playwright = await rig.enter(async_playwright())
    browser = await rig.enter(await playwright.chromium.launch(executable_path=CHROMIUM))
    url = await dashboard(domain_api_key="key_" + "0" * 32)
    page, fetched, complaints = await browser.new_page(), [], []
    page.on("request", lambda request: fetched.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    async with rig.session() as context:
        await catch_up(context)

    await page.goto(url)
    assert await words(page, "h1") == "Nothing has been harvested yet"
    assert await words(page, "#health code") == "ari run"
    assert "0 of 500 calls" in await words(page, "#budget")

    refused = await busy_day(rig)
    await page.reload()
    for panel, shown in {
        "health": "Worth a look Today's budget is spent.",
        "budget": "10 of 10 calls",
        "bought": "agents 15 agencies 5 suburbs 2 listings 0",
        "bought table": "Agency rosters 6 1",
        "schedule": "2 of 3 suburbs searched About 5 calls to go",
        "suburbs": "Bondi NSW 2026 3 6 66%, failed Ryde NSW 2112 3 9 done Manly NSW 2095",
        "directory": "generated 4 seeded 0 fallback 18",
        "sources": "model 40 calls · $1.25 of $5.00",
        "overrides": "Ryde NSW 2112 completed",
        "dead-letters": f"agency:{refused} failed",
        "permit-jobs": "roofs active Marion · 0% done · 0 of 2 parcels",
    }.items():
        assert shown in await words(page, f"#{panel}")
    today = await page.locator("#schedule rect.used").bounding_box()
    in_the_end = await page.locator("#schedule rect.expected").last.bounding_box()
    assert today["height"] / in_the_end["height"] == pytest.approx(2 / 3, abs=0.02)

    await page.get_by_role("link", name="Dead letters", exact=True).click()
    await page.locator("summary").click()
    assert f"/v1/agencies/{{id}} 400 failed HTTP 400 ({MARKUP})" in await words(page, "details")
    await page.get_by_role("link", name="Suburbs").click()
    await page.get_by_role("searchbox").fill("manly")
    await page.get_by_role("button").click()
    await page.wait_for_url("**q=manly")
    assert await page.locator("td:first-child").all_inner_texts() == ["Manly NSW 2095"]

    rig.next_day()
    await rig.run(domain_api_key="key_" + "0" * 32)
    await page.set_viewport_size({"width": 375, "height": 700})
    await page.goto(url)
    assert await page.title() == "ARI needs you · ARI"
    assert await words(page, ".concern b") == "Domain refuses ARI's credentials"
    assert await page.evaluate("document.documentElement.scrollWidth") == 375
    assert complaints == []
    assert all(address.startswith(url) for address in fetched)


async def test_every_route_answers_and_none_changes_anything(rig, dashboard, monkeypatch):
    monkeypatch.setattr(pages, "PAGE_SIZE", 2)
    http = await rig.enter(aiohttp.ClientSession(await dashboard()))

    async def get(path, status=200, method="GET", **options):
        async with http.request(method, path, **options) as reply:
            assert reply.status == status
            return await reply.text()

    assert "<h1>Ready for data</h1>" in await get("/")
    await rig.list_suburbs(BONDI)
    assert "have not been built yet" in await get("/", 503)
    await busy_day(rig)
    before = len(await rig.envelopes())

    for path in ("/", "/suburbs", "/overrides", "/dead-letters", "/permit-jobs", "/alerts"):
        assert "<script" not in await get(path)
        await get(path, 405, "POST")
    first, second = await get("/suburbs"), await get("/suburbs?page=2")
    assert ("Manly" in first, "Next" in first) == (False, True)
    assert ("Manly" in second, "Next" in second) == (True, False)
    for page in (3, 99_999_999):
        assert (await get(f"/suburbs?page={page}")).partition("<main>")[2] in second
    for asked in ("Manly 2095", "2095, manly nsw", "manly-nsw-2095"):
        assert "<td>Manly" in await get("/suburbs", params={"q": asked})
    assert "No suburb matches" in await get("/suburbs", params={"q": "Manly 2026"})
    assert "<script" not in await get("/suburbs", params={"q": f"'\"\0%{MARKUP}"})
    for page in ("0", "two", "9" * 30):
        await get(f"/suburbs?page={page}", 400)
    await get("/", 421, headers={"Host": "elsewhere.example"})
    assert len(await rig.envelopes()) == before


async def test_a_port_in_use_stops_nothing_and_is_taken_once_free(rig, webhook):
    await rig.start_sandbox()
    rival = socket.create_server(("127.0.0.1", 0))
    port = rival.getsockname()[1]

    async def is_listening():
        try:
            _, writer = await asyncio.open_connection("127.0.0.1", port)
        except OSError:
            return False
        writer.close()
        return True

    async with rig.up(*services.SERVICES, monitor_port=port):
        await rig.until("select from agents having count(*) = 9")
        rival.close()
        await eventually(is_listening)
        async with aiohttp.request("GET", f"http://127.0.0.1:{port}/metrics") as reply:
            assert 'ari_service_replicas{service="quota"} 1.0' in await reply.text()
    assert webhook.texts == []


async def test_monitor_is_not_ready_until_it_has_its_port(rig):
    with socket.create_server(("127.0.0.1", 0)) as rival:
        context = await rig.enter(rig.session(monitor_port=rival.getsockname()[1]))
        server = WebServer(context, Detector(context))
        context.resources.push_async_callback(server.close)
        server.stepped_at = 1
        await server.listen()
        assert not server.is_ready
    await server.listen()
    assert server.is_ready
