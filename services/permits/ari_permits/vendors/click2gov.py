"""CentralSquare's Click2Gov: plain forms, guarded by a token that lasts for the session."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from operator import gt
from urllib.parse import urlencode

from msgspec import Struct
from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode

from ari_common.model.permits.addresses import Address, standard_direction
from ari_common.model.permits.records import Contractor, Permit
from ari_permits.portals import markup
from ari_permits.portals.adapter import Adapter, ByAddress, ByNumber, ByParcel, Listing, Query
from ari_permits.portals.address_search import house_number, search_address
from ari_permits.portals.config import ParcelFormat, Portal
from ari_permits.portals.errors import BrokenRecord, ErrorPage, UnknownPage, Unsearchable
from ari_permits.portals.session import Session
from ari_permits.portals.trace import RawPage
from ari_permits.portals.values import distinct, filled_from, read_permit
from ari_sources.permits.values import with_contractors

_TOKEN = "OWASP_CSRFTOKEN"
_HOUSE, _DIRECTION, _STREET = "parcel.streetNumber", "parcel.streetDirection", "parcel.streetName"
_NUMBER = re.compile(r"(\d\d) ?- ?(\d{1,8})")
_NOTHING_FOUND = ("No results returned", "No matching application found")


class Options(Struct, forbid_unknown_fields=True):
    pass


class Click2Gov(Adapter):
    searches = frozenset({ByParcel, ByNumber, ByAddress})

    def __init__(self, portal: Portal) -> None:
        super().__init__(portal)
        self.read_options(Options)
        self._url = portal.url("selectpermit.html")

    async def search(self, session: Session, query: Query) -> Listing:
        forms = await self._forms(session)

        async def ask(address: Address) -> Listing:
            return await self._submit(session, "list", _address_form(forms, address))

        if isinstance(query, ByAddress):
            return await search_address(query.address, ask)
        listing = await self._submit(session, "list", self._filled(forms, query))
        if isinstance(query, ByNumber):
            asked = full_number(query.number)
            return replace(listing, permits=tuple(p for p in listing.permits if p.number == asked))
        return listing

    async def fetch(self, session: Session, hit: Permit) -> None:
        forms = await self._forms(session)
        fields = self._filled(forms, ByNumber(hit.number))
        try:
            await self._submit(session, "detail", fields)
        except ErrorPage:
            # The record is to blame only if searching works, and the record then fails again.
            await self._submit(session, "check", self._filled(forms, ByNumber("00-0")))
            try:
                await self._submit(session, "detail", fields)
            except ErrorPage as error:
                raise BrokenRecord(f"record {hit.number}: {error}") from None

    def extract(self, hit: Permit, pages: Sequence[RawPage]) -> Permit:
        if not pages:
            raise UnknownPage("the record's own page is missing")
        for permit in read_answer(pages[-1].body).permits:
            if permit.detailed and permit.number == full_number(hit.number):
                return filled_from(hit, permit)
        raise BrokenRecord(f"the portal does not show record {hit.number}")

    async def _forms(self, session: Session) -> LexborHTMLParser:
        raw = await session.get("form", f"{self._url}?{urlencode({'initialSearchView': 'true'})}")
        page = _read_page(raw.body)
        if not (token := read_token(page)):
            raise UnknownPage("the page has no Click2Gov form; check base_url")
        session.conceal(token)
        return page

    async def _submit(self, session: Session, name: str, fields: dict[str, str]) -> Listing:
        raw = await session.post(name, self._url, {"referer": self._url}, data=fields)
        return read_answer(raw.body)

    def _filled(self, forms: LexborHTMLParser, query: Query) -> dict[str, str]:
        match query:
            case ByNumber(number):
                year, serial = full_number(number).split("-")
                chosen = {"permit.appYear": year, "permit.appNumber": serial, "finish": "Continue"}
                return _form(forms, "is0") | chosen
            case ByParcel(parcel):
                chosen = _segments(parcel, self.portal.parcel_format, read_segments(forms))
                return _form(forms, "is2") | chosen | {"target1": "Continue"}
        raise Unsearchable("Click2Gov has no search by date")


def full_number(number: str) -> str:
    """As lists write it. A record's own page has `00 - 2397` for `00-00002397`."""
    if not (match := _NUMBER.fullmatch(number.strip())):
        raise Unsearchable(f"{number!r} is not a Click2Gov number, such as 24-00001234")
    return f"{match[1]}-{match[2]:0>8}"


def read_token(page: LexborHTMLParser) -> str:
    return markup.attribute(page.css_first(f"input[name={_TOKEN}]"), "value")


def read_segments(forms: LexborHTMLParser) -> dict[str, int]:
    """The parcel form's fields and their widths, which differ from city to city."""
    return _widths(forms, '#is2 input[name^="parcel.parcelNumber"]')


def read_answer(body: str) -> Listing:
    page = _read_page(body)
    if markup.text_at(page, "title").endswith("Status Detail"):
        return Listing(permits=(_detail(page),))
    if (table := page.css_first("table.jTable")) and (hits := distinct(_hits(table))):
        return Listing(permits=hits)
    alert = markup.text_at(page, ".alert-danger")
    if any(words in alert for words in _NOTHING_FOUND):
        return Listing(total=0)
    raise UnknownPage(f"the search gave no records, and no notice that there are none. {alert}")


def _read_page(body: str) -> LexborHTMLParser:
    page = markup.parse(body)
    apology = "unexpected error has occurred" in body.lower() and not page.css_first(
        "table.jTable, .form-control-static"
    )
    if apology or markup.text_at(page, "title") == "Error Occurred":
        raise ErrorPage(f"the portal shows an error page: {markup.text(page.body)[:200]}")
    return page


def _form(forms: LexborHTMLParser, panel: str) -> dict[str, str]:
    if not (form := forms.css_first(f"#{panel} form")):
        raise Unsearchable("the portal does not offer this search")
    return markup.form_fields(form)


def _address_form(forms: LexborHTMLParser, address: Address) -> dict[str, str]:
    """The suffix stays empty, since a city's list may lack the ones that its records have."""
    fields, number = _form(forms, "is1"), house_number(address)
    widths = _widths(forms, "#is1 input")
    if len(number) > widths.get(_HOUSE, len(number)):
        raise Unsearchable(f"the portal's form has no room for the house number {number}")
    return fields | {
        _HOUSE: number,
        _DIRECTION: markup.offered(forms, _DIRECTION, address.direction, standard_direction),
        _STREET: address.street[: widths.get(_STREET)],  # It is matched by its beginning.
        "parcel.streetSuffix": "",
        "target1": "Continue",
    }


def _widths(forms: LexborHTMLParser, selector: str) -> dict[str, int]:
    return {
        markup.attribute(box, "name"): int(width)
        for box in forms.css(selector)
        if re.fullmatch(r"[1-9]\d?", width := markup.attribute(box, "maxlength"))
    }


def _segments(parcel: str, rules: ParcelFormat, widths: dict[str, int]) -> dict[str, str]:
    """Some cities' last boxes are for a house number and a unit, and may stay empty."""
    if not widths:
        raise Unsearchable("the portal has no search by parcel")
    try:
        parts = replace(rules, segments=rules.segments or tuple(widths.values())).split(parcel)
    except Unsearchable as error:
        raise Unsearchable(f"{error}; check parcel_format.segments") from None
    room = list(widths.values())
    if len(parts) > len(room) or any(map(gt, map(len, parts), room)):
        raise Unsearchable(f"the portal's parcel boxes hold {room} characters; check parcel_format")
    return dict(zip_longest(widths, parts, fillvalue=""))


def _hits(table: LexborNode) -> Iterator[Permit]:
    """A permit has a row for each name on it, and nothing tells an owner's from a builder's."""
    labels = [markup.text(cell) for cell in table.css("thead th")]
    for row in table.css("tbody > tr"):
        yield _numbered(read_permit(zip(labels, map(markup.text, markup.cells(row)), strict=False)))


def _detail(page: LexborHTMLParser) -> Permit:
    shown = {
        markup.text(label).strip("*: "): markup.text(value)
        for label in page.css("label")
        if (box := markup.following(label)) and (value := box.css_first(".form-control-static"))
    }
    builder = shown.pop("General Contractor", "")
    permit = _numbered(read_permit(shown.items(), detailed=True))
    return with_contractors(permit, [Contractor(name=builder)] if builder else [])


def _numbered(permit: Permit) -> Permit:
    if not _NUMBER.fullmatch(permit.number):
        raise UnknownPage("a record's number has an unknown form")
    return replace(permit, number=full_number(permit.number))
