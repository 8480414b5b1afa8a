"""Where a person may be: in a record, in an older version of one, or in an unfinished import."""

from collections.abc import AsyncIterator, Sequence

import msgspec
from msgspec import Struct

from ari_common.model.contacts import personal_contacts
from ari_common.model.entities import Agent
from ari_common.model.events import Envelope, subject_of
from ari_common.model.events.decoding import decode
from ari_common.model.events.directory import AgentFetched, AgentListed
from ari_common.model.events.imports import AgencyImported, AgentImported
from ari_common.model.events.work import Json
from ari_common.model.names import person_name
from ari_common.runtime.database import Connection, named_sql
from ari_common.runtime.log import Log
from ari_processor.linking.fingerprints import Erasures, whereabouts
from ari_processor.linking.names import likeness

SQL = named_sql(__package__, "queries.sql")


class Version(Struct, frozen=True, kw_only=True):
    """What the event `seq` said of a record."""

    profile: Json
    agency: str | None
    agency_name: str | None
    seq: int

    def may_be_of(self, erasures: Erasures) -> bool:
        """Enough to delete what no page shows, since that costs a namesake nothing."""
        at = whereabouts(filter(None, [self.agency]), filter(None, [self.agency_name]), [])
        name, contacts = person_name(self.profile), personal_contacts(self.profile)
        return bool(name and erasures.recognising(name, contacts, at))


def is_version_of(profile: Json, profiles: Sequence[Json]) -> bool:
    """A source may give one id to one person and later to another."""
    name, contacts = person_name(profile), set(personal_contacts(profile))
    for other in profiles:
        if name and (theirs := person_name(other)):
            has_married = name.given == theirs.given and contacts & {*personal_contacts(other)}
            if has_married or likeness(name, theirs):
                return True
    return False


async def entity_of(connection: Connection, id: str) -> Agent | None:
    return msgspec.convert(await connection.fetchval(SQL["entity"], id), Agent | None)


async def versions_of(log: Log, connection: Connection, id: str) -> list[Version]:
    """From the log, since the tables have only the last."""
    envelopes, after = [], 0
    while envelope := await log.next_on(subject_of("agent", id), after=after):
        envelopes.append(envelope)
        after = envelope.seq
    agencies = [_agency_in(envelope) for envelope in envelopes]
    names = dict(map(tuple, await connection.fetch(SQL["agency_names"], agencies)))
    return [version for envelope in envelopes if (version := _version(envelope, names))]


async def unfinished_versions(connection: Connection) -> AsyncIterator[Version]:
    """Their imports are dead, provided that the caller holds the turn."""
    names = dict(map(tuple, await connection.fetch(SQL["agency_names"], None)))
    async for row in connection.cursor(SQL["unfinished"], prefetch=1000):
        envelope = decode(*row)
        if isinstance(agency := envelope.event, AgencyImported):
            names[agency.agency] = agency.profile.name
        elif version := _version(envelope, names):
            yield version


def _version(envelope: Envelope, agency_names: dict[str, str | None]) -> Version | None:
    if not isinstance(event := envelope.event, AgentImported | AgentListed | AgentFetched):
        return None
    agency = _agency_in(envelope)
    return Version(
        profile=msgspec.to_builtins(event.profile),
        agency=agency,
        agency_name=agency_names.get(agency or ""),
        seq=envelope.seq,
    )


def _agency_in(envelope: Envelope) -> str | None:
    match event := envelope.event:
        case AgentImported() | AgentListed():
            return event.agency
        case AgentFetched():
            return event.employer
    return None
