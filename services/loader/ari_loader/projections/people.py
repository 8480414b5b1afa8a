"""Agencies and agents: dossiers in, and rows out."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime

from msgspec import Struct

from ari_common.database import Connection
from ari_common.directory.dossiers import AgencyDossier, AgentDossier, Dossier, name_in, slug_of
from ari_common.directory.places import suburb_id
from ari_common.events import Event, Record
from ari_common.events.base import Personal
from ari_common.events.directory import AgenciesFound, AgencyClosed, AgencyEvent, AgencyFetched
from ari_common.events.work import Json
from ari_loader.projections.filing import Cabinet
from ari_loader.table import Table


class Row(Struct, kw_only=True):
    id: int
    status: str
    name: str | None
    slug: str | None
    former_slugs: list[str]
    profile: Json
    seeded: bool
    fetched_at: datetime | None


class AgencyRow(Row, kw_only=True):
    office_suburb_id: str | None
    roster_size: int
    figures_at: datetime | None
    dossier: AgencyDossier


class Post(Struct):
    agency: int
    first_seen: date
    until: date | None


class AgentRow(Row, kw_only=True):
    agency_id: int | None
    history: list[Post]
    dossier: AgentDossier


AGENCIES = Table("agencies", AgencyRow, "id")
AGENTS = Table("agents", AgentRow, "id")


async def project(connection: Connection, records: Sequence[Record]) -> None:
    events = [record.event for record in records]
    agency_ids = {id for event in events for id in _agencies_named_by(event)}
    agencies = await AGENCIES.load_column(connection, "dossier", AgencyDossier, agency_ids)
    agent_ids = set(_agents_touched(events, agencies))
    agents = await AGENTS.load_column(connection, "dossier", AgentDossier, agent_ids)
    cabinet = Cabinet(agencies, agents)
    for record in records:
        cabinet.file(record)
    await AGENCIES.store(connection, map(agency_row, cabinet.agencies.values()))
    await AGENTS.store(connection, map(agent_row, cabinet.agents.values()))


def _agencies_named_by(event: Event | None) -> list[int]:
    if isinstance(event, AgenciesFound):
        return [sighting.agency for sighting in event.sightings]
    return [event.agency] if isinstance(event, AgencyEvent) else []


def _agents_touched(events: list[Event | None], agencies: list[AgencyDossier]) -> Iterator[int]:
    """Also those on an earlier roster, who may now have left."""
    rosters = {agency.id: agency.roster for agency in agencies}
    for event in events:
        if isinstance(event, Personal):
            yield event.agent
        elif isinstance(event, AgencyFetched | AgencyClosed):
            yield from rosters.get(event.agency, [])
            yield from getattr(event, "roster", None) or []


def agency_row(dossier: AgencyDossier) -> AgencyRow:
    profile, fetched = dossier.merged(), dossier.statements.get("agency")
    suburb, state = profile.get("suburb"), profile.get("state")
    seeded = not fetched and "seed" in dossier.statements
    conditions = {
        "closed": dossier.closed,
        "hidden": dossier.hidden,
        "found": not (fetched or seeded) or not name_in(profile),
        "opted_out": "hides_from_directory" in profile,
    }
    return AgencyRow(
        **_names(dossier, profile),
        status=_first_true(conditions, "open"),
        seeded=seeded,
        fetched_at=fetched.at if fetched else None,
        office_suburb_id=suburb and state and suburb_id(suburb, state, profile.get("postcode")),
        roster_size=len(dossier.roster),
        figures_at=None if dossier.listings_are_bare else dossier.listings_at,
        dossier=dossier,
    )


def agent_row(dossier: AgentDossier) -> AgentRow:
    profile, stint = dossier.merged(), dossier.current_stint
    seed = None if dossier.stints else dossier.statements.get("seed")
    conditions = {
        "erased": dossier.erased,
        "hidden": dossier.hidden,
        "left": not stint and bool(dossier.stints),
        "found": not (stint or seed) or not name_in(profile),
    }
    fetched = [said.at for said in dossier.ranked() if said.source == "roster"]
    return AgentRow(
        **_names(dossier, profile),
        status=_first_true(conditions, "listed"),
        seeded=seed is not None,
        fetched_at=max(fetched, default=None),
        agency_id=next((place.agency for place in (stint, seed) if place), None),
        history=[Post(s.agency, s.first_seen, dossier.end_of(s)) for s in dossier.stints],
        dossier=dossier,
    )


def _names(dossier: Dossier, profile: Json) -> Json:
    name = name_in(profile)
    slug = name and slug_of(name, dossier.id)
    former = [other for other in dossier.slugs if other != slug]
    return {
        "id": dossier.id,
        "name": name,
        "slug": slug,
        "former_slugs": former,
        "profile": profile,
    }


def _first_true(conditions: dict[str, bool], otherwise: str) -> str:
    return next((status for status, holds in conditions.items() if holds), otherwise)
