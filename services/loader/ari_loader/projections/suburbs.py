"""Suburbs, and which agencies work in each."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime
from typing import get_args

import msgspec
from msgspec import Struct

from ari_common.model.events import Envelope, Event
from ari_common.model.events.directory import (
    AgenciesFound,
    AgencySeeded,
    LocatorRefused,
    Origin,
    SuburbEvent,
    SuburbLocated,
    SuburbsListed,
)
from ari_common.model.places import Suburb, name_key
from ari_common.runtime.database import Connection
from ari_loader.projections.changes import day_of
from ari_loader.table import Table

_AUTHORITY = get_args(Origin)


class SuburbRow(Struct, kw_only=True):
    id: str
    name: str
    name_key: str
    state: str
    origin: str
    postcode: str | None = None
    domain_id: int | None = None
    population: int | None = None
    search_volume: int | None = None
    median_price: int | None = None
    latitude: float | None = None
    longitude: float | None = None
    searched_at: datetime | None = None
    locator_refused_at: datetime | None = None
    changed_on: date | None = None

    @property
    def shown(self) -> tuple[object, ...]:
        return self.name, self.population, self.latitude, self.longitude


class Link(Struct, kw_only=True):
    suburb_id: str
    agency_id: int
    source: str
    token: int = 0
    is_current: bool = True
    is_primary: bool | None = None
    value: float | None = None
    changed_on: date


SUBURBS = Table("suburbs", SuburbRow, "id")
LINKS = Table("links", Link, "suburb_id", "agency_id")


async def project(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    ids = {id for envelope in envelopes for id in _suburbs_named_by(envelope.event)}
    places = Places(await SUBURBS.load(connection, ids), await LINKS.load(connection, ids))
    for envelope in envelopes:
        places.apply(envelope.event)
    await SUBURBS.store(connection, places.suburbs.values())
    await LINKS.store(connection, (x for links in places.links.values() for x in links.values()))


def _suburbs_named_by(event: Event | None) -> list[str]:
    match event:
        case SuburbsListed():
            return [suburb.id for suburb in event.suburbs]
        case SuburbEvent():
            return [event.suburb]
        case AgencySeeded():
            return event.suburbs
    return []


class Places:
    def __init__(self, suburbs: list[SuburbRow], links: list[Link]) -> None:
        self.suburbs = {suburb.id: suburb for suburb in suburbs}
        self.links: dict[str, dict[int, Link]] = defaultdict(dict)
        for link in links:
            self.links[link.suburb_id][link.agency_id] = link

    def apply(self, event: Event | None) -> None:
        match event:
            case SuburbsListed():
                for suburb in event.suburbs:
                    self._list(suburb, event.origin, day_of(event))
            case SuburbLocated():
                self.suburbs[event.suburb].domain_id = event.domain_id
            case LocatorRefused():
                self.suburbs[event.suburb].locator_refused_at = event.at
            case AgenciesFound():
                self._link(event)
            case AgencySeeded():
                for id in event.suburbs:
                    seeded = Link(
                        suburb_id=id,
                        agency_id=event.agency,
                        source="seed",
                        changed_on=day_of(event),
                    )
                    self.links[id].setdefault(event.agency, seeded)

    def _list(self, suburb: Suburb, origin: Origin, day: date) -> None:
        given = msgspec.to_builtins(suburb)
        known = self.suburbs.get(suburb.id)
        if known is None:
            row = SuburbRow(id=suburb.id, name_key=name_key(suburb.name), origin=origin, **given)
        elif _AUTHORITY.index(origin) >= _AUTHORITY.index(known.origin):
            row = msgspec.structs.replace(known, origin=origin, **given)
        else:
            return
        if known is None or known.shown != row.shown:
            row.changed_on = day
        self.suburbs[suburb.id] = row

    def _link(self, found: AgenciesFound) -> None:
        suburb, links = self.suburbs[found.suburb], self.links[found.suburb]
        if any(link.token > found.token for link in links.values()):
            return
        day = day_of(found)
        for sighting in found.sightings:
            old = links.get(sighting.agency)
            same = old and old.is_current and old.is_primary == sighting.in_suburb
            links[sighting.agency] = Link(
                suburb_id=found.suburb,
                agency_id=sighting.agency,
                source=found.route,
                token=found.token,
                is_primary=sighting.in_suburb,
                value=found.value,
                changed_on=old.changed_on if old and same else day,
            )
        if found.last_page:
            suburb.searched_at = found.at
        # Listing search misses an agency that has nothing listed, so its silence proves nothing.
        if found.last_page and found.route == "agency_search":
            current = [link for link in links.values() if link.is_current]
            missed = [link for link in current if link.token < found.first_token]
            # That all of a suburb's agencies closed at once is less likely than a bad reply.
            if len(missed) < len(current) or len(missed) == 1:
                for link in missed:
                    link.is_current, link.changed_on = False, day
