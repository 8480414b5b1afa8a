"""The fold of what portals said, and of the requests to read permits. It reads no clock."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import msgspec

from ari_common.model.events import Envelope, Event
from ari_common.model.events.permits import (
    Effort,
    PermitRead,
    PermitsListed,
    PermitUnavailable,
    PortalFact,
    SearchFinished,
)
from ari_common.model.events.work import WorkRequested, WorkSettled
from ari_common.model.permits.names import DETAILS, LOOKUP_DETAILS, permit_id
from ari_common.model.permits.state import PermitState, PortalState, Search, TotalEffort


@dataclass
class Fold:
    """Starts from what the events name. `links` pairs a search with each permit that it found.

    `new_parts` has the permits whose contractors, inspections and the like may have changed.
    """

    permits: dict[str, PermitState]
    portals: dict[str, PortalState]
    effort: dict[tuple[str, str, str], TotalEffort]
    jobs_wanting_details: set[str]
    searches: dict[str, Search] = field(default_factory=dict)
    links: list[tuple[str, str]] = field(default_factory=list)
    new_parts: set[str] = field(default_factory=set)

    def apply(self, envelope: Envelope) -> None:
        match event := envelope.event:
            case PermitsListed():
                self._list(event, envelope.seq)
            case SearchFinished():
                self._finish_search(event)
            case PermitRead():
                permit = self.permits[permit_id(event.portal, event.permit.number)]
                permit.read(event)
                self.new_parts.add(permit.id)
                self._count(event, "detail", event.effort, 1)
            case PermitUnavailable():
                self.permits[permit_id(event.portal, event.number)].settle(event.reason)
        for id, job, key in _assignments(event):
            if self.permits[id].wanted_by == job:
                self.permits[id].work = key

    def _list(self, event: PermitsListed, seq: int) -> None:
        for hit in event.permits:
            id = permit_id(event.portal, hit.number)
            permit = self.permits[id] = self.permits.get(id) or PermitState(
                id=id, county=event.county, portal=event.portal, number=hit.number, listed=hit
            )
            if hit.contractors or permit.listed.contractors:
                self.new_parts.add(id)
            if permit.list_again(hit, event.token) and event.job in self.jobs_wanting_details:
                permit.want(event.job, seq)
            if event.search:
                self.links.append((event.search, id))

    def _finish_search(self, event: SearchFinished) -> None:
        portal, known = self.portals[event.portal], self.searches.get(event.search)
        self._count(event, "window" if event.first_day else "search", event.effort, event.permits)
        if not event.permits and event.token < portal.voided:
            return
        portal.count_search(event)
        if known is None or event.token >= known.token:
            self.searches[event.search] = msgspec.convert(event, Search, from_attributes=True)

    def _count(self, event: PortalFact, step: str, effort: Effort | None, permits: int) -> None:
        if effort and event.job:
            key = (event.job, event.portal, step)
            self.effort.setdefault(key, TotalEffort(*key)).add(effort, permits)


def permits_named_by(event: Event | None) -> list[str]:
    match event:
        case PermitsListed():
            return [permit_id(event.portal, hit.number) for hit in event.permits]
        case PermitRead():
            return [permit_id(event.portal, event.permit.number)]
        case PermitUnavailable():
            return [permit_id(event.portal, event.number)]
    return [id for id, _, _ in _assignments(event)]


def _assignments(event: Event | None) -> Iterator[tuple[str, str, str]]:
    """The permits that the event asks to have read, each with its job and the work's key."""
    if not isinstance(event, WorkRequested | WorkSettled):
        return
    for request in event.requests if isinstance(event, WorkRequested) else event.follow_ups:
        if request.kind in (DETAILS, LOOKUP_DETAILS):
            for hit in request.args["hits"]:
                yield permit_id(request.budget, hit["number"]), request.args["job"], request.key
