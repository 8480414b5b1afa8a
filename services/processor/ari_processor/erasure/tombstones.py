"""Gathers all that is known of a person, and replaces their records with tombstones."""

from collections.abc import Sequence
from datetime import datetime

import msgspec
from nats.js.errors import APIError

from ari_common.model.entities import Agent
from ari_common.model.erasure import fingerprints_of
from ari_common.model.events import ALL_SUBJECTS
from ari_common.model.events.directory import AgentErased
from ari_common.model.events.work import Json
from ari_common.runtime.broker import LOG_STREAM
from ari_common.runtime.database import Connection
from ari_common.runtime.log import Log
from ari_processor.erasure.reasons import keepable
from ari_processor.erasure.records import SQL, Version, entity_of, office_keys, versions_of
from ari_processor.linking.agents import compare_as_colleagues

ERASED_BEFORE = "Erased before, under another id"


class Person(msgspec.Struct, frozen=True):
    """`ids` are their records, whether or not each is `known` to the tables."""

    ids: list[str]
    known: list[Agent]
    versions: list[Version]
    profiles: list[Json]
    fingerprints: set[str]


async def person_of(log: Log, connection: Connection, ids: Sequence[str]) -> Person:
    """With the records that any tombstone names, for an erasure that was cut short."""
    known = [agent for id in ids if (agent := await entity_of(connection, id))]
    if others := {id for agent in known for id in agent.erased_with}.difference(ids):
        return await person_of(log, connection, sorted([*ids, *others]))
    profiles = [said.fields for agent in known for said in agent.statements.values()]
    profiles += [agent.merged() for agent in known]
    # A source may give one id to one person and later to another.
    versions = [
        version
        for id in ids
        for version in await versions_of(log, connection, id)
        if any(compare_as_colleagues(version.profile, profile) for profile in profiles)
    ]
    profiles += [version.profile for version in versions]
    earlier = [version.agency for version in versions]
    agencies = await connection.fetch(SQL["agencies_of"], ids, earlier)
    offices = [id for id, _, _ in agencies]
    offices += (key for _, name, suburbs in agencies if name for key in office_keys(name, suburbs))
    prints = fingerprints_of(profiles, offices, (name for _, name, _ in agencies))
    prints.update(*(agent.fingerprints for agent in known))
    return Person(list(ids), known, versions, profiles, prints)


async def tombstones_of(
    connection: Connection,
    person: Person,
    now: datetime,
    why: str | None,
    spared: list[str] | None = None,
) -> list[AgentErased]:
    """Each names the others, so that an erasure that was cut short still reaches them all."""
    agencies = dict(map(tuple, await connection.fetch(SQL["last_agencies"], person.ids)))
    reason = keepable(why or "", person.profiles) or None
    # A tombstone cannot be changed, and the first was written while their name was still known.
    if first := next((agent for agent in person.known if agent.erased), None):
        reason, spared = first.erasure_reason, first.spared
    return [
        AgentErased(
            at=now,
            agent=id,
            fingerprints=sorted(person.fingerprints),
            agency=agencies.get(id),
            erased_with=[other for other in person.ids if other != id],
            reason=reason,
            spared=spared,
        )
        for id in person.ids
    ]


async def tombstones_for(
    log: Log, connection: Connection, ids: Sequence[str], now: datetime
) -> list[AgentErased]:
    """For records that a tombstone has recognised."""
    person = await person_of(log, connection, ids)
    return await tombstones_of(connection, person, now, ERASED_BEFORE)


async def erase(log: Log, tombstone: AgentErased) -> None:
    tombstone_seq, after = await log.append(tombstone), 0
    while (envelope := await log.next_on(tombstone.subject, after=after)) is not None:
        if envelope.seq != tombstone_seq:
            await overwrite(log, envelope.seq)
        after = envelope.seq


async def overwrite(log: Log, seq: int) -> None:
    """Deleting one message overwrites it on disk. A purge would not."""
    try:
        await log.jetstream.delete_msg(LOG_STREAM, seq)
    except APIError:
        # Fine if it is already gone, which servers report in several ways.
        if (next := await log.next_on(ALL_SUBJECTS, after=seq - 1)) and next.seq == seq:
            raise
