"""Where a person may be: in a record, in an older version of one, or in an unfinished import."""

from collections.abc import AsyncIterator
from datetime import datetime

import msgspec
from msgspec import Struct

from ari_common.model.contacts import personal_contacts
from ari_common.model.entities import Agent
from ari_common.model.erasure import fingerprints_to_check
from ari_common.model.events import Envelope, subject_of
from ari_common.model.events.decoding import decode
from ari_common.model.events.directory import AgentFetched, AgentListed
from ari_common.model.events.imports import AgencyImported, AgentImported
from ari_common.model.events.work import Json
from ari_common.model.names import agency_key
from ari_common.runtime.database import Connection, named_sql
from ari_common.runtime.log import Log

SQL = named_sql(__package__, "queries.sql")

_NOWHERE = ""


class Details(Struct, frozen=True, kw_only=True):
    """What a tombstone is checked against."""

    profile: Json
    agency: str | None
    agency_name: str | None

    def possible_prints(self) -> set[str]:
        """Enough to delete what no page shows, since that costs a namesake nothing."""
        agencies = filter(None, [self.agency, agency_key(self.agency_name or "")])
        return fingerprints_to_check(self.profile, agencies)

    def telling_prints(self) -> set[str]:
        """Enough to erase a record for good, which the name that many offices share is not."""
        agencies = [self.agency] if self.agency and not personal_contacts(self.profile) else []
        return fingerprints_to_check(self.profile, agencies, by_initial=False)


class Record(Details, frozen=True, kw_only=True):
    """It `is_retired` if no record of its page is current."""

    id: str
    source: str
    is_retired: bool
    was_renamed: bool
    agency_suburbs: list[str]

    def prints_in_any_source(self) -> set[str]:
        """With no contacts, their office tells them, and it has another id in another source."""
        if not self.agency_name or personal_contacts(self.profile):
            return self.telling_prints()
        offices = office_keys(self.agency_name, [*self.agency_suburbs, _NOWHERE])
        if not self.agency_suburbs:
            offices.append(agency_key(self.agency_name))
        return self.telling_prints() | fingerprints_to_check(self.profile, offices)


class Version(Details, frozen=True, kw_only=True):
    """What the event `seq` said of a record."""

    seq: int
    at: datetime


def office_keys(name: str, suburbs: list[str]) -> list[str]:
    """Many offices share a name, but not a name and a suburb."""
    return [f"{agency_key(name)} in {suburb}" for suburb in suburbs or [_NOWHERE]]


async def all_records(connection: Connection) -> AsyncIterator[Record]:
    async for row in connection.cursor(SQL["records"], prefetch=1000):
        yield Record(**row)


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
        at=event.at,
    )


def _agency_in(envelope: Envelope) -> str | None:
    match event := envelope.event:
        case AgentImported() | AgentListed():
            return event.agency
        case AgentFetched():
            return event.employer
    return None
