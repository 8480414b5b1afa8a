"""Gathers all that is known of a person, and replaces their records with tombstones."""

from collections.abc import Sequence
from datetime import datetime

import msgspec
from nats.js.errors import APIError

from ari_common.model.entities import Agent
from ari_common.model.events import ALL_SUBJECTS
from ari_common.model.events.directory import AgentErased
from ari_common.model.events.work import Json
from ari_common.runtime.broker import LOG_STREAM
from ari_common.runtime.database import Connection
from ari_common.runtime.log import Log
from ari_processor.erasure.reasons import keepable
from ari_processor.erasure.records import SQL, Version, entity_of, is_version_of, versions_of
from ari_processor.linking.erased import Recognised
from ari_processor.linking.fingerprints import fingerprints_of, ties_of, whereabouts

ERASED_BEFORE = "Erased before, under another id"


class Person(msgspec.Struct, frozen=True):
    """`ids` are their records, whether or not each is `known` to the tables.

    `ties` are their contacts, and the ids and names of their agencies.
    """

    ids: list[str]
    known: list[Agent]
    versions: list[Version]
    profiles: list[Json]
    fingerprints: set[str]
    ties: set[str]


async def person_of(log: Log, connection: Connection, ids: Sequence[str]) -> Person:
    """With the records that any tombstone names, for an erasure that was cut short."""
    known = [agent for id in ids if (agent := await entity_of(connection, id))]
    if others := {id for agent in known for id in agent.erased_with}.difference(ids):
        return await person_of(log, connection, sorted([*ids, *others]))
    profiles = [said.fields for agent in known for said in agent.statements.values()]
    profiles += [agent.merged() for agent in known]
    versions = [
        version
        for id in ids
        for version in await versions_of(log, connection, id)
        if is_version_of(version.profile, profiles)
    ]
    profiles += [version.profile for version in versions]
    agencies = await connection.fetch(SQL["agencies_of"], ids, [v.agency for v in versions])
    prints = fingerprints_of(profiles, offices := [whereabouts(*agency) for agency in agencies])
    prints.update(*(agent.fingerprints for agent in known))
    return Person(list(ids), known, versions, profiles, prints, ties_of(profiles, offices))


async def tombstones_of(
    connection: Connection,
    person: Person,
    now: datetime,
    why: str | None,
    spared: list[str] | None,
    suspected: list[str],
) -> list[AgentErased]:
    """Each names the others, so that an erasure that was cut short still reaches them all."""
    agencies = dict(map(tuple, await connection.fetch(SQL["last_agencies"], person.ids)))
    reason = keepable(why or "", person.profiles) or None
    # A tombstone cannot be changed, and the first was written while their name was still known.
    if first := next((agent for agent in person.known if agent.erased), None):
        reason, spared, suspected = first.erasure_reason, first.spared, first.suspected
    # They are many, so only the first that is written holds them.
    erased = {agent.id for agent in person.known if agent.erased}
    holder = next((id for id in person.ids if id not in erased), None)
    return [
        AgentErased(
            at=now,
            agent=id,
            fingerprints=sorted(person.fingerprints) if id == holder else [],
            agency=agencies.get(id),
            erased_with=[other for other in person.ids if other != id],
            reason=reason,
            spared=spared,
            suspected=suspected,
        )
        for id in person.ids
    ]


async def tombstones_for(
    log: Log, connection: Connection, recognised: Recognised, now: datetime
) -> list[AgentErased]:
    """Unless a contact is telling they keep no fingerprints, or a slip of a slip would count."""
    person = await person_of(log, connection, recognised.ids)
    if not recognised.is_telling:
        kept = {fingerprint for agent in person.known for fingerprint in agent.fingerprints}
        person = msgspec.structs.replace(person, fingerprints=kept)
    found = await tombstones_of(connection, person, now, ERASED_BEFORE, None, [])
    follows = recognised.person or next((a.follows for a in person.known if a.erased), None)
    return [msgspec.structs.replace(tombstone, follows=follows) for tombstone in found]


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
