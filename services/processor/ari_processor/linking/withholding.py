"""Makes what an operator has hidden or blanked hold for records that arrive later."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec

from ari_common.model.entities import Entity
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


class Merged(NamedTuple):
    """An operator's merge, which joined each of `firsts` with that one of `seconds`."""

    received: datetime
    seq: int
    firsts: list[str]
    seconds: list[str]


async def carried_orders(connection: Connection, now: datetime) -> list[Event]:
    """So that they outlast the record that they were given for, or its link."""
    return [
        event
        for kind, ids in await connection.fetch(SQL["withheld_pages"])
        for event in _evened(await _entities(connection, kind, ids), kind, now)
    ]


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


async def uncarried(
    connection: Connection, kind: str, ids: Sequence[str], merge: Merged, now: datetime
) -> list[Event]:
    """Takes back what a merge carried: orders from before it, which reached a record after it."""

    def is_carried(order: int, event: int) -> bool:
        return order < merge.received.timestamp() * 1e6 and event > merge.seq

    events: list[Event] = []
    for record in await _entities(connection, kind, ids):
        blanks = {
            name: (said.order + 1, None)
            for name, said in record.corrections().items()
            if said.fields and is_carried(said.order, said.event)
        }
        is_hidden = record.hidden and is_carried(record.hidden_order, record.hidden_event)
        events += reissued(
            now, kind, record.id, False, is_hidden and record.hidden_order + 1, blanks
        )
    return events


async def _entities(connection: Connection, kind: str, ids: Sequence[str]) -> list[Entity]:
    return msgspec.convert(
        await connection.fetchval(SQL["entities"], kind, ids) or [], list[Entity]
    )
