"""The two kinds of call about a batch: submit it, and collect its results.

A batch is charged to the day on which it is submitted, at its worst cost. Only submitting costs
money, so one token covers the free requests that go with it.
"""

from collections import defaultdict
from collections.abc import AsyncIterator
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import accumulate
from typing import TYPE_CHECKING

from msgspec import Struct, structs

from ari_common import pages as directory
from ari_common.model.events import Event
from ari_common.model.events.content import BatchCollected, BatchSubmitted
from ari_common.model.events.work import Call
from ari_common.model.facts import SECTION_OF, fingerprint, key_of
from ari_common.runtime.database import fetch
from ari_common.runtime.outcomes import Outcome, Unsuccessful
from ari_common.runtime.service import SERVER_ERRORS, Context
from ari_common.runtime.settings.model import ModelSettings
from ari_common.runtime.worker import Job, Stamp
from ari_enricher import models, money
from ari_enricher.batches.planning import Collection, Submission
from ari_enricher.handlers import rendered
from ari_enricher.judging import SCHEMA, Judgement, bill, judge
from ari_enricher.needs import Need, NeedFinder, TextStatus
from ari_enricher.providers import LazyProvider
from ari_enricher.providers.base import Reply
from ari_enricher.survey import SQL

if TYPE_CHECKING:
    from ari_enricher.providers.anthropic_batches import Batches

_ENDPOINT = "messages/batches"
_COLLECTED = {"collected": True}
_UNREADABLE = Reply(text="", defect="malformed")


class Batch(Struct, frozen=True):
    token: int
    pages: dict[str, str]
    reserved: int
    day_end: datetime
    model: str | None
    prices: tuple[float, float] | None

    def as_sent(self, settings: ModelSettings) -> ModelSettings:
        """The model and its prices may have been changed since."""
        if not self.prices:
            return settings
        read, wrote = self.prices
        return structs.replace(settings, name=self.model, input_price=read, output_price=wrote)


@dataclass(frozen=True)
class BatchHandlers:
    context: Context
    finder: NeedFinder
    provider: LazyProvider

    async def submit(self, job: Job) -> Outcome:
        asked = job.args(Submission)
        needs, known = await self._unbatched(asked.pages)
        if not needs or not self.context.settings.model.batches:
            return Outcome("skipped", reason="it is not needed now")
        needs, batches, cost = self._covered(job, needs), await self._batches(), job.issued.cost
        prompts = {_custom_id(need.page, need.basis): self._prompts(need) for need in needs}
        # The reply to an earlier try may have been lost, and to send again would pay twice.
        sent = (
            await batches.unclaimed(asked.since, len(needs), known) if job.issued.attempts else None
        )
        job.check()
        submitted = BatchSubmitted(
            **job.stamp,
            batch=sent or await batches.create(prompts, SCHEMA, cost),
            pages={need.page: need.basis for need in needs},
            reserved=cost,
            day_end=job.issued.dies_at,
            model=self.finder.model,
            prices=models.prices(self.context.settings.model),
        )
        return Outcome("complete", _call(cost), facts=[submitted])

    async def collect(self, job: Job) -> Outcome:
        id, batches = job.args(Collection).batch, await self._batches()
        if job.issued.cursor == _COLLECTED:
            # Only once the results are in the log. They are about people, so they are not left.
            await batches.delete(id)
            return Outcome("complete", _call(0), cursor=_COLLECTED)
        if (replies := await batches.results(id)) is None:
            return Outcome("complete", _call(0), "the batch is still running")
        async with self.context.current_tables() as connection:
            [batch] = await fetch(connection, Batch, SQL["batch"], id)
        ids = {page: _custom_id(page, basis) for page, basis in batch.pages.items()}
        # With no word of our pages, what they cost is unknown, and the batch may be another's.
        is_ours = not replies.keys().isdisjoint(ids.values())
        ours = {page: replies.get(id, _UNREADABLE) for page, id in ids.items() if is_ours}
        facts, spent = await self._judged(batch, {p: reply for p, reply in ours.items() if reply})
        unspent = batch.reserved - spent if is_ours else 0
        refund = unspent if job.issued.dies_at == batch.day_end else min(unspent, 0)
        facts.append(BatchCollected(at=job.issued.at, batch=id, unspent=unspent - refund))
        if not is_ours:
            return Outcome("complete", _call(0), "the batch is gone", facts)
        return Outcome("more", _call(-refund), facts=facts, cursor=_COLLECTED)

    async def _judged(self, batch: Batch, replies: dict[str, Reply]) -> tuple[list[Event], int]:
        """The texts and their bills, and what they cost."""
        settings = batch.as_sent(self.context.settings.model)
        model, worst = models.name(settings), batch.reserved // len(batch.pages)
        needs = {need.page: need async for need in self._needs(batch.pages, model)}
        stamp = Stamp(at=self.context.clock(), token=batch.token)
        events, spent = list[Event](), 0
        for page, reply in replies.items():
            judgement = Judgement("outdated")
            if need := needs.get(page):
                version = self.finder.templates.prompt_version(need.prompt)
                judgement = judge(reply, need, stamp, model, version)
            full_price = money.cost_of(settings, reply)
            cost = worst if full_price is None else money.in_batch(full_price)
            events += [
                *judgement.events,
                bill(reply, judgement, stamp, f"text:{page}", model, cost),
            ]
            spent += cost
        return events, spent

    async def _unbatched(self, pages: dict[str, str]) -> tuple[list[Need], list[str]]:
        """Those still to be sent, and the ids of the batches that we know of."""
        try:
            async with self.context.current_tables() as connection:
                sent = {tuple(row) for row in await connection.fetch(SQL["batched"], list(pages))}
                known = await connection.fetchval(SQL["batch_ids"])
            needs = self._needs(pages, self.finder.model)
            return [need async for need in needs if (need.page, need.basis) not in sent], known
        except SERVER_ERRORS as error:
            reason = f"its facts could not be read: {type(error).__name__}"
            raise Unsuccessful(Outcome("transient", reason=reason)) from None

    async def _needs(self, pages: dict[str, str], model: str) -> AsyncIterator[Need]:
        """Of those pages that are still published, and still need text on the same basis."""
        ids, finder = defaultdict(list), replace(self.finder, model=model)
        for kind, id in (page.split("-", 1) for page in pages):
            ids[SECTION_OF[kind]].append(id)
        async with self.context.current_tables() as connection:
            statuses = await fetch(connection, TextStatus, SQL["text_statuses"], list(pages))
            status_of = {status.page: status for status in statuses}
            found = directory.read(connection, self.context.settings, ids)
            for page in [page async for _, some in found for page in some]:
                for need in finder.needs(page, status_of[key_of(page)], 0):
                    if need.kind == "text" and need.basis == pages[need.page]:
                        yield need

    def _covered(self, job: Job, needs: list[Need]) -> list[Need]:
        """As many as the token pays for at their worst. The rest go in the next batch."""
        settings = self.context.settings.model
        costs = [money.in_batch(money.worst_case(settings, *self._prompts(n))) for n in needs]
        money.require_reserved(job, costs[0])
        return needs[: sum(total <= job.issued.cost for total in accumulate(costs))]

    def _prompts(self, need: Need) -> tuple[str, str]:
        templates = self.finder.templates
        return rendered(templates, "system", need), rendered(templates, need.prompt, need)

    async def _batches(self) -> "Batches":
        if not (batches := (await self.provider()).batches):
            raise Unsuccessful(Outcome("skipped", reason="this provider has no batches"))
        return batches


def _custom_id(page: str, basis: str) -> str:
    return fingerprint([page, basis])


def _call(cost: int) -> Call:
    return Call(endpoint=_ENDPOINT, verdict="ok", status=200, cost=cost)
