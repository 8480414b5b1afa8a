"""Agencies and agents: entities in, and rows out."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime
from itertools import groupby
from typing import Generic, TypeVar

from msgspec import Struct

from ari_common.model.entities import (
    Agency,
    Agent,
    Entity,
    merge,
    name_in,
    slug_of,
)
from ari_common.model.events import Envelope, Event
from ari_common.model.events.directory import (
    AgenciesFound,
    AgencyClosed,
    AgencyEvent,
    AgencyFetched,
    AgentErased,
    Personal,
)
from ari_common.model.events.work import Json
from ari_common.model.places import suburb_id
from ari_common.runtime.database import Connection
from ari_loader.projections.changes import day_of, digest_of
from ari_loader.projections.filing import FILED, Cabinet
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
    digest: int = 0
    changed_on: date | None = None
    card_digest: int = 0
    card_changed_on: date | None = None

    def digests(self) -> tuple[int, int]:
        """Of what its own page shows, and of what other pages do."""
        raise NotImplementedError


class AgencyRow(Row, kw_only=True):
    office_suburb_id: str | None
    roster_size: int
    figures_at: datetime | None
    entity: Agency

    def digests(self) -> tuple[int, int]:
        card = (self.status, self.name, self.figures_at is None, "hides_prices" in self.profile)
        return digest_of(card, self.profile, sorted(self.entity.roster)), digest_of(card)


class Post(Struct):
    agency: int
    first_seen: date
    until: date | None


class AgentRow(Row, kw_only=True):
    agency_id: int | None
    history: list[Post]
    entity: Agent

    def digests(self) -> tuple[int, int]:
        shown = map(self.profile.get, ("job_position", "photo_url", "hides_sales"))
        card = (self.status, self.name, self.agency_id, *shown)
        return digest_of(card, self.profile, self.history), digest_of(card)


D = TypeVar("D", bound=Entity)
R = TypeVar("R", bound=Row)

AGENCIES = Table("agencies", AgencyRow, "id")
AGENTS = Table("agents", AgentRow, "id")


class Rows(Generic[D, R]):
    """Makes a row from its entity after each event, unless it can wait with the same result."""

    def __init__(self, loaded: list[R], make: Callable[[D], R]) -> None:
        self._rows = {row.id: row for row in loaded}
        self.loaded = set(self._rows)
        self._make = make
        self._waiting: dict[int, D] = {}

    def note(self, entity: D, day: date) -> None:
        old = self._rows.get(entity.id)
        # The day's later events cannot move a date that is already that day.
        if old is None or old.changed_on == old.card_changed_on == day:
            self._waiting[entity.id] = entity
        else:
            self._remake(entity, day)

    def forget(self, id: int) -> None:
        self._rows.pop(id, None)

    def end_day(self, day: date) -> None:
        for entity in self._waiting.values():
            self._remake(entity, day)
        self._waiting.clear()

    def __iter__(self) -> Iterator[R]:
        return iter(self._rows.values())

    def _remake(self, entity: D, day: date) -> None:
        old, row = self._rows.get(entity.id), self._make(entity)
        row.digest, row.card_digest = row.digests()
        row.changed_on = old.changed_on if old and old.digest == row.digest else day
        same_card = old is not None and old.card_digest == row.card_digest
        row.card_changed_on = old.card_changed_on if old and same_card else day
        self._rows[row.id] = row


async def project(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    ours = [(r.seq, r.event) for r in envelopes if isinstance(r.event, FILED)]
    events = [event for _, event in ours]
    agency_ids = {id for event in events for id in _agencies_named_by(event)}
    agencies = Rows(await AGENCIES.load(connection, agency_ids), agency_row)
    agency_dossiers = [row.entity for row in agencies]
    agent_ids = set(_agents_touched(events, agency_dossiers))
    agents = Rows(await AGENTS.load(connection, agent_ids), agent_row)
    cabinet = Cabinet(agency_dossiers, (row.entity for row in agents))
    for day, of_one_day in groupby(ours, lambda entry: day_of(entry[1])):
        for seq, event in of_one_day:
            if isinstance(event, AgentErased):
                # Not even a date may depend on the events that are about to be deleted.
                agents.forget(event.agent)
            opened = cabinet.file(event, seq)
            for agency in opened.agencies.values():
                agencies.note(agency, day)
            for agent in opened.agents.values():
                agents.note(agent, day)
        agencies.end_day(day)
        agents.end_day(day)
    await AGENCIES.store(connection, agencies, loaded=agencies.loaded)
    await AGENTS.store(connection, agents, loaded=agents.loaded)


def _agencies_named_by(event: Event) -> list[int]:
    if isinstance(event, AgenciesFound):
        return [sighting.agency for sighting in event.sightings]
    return [event.agency] if isinstance(event, AgencyEvent) else []


def _agents_touched(events: Sequence[Event], agencies: list[Agency]) -> Iterator[int]:
    """Also those on an earlier roster, who may now have left."""
    rosters = {agency.id: agency.roster for agency in agencies}
    for event in events:
        if isinstance(event, Personal):
            yield event.agent
        elif isinstance(event, (AgencyFetched, AgencyClosed)):
            yield from rosters.get(event.agency, [])
            yield from getattr(event, "roster", None) or []


def agency_row(entity: Agency) -> AgencyRow:
    profile, fetched = entity.merged(), entity.statements.get("agency")
    suburb, state = profile.get("suburb"), profile.get("state")
    seeded = not fetched and "seed" in entity.statements
    conditions = {
        "closed": entity.closed,
        "hidden": entity.hidden,
        "found": not (fetched or seeded) or not name_in(profile),
        "opted_out": "hides_from_directory" in profile,
    }
    return AgencyRow(
        **_names(entity, profile),
        status=_first_true(conditions, "open"),
        seeded=seeded,
        fetched_at=fetched.at if fetched else None,
        office_suburb_id=suburb and state and suburb_id(suburb, state, profile.get("postcode")),
        roster_size=len(entity.roster),
        figures_at=None if entity.listings_are_bare else entity.listings_at,
        entity=entity,
    )


def agent_row(entity: Agent) -> AgentRow:
    ranked, stint = entity.ranked(), entity.current_stint
    profile = merge(ranked)
    seed = None if entity.stints else entity.statements.get("seed")
    conditions = {
        "erased": entity.erased,
        "hidden": entity.hidden,
        "left": not stint and bool(entity.stints),
        "found": not (stint or seed) or not name_in(profile),
    }
    fetched = [said.at for said in ranked if said.source == "roster"]
    return AgentRow(
        **_names(entity, profile),
        status=_first_true(conditions, "listed"),
        seeded=seed is not None,
        fetched_at=max(fetched, default=None),
        agency_id=next((place.agency for place in (stint, seed) if place), None),
        history=[Post(s.agency, s.first_seen, entity.end_of(s)) for s in entity.stints],
        entity=entity,
    )


def _names(entity: Entity, profile: Json) -> Json:
    name = name_in(profile)
    slug = name and slug_of(name, entity.id)
    former = [other for other in entity.slugs if other != slug]
    return {
        "id": entity.id,
        "name": name,
        "slug": slug,
        "former_slugs": former,
        "profile": profile,
    }


def _first_true(conditions: dict[str, bool], otherwise: str) -> str:
    return next(filter(conditions.get, conditions), otherwise)
