"""Appends the permits of a file that differ from those that are stored."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from ari_common.errors import AriError
from ari_common.model.events.permits import PermitsListed
from ari_common.model.permits.names import permit_id
from ari_common.model.permits.records import Permit
from ari_common.runtime.database import Connection, fetch
from ari_common.runtime.service import Context
from ari_permits import storage
from ari_permits.catalog import portal_name
from ari_permits.sql import SQL
from ari_sources.files.reading import BadRow, PermitRows, Reading
from ari_sources.files.report import SAMPLE_ROWS, FileReport, Remarks

UNNAMED_PORTAL = "imported"

_PARTS = (
    "type", "status", "opened", "issued", "expires", "completed", "address", "parcel",
    "description", "valuation", "contractors",
)  # fmt: skip


class Imported(Struct, kw_only=True):
    """Each permit is `new`, `changed`, the `same`, or `harvested` and so left as it was.

    `empty` are the parts that no permit has. `other_portals` are the county's, if the file's own
    is none of them.
    """

    county: str
    portal: str
    permits: int = 0
    new: int = 0
    changed: int = 0
    same: int = 0
    harvested: int = 0
    dry_run: bool
    file: FileReport
    empty: list[str]
    other_portals: list[str]
    rows: int
    skipped: Remarks
    notes: Remarks
    sample: list[Permit] = []


class _Stored(Struct, frozen=True):
    number: str
    listed: Permit
    is_harvested: bool


async def import_permits(
    context: Context,
    path: Path,
    reading: Reading,
    county: str,
    key: str | None,
    *,
    dry_run: bool = False,
) -> Imported:
    """The tables must be level with the log."""
    async with context.database.snapshot() as connection:
        portal, others = await _source_portal(connection, county, key)
    report = Imported(
        county=county, portal=portal, other_portals=others, dry_run=dry_run, empty=list(_PARTS),
        file=FileReport(str(path), reading.columns, reading.unread),
        rows=0, skipped=Remarks(), notes=Remarks(),
    )  # fmt: skip
    for part in storage.in_parts(_permits(reading, report)):
        ids = [permit_id(portal, permit.number) for permit in part]
        async with context.database.snapshot() as connection:
            stored = await fetch(connection, _Stored, SQL["already_listed"], ids)
        if (news := _compare(part, stored, report)) and not dry_run:
            await context.log.append(
                PermitsListed(
                    at=context.clock(), portal=portal, token=0, county=county, permits=news
                )
            )
    return report


def _permits(reading: Reading, report: Imported) -> Iterator[Permit]:
    for row in reading.rows:
        if isinstance(row, BadRow):
            report.rows += 1
            report.skipped.add(f"line {row.line}: {row.reason}")
        elif isinstance(row, PermitRows):
            report.rows += row.rows
            for note in row.notes:
                report.notes.add(note)
            yield from row.permits


def _compare(permits: list[Permit], stored: Sequence[_Stored], report: Imported) -> list[Permit]:
    """Counts them all, and returns those that are worth appending."""
    report.permits += len(permits)
    report.empty = [p for p in report.empty if all(getattr(x, p) in (None, ()) for x in permits)]
    if report.dry_run:
        report.sample = (report.sample + permits)[:SAMPLE_ROWS]
    by_number, news = {known.number: known for known in stored}, []
    for permit in permits:
        if (known := by_number.get(permit.number)) is None:
            report.new += 1
            news.append(permit)
        elif known.is_harvested:
            report.harvested += 1
        elif known.listed == permit:
            report.same += 1
        else:
            report.changed += 1
            news.append(permit)
    return news


async def _source_portal(
    connection: Connection, county: str, key: str | None
) -> tuple[str, list[str]]:
    """So that a permit that is both imported and harvested is one permit.

    With it come the keys of the county's portals, if it is none of them.
    """
    prefix, unnamed = portal_name(county, ""), portal_name(county, UNNAMED_PORTAL)
    rows = await connection.fetch(SQL["county_portals"], county)
    known: dict[str, str] = {row["portal"]: row["vendor"] for row in rows}
    # Of the vendors, Accela is the one whose portal offers a file.
    accela = [name for name, vendor in known.items() if vendor == "accela"]
    if key:
        portal = portal_name(county, key.removeprefix(prefix))
    else:
        portal = accela[0] if accela else unnamed
    keys = [name.removeprefix(prefix) for name in known]
    if portal in known and (key or len(accela) == 1):
        return portal, []
    if not accela or portal == unnamed:
        return portal, keys
    if key and await connection.fetchval(SQL["has_permits"], portal):
        return portal, keys
    raise AriError(
        f"Say which portal the file is from: --portal {' or '.join(keys)}. For another, run "
        f"`ari permits probe` on it first, or give --portal {UNNAMED_PORTAL}."
    )
