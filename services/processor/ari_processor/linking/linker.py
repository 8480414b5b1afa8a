"""Reads the records, applies the rules, and appends the judgements that have changed."""

import asyncio
import sys
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator, Mapping
from datetime import datetime
from itertools import chain
from typing import Any

from ari_common.model.addresses import street_of
from ari_common.model.clusters import Clusters, Pair
from ari_common.model.contacts import personal_contacts
from ari_common.model.events import Event
from ari_common.model.events.links import Judgement, RecordsCompared, RecordsJudged
from ari_common.runtime.database import Connection, named_sql
from ari_common.runtime.service import Context, Loop
from ari_processor.erasure import sweeping
from ari_processor.erasure.tombstones import erase, tombstones_for
from ari_processor.linking.agencies import AgencyRules, office
from ari_processor.linking.agents import AgentRules, person
from ari_processor.linking.evidence import Rules
from ari_processor.linking.judging import Earlier, judge
from ari_processor.linking.listings import ListingRules, Property
from ari_processor.linking.withholding import carried_orders, returned_people
from ari_processor.turns import taking_turns

SQL = named_sql(__package__, "queries.sql")

_JUDGEMENTS_AN_EVENT = 1000
_REST_SECONDS = 1

# Judgements by their kind of record and the sources of those records.
Changes = dict[tuple[str, tuple[str, ...]], list[Judgement]]


class Linker(Loop):
    name = "processor linker"

    def __init__(self, context: Context) -> None:
        self._context = context

    async def step(self) -> None:
        await asyncio.sleep(_REST_SECONDS)
        if await self._context.database.checkpoint(self._context.log.id):
            await link(self._context)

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
            await compare_records(context)
            await sweeping.sweep(context)


async def compare_records(context: Context) -> None:
    """The caller holds the turn."""
    async with context.current_tables() as connection:
        if (through := await connection.fetchval(SQL["awaited"])) is None:
            return
        changes, pages = await _changes(connection)
        now = context.clock()
        carried = await carried_orders(connection, pages, now)
        tombstones = [
            tombstone
            for id in await returned_people(connection, pages["agency"])
            for tombstone in await tombstones_for(context.log, connection, [id], now)
        ]
    for event in chain(events_of(changes, now), carried):
        await context.log.append(event)
    for tombstone in tombstones:
        await erase(context.log, tombstone)
    await context.log.append(RecordsCompared(at=now, through=through))


def events_of(changes: Changes, now: datetime, received: datetime | None = None) -> Iterator[Event]:
    for (kind, sources), judgements in changes.items():
        for start in range(0, len(judgements), _JUDGEMENTS_AN_EVENT):
            some = judgements[start : start + _JUDGEMENTS_AN_EVENT]
            yield RecordsJudged(
                at=now, kind=kind, sources=sources, judgements=some, received=received
            )


async def _changes(connection: Connection) -> tuple[Changes, dict[str, Clusters]]:
    changes: Changes = defaultdict(list)
    agencies, office_contacts = await _judge_agencies(connection, changes)
    agents = await _judge_agents(connection, agencies, office_contacts, changes)
    await _judge_listings(connection, agencies, changes)
    return changes, {"agency": agencies, "agent": agents}


async def _judge_agencies(connection: Connection, changes: Changes) -> tuple[Clusters, set[str]]:
    """Also gives their own mobiles and emails."""
    offices, contacts = [], set[str]()
    async for row in _rows(connection, "agency"):
        offices.append(office(**row))
        contacts.update(personal_contacts(row["profile"]))
    rules = await asyncio.to_thread(AgencyRules, offices)
    return await _judge("agency", rules, await _earlier(connection, "agency"), changes), contacts


async def _judge_agents(
    connection: Connection, agencies: Clusters, office_contacts: set[str], changes: Changes
) -> Clusters:
    people = [found async for row in _rows(connection, "agent") if (found := person(**row))]
    rules = await asyncio.to_thread(AgentRules, people, agencies, office_contacts)
    return await _judge("agent", rules, await _earlier(connection, "agent"), changes)


async def _judge_listings(connection: Connection, agencies: Clusters, changes: Changes) -> None:
    """A suburb at a time, since there may be millions."""
    earlier = await _earlier(connection, "listing")
    partners = defaultdict(list)
    for first, second in earlier:
        partners[first].append(second)
    async for rules in _suburbs(connection, agencies):
        pairs = [(id, other) for id in rules.records for other in partners.pop(id, [])]
        await _judge("listing", rules, {pair: earlier.pop(pair) for pair in pairs}, changes)
    await _judge("listing", ListingRules([]), earlier, changes)


async def _suburbs(connection: Connection, agencies: Clusters) -> AsyncIterator[ListingRules]:
    place, listings = None, list[Property]()
    async for row in _rows(connection, "listing"):
        if (this := row.pop("place")) != place:
            yield ListingRules(listings)
            place, listings = this, []
        street, agency = street_of(row.pop("address")), agencies.of(row.pop("agency"))[0]
        listings.append(Property(street=street, agency=agency, **row))
    yield ListingRules(listings)


async def _judge(
    kind: str, rules: Rules, earlier: Mapping[Pair, Earlier], changes: Changes
) -> Clusters:
    pages, judgements = await asyncio.to_thread(judge, rules, earlier)
    for judgement in judgements:
        pair = judgement.first, judgement.second
        old = earlier.get(pair)
        sources = old.sources if old else tuple(sorted({rules.records[id].source for id in pair}))
        changes[kind, sources].append(judgement)
    return pages


async def _earlier(connection: Connection, kind: str) -> dict[Pair, Earlier]:
    """Equal tuples are shared, since there are few distinct ones and a great many judgements."""
    earlier, shared = {}, dict[Any, Any]()
    rows = connection.cursor(SQL["judgements"], kind, prefetch=1000)
    async for first, second, relation, seq, is_ordered, *lists in rows:
        phrases = (shared.setdefault(tuple(words), tuple(words)) for words in lists)
        pair = sys.intern(first), sys.intern(second)
        earlier[pair] = Earlier(shared.setdefault(relation, relation), seq, is_ordered, *phrases)
    return earlier


async def _rows(connection: Connection, kind: str) -> AsyncIterator[dict[str, Any]]:
    async for record in connection.cursor(SQL[kind], prefetch=1000):
        row = dict(record)
        yield row | {
            name: sys.intern(row[name]) for name in ("id", "source", "agency") if row.get(name)
        }
