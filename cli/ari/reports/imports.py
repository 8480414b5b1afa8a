"""How an import and the list of sources are put."""

import msgspec

from ari import output
from ari_common.model.reading import Entry, Party
from ari_common.text import counted, one_line
from ari_processor.importing.report import MOST_REMARKS, Remarks, Report, Sales
from ari_processor.sources import Source

_REMARKS_SHOWN = 10
_PLURALS = {"agency": "Agencies", "agent": "Agents", "listing": "Sales"}


def describe(report: Report) -> None:
    for file in report.files:
        output.say(file.name, "bold")
        for field, heading in file.columns.items():
            output.say(f"  {field:16} from {heading}")
        if file.unread:
            output.say(f"  Not read: {', '.join(file.unread)}")
    for entry in report.sample if report.dry_run else []:
        _describe_entry(entry)
    output.say(f"\nRead {counted(report.rows, 'row')} for the source {report.source}.", "bold")
    output.table(
        ["", "New", "Changed", "Same", "Retired"],
        ([_PLURALS[kind], *msgspec.structs.astuple(t)] for kind, t in report.records.items()),
    )
    if report.not_sales:
        output.say(f"{counted(report.not_sales, 'row')} passed in or withdrawn, and not counted.")
    if report.repeats:
        output.say(f"{counted(report.repeats, 'row')} repeated a sale, which counts once.")
    if report.erased:
        output.say(f"{counted(report.erased, 'erased person', 'erased people')} kept out.")
    _describe_remarks(report.skipped, f"{counted(report.skipped.count, 'row')} skipped:")
    _describe_remarks(report.notes, f"{counted(report.notes.count, 'note')}:")
    if report.sales:
        _describe_sales(report.sales)
    if report.dry_run:
        output.say("That was a dry run, and nothing was stored.", "bold")


def _describe_entry(entry: Entry) -> None:
    output.say(f"\nLine {entry.line} is read as")
    for kind, party in [("agency", entry.agency), *(("agent", agent) for agent in entry.agents)]:
        output.say(f"  {kind:7}{_values(party.fields | _served(party))}")
    if entry.listing:
        output.say(f"  {'sale':7}{_values(msgspec.to_builtins(entry.listing))}")


def _served(party: Party) -> dict[str, str]:
    return {"suburbs": "; ".join(f"{s.name} {s.state}" for s in party.suburbs or ())}


def _values(fields: dict[str, object]) -> str:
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


def describe_sources(sources: list[Source]) -> None:
    output.table(
        ["Source", "Agencies", "Agents", "Listings", "Last changed", "Credit"],
        (
            [s.name, s.agencies, s.agents, s.listings, s.updated_at, s.credit and s.credit.text]
            for s in sources
        ),
        empty="There is none yet. `ari import` reads your own files.",
    )
