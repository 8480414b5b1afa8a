"""Keeps the most valuable calls open, and keeps their facts to hand for the worker."""

import asyncio
import heapq
from datetime import datetime

from ari_common.model.events import Event
from ari_common.model.events.work import Request, WorkRequested
from ari_common.runtime.database import Connection, fetch
from ari_common.runtime.service import Context
from ari_enricher import money, needs
from ari_enricher.needs import Known, Need, NeedFinder
from ari_enricher.survey import SQL, awaited_pages, survey

# A survey reads the whole directory, so they are few, and each asks for enough to last.
REST_SECONDS = 20
WINDOW = 2000
_REQUESTS_AN_EVENT = 500

Candidate = tuple[Need, int, Known | None]


class TextPlanner:
    """Work holds ids only, so a worker finds a page's facts here.

    They are only a cache of Postgres: a token for work that the last survey did not see, as after
    a restart or on another replica, brings on a new survey.
    """

    def __init__(self, context: Context, finder: NeedFinder) -> None:
        self._context = context
        self._finder = finder
        self._needs: dict[str, Need] = {}
        self._open: dict[str, str] = {}
        self._surveying = asyncio.Lock()
        self._planned_from: object = None
        self._has_more = False
        self._last_request: Request | None = None

    async def plan(self, connection: Connection, now: datetime) -> list[Event]:
        awaited = await awaited_pages(connection, self._context.settings)
        # The date is there for failed work, whose next round is on another day.
        inputs = (await connection.fetchval(SQL["inputs"]), awaited, now.date())
        runs_low = self._has_more and len(await _open_work(connection)) <= WINDOW // 2
        if inputs == self._planned_from and not runs_low and await self._was_heard(connection):
            return []
        async with self._surveying:
            best = await self._survey(connection, now)
        self._planned_from, self._has_more = inputs, len(best) == WINDOW
        requests = list(filter(None, (self._request(*candidate) for candidate in best)))
        self._last_request = requests[-1] if requests else None
        return [
            WorkRequested(at=now, requests=requests[start : start + _REQUESTS_AN_EVENT])
            for start in range(0, len(requests), _REQUESTS_AN_EVENT)
        ]

    async def need(self, key: str, basis: str) -> Need | None:
        """What the work is for, or None if it is no longer wanted."""
        if not self._knows(key, basis):
            async with self._surveying:
                if not self._knows(key, basis):
                    async with self._context.current_tables() as connection:
                        await self._survey(connection, self._context.clock())
        return self._needs.get(key)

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
            for need, known in (pair for e in entries if not e.awaited for pair in e.needs):
                if need.key in open_work:
                    open_needs.append(need)
                if round := needs.next_round(need, known, now):
                    best.append((need, round, known))
            best = heapq.nlargest(WINDOW, best, key=lambda candidate: candidate[0].priority)
        self._needs = {need.key: need for need in (*open_needs, *(need for need, _, _ in best))}
        self._open = open_work
        return best

    def _request(self, need: Need, round: int, known: Known | None) -> Request | None:
        cost = money.worst_case(self._context.settings.model, self._finder.templates, need.prompt)
        return needs.request(need, round, known, cost)


async def _open_work(connection: Connection) -> dict[str, str]:
    """The basis of each, by key."""
    return {row["key"]: row["basis"] for row in await connection.fetch(SQL["open_work"])}
