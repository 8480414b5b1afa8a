"""Domain's endpoints. Each method spends one token, and raises `Unsuccessful` if that fails."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version
from typing import Any, Generic, TypeVar

from msgspec import structs

from ari_common.model.events.work import Call
from ari_common.model.profiles import Listing
from ari_common.runtime.http import Client
from ari_common.runtime.outcomes import Outcome, Unsuccessful
from ari_common.runtime.service import Context
from ari_common.runtime.tracing import span
from ari_common.runtime.worker import Job
from ari_common.secrets import redact
from ari_sources.domain import bodies, verdicts
from ari_sources.domain.calls import SuburbArgs
from ari_sources.domain.credentials import ScopeRefused, credentials_from
from ari_sources.domain.transport import exchange
from ari_sources.domain.verdicts import Reply

T = TypeVar("T")

PAGE_SIZE = 100
LISTINGS_PAGE_SIZE = 200
SEARCH_REACH = 1000

_LOCATOR = "/v1/addressLocators"
_LISTINGS = "/v1/agencies/{id}/listings"
_LISTING_SEARCH = "/v1/listings/residential/_search"
_HAS_WORKED = """select exists (
    select from runs join calls on run = id
    where rtrim(settings ->> 'domain_api_url', '/') = $1 and budget = 'domain' and verdict = 'ok'
)"""
_SCOPES = {
    _LOCATOR: "api_addresslocators_read",
    _LISTINGS: "api_listings_read",
    _LISTING_SEARCH: "api_listings_read",
}


@dataclass(frozen=True)
class Answered(Generic[T]):
    value: T
    call: Call
    reply: Reply

    @property
    def total(self) -> int | None:
        return self.reply.count("x-total-count")


class Domain:
    def __init__(self, context: Context) -> None:
        settings = context.settings
        self._url = settings.domain_api_url.rstrip("/")
        self._clock = context.clock
        self._database = context.database
        self._has_worked = False
        self._credentials = credentials_from(settings, context.clock)
        self._http = Client(
            settings.domain_timeout,
            headers={"accept": "application/json", "user-agent": f"ari/{version('ari')}"},
        )
        context.resources.push_async_callback(self._http.aclose)

    async def locate(self, job: Job, suburb: SuburbArgs) -> Answered[int | None]:
        query = {"searchLevel": "Suburb", "suburb": suburb.name, "state": suburb.state}
        query |= {"postcode": suburb.postcode} if suburb.postcode else {}
        try:
            return await self._call(job, _LOCATOR, bodies.suburb_id, params=query)
        except Unsuccessful as unsuccessful:
            if (call := unsuccessful.outcome.call) and call.verdict == "exhausted":
                raise Unsuccessful(verdicts.locator_spent(call, job.issued.dies_at)) from None
            raise

    async def agencies(
        self, job: Job, search: str, page: int, page_size: int = PAGE_SIZE
    ) -> Answered[bodies.Results[bodies.AgencyHit]]:
        query = {"q": search, "pageNumber": page, "pageSize": page_size}
        return await self._call(job, "/v1/agencies", bodies.agency_hits, params=query)

    async def search_listings(
        self, job: Job, suburb: SuburbArgs, listing_type: str, page: int
    ) -> Answered[bodies.Results[bodies.ListingHit]]:
        place = {"state": suburb.state, "suburb": suburb.name, "includeSurroundingSuburbs": False}
        place |= {"postCode": suburb.postcode} if suburb.postcode else {}
        search: dict[str, Any] = {"listingType": listing_type, "locations": [place]}
        search |= {"pageNumber": page, "pageSize": PAGE_SIZE}
        if listing_type == "Sold":
            search["sort"] = {"sortKey": "SoldDate", "direction": "Descending"}
        return await self._call(job, _LISTING_SEARCH, bodies.listing_hits, json=search)

    async def agency(self, job: Job, id: int) -> Answered[bodies.Agency]:
        return await self._call(job, "/v1/agencies/{id}", lambda body: bodies.agency(body, id), id)

    async def agent(self, job: Job, id: int) -> Answered[bodies.Agent]:
        return await self._call(job, "/v1/agents/{id}", lambda body: bodies.agent(body, id), id)

    async def listings(
        self, job: Job, agency: int, page: int, since: datetime | None, *, live: bool = False
    ) -> Answered[bodies.Results[Listing]]:
        query = {"listingStatusFilter": "live" if live else "liveAndArchived", "pageNumber": page}
        query |= {"pageSize": LISTINGS_PAGE_SIZE}
        query |= {"dateUpdatedSince": f"{since:%Y-%m-%dT%H:%M:%SZ}"} if since else {}
        return await self._call(job, _LISTINGS, bodies.listings, agency, params=query)

    async def _call(
        self, job: Job, endpoint: str, read: Callable[[Any], T], id: int = 0, **request: Any
    ) -> Answered[T]:
        reply, call = await self._send(job, endpoint, id, request)
        if reply.status == 404 and not await self._address_has_worked():
            # Taken at its word, a mistyped address would close every agency.
            reason = "HTTP 404, and no call to this ARI_DOMAIN_API_URL has worked yet"
            raise Unsuccessful(verdicts.unreadable(call, reason))
        if not 200 <= reply.status < 300:
            outcome = verdicts.failure(reply, call, self._clock())
            raise (ScopeRefused if reply.status == 403 else Unsuccessful)(outcome)
        try:
            value = read(reply.json())
        except bodies.Unreadable as problem:
            raise Unsuccessful(verdicts.unreadable(call, str(problem))) from None
        self._has_worked = True
        return Answered(value, call, reply)

    async def _address_has_worked(self) -> bool:
        if not self._has_worked:
            async with self._database.connection() as connection:
                self._has_worked |= await connection.fetchval(_HAS_WORKED, redact(self._url))
        return self._has_worked

    async def _send(
        self, job: Job, endpoint: str, id: int, request: dict[str, Any]
    ) -> tuple[Reply, Call]:
        scope = _SCOPES.get(endpoint, "api_agencies_read")
        headers = await self._credentials.headers(self._http, scope)
        method, url = "POST" if "json" in request else "GET", self._url + endpoint.format(id=id)
        lost = Call(endpoint=endpoint, verdict="trouble")
        job.check()
        with span(f"{method} {endpoint}") as traced:
            reply = await exchange(self._http, lost, method, url, headers=headers, **request)
            traced.set_attribute("http.response.status_code", reply.status)
        # The locator belongs to another package, whose count says nothing of ours.
        remaining = None if endpoint == _LOCATOR else reply.count("x-quota-perday-remaining")
        call = Call(endpoint=endpoint, verdict="ok", status=reply.status, remaining=remaining)
        if self._credentials.worth_renewing(scope, headers, reply.status):
            call = structs.replace(call, verdict="refused")
            raise Unsuccessful(Outcome("blocked", call, "the OAuth token had expired"))
        return reply, call
