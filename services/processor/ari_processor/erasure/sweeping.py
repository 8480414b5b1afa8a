"""Removes what tombstones recognise, wherever it is left.

A sweep is due after each tombstone, and so after a restore, which appends them all again. It is
also due after an import has died. It needs only the tombstones, so anyone can finish it.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec

from ari_common.model.entities import Agent, name_in, slug_of
from ari_common.model.events import subject_of
from ari_common.model.events.directory import AgentErased, RemnantsFound, RemnantsSwept, Trimmed
from ari_common.model.ids import digest_of
from ari_common.model.names import person_name
from ari_common.model.sources import CORRECTION
from ari_common.pages import records_of_page
from ari_common.runtime.database import Connection
from ari_common.runtime.log import Log
from ari_common.runtime.service import Context
from ari_processor.backups import journal
from ari_processor.erasure import tombstones
from ari_processor.erasure.records import (
    SQL,
    Record,
    Version,
    all_records,
    entity_of,
    unfinished_versions,
    versions_of,
)
from ari_processor.linking.agents import likeness


class Erased:
    """Everyone who has been erased."""

    def __init__(self, agents: Sequence[Agent]) -> None:
        self._by_print: dict[str, list[Agent]] = defaultdict(list)
        for agent in agents:
            for fingerprint in agent.fingerprints:
                self._by_print[fingerprint].append(agent)
        self.spared = {id for agent in agents for id in agent.spared or ()}

    def may_be_in(self, version: Version) -> bool:
        return not self._by_print.keys().isdisjoint(version.possible_prints())

    def recognising(self, record: Record) -> list[Agent]:
        """One that does not say whom it spared may have spared any namesake."""
        found = [a for a in self._having(record.prints_in_any_source()) if a.spared is not None]
        return found + (self._having(record.telling_prints()) if record.is_retired else [])

    def _having(self, prints: set[str]) -> list[Agent]:
        return [agent for fingerprint in prints for agent in self._by_print.get(fingerprint, ())]


class Remnants(NamedTuple):
    """Whole records to erase, and single events."""

    tombstones: list[AgentErased]
    events: list[int]
    trimmed: list[Trimmed]


async def is_awaited(context: Context) -> bool:
    async with context.database.snapshot() as connection:
        return await connection.fetchval(SQL["awaited"]) is not None


async def sweep(context: Context) -> None:
    """The caller holds the turn. The tombstones of one round may recognise more in the next."""
    log = context.log
    while True:
        await _finish_deleting(log)
        async with context.current_tables() as connection:
            if (through := await connection.fetchval(SQL["awaited"])) is None:
                return
            remnants = await _remnants(log, connection, context.clock())
        journal.discard_copies_unless_in_use(context.settings)
        for tombstone in remnants.tombstones:
            await tombstones.erase(log, tombstone)
        await delete(context, remnants.events, remnants.trimmed)
        await log.append(RemnantsSwept(at=context.clock(), through=through))


async def delete(context: Context, events: list[int], trimmed: Sequence[Trimmed] = ()) -> None:
    """They are named in the log first, so that the tables follow, and a crash loses no track."""
    if events:
        await _finish_deleting(context.log)
        found = RemnantsFound(at=context.clock(), events=sorted(set(events)), trimmed=[*trimmed])
        await context.log.append(found)
        await _finish_deleting(context.log)


async def _finish_deleting(log: Log) -> None:
    last = await log.last(subject_of("erasures"))
    for seq in last.event.events if last and isinstance(last.event, RemnantsFound) else []:
        await tombstones.overwrite(log, seq)


async def _remnants(log: Log, connection: Connection, now: datetime) -> Remnants:
    erased = Erased(msgspec.convert(await connection.fetchval(SQL["erased"]), list[Agent]))
    events = [v.seq async for v in unfinished_versions(connection) if erased.may_be_in(v)]
    # An erasure that was cut short has left messages behind its tombstone, or records with none.
    pages: set[tuple[str, ...]] = {(id,) for id in await connection.fetchval(SQL["newly_erased"])}
    remnants = Remnants([], events, [])
    async for record in all_records(connection):
        if page := await _overlooked_page(connection, record, erased):
            pages.add(page)
        elif record.was_renamed and (agent := await entity_of(connection, record.id)):
            _trim(agent, await versions_of(log, connection, agent.id), erased, remnants)
    for page in sorted(pages):
        remnants.tombstones.extend(await tombstones.tombstones_for(log, connection, page, now))
    return remnants


async def _overlooked_page(
    connection: Connection, record: Record, erased: Erased
) -> tuple[str, ...] | None:
    """What a source has said since the erasure is for the importer and the linker to judge."""
    if not (found := erased.recognising(record)):
        return None
    agent = await entity_of(connection, record.id)
    said = [s.at for s in agent.statements.values() if s.source != CORRECTION] if agent else []
    if not any(other.erased_at and all(at <= other.erased_at for at in said) for other in found):
        return None
    page = await records_of_page(connection, "agent", record.id)
    return tuple(page) if erased.spared.isdisjoint(page) else None


def _trim(agent: Agent, versions: list[Version], erased: Erased, remnants: Remnants) -> None:
    """Adds the versions in which a record that now has another name was an erased person."""
    name = person_name(agent.merged())
    in_use = [said.event for said in agent.ranked() if said.source != CORRECTION][:1]

    def is_theirs(version: Version) -> bool:
        then = person_name(version.profile)
        is_unchanged = version.seq in in_use or (name and then and likeness(name, then))
        return not is_unchanged and erased.may_be_in(version)

    if theirs := [version.seq for version in versions if is_theirs(version)]:
        kept = [agent.merged(), *(v.profile for v in versions if v.seq not in theirs)]
        slugs = {digest_of(slug_of(name_in(profile) or "", agent.id)) for profile in kept}
        remnants.events.extend(theirs)
        remnants.trimmed.append(Trimmed(agent.id, agent.since, sorted(slugs)))
