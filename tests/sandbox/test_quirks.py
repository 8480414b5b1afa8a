import re

import pytest

from ari_sandbox.domain import World

ROSTER_QUIRKS = [
    r'"mobile":""',
    r'"mobile":null',
    r'"commercialSale":\{\}',
    r'"isActiveProfilePage":"False"',
    r'"photo":"http://[^"]*noAgentPhoto',
    r'"profileText":"<p>[^"]*\\r\\n',
    r'"firstName":"\w+ "',
    r'"firstName":"\w+ \(\w+\)"',
    r'"lastName":"[\u0370-\uffff]+"',
    r'"isHideSoldLeasedListings":true',
]
LISTING_QUIRKS = [
    r'"soldDate":"[\d-]+"',
    r'"soldDate":"[\d-]+T[\d:]+"',
    r'"soldDate":"[\d-]+T[\d:.]+Z"',
    r'"soldAction":"withdrawn"',
    r'"displayPrice":"[^"]*\$[^"]*","canDisplayPrice":false',
    r'"street":"","displayType":"suburbOnly"',
    r'"stateAbbreviation":"nsw"',
    r'"contactIds":\[\d+,\d+\]',
]
SEARCH_QUIRKS = ['"type":"Project"', '"type":"Private"', '"suburb":"BONDI"', '"<b></b><br />']


def missing(patterns, text):
    return [pattern for pattern in patterns if not re.search(pattern, text)]


@pytest.mark.parametrize("world", [World(agents_per_agency=600)])
async def test_a_large_roster_has_every_quirk(api, sandbox, agency):
    sandbox.access_level = "full"
    assert missing(ROSTER_QUIRKS, (await api.get(f"/v1/agencies/{agency.id}")).text) == []


@pytest.mark.parametrize("world", [World(listings_per_agency=200)])
async def test_many_listings_have_every_quirk(api, search, agency):
    path = f"/v1/agencies/{agency.id}/listings?listingStatusFilter=liveAndArchived&pageSize=200"
    assert missing(LISTING_QUIRKS, (await api.get(path)).text) == []
    assert missing(SEARCH_QUIRKS, (await search("Sale")).text) == []
    assert any(one.sold_on and one.sold_on < one.listed_on for one in agency.listings)


async def test_a_hidden_price_is_never_sent(api, world, agency):
    sale = world.add_sale(agency.id, [], price=1_234_567)
    sale.hides_price = True
    path = f"/v1/agencies/{agency.id}/listings?listingStatusFilter=liveAndArchived&pageSize=200"
    text = (await api.get(path)).text
    assert str(sale.id) in text
    assert "1234567" not in text.replace(",", "")


async def test_a_get_with_a_content_type_is_paid_for_and_empty(api, sandbox):
    reply = await api.get("/v1/me", headers={"Content-Type": "application/json"})
    assert (reply.status_code, reply.content, sandbox.used()) == (200, b"", 1)
