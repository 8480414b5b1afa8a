"""Asks for what has gone stale, and for what a greater depth or a seed file now calls for."""

from dataclasses import dataclass
from datetime import datetime

from msgspec import Struct

from ari_common.clock import DAWN_OF_TIME
from ari_common.model.events import Event
from ari_common.model.events.directory import DayPassed
from ari_common.model.events.work import Request, WorkRequested
from ari_common.runtime.database import Connection, fetch
from ari_common.runtime.settings import Settings
from ari_processor.sql import SQL
from ari_sources.domain import calls
from ari_sources.domain.passes import history_needed_from

WINDOW = 200
KINDS_AT_DEPTH = {"roster": [], "sales": ["listings"], "full": ["listings", "agent"]}


class Due(Struct, frozen=True):
    """A call about `entity`, which is `agency` or one of its agents."""

    kind: str
    entity: int
    agency: int
    name: str
    roster_size: int
    for_sale: int
    value: float
    began: int
    is_refresh: bool


def request_for(due: Due, settings: Settings) -> Request:
    weights = settings.weights
    value = calls.agency_value(
        due.value,
        name=due.name,
        agents=due.roster_size,
        listings=due.for_sale,
        tiers=settings.brands,
    )
    if due.kind == "agent":
        request = calls.agent(calls.AgentArgs(due.entity, due.agency), value, weights)
    else:
        request = (calls.roster if due.kind == "agency" else calls.listings)(
            due.entity, value, weights
        )
    return calls.again(request, after=due.began, weight=weights.refresh if due.is_refresh else 1)


@dataclass(frozen=True)
class Refresher:
    settings: Settings

    async def __call__(self, connection: Connection, now: datetime) -> list[Event]:
        settings = self.settings
        stale_by = now - age if (age := settings.stale_after) else DAWN_OF_TIME
        due = await fetch(
            connection,
            Due,
            SQL["due"],
            KINDS_AT_DEPTH[settings.depth],
            stale_by,
            WINDOW,
            calls.VALUE_OF_NO_PLACE,
            settings.weights.refresh,
            history_needed_from(now, settings.sales_until),
        )
        due += await fetch(
            connection, Due, SQL["second_looks"], now, calls.VALUE_OF_NO_PLACE, WINDOW
        )
        requests = [request_for(entry, settings) for entry in due]
        if requests and settings.domain_is_set_up:
            return [WorkRequested(at=now, requests=requests)]
        newest_event_at = await connection.fetchval(SQL["newest_event_at"])
        is_new_day = newest_event_at.date() < now.date()
        return [DayPassed(at=now)] if settings.max_age_days and is_new_day else []
