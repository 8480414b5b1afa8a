"""Writes permits as the CSV of BLDS 1.2. People pass it on, so it holds only what is public."""

from pathlib import Path

import msgspec
from msgspec.structs import replace

from ari_common.errors import AriError
from ari_common.inventory import followed, writing_in
from ari_common.model.permits.addresses import split_town
from ari_common.model.permits.layout import read_published
from ari_common.model.permits.publishing import published, whole
from ari_common.model.permits.records import Contractor, People, Permit
from ari_common.runtime.database import Connection
from ari_permits.sql import SQL
from ari_sources.files.writing import csv_writer

HEADINGS = (
    "PermitNum", "Description", "AppliedDate", "IssuedDate", "CompletedDate", "ExpiresDate",
    "StatusCurrent", "StatusCurrentMapped", "PermitTypeDesc", "PermitTypeMapped",
    "OriginalAddress1", "OriginalAddress2", "OriginalCity", "OriginalState", "OriginalZip",
    "Jurisdiction", "PIN", "EstProjectCost", "Link",
    "ContractorCompanyName", "ContractorLicNum", "ContractorTrade", "ExtraFields",
)  # fmt: skip

_ROWS_AT_ONCE = 500


class Stored(msgspec.Struct, frozen=True):
    """`status` is the newest, which a list may have shown since the page was read."""

    portal: str
    listed: Permit
    detail: Permit | None = None
    former_people: People | None = None
    status: str | None = None
    normal_status: str | None = None
    normal_type: str | None = None
    asked_parcel: str | None = None


async def write_blds(
    connection: Connection, path: Path, job: str | None, county: str | None
) -> int:
    """Returns how many permits it wrote. `connection` must be in a snapshot."""
    if county:
        await _require_known(connection, county)
    path = _file_at(path)
    cursor, count = await connection.cursor(SQL["dump_blds"], job, county), 0
    with writing_in(path.parent) as files, csv_writer(files.draft(path.name), HEADINGS) as write:
        while rows := await cursor.fetch(_ROWS_AT_ONCE):
            write(blds_row(msgspec.convert(dict(row), Stored)) for row in rows)
            count += len(rows)
    return count


def blds_row(stored: Stored) -> list[object]:
    """In the order of `HEADINGS`."""
    permit = whole(stored.listed, stored.detail, stored.former_people)
    permit = published(replace(permit, status=stored.status))
    first, *others = permit.contractors or [Contractor(name="")]
    place = read_published(permit.address)
    line, place = (place.line, place) if place.line else split_town(permit.address or "")
    extra = permit.fields | ({"OtherContractors": others} if others else {})
    return [
        *(permit.number, permit.description),
        *(permit.opened, permit.issued, permit.completed, permit.expires),
        *(permit.status, stored.normal_status, permit.type, stored.normal_type),
        *(line or None, place.unit, place.city, place.state, place.zip),
        stored.portal.removeprefix("portal-"),
        stored.asked_parcel or permit.parcel,
        permit.valuation and round(permit.valuation, 2),
        permit.url,
        *(first.name, first.license_number, first.license_type),
        msgspec.json.encode(extra).decode() if extra else None,
    ]


def _file_at(path: Path) -> Path:
    if path.exists() and not path.is_file():
        raise AriError(f"{path} is not a file. With --format blds, --out names a file.")
    return followed(path)


async def _require_known(connection: Connection, county: str) -> None:
    known = [row["county"] for row in await connection.fetch(SQL["dump_counties"])]
    if county not in known:
        others = f" There are some for {', '.join(known)}." if known else ""
        raise AriError(f"There are no permits for {county}.{others}")
