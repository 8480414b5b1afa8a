"""Agencies and agents, which are projected together because a roster changes both."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from ari_common.model.directory import DIRECTORY_EVENTS, Directory
from ari_common.model.entities import Agency, Agent
from ari_common.model.events import Envelope, Event
from ari_common.model.events.directory import (
    AgenciesFound,
    AgencyClosed,
    AgencyEvent,
    AgencyFetched,
    AgentErased,
    Personal,
    RemnantsFound,
)
from ari_common.model.events.imports import ImportFinished
from ari_common.runtime.database import Connection
from ari_loader.projections.agencies import AGENCIES, AgencyRow, agency_row
from ari_loader.projections.agents import AGENTS, AgentRow, agent_row
from ari_loader.projections.changes import day_of
from ari_loader.projections.rows import Rows
from ari_loader.sql import SQL


class Stock(NamedTuple):
    """What an import's listings show of their agency."""

    has_feed: bool
    has_unnamed_sales: bool


async def project(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    ours = [(r.seq, r.event) for r in envelopes if isinstance(r.event, DIRECTORY_EVENTS)]
    events = [event for _, event in ours]
    agency_ids = {id for event in events for id in _agencies_named_by(event)}
    agencies = Rows(await AGENCIES.load(connection, agency_ids), agency_row)
    known_agencies = [row.entity for row in agencies]
    agent_ids = set(_agents_touched(events, known_agencies))
    agents = Rows(await AGENTS.load(connection, agent_ids), agent_row)
    if ours:
        await asyncio.to_thread(_fold, ours, agencies, agents)
    await AGENCIES.store(connection, agencies, loaded=agencies.loaded)
    await AGENTS.store(connection, agents, loaded=agents.loaded)


def _fold(
    ours: Sequence[tuple[int, Event]],
    agencies: Rows[Agency, AgencyRow],
    agents: Rows[Agent, AgentRow],
) -> None:
    directory = Directory((row.entity for row in agencies), (row.entity for row in agents))
    for day, of_one_day in groupby(ours, lambda entry: day_of(entry[1])):
        for seq, event in of_one_day:
            # Not even a date may depend on the events that are about to be deleted.
            for id in _losing_events(event):
                agents.forget(id)
            touched = directory.apply(event, seq)
            for agency in touched.agencies.values():
                agencies.note(agency, day)
            for agent in touched.agents.values():
                agents.note(agent, day)
        agencies.end_day(day)
        agents.end_day(day)


async def note_listings(
    connection: Connection, stocks: Mapping[str, Stock], finished: ImportFinished
) -> None:
    """Only the agencies to which it is news are read and written again."""
    ids = await connection.fetchval(SQL["stock_is_news"], [[id, *x] for id, x in stocks.items()])
    agencies, day = Rows(await AGENCIES.load(connection, ids), agency_row), day_of(finished)
    for agency in [row.entity for row in agencies]:
        agency.listings_at = agency.listings_at or finished.at
        agency.has_feed |= stocks[agency.id].has_feed
        agency.has_unnamed_sales |= stocks[agency.id].has_unnamed_sales
        agencies.note(agency, day)
    agencies.end_day(day)
    await AGENCIES.store(connection, agencies)


def _agencies_named_by(event: Event) -> list[str]:
    if isinstance(event, AgenciesFound):
        return [sighting.agency for sighting in event.sightings]
    return [event.agency] if isinstance(event, AgencyEvent) else []


def _losing_events(event: Event) -> list[str]:
    if isinstance(event, RemnantsFound):
        return [trimmed.agent for trimmed in event.trimmed]
    return [event.agent] if isinstance(event, AgentErased) else []


def _agents_touched(events: Sequence[Event], agencies: list[Agency]) -> Iterator[str]:
    """Also those on an earlier roster, who may now have left."""
    rosters = {agency.id: agency.roster for agency in agencies}
    for event in events:
        if isinstance(event, Personal):
            yield event.agent
        elif isinstance(event, RemnantsFound):
            yield from _losing_events(event)
        elif isinstance(event, (AgencyFetched, AgencyClosed)):
            yield from rosters.get(event.agency, [])
            yield from getattr(event, "roster", None) or []
