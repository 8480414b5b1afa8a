"""Inspections, fees, related records and workflow, which arrive after a record's page."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode

from ari_common.model.permits.records import Fee, Inspection, Permit, RelatedRecord
from ari_permits.portals import markup
from ari_permits.portals.errors import UnknownPage
from ari_permits.portals.trace import RawPage
from ari_permits.portals.values import same_number
from ari_permits.vendors.accela.webforms import next_link, postback_target, read_delta, read_page
from ari_sources.permits.values import numbered, read_date, read_money

_ROWS = "tr.ACA_TabRow_Odd, tr.ACA_TabRow_Even"
_ID_IN_TITLE = re.compile(r" ?\((\d{1,20})\)$")
_RECEIPT_OPTIONS = ("reportName", "receiptNbr", "reportID", "displayReceiptReport")
_FEE_CALL = re.compile(r'DisplayFeePaid\([^,]+,\s*"[^"]*"' + r',\s*"([^"]*)"' * 4)


class Inspections(Struct, frozen=True):
    """One page of completed inspections, with the state for asking for the next."""

    rows: tuple[Inspection, ...]
    total: int
    next_target: str | None
    fields: dict[str, str]


class _MethodReply(Struct):
    d: str | None


def named(name: str, pages: Sequence[RawPage]) -> list[RawPage]:
    return [page for page in pages if page.name == name]


def with_sections(permit: Permit, pages: Sequence[RawPage]) -> Permit:
    def fragments(name: str) -> Iterator[LexborHTMLParser]:
        return map(read_fragment, named(name, pages))

    tree = [record for part in fragments("related") for record in read_related(part)]
    itself = [record for record in tree if same_number(record.number, permit.number)]
    tasks = [
        (f"Workflow: {k}", v) for part in fragments("workflow") for k, v in read_workflow(part)
    ]
    return replace(
        permit,
        opened=itself[0].opened if itself else None,
        inspections=_all_inspections(named("inspections", pages)),
        fees=(
            *(fee for part in fragments("fees-due") for fee in read_fees(part, paid=False)),
            *(fee for part in fragments("fees-paid") for fee in read_fees(part, paid=True)),
        ),
        related=tuple(dict.fromkeys(record for record in tree if record not in itself)),
        fields=permit.fields | numbered(tasks),
    )


def read_fragment(raw: RawPage) -> LexborHTMLParser:
    """The HTML in a page method's reply, which is empty where there is nothing to show."""
    try:
        return markup.parse(msgspec.json.decode(raw.body, type=_MethodReply).d or "")
    except msgspec.DecodeError:
        read_page(raw)
        raise UnknownPage(f"the reply for {raw.name} is not Accela's") from None


def receipt_options(detail_page: str) -> dict[str, str]:
    """What the page's own script passes when it asks for paid fees."""
    call = _FEE_CALL.search(detail_page)
    return dict(zip(_RECEIPT_OPTIONS, call.groups() if call else ("", "0", "0", ""), strict=True))


def read_inspections(raw: RawPage) -> Inspections:
    delta = read_delta(raw)
    panel = markup.parse(delta.html)
    heading = panel.css_first("[id$=lblInspectionCompleted]")
    if heading is None:
        raise UnknownPage("the page update has no inspections panel")
    total = re.search(r"\((\d{1,9})\)", markup.text(heading))
    table = panel.css_first("[id$=gvListCompleted]")
    return Inspections(
        rows=tuple(map(_inspection, table.css("tr.InspectionListRow"))) if table else (),
        total=int(total[1]) if total else 0,
        next_target=postback_target(next_link(table)) if table else None,
        fields=delta.fields,
    )


def read_fees(fragment: markup.Html, paid: bool) -> Iterator[Fee]:
    # The rows of paid fees too are in a table with "Unpaid" in its id, so the id says nothing.
    for row in _rows(fragment, _ROWS, "fees"):
        values = [markup.text(cell) for cell in markup.cells(row)]
        if len(values) < 3 or (amount := read_money(values[2])) is None:
            raise UnknownPage("a fee has no readable amount")
        yield Fee(amount=amount, paid=paid, on=read_date(values[0]), invoice=values[1] or None)


def read_related(fragment: markup.Html) -> Iterator[RelatedRecord]:
    """The whole tree, which includes the record itself."""
    for row in _rows(fragment, "#tableCapTreeList tr[class*=ACA_RelatedCap]", "related records"):
        number, kind, *rest = [*map(markup.text, markup.cells(row)), "", ""]
        if number:
            opened = next(filter(None, map(read_date, reversed(rest))), None)
            yield RelatedRecord(number=number, type=kind or None, opened=opened)


def read_workflow(fragment: markup.Html) -> Iterator[tuple[str, str]]:
    """Each task, and what its folded row says."""
    for task, history in pairwise(fragment.css(_ROWS)):
        if history.id and not task.id:
            yield markup.text(task), markup.text(history)


def _rows(fragment: markup.Html, selector: str, what: str) -> list[LexborNode]:
    rows = fragment.css(selector)
    if not rows and re.search(r"\d", markup.text_at(fragment, "table")):
        raise UnknownPage(f"the table of {what} has an unknown layout")
    return rows


def _all_inspections(replies: list[RawPage]) -> tuple[Inspection, ...]:
    pages = [read_inspections(raw) for raw in replies]
    rows = tuple(row for page in pages for row in page.rows)
    if pages and len(rows) < pages[-1].total:
        raise UnknownPage(f"the portal counts {pages[-1].total} inspections but showed {len(rows)}")
    return rows


def _inspection(row: LexborNode) -> Inspection:
    spans = [markup.text(span) for span in row.css("td.ACA_Width45em > span")]
    if len(spans) < 2:
        raise UnknownPage("an inspection has an unknown layout")
    result, title, *notes = spans
    number = _ID_IN_TITLE.search(title) or re.search(r"[?&;]ID=(\d{1,20})", row.html or "")
    signed = re.search(r"by: ?(.*?) ?\bon (\d\S+)", " ".join(notes))
    return Inspection(
        type=_ID_IN_TITLE.sub("", title),
        result=result or None,
        on=read_date(signed[2]) if signed else None,
        inspector=(signed[1] or None) if signed else None,
        id=number[1] if number else None,
    )
