"""What a search answers: a grid, one record's own page, or a notice that nothing matched."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode

from ari_common.model.permits.records import Permit
from ari_permits.portals import markup
from ari_permits.portals.errors import UnknownPage, Unsearchable
from ari_permits.portals.values import read_permit
from ari_permits.vendors.accela.detail import agency_in, is_detail, key_in, own_address, read_detail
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
    """`capped` is the plus of "100+". The targets are those of the page's postback links.

    `agencies` has the code in each permit's link, which is empty where there is no link.
    """

    permits: tuple[Permit, ...]
    agencies: tuple[str, ...]
    total: int | None
    capped: bool = False
    next_target: str | None = None
    export_target: str | None = None


def read_results(page: LexborHTMLParser, url: str) -> Results:
    if is_detail(page):
        return Results((read_detail(page, url),), (agency_in(own_address(page, url)),), total=1)
    if grid := page.css_first("table[id$=gdvPermitList]"):
        results = read_grid(grid, url)
        if results.permits:
            return results
    if any("returned no results" in markup.text(notice) for notice in page.css(_NOTICES)):
        return Results((), (), total=0)
    raise UnknownPage("the search gave no records, and no notice that there are none")


def read_grid(grid: LexborNode, url: str) -> Results:
    rows = grid.css("tr.ACA_TabRow_Odd, tr.ACA_TabRow_Even")
    counter = _COUNTER.search(markup.text_at(grid, "tr:not([class*=ACA_TabRow])"))
    return Results(
        permits=tuple(_hit(row, url) for row in rows),
        agencies=tuple(agency_in(_link(row)) for row in rows),
        total=int(counter[1].replace(",", "")) if counter else None,
        capped=bool(counter and counter[2]),
        next_target=postback_target(next_link(grid)),
        export_target=postback_target(grid.css_first("a[id$=top4btnExport]")),
    )


def of_agency(pages: Sequence[Results], agency: str) -> list[Permit]:
    """One root can answer for a whole state. `agency` is empty if the catalog gives none."""
    rows = [row for page in pages for row in zip(page.permits, page.agencies, strict=True)]
    shown = {code for _, code in rows if code}
    if shown <= {agency.upper()} or (not agency and len(shown) == 1):
        return [permit for permit, _ in rows]
    # With none of its own among them, the catalog's code may simply be wrong.
    if agency.upper() not in shown:
        raise Unsearchable(
            f"the portal is shared or agency is wrong: it lists records of "
            f"{', '.join(sorted(shown))}. Give the agency's code, and its own base_url"
        )
    return [permit for permit, code in rows if code == agency.upper()]


def _link(row: LexborNode) -> str:
    return markup.attribute(row.css_first("a[id$=hlPermitNumber]"), "href")


def _hit(row: LexborNode, url: str) -> Permit:
    link = _link(row)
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
