"""ASP.NET's postbacks, and the pages with which Accela refuses them."""

import re
from collections.abc import Mapping
from typing import Self
from urllib.parse import unquote, urljoin, urlsplit

from msgspec import Struct
from selectolax.lexbor import LexborHTMLParser, LexborNode

from ari_permits.portals import markup
from ari_permits.portals.errors import Blocked, ErrorPage, UnknownPage
from ari_permits.portals.trace import RawPage

MAIN = "ctl00$PlaceHolderMain$"
MAIN_ID = "#ctl00_PlaceHolderMain_"

_POSTBACK = re.compile(r"__doPostBack\('([^']+)'")
_DELTA_HEAD = re.compile(r"(\d{1,9})\|(\w+|#)\|([^|]*)\|")
_ERROR_BOXES = f".ACA_Message_Error, {MAIN_ID}systemErrorMessage_lblMessageTitle"


class Form(Struct, frozen=True):
    """A page's state, which the next postback must return whole."""

    page_url: str
    action: str
    fields: dict[str, str]

    @classmethod
    def of(cls, page: LexborHTMLParser, url: str) -> Self:
        for form in page.css("form"):
            if "__VIEWSTATE" in (fields := markup.form_fields(form)):
                return cls(url, resolve(url, markup.attribute(form, "action")), fields)
        raise UnknownPage("the page has no Accela form; check base_url")

    def changed(self, fields: Mapping[str, str]) -> Self:
        return type(self)(self.page_url, self.action, {**self.fields, **fields})

    def postback(self, target: str) -> dict[str, str]:
        return {**self.fields, "__EVENTTARGET": target, "__EVENTARGUMENT": ""}

    @property
    def headers(self) -> dict[str, str]:
        page = urlsplit(self.page_url)
        return {"referer": self.page_url, "origin": f"{page.scheme}://{page.netloc}"}


class Delta(Struct, frozen=True):
    """The reply to a postback that redraws only part of a page."""

    html: str
    fields: dict[str, str]


def read_page(raw: RawPage) -> LexborHTMLParser:
    """Goes by elements, since healthy pages too contain the words of errors."""
    page = markup.parse(raw.body)
    message = next(filter(None, map(markup.text, page.css(_ERROR_BOXES))), "")
    if "Invalid Module param" in raw.body:
        raise UnknownPage("the portal has no such module; check module in the catalog")
    if message or urlsplit(raw.url).path.lower().endswith("/error.aspx"):
        raise ErrorPage(f"the portal shows an error page: {message[:200]}")
    return page


def read_delta(raw: RawPage) -> Delta:
    parts = _split_delta(raw.body)
    if not parts:
        read_page(raw)
        raise UnknownPage("the portal did not answer a postback with a page update")
    for kind, _, content in parts:
        if kind == "pageRedirect" and "login" in unquote(content).lower():
            raise Blocked("login", "the portal asks for a login")
        if kind in ("pageRedirect", "error"):
            raise ErrorPage("the portal answered a postback with an error")
    return Delta(
        "".join(content for kind, _, content in parts if kind == "updatePanel"),
        {name: content for kind, name, content in parts if kind == "hiddenField"},
    )


def postback_target(link: LexborNode | None) -> str | None:
    match = _POSTBACK.search(markup.attribute(link, "href"))
    return match[1] if match else None


def next_link(table: markup.Html) -> LexborNode | None:
    links = table.css(".aca_pagination a, .ACA_Table_Pages a")
    return next((link for link in links if markup.text(link).startswith("Next")), None)


def resolve(url: str, link: str) -> str:
    try:
        return urljoin(url, link)
    except ValueError:
        raise UnknownPage("the page has a malformed link") from None


def _split_delta(body: str) -> list[tuple[str, str, str]]:
    """Repeated `length|type|id|content|`. .NET's lengths count an emoji as two characters."""
    parts, at = [], 0
    while head := _DELTA_HEAD.match(body, at):
        length = int(head[1])
        units = body[head.end() : head.end() + length].encode("utf-16-le", "replace")
        content = units[: 2 * length].decode("utf-16-le", "replace")
        parts.append((head[2], head[3], content))
        at = head.end() + len(content) + 1
        if body[at - 1 : at] != "|":
            return []
    return [] if body[at:].strip() else parts
