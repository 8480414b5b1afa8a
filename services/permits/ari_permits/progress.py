"""How far a running job has got, and what it is waiting for."""

from datetime import datetime, timedelta

from msgspec import Struct

from ari_common.model.events.work import WorkRequested
from ari_common.runtime.database import Connection, fetch
from ari_common.runtime.ledger.health import Health
from ari_permits.planning import JobPlanner
from ari_permits.sql import SQL

# Like `ari run`, a job's command stays for what is due within this long.
SOON = timedelta(minutes=1)


class Delay(Struct, frozen=True):
    """Without `until`, it lasts until an operator acts."""

    portal: str
    cause: str
    reason: str
    until: datetime | None

    @property
    def is_fault(self) -> bool:
        """Neither the operator nor the portal asked for it."""
        return self.cause in ("denied", "outage")


class Progress(Struct, frozen=True):
    finished: bool = False
    delays: list[Delay] = []
    searches: int = 0
    found: int = 0
    read: int = 0


class _NextWork(Struct, frozen=True):
    portal: str
    due: datetime
    busy: bool
    health: Health
    reason: str | None

    def delay(self, now: datetime) -> Delay | None:
        pause = self.health.pause(now)
        if self.busy:
            return None
        if pause and (pause.until is None or pause.until > now + SOON):
            return Delay(self.portal, pause.cause, pause.reason, pause.until)
        if self.due > now + SOON:
            return Delay(self.portal, "retry", self.reason or "a retry", self.due)
        return None


async def progress_of(connection: Connection, job: str, now: datetime) -> Progress:
    [counts] = await connection.fetch(SQL["job_progress"], job)
    finished = await connection.fetchval(SQL["is_finished"], job)
    return Progress(finished, await _delays(connection, job, now), **counts)


async def _delays(connection: Connection, job: str, now: datetime) -> list[Delay]:
    """What the job waits for. Empty as long as any of it can go on soon."""
    portals = await fetch(connection, _NextWork, SQL["next_due"], job, now)
    found = [delay for portal in portals if (delay := portal.delay(now))]
    if not found or len(found) < len(portals):
        return []
    planned = (e for e in await JobPlanner()(connection, now) if isinstance(e, WorkRequested))
    return [] if any(r.args["job"] == job for e in planned for r in e.requests) else found
