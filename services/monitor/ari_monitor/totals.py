"""The counts that the dashboard, the metrics and the reports share."""

from collections import Counter
from datetime import datetime

from msgspec import Struct

from ari_common.runtime.database import Connection, fetch
from ari_monitor.outbox import GIVE_UP_AFTER
from ari_monitor.sql import SQL, rows


class FailingChannel(Struct):
    channel: str
    alerts: int
    reason: str


class Totals(Struct):
    """`work` is by kind and then by state."""

    published: dict[str, int]
    suburbs_listed: int
    suburbs_searched: int
    work: dict[str, dict[str, int]]
    active_overrides: int
    quarantined: int
    failing_channels: list[FailingChannel]

    @property
    def states(self) -> Counter[str]:
        return sum(map(Counter, self.work.values()), Counter[str]())

    @property
    def dead_letters(self) -> int:
        return self.states["failed"] + self.states["abandoned"]


class Spending(Struct):
    """`cost` is in millionths of a dollar."""

    budget: str
    kind: str
    calls: int
    errors: int
    retries: int
    cost: int


class Fetched(Struct):
    suburbs: int
    agencies: int
    agents: int
    listings: int


async def totals(connection: Connection, now: datetime) -> Totals:
    [counts] = await rows(connection, "totals")
    work: dict[str, dict[str, int]] = {}
    for kind, state, count in await connection.fetch(SQL["work_counts"]):
        work.setdefault(kind, {})[state] = count
    return Totals(
        published={name: counts[name] for name in ("agents", "agencies", "suburbs")},
        suburbs_listed=counts["listed"],
        suburbs_searched=counts["searched"],
        work=work,
        active_overrides=counts["overrides"],
        quarantined=counts["quarantined"],
        failing_channels=await fetch(
            connection, FailingChannel, SQL["failing_deliveries"], now - GIVE_UP_AFTER
        ),
    )


async def spending(connection: Connection, since: datetime) -> list[Spending]:
    return await fetch(connection, Spending, SQL["spending"], since)


async def fetched(connection: Connection, since: datetime) -> Fetched:
    return (await fetch(connection, Fetched, SQL["fetched"], since))[0]


def dollars(millionths: int) -> float:
    return millionths / 1_000_000
