"""The manners that every vendor's requests share."""

import asyncio
from datetime import UTC, datetime

import httpx2
import pytest

from ari_common.errors import AriError
from ari_common.runtime.http import LARGEST_REPLY
from ari_common.secrets import Secret
from ari_permits.portals import Blocked, ByNumber, ByParcel, Transient, UnknownPage, markup
from ari_permits.portals.refusals import is_same_site, retry_after
from ari_permits.vendors.accela.webforms import MAIN, Form
from ari_sandbox.faults import Fault
from ari_sandbox.portals import AccelaPortal, County
from tests.core.test_http import serving

QUERY = ByParcel("100000000001")


def paths(site):
    return [call.url.partition("?")[0].rpartition("/")[2] for call in site.requests]


async def test_every_request_waits_its_turn_redirects_and_robots_included(visit):
    visitor = await visit(AccelaPortal())
    seen_at_each_turn = []

    async def pace():
        seen_at_each_turn.append(len(visitor.site.requests))

    await visitor.client.search(visitor.portal, ByNumber(visitor.county.permit(1).number), pace)
    assert paths(visitor.site) == ["robots.txt", "CapHome.aspx", "CapHome.aspx", "CapDetail.aspx"]
    assert seen_at_each_turn == [0, 1, 2, 3]


async def test_searches_at_once_keep_their_own_cookies_and_read_robots_once(visit):
    site = AccelaPortal(robots="User-agent: *\nCrawl-delay: 2.5\n", latency=0.01)
    visitor = await visit(site)
    parcels = [site.county.parcel(index).id for index in (0, 1, 3)]
    listings = await asyncio.gather(*(visitor.search(ByParcel(parcel)) for parcel in parcels))
    assert [{hit.number for hit in listing.permits} for listing in listings] == [
        {permit.number for permit in site.county.by_parcel(parcel)} for parcel in parcels
    ]
    assert site.most_concurrent > 1
    assert paths(site).count("robots.txt") == 1
    assert visitor.client.crawl_delay(visitor.portal) == 2.5


async def test_robots_txt_is_obeyed_and_read_again_after_a_refusal(visit):
    visitor = await visit(AccelaPortal(robots="\ufeffUser-agent: ari\nDisallow: /*/Cap/\n"))
    visitor.site.faults.add(Fault(path="robots", status=503))
    with pytest.raises(Transient):
        await visitor.search(QUERY)
    with pytest.raises(Blocked) as refusal:
        await visitor.search(QUERY)
    assert (refusal.value.cause, set(paths(visitor.site))) == ("robots", {"robots.txt"})
    visitor.site.robots = "User-agent: another\nDisallow: /\n"
    assert (await visitor.search(QUERY)).permits


async def test_a_block_is_named_and_never_tried_again(visit):
    visitor = await visit(AccelaPortal())
    await visitor.search(QUERY)
    causes = {"forbidden": "block", "banned": "block", "challenge": "challenge", "login": "login"}
    for visitor.site.block, cause in causes.items():
        with pytest.raises(Blocked) as refusal:
            await visitor.search(QUERY)
        assert (refusal.value.cause, refusal.value.trace.requests) == (cause, 1)


async def test_a_redirect_is_not_followed_to_another_site_or_for_ever(visit):
    visitor, other = await visit(AccelaPortal()), await visit(AccelaPortal())
    for location, message in (other.site.url, "another site"), ("CapHome.aspx", "circle"):
        visitor.site.faults.clear()
        visitor.site.faults.add(Fault(times=None, status=302, headers={"Location": location}))
        with pytest.raises(UnknownPage, match=message):
            await visitor.search(QUERY)
    assert other.site.requests == []


@pytest.mark.parametrize("location", ["mailto:clerk", "javascript:void(0)", "http://[", "https:x"])
async def test_a_redirect_to_what_is_no_address_is_an_unknown_page(visit, location):
    visitor = await visit(AccelaPortal())
    visitor.site.faults.add(Fault(times=None, status=302, headers={"Location": location}))
    with pytest.raises(UnknownPage):
        await visitor.search(QUERY)


async def test_dropped_slow_and_oversized_replies_fail_clearly(visit):
    visitor = await visit(AccelaPortal())
    visitor.site.faults.add(Fault(path="CapHome", reset=True))
    with pytest.raises(Transient, match="no reply"):
        await visitor.search(QUERY)
    visitor.site.faults.add(Fault(path="CapHome", status=200, body=bytes(LARGEST_REPLY + 1)))
    with pytest.raises(UnknownPage, match="larger than 20,000,000 bytes"):
        await visitor.search(QUERY)
    impatient = await visit(AccelaPortal(), timeout_seconds=0.05)
    impatient.site.faults.add(Fault(gate=asyncio.Event()))
    with pytest.raises(Transient, match="no reply within"):
        await impatient.search(QUERY)


async def test_requests_go_through_the_proxy(visit):
    proxy = await visit(AccelaPortal())  # It answers for whichever site it is asked about.
    visitor = await visit(AccelaPortal(), proxy=Secret(proxy.site.url))
    assert (await visitor.search(QUERY)).permits
    assert visitor.site.requests == []
    assert len(proxy.site.requests) == 3


@pytest.mark.parametrize("scheme", ["http", "https"])
async def test_a_proxy_that_refuses_its_password_is_not_taken_for_the_portal(visit, scheme):
    async with serving(b"HTTP/1.1 407 Proxy Authentication Required\r\n\r\n") as url:
        proxy = Secret(url.removesuffix("/hidden-path"))
        visitor = await visit(AccelaPortal(), proxy=proxy, base_url=url.replace("http", scheme))
        with pytest.raises(AriError, match="ARI_PERMITS_PROXIES"):
            await visitor.search(QUERY)


@pytest.mark.parametrize(
    ("url", "same"),
    [
        ("https://Permits.example.com:443/x", True),
        ("http://permits.example.com/x", False),
        ("https://permits.example.com:8443/x", False),
        ("https://permits.example.com@example.org/", False),
        ("https://[", False),
    ],
)
def test_what_counts_as_the_same_site(url, same):
    assert is_same_site("https://permits.example.com/CITY", url) == same


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("120", 120), ("Thu, 01 Jan 2026 00:01:00 GMT", 60), ("9" * 400, 86_400), ("soon", None)],
)
def test_retry_after(header, seconds):
    assert retry_after(header, datetime(2026, 1, 1, tzinfo=UTC)) == seconds


@pytest.mark.parametrize("omitted", [None, "cookies", "referer", "__VIEWSTATE", "ACA_CS_FIELD"])
async def test_the_stand_in_refuses_a_careless_postback(visit, omitted):
    visitor = await visit(AccelaPortal(county=County(parcels=500_000, permits=100_000)))
    form_url = visitor.portal.url("Cap/CapHome.aspx?module=Building")
    async with httpx2.AsyncClient(follow_redirects=True, trust_env=False) as http:
        form = Form.of(markup.parse((await http.get(form_url)).text), form_url)
        fields, headers = form.postback(MAIN + "btnNewSearch"), form.headers
        fields |= {name: "01/02/2015" for name in fields if name.endswith("Date")}
        fields.pop(omitted, None)
        headers.pop(omitted, None)
        if omitted == "cookies":
            http.cookies.clear()
        reply = await http.post(form_url, data=fields, headers=headers)
    assert ("gdvPermitList" in reply.text) == (omitted is None)
