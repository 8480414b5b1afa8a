"""A stand-in for Accela Citizen Access, as strict as the strictest agencies."""

import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any
from urllib.parse import urlencode

from aiohttp import web

from ari_sandbox.portals import accela_pages as pages
from ari_sandbox.portals.accela_pages import CRITERION, GRID, NAME
from ari_sandbox.portals.county import Permit
from ari_sandbox.portals.portal import Portal, Sessions, html, posted, redirect
from ari_sandbox.replies import json_reply

PAGE = 10
SECTION_PAGE = 5
CAP = 100


@dataclass
class Visit:
    """What the server remembers of one visitor: one search, and one record."""

    secret: str = field(default_factory=lambda: secrets.token_hex(16))
    view_state: str = ""
    found: list[int] = field(default_factory=list)
    page: int = 0
    export_ordered: bool = False
    record: Permit | None = None
    inspections_shown: int = 0

    @property
    def hidden(self) -> dict[str, str]:
        return {
            "__VIEWSTATE": self.view_state,
            "__VIEWSTATEGENERATOR": "A9414CD7",
            "__VIEWSTATEENCRYPTED": "",
            "ACA_CS_FIELD": self.secret,
        }

    def advance(self) -> dict[str, str]:
        self.view_state = secrets.token_urlsafe(24) + "+/="
        return self.hidden

    @property
    def next_target(self) -> str:
        return f"{GRID}$ctl13$ctl{14 + self.page % 2}"


class Refused(Exception):
    """Sends the visitor to Error.aspx."""


Page = Callable[[web.Request, Visit], Awaitable[web.Response]]


@dataclass(kw_only=True, eq=False)
class AccelaPortal(Portal):
    """`export` offers "Download results", which stops after `export_limit` rows.

    Without `counter` the grid has no total. With `hard_cap` it has no page past the hundredth
    row. Without `date_fields` the form has no dates.
    """

    agency: str = "SANDBOX"
    module: str = "Building"
    export: bool = True
    export_limit: int | None = None
    counter: bool = True
    hard_cap: bool = False
    date_fields: bool = True
    _visits: Sessions[Visit] = field(
        default_factory=lambda: Sessions("ACA_SS_STORE", "ACA_CS_KEY", ".ASPXANONYMOUS"), init=False
    )

    @property
    def catalog_entry(self) -> dict[str, Any]:
        base_url = f"{self.url}/{self.agency}"
        return {
            "vendor": "accela",
            "base_url": base_url,
            "agency": self.agency,
            "module": self.module,
        }

    def pages(self) -> list[web.RouteDef]:
        served: list[tuple[str, str, Page]] = [
            ("GET", "Cap/CapHome.aspx", self._home),
            ("POST", "Cap/CapHome.aspx", self._home_postback),
            ("GET", "Cap/CapDetail.aspx", self._detail),
            ("POST", "Cap/CapDetail.aspx", self._inspections),
            ("POST", "Cap/CapDetail.aspx/{method}", self._page_method),
            ("GET", "Export2CSV.ashx", self._download),
            ("GET", "Error.aspx", self._error),
        ]
        return [web.route(m, f"/{self.agency}/{path}", self._visited(p)) for m, path, p in served]

    def _visited(self, page: Page) -> Callable[[web.Request], Awaitable[web.Response]]:
        async def handle(request: web.Request) -> web.Response:
            known = self._visits.of(request)
            visit = known or Visit()
            if request.method == "POST" and not _from_this_site(request):
                return html(pages.error("Potential cross-site request forgery attacks."))
            try:
                reply = await page(request, visit)
            except Refused:
                reply = redirect(f"/{self.agency}/Error.aspx?ErrorId={secrets.token_hex(4)}")
            if not known:
                self._visits.start(visit, reply)
            return reply

        return handle

    async def _error(self, request: web.Request, visit: Visit) -> web.Response:
        return html(pages.error("We are experiencing technical difficulties.") + pages.NO_RESULTS)

    async def _home(self, request: web.Request, visit: Visit) -> web.Response:
        if request.query.get("module") != self.module:
            return html(pages.error("Invalid Module param value"))
        return self._search_page(request, visit, "")

    def _search_page(self, request: web.Request, visit: Visit, results: str) -> web.Response:
        action = f"./CapHome.aspx?{request.query_string}"
        return html(pages.frame(action, visit.advance(), pages.search_form(self._dates) + results))

    @property
    def _dates(self) -> dict[str, str]:
        """The last two years, filled in for a visitor who may not notice."""
        last = max(self.clock().date(), self.county.last_day)
        days = {"txtGSStartDate": last - timedelta(730), "txtGSEndDate": last}
        return {name: pages.written(day) for name, day in days.items() if self.date_fields}

    async def _home_postback(self, request: web.Request, visit: Visit) -> web.Response:
        form = await _postback(request, visit)
        target = form.get("__EVENTTARGET")
        if target == NAME + "btnNewSearch":
            visit.found, visit.page, visit.export_ordered = self._search(form)[::-1], 0, False
            if len(visit.found) == 1 and not (only := self.county.permit(visit.found[0])).draft:
                return redirect(self._link(only))
        elif target == visit.next_target and self._has_more(visit):
            visit.page += 1
        elif target == pages.EXPORT and self.export and visit.found:
            visit.export_ordered = True
        else:
            raise Refused
        grid = self._grid(visit) if visit.found else pages.NO_RESULTS
        return self._search_page(request, visit, grid)

    def _search(self, form: dict[str, str]) -> list[int]:
        names = (*pages.TEXT_CRITERIA, *pages.LIST_CRITERIA, *self._dates)
        if any(CRITERION + name not in form for name in names):
            raise Refused
        if any(form[CRITERION + name] not in menu for name, menu in pages.LIST_CRITERIA.items()):
            raise Refused
        asked = {name: form[CRITERION + name] for name in names}
        first = _day(asked.get("txtGSStartDate")) or date.min
        last = _day(asked.get("txtGSEndDate")) or date.max
        if number := asked["txtGSPermitNumber"]:
            permit = self.county.by_number(number.upper())
            found = [permit.serial] if permit else []
        elif parcel := asked["txtGSParcelNo"]:
            found = self.county.serials_on(parcel)
        elif street := asked["txtGSStreetName"]:
            found = self.county.serials_at(asked["txtGSNumber$ChildControl0"], street)
        else:
            return self.county.serials_between(first, last)
        return [serial for serial in found if first <= self.county.permit(serial).opened <= last]

    def _has_more(self, visit: Visit) -> bool:
        shown = (visit.page + 1) * PAGE
        return shown < len(visit.found) and not (self.hard_cap and shown >= CAP)

    def _grid(self, visit: Visit) -> str:
        start = visit.page * PAGE
        permits = [self.county.permit(serial) for serial in visit.found[start : start + PAGE]]
        cap = (start // CAP + 1) * CAP
        total = f"{cap}+" if len(visit.found) > cap else len(visit.found)
        counter = f"Showing {start + 1}-{start + len(permits)} of {total}" if self.counter else ""
        more = visit.next_target if self._has_more(visit) else None
        return pages.grid(((p, self._link(p)) for p in permits), counter, self.export, more)

    def _link(self, permit: Permit) -> str:
        key = {f"capID{place}": part for place, part in enumerate(pages.cap_id(permit), 1)}
        query = {"Module": self.module, "TabName": self.module, **key, "agencyCode": self.agency}
        return f"/{self.agency}/Cap/CapDetail.aspx?{urlencode(query)}&IsToShowInspection="

    async def _download(self, request: web.Request, visit: Visit) -> web.Response:
        if not visit.export_ordered:
            return html("An error occurred while exporting the records.")
        permits = map(self.county.permit, visit.found[: self.export_limit])
        return web.Response(text=pages.export(permits), content_type="text/csv")

    async def _detail(self, request: web.Request, visit: Visit) -> web.Response:
        permit = self._record(request)
        if not permit or permit.draft or permit.number in self.broken:
            raise Refused
        visit.record = permit
        content = pages.detail(permit, self.module)
        return html(pages.frame(self._link(permit), visit.advance(), content))

    def _record(self, request: web.Request) -> Permit | None:
        query = request.query
        if "altId" in query:
            return self.county.by_number(query["altId"])
        key = tuple(query.get(f"capID{place}", "") for place in "123")
        try:
            permit = self.county.find(int(key[2], 16))
        except ValueError:
            return None
        ours = (query.get("agencyCode"), query.get("Module")) == (self.agency, self.module)
        return permit if permit and ours and pages.cap_id(permit) == key else None

    async def _inspections(self, request: web.Request, visit: Visit) -> web.Response:
        form = await _postback(request, visit)
        target = form.get("__EVENTTARGET", "")
        starts = {pages.REFRESH_INSPECTIONS: 0, pages.MORE_INSPECTIONS: visit.inspections_shown}
        panel = NAME + "InspectionList$inspectionUpdatePanel"
        if not (
            visit.record
            and target in starts
            and request.headers.get("X-MicrosoftAjax") == "Delta=true"
            and form.get("ctl00$ScriptManager1") == f"{panel}|{target}"
            and form.get(NAME + "addForDetailPage$collection") == "rdoExistCollection"
        ):
            raise Refused
        every = visit.record.inspections
        end = visit.inspections_shown = starts[target] + SECTION_PAGE
        content = pages.inspections(every[starts[target] : end], len(every), end < len(every))
        hidden = (("hiddenField", name, value) for name, value in visit.advance().items())
        update = ("updatePanel", panel.replace("$", "_"), content)
        return web.Response(text=pages.delta(update, *hidden))

    async def _page_method(self, request: web.Request, visit: Visit) -> web.Response:
        asked = await request.json() if request.content_type == "application/json" else {}
        permit = visit.record if asked.get("moduleName") == self.module else None
        content = self._section(request.match_info["method"], asked, permit) if permit else None
        if content is None:
            return json_reply({"Message": "There was an error processing the request."}, 500)
        return json_reply({"d": content})

    def _section(self, method: str, asked: dict[str, str], permit: Permit) -> str | None:
        if method == "GetBuildCapTree" and "isShowAll" in asked:
            return pages.tree([permit, *filter(None, map(self.county.by_number, permit.related))])
        if method == "GetProcessingData" and asked.get("agencyCode") == self.agency:
            return pages.workflow(permit)
        paid = method == "DisplayFeePaid" and asked.items() >= pages.RECEIPTS.items()
        if not (paid or method == "DisplayFeeNoPaid"):
            return None
        fees, number = [fee for fee in permit.fees if fee.paid == paid], int(asked["pageNum"])
        end = number * SECTION_PAGE
        return pages.fees(
            permit, fees[end - SECTION_PAGE : end], number + 1 if fees[end:] else None
        )


def _from_this_site(request: web.Request) -> bool:
    origin = f"{request.scheme}://{request.headers.get('Host')}"
    referer = request.headers.get("Referer", "")
    return request.headers.get("Origin") == origin and referer.startswith(origin + "/")


async def _postback(request: web.Request, visit: Visit) -> dict[str, str]:
    """The form, if it has this visitor's newest state and no button or unticked box."""
    form = await posted(request)
    unsent = any(name.endswith("btnHelp") or "$CB_" in name for name in form)
    if unsent or not visit.view_state or not form.items() >= visit.hidden.items():
        raise Refused
    return form


def _day(written: str | None) -> date | None:
    if not written:
        return None
    try:
        month, day, year = map(int, written.split("/"))
        return date(year, month, day)
    except ValueError:
        raise Refused from None
