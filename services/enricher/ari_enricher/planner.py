"""Keeps the most valuable calls open, and keeps their facts to hand for the worker."""

import asyncio
import heapq
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from ari_common.model.events import Event
from ari_common.model.events.work import Request, WorkRequested
from ari_common.runtime.database import Connection, fetch
from ari_common.runtime.service import Context
from ari_enricher import money, needs
from ari_enricher.batches import planning as batches
from ari_enricher.needs import Args, Known, Need, NeedFinder
from ari_enricher.survey import SQL, Entry, awaited_pages, model_budget, survey

# A survey reads the whole directory, so they are few, and each asks for enough to last.
REST_SECONDS = 20
WINDOW = 2000
_REQUESTS_AN_EVENT = 500


class Candidate(NamedTuple):
    need: Need
    round: int
    known: Known | None
    suits_a_batch: bool


class TextPlanner:
    """Work holds ids only, so a worker finds a page's facts here.

    They are only a cache of Postgres: a token for work that the last survey did not see, as after
    a restart or on another replica, brings on a new survey.
    """

    def __init__(self, context: Context, finder: NeedFinder) -> None:
        self._context = context
        self._finder = finder
        self._has_batches = context.settings.model.provider == "anthropic"
        self._needs: dict[str, Need] = {}
        self._open: dict[str, str] = {}
        self._surveying = asyncio.Lock()
        self._planned_from: object = None
        self._has_more = False
        self._last_request: Request | None = None

    async def plan(self, connection: Connection, now: datetime) -> list[Event]:
        requests = [*await self._collections(connection, now), *await self._calls(connection, now)]
        dismissals = await _dismissals(connection, ["text", "research"])
        return _events([*requests, *(r for r in dismissals if r.key not in self._needs)], now)

    async def need(self, key: str, basis: str) -> Need | None:
        """What the work is for, or None if it is no longer wanted."""
        if not self._knows(key, basis):
            async with self._surveying:
                if not self._knows(key, basis):
                    async with self._context.current_tables() as connection:
                        await self._survey(connection, self._context.clock())
        return self._needs.get(key)

    async def _calls(self, connection: Connection, now: datetime) -> list[Request]:
        awaited = await awaited_pages(connection, self._context.settings)
        # The date is there for failed work, whose next round is on another day.
        inputs = (await connection.fetchval(SQL["inputs"]), awaited, now.date())
        runs_low = self._has_more and len(await _open_work(connection)) <= WINDOW // 2
        if inputs == self._planned_from and not runs_low and await self._was_heard(connection):
            return []
        async with self._surveying:
            best = await self._survey(connection, now)
        requests = await self._requests(connection, best, now)
        self._planned_from, self._last_request = inputs, requests[-1] if requests else None
        return requests

    async def _requests(
        self, connection: Connection, best: list[Candidate], now: datetime
    ) -> list[Request]:
        known = await _known(connection, batches.SUBMISSION)
        batching = self._context.settings.model.batches and batches.can_submit(known, now)
        alone = [each for each in best if not (batching and each.suits_a_batch)]
        together = [each.need for each in best if batching and each.suits_a_batch]
        # A batch brings on the next survey itself, when it is submitted.
        self._has_more = len(best) == WINDOW and not together
        requests = list(filter(None, map(self._request, alone)))
        return requests + await self._submission(connection, together, known, now)

    async def _submission(
        self, connection: Connection, together: list[Need], known: Known | None, now: datetime
    ) -> list[Request]:
        settings, templates = self._context.settings, self._finder.templates
        worst = money.estimate_for_text(settings.model, templates)
        budget = await model_budget(connection, now)
        left = (money.limits(settings).money or 0) - (budget.money if budget else 0)
        return list(batches.submission(together, money.in_batch(worst), left, known, now))

    async def _collections(self, connection: Connection, now: datetime) -> list[Request]:
        """Even if batches have been turned off, since those that are out have been paid for."""
        requests: list[Request] = []
        for batch in await connection.fetchval(SQL["open_batches"]) if self._has_batches else []:
            known = await _known(connection, f"batch_results:{batch}")
            requests += batches.collection(batch, known, now)
        return requests

    async def _was_heard(self, connection: Connection) -> bool:
        """Whether the last plan reached the log, which an outage may have prevented."""
        if not (request := self._last_request):
            return True
        found = await fetch(connection, Known, SQL["work"], [request.key])
        return any(known.position >= request.revision for known in found)

    def _knows(self, key: str, basis: str) -> bool:
        need = self._needs.get(key)
        return (need is not None and need.basis == basis) or self._open.get(key) == basis

    async def _survey(self, connection: Connection, now: datetime) -> list[Candidate]:
        best: list[Candidate] = []
        open_needs: list[Need] = []
        open_work = await _open_work(connection)
        async for entries in survey(connection, self._context.settings, self._finder):
            ready = [entry for entry in entries if not entry.awaited]
            open_needs += (need for e in ready for need, _ in e.needs if need.key in open_work)
            best += (candidate for entry in ready for candidate in self._candidates(entry, now))
            best = heapq.nlargest(WINDOW, best, key=lambda candidate: candidate.need.priority)
        self._needs = {need.key: need for need in (*open_needs, *(each.need for each in best))}
        self._open = open_work
        return best

    def _candidates(self, entry: Entry, now: datetime) -> Iterator[Candidate]:
        for need, known in entry.needs:
            is_out = self._has_batches and need.kind == "text" and entry.status.is_in_batch
            if (need.is_ordered or not is_out) and (round := needs.next_round(need, known, now)):
                suits = batches.suits_a_batch(need, known, entry.status.batched_on)
                yield Candidate(need, round, known, suits)

    def _request(self, candidate: Candidate) -> Request | None:
        need, round, known, _ = candidate
        cost = money.estimate(self._context.settings.model, self._finder.templates, need.prompt)
        asked = Args(need.page, need.basis, round, self._context.settings.model.batches)
        return needs.request(need, asked, known, cost)


async def plan_without_a_model(
    kinds: list[str], connection: Connection, now: datetime
) -> list[Event]:
    return _events(await _dismissals(connection, kinds), now)


async def _dismissals(connection: Connection, kinds: list[str]) -> list[Request]:
    """Unwanted work is skipped when its token comes, and none comes for a cost above the cap.

    So these ask for it again at no cost. If it is wanted after all, it reserves before it calls.
    """
    return await fetch(connection, Request, SQL["above_the_cap"], money.BUDGET, kinds)


def _events(requests: list[Request], now: datetime) -> list[Event]:
    return [
        WorkRequested(at=now, requests=requests[start : start + _REQUESTS_AN_EVENT])
        for start in range(0, len(requests), _REQUESTS_AN_EVENT)
    ]


async def _known(connection: Connection, key: str) -> Known | None:
    return next(iter(await fetch(connection, Known, SQL["work"], [key])), None)


async def _open_work(connection: Connection) -> dict[str, str]:
    """The basis of each, by key."""
    return {row["key"]: row["basis"] for row in await connection.fetch(SQL["open_work"])}
