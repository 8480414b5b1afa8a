"""One Accela search: the form, then the export or the grid's pages."""

import asyncio
import time
from contextlib import suppress
from datetime import date
from typing import Literal
from urllib.parse import urlencode

from msgspec import Struct
from msgspec.structs import replace

from ari_common.errors import AriError
from ari_common.model.permits.addresses import Address, standard_direction
from ari_common.model.permits.records import Permit
from ari_permits.portals import markup
from ari_permits.portals.adapter import ByDates, ByNumber, ByParcel, Listing, Query
from ari_permits.portals.address_search import house_number
from ari_permits.portals.config import Portal
from ari_permits.portals.errors import ErrorPage, TimedOut, Transient, UnknownPage, Unsearchable
from ari_permits.portals.session import Session
from ari_permits.portals.trace import RawPage
from ari_permits.portals.values import distinct, same_number
from ari_permits.vendors.accela.export import export_rows
from ari_permits.vendors.accela.results import Results, of_agency, read_results
from ari_permits.vendors.accela.webforms import MAIN, Form, read_page

Section = Literal["inspections", "fees", "related", "workflow"]

_CRITERION = MAIN + "generalSearchForm$"
_FROM, _TO = "txtGSStartDate", "txtGSEndDate"
_DIRECTION = "ddlGSDirection"
_UNUSED_NUMBER = "ARI-NO-SUCH-RECORD"
_GATEWAY_TIMEOUTS = (504, 524)


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    export: bool = True
    detail_by_number: bool = False
    earliest_date: date | None = None
    sections: frozenset[Section] = frozenset({"inspections", "fees", "related"})


def reconciles(grid: Results, rows: list[Permit]) -> bool:
    """Whether an export has all that the grid shows and counts. Exports repeat a few rows."""
    numbers = {row.number for row in rows}
    if grid.total is None or not numbers >= {hit.number for hit in grid.permits}:
        return False
    # Exactly 100 rows for "100+" may be an export that stops at the cap.
    return len(numbers) > grid.total if grid.capped else len(numbers) <= grid.total <= len(rows)


class Search:
    _form: Form

    def __init__(self, portal: Portal, options: Options, session: Session) -> None:
        self._portal = portal
        self._options = options
        self._session = session

    async def run(self, query: Query) -> Listing:
        first = await self._submit(self._criteria(query))
        if isinstance(query, ByDates):
            return await self._window(query, first)
        listing = await self._page_to_the_end(first)
        if isinstance(query, ByNumber):
            exact = tuple(hit for hit in listing.permits if same_number(hit.number, query.number))
            return replace(listing, permits=exact)
        return listing

    async def near(self, address: Address) -> Listing:
        """With no suffix, since an agency's list may have several spellings of one, or none."""
        house = house_number(address)
        criteria = {
            "txtGSNumber$ChildControl0": house,
            "txtGSNumber$ChildControl1": house,
            "txtGSStreetName": address.street,
        }
        return await self._page_to_the_end(await self._submit(criteria, address.direction))

    async def prove_working(self) -> None:
        """Search for nothing. A portal that is down shows its error page for that too."""
        await self.run(ByNumber(_UNUSED_NUMBER))

    def _criteria(self, query: Query) -> dict[str, str]:
        match query:
            case ByParcel(parcel):
                return {"txtGSParcelNo": self._portal.parcel_format.write(parcel)}
            case ByNumber(number) if number.strip():
                return {"txtGSPermitNumber": number.strip()}
            case ByDates(first, last) if first <= last:
                return {_FROM: _written(first), _TO: _written(last)}
        raise Unsearchable("there is nothing to search for")

    async def _submit(self, criteria: dict[str, str], direction: str = "") -> Results:
        query = urlencode({"module": self._portal.module, "TabName": self._portal.module})
        raw = await self._session.get("form", self._portal.url(f"Cap/CapHome.aspx?{query}"))
        page = read_page(raw)
        form = Form.of(page, raw.url)
        offered = {name.removeprefix(_CRITERION) for name in form.fields if _CRITERION in name}
        if not offered:
            raise UnknownPage("the page has no search form")
        # A portal ignores a field that its form lacks, and would answer with the wrong records.
        if absent := sorted(criteria.keys() - offered):
            raise Unsearchable(f"the portal's search form has no field {absent[0]}")
        # The dates come filled in, and would hide older permits.
        earliest = self._options.earliest_date
        dates = {_FROM: _written(earliest)} if earliest else {_FROM: "", _TO: ""}
        side = {
            _DIRECTION: markup.offered(page, _CRITERION + _DIRECTION, direction, standard_direction)
        }
        chosen = {_CRITERION + k: v for k, v in (dates | side | criteria).items() if k in offered}
        self._form = form.changed(chosen)
        return await self._results(MAIN + "btnNewSearch")

    async def _window(self, query: ByDates, first: Results) -> Listing:
        if first.next_target and (rows := await self._export(first)):
            return replace(_listing(first, rows), complete=True, exported=True)
        if first.next_target and (first.capped or first.total is None) and not query.to_the_end:
            return _listing(first, of_agency([first], self._portal.agency))
        return await self._page_to_the_end(first)

    async def _export(self, grid: Results) -> list[Permit]:
        """Nothing if the portal has no export, or none that can be trusted."""
        if not (self._options.export and grid.export_target):
            return []
        # An export does not say whose each record is.
        if len(of_agency([grid], self._portal.agency)) < len(grid.permits):
            return []
        # A long window times out, and a refused export is a sentence where the table should be.
        with suppress(TimedOut, ErrorPage, UnknownPage, AriError):
            order = await self._post_back("export-order", grid.export_target)
            self._form = Form.of(read_page(order), order.url)
            rows = await asyncio.to_thread(export_rows, await self._download())
            return rows if reconciles(grid, rows) else []
        return []

    async def _download(self) -> str:
        url = self._portal.url(f"Export2CSV.ashx?flag={time.time_ns()}")  # Only defeats caches.
        try:
            return (await self._session.get("export", url, self._form.headers)).body
        except Transient as error:
            if error.status in _GATEWAY_TIMEOUTS:
                raise TimedOut(str(error)) from None
            raise

    async def _page_to_the_end(self, page: Results) -> Listing:
        pages = [page]
        while page.next_target:
            page = await self._results(page.next_target)
            if not page.permits or page.permits == pages[-1].permits:
                raise Transient("the portal did not turn the page")
            pages.append(page)
        shown = sum(len(page.permits) for page in pages)
        if not page.capped and shown < (page.total or 0):
            raise Transient(f"the portal counts {page.total} records but showed {shown}")
        return _listing(page, of_agency(pages, self._portal.agency))

    async def _results(self, target: str) -> Results:
        raw = await self._post_back("list", target)
        page = read_page(raw)
        results = read_results(page, raw.url)
        if results.next_target:
            self._form = Form.of(page, raw.url)
        return results

    async def _post_back(self, name: str, target: str) -> RawPage:
        form = self._form
        return await self._session.post(name, form.action, form.headers, data=form.postback(target))


def _listing(page: Results, rows: list[Permit]) -> Listing:
    complete = not (page.capped or page.next_target)
    permits = distinct(rows)
    return Listing(permits=permits, total=page.total, capped=page.capped, complete=complete)


def _written(day: date) -> str:
    return f"{day.month:02}/{day.day:02}/{day.year:04}"
