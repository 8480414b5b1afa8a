"""Suburb, to Domain's id for it, to its agencies."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

import msgspec
from msgspec import Struct, structs

from ari_common.model.events import Event
from ari_common.model.events.directory import (
    AgenciesFound,
    LocatorRefused,
    Route,
    Sighting,
    SuburbLocated,
)
from ari_common.model.events.work import Call, Request
from ari_common.model.places import name_key
from ari_common.runtime.outcomes import Outcome
from ari_common.runtime.settings import Settings
from ari_common.runtime.worker import Job
from ari_sources.domain import calls, paging
from ari_sources.domain.calls import SuburbArgs
from ari_sources.domain.client import PAGE_SIZE, SEARCH_REACH, Domain
from ari_sources.domain.credentials import ScopeRefused
from ari_sources.domain.paging import Ending, Page

# An agency whose last sale here is older than this is not worth a call.
RECENT_SALES = timedelta(days=365)


class Search(Struct, frozen=True, omit_defaults=True):
    """How far a search has got. Listing search reads sales first, then what is for sale."""

    first_token: int
    page: Page = Page()
    listing_type: str = "Sold"
    agencies: tuple[int, ...] = ()
    project_refused: bool = False


@dataclass(frozen=True)
class Discovery:
    domain: Domain
    settings: Settings

    async def locate(self, job: Job) -> Outcome:
        suburb = job.args(SuburbArgs)
        try:
            answer = await self.domain.locate(job, suburb)
        except ScopeRefused as refusal:
            call = refusal.outcome.call and structs.replace(refusal.outcome.call, verdict="refused")
            by_listings = self._by_listings(structs.replace(suburb, locator_refused=True))
            reason = "the key lacks the address locator, so listing search is used"
            return Outcome("skipped", call, reason, follow_ups=[by_listings])
        if answer.value is None:
            return Outcome("failed", answer.call, "Domain knows no such suburb")
        located = SuburbLocated(**job.stamp, suburb=suburb.id, domain_id=answer.value)
        suburb = structs.replace(suburb, domain_id=answer.value)
        search = calls.discover(suburb, self.settings.weights, use_locator=True)
        return Outcome("complete", answer.call, facts=[located], follow_ups=[search])

    async def search(self, job: Job) -> Outcome:
        suburb, search = job.args(SuburbArgs), job.cursor(Search) or Search(job.token)
        answer = await self.domain.agencies(job, f"suburbId:{suburb.domain_id}", search.page.number)
        searched = {hit.suburb_searched for hit in answer.value.items if hit.suburb_searched}
        if others := sorted(name for name in searched if not names_it(name, suburb)):
            reason = f"id {suburb.domain_id} is {others[0]} to Domain, so listing search is used"
            return Outcome("failed", answer.call, reason, follow_ups=[self._by_listings(suburb)])
        page = paging.turn(search.page, answer.value, answer.total)
        after = structs.replace(search, page=page) if isinstance(page, Page) else page
        sightings = [hit.sighting for hit in answer.value.items]
        return self._found(job, answer.call, "agency_search", search, sightings, after)

    async def listing_search(self, job: Job) -> Outcome:
        suburb, search = job.args(SuburbArgs), job.cursor(Search) or Search(job.token)
        try:
            answer = await self.domain.search_listings(
                job, suburb, search.listing_type, search.page.number
            )
        except ScopeRefused as refusal:
            cursor = msgspec.to_builtins(structs.replace(search, project_refused=True))
            return structs.replace(refusal.outcome, cursor=cursor)
        if suburb.locator_refused and search.project_refused and self.settings.domain_locator:
            return self._back_to_locator(job, answer.call)
        oldest = (job.issued.at - RECENT_SALES).date()
        recent = [hit for hit in answer.value.items if not hit.sold_on or hit.sold_on >= oldest]
        seen = {hit.advertiser.agency: hit.advertiser for hit in recent if hit.advertiser}
        new = [sighting for id, sighting in seen.items() if int(id) not in search.agencies]
        page = paging.turn(search.page, answer.value, answer.total)
        dry = len(recent) < len(answer.value.items) or (answer.value.size >= PAGE_SIZE and not new)
        after = _after_listings(search, "finished" if dry else page, new)
        # Only now is it known that the refusal was the locator's, and not the whole project's.
        alone = suburb.locator_refused and not search.project_refused
        refused = [LocatorRefused(**job.stamp, suburb=suburb.id)] if alone else []
        return self._found(job, answer.call, "listing_search", search, new, after, refused)

    def _back_to_locator(self, job: Job, call: Call) -> Outcome:
        """The whole project was refused and has been mended, perhaps for the locator too."""
        suburb = structs.replace(job.args(SuburbArgs), locator_refused=False)
        locate = calls.discover(suburb, self.settings.weights, use_locator=True)
        again = structs.replace(locate, revision=job.token)
        return Outcome("skipped", call, "the locator is tried again first", follow_ups=[again])

    def _found(
        self,
        job: Job,
        call: Call,
        route: Route,
        search: Search,
        sightings: list[Sighting],
        after: Search | Ending,
        also: Sequence[Event] = (),
    ) -> Outcome:
        suburb = job.args(SuburbArgs)
        found = AgenciesFound(
            **job.stamp,
            suburb=suburb.id,
            route=route,
            first_token=search.first_token,
            last_page=after == "finished",
            value=suburb.value,
            sightings=sightings,
        )
        # Not the suburb's own value, so that what a refresh leads to weighs as a refresh.
        value = job.issued.priority / self.settings.weights.search
        rosters = [self._roster(sighting, value) for sighting in sightings]
        return paging.outcome(after, call, facts=[*also, found], follow_ups=rosters)

    def _roster(self, sighting: Sighting, place_value: float) -> Request:
        profile = sighting.profile
        value = calls.agency_value(
            place_value,
            name=profile.name or "",
            # Until its roster is fetched, the size of its rent roll is the best hint of its own.
            agents=(profile.for_rent or 0) // 2,
            listings=profile.for_sale or 0,
            tiers=self.settings.brands,
        )
        return calls.roster(int(sighting.agency), value, self.settings.weights)

    def _by_listings(self, suburb: SuburbArgs) -> Request:
        suburb = structs.replace(suburb, domain_id=None)
        return calls.discover(suburb, self.settings.weights, use_locator=False)


def names_it(searched: str, suburb: SuburbArgs) -> bool:
    """Whether `querySuburb` is this suburb, with or without its state and postcode."""
    name, state = name_key(suburb.name), suburb.state.lower()
    return name_key(searched) in (name, f"{name}-{state}", f"{name}-{suburb.postcode}", suburb.id)


def _after_listings(search: Search, page: Page | Ending, new: list[Sighting]) -> Search | Ending:
    search = structs.replace(search, agencies=(*search.agencies, *(int(s.agency) for s in new)))
    if isinstance(page, Page) and page.number * PAGE_SIZE <= SEARCH_REACH:
        return structs.replace(search, page=page)
    if search.listing_type == "Sold":
        return structs.replace(search, page=Page(), listing_type="Sale")
    return "finished"
