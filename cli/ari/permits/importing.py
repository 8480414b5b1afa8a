"""`ari permits import`, and how it is put."""

from pathlib import Path

import msgspec
from msgspec import Struct, structs

from ari import output
from ari.importing import import_files
from ari.reports.imports import describe_end, describe_file, describe_remarks, listed_values
from ari_common.model.permits.names import portal_name
from ari_common.model.permits.records import Permit
from ari_common.runtime.settings.imports import Watch
from ari_common.text import counted
from ari_processor.importing.permits import UNNAMED_PORTAL
from ari_processor.importing.readers import READERS
from ari_processor.importing.report import Report
from ari_processor.importing.request import request_for
from ari_processor.importing.staging import Staged
from ari_sources.files.report import FileReport, Remarks


class Imported(Struct, kw_only=True):
    """Each permit is `new`, `changed`, the `same`, or `harvested` and so left as it was."""

    id: str | None
    county: str
    portal: str
    permits: int
    new: int
    changed: int
    same: int
    harvested: int
    dry_run: bool
    file: FileReport
    empty: list[str]
    other_portals: list[str]
    rows: int
    skipped: Remarks
    notes: Remarks
    sample: list[Permit]


async def import_permits(watch: Watch, *, dry_run: bool, as_json: bool) -> None:
    staged = Staged(READERS["permits"], structs.replace(request_for(watch), dry_run=dry_run))

    def show() -> None:
        output.show(imported(staged.report), as_json, describe_import)

    await import_files(staged, [Path(watch.path)], show, quietly=as_json)


def imported(report: Report) -> Imported:
    assert report.permits
    tally = report.records["permit"]
    parts = structs.asdict(report) | structs.asdict(report.permits) | structs.asdict(tally)
    parts |= {
        "portal": report.source,
        "permits": tally.given + report.permits.harvested,
        "file": report.files[0],
        "sample": report.sample if report.dry_run else [],
    }
    return Imported(**{name: parts[name] for name in Imported.__struct_fields__})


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
    describe_end(report.id, dry_run=report.dry_run)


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
