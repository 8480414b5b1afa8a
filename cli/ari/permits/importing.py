"""How an import of permits is put."""

import msgspec

from ari import output
from ari.reports.imports import DRY_RUN, describe_file, describe_remarks, listed_values
from ari_common.model.permits.records import Permit
from ari_common.text import counted
from ari_permits.catalog import portal_name
from ari_permits.files.importing import UNNAMED_PORTAL, Imported


def describe_import(report: Imported) -> None:
    describe_file(report.file, unread="Filled no part")
    if report.empty:
        output.say(f"  Stayed empty: {', '.join(report.empty)}", "yellow")
    if report.empty and report.file.unread:
        output.say("  If a column holds one of those, name it with --column FIELD=HEADER.")
    for permit in report.sample:
        output.say(f"\n{permit.number} is read as\n  {listed_values(_parts(permit))}")
    rows, permits = report.rows - report.skipped.count, counted(report.permits, "permit")
    output.say(f"\n{counted(rows, 'row')} became {permits}.", "bold")
    output.say(f"{permits} of {report.portal}, {_tally(report)}.")
    describe_remarks(report.skipped, report.notes)
    if warning := _portal_warning(report):
        output.say(warning, "yellow")
    if report.dry_run:
        output.say(DRY_RUN, "bold")


def _parts(permit: Permit) -> dict[str, object]:
    contractors = "; ".join(contractor.name for contractor in permit.contractors)
    hidden = dict.fromkeys(("number", "fields", "people"))
    return {**msgspec.to_builtins(permit), **hidden, "contractors": contractors}


def _tally(report: Imported) -> str:
    known = {
        "changed": report.changed,
        "the same": report.same,
        "left as harvested": report.harvested,
    }
    return ", ".join([f"{report.new:,} new", *(f"{n:,} {how}" for how, n in known.items() if n)])


def _portal_warning(report: Imported) -> str | None:
    if report.other_portals:
        keys = " or ".join(report.other_portals)
        return f"If the file is from {keys}, give that as --portal, or a harvest will double them."
    if report.portal == portal_name(report.county, UNNAMED_PORTAL):
        return "With no --portal, a later harvest will not know them for its own."
    return None
