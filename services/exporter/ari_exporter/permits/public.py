"""Permits as the public may see them, from their rows."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
from asyncpg import Record
from msgspec import structs

from ari_common.model.permits import records
from ari_common.model.permits.format import Permit
from ari_common.model.permits.layout import read_published
from ari_common.model.permits.publishing import published, whole
from ari_common.model.permits.vocabulary import work_tags
from ari_common.runtime.database import Connection, named_sql

SQL = named_sql(__package__, "queries.sql")

_stored = msgspec.json.Decoder(records.Permit).decode
_people = msgspec.json.Decoder(records.People).decode


class Site(NamedTuple):
    """Where the work was. A part that is not known is empty."""

    line: str
    unit: str
    city: str
    zip: str


def public_permit(
    row: Mapping[str, Any] | Record, more_labels: Collection[str]
) -> tuple[Permit, Site | None]:
    """What the tables drew from text that has since lost a name is drawn again."""
    detail, former = row["detail"], row["former_people"]
    stored = whole(_stored(row["listed"]), detail and _stored(detail), former and _people(former))
    public = published(structs.replace(stored, status=row["status"]), more_labels)
    parts = structs.asdict(public) | {"shown_parcel": public.parcel}
    parts |= {name: row[name] for name in ("portal", "normal_type", "normal_status", "tags")}
    parts["detailed"] = detail is not None
    if row["tags"] and public.description != stored.description:
        types = f"{public.mapped_type or ''}; {public.type or ''}"
        parts["tags"] = [tag for tag in work_tags(types, public.description) if tag in row["tags"]]
    site = Site(*(row[part] or "" for part in ("street_address", "unit", "city", "zip")))
    if public.address and public.address != stored.address:
        found = read_published(public.address)
        site = Site(found.line, found.unit, found.city, found.zip)
    return msgspec.convert(parts, Permit, from_attributes=True), site if site.line else None


async def permits_by_search(
    connection: Connection, searches: Sequence[str], more_labels: Collection[str] = ()
) -> defaultdict[str, list[Permit]]:
    """Newest first."""
    found: defaultdict[str, list[Permit]] = defaultdict(list)
    for row in await connection.fetch(SQL["found"], searches):
        found[row["search"]].append(public_permit(row, more_labels)[0])
    return found
