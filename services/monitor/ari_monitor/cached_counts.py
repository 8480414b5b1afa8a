"""The costly counts. The larger the directory, the longer they are reused."""

import asyncio
from datetime import datetime, timedelta

from ari_common.clock import DAWN_OF_TIME
from ari_common.runtime.database import Connection
from ari_common.runtime.ledger.budget import Budget
from ari_common.runtime.settings import Settings
from ari_monitor.schedule import Schedule, schedule
from ari_monitor.totals import Totals, totals

_AGENTS_PER_STEP = 10_000
_PERMITS_PER_STEP = 250_000
_TOTALS_STEP = timedelta(seconds=4)
_SCHEDULE_STEP = timedelta(seconds=20)


class CachedCounts:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._counting = asyncio.Lock()
        self._steps = 0
        self._totals: Totals | None = None
        self._schedule: Schedule | None = None
        self._totals_at = self._schedule_at = DAWN_OF_TIME

    async def totals(self, connection: Connection, now: datetime) -> Totals:
        async with self._counting:
            if self._totals is None or self._is_stale(now - self._totals_at, _TOTALS_STEP):
                self._totals, self._totals_at = await totals(connection, self._settings, now), now
                agents, permits = self._totals.in_tables["agents"], self._totals.permits
                self._steps = agents // _AGENTS_PER_STEP + permits // _PERMITS_PER_STEP
            return self._totals

    async def schedule(self, connection: Connection, budget: Budget, now: datetime) -> Schedule:
        if self._schedule is None or self._is_stale(now - self._schedule_at, _SCHEDULE_STEP):
            self._schedule = await schedule(connection, self._settings, budget, now)
            self._schedule_at = now
        return self._schedule

    def _is_stale(self, age: timedelta, step: timedelta) -> bool:
        return abs(age) >= step * self._steps
