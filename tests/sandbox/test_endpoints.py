from datetime import UTC, date, datetime

import pytest

from ari_sandbox.domain import World

LOCATE = "/v1/addressLocators?searchLevel=Suburb&state=NSW"
EVERYTHING = {"listingStatusFilter": "liveAndArchived", "pageSize": 200}


def ids(reply):
    return [item["id"] for item in reply.json()]


def find(api, place, extra="", **params):
    return api.get("/v1/agencies", params={"q": f"suburbId:{place.id} {extra}"} | params)


async def test_a_suburb_leads_to_its_agencies_and_their_rosters(api, world):
    [location] = (await api.get(f"{LOCATE}&suburb=Coogee&postcode=2034")).json()
    suburb = location["ids"][0]
    found = (await api.get("/v1/agencies", params={"q": f"suburbId:{suburb['id']}"})).json()
    detail = (await api.get(f"/v1/agencies/{found[0]['id']}")).json()

    assert suburb == {"level": "Suburb", "id": world.suburb("Coogee", "NSW", "2034").id}
    assert [agency["inSuburb"] for agency in found] == [True] * 10 + [False] * 2
    assert {agency["querySuburb"] for agency in found} == {"Coogee"}
    assert len(detail["agents"]) == 10


@pytest.mark.parametrize(
    ("mode", "status", "body"),
    [("empty_array", 200, b"[]"), ("empty_body", 200, b""), ("not_found", 404, None)],
)
async def test_an_unknown_suburb_is_answered_as_chosen(api, sandbox, mode, status, body):
    sandbox.world.unknown_suburbs.add("Atlantis")
    sandbox.unknown_suburb = mode
    reply = await api.get(f"{LOCATE}&suburb=ATLANTIS")
    assert reply.status_code == status
    assert body in (None, reply.content)


@pytest.mark.parametrize(
    ("path", "status"),
    [
        (f"{LOCATE}&suburb=Darwin&postcode=800", 400),
        (LOCATE, 400),
        ("/v1/agencies?q=suburbId:bondi-nsw-2026", 400),
        ("/v1/agencies?q=postcode:2026", 400),
        ("/v1/agencies/{id}/listings?dateUpdatedSince=yesterday", 400),
        ("/v1/agencies/{id}/listings?listingStatusFilter=sold", 400),
        ("/v1/agencies/7", 404),
        ("/v1/agencies/7/listings", 404),
        ("/v1/agents/{id}", 404),
        ("/v2/anything", 404),
    ],
)
async def test_a_bad_request_gets_the_standard_error_body(api, agency, path, status):
    reply = await api.get(path.format(id=agency.id))
    assert reply.status_code == reply.json()["status"] == status


async def test_an_unknown_suburb_id_has_no_agencies(api):
    assert (await api.get("/v1/agencies?q=suburbId:7")).json() == []


async def test_pages_are_cut_to_the_maximum_without_complaint(api, sandbox, bondi):
    sandbox.max_page_size = 5
    pages = [await find(api, bondi, pageNumber=number, pageSize=100) for number in range(5)]
    assert [len(page.json()) for page in pages] == [5, 5, 5, 2, 0]
    assert ids(pages[0]) == ids(pages[1])
    assert {page.headers["X-Total-Count"] for page in pages} == {"12"}


async def test_the_total_count_can_be_withheld(api, sandbox, bondi):
    sandbox.send_total_count = False
    assert "X-Total-Count" not in (await find(api, bondi)).headers


async def test_account_type_alone_lists_every_open_agency(api, world, agency):
    world.suburb("Manly", "NSW", "2095")
    world.close_agency(agency.id)
    reply = await api.get("/v1/agencies?q=accountType:residential&pageSize=100")
    assert len(set(ids(reply))) == int(reply.headers["X-Total-Count"]) == 29


@pytest.mark.parametrize(("mode", "status"), [("not_found", 404), ("archived", 200)])
async def test_a_closed_agency_leaves_the_searches(api, sandbox, search, agency, mode, status):
    sandbox.closed_agency = mode
    sandbox.world.close_agency(agency.id)
    assert (await api.get(f"/v1/agencies/{agency.id}")).status_code == status
    assert agency.id not in ids(await find(api, agency.place))
    assert agency.id in ids(await find(api, agency.place, "in:all"))
    assert (await search("Sold", advertiserIds=[agency.id])).json() == []


async def test_moves_departures_and_renames_show_in_the_next_reply(api, world, bondi):
    old, new = bondi.agencies[:2]
    mover, leaver = old.agents[1:3]
    world.move_agent(mover.id, new.id)
    world.remove_agent(leaver.id)
    mover.last_name = "Renamed"

    assert len((await api.get(f"/v1/agencies/{old.id}")).json()["agents"]) == 8
    assert (await api.get(f"/v1/agencies/{new.id}")).json()["agents"][-1]["id"] == mover.id
    assert (await api.get(f"/v1/agents/{leaver.id}")).status_code == 404
    moved = (await api.get(f"/v1/agents/{mover.id}")).json()
    assert (moved["agencyId"], moved["lastName"]) == (new.id, "Renamed")


async def test_listings_are_live_unless_the_archive_is_asked_for(api, agency):
    live = await api.get(f"/v1/agencies/{agency.id}/listings")
    everything = await api.get(f"/v1/agencies/{agency.id}/listings", params=EVERYTHING)
    profile = (await api.get(f"/v1/agencies/{agency.id}")).json()["profile"]
    assert len(live.json()) == profile["numberForSale"] + profile["numberForRent"] == 9
    assert len(everything.json()) == 30


async def test_a_new_sale_is_the_only_change_since_the_day_began(api, world, agency):
    contacts = [agent.id for agent in agency.agents[:2]]
    world.add_sale(agency.id, contacts, price=1_234_000, sold_on=date(2026, 2, 20))
    since = {"dateUpdatedSince": datetime(2026, 3, 2, tzinfo=UTC).isoformat()}
    [sale] = (await api.get(f"/v1/agencies/{agency.id}/listings", params=EVERYTHING | since)).json()
    assert sale["advertiserIdentifiers"]["contactIds"] == contacts
    assert sale["saleDetails"]["soldDetails"]["soldPrice"] == 1_234_000
    assert sale["saleDetails"]["soldDetails"]["soldDate"].startswith("2026-02-20")


@pytest.mark.parametrize("listing_type", ["Sale", "Sold", "Rent"])
async def test_listing_search_finds_every_local_agency(search, bondi, listing_type):
    results = (await search(listing_type)).json()
    listings = [one for result in results for one in result.get("listings") or [result["listing"]]]
    advertisers = {listing["advertiser"]["id"] for listing in listings}
    assert advertisers == {agency.id for agency in bondi.agencies} | {0}
    assert {listing["listingType"] for listing in listings} == {listing_type}


async def test_listing_search_sorts_and_widens(search):
    newest = await search("Sold", sort={"sortKey": "SoldDate", "direction": "Descending"})
    around = {"state": "NSW", "suburb": "Bondi", "postCode": "2026"}
    wider = await search("Sold", locations=[around | {"includeSurroundingSuburbs": True}])
    dates = [result["listing"]["soldData"]["soldDate"] for result in newest.json()]
    assert dates == sorted(dates, reverse=True)
    assert int(wider.headers["X-Total-Count"]) > len(dates)


@pytest.mark.parametrize("criteria", [{"locations": []}, {"listedSince": "soon"}, {"sort": 1}])
async def test_listing_search_refuses_bad_criteria(search, criteria):
    assert (await search("Sold", **criteria)).status_code == 400


@pytest.mark.parametrize("world", [World(listings_per_agency=220)])
async def test_listing_search_reaches_only_the_first_thousand(search):
    last, beyond = await search("Sold", pageNumber=5), await search("Sold", pageNumber=6)
    assert len(last.json()) == 200
    assert int(last.headers["X-Total-Count"]) > 1_000
    assert beyond.status_code == 400
