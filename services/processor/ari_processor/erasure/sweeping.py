"""Removes what tombstones recognise where the linker does not look: in no record as it now is.

A sweep is due after each tombstone, and so after a restore, which appends them all again. It is
also due after an import has died. It needs only the tombstones, so anyone can finish it.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec

from ari_common.model.entities import Agent, name_in, slug_of
from ari_common.model.events import subject_of
from ari_common.model.events.directory import AgentErased, RemnantsFound, RemnantsSwept, Trimmed
from ari_common.model.ids import digest_of
from ari_common.model.sources import CORRECTION
from ari_common.runtime.database import Connection
from ari_common.runtime.log import Log
from ari_common.runtime.service import Context
from ari_processor.backups import journal
from ari_processor.erasure import tombstones
from ari_processor.erasure.records import (
    SQL,
    Version,
    is_version_of,
    unfinished_versions,
    versions_of,
)
from ari_processor.linking.comparing import everyone_erased
from ari_processor.linking.erased import Recognised
from ari_processor.linking.fingerprints import Erasures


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
    erased = (await everyone_erased(connection)).erasures
    events = [v.seq async for v in unfinished_versions(connection) if v.may_be_of(erased)]
    remnants = Remnants([], events, [])
    for entity in await connection.fetchval(SQL["renamed"]):
        agent = msgspec.convert(entity, Agent)
        _trim(agent, await versions_of(log, connection, agent.id), erased, remnants)
    # An erasure that was cut short has left messages behind its tombstone, or records with none.
    for id in await connection.fetchval(SQL["newly_erased"]):
        remnants.tombstones.extend(
            await tombstones.tombstones_for(
                log, connection, Recognised([id], None, is_telling=False), now
            )
        )
    return remnants


def _trim(agent: Agent, versions: list[Version], erased: Erasures, remnants: Remnants) -> None:
    """Adds the versions in which a record that now has another name was an erased person."""
    in_use = [said.event for said in agent.ranked() if said.source != CORRECTION][:1]

    def is_theirs(version: Version) -> bool:
        is_unchanged = version.seq in in_use or is_version_of(version.profile, [agent.merged()])
        return not is_unchanged and version.may_be_of(erased)

    if theirs := [version.seq for version in versions if is_theirs(version)]:
        kept = [agent.merged(), *(v.profile for v in versions if v.seq not in theirs)]
        slugs = {digest_of(slug_of(name_in(profile) or "", agent.id)) for profile in kept}
        remnants.events.extend(theirs)
        remnants.trimmed.append(Trimmed(agent.id, agent.since, sorted(slugs)))
