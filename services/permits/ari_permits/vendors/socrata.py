"""A Socrata dataset, through the `/resource/` interface, which needs no token."""

import re
from collections.abc import AsyncGenerator
from contextlib import suppress
from datetime import date, timedelta
from typing import Any
from urllib.parse import quote, urlencode, urljoin

from httpx2 import Response
from msgspec import Struct

from ari_common.errors import AriError
from ari_permits.layers.adapter import Description, LayerAdapter, Page, decode
from ari_permits.layers.conditions import ALL
from ari_permits.layers.mapping import Column, Kind, Row
from ari_permits.portals.config import Portal
from ari_permits.portals.errors import Blocked, Transient, UnknownPage
from ari_permits.portals.session import Session
from ari_permits.portals.trace import RawPage
from ari_sources.files.header import column_key
from ari_sources.permits.values import flattened

PAGE = 2_000
# Rows that come and go shift the offsets, so each page starts this far back in the last.
OVERLAP = 20
TRIES_WHILE_NOT_READY = 3

_WRONG_TOKEN = (
    "ARI_PERMITS_SOCRATA_TOKEN is not an app token that Socrata knows. Copy it again, or unset it."
)
_DATASET = re.compile(r"/([a-z0-9]{4}-[a-z0-9]{4})(\.json|/about_data)?/?$")
_KINDS: dict[str, Kind] = {"calendar_date": "day"}
_KINDS |= dict.fromkeys(["number", "money", "double"], "number")


class Options(Struct, forbid_unknown_fields=True):
    fields: dict[str, str] = {}


class _Column(Struct, rename="camel"):
    field_name: str
    data_type_name: str = ""
    name: str = ""


class _View(Struct):
    columns: list[_Column]


class _Count(Struct):
    total: str | int


class _Error(Struct):
    message: str


class Socrata(LayerAdapter[Description]):
    description = Description
    # They go in the address.
    numbers_a_search = 200

    def __init__(self, portal: Portal) -> None:
        super().__init__(portal)
        self.chosen = self.read_options(Options).fields
        if not (dataset := _DATASET.search(portal.base_url)):
            raise AriError(f"{portal.base_url} must name a dataset, and end like /abcd-1234.")
        self._id = dataset[1]

    async def describe(self, session: Session) -> Description:
        """A row leaves out what is null, so no row shows all the columns."""
        view = decode(await self._get(session, "description", f"/api/views/{self._id}.json"), _View)
        columns = [_column(each) for each in view.columns if not each.field_name.startswith(":")]
        return Description(columns=columns, page_size=PAGE)

    def between(self, layer: Description, column: Column, first: date, last: date) -> str:
        name, end = column.name, last + timedelta(1)
        return f"{name} >= '{first}T00:00:00.000' AND {name} < '{end}T00:00:00.000'"

    async def count(self, session: Session, layer: Description, where: str) -> int:
        page = await self._ask(session, "count", where, select="count(*) AS total")
        match decode(page, list[_Count]):
            case [_Count(total)] if str(total).isdecimal():
                return int(total)
        raise UnknownPage("the reply does not have a count")

    async def pages(
        self, session: Session, layer: Description, where: str, after: int | None
    ) -> AsyncGenerator[Page]:
        """Only a short page marks the end."""
        end, last = after or 0, None
        while True:
            start = max(end - OVERLAP, 0)
            page = await self._ask(session, "rows", where, order=":id", limit=PAGE, offset=start)
            rows = self.rows_of(layer, page)
            new = rows[_next_place(rows, last, end - start) :]
            if len(rows) < PAGE:
                yield Page(new, None)
                return
            if not new:
                raise UnknownPage("the dataset repeats a page")
            end, last = start + len(rows), rows[-1]
            yield Page(new, end)

    async def first_row(
        self, session: Session, layer: Description, where: str, order: str
    ) -> Row | None:
        page = await self._ask(session, "rows", where, order=order, limit=1)
        return next(iter(self.rows_of(layer, page)), None)

    def rows_of(self, layer: Description, page: RawPage) -> list[Row]:
        """A link is its address. Names that begin with a colon are Socrata's own."""
        return [
            {name.removesuffix(".url"): text for name, text in flattened(row) if name[:1] != ":"}
            for row in decode(page, list[dict[str, Any]])
        ]

    async def _ask(self, session: Session, name: str, where: str, **clauses: object) -> RawPage:
        asked = clauses if where == ALL else {"where": where} | clauses
        query = urlencode({f"${k}": v for k, v in asked.items()}, safe="$',:()*", quote_via=quote)
        return await self._get(session, name, f"/resource/{self._id}.json?{query}")

    async def _get(self, session: Session, name: str, path: str) -> RawPage:
        for _ in range(TRIES_WHILE_NOT_READY):
            reply, url, body = await _send(session, urljoin(self.portal.base_url, path))
            if reply.status_code == 200:
                if said := _message(page := session.keep(name, url, body)):
                    raise UnknownPage(f"the dataset answered with an error{said}")
                return page
            if reply.status_code != 202:
                said = _message(session.keep("refusal", url, body))
                raise UnknownPage(f"the dataset answered HTTP {reply.status_code}{said}")
        raise Transient("the dataset is still preparing its answer (HTTP 202)", 202)


async def _send(session: Session, url: str) -> tuple[Response, str, str]:
    if not (token := session.shared.socrata_token):
        return await session.send("GET", url, {})
    if not token.fits_a_header:
        raise AriError(_WRONG_TOKEN)
    session.conceal(token.reveal())
    try:
        return await session.send("GET", url, {"x-app-token": token.reveal()})
    except Blocked:
        # A private dataset gets the same status.
        if any("app_token" in _message(page) for page in session.trace.pages[-1:]):
            raise AriError(_WRONG_TOKEN) from None
        raise


def _next_place(rows: list[Row], last: Row | None, expected: int) -> int:
    """Where the rows begin that follow `last`, which ended the page before."""
    if last is None:
        return expected
    places = [place for place, row in enumerate(rows, 1) if row == last]
    if not places:
        raise Transient("the dataset changed while it was being read")
    return min(places, key=lambda place: abs(place - expected))


def _column(each: _Column) -> Column:
    alias = each.name if column_key(each.name) != column_key(each.field_name) else ""
    return Column(each.field_name, _KINDS.get(each.data_type_name, "text"), alias)


def _message(page: RawPage) -> str:
    with suppress(UnknownPage):
        return f": {decode(page, _Error).message}"
    return ""
