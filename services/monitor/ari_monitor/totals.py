"""The counts that the dashboard, the metrics and the reports share."""

from collections import Counter
from datetime import datetime

from msgspec import Struct, structs

from ari_common.runtime.database import Connection, fetch
from ari_common.runtime.receipts import Receipt
from ari_common.runtime.settings import Settings
from ari_monitor.channels import channels
from ari_monitor.outbox import GIVE_UP_AFTER
from ari_monitor.sql import SQL, rows


class FailingChannel(Struct):
    channel: str
    alerts: int
    reason: str


class Totals(Struct):
    """`work` is by kind and then by state.

    `published` are the pages of the last export, which its settings may hold to fewer than are
    `in_tables`. Until there is an export, the two are the same.
    """

    published: dict[str, int]
    in_tables: dict[str, int]
    permits: int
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

    def as_exported(self, export: Receipt | None) -> "Totals":
        counts = export.counts if export and export.counts is not None else self.in_tables
        return structs.replace(self, published={n: counts.get(n, 0) for n in self.in_tables})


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


async def totals(connection: Connection, settings: Settings, now: datetime) -> Totals:
    """A channel that the settings no longer have is not failing."""
    [counts] = await rows(connection, "totals")
    work: dict[str, dict[str, int]] = {}
    for kind, state, count in await connection.fetch(SQL["work_counts"]):
        work.setdefault(kind, {})[state] = count
    pages = {name: counts[name] for name in ("agents", "agencies", "suburbs")}
    since, in_use = now - GIVE_UP_AFTER, list(channels(settings.monitor))
    return Totals(
        published=pages,
        in_tables=pages,
        permits=counts["permits"],
        suburbs_listed=counts["listed"],
        suburbs_searched=counts["searched"],
        work=work,
        active_overrides=counts["overrides"],
        quarantined=counts["quarantined"],
        failing_channels=await fetch(
            connection, FailingChannel, SQL["failing_deliveries"], since, in_use
        ),
    )


async def spending(connection: Connection, since: datetime) -> list[Spending]:
    return await fetch(connection, Spending, SQL["spending"], since)


async def fetched(connection: Connection, since: datetime) -> Fetched:
    return (await fetch(connection, Fetched, SQL["fetched"], since))[0]


def dollars(millionths: int) -> float:
    return millionths / 1_000_000
