"""A few calls that settle what Domain's documentation leaves open about a key."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import IntEnum

import msgspec
from msgspec import Struct, structs

from ari_common.model.events.work import Call
from ari_common.runtime.outcomes import Outcome, Result, Unsuccessful
from ari_common.runtime.worker import Job
from ari_discovery.handlers import names_it
from ari_sources.domain import calls
from ari_sources.domain.calls import SuburbArgs
from ari_sources.domain.client import Domain
from ari_sources.domain.credentials import ScopeRefused
from ari_sources.domain.fields import Fields

SUBURB = SuburbArgs("Bondi", "NSW", 0, "2026")
MISSPELT = SuburbArgs("Bondiqzx", "NSW", 0, "2026")
NO_SUCH_AGENCY = 2**31 - 1
REQUEST = calls.request("probe", "domain", "discovery", 0, SUBURB)


class Step(IntEnum):
    LOCATE = 0
    MISSPELT = 1
    SEARCH = 2
    LIST_ALL = 3
    AGENCY = 4
    LISTINGS = 5
    FAILURE = 6


class Findings(Struct, omit_defaults=True):
    """Kept as the work's cursor, and then its bookmark. `problems` are by the step's name."""

    next_step: int = 0
    problems: dict[str, str] = {}
    suburb_id: int | None = None
    misspelt_gives: str | None = None
    id_suits_search: bool | None = None
    all_agencies: int | None = None
    page_size: int | None = None
    agency: int | None = None
    roster: list[int] = []
    access_level: str | None = None
    daily_limit: int | None = None
    per_minute: int | None = None
    sold_details: bool | None = None
    contacts_match: bool | None = None
    remaining: int | None = None
    failures_count: bool | None = None


@dataclass(frozen=True)
class Prober:
    domain: Domain

    async def probe(self, job: Job) -> Outcome:
        found = job.cursor(Findings)
        found = found if found and found.next_step < len(Step) else Findings()
        step = Step(found.next_step)
        steps: list[Callable[[Job, Findings], Awaitable[Call | None]]] = [
            self._locate,
            self._misspelt,
            self._search,
            self._list_all,
            self._agency,
            self._listings,
            self._failure,
        ]
        try:
            call = await steps[step](job, found)
        except Unsuccessful as unsuccessful:
            call = _noted(unsuccessful, step, found)
        if call and call.remaining is not None:
            found.remaining = call.remaining
        found.next_step += 1
        result: Result = "more" if found.next_step < len(Step) else "complete"
        return Outcome(result, call, cursor=msgspec.to_builtins(found))

    async def _locate(self, job: Job, found: Findings) -> Call:
        answer = await self.domain.locate(job, SUBURB)
        found.suburb_id = answer.value
        return answer.call

    async def _misspelt(self, job: Job, found: Findings) -> Call | None:
        if found.suburb_id is None:
            return None
        answer = await self.domain.locate(job, MISSPELT)
        found.misspelt_gives = "a guess" if answer.value else "an empty list"
        return answer.call

    async def _search(self, job: Job, found: Findings) -> Call:
        if found.suburb_id is None:
            listings = await self.domain.search_listings(job, SUBURB, "Sold", 1)
            sightings = (hit.advertiser for hit in listings.value.items if hit.advertiser)
            found.agency = next((int(sighting.agency) for sighting in sightings), None)
            return listings.call
        answer = await self.domain.agencies(job, f"suburbId:{found.suburb_id}", 1)
        searched = [hit.suburb_searched for hit in answer.value.items if hit.suburb_searched]
        found.id_suits_search = bool(answer.value.ids) and all(
            names_it(name, SUBURB) for name in searched
        )
        found.agency = next(iter(answer.value.ids), None)
        return answer.call

    async def _list_all(self, job: Job, found: Findings) -> Call:
        answer = await self.domain.agencies(job, "accountType:residential", 1, page_size=200)
        found.all_agencies, found.page_size = answer.total, answer.value.size
        found.agency = found.agency or next(iter(answer.value.ids), None)
        return answer.call

    async def _agency(self, job: Job, found: Findings) -> Call | None:
        if found.agency is None:
            return None
        answer = await self.domain.agency(job, found.agency)
        found.roster = [agent.id for agent in answer.value.agents or []]
        found.access_level = _access_level(answer.reply.fields().each("agents"))
        found.daily_limit = answer.reply.count("x-quota-perday-limit")
        found.per_minute = answer.reply.count("x-quota-perminute-limit")
        return answer.call

    async def _listings(self, job: Job, found: Findings) -> Call | None:
        if found.agency is None:
            return None
        answer = await self.domain.listings(job, found.agency, 1, since=None)
        if listings := answer.value.items:
            contacts = {int(id) for listing in listings for id in listing.agent_ids}
            found.sold_details = any(listing.sold_date for listing in listings)
            found.contacts_match = not contacts.isdisjoint(found.roster)
        return answer.call

    async def _failure(self, job: Job, found: Findings) -> Call:
        try:
            return (await self.domain.agency(job, NO_SUCH_AGENCY)).call
        except Unsuccessful as expected:
            call = expected.outcome.call
            if call is None or call.verdict != "refused":
                raise
            if call.remaining is not None and found.remaining is not None:
                found.failures_count = call.remaining < found.remaining
            return call


def _noted(unsuccessful: Unsuccessful, step: Step, found: Findings) -> Call:
    """A refusal of one endpoint is a finding. What would stop any call stops the probe too."""
    outcome = unsuccessful.outcome
    optional = step in (Step.LOCATE, Step.LISTINGS) and isinstance(unsuccessful, ScopeRefused)
    optional |= outcome.retry_at is not None
    if outcome.call is None or (outcome.result in ("blocked", "transient") and not optional):
        raise unsuccessful
    found.problems[step.name.lower()] = outcome.reason or ""
    return structs.replace(outcome.call, verdict="refused")


def _access_level(agents: list[Fields]) -> str | None:
    if any(agent.flag("saleActive") is not None for agent in agents):
        return "full"
    if any(agent.text("email") or agent.text("mobile") for agent in agents):
        return "detailed"
    return "basic" if agents else None
