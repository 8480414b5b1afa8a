"""The loop of a service that chooses its own work by reading Postgres."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime

from ari_common.clock import DAWN_OF_TIME
from ari_common.model.events import Event
from ari_common.runtime.database import Connection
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
    to finish cuts it short.
    """

    def __init__(self, context: Context, name: str, plan: Plan, *, rest: float = 0) -> None:
        self.name = f"{name} planner"
        self._context = context
        self._plan = plan
        self._rest = rest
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
        for event in planned:
            with span(self.name):
                self._must_see = await self._context.log.append(event)
        self._planned_seq, self._planned_at = checkpoint, self._context.clock()
