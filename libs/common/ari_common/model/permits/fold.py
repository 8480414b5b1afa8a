"""The fold of what portals said, and of the requests to read permits. It reads no clock."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import msgspec

from ari_common.model.events import Envelope, Event
from ari_common.model.events.permits import (
    Effort,
    LayerSurveyed,
    PermitRead,
    PermitsListed,
    PermitsRevisited,
    PermitUnavailable,
    PortalFact,
    SearchFinished,
    WindowRecounted,
)
from ari_common.model.events.work import WorkRequested, WorkSettled
from ari_common.model.permits.names import DETAILS, LOOKUP_DETAILS, permit_id
from ari_common.model.permits.records import Permit
from ari_common.model.permits.state import Job, PermitState, PortalState, Search, TotalEffort


@dataclass
class Fold:
    """Starts from what the events name. `links` says whether a search now has a permit.

    `new_parts` has the permits whose contractors, inspections and the like may have changed.
    `news` has rows for `permit_news`.
    """

    permits: dict[str, PermitState]
    portals: dict[str, PortalState]
    effort: dict[tuple[str, str, str], TotalEffort]
    jobs: dict[str, Job]
    searches: dict[str, Search]
    links: dict[tuple[str, str], bool] = field(default_factory=dict)
    new_parts: set[str] = field(default_factory=set)
    news: list[tuple[str, int, str, str, bool]] = field(default_factory=list)

    def apply(self, envelope: Envelope) -> None:
        match event := envelope.event:
            case PermitsListed():
                self._list(event, envelope.seq)
            case SearchFinished():
                self._finish_search(event)
            case PermitRead():
                permit = self.permits[permit_id(event.portal, event.permit.number)]
                permit.read(event, envelope.seq)
                self.new_parts.add(permit.id)
                self._count(event, "detail", event.effort, 1)
            case PermitUnavailable():
                permit = self.permits[permit_id(event.portal, event.number)]
                permit.answer(envelope.seq, event.reason)
            case PermitsRevisited():
                self._revisit(event, envelope.seq)
            case WindowRecounted():
                self._recount(event)
            case LayerSurveyed():
                portal = self.portals[event.portal]
                portal.is_layer, portal.survey = True, event.survey
                self._count(event, "survey", event.effort, 0)
        for id, job, key in _assignments(event):
            permit = self.permits[id]
            permit.asked, permit.asked_by, permit.work = envelope.seq, job, key

    def _list(self, event: PermitsListed, seq: int) -> None:
        job = self.jobs.get(event.job or "")
        for hit in event.permits:
            if (news := self._take(event, hit)) and job:
                id = permit_id(event.portal, hit.number)
                self.news.append((id, seq, news, job.job, job.details))
        for id in permits_named_by(event):
            if not (permit := self.permits.get(id)):  # Its own listing is in quarantine.
                continue
            if event.search:
                self.links[event.search, id] = True
            elif job:  # It was asked for by number.
                permit.answer(seq, problem=None)
        for number in event.unchanged:
            if permit := self.permits.get(permit_id(event.portal, number)):
                permit.reappear(event.token)
                permit.confirmed = seq

    def _take(self, event: PermitsListed, hit: Permit) -> str | None:
        id = permit_id(event.portal, hit.number)
        permit = self.permits[id] = self.permits.get(id) or PermitState(
            id=id, county=event.county, portal=event.portal, number=hit.number, listed=hit
        )
        if event.partial and permit.listed_token and hit != permit.listed:
            return "row"  # Its row has changed, or this is another of its rows.
        if hit.contractors or permit.listed.contractors:
            self.new_parts.add(id)
        return permit.list_again(hit, event.token)

    def _finish_search(self, event: SearchFinished) -> None:
        portal, known = self.portals[event.portal], self.searches.get(event.search)
        self._count(event, "window" if event.first_day else "search", event.effort, event.permits)
        for number in event.unlinked:
            self.links[event.search, permit_id(event.portal, number)] = False
        if not event.permits and event.token < portal.voided:
            return
        portal.count_search(event)
        if known is None or event.token >= known.token:
            self.searches[event.search] = msgspec.convert(event, Search, from_attributes=True)

    def _revisit(self, event: PermitsRevisited, seq: int) -> None:
        for id in permits_named_by(event):
            self.permits[id].vanish(event.token, seq)
        self._count(event, "detail", event.effort, event.permits)

    def _recount(self, event: WindowRecounted) -> None:
        if search := self.searches.get(event.search):  # An edit of the catalog may have voided it.
            search.recounted = max(search.recounted, event.token)
        self._count(event, "window", event.effort, 0)

    def _count(self, event: PortalFact, step: str, effort: Effort | None, permits: int) -> None:
        if effort and event.job:
            key = (event.job, event.portal, step)
            self.effort.setdefault(key, TotalEffort(*key)).add(effort, permits)


def permits_named_by(event: Event | None) -> list[str]:
    match event:
        case PermitsListed():
            return [permit_id(event.portal, number) for number in _numbers(event)]
        case PermitsRevisited():
            return [permit_id(event.portal, number) for number in event.missing]
        case PermitRead():
            return [permit_id(event.portal, event.permit.number)]
        case PermitUnavailable():
            return [permit_id(event.portal, event.number)]
    return [id for id, _, _ in _assignments(event)]


def _numbers(event: PermitsListed) -> list[str]:
    return [hit.number for hit in event.permits] + event.unchanged


def _assignments(event: Event | None) -> Iterator[tuple[str, str, str]]:
    """The permits that the event asks to have read, each with its job and the work's key."""
    if not isinstance(event, WorkRequested | WorkSettled):
        return
    for request in event.requests if isinstance(event, WorkRequested) else event.follow_ups:
        if request.kind in (DETAILS, LOOKUP_DETAILS):
            for hit in request.args["hits"]:
                yield permit_id(request.budget, hit["number"]), request.args["job"], request.key
