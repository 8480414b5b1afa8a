"""Domain's data endpoints. A request that gets here has been admitted and charged."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import msgspec
from aiohttp import web

from ari_sandbox.domain import agency_replies, listing_replies, search
from ari_sandbox.domain.access import key_of
from ari_sandbox.domain.model import Agency, Listing
from ari_sandbox.domain.options import Options
from ari_sandbox.domain.paging import Page
from ari_sandbox.domain.world import World
from ari_sandbox.replies import Json, json_reply

SEARCH_REACH = 1_000

_ID = "{id:[0-9]{1,18}}"


@dataclass
class Endpoints:
    world: World
    options: Options

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/v1/me", self.me),
            web.get("/v1/addressLocators", self.locate),
            web.get("/v1/agencies", self.search_agencies),
            web.get(f"/v1/agencies/{_ID}", self.agency),
            web.get(f"/v1/agencies/{_ID}/listings", self.agency_listings),
            web.get(f"/v1/agents/{_ID}", self.agent),
            web.post("/v1/listings/residential/_search", self.search_listings),
        ]

    async def me(self, request: web.Request) -> web.Response:
        client_id = key_of(request) or self.options.client_id
        return json_reply({"authenticated": True, "clientId": client_id})

    async def locate(self, request: web.Request) -> web.Response:
        query = request.query
        name, state = query.get("suburb", "").strip(), query.get("state", "").strip()
        postcode = query.get("postcode")
        if query.get("searchLevel") != "Suburb" or not name or not state:
            raise web.HTTPBadRequest(text="searchLevel=Suburb, suburb and state are required")
        if postcode and not re.fullmatch("[0-9]{4}", postcode):
            raise web.HTTPBadRequest(text="postcode must be four digits")
        if self.world.has_suburb(name):
            return json_reply([agency_replies.location(self.world.suburb(name, state, postcode))])
        if self.options.unknown_suburb == "not_found":
            raise web.HTTPNotFound(text="No such suburb")
        return web.Response() if self.options.unknown_suburb == "empty_body" else json_reply([])

    async def search_agencies(self, request: web.Request) -> web.Response:
        with _bad_request():
            hits, total = search.find_agencies(self.world, request.query.get("q", ""))
        if request.method == "HEAD":
            return web.Response(status=204, headers=self._count_header(total))
        page = Page.of_query(request.query, self.options.max_page_size)
        summaries = [agency_replies.agency_summary(*hit) for hit in page.cut(hits)]
        return json_reply(summaries, headers=self._count_header(total))

    async def agency(self, request: web.Request) -> web.Response:
        agency = self._answering_agency(int(request.match_info["id"]))
        return json_reply(agency_replies.agency_detail(agency, self.options.access_level))

    async def agent(self, request: web.Request) -> web.Response:
        try:
            agent = self.world.agent(int(request.match_info["id"]))
        except KeyError:
            raise web.HTTPNotFound(text="No such agent") from None
        self._answering_agency(agent.agency_id)
        return json_reply(agency_replies.agent_detail(agent, self.options.access_level))

    async def agency_listings(self, request: web.Request) -> web.Response:
        listings = self._answering_agency(int(request.match_info["id"])).listings
        status = request.query.get("listingStatusFilter", "live")
        if status not in ("live", "liveAndArchived"):
            raise web.HTTPBadRequest(text="listingStatusFilter must be live or liveAndArchived")
        if status == "live":
            listings = [listing for listing in listings if listing.is_live]
        if "dateUpdatedSince" in request.query:
            with _bad_request():
                since = search.moment(request.query["dateUpdatedSince"])
            listings = [listing for listing in listings if listing.updated_at >= since]
        page = Page.of_query(request.query, self.options.max_listing_page_size)
        level = self.options.access_level
        replies = [listing_replies.agency_listing(one, level) for one in page.cut(listings)]
        return json_reply(replies, headers=self._count_header(len(listings)))

    async def search_listings(self, request: web.Request) -> web.Response:
        with _bad_request():
            criteria = msgspec.json.decode(await request.read(), type=search.Criteria)
            found = search.find_listings(self.world, criteria)
        largest = self.options.max_listing_page_size
        page = Page.asked(criteria.page_number, criteria.page_size, largest)
        if page.start >= SEARCH_REACH:
            raise web.HTTPBadRequest(text=f"Cannot page beyond {SEARCH_REACH} records")
        headers = self._count_header(len(found)) | {
            "X-Pagination-PageNumber": str(page.number),
            "X-Pagination-PageSize": str(page.size),
        }
        results = [self._search_result(listing) for listing in page.cut(found[:SEARCH_REACH])]
        return json_reply(results, headers=headers)

    def _search_result(self, listing: Listing) -> Json:
        agency = self.world.agency(listing.agency_id) if listing.agency_id else None
        agents = []
        for agent_id in listing.agent_ids:
            with suppress(KeyError):
                agents.append(self.world.agent(agent_id))
        return listing_replies.search_result(listing, agency, agents)

    def _answering_agency(self, agency_id: int) -> Agency:
        with suppress(KeyError):
            agency = self.world.agency(agency_id)
            if not agency.closed or self.options.closed_agency == "archived":
                return agency
        raise web.HTTPNotFound(text="No such agency")

    def _count_header(self, total: int) -> dict[str, str]:
        return {"X-Total-Count": str(total)} if self.options.send_total_count else {}


@contextmanager
def _bad_request() -> Iterator[None]:
    try:
        yield
    except (ValueError, msgspec.DecodeError) as error:
        raise web.HTTPBadRequest(text=str(error)) from error
