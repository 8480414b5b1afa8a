"""Experimental: portals, like Palm Beach's ePZB, whose data only their own scripts can ask for.

No reply of such a portal has been captured, so the catalog says what to open and how to read it.
"""

import re
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any, Literal
from urllib.parse import quote

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ari_common.errors import AriError
from ari_common.model.permits.records import Permit
from ari_permits.portals.adapter import Adapter, ByParcel, Listing, Query
from ari_permits.portals.config import Portal
from ari_permits.portals.errors import BrokenRecord, UnknownPage, Unsearchable
from ari_permits.portals.session import Session
from ari_permits.portals.trace import RawPage
from ari_permits.portals.values import distinct, read_permit, same_number
from ari_sources.permits.values import LABELS, flattened, numbered

Part = Literal[
    "number", "type", "status", "opened", "issued", "expires", "address", "parcel", "description",
    "valuation", "owner", "applicant",
]  # fmt: skip


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    parcel_page: str
    data_call: str
    fields: dict[Part, str]
    start_page: str | None = None
    rows: str = ""
    total: str = ""

    def __post_init__(self) -> None:
        if "{parcel}" not in self.parcel_page or not self.data_call or "number" not in self.fields:
            raise ValueError("parcel_page needs {parcel}, data_call a text, and fields a number")


class BrowserPortal(Adapter):
    """A permit's `key` is the parcel that it was found under, as nothing else finds it again."""

    searches = frozenset({ByParcel})

    def __init__(self, portal: Portal) -> None:
        super().__init__(portal)
        self._options = self.read_options(Options)

    async def search(self, session: Session, query: Query) -> Listing:
        if not isinstance(query, ByParcel):
            raise Unsearchable("this portal is searched by parcel alone")
        if not find_spec("playwright"):
            raise AriError("This portal needs a browser. Install ARI with its `browser` extra.")
        from ari_permits.vendors.browser.chromium import Tab

        options = self._options
        parcel = quote(self.portal.parcel_format.write(query.parcel), safe="")
        url = self.portal.url(options.parcel_page.replace("{parcel}", parcel).lstrip("/"))
        start = options.start_page and self.portal.url(options.start_page.lstrip("/"))
        tab = Tab.of(session.shared, self.portal.base_url)
        return self._read(await tab.capture(session, start, url, options.data_call), query.parcel)

    def query_for(self, hit: Permit) -> Query:
        return ByParcel(hit.key or "")

    async def fetch(self, session: Session, hit: Permit) -> None:
        raise Unsearchable("this portal is searched by parcel alone")

    def extract(self, hit: Permit, pages: Sequence[RawPage]) -> Permit:
        for raw in pages:
            for permit in self._read(raw, hit.key).permits if raw.name == "list" else ():
                if same_number(permit.number, hit.number):
                    return permit
        if not hit.has_detail:
            return hit
        raise BrokenRecord(f"the portal has no record {hit.number}")

    def _read(self, raw: RawPage, parcel: str | None) -> Listing:
        try:
            reply = msgspec.json.decode(raw.body)
            rows = msgspec.convert(_at(reply, self._options.rows), list[dict[str, Any]])
            total = _at(reply, self._options.total) if self._options.total else None
            total = msgspec.convert(total, int | None, strict=False)
        except (msgspec.DecodeError, LookupError, TypeError, RecursionError):
            raise UnknownPage("the reply has no list of permits; check rows and total") from None
        permits = distinct(self._permit(row, parcel) for row in rows)
        return Listing(permits=permits, total=total, complete=len(rows) >= (total or 0))

    def _permit(self, row: dict[str, Any], parcel: str | None) -> Permit:
        values = dict(flattened(row))
        if self._options.fields["number"] not in values:
            raise UnknownPage(f"check fields.number; the reply's rows have {', '.join(values)}")
        shown = [
            (LABELS[part][0] if part in LABELS else part.title(), values.pop(name, ""))
            for part, name in self._options.fields.items()
        ]
        permit = read_permit(shown, key=parcel, has_detail=False)
        # Any value that the catalog does not name may be a person's.
        private = permit.people.fields | numbered(values.items())
        return replace(permit, people=replace(permit.people, fields=private))


def _at(reply: Any, path: str) -> Any:
    for step in re.findall(r"[^.]+", path):
        reply = reply[step]
    return reply
