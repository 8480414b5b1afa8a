"""Makes what an operator has hidden, blanked or erased hold for records that arrive later."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec

from ari_common.model.clusters import Clusters
from ari_common.model.entities import Entity
from ari_common.model.erasure import fingerprints_to_check
from ari_common.model.events import Event
from ari_common.runtime.database import Connection, named_sql
from ari_processor.reissuing import reissued

SQL = named_sql(__package__, "queries.sql")


class LastOrder(NamedTuple):
    """About one field of a record, or about hiding it."""

    order: int = 0
    is_in_force: bool = False
    withholds: bool = False
    undone_with: Sequence[str] = ()


async def carried_orders(
    connection: Connection, pages: Mapping[str, Clusters], now: datetime
) -> list[Event]:
    """So that they outlast a split, or the removal of the record that they were given for."""
    withheld = {(kind, pages[kind].of(id)) for kind, id in await connection.fetch(SQL["withheld"])}
    events: list[Event] = []
    for kind, ids in sorted(withheld):
        if len(ids) > 1:
            entities = await connection.fetchval(SQL["entities"], kind, ids)
            events += _evened(msgspec.convert(entities, list[Entity]), kind, now)
    return events


def _evened(page: Sequence[Entity], kind: str, now: datetime) -> Iterator[Event]:
    hides = _missed({record.id: _last_hide(record) for record in page})
    fields = sorted({name for record in page for name in record.corrections()})
    blanks = {name: _missed({r.id: _last_correction(r, name) for r in page}) for name in fields}
    for id in (record.id for record in page):
        corrections = {name: (missed[id], "") for name, missed in blanks.items() if id in missed}
        yield from reissued(now, kind, id, True, hides.get(id), corrections)


def _missed(page: Mapping[str, LastOrder]) -> dict[str, int]:
    """The records that lack what the page withholds, and the time to give it to each.

    It beats an undo from before they were linked, but not one that is on its way round the page.
    """
    standing = [
        last.order
        for id, last in page.items()
        if last.withholds
        and not any(id in undo.undone_with and undo.order > last.order for undo in page.values())
    ]
    lacking = {id: last for id, last in page.items() if standing and not last.is_in_force}
    return {id: max(*standing, last.order + 1) for id, last in lacking.items()}


def _last_hide(record: Entity) -> LastOrder:
    return LastOrder(record.hidden_order, record.hidden, record.hidden, record.unhidden_with)


def _last_correction(record: Entity, name: str) -> LastOrder:
    if not (said := record.corrections().get(name)):
        return LastOrder()
    return LastOrder(said.order, bool(said.fields), said.fields.get(name) == "", said.undone_with)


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
