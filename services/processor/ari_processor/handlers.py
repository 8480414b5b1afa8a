"""An agency with its whole roster, then its listings, then its agents one by one."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from msgspec import Struct, structs

from ari_common.directory import calls
from ari_common.directory.calls import AgencyArgs, AgentArgs
from ari_common.directory.profiles import Listing, are_bare
from ari_common.events import Event
from ari_common.events.directory import (
    AgencyClosed,
    AgencyFetched,
    AgentFetched,
    AgentListed,
    ListingsFetched,
)
from ari_common.events.work import Request
from ari_common.outcomes import Outcome, Unsuccessful
from ari_common.settings import Settings
from ari_common.text import counted
from ari_common.worker import Job
from ari_domain_api import bodies, paging
from ari_domain_api.client import Domain
from ari_domain_api.paging import Page

# Domain's times may be Sydney's or UTC whatever they say, so passes overlap by a day.
OVERLAP = timedelta(days=1)


class ListingsPass(Struct, frozen=True, omit_defaults=True):
    """Asks for changes `since` then, or for everything."""

    since: datetime | None = None
    started_at: datetime | None = None
    page: Page = Page()


@dataclass(frozen=True)
class Processor:
    domain: Domain
    settings: Settings

    async def agency(self, job: Job) -> Outcome:
        id = job.args(AgencyArgs).agency
        try:
            answer = await self.domain.agency(job, id)
        except Unsuccessful as unsuccessful:
            outcome = unsuccessful.outcome
            if not outcome.call or outcome.call.status != 404:
                raise
            return structs.replace(outcome, facts=[AgencyClosed(**job.stamp, agency=id)])
        agency = answer.value
        remark = counted(agency.unusable, "roster entry", "roster entries") + " had no id"
        return Outcome(
            "complete",
            answer.call,
            remark if agency.unusable else None,
            _roster_facts(job, id, agency),
            self._after_roster(id, agency, job.issued.priority / self.settings.weights.roster),
        )

    async def listings(self, job: Job) -> Outcome:
        if self.settings.depth == "roster":
            return self._too_deep()
        id, this = job.args(AgencyArgs).agency, job.cursor(ListingsPass) or ListingsPass()
        started_at = this.started_at or job.issued.at
        answer = await self.domain.listings(job, id, this.page.number, this.since)
        page = paging.turn(this.page, answer.value, answer.total)
        fetched = ListingsFetched(
            **job.stamp, agency=id, last_page=page == "finished", listings=answer.value.items
        )
        return paging.outcome(
            ListingsPass(this.since, started_at, page) if isinstance(page, Page) else page,
            answer.call,
            facts=[fetched],
            bookmark=_next_pass(answer.value, started_at),
        )

    async def agent(self, job: Job) -> Outcome:
        args, weights = job.args(AgentArgs), self.settings.weights
        if self.settings.depth != "full" and not args.ordered:
            return self._too_deep()
        answer = await self.domain.agent(job, args.agent)
        agent, follow_ups = answer.value, []
        if agent.employer and agent.employer != args.agency:
            # Only a roster publishes an agent, so we need that of the agency they say they are at.
            follow_ups = [
                calls.roster(agent.employer, job.issued.priority / weights.agent, weights)
            ]
        fetched = AgentFetched(
            **job.stamp, agent=agent.id, profile=agent.profile, employer=agent.employer
        )
        return Outcome("complete", answer.call, facts=[fetched], follow_ups=follow_ups)

    def _after_roster(self, id: int, agency: bodies.Agency, value: float) -> list[Request]:
        depth, weights = self.settings.depth, self.settings.weights
        if depth == "roster" or agency.profile.hides_from_directory:
            return []
        agents = (agency.agents or []) if depth == "full" else []
        return [
            calls.listings(id, value, weights),
            *(calls.agent(AgentArgs(agent.id, id), value, weights) for agent in agents),
        ]

    def _too_deep(self) -> Outcome:
        """The depth was lowered after this was asked for. No call is made."""
        return Outcome("skipped", reason=f"not needed at depth {self.settings.depth}")


def _roster_facts(job: Job, id: int, agency: bodies.Agency) -> list[Event]:
    entries = [
        AgentListed(
            **job.stamp, agent=agent.id, agency=id, profile=agent.profile, employer=agent.employer
        )
        for agent in agency.agents or []
    ]
    roster = None if agency.agents is None else [agent.id for agent in agency.agents]
    return [*entries, AgencyFetched(**job.stamp, agency=id, profile=agency.profile, roster=roster)]


def _next_pass(last_page: bodies.Results[Listing], started_at: datetime) -> ListingsPass:
    """Bare listings are fetched whole again, in case the key has been given more access."""
    return ListingsPass(since=None if are_bare(last_page.items) else started_at - OVERLAP)
