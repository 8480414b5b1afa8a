"""What a search answers: a grid, one record's own page, or a notice that nothing matched."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode

from ari_common.model.permits.records import Permit
from ari_permits.portals import markup
from ari_permits.portals.errors import UnknownPage
from ari_permits.portals.values import read_permit
from ari_permits.vendors.accela.detail import is_detail, key_in, read_detail
from ari_permits.vendors.accela.webforms import next_link, postback_target, resolve

_COUNTER = re.compile(r"Showing [\d,]+ ?- ?[\d,]+ of (\d[\d,]{0,11})(\+?)")
_NOTICES = "[id*=noDataMessageForSearchResultList], .ACA_Message_Notice"

# Agencies rename and reorder columns, but the ids of their cells stay.
_COLUMNS = {
    "UpdatedTime": "Date",
    "PermitNumber": "Record Number",
    "PermitNumber1": "Record Number",
    "PermitAddress": "Address",
    "ExpirationDate": "Expiration Date",
    "ProjectName": "Project Name",
    "ShortNote": "Short Notes",
}


class Results(Struct, frozen=True):
    """`capped` is the plus of "100+". The targets are those of the page's postback links."""

    permits: tuple[Permit, ...]
    total: int | None
    capped: bool = False
    next_target: str | None = None
    export_target: str | None = None


def read_results(page: LexborHTMLParser, url: str) -> Results:
    if is_detail(page):
        return Results((read_detail(page, url),), total=1)
    if grid := page.css_first("table[id$=gdvPermitList]"):
        results = read_grid(grid, url)
        if results.permits:
            return results
    if any("returned no results" in markup.text(notice) for notice in page.css(_NOTICES)):
        return Results((), total=0)
    raise UnknownPage("the search gave no records, and no notice that there are none")


def read_grid(grid: LexborNode, url: str) -> Results:
    rows = grid.css("tr.ACA_TabRow_Odd, tr.ACA_TabRow_Even")
    counter = _COUNTER.search(markup.text_at(grid, "tr:not([class*=ACA_TabRow])"))
    return Results(
        permits=tuple(_hit(row, url) for row in rows),
        total=int(counter[1].replace(",", "")) if counter else None,
        capped=bool(counter and counter[2]),
        next_target=postback_target(next_link(grid)),
        export_target=postback_target(grid.css_first("a[id$=top4btnExport]")),
    )


def _hit(row: LexborNode, url: str) -> Permit:
    link = markup.attribute(row.css_first("a[id$=hlPermitNumber]"), "href")
    key = key_in(resolve(url, link)) if link else None
    hit = read_permit(dict(_labelled(row)).items(), has_detail=bool(link))
    return replace(hit, key=key or _record_id(row))


def _labelled(row: LexborNode) -> Iterator[tuple[str, str]]:
    for span in row.css("span[id*=_lbl]"):
        name = markup.attribute(span, "id").rpartition("_lbl")[2]
        if value := markup.text(span):
            yield _COLUMNS.get(name, name), value


def _record_id(row: LexborNode) -> str | None:
    key = markup.attribute(row.css_first("input#RecordId"), "value")
    return key if re.fullmatch(r"\w{1,20}-\w{1,20}-\w{1,20}", key) else None
