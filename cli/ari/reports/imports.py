"""How an import is put."""

import shlex
from collections.abc import Iterator

import msgspec

from ari import output
from ari_common.model.events.work import Json
from ari_common.text import counted, one_line
from ari_processor.importing.report import KeptBack, Report, Sales
from ari_sources.files.reading import Entry, ListingUpdate, Party, Sale, SuburbCensus
from ari_sources.files.report import MOST_REMARKS, FileReport, Remarks

Sample = Entry | Sale | ListingUpdate | SuburbCensus

_REMARKS_SHOWN = 10
_PLURALS = {"agency": "Agencies", "agent": "Agents", "listing": "Sales", "suburb": "Suburbs"}


def describe(report: Report) -> None:
    for file in report.files:
        if file.columns or len(report.files) <= _REMARKS_SHOWN:
            describe_file(file)
    for row in report.sample if report.dry_run else []:
        _describe_row(row)
    output.say(f"\nRead {counted(report.rows, 'row')} for the source {report.source}.", "bold")
    plurals = _PLURALS if report.kind == "sales" else _PLURALS | {"listing": "Listings"}
    output.table(
        ["", "New", "Changed", "Same", "Retired"],
        ([plurals[kind], *msgspec.structs.astuple(t)] for kind, t in report.records.items()),
    )
    _describe_uncounted(report)
    _describe_kept_back(report.kept_back)
    _describe_held(report)
    describe_remarks(report.skipped, report.notes)
    if report.sales:
        _describe_sales(report.sales)
    describe_end(report.id, dry_run=report.dry_run)


def describe_end(id: str | None, *, dry_run: bool) -> None:
    if dry_run:
        output.say("That was a dry run, and nothing was stored.", "bold")
    elif id:
        output.say(f"To take it back: ari imports undo {id}")


def describe_file(file: FileReport, unread: str = "Not read") -> None:
    output.say(file.name, "bold")
    for field, heading in file.columns.items():
        output.say(f"  {field:16} from {heading}")
    if file.unread:
        output.say(f"  {unread}: {', '.join(file.unread)}")


def describe_remarks(skipped: Remarks, notes: Remarks) -> None:
    _describe_remarks(skipped, f"{counted(skipped.count, 'row')} skipped:")
    _describe_remarks(notes, f"{counted(notes.count, 'note')}:")


def _describe_uncounted(report: Report) -> None:
    if report.not_sales:
        output.say(f"{counted(report.not_sales, 'row')} passed in or withdrawn, and not counted.")
    for reason, count in sorted(report.left_out.items()):
        output.say(f"{counted(count, 'row')} left out: {reason}.")
    for code in report.waiting:
        advice = f"ari import listings --agency {shlex.quote(f'{code}=NAME')}"
        output.say(f"The pages of office {code} are waiting for its name: {advice}", "yellow")
    if report.repeats:
        output.say(f"{counted(report.repeats, 'row')} repeated a sale, which counts once.")
    if report.without_agency:
        output.say(f"{counted(report.without_agency, 'sale')} with no agency, for suburbs alone.")
    if report.commercial:
        output.say(f"{counted(report.commercial, 'commercial sale')} left out of every figure.")
    if report.erased:
        output.say(f"{counted(report.erased, 'record')} kept out, as erased.")
    if report.hidden_prices:
        output.say(f"{counted(report.hidden_prices, 'price')} kept back, as other reports hide.")


def _describe_kept_back(records: list[KeptBack]) -> None:
    if records:
        output.say("Kept back. If one is someone else, run `ari split agent ID`:")
    for record in records[:_REMARKS_SHOWN]:
        output.say(f"  {record.where}: {record.id}, {record.why}")
    if len(records) > _REMARKS_SHOWN:
        output.say("  ... --json lists them all.")


def _describe_held(report: Report) -> None:
    if report.held:
        output.say(f"{counted(report.held, 'sale')} held back. See `ari review`:", "yellow")
    for sale in report.first_held[:_REMARKS_SHOWN]:
        output.say(f"  {sale.where}: {sale.why}")


def _describe_row(row: Sample) -> None:
    output.say(f"\nLine {row.line} is read as")
    for kind, fields in _parts(row):
        output.say(f"  {kind:7}{listed_values(fields)}")


def _parts(row: Sample) -> Iterator[tuple[str, Json]]:
    match row:
        case Entry() | Sale():
            yield from [("agency", row.agency.fields | _served(row.agency))] if row.agency else []
            yield from (("agent", agent.fields | _served(agent)) for agent in row.agents)
            yield from [("sale", msgspec.to_builtins(row.listing))] if isinstance(row, Sale) else []
        case ListingUpdate():
            yield "update", {"office": row.office, "listing": row.key, "at": row.at, **row.fields}
            yield from (("agent", {"id": a.key} | a.fields) for a in row.agents.values() if a)
        case SuburbCensus():
            yield "suburb", msgspec.to_builtins(row.suburb) | msgspec.to_builtins(row.census)


def _served(party: Party) -> dict[str, str]:
    return {"suburbs": "; ".join(f"{s.name} {s.state}" for s in party.suburbs or ())}


def listed_values(fields: dict[str, object]) -> str:
    return ", ".join(
        f"{name}={one_line(str(value), 60)}" for name, value in fields.items() if value
    )


def _describe_remarks(remarks: Remarks, heading: str) -> None:
    if remarks.count:
        output.say(heading, "yellow")
    for remark in remarks.first[:_REMARKS_SHOWN]:
        output.say(f"  {remark}")
    if remarks.count > _REMARKS_SHOWN:
        output.say(f"  ... --json lists up to {MOST_REMARKS:,}.")


def _describe_sales(sales: Sales) -> None:
    period = f"the 12 months from {sales.period_start} to {sales.period_end}"
    if sales.in_period:
        verb = "falls" if sales.in_period == 1 else "fall"
        output.say(f"{sales.in_period:,} of {counted(sales.count, 'sale')} {verb} in {period}.")
        return
    output.say(
        f"None of these sales falls in {period}, so none counts. They run from {sales.earliest} "
        f"to {sales.latest}. To count them, set ARI_SALES_UNTIL={sales.latest} "
        "and run `ari export`.",
        "yellow",
    )
