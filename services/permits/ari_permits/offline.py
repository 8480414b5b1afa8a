"""Permits that cost no request: those of a saved export, and those in pages fetched before."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct, structs

from ari_common.errors import AriError
from ari_common.model.events.permits import PermitRead, PermitsListed
from ari_common.model.permits.names import permit_id
from ari_common.model.permits.records import Permit
from ari_common.runtime.blobs import Blobs
from ari_common.runtime.database import Connection, fetch
from ari_common.runtime.service import Context
from ari_permits import storage
from ari_permits.catalog import county_key, portal_name
from ari_permits.portals import Portal, PortalError, adapter_for
from ari_permits.sql import SQL

UNNAMED_PORTAL = "imported"


class Imported(Struct, frozen=True):
    county: str
    portal: str
    permits: int
    new: int


class Reparsed(Struct):
    """`unreadable` gives the reason for each permit that was left as it was."""

    permits: int = 0
    changed: int = 0
    unreadable: dict[str, str] = {}


class _Stored(Struct, frozen=True):
    id: str
    portal: str
    entry: Portal
    listed: Permit
    detail: Permit
    token: int
    raw: str


async def import_permits(
    context: Context, permits: Sequence[Permit], county: str, key: str | None
) -> Imported:
    county = county_key(county)
    async with context.database.snapshot() as connection:
        portal = await _source_portal(connection, county, key)
        ids = [permit_id(portal, permit.number) for permit in permits]
        known = await connection.fetchval(SQL["count_known"], ids)
    for part in storage.in_parts(permits):
        await context.log.append(
            PermitsListed(at=context.clock(), portal=portal, token=0, county=county, permits=part)
        )
    return Imported(county, portal, len(permits), len(permits) - known)


async def reparse(context: Context, county: str | None) -> Reparsed:
    report, blobs, after = Reparsed(), Blobs(context.log), ""
    while True:
        async with context.database.snapshot() as connection:
            batch = await fetch(connection, _Stored, SQL["to_reparse"], after, county)
        if not batch:
            return report
        after = batch[-1].id
        report.permits += len(batch)
        for stored in batch:
            try:
                permit = await _extract(blobs, stored)
            except PortalError as error:
                report.unreadable[stored.id] = str(error)
                continue
            if msgspec.to_builtins(permit) != msgspec.to_builtins(stored.detail):
                report.changed += 1
                await context.log.append(
                    PermitRead(
                        at=context.clock(),
                        portal=stored.portal,
                        token=stored.token,
                        permit=permit,
                        raw=stored.raw,
                    )
                )


async def _extract(blobs: Blobs, stored: _Stored) -> Permit:
    if not (pages := await storage.pages_of(blobs, stored.raw)):
        raise PortalError("its pages are no longer in the object store")
    hit = Permit(number=stored.detail.number, key=stored.detail.key)
    return structs.replace(adapter_for(stored.entry).extract(hit, pages), number=hit.number)


async def _source_portal(connection: Connection, county: str, key: str | None) -> str:
    """So that a permit that is both imported and harvested is one permit."""
    prefix = portal_name(county, "")
    known = [row["portal"] for row in await connection.fetch(SQL["accela_portals"], county)]
    named = key and portal_name(county, key.removeprefix(prefix))
    if not known:
        return named or portal_name(county, UNNAMED_PORTAL)
    match [portal for portal in known if named in (None, portal)]:
        case [portal]:
            return str(portal)
    keys = " or ".join(portal.removeprefix(prefix) for portal in known)
    raise AriError(
        f"Say which portal the file is from: --portal {keys}. "
        "For another, run `ari permits probe` on it first."
    )
