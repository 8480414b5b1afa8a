"""A record's own page, without the sections that load after it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ari_common.model.permits.records import Contractor, Permit
from ari_permits.portals import markup
from ari_permits.portals.errors import UnknownPage
from ari_permits.portals.values import read_permit
from ari_permits.vendors.accela.webforms import MAIN_ID
from ari_sources.permits.values import with_contractors

# "Expirtion" and "Parce" are the vendor's spellings.
_SUMMARY = {
    "Record Number": "lblPermitNumber",
    "Record Type": "lblPermitType",
    "Record Status": "lblRecordStatus",
    "Expiration Date": "lblExpirtionDate",
}
_PARCELS = f"{MAIN_ID}PermitDetailList1_palParceList"

# Agencies reword the headings of these blocks, but not the stems of their ids.
_BLOCKS = {
    "applicant": "Applicant",
    "license": "Contractor contact details",
    "projectl": "Project Description",
    "owner": "Owner",
}
_EMAIL = re.compile(r"\S+@\S+|\[email protected\]")
_LICENSE = re.compile(r"(?P<type>[^\d,]+?) (?P<number>[A-Z]*-?\d[\w-]*)")
_STREET = re.compile(r"\d+[A-Z]? |P\.? ?O\.? BOX|.*, ?[A-Z]{2}\b,? ?\d{5}", re.IGNORECASE)


def is_detail(page: LexborHTMLParser) -> bool:
    return page.css_first(f"{MAIN_ID}lblPermitNumber") is not None


def key_in(url: str) -> str | None:
    parts = dict(re.findall(r"[?&]capID([123])=(\w{1,20})", url, re.IGNORECASE))
    return "-".join(parts[place] for place in "123") if len(parts) == 3 else None


def agency_in(url: str) -> str:
    match = re.search(r"[?&]agencyCode=([\w-]{1,40})", url, re.IGNORECASE)
    return match[1].upper() if match else ""


def own_address(page: LexborHTMLParser, url: str) -> str:
    """A search with one result may answer with the record's page, under the search's address."""
    action = markup.attribute(page.css_first("form#aspnetForm"), "action")
    return action if key_in(action) else url


def read_detail(page: LexborHTMLParser, url: str) -> Permit:
    if not is_detail(page):
        raise UnknownPage("the page is not a record's")
    shown = [(label, markup.text_at(page, MAIN_ID + name)) for label, name in _SUMMARY.items()]
    if location := page.css_first("#tbl_worklocation tr"):
        shown.append(("Address", ", ".join(markup.lines(location))))
    shown += [*_blocks(page), *_parcel_fields(page)]
    key = key_in(own_address(page, url))
    permit = read_permit(shown, _custom_fields(page), key=key)
    rows = page.css("#tbl_licensedps > tbody > tr")
    return with_contractors(permit, filter(None, map(_contractor, rows)))


def _blocks(page: LexborHTMLParser) -> Iterator[tuple[str, str]]:
    for heading in page.css(f"{MAIN_ID}PermitDetailList1_TBPermitDetailTest h1"):
        stem = re.search(r"_label_([a-z]+)", markup.attribute(heading.css_first("span"), "id"))
        label = _BLOCKS.get(stem[1] if stem else "", markup.text(heading))
        if heading.parent:
            yield label, " ".join(markup.lines(heading.parent)[1:])
    for contact in page.css("#trRCList .MoreDetail_ItemCol1"):
        yield "Related contact", " ".join(markup.lines(contact))


def _parcel_fields(page: LexborHTMLParser) -> Iterator[tuple[str, str]]:
    panel = page.css_first(_PARCELS)
    for line, following in pairwise([*(markup.lines(panel) if panel else []), ""]):
        label, colon, value = line.partition(":")
        if colon:  # Some agencies put the value on the line below.
            yield label, value or ("" if ":" in following else following)


def _custom_fields(page: LexborHTMLParser) -> Iterator[tuple[str, str]]:
    for item in page.css("#trASIList .MoreDetail_ItemCol1"):
        yield from _pair(item, "")
    for table in page.css("#trASITList > td > table"):
        title = markup.text_at(table, ".ACA_Title_Text")
        for number, row in enumerate(table.css(".MoreDetail_Item"), 1):
            for item in row.css(".MoreDetail_ItemCol1"):
                yield from _pair(item, f"{title} {number}: ")


def _pair(label: LexborNode, prefix: str) -> Iterator[tuple[str, str]]:
    """Nothing for the title of a group, which has a label's class but no value beside it."""
    value = markup.following(label)
    if "MoreDetail_ItemCol2" in markup.attribute(value, "class"):
        yield prefix + markup.text(label), markup.text(value)


def _contractor(row: LexborNode) -> Contractor | None:
    """The lines are a person or an email, a business, an address, phones, and the licence."""
    cell = markup.parse(row.inner_html or "")
    cell.strip_tags(["table", "a"])
    lines = [_EMAIL.sub("", line).strip() for line in markup.lines(cell.body)] if cell.body else []
    lines = [line for line in lines if line]
    may_be_licence = len(lines) > 1 and not _STREET.match(lines[-1])
    licence = _LICENSE.fullmatch(lines[-1]) if may_be_licence else None
    names: list[str] = []
    for line in lines[: -1 if licence else None][:2]:
        if names and _STREET.match(line):
            break
        names.append(line)
    if not names:
        return None
    return Contractor(
        name=names[-1],
        person=names[0] if len(names) == 2 else None,
        license_type=licence["type"] if licence else None,
        license_number=licence["number"] if licence else None,
    )
