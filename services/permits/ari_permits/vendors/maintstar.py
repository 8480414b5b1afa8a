"""MaintStar: one anonymous JSON search. No address for a record's detail is known."""

from collections.abc import Sequence
from typing import Any, TypeVar
from urllib.parse import urlencode

import msgspec
from msgspec import Struct, field

from ari_common.model.permits.addresses import Address
from ari_common.model.permits.records import Permit
from ari_common.text import one_line
from ari_permits.portals.adapter import Adapter, ByAddress, ByNumber, Listing, Query
from ari_permits.portals.address_search import as_text, search_address
from ari_permits.portals.config import Portal
from ari_permits.portals.errors import Blocked, BrokenRecord, UnknownPage, Unsearchable
from ari_permits.portals.session import Session
from ari_permits.portals.trace import RawPage
from ari_permits.portals.values import distinct, read_permit, same_number
from ari_sources.permits.values import flattened

PAGE = 100

_HEADERS = {"x-mst": "portal"}
_WITHHELD = "(Confidential)"

Shape = TypeVar("Shape")


class Options(Struct, forbid_unknown_fields=True):
    pass


class _Page(Struct):
    data: list[dict[str, Any]]


class _SearchSettings(Struct, rename="camel"):
    disable_anonymous_search: bool | None = None


class _Settings(Struct, rename="camel"):
    search: _SearchSettings = field(default_factory=_SearchSettings)
    portal_disabled: bool | None = None


class MaintStar(Adapter):
    searches = frozenset({ByNumber, ByAddress})

    def __init__(self, portal: Portal) -> None:
        super().__init__(portal)
        self.read_options(Options)

    async def search(self, session: Session, query: Query) -> Listing:
        """The portal matches any part of a text, so "12 Oak St" also finds 112 Oak St."""
        if isinstance(query, ByNumber):
            found = await self._find(session, query.number.strip())
            return Listing(permits=tuple(p for p in found if same_number(p.number, query.number)))
        if not isinstance(query, ByAddress):
            raise Unsearchable("MaintStar is searched by number or address alone")

        async def ask(address: Address) -> Listing:
            return Listing(permits=await self._find(session, as_text(address)))

        return await search_address(query.address, ask)

    async def fetch(self, session: Session, hit: Permit) -> None:
        await self._find(session, hit.number)

    def extract(self, hit: Permit, pages: Sequence[RawPage]) -> Permit:
        for raw in pages:
            for permit in read_rows(raw) if raw.name == "list" else ():
                if same_number(permit.number, hit.number):
                    return permit
        if not hit.has_detail:
            return hit
        raise BrokenRecord(f"the portal has no record {hit.number}")

    async def _find(self, session: Session, text: str) -> tuple[Permit, ...]:
        """The reply's total is always -1, so only a short page marks the end."""
        if not text:
            raise Unsearchable("there is nothing to search for")
        found: list[Permit] = []
        while True:
            query = urlencode({"query": text, "skip": len(found), "take": PAGE, "status": "both"})
            url = self.portal.url(f"api/Public/Record/Search?{query}")
            rows = read_rows(await session.get("list", url, _HEADERS))
            if len(rows) >= PAGE and rows == found[-len(rows) :]:
                raise UnknownPage("the portal repeats a page")
            found += rows
            if len(rows) < PAGE:
                break
        if not found:
            await self._check_open(session)
        return distinct(found)

    async def _check_open(self, session: Session) -> None:
        """A portal that is closed to visitors must not pass for one without permits."""
        raw = await session.get("settings", self.portal.url("mvc/Public/Configuration/portal"))
        settings = _decode(raw, _Settings)
        if settings.portal_disabled or settings.search.disable_anonymous_search:
            raise Blocked("login", "the portal does not let visitors search")


def read_rows(raw: RawPage) -> list[Permit]:
    return [_permit(dict(flattened(row))) for row in _decode(raw, _Page).data]


def _decode(raw: RawPage, shape: type[Shape]) -> Shape:
    try:
        return msgspec.json.decode(raw.body, type=shape)
    except (msgspec.DecodeError, RecursionError):
        raise UnknownPage("the reply is not MaintStar's; check base_url") from None


def _permit(row: dict[str, str]) -> Permit:
    shown = [
        ("Record Number", row.pop("number", "") or row.get("projectNumber", "")),
        (row.pop("datePrefix", "") or "dateVal", row.pop("dateVal", "")),
        ("File Date", row.pop("createdDate", "")),
        *((name, value) for name, value in row.items() if value != _WITHHELD),
    ]
    return read_permit(shown, key=one_line(row.get("id", "")) or None, has_detail=False)
