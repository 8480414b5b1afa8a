"""Compares what has changed, appends the judgements, and erases whom a tombstone recognises."""

import asyncio
from collections.abc import Iterator
from datetime import datetime

from ari_common.model.events import Event
from ari_common.model.events.links import RecordsCompared, RecordsJudged
from ari_common.runtime.database import Connection
from ari_common.runtime.service import Context, Loop
from ari_processor.erasure import sweeping
from ari_processor.erasure.tombstones import erase, tombstones_for
from ari_processor.linking.comparing import Changes, Comparison
from ari_processor.linking.neighbourhoods import SQL
from ari_processor.turns import taking_turns

_JUDGEMENTS_AN_EVENT = 1000
_REST_SECONDS = 1


class Linker(Loop):
    name = "processor linker"

    def __init__(self, context: Context) -> None:
        self._context = context

    async def step(self) -> None:
        if await self._context.database.checkpoint(self._context.log.id):
            await link(self._context)
        await asyncio.sleep(_REST_SECONDS)

    async def is_done(self, last_seq: int) -> bool:
        is_level = await self._context.database.checkpoint(self._context.log.id) >= last_seq
        return is_level and not await is_awaited(self._context)


async def is_awaited(context: Context) -> bool:
    async with context.database.snapshot() as connection:
        has_changed = await connection.fetchval(SQL["awaited"]) is not None
    return has_changed or await sweeping.is_awaited(context)


async def link(context: Context) -> None:
    """Does nothing unless records have changed or been erased. A loader must be running."""
    if await is_awaited(context):
        async with taking_turns(context):
            await sweeping.sweep(context)
            await compare_records(context)
            await sweeping.sweep(context)


async def compare_records(context: Context) -> None:
    """The caller holds the turn. The tombstones of one round may recognise more in the next."""
    while await _compare_once(context):
        pass


async def _compare_once(context: Context) -> bool:
    """Whether it has erased anyone."""
    async with context.current_tables() as connection:
        if not (awaited := await connection.fetchrow(SQL["awaited"])):
            return False
        found, now = await _changes(connection, awaited["since"]), context.clock()
        tombstones = [
            tombstone
            for each in found.recognised
            for tombstone in await tombstones_for(context.log, connection, each, now)
        ]
    # Agencies last: if this is cut short, their changes are what leads to the rest again.
    for event in events_of(dict(reversed(found.changes.items())), now):
        await context.log.append(event)
    for tombstone in tombstones:
        await erase(context.log, tombstone)
    through, basis = awaited["through"], awaited["basis"]
    await context.log.append(RecordsCompared(at=now, through=through, basis=basis))
    return bool(tombstones)


async def _changes(connection: Connection, since: int) -> Comparison:
    comparison = Comparison(connection)
    await comparison.of_all_since(since)
    return comparison


def events_of(changes: Changes, now: datetime, received: datetime | None = None) -> Iterator[Event]:
    for (kind, sources), judgements in changes.items():
        for start in range(0, len(judgements), _JUDGEMENTS_AN_EVENT):
            some = judgements[start : start + _JUDGEMENTS_AN_EVENT]
            yield RecordsJudged(
                at=now, kind=kind, sources=sources, judgements=some, received=received
            )
