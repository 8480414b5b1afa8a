"""Observes again and again, to tell a problem that lasts from one that passes."""

import asyncio
from datetime import datetime

from asyncpg import UndefinedTableError

from ari_common.runtime.log import Log
from ari_common.runtime.service import SERVER_ERRORS, Context
from ari_monitor.observation import Observation, is_readable, is_unused, observe
from ari_monitor.problems import Problem, problems_in, unreadable_tables

# A server that hangs must count as one that is away.
_PATIENCE = 60


async def is_first_start(log: Log, error: BaseException) -> bool:
    """Whether the tables are missing only because there is nothing yet to put in them."""
    return isinstance(error, UndefinedTableError) and await is_unused(log)


class Detector:
    """`problems` are those that had outlasted their patience at the last observation."""

    def __init__(self, context: Context) -> None:
        self.problems: list[Problem] = []
        self._context = context
        self._first_seen: dict[str, datetime] = {}
        self._seen_alive: set[str] = set()

    async def observe(self) -> Observation:
        try:
            async with asyncio.timeout(_PATIENCE):
                observation = await observe(self._context, self._seen_alive)
        except SERVER_ERRORS as error:
            log = self._context.log
            postgres_is_to_blame = await is_readable(log) and not await is_first_start(log, error)
            self._note([unreadable_tables(self._context.clock())] if postgres_is_to_blame else [])
            raise
        self._note(problems_in(observation))
        self._seen_alive |= {run.id for run in observation.runs if run.status == "running"}
        return observation

    def forget(self, problem: Problem) -> None:
        """Once its alert is raised, a crash is left to grow old like any other."""
        self._seen_alive.discard(problem.case)

    def _note(self, seen: list[Problem]) -> None:
        now = self._context.clock()
        self._first_seen = {problem.id: self._first_seen.get(problem.id, now) for problem in seen}
        lasting = [p for p in seen if now - self._first_seen[p.id] >= p.patience]
        # While the tables stand still, so does everything that we see through them.
        loader_stalls = [p for p in lasting if p.id.startswith("stalled-loader-")]
        others = [p for p in lasting if p.kind != "stalled"]
        self.problems = loader_stalls + others if loader_stalls else lasting
