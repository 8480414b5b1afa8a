"""Finds an EnerGov permit, fetches its record and sections, and puts them together."""

from collections.abc import Sequence
from itertools import count
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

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
from ari_permits.portals.config import Portal
from ari_permits.portals.errors import Blocked, BrokenRecord, ErrorPage, UnknownPage
from ari_permits.portals.session import Session
from ari_permits.portals.trace import RawPage
from ari_permits.portals.values import check_number, filled_from, zone_called
from ari_permits.vendors.energov import records
from ari_permits.vendors.energov.api import Api, Site, read_reply, read_section
from ari_permits.vendors.energov.records import Row
from ari_permits.vendors.energov.searching import Search

Section = Literal["contacts", "inspections"]

WITHHELD = "Shown only after a login"

_PERMITS_IN_RECORDS = 1
_SECTION_PAGING = {"PageSize": 100, "SortField": "", "IsSortedInAscendingOrder": True}
_SECTIONS: dict[Section, dict[str, Any]] = {
    "contacts": {},
    "inspections": {"IsExistingInspection": True, "IsOptionalInspection": False, "IsFailed": False},
}


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    sections: frozenset[Section] = frozenset(_SECTIONS)
    time_zone: str = ""
    page_size: Annotated[int, Meta(ge=1, le=500)] = 100


class EnerGov(Adapter):
    searches = frozenset({ByParcel, ByNumber, ByAddress, ByDates})

    def __init__(self, portal: Portal) -> None:
        super().__init__(portal)
        self._options = self.read_options(Options)
        self._site = Site.at(portal.base_url)
        self._zone = zone_called(self._options.time_zone)

    async def search(self, session: Session, query: Query) -> Listing:
        api, size = Api(self._site, session), self._options.page_size
        return await Search(api, self._site, self.portal.parcel_format, size).run(query)

    async def fetch(self, session: Session, hit: Permit) -> None:
        # A record's times are UTC. Without the zone, only its row in a list has the local days.
        key = hit.key if hit.key and self._zone else await self._list(session, hit)
        api, record = Api(self._site, session), {"EntityId": key, "ModuleId": _PERMITS_IN_RECORDS}
        try:
            await _fetch_record(api, record)
        except ErrorPage:
            # The record is to blame only if searching works, and the record then fails again.
            record["EntityId"] = await self._list(session, hit)
            try:
                await _fetch_record(api, record)
            except ErrorPage as error:
                raise BrokenRecord(f"record {hit.number}: {error}") from None
        for section in sorted(self._options.sections):
            await _fetch_section(api, section, record)

    def extract(self, hit: Permit, pages: Sequence[RawPage]) -> Permit:
        if not (details := _named("detail", pages)):
            raise UnknownPage("the record's own page is missing")
        permit = records.read_record(details[-1], self._site, self._zone)
        check_number(hit, permit)
        for raw in _named("list", pages):
            for row in records.read_results(raw, self._site).permits:
                if row.key == permit.key:
                    permit = filled_from(row, permit)
        for section in _SECTIONS:
            permit = self._with_section(permit, section, _named(section, pages))
        return replace(filled_from(hit, permit), number=hit.number)

    async def _list(self, session: Session, hit: Permit) -> str:
        """Search for the permit, and give its key."""
        found = (await self.search(session, ByNumber(hit.number))).permits
        if not (key := found[0].key if found else hit.key):
            raise BrokenRecord(f"the portal has no record {hit.number}")
        return key

    def _with_section(self, permit: Permit, section: Section, pages: list[RawPage]) -> Permit:
        try:
            rows = _rows_of(section, pages)
        except Blocked:
            return replace(permit, fields=permit.fields | {section.title(): WITHHELD})
        if section == "contacts":
            return records.with_contacts(permit, rows)
        inspections = tuple(records.read_inspection(row, self._zone) for row in rows)
        return replace(permit, inspections=inspections)


async def _fetch_record(api: Api, record: Row) -> None:
    raw = await api.post("detail", "permits/permitdetail", record)
    try:
        read_reply(raw, Row)
    except Blocked as error:  # Its row is public, so this is no refusal of ARI.
        raise BrokenRecord(str(error)) from None


async def _fetch_section(api: Api, section: Section, record: Row) -> None:
    previous = None
    for number in count(1):
        body = record | _SECTION_PAGING | _SECTIONS[section] | {"PageNumber": number}
        raw = await api.post(section, f"entity/{section}/search/search", body)
        try:
            page = read_section(raw, Row)
        except Blocked:
            return  # `extract` notes that it is withheld.
        if raw == previous:
            raise UnknownPage(f"the portal repeats a page of {section}")
        if number >= (page.page_count or 0):
            return
        previous = raw


def _rows_of(section: Section, pages: list[RawPage]) -> list[Row]:
    replies = [read_section(raw, Row) for raw in pages]
    rows = [row for reply in replies for row in reply.result or ()]
    total = max((reply.total_found or 0 for reply in replies), default=0)
    if len(rows) < total:
        raise UnknownPage(f"the portal counts {total} {section} but showed {len(rows)}")
    return rows


def _named(name: str, pages: Sequence[RawPage]) -> list[RawPage]:
    return [page for page in pages if page.name == name]
