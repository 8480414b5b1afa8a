"""Applies each event to the agencies and agents that it concerns."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

import msgspec
from msgspec import structs

from ari_common.model.entities import (
    LISTED,
    MENTIONED,
    Agency,
    Agent,
    Entity,
    Statement,
    Stint,
    correction_slot,
    name_in,
    roster_slot,
    slug_of,
)
from ari_common.model.events import Event
from ari_common.model.events.directory import (
    AgenciesFound,
    AgencyClosed,
    AgencyCorrected,
    AgencyEvent,
    AgencyFetched,
    AgencyHidden,
    AgentCorrected,
    AgentErased,
    AgentFetched,
    AgentHidden,
    AgentListed,
    ListingsFetched,
    Personal,
    RemnantsFound,
    Trimmed,
)
from ari_common.model.events.imports import AgencyImported, AgentImported
from ari_common.model.ids import digest_of
from ari_common.model.profiles import AgencyProfile, AgentProfile, are_bare
from ari_common.model.sources import CORRECTION, DOMAIN

DIRECTORY_EVENTS = (Personal, AgencyEvent, AgenciesFound, RemnantsFound)


class Touched(NamedTuple):
    """The entities that one event may have changed."""

    agencies: dict[str, Agency]
    agents: dict[str, Agent]


class Directory:
    def __init__(self, agencies: Iterable[Agency], agents: Iterable[Agent]) -> None:
        self.agencies = {entity.id: entity for entity in agencies}
        self.agents = {entity.id: entity for entity in agents}
        self._touched = Touched({}, {})

    def apply(self, event: Event, seq: int) -> Touched:
        self._touched = Touched({}, {})
        match event:
            case AgentErased():
                self.agents[event.agent] = Agent(
                    id=event.agent,
                    erased=True,
                    since=seq,
                    fingerprints=event.fingerprints,
                    last_agency=event.agency,
                    erased_with=event.erased_with,
                    erased_at=event.first_at or event.at,
                    erasure_reason=event.reason,
                    spared=event.spared,
                    suspected=event.suspected,
                    follows=event.follows,
                )
                self._agent(event.agent)
            case RemnantsFound():
                for trimmed in event.trimmed:
                    if trimmed.agent in self.agents:
                        _trim(self._agent(trimmed.agent), trimmed, event.events)
            case Personal():
                if not (agent := self._agent(event.agent)).erased:
                    _apply_to_agent(agent, event, seq)
            case AgencyEvent():
                self._apply_to_agency(self._agency(event.agency), event, seq)
            case AgenciesFound():
                for sighting in event.sightings:
                    said = _from_domain("search", sighting.profile, event, seq, event.token)
                    _add_sighting(self._agency(sighting.agency), said, event)
        return self._touched

    def _apply_to_agency(self, agency: Agency, event: AgencyEvent, seq: int) -> None:
        match event:
            case AgencyFetched() if event.token >= agency.roster_token:
                agency.add("agency", _from_domain("agency", event.profile, event, seq, event.token))
                agency.closed, agency.roster_token = False, event.token
                agency.account_type = event.account_type
                if event.roster is not None:
                    self._apply_roster(agency, event.roster, event.at, seq)
            case AgencyClosed() if event.token >= agency.roster_token:
                agency.closed, agency.roster_token = True, event.token
                self._apply_roster(agency, [], event.at, seq)
            case ListingsFetched():
                _note_listings(agency, event)
            case AgencyImported():
                _add_imported(agency, event, seq)
            case AgencyCorrected() | AgencyHidden():
                _apply_order(agency, event, seq)
        if "agency" in agency.statements or agency.imported:
            _remember_slug(agency, seq)
        _remember_blanked(agency)

    def _apply_roster(self, agency: Agency, roster: list[str], at: datetime, seq: int) -> None:
        token, present = agency.roster_token, set(roster)
        for agent in map(self._agent, dict.fromkeys([*agency.roster, *roster])):
            if agent.erased:
                continue
            stint = next((s for s in agent.stints if s.agency == agency.id and not s.missed), None)
            if stint and agent.id in present and agent.has_returned_to(stint):
                stint.missed, stint = agent.end_of(stint), None
            if stint and agent.id in present:
                stint.last_token = token
            elif stint:
                stint.missed = at.date()
            elif agent.id in present:
                agent.stints.append(
                    Stint(
                        agency=agency.id,
                        first_token=token,
                        last_token=token,
                        first_seen=at.date(),
                        is_new=bool(agency.roster),
                    )
                )
            _remember_slug(agent, seq)
        agency.roster = roster

    def _agency(self, id: str) -> Agency:
        agency = self.agencies.get(id) or Agency(id=id)
        self.agencies[id] = self._touched.agencies[id] = agency
        return agency

    def _agent(self, id: str) -> Agent:
        agent = self.agents.get(id) or Agent(id=id)
        self.agents[id] = self._touched.agents[id] = agent
        return agent


def _apply_to_agent(agent: Agent, event: Personal, seq: int) -> None:
    match event:
        case AgentListed():
            said = _from_domain("roster", event.profile, event, seq, event.token, event.employer)
            agent.add(roster_slot(event.agency), said)
        case AgentFetched():
            said = _from_domain("agent", event.profile, event, seq, event.token, event.employer)
            agent.add("agent", said)
        case AgentImported():
            _add_imported(agent, event, seq)
        case AgentCorrected() | AgentHidden():
            _apply_order(agent, event, seq)
    if agent.stints or agent.imported:
        _remember_slug(agent, seq)
    _remember_blanked(agent)


def _trim(agent: Agent, trimmed: Trimmed, events: list[int]) -> None:
    """Leaves it the same whether or not those events were still there to be read."""
    if not agent.erased:
        agent.statements = {
            slot: structs.replace(said, unchanged_since=said.unchanged_since and said.event)
            for slot, said in agent.statements.items()
            if said.event not in events
        }
        agent.slugs = [slug for slug in agent.slugs if digest_of(slug) in trimmed.slugs]
        agent.since = agent.since and trimmed.since
        listed, agent.blanked = agent.statements.get(LISTED), {}
        agent.listed_from = listed.at if listed else None
        _remember_blanked(agent)


def _add_sighting(agency: Agency, said: Statement, event: AgenciesFound) -> None:
    """Listing search gives little more than a name, and must not push out a fuller summary."""
    if event.route == "agency_search" or "search" not in agency.statements:
        agency.add("search", said)


def _add_imported(entity: Entity, event: AgencyImported | AgentImported, seq: int) -> None:
    said = Statement(
        event.source,
        msgspec.to_builtins(event.profile),
        event.at,
        seq,
        seq,
        agency=event.agency if isinstance(event, AgentImported) else None,
        office=event.office if isinstance(event, AgencyImported) else None,
        suburbs=event.suburbs,
        is_retired=event.is_retired,
        key=event.key,
        as_of=event.as_of,
        history=event.history if isinstance(event, AgentImported) else {},
        unchanged_since=seq,
    )
    slot = MENTIONED if event.is_mention else LISTED
    if (known := entity.statements.get(slot)) and _gist(known) == _gist(said):
        said = structs.replace(said, unchanged_since=known.unchanged_since)
    if slot == LISTED and not said.is_retired and (known is None or known.is_retired):
        entity.listed_from = event.at
    entity.add(slot, said)


def _gist(said: Statement) -> tuple[object, ...]:
    return said.fields, said.agency, said.is_retired


def _apply_order(
    entity: Entity, order: AgentCorrected | AgencyCorrected | AgentHidden | AgencyHidden, seq: int
) -> None:
    received = round(order.received.timestamp() * 1e6)
    if isinstance(order, AgentHidden | AgencyHidden):
        if received >= entity.hidden_order:
            entity.hidden, entity.hidden_order = order.hidden, received
        return
    for name, value in order.fields.items():
        fields = {} if value is None else {name: value}
        entity.add(correction_slot(name), Statement(CORRECTION, fields, order.at, seq, received))


def _from_domain(
    endpoint: str,
    profile: AgentProfile | AgencyProfile,
    event: Event,
    seq: int,
    order: int,
    agency: str | None = None,
) -> Statement:
    return Statement(DOMAIN, msgspec.to_builtins(profile), event.at, seq, order, endpoint, agency)


def _remember_slug(entity: Entity, seq: int) -> None:
    """Every address that the page has had, for the redirects."""
    name = name_in(entity.merged())
    if name and (slug := slug_of(name, entity.id)) not in entity.slugs:
        entity.slugs.append(slug)
        entity.since = entity.since or seq


def _remember_blanked(entity: Entity) -> None:
    """A source may later move the value to another field."""
    everything = entity.statements.values()
    entity.blanked = {
        name: sorted(
            {str(said.fields[name]) for said in everything if said.fields.get(name)}.union(
                entity.blanked.get(name, ())
            )
        )
        for name, order in entity.corrections().items()
        if order.fields.get(name) == ""
    }


def _note_listings(agency: Agency, event: ListingsFetched) -> None:
    if event.listings:
        agency.listings_are_bare = are_bare(event.listings)
    if event.last_page:
        agency.listings_at = max(event.at, agency.listings_at or event.at)
