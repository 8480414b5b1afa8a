"""Tells an agency that has closed, or lost all its agents, from a bad day at Domain.

A loss is never believed at first sight. It is when it is seen again, unless many other agencies
are going the same way. Then the budget pauses, and only a loss that outlasts the pause counts.
"""

import asyncio
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct, structs

from ari_common.model.events.work import Call
from ari_common.runtime.database import fetch
from ari_common.runtime.outcomes import Outcome, Unsuccessful
from ari_common.runtime.service import SERVER_ERRORS, Context
from ari_common.runtime.worker import Job
from ari_processor.sql import SQL

# A bad day is this many losses among the last few agencies that were asked for.
LOSSES_TO_PAUSE = 5
AMONG_THE_LAST = 10
# A loss that has stood this long is believed, or real closures would stop the harvest for ever.
STANDING = timedelta(hours=12)
_PATIENCE = 5


class Evidence(Struct, frozen=True):
    """`doubted_since` is about this agency. `other_losses` are among the last few others."""

    doubted_since: datetime | None = None
    other_losses: int = 0


def judge(evidence: Evidence, now: datetime) -> Literal["believe", "ask again", "pause"]:
    if evidence.doubted_since and now - evidence.doubted_since >= STANDING:
        return "believe"
    if evidence.other_losses + 1 >= LOSSES_TO_PAUSE:
        return "pause"
    return "believe" if evidence.doubted_since else "ask again"


@dataclass(frozen=True)
class Doubts:
    context: Context

    async def check(self, job: Job, agency: int, call: Call, loss: str) -> None:
        """For a reply that leaves the agency no agents. Ends the call unless it is believed."""
        if self.context.settings.export.max_loss == 1:
            return
        evidence = await self._evidence(job, agency)
        verdict = judge(evidence, job.issued.at) if evidence else "believe"
        call = structs.replace(call, verdict="doubted")
        if verdict == "ask again":
            raise Unsuccessful(Outcome("transient", call, f"{loss}, so it is asked for again"))
        if verdict == "pause":
            reason = (
                f"{LOSSES_TO_PAUSE} or more of the last {AMONG_THE_LAST} agencies came back "
                f"closed or empty, the last with {loss}, and ARI does not believe it yet"
            )
            call = structs.replace(call, resume_at=job.issued.dies_at)
            raise Unsuccessful(Outcome("blocked", call, reason))

    async def _evidence(self, job: Job, agency: int) -> Evidence | None:
        """None if there is nothing to lose. While the tables cannot say, nothing is believed."""
        try:
            async with asyncio.timeout(_PATIENCE):
                async with self.context.database.connection() as connection:
                    if not await connection.fetchval(SQL["has_roster"], str(agency)):
                        return None
                async with self.context.current_tables() as connection:
                    about = job.issued.key, job.issued.at - STANDING, AMONG_THE_LAST - 1
                    return (await fetch(connection, Evidence, SQL["evidence"], *about))[0]
        except SERVER_ERRORS:
            return Evidence()
