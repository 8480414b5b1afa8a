"""Suburbs searched, day by day: the week behind, and the days to come as `ari plan` sees them."""

from datetime import date, datetime

from msgspec import Struct, structs

from ari_common.runtime.database import Connection
from ari_common.runtime.ledger.budget import WINDOW, Budget
from ari_common.runtime.settings import Depth, Settings
from ari_monitor.sql import SQL
from ari_sources.domain import calls, forecast
from ari_sources.domain.forecast import Averages, Backlog, Estimate

DAYS_BEHIND = 7
DAYS_AHEAD = 21


class Day(Struct):
    """The count at the end of a window, which is dated by its start."""

    date: date
    searched: int
    expected: int
    is_today: bool


class Schedule(Struct):
    estimate: Estimate
    days: list[Day]


async def estimate(
    connection: Connection, settings: Settings, budget: Budget, now: datetime
) -> tuple[Estimate, Backlog, Averages]:
    backlog = await forecast.known_backlog(connection, settings)
    averages = await forecast.observed_averages(connection)
    needed = forecast.calls_for(backlog, averages, settings.depth)
    return forecast.estimate(settings.depth, needed, settings, budget, now), backlog, averages


async def schedule(
    connection: Connection, settings: Settings, budget: Budget, now: datetime
) -> Schedule:
    finish, backlog, averages = await estimate(connection, settings, budget, now)
    ends = [budget.window_end + WINDOW * day for day in range(-DAYS_BEHIND, DAYS_AHEAD + 1)]
    so_far = [row[0] for row in await connection.fetch(SQL["searched_by"], ends[: DAYS_BEHIND + 1])]
    left_today, per_day = forecast.allowance(calls.limits(settings), budget)
    expected = so_far[:-1] + [
        so_far[-1] + suburbs_bought(left_today + per_day * day, backlog, averages, settings.depth)
        for day in range(DAYS_AHEAD + 1)
    ]
    days = [
        Day((end - WINDOW).date(), searched, total, end == budget.window_end)
        for end, searched, total in zip(ends, so_far + [0] * DAYS_AHEAD, expected, strict=True)
    ]
    return Schedule(finish, days)


def suburbs_bought(calls_made: int, backlog: Backlog, averages: Averages, depth: Depth) -> int:
    """The agencies already found are fetched first, and then each suburb costs the same."""
    needed = forecast.calls_for(backlog, averages, depth)
    first = forecast.calls_for(structs.replace(backlog, suburbs=0, unlocated=0), averages, depth)
    if calls_made >= needed:
        return backlog.suburbs
    return backlog.suburbs * max(calls_made - first, 0) // max(needed - first, 1)
