"""Suburbs, and the agencies that were found in each."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

import msgspec
from msgspec import Struct

from ari_common.model.events import Envelope, Event
from ari_common.model.events.directory import (
    AgenciesFound,
    LocatorRefused,
    SuburbEvent,
    SuburbLocated,
    SuburbsListed,
    SuburbsRemoved,
)
from ari_common.model.events.imports import AgencyImported, SuburbsImported
from ari_common.model.ids import domain_number
from ari_common.model.places import STATES, Suburb, name_key, place_of
from ari_common.model.sources import SEED
from ari_common.runtime.database import Connection
from ari_loader.projections import suburb_pages
from ari_loader.projections.changes import day_of
from ari_loader.projections.suburb_pages import AUTHORITY, SUBURBS, SuburbRow, by_suburb
from ari_loader.table import Table


class Area(Struct, kw_only=True):
    suburb_id: str
    agency_id: str
    route: str
    token: int = 0
    is_current: bool = True
    is_removed: bool = False
    is_primary: bool | None = None
    value: float | None = None
    changed_on: date


_STATE_CODES = {code.lower(): code for code in STATES}
AREAS = Table("found_areas", Area, "suburb_id", "agency_id")


async def project(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    ids = {id for envelope in envelopes for id in _suburbs_named_by(envelope.event)}
    names = {place_of(id).rpartition("-")[0] for id in ids}
    rows = await SUBURBS.load(connection, names, "name_key")
    places = Places(rows, await AREAS.load(connection, ids.union(row.id for row in rows)))
    for envelope in envelopes:
        if isinstance(event := envelope.event, SuburbEvent) and event.suburb not in places.suburbs:
            places.note_vanished(event)
        places.apply(envelope.event, envelope.seq)
    await suburb_pages.store(connection, [*places.suburbs.values()])
    await AREAS.store(connection, (x for areas in places.areas.values() for x in areas.values()))


def _suburbs_named_by(event: Event | None) -> list[str]:
    match event:
        case SuburbsListed() | SuburbsImported():
            return [suburb.id for suburb in event.suburbs]
        case SuburbsRemoved():
            return event.suburbs
        case SuburbEvent():
            return [event.suburb]
        case AgencyImported() if domain_number(event.agency):
            return [*filter(None, [event.office]), *event.suburbs]
    return []


class Places:
    def __init__(self, suburbs: list[SuburbRow], areas: list[Area]) -> None:
        self.suburbs = {suburb.id: suburb for suburb in suburbs}
        self._namesakes: dict[str, set[str]] = defaultdict(set)
        for id in self.suburbs:
            self._namesakes[place_of(id)].add(id)
        self.areas: dict[str, dict[str, Area]] = defaultdict(dict)
        for area in areas:
            self.areas[area.suburb_id][area.agency_id] = area

    def apply(self, event: Event | None, seq: int) -> None:
        match event:
            case SuburbsListed():
                for suburb in event.suburbs:
                    self._list(suburb, event.origin, day_of(event))
                    if (row := self.suburbs[suburb.id]).origin == event.origin:
                        row.listed_at = event.at
            case SuburbsRemoved():
                self._remove(event)
            case SuburbsImported():
                self._note_named(event, seq)
            case SuburbLocated():
                self.suburbs[event.suburb].domain_id = event.domain_id
            case LocatorRefused():
                self.suburbs[event.suburb].locator_refused_at = event.at
            case AgenciesFound():
                self._note_found(event)
                self._note_published(event.suburb, seq)
                self._withdraw_if_removed(event.suburb, day_of(event))
            case AgencyImported():
                self._note_seeded(event)

    def _note_named(self, named: SuburbsImported, seq: int) -> None:
        # A page that is not here was named by a source that has since been removed.
        inherited = {id for id in named.pages or () if id not in self.suburbs}
        for suburb in named.suburbs:
            self._list(suburb, SEED if named.source == SEED else "records", day_of(named))
            row = self.suburbs[suburb.id]
            row.named_by = sorted({*row.named_by, named.source})
            if named.pages is None or suburb.id in inherited:
                self._note_published(suburb.id, seq)

    def note_vanished(self, event: SuburbEvent) -> None:
        """Domain was asked about a suburb whose import was undone, so it counts as removed."""
        place = place_of(event.suburb)
        name, _, state = place.rpartition("-")
        postcode = event.suburb.removeprefix(place).strip("-") or None
        suburb = Suburb(name.replace("-", " ").title(), _STATE_CODES[state], postcode)
        self._list(suburb, "records", day_of(event))
        self.suburbs[event.suburb].removed_at = event.at

    def _note_published(self, id: str, seq: int) -> None:
        self.suburbs[id].published_since = self.suburbs[id].published_since or seq

    def _rows_of_page(self, id: str) -> list[SuburbRow]:
        namesakes = (self.suburbs[other] for other in self._namesakes[place_of(id)])
        return next(rows for rows in by_suburb(namesakes) if self.suburbs[id] in rows)

    def _note_seeded(self, seed: AgencyImported) -> None:
        for id in _suburbs_named_by(seed):
            area = Area(suburb_id=id, agency_id=seed.agency, route=SEED, changed_on=day_of(seed))
            self.areas[id].setdefault(seed.agency, area)

    def _list(self, suburb: Suburb, origin: str, day: date) -> None:
        given = msgspec.to_builtins(suburb)
        known = self.suburbs.get(suburb.id)
        if known is None:
            row = SuburbRow(id=suburb.id, name_key=name_key(suburb.name), origin=origin, **given)
        elif AUTHORITY.index(origin) >= AUTHORITY.index(known.origin):
            row = msgspec.structs.replace(known, origin=origin, **given)
        else:
            return
        if known is None or known.shown != row.shown:
            row.changed_on = day
        self.suburbs[suburb.id] = row
        self._namesakes[place_of(row.id)].add(row.id)
        if any(self.suburbs[id].removed_at for id in self._namesakes[place_of(row.id)]):
            self._follow_removal(row, origin, day, is_new=known is None)

    def _follow_removal(self, row: SuburbRow, origin: str, day: date, *, is_new: bool) -> None:
        """Only the operator's list puts a suburb back, under whichever postcode."""
        others = [other for other in self._rows_of_page(row.id) if other is not row]
        is_page_removed = others and all(other.removed_at for other in others)
        if origin == "imported":
            for each in (row, *others) if is_page_removed else (row,):
                if each.removed_at:
                    self._put_back(each, day)
        elif is_new and is_page_removed:
            row.removed_at = others[0].removed_at

    def _remove(self, removal: SuburbsRemoved) -> None:
        # A suburb that only a source named is gone once that source is.
        for id in self.suburbs.keys() & removal.suburbs:
            self.suburbs[id].removed_at = removal.at
            self._withdraw_if_removed(id, day_of(removal))

    def _withdraw_if_removed(self, suburb: str, day: date) -> None:
        """An agency that no other search gave is then delisted. A seed needs no search."""
        for area in self.areas[suburb].values() if self.suburbs[suburb].removed_at else ():
            if area.is_current and area.route != SEED:
                area.is_current, area.is_removed, area.changed_on = False, True, day

    def _put_back(self, suburb: SuburbRow, day: date) -> None:
        suburb.removed_at, suburb.changed_on = None, day
        for area in self.areas[suburb.id].values():
            if area.is_removed:
                area.is_current, area.is_removed, area.changed_on = True, False, day

    def _note_found(self, found: AgenciesFound) -> None:
        suburb, areas = self.suburbs[found.suburb], self.areas[found.suburb]
        if any(area.token > found.token for area in areas.values()):
            return
        day = day_of(found)
        for sighting in found.sightings:
            old = areas.get(sighting.agency)
            same = old and old.is_current and old.is_primary == sighting.in_suburb
            areas[sighting.agency] = Area(
                suburb_id=found.suburb,
                agency_id=sighting.agency,
                route=found.route,
                token=found.token,
                is_primary=sighting.in_suburb,
                value=found.value,
                changed_on=old.changed_on if old and same else day,
            )
        if found.last_page:
            suburb.searched_at = found.at
        # Listing search misses an agency that has nothing listed, so its silence proves nothing.
        if found.last_page and found.route == "agency_search":
            current = [area for area in areas.values() if area.is_current]
            missed = [area for area in current if area.token < found.first_token]
            # That all of a suburb's agencies closed at once is less likely than a bad reply.
            if len(missed) < len(current) or len(missed) == 1:
                for area in missed:
                    area.is_current, area.changed_on = False, day
