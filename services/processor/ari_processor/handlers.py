"""An agency with its whole roster, then its listings, then its agents one by one."""

from dataclasses import dataclass

from msgspec import structs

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
from ari_common.model.profiles import are_bare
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
from ari_sources.domain.passes import ListingsPass, history_needed_from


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
        id, now = job.args(AgencyArgs).agency, job.issued.at
        needed_from = history_needed_from(now, self.settings.sales_until)
        this = (job.cursor(ListingsPass) or ListingsPass()).begun(job.token, now, needed_from)
        answer = await self.domain.listings(job, id, this.page.number, this.since, live=this.live)
        this = structs.replace(this, is_bare=this.is_bare or are_bare(answer.value.items))
        after = this.after(paging.turn(this.page, answer.value, answer.total))
        fetched = ListingsFetched(
            **job.stamp,
            agency=str(id),
            last_page=after == "finished",
            listings=answer.value.items,
            whole_from=this.first_token if after == "finished" and this.live else None,
        )
        return paging.outcome(after, answer.call, facts=[fetched], bookmark=this.next_pass())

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
        is_left_out = agency.account_type not in self.settings.domain_account_types
        if depth == "roster" or agency.profile.hides_from_directory or is_left_out:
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
        if is_erased(str(agent.id), agent.profile)
        else AgentListed(**job.stamp, **_about(agent), agency=id)
        for agent in agency.agents or []
    ]
    roster = None if agency.agents is None else [str(agent.id) for agent in agency.agents]
    fetched = AgencyFetched(
        **job.stamp,
        agency=id,
        profile=agency.profile,
        roster=roster,
        account_type=agency.account_type,
    )
    return [*entries, fetched]


def _about(agent: bodies.Agent) -> Json:
    employer = str(agent.employer) if agent.employer else None
    return {"agent": str(agent.id), "profile": agent.profile, "employer": employer}
