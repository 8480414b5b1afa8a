"""Finds an Accela record, fetches all its parts, and puts them together."""

from collections.abc import Sequence
from itertools import count
from urllib.parse import urlencode

from msgspec.structs import replace

from ari_common.model.permits.addresses import Address
from ari_common.model.permits.records import Permit
from ari_permits.portals.adapter import (
    Adapter,
    ByAddress,
    ByDates,
    ByNumber,
    ByParcel,
    Listing,
    Query,
)
from ari_permits.portals.address_search import search_address
from ari_permits.portals.config import Portal
from ari_permits.portals.errors import BrokenRecord, ErrorPage, UnknownPage
from ari_permits.portals.session import Session
from ari_permits.portals.trace import RawPage
from ari_permits.portals.values import check_number, filled_from, same_number
from ari_permits.vendors.accela import sections
from ari_permits.vendors.accela.detail import is_detail, read_detail
from ari_permits.vendors.accela.results import read_results
from ari_permits.vendors.accela.searching import Options, Search
from ari_permits.vendors.accela.webforms import MAIN, Form, next_link, read_page

_INSPECTIONS = MAIN + "InspectionList$"
_PARTIAL = {"x-microsoftajax": "Delta=true", "x-requested-with": "XMLHttpRequest"}


class Accela(Adapter):
    searches = frozenset({ByParcel, ByNumber, ByAddress, ByDates})

    def __init__(self, portal: Portal) -> None:
        super().__init__(portal)
        self._options = self.read_options(Options)
        self._agency = portal.agency or portal.base_url.rstrip("/").rpartition("/")[2]

    async def search(self, session: Session, query: Query) -> Listing:
        search = Search(self.portal, self._options, session)

        async def ask(address: Address) -> Listing:
            listing = await search.near(address)
            located = [await self._located(session, hit) for hit in listing.permits]
            return replace(listing, permits=tuple(located))

        if isinstance(query, ByAddress):
            return await search_address(query.address, ask)
        return await search.run(query)

    async def fetch(self, session: Session, hit: Permit) -> None:
        raw = await self._open_record(session, hit)
        if raw is None:
            return
        page = read_page(raw)
        check_number(hit, read_detail(page, raw.url))
        form, wanted = Form.of(page, raw.url), self._options.sections
        if "inspections" in wanted and page.css_first("[id$=inspectionUpdatePanel]"):
            await _fetch_inspections(session, form)
        if "fees" in wanted and page.css_first("[id^=divFeeList]"):
            receipts = sections.receipt_options(raw.body)
            await self._fetch_fees(session, form, "fees-due", "DisplayFeeNoPaid", {})
            await self._fetch_fees(session, form, "fees-paid", "DisplayFeePaid", receipts)
        if "related" in wanted:
            await self._call(session, form, "related", "GetBuildCapTree", isShowAll="false")
        if "workflow" in wanted:
            agency = self._agency
            await self._call(session, form, "workflow", "GetProcessingData", agencyCode=agency)

    def extract(self, hit: Permit, pages: Sequence[RawPage]) -> Permit:
        for raw in sections.named("list", pages):
            for row in read_results(read_page(raw), raw.url).permits:
                if same_number(row.number, hit.number):
                    hit = replace(filled_from(hit, row), number=hit.number)
        if not (details := sections.named("detail", pages)):
            if hit.has_detail:
                raise UnknownPage("the record's own page is missing")
            return hit
        permit = read_detail(read_page(details[-1]), details[-1].url)
        check_number(hit, permit)
        permit = filled_from(hit, sections.with_sections(permit, pages))
        url = self._url_of(permit.key) if permit.key else None
        return replace(permit, number=hit.number, url=url, detailed=True)

    async def _located(self, session: Session, hit: Permit) -> Permit:
        """Where a grid shows no address, the record's own page does."""
        if hit.address or not (hit.has_detail and hit.key):
            return hit
        raw = await session.get("location", self._url_of(hit.key))
        return replace(hit, address=read_detail(read_page(raw), raw.url).address)

    async def _open_record(self, session: Session, hit: Permit) -> RawPage | None:
        """None for an application that was never submitted, and so has no page."""
        try:
            return await self._find_record(session, hit)
        except ErrorPage:
            session.trace.pages.clear()
        # The record is to blame only if searching works, and the record then fails again.
        await Search(self.portal, self._options, session).prove_working()
        session.trace.pages.clear()
        try:
            return await self._find_record(session, hit)
        except ErrorPage as error:
            raise BrokenRecord(f"record {hit.number}: {error}") from None

    async def _find_record(self, session: Session, hit: Permit) -> RawPage | None:
        if hit.key:
            return await _open(session, self._url_of(hit.key))
        if self._options.detail_by_number:
            return await _open(session, self._detail_url(altId=hit.number))
        found = (await self.search(session, ByNumber(hit.number))).permits
        if not found:
            raise BrokenRecord(f"the portal has no record {hit.number}")
        if is_detail(read_page(session.trace.pages[-1])):
            only_result = session.trace.pages.pop()
            return session.keep("detail", only_result.url, only_result.body)
        if found[0].has_detail and found[0].key:
            return await _open(session, self._url_of(found[0].key))
        return None

    def _url_of(self, key: str) -> str:
        parts = {f"capID{place}": part for place, part in enumerate(key.split("-"), 1)}
        return self._detail_url(**parts, agencyCode=self._agency, IsToShowInspection="")

    def _detail_url(self, **record: str) -> str:
        query = {"Module": self.portal.module, "TabName": self.portal.module, **record}
        return self.portal.url(f"Cap/CapDetail.aspx?{urlencode(query)}")

    async def _fetch_fees(
        self, session: Session, form: Form, name: str, method: str, arguments: dict[str, str]
    ) -> None:
        previous = None
        for number in count(1):
            raw = await self._call(session, form, name, method, pageNum=str(number), **arguments)
            if raw == previous:
                raise UnknownPage("the portal repeats a page of fees")
            if not next_link(sections.read_fragment(raw)):
                return
            previous = raw

    async def _call(
        self, session: Session, form: Form, name: str, method: str, **arguments: str
    ) -> RawPage:
        """Page methods name no record: they answer for the one that the session opened last."""
        url = self.portal.url(f"Cap/CapDetail.aspx/{method}")
        body = {"moduleName": self.portal.module, **arguments}
        return await session.post(name, url, form.headers, json=body)


async def _open(session: Session, url: str) -> RawPage:
    raw = await session.get("detail", url)
    read_page(raw)
    return raw


async def _fetch_inspections(session: Session, form: Form) -> None:
    """Until this is asked, the page says that there are none, whether or not there are."""
    target: str | None = _INSPECTIONS + "btnRefreshGridView"
    seen = 0
    while target:
        fields = form.postback(target) | {
            "__ASYNCPOST": "true",
            "ctl00$ScriptManager1": f"{_INSPECTIONS}inspectionUpdatePanel|{target}",
            MAIN + "addForDetailPage$collection": "rdoExistCollection",
        }
        raw = await session.post("inspections", form.action, form.headers | _PARTIAL, data=fields)
        page = sections.read_inspections(raw)
        seen += len(page.rows)
        form = form.changed(page.fields)
        target = page.next_target if page.rows and seen < page.total else None
