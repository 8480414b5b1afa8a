"""Makes what an operator has hidden, blanked or erased hold for records that arrive later."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from ari_common.model.clusters import Clusters
from ari_common.model.erasure import fingerprints_to_check
from ari_common.model.events import Event
from ari_common.model.events.directory import (
    AgencyCorrected,
    AgencyHidden,
    AgentCorrected,
    AgentHidden,
)
from ari_common.runtime.database import Connection, named_sql

SQL = named_sql(__package__, "queries.sql")


class Orders(NamedTuple):
    """On one record. `blanked` fields are among those `corrected`."""

    is_hidden: bool = False
    blanked: list[str] = []
    corrected: list[str] = []


async def carried_orders(
    connection: Connection, pages: Mapping[str, Clusters], now: datetime
) -> list[Event]:
    """So that they outlast a split, or the removal of the record that they were given for."""
    given = {
        (kind, id): Orders(*rest) for kind, id, *rest in await connection.fetch(SQL["withheld"])
    }
    linked = sorted({(kind, pages[kind].of(id)) for kind, id in given})
    return [
        event
        for kind, ids in linked
        for event in _evened({id: given.get((kind, id), Orders()) for id in ids}, kind, now)
    ]


def _evened(page: Mapping[str, Orders], kind: str, now: datetime) -> Iterator[Event]:
    is_hidden = any(orders.is_hidden for orders in page.values())
    blanked = {name for orders in page.values() for name in orders.blanked}
    for id, orders in page.items():
        said: dict[str, Any] = {"at": now, "received": now, kind: id}
        if is_hidden and not orders.is_hidden:
            yield (AgentHidden if kind == "agent" else AgencyHidden)(**said, hidden=True)
        if fields := dict.fromkeys(sorted(blanked.difference(orders.corrected)), ""):
            yield (AgentCorrected if kind == "agent" else AgencyCorrected)(**said, fields=fields)


async def returned_people(connection: Connection, agency_pages: Clusters) -> list[str]:
    """Those who can be known as erased only now that their agency is linked to their old one."""
    erased_at = dict(map(tuple, await connection.fetch(SQL["erasures"])))
    return [
        id
        async for id, since, agency, profile in connection.cursor(SQL["newcomers"], prefetch=1000)
        if any(
            erased_at.get(fingerprint, since) < since
            for fingerprint in fingerprints_to_check(profile, agency_pages.of(agency or id))
        )
    ]
