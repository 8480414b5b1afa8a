"""Extracts permits again from the pages that were fetched before, with no request."""

import msgspec
from msgspec import Struct, structs

from ari_common.model.events.permits import PermitRead
from ari_common.model.permits.records import Permit
from ari_common.runtime.blobs import Blobs
from ari_common.runtime.database import fetch
from ari_common.runtime.service import Context
from ari_permits import storage
from ari_permits.portals import Portal, PortalError, adapter_for
from ari_permits.sql import SQL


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
