"""The two kinds of call: write a page's text, and research an agent."""

import asyncio
from dataclasses import dataclass, field

import msgspec
from msgspec import Struct, structs

from ari_common.errors import AriError
from ari_common.model.events.content import AgentResearched
from ari_common.model.events.work import Call, Json
from ari_common.pages.templating import Templates
from ari_common.runtime.outcomes import Outcome, Unsuccessful, misconfigured
from ari_common.runtime.service import SERVER_ERRORS, Context
from ari_common.runtime.tracing import span
from ari_common.runtime.worker import Job
from ari_enricher import money, research
from ari_enricher.judging import REJECTIONS, SCHEMA, Judgement, bill, judge
from ari_enricher.needs import Args, Need
from ari_enricher.planner import TextPlanner
from ari_enricher.providers import LazyProvider
from ari_enricher.providers.base import Provider, Reply
from ari_enricher.survey import SQL

MOST_PAUSES = 2


class Progress(Struct):
    """With no `pauses` the work is finished, which stops a stale request from paying again."""

    basis: str
    pauses: int = 0


@dataclass(frozen=True)
class Enricher:
    context: Context
    templates: Templates
    planner: TextPlanner
    provider: LazyProvider
    # Without it, each call in a burst would open a connection of its own.
    _querying: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(2))
    # By work and basis. They are about a person, so no cursor may hold them, and a search whose
    # turn is not here, as after a restart, starts again.
    _paused_turns: dict[tuple[str, str], list[Json]] = field(default_factory=dict)

    async def text(self, job: Job) -> Outcome:
        if self.context.settings.model.batches and not job.args(Args).despite_batches:
            return Outcome("skipped", reason="it is left for a batch")
        need, provider = await self._prepare(job)
        system, prompt = (rendered(self.templates, name, need) for name in ("system", need.prompt))
        money.require_reserved(job, money.worst_case(provider.settings, system, prompt))
        with span(f"POST {provider.endpoint}"):
            reply = await provider.write(system, prompt, SCHEMA, job.issued.cost)
        version = self.templates.prompt_version(need.prompt)
        return _outcome(
            job, need, provider, reply, judge(reply, need, job.stamp, provider.model, version)
        )

    async def research(self, job: Job) -> Outcome:
        paused_turn = self._paused_turns.pop((job.issued.key, job.args(Args).basis), [])
        need, provider = await self._prepare(job)
        assert need.agent
        prompt = rendered(self.templates, need.prompt, need)
        worst = money.worst_case(provider.settings, prompt, searches=money.MOST_SEARCHES)
        money.require_reserved(job, worst)
        with span(f"POST {provider.endpoint}"):
            reply = await provider.search(prompt, money.MOST_SEARCHES, job.issued.cost, paused_turn)
        progress = job.cursor(Progress)
        pauses = progress.pauses if progress and progress.basis == need.basis else 0
        if reply.paused_turn and pauses < MOST_PAUSES:
            self._paused_turns[need.key, need.basis] = reply.paused_turn
            billed = _outcome(job, need, provider, reply, Judgement(None))
            cursor = msgspec.to_builtins(Progress(need.basis, pauses + 1))
            return structs.replace(billed, result="more", cursor=cursor)
        found = research.findings(reply, **need.facts)
        fact = AgentResearched(
            **job.stamp, agent=need.agent, identity=need.basis, findings=found, sources=need.sources
        )
        judgement = Judgement(reply.defect, [] if reply.defect else [fact])
        return _outcome(job, need, provider, reply, judgement)

    async def _prepare(self, job: Job) -> tuple[Need, Provider]:
        try:
            need = await self.planner.need(job.issued.key, job.args(Args).basis)
            reason_to_skip = await self._reason_to_skip(need) if need else "it is not needed now"
        except SERVER_ERRORS as error:
            reason = f"its facts could not be read: {type(error).__name__}"
            raise Unsuccessful(Outcome("transient", reason=reason)) from None
        if reason_to_skip or not need:
            raise Unsuccessful(Outcome("skipped", reason=reason_to_skip))
        if job.cursor(Progress) == Progress(need.basis):
            raise Unsuccessful(Outcome("complete", cursor=job.issued.cursor))
        provider = await self.provider()
        job.check()
        return need, provider

    async def _reason_to_skip(self, need: Need) -> str | None:
        """The facts may be some seconds old, and an erasure or a pin must not wait that long."""
        async with self._querying, self.context.database.connection() as connection:
            ids = (need.page, need.agent, need.agency, need.kind == "text")
            found: str | None = await connection.fetchval(SQL["reason_to_skip"], *ids)
        return found


def rendered(templates: Templates, name: str, need: Need) -> str:
    try:
        return templates.prompt(name, need.facts)
    except AriError as error:
        # Not the error's own words, which may quote a fact about a person.
        problem = type(error.__cause__).__name__
        reason = f"{name}.prompt.j2 failed with {problem}; try `ari content preview`"
        raise Unsuccessful(Outcome("failed", reason=reason)) from None


def _outcome(
    job: Job, need: Need, provider: Provider, reply: Reply, judgement: Judgement
) -> Outcome:
    if (cost := money.cost_of(provider.settings, reply)) is None:
        cost = job.issued.cost
    facts = [*judgement.events, bill(reply, judgement, job.stamp, need.key, provider.model, cost)]
    call = Call(endpoint=provider.endpoint, verdict="ok", status=200, cost=cost)
    if judgement.rejection:
        return Outcome("unreadable", call, REJECTIONS[judgement.rejection], facts)
    return Outcome("complete", call, facts=facts, cursor={"basis": need.basis})


async def unwanted(_: Job) -> Outcome:
    """For work left from when a provider was set. It is asked for again once one is."""
    return Outcome("skipped", reason="no model is configured")


async def refused(reason: str, job: Job) -> Outcome:
    return misconfigured(job.issued.kind, reason)
