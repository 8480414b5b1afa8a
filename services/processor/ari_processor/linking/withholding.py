"""Makes what an operator has hidden, blanked or erased hold for records that arrive later."""

from collections.abc import Mapping, Sequence
from datetime import datetime

import msgspec

from ari_common.model.clusters import Clusters
from ari_common.model.entities import Entity
from ari_common.model.erasure import fingerprints_to_check
from ari_common.model.events import Event
from ari_common.runtime.database import Connection, named_sql
from ari_processor.reissuing import reissued

SQL = named_sql(__package__, "queries.sql")


async def carried_orders(
    connection: Connection, pages: Mapping[str, Clusters], now: datetime
) -> list[Event]:
    """So that they outlast a split, or the removal of the record that they were given for."""
    withheld = {(kind, pages[kind].of(id)) for kind, id in await connection.fetch(SQL["withheld"])}
    events = []
    for kind, ids in sorted(withheld):
        if len(ids) > 1:
            entities = await connection.fetchval(SQL["entities"], kind, ids)
            events += _evened(msgspec.convert(entities, list[Entity]), kind, now)
    return events


def _evened(page: Sequence[Entity], kind: str, now: datetime) -> list[Event]:
    """A record with a later order is left alone: an undo reaches one record before the next."""
    hide = max((record.hidden_order for record in page if record.hidden), default=0)
    blanks = sorted(
        (said.order, name)
        for record in page
        for name, said in record.corrections().items()
        if said.fields.get(name) == ""
    )
    events = []
    for record in page:
        known = {name: said.order for name, said in record.corrections().items()}
        missed = {name: (order, "") for order, name in blanks if order > known.get(name, 0)}
        missed_hide = hide if hide > record.hidden_order else None
        events += reissued(now, kind, record.id, True, missed_hide, missed)
    return events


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
