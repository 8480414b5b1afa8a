"""An agency with its whole roster, then its listings, then its agents one by one."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from msgspec import Struct, structs

from ari_common.model.events import Event, subject_of
from ari_common.model.events.directory import (
    AgencyClosed,
    AgencyFetched,
    AgentErased,
    AgentFetched,
    AgentListed,
    ListingsFetched,
)
from ari_common.model.events.work import Json, Request
from ari_common.model.profiles import Listing, are_bare
from ari_common.runtime.log import Log
from ari_common.runtime.outcomes import Outcome, Unsuccessful
from ari_common.runtime.settings import Settings
from ari_common.runtime.worker import Job
from ari_common.text import counted
from ari_processor.doubts import Doubts
from ari_processor.kept_out import IsErased, KeptOut
from ari_sources.domain import bodies, calls, paging
from ari_sources.domain.calls import AgencyArgs, AgentArgs
from ari_sources.domain.client import Domain
from ari_sources.domain.paging import Page

# Domain's times may be Sydney's or UTC whatever they say, so passes overlap by a day.
OVERLAP = timedelta(days=1)
# A listing that Domain has deleted is no change, and shows only by its absence.
WHOLE_PASS_EVERY = timedelta(days=90)


class ListingsPass(Struct, frozen=True, omit_defaults=True):
    """Asks for changes `since` then, or for everything, which it last did at `whole_at`."""

    since: datetime | None = None
    whole_at: datetime | None = None
    started_at: datetime | None = None
    first_token: int = 0
    page: Page = Page()

    def begun(self, token: int, now: datetime) -> "ListingsPass":
        if self.first_token:
            return self
        if self.since and self.whole_at and now - self.whole_at < WHOLE_PASS_EVERY:
            return ListingsPass(self.since, self.whole_at, now, token)
        return ListingsPass(None, now, now, token)

    def next_pass(self, last_page: list[Listing]) -> "ListingsPass":
        """Bare listings are fetched whole again, in case the key has been given more access."""
        if self.started_at is None or are_bare(last_page):
            return ListingsPass()
        return ListingsPass(self.started_at - OVERLAP, self.whole_at)


@dataclass(frozen=True)
class Processor:
    domain: Domain
    settings: Settings
    log: Log
    kept_out: KeptOut
    doubts: Doubts

    async def agency(self, job: Job) -> Outcome:
        id = job.args(AgencyArgs).agency
        is_erased = await self.kept_out.at(str(id))
        try:
            answer = await self.domain.agency(job, id)
        except Unsuccessful as unsuccessful:
            outcome = unsuccessful.outcome
            if outcome.result != "failed" or not outcome.call or outcome.call.status != 404:
                raise
            await self.doubts.check(job, id, outcome.call, "HTTP 404")
            return structs.replace(outcome, facts=[AgencyClosed(**job.stamp, agency=str(id))])
        agency = answer.value
        if agency.agents == []:
            await self.doubts.check(job, id, answer.call, "an empty roster")
        remark = counted(agency.unusable, "roster entry", "roster entries") + " had no id"
        return Outcome(
            "complete",
            answer.call,
            remark if agency.unusable else None,
            _roster_facts(job, str(id), agency, is_erased),
            self._after_roster(id, agency, job.issued.priority / self.settings.weights.roster),
        )

    async def listings(self, job: Job) -> Outcome:
        if self.settings.depth == "roster":
            return self._too_deep()
        id = job.args(AgencyArgs).agency
        this = (job.cursor(ListingsPass) or ListingsPass()).begun(job.token, job.issued.at)
        answer = await self.domain.listings(job, id, this.page.number, this.since)
        page = paging.turn(this.page, answer.value, answer.total)
        fetched = ListingsFetched(
            **job.stamp,
            agency=str(id),
            last_page=page == "finished",
            listings=answer.value.items,
            whole_from=this.first_token if page == "finished" and not this.since else None,
        )
        return paging.outcome(
            structs.replace(this, page=page) if isinstance(page, Page) else page,
            answer.call,
            facts=[fetched],
            bookmark=this.next_pass(answer.value.items),
        )

    async def agent(self, job: Job) -> Outcome:
        args, weights = job.args(AgentArgs), self.settings.weights
        if self.settings.depth != "full" and not args.ordered:
            return self._too_deep()
        last_word = await self.log.last(subject_of("agent", args.agent))
        if last_word and isinstance(last_word.event, AgentErased):
            return Outcome("skipped", reason="erased")
        answer = await self.domain.agent(job, args.agent)
        agent, follow_ups = answer.value, []
        if agent.employer and agent.employer != args.agency:
            # Only a roster publishes an agent, so we need that of the agency they say they are at.
            follow_ups = [
                calls.roster(agent.employer, job.issued.priority / weights.agent, weights)
            ]
        fetched = AgentFetched(**job.stamp, **_about(agent))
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


def _roster_facts(job: Job, id: str, agency: bodies.Agency, is_erased: IsErased) -> list[Event]:
    """Someone who was erased under another id gets a tombstone under this one too."""
    entries = [
        AgentErased(at=job.stamp["at"], agent=str(agent.id))
        if is_erased(str(agent.id), agent.profile, agency.profile.name)
        else AgentListed(**job.stamp, **_about(agent), agency=id)
        for agent in agency.agents or []
    ]
    roster = None if agency.agents is None else [str(agent.id) for agent in agency.agents]
    return [*entries, AgencyFetched(**job.stamp, agency=id, profile=agency.profile, roster=roster)]


def _about(agent: bodies.Agent) -> Json:
    employer = str(agent.employer) if agent.employer else None
    return {"agent": str(agent.id), "profile": agent.profile, "employer": employer}
