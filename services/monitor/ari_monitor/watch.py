"""Looks again and again, to tell a trouble that lasts from one that passes."""

import asyncio
from datetime import datetime

from ari_common.service import SERVER_TROUBLE, Context
from ari_monitor.situation import Situation, is_readable, observe
from ari_monitor.troubles import Trouble, troubles_in, unreadable_tables

# A server that hangs must count as one that is away.
_PATIENCE = 60


class Watch:
    """`troubles` are those that had outlasted their patience at the last look."""

    def __init__(self, context: Context) -> None:
        self.troubles: list[Trouble] = []
        self._context = context
        self._first_seen: dict[str, datetime] = {}
        self._seen_alive: set[str] = set()

    async def look(self) -> Situation:
        try:
            async with asyncio.timeout(_PATIENCE):
                situation = await observe(self._context, self._seen_alive)
        except SERVER_TROUBLE:
            postgres_is_to_blame = await is_readable(self._context.log)
            self._note([unreadable_tables(self._context.clock())] if postgres_is_to_blame else [])
            raise
        self._note(troubles_in(situation))
        self._seen_alive |= {run.id for run in situation.runs if run.status == "running"}
        return situation

    def forget(self, trouble: Trouble) -> None:
        """Once its alert is raised, a crash is left to grow old like any other."""
        self._seen_alive.discard(trouble.case)

    def _note(self, seen: list[Trouble]) -> None:
        now = self._context.clock()
        self._first_seen = {trouble.id: self._first_seen.get(trouble.id, now) for trouble in seen}
        lasting = [t for t in seen if now - self._first_seen[t.id] >= t.patience]
        # While the tables stand still, so does everything that we see through them.
        blind = [t for t in lasting if t.id.startswith("stalled-loader-")]
        self.troubles = blind + [t for t in lasting if not (blind and t.kind == "stalled")]
