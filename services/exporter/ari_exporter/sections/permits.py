"""The export's files about parcels and their permits.

Only the fields named here are published: no owner, applicant, inspector or contact details.
"""

import io
import re
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from datetime import date

import msgspec
from msgspec import Struct

from ari_common.model.permits.names import safe_name
from ari_common.runtime.database import Connection, named_sql
from ari_exporter.releases import File, as_json

SQL = named_sql(__package__, "permits.sql")

_PARCELS_A_BATCH = 500
_EMAIL_OR_PHONE = re.compile(
    r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"
    r"|(?<![\w-])(?:1-)?(?:\(\d{3}\) ?|\d{3}[-. ])\d{3}[-. ]\d{4}\b(?!-)"
)


class Contractor(Struct):
    name: str
    license_type: str | None = None
    license_number: str | None = None


class Inspection(Struct):
    type: str
    result: str | None = None
    on: date | None = None


class Fee(Struct):
    amount: float
    paid: bool
    on: date | None = None


class RelatedRecord(Struct):
    number: str
    type: str | None = None


class Permit(Struct):
    """Unless it is `detailed`, only a list has shown it, and its own lists are not known."""

    number: str
    portal: str
    type: str | None
    status: str | None
    opened: date | None
    issued: date | None
    expires: date | None
    address: str | None
    shown_parcel: str | None
    description: str | None
    valuation: float | None
    url: str | None
    detailed: bool
    fields: dict[str, str]
    contractors: list[Contractor]
    inspections: list[Inspection]
    fees: list[Fee]
    related: list[RelatedRecord]

    def __post_init__(self) -> None:
        self.description = self.description and _EMAIL_OR_PHONE.sub("[removed]", self.description)


class ParcelEntry(Struct):
    id: str
    slug: str
    name: str
    county: str
    permit_count: int


class ParcelPage(ParcelEntry):
    searched_on: date
    permits: list[Permit]


async def parcel_files(connection: Connection) -> AsyncIterator[list[File]]:
    """In batches. Nothing at all when there are no parcels."""
    index = io.BytesIO()  # It gives up its bytes without a copy, and a large county has 50 MB.
    cursor = await connection.cursor(SQL["parcels"])
    while parcels := await cursor.fetch(_PARCELS_A_BATCH):
        found = await permits_by_search(connection, [s for p in parcels for s in p["searches"]])
        files = []
        for county, key, name, searched_on, searches in parcels:
            permits = {(p.portal, p.number): p for s in sorted(searches) for p in found[s]}
            entry = (f"{county}/{key}", f"{county}-{safe_name(key)}", name, county, len(permits))
            page = ParcelPage(*entry, searched_on, list(permits.values()))
            files.append((f"parcels/{page.slug}.json", as_json(page)))
            index.write(b",\n" if index.tell() else b"[\n")
            index.write(msgspec.json.encode(ParcelEntry(*entry)))
        yield files
    if index.tell():
        index.write(b"\n]\n")
        yield [("parcels.json", index.getvalue())]


async def permits_by_search(
    connection: Connection, searches: Sequence[str]
) -> defaultdict[str, list[Permit]]:
    """Newest first."""
    found: defaultdict[str, list[Permit]] = defaultdict(list)
    for row in await connection.fetch(SQL["permits"], searches):
        found[row["search"]].append(msgspec.convert(dict(row), Permit))
    return found
