"""Tells a person's earlier records from their namesakes, while their name is still known."""

from collections.abc import Sequence
from datetime import datetime

from ari_common.model.events.work import Json
from ari_common.model.ids import domain_number
from ari_common.model.names import person_name
from ari_common.pages import records_of_page
from ari_common.runtime.database import Connection
from ari_common.runtime.log import Log
from ari_processor.erasure.records import (
    SQL,
    Record,
    all_records,
    entity_of,
    unfinished_versions,
    versions_of,
)
from ari_processor.erasure.tombstones import Person
from ari_processor.linking.agents import compare_as_colleagues
from ari_processor.linking.evidence import Strength


async def sharing_a_surname(connection: Connection, person: Person) -> list[Record]:
    """Their own records too. No tombstone of theirs can recognise any other."""
    surnames = set().union(*map(_surnames, person.profiles))
    return [r async for r in all_records(connection) if surnames & _surnames(r.profile)]


async def earlier_records(
    log: Log, connection: Connection, person: Person, others: Sequence[Record]
) -> list[str]:
    """Retired records that nothing tells from them, and that more than the name ties to them."""
    parted, found = set(await connection.fetchval(SQL["parted_from"], person.ids)), set[str]()
    for record in others:
        if not record.is_retired or record.id in person.ids or not _is_as_one(record, person):
            continue
        is_recognised = not person.fingerprints.isdisjoint(record.telling_prints())
        if is_recognised or await _was_replaced_by(log, connection, record, person, others):
            page = await records_of_page(connection, "agent", record.id)
            found.update(page if parted.isdisjoint(page) else ())
    return sorted(found)


def in_doubt(person: Person, others: Sequence[Record]) -> list[str]:
    """The linker offers no pair across a move, and the operator may know of one."""
    has_left = all(record.is_retired for record in others if record.id in person.ids)
    return [
        record.id
        for record in others
        if record.id not in person.ids
        and (record.is_retired or has_left)
        and _is_alike(record.profile, person)
    ]


def spared(person: Person, others: Sequence[Record]) -> list[str]:
    recognised = (r.id for r in others if not person.fingerprints.isdisjoint(r.possible_prints()))
    return sorted(set(recognised).difference(person.ids))


async def in_dead_imports(connection: Connection, person: Person) -> list[int]:
    """The name is enough, since importing the file again gives a namesake's record back."""
    surnames = set().union(*map(_surnames, person.profiles))
    own = {version.seq for version in person.versions}
    return [
        version.seq
        async for version in unfinished_versions(connection)
        if surnames & _surnames(version.profile)
        and version.seq not in own
        and _is_alike(version.profile, person)
    ]


async def _was_replaced_by(
    log: Log, connection: Connection, record: Record, person: Person, others: Sequence[Record]
) -> bool:
    """As in a move: the import that retired it first gave one of theirs, in the same state.

    If that import changed another record that could be theirs, nothing says who moved where.
    """
    if not (at := await _last_imported(connection, record)):
        return False
    for other in others:
        if other.id not in (record.id, *person.ids) and _is_as_one(other, person):
            changes = [version.at for version in await versions_of(log, connection, other.id)]
            if at in (*changes, await _last_imported(connection, other)):
                return False
    firsts = {a.since for a in person.known if a.imported and a.imported.source == record.source}
    moved_to = [v.agency for v in person.versions if v.seq in firsts and v.at == at]
    return bool(await connection.fetchval(SQL["share_a_state"], record.agency, moved_to))


async def _last_imported(connection: Connection, record: Record) -> datetime | None:
    """For a retired record, when it was retired."""
    agent = None if domain_number(record.id) else await entity_of(connection, record.id)
    return agent.imported.at if agent and agent.imported else None


def _is_as_one(record: Record, person: Person) -> bool:
    found = (compare_as_colleagues(record.profile, profile) for profile in person.profiles)
    strengths = {evidence.strength for evidence in found if evidence}
    return Strength.STRONG in strengths or strengths == {Strength.WEAK}


def _is_alike(profile: Json, person: Person) -> bool:
    return any(compare_as_colleagues(profile, theirs) for theirs in person.profiles)


def _surnames(profile: Json) -> set[str]:
    """Those who go by one name share the empty one."""
    name = person_name(profile)
    return set(name.family) if name else {""}
