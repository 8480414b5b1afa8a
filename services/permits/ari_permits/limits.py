"""Puts a catalog's portals in the log, and changes their limits."""

from datetime import datetime

import msgspec
from msgspec import structs

from ari_common.model.commands import Rejected
from ari_common.model.commands.permits import Throttle
from ari_common.model.events import Event
from ari_common.model.events.answers import CommandApplied
from ari_common.model.events.permits import PortalDeclared, portal_subject
from ari_common.model.events.work import BudgetSet, Limits
from ari_common.model.permits.names import county_key
from ari_common.runtime.command_consumer import Order
from ari_common.runtime.log import Log
from ari_common.runtime.service import Context
from ari_common.text import counted
from ari_permits.catalog import Catalog
from ari_permits.sql import SQL


async def declare(context: Context, catalog: Catalog) -> None:
    now = context.clock()
    for entry in {entry.name: entry for entry in catalog.entries().values()}.values():
        known = await _declared(context.log, entry.name)
        wanted = PortalDeclared(
            at=known.at if known else now,
            portal=entry.name,
            county=county_key(catalog.county),
            entry=msgspec.json.decode(msgspec.json.encode(entry.portal)),
            limits=known.limits if known and known.catalog_limits == entry.limits else entry.limits,
            catalog_limits=entry.limits,
        )
        if wanted != known:
            await context.log.append_all(_declaring(wanted, now))


async def throttle(context: Context, order: Order[Throttle]) -> list[Event]:
    command = order.command
    if not (known := await _declared(context.log, command.portal[:200])):
        async with context.current_tables() as connection:
            names = [row["portal"] for row in await connection.fetch(SQL["portal_names"])]
        raise Rejected(f"There is no portal called {command.portal}.", names)
    given = {"concurrency": command.concurrency, "spacing_seconds": command.spacing_seconds}
    limits = structs.replace(known.limits, **{k: v for k, v in given.items() if v is not None})
    message = (
        f"{known.portal} now gets {counted(limits.concurrency, 'session')} at once, "
        f"and {limits.spacing_seconds:g} s between requests."
    )
    changed = structs.replace(known, limits=limits)
    return [*_declaring(changed, order.now), order.answer(CommandApplied, message)]


def _declaring(portal: PortalDeclared, now: datetime) -> list[Event]:
    """The budget comes first, so that a crash between the two is mended by the next try."""
    limits = Limits(concurrency=portal.limits.concurrency, backs_off=True)
    return [BudgetSet(at=now, budget=portal.portal, limits=limits), structs.replace(portal, at=now)]


async def _declared(log: Log, portal: str) -> PortalDeclared | None:
    record = await log.last(portal_subject(portal))
    return record.event if record and isinstance(record.event, PortalDeclared) else None
