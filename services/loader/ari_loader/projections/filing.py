"""Files each event in the entities that it concerns."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

import msgspec

from ari_common.model.entities import (
    Agency,
    Agent,
    Entity,
    Source,
    Statement,
    Stint,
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
    AgencySeeded,
    AgentCorrected,
    AgentErased,
    AgentFetched,
    AgentHidden,
    AgentListed,
    AgentSeeded,
    ListingsFetched,
    Personal,
)
from ari_common.model.profiles import AgencyProfile, AgentProfile, are_bare

FILED = (Personal, AgencyEvent, AgenciesFound)


class Opened(NamedTuple):
    """The entities that one event may have changed."""

    agencies: dict[int, Agency]
    agents: dict[int, Agent]


class Cabinet:
    def __init__(self, agencies: Iterable[Agency], agents: Iterable[Agent]) -> None:
        self.agencies = {entity.id: entity for entity in agencies}
        self.agents = {entity.id: entity for entity in agents}
        self._opened = Opened({}, {})

    def file(self, event: Event, seq: int) -> Opened:
        self._opened = Opened({}, {})
        match event:
            case AgentErased():
                self.agents[event.agent] = Agent(id=event.agent, erased=True)
                self._agent(event.agent)
            case Personal():
                if not (agent := self._agent(event.agent)).erased:
                    _file_for_agent(agent, event, seq)
            case AgencyEvent():
                self._file_for_agency(self._agency(event.agency), event, seq)
            case AgenciesFound():
                for sighting in event.sightings:
                    said = _said("search", sighting.profile, event, seq, event.token)
                    _hear_sighting(self._agency(sighting.agency), said, event)
        return self._opened

    def _file_for_agency(self, agency: Agency, event: AgencyEvent, seq: int) -> None:
        match event:
            case AgencyFetched() if event.token >= agency.roster_token:
                agency.hear("agency", _said("agency", event.profile, event, seq, event.token))
                agency.closed, agency.roster_token = False, event.token
                if event.roster is not None:
                    self._call_the_roll(agency, event.roster, event.at)
            case AgencyClosed() if event.token >= agency.roster_token:
                agency.closed, agency.roster_token = True, event.token
                self._call_the_roll(agency, [], event.at)
            case ListingsFetched():
                if event.listings:
                    agency.listings_are_bare = are_bare(event.listings)
                if event.last_page:
                    agency.listings_at = max(event.at, agency.listings_at or event.at)
            case AgencySeeded():
                agency.hear("seed", _said("seed", event.profile, event, seq, seq))
            case AgencyCorrected() | AgencyHidden():
                _obey(agency, event, seq)
        if agency.statements.keys() & {"agency", "seed"}:
            _remember_slug(agency)

    def _call_the_roll(self, agency: Agency, roster: list[int], at: datetime) -> None:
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
                        agency=agency.id, first_token=token, last_token=token, first_seen=at.date()
                    )
                )
            _remember_slug(agent)
        agency.roster = roster

    def _agency(self, id: int) -> Agency:
        agency = self.agencies.get(id) or Agency(id=id)
        self.agencies[id] = self._opened.agencies[id] = agency
        return agency

    def _agent(self, id: int) -> Agent:
        agent = self.agents.get(id) or Agent(id=id)
        self.agents[id] = self._opened.agents[id] = agent
        return agent


def _file_for_agent(agent: Agent, event: Personal, seq: int) -> None:
    match event:
        case AgentListed():
            said = _said("roster", event.profile, event, seq, event.token, event.employer)
            agent.hear(roster_slot(event.agency), said)
        case AgentFetched():
            said = _said("agent", event.profile, event, seq, event.token, event.employer)
            agent.hear("agent", said)
        case AgentSeeded():
            agent.hear("seed", _said("seed", event.profile, event, seq, seq, event.agency))
        case AgentCorrected() | AgentHidden():
            _obey(agent, event, seq)
    if agent.stints or "seed" in agent.statements:
        _remember_slug(agent)


def _hear_sighting(agency: Agency, said: Statement, event: AgenciesFound) -> None:
    """Listing search gives little more than a name, and must not push out a fuller summary."""
    if event.route == "agency_search" or "search" not in agency.statements:
        agency.hear("search", said)


def _obey(
    entity: Entity, order: AgentCorrected | AgencyCorrected | AgentHidden | AgencyHidden, seq: int
) -> None:
    received = round(order.received.timestamp() * 1e6)
    if isinstance(order, AgentHidden | AgencyHidden):
        if received >= entity.hidden_order:
            entity.hidden, entity.hidden_order = order.hidden, received
        return
    for name, value in order.fields.items():
        fields = {} if value is None else {name: value}
        entity.hear(f"correction {name}", Statement("correction", fields, order.at, seq, received))


def _said(
    source: Source,
    profile: AgentProfile | AgencyProfile,
    event: Event,
    seq: int,
    order: int,
    agency: int | None = None,
) -> Statement:
    return Statement(source, msgspec.to_builtins(profile), event.at, seq, order, agency)


def _remember_slug(entity: Entity) -> None:
    """Every address that the page has had, for the redirects."""
    name = name_in(entity.merged())
    if name and (slug := slug_of(name, entity.id)) not in entity.slugs:
        entity.slugs.append(slug)
