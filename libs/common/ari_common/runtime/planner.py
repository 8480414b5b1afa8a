"""The loop of a service that chooses its own work by reading Postgres."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from datetime import datetime

from ari_common.clock import DAWN_OF_TIME
from ari_common.model.events import Event
from ari_common.model.events.work import WorkRequested
from ari_common.runtime.database import Connection
from ari_common.runtime.log import Conflict, Log
from ari_common.runtime.service import Context, Loop
from ari_common.runtime.tracing import span

Plan = Callable[[Connection, datetime], Awaitable[Sequence[Event]]]

# Things grow stale without any event.
_REPLAN_SECONDS = 30
# One whose plans keep finding nothing need not look after every commit of other services.
_FRUITLESS_PLANS = 20
_FRUITLESS_REST = 0.5


class Planner(Loop):
    """Plans whenever the tables change, but only once they hold all that it has asked for.

    `rest` is the least time between plans, for one that is costly to make. A run that is waiting
    to finish cuts it short. `exclusive` is for one whose keys depend on what it saw, so that two
    replicas could ask for the same thing under two keys. It drops a plan that a rival has beaten.
    """

    def __init__(
        self, context: Context, name: str, plan: Plan, *, rest: float = 0, exclusive: bool = False
    ) -> None:
        self.name = f"{name} planner"
        self._context = context
        self._plan = plan
        self._rest = rest
        self._exclusive = exclusive
        self._must_see: int | None = None
        self._planned_seq = 0
        self._planned_at = DAWN_OF_TIME
        self._awaited = False
        self._fruitless = 0

    async def step(self) -> None:
        log, database = self._context.log, self._context.database
        if self._must_see is None:
            self._must_see = await log.last_seq()
        since_plan = (self._context.clock() - self._planned_at).total_seconds()
        is_idle = self._fruitless >= _FRUITLESS_PLANS
        rest = max(self._rest, _FRUITLESS_REST) if is_idle else self._rest
        if since_plan < rest and not self._awaited:
            await asyncio.sleep(0.05)
            return
        seen = max(self._planned_seq, self._must_see - 1)
        checkpoint = await database.wait_beyond(log.id, seen)
        if checkpoint > seen or (since_plan > _REPLAN_SECONDS and checkpoint >= self._must_see):
            await self._plan_at(checkpoint)

    async def is_done(self, last_seq: int) -> bool:
        self._awaited = self._planned_seq < last_seq
        return not self._awaited

    async def _plan_at(self, checkpoint: int) -> None:
        self._awaited = False
        async with self._context.database.snapshot() as connection:
            planned = await self._plan(connection, self._context.clock())
        self._fruitless = 0 if planned else self._fruitless + 1
        await self._append(planned, checkpoint)
        self._planned_seq, self._planned_at = checkpoint, self._context.clock()

    async def _append(self, planned: Sequence[Event], seen: int) -> None:
        log = self._context.log
        for event in planned:
            with span(self.name):
                if not (self._exclusive and isinstance(event, WorkRequested)):
                    self._must_see = await log.append(event)
                    continue
                seen, is_ours = await _request_unless_beaten(log, event, seen)
                self._must_see = max(seen, self._must_see or 0)
                if not is_ours:
                    return


async def _request_unless_beaten(log: Log, event: WorkRequested, seen: int) -> tuple[int, bool]:
    """The sequence of the first request for this service after `seen`, and whether it is ours."""
    service = event.requests[0].service
    while True:
        last = await log.last(event.subject)
        while last and seen < last.seq and (later := await log.next_on(event.subject, after=seen)):
            seen, rival = later.seq, later.event
            if isinstance(rival, WorkRequested) and any(
                r.service == service for r in rival.requests
            ):
                return seen, False
        with suppress(Conflict):
            return await log.append_if(event, after=last.seq if last else 0), True
