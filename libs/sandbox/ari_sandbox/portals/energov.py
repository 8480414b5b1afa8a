"""A stand-in for Tyler EnerGov."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from aiohttp import web

from ari_sandbox.portals import energov_replies as replies
from ari_sandbox.portals.county import Permit
from ari_sandbox.portals.portal import Portal
from ari_sandbox.replies import Json, json_reply

ROOT = "/apps/selfservice"
OWN_TENANT = "Home"

Call = Callable[[Json], Json]


@dataclass(kw_only=True, eq=False)
class EnerGovPortal(Portal):
    """A search by address or by part of a number reads every permit, so keep the county small.

    Only the first `cap` results of a search can be reached. `other_tenants` share the site, and
    have no permits. `ignored` has the criteria that have no effect, and `closed` the calls that
    want a login: search, detail, contacts or inspections. With `failing`, every search fails.
    """

    cap: int = 10_000
    other_tenants: tuple[str, ...] = ()
    ignored: set[str] = field(default_factory=set)
    closed: set[str] = field(default_factory=set)
    failing: bool = False

    @property
    def catalog_entry(self) -> dict[str, Any]:
        tenant = f"/{OWN_TENANT}" if self.other_tenants else ""
        return {"vendor": "energov", "base_url": f"{self.url}{ROOT}{tenant}"}

    def pages(self) -> list[web.RouteDef]:
        calls: list[tuple[str, str, str, Call]] = [
            ("GET", "criteria", "search/criteria", lambda _: replies.success(replies.TEMPLATE)),
            ("POST", "search", "search/search", self._search),
            ("POST", "detail", "permits/permitdetail", self._detail),
            ("POST", "contacts", "entity/contacts/search/search", self._contacts),
            ("POST", "inspections", "entity/inspections/search/search", self._inspections),
        ]
        return [
            web.get(f"{ROOT}/api/Home/GetTenants", self._list_tenants),
            *(
                web.route(method, f"{ROOT}/api/energov/{path}", self._served(name, call))
                for method, name, path, call in calls
            ),
        ]

    @property
    def _tenants(self) -> list[Json]:
        return [replies.tenant(*it) for it in enumerate((*self.other_tenants, OWN_TENANT), 1)]

    async def _list_tenants(self, request: web.Request) -> web.Response:
        return json_reply(replies.success(self._tenants))

    def _served(self, name: str, call: Call) -> Callable[[web.Request], Awaitable[web.Response]]:
        async def handle(request: web.Request) -> web.Response:
            try:
                tenant = self._tenant_of(request)
                body = await request.json() if request.method == "POST" else {}
                if name in self.closed:
                    return json_reply(replies.failure("Log in to see this.", 412))
                if name == "search" and tenant != OWN_TENANT:
                    return json_reply(replies.results([], 0, 1))
                return json_reply(call(body))
            except (LookupError, TypeError, ValueError):
                return json_reply({"Message": "An error has occurred."}, 500)

        return handle

    def _tenant_of(self, request: web.Request) -> str:
        headers = request.headers
        sent = [headers[name] for name in ("tenantId", "tenantName", "Tyler-TenantUrl")]
        known = [[str(t["TenantID"]), t["TenantName"], t["TenantUrl"]] for t in self._tenants]
        is_json = request.content_type == "application/json"
        _require(sent in known and is_json and headers["Tyler-Tenant-Culture"] == "en-US")
        return sent[2]

    def _search(self, body: Json) -> Json:
        asked = body["PermitCriteria"]
        _require(body.keys() >= replies.TEMPLATE.keys() and asked.keys() >= replies.CRITERIA.keys())
        _require((body["SearchModule"], body["FilterModule"]) == (2, 1))
        _require(asked["PermitTypeId"] == asked["PermitStatusId"] == "none")
        _require(asked["SortBy"] == body["SortBy"] == "PermitNumber.keyword")
        _require(min(asked["PageNumber"], asked["PageSize"]) >= 1)
        size = asked["PageSize"]
        end = asked["PageNumber"] * size
        if self.failing or end > self.cap:  # What the real one says past its cap is unknown.
            return replies.failure()
        found = self._matching(asked | dict.fromkeys(self.ignored))
        rows = [
            replies.row(self.county.permit(s), self.county.city) for s in found[end - size : end]
        ]
        return replies.results(rows, len(found), size)

    def _matching(self, asked: Json) -> list[int]:
        """In the order of their serials, which within a year is that of their numbers."""
        county = self.county
        if parcel := asked["ParcelNumber"]:
            return sorted(county.serials_on(parcel))
        if number := asked["PermitNumber"]:
            whole = county.by_number(number)
            permits = [whole] if whole else county.all_permits()
            return [permit.serial for permit in permits if number in permit.number]
        if address := asked["Address"]:
            words = address.upper().split()
            return [p.serial for p in county.all_permits() if all(w in p.address for w in words)]
        first, last = _day(asked["ApplyDateFrom"]), _day(asked["ApplyDateTo"])
        return sorted(county.serials_between(first or date.min, last or date.max))

    def _detail(self, body: Json) -> Json:
        permit = self._record(body)
        if permit is None or permit.number in self.broken:
            return replies.failure()
        return replies.success(replies.record(permit, self.county.city))

    def _contacts(self, body: Json) -> Json:
        permit = self._record(body)
        return _paged(replies.contacts(permit), body) if permit else replies.failure()

    def _inspections(self, body: Json) -> Json:
        permit = self._record(body)
        _require(body["IsExistingInspection"] and not body["IsOptionalInspection"])
        return _paged(replies.inspections(permit), body) if permit else replies.failure()

    def _record(self, body: Json) -> Permit | None:
        return (
            self.county.find(replies.serial_in(body["EntityId"])) if body["ModuleId"] == 1 else None
        )


def _paged(rows: list[Json], body: Json) -> Json:
    if not rows:
        return replies.success(None) | {"StatusCode": 204}
    size = body["PageSize"]
    end = body["PageNumber"] * size
    counts = {"PageCount": -(-len(rows) // size), "TotalFound": len(rows)}
    return replies.success(rows[end - size : end]) | counts


def _day(written: str | None) -> date | None:
    return date.fromisoformat(written[: written.index("T")]) if written else None


def _require(condition: bool) -> None:
    """The real portal never says what is wrong with a request."""
    if not condition:
        raise ValueError
