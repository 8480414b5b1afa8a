"""What work will cost, going by what such work has cost so far."""

from datetime import date, datetime
from math import ceil

from msgspec import Struct

from ari_common.model.events.work import Limits
from ari_common.runtime.database import Connection, fetch, named_sql
from ari_common.runtime.ledger.budget import WINDOW, Budget
from ari_common.runtime.settings import Depth, Settings
from ari_sources.domain import calls
from ari_sources.domain.first_suburbs import built_in

_SQL = named_sql(__package__, "forecast.sql")


class Averages(Struct, frozen=True):
    """The defaults stand in for what has not been observed yet."""

    locates_per_suburb: float = 1
    searches_per_suburb: float = 1
    agencies_per_suburb: float = 10
    new_agencies_per_suburb: float = 10
    agents_per_agency: float = 10
    listing_calls_per_agency: float = 2

    def calls_after_roster(self, depth: Depth) -> float:
        listings = 0 if depth == "roster" else self.listing_calls_per_agency
        return listings + (self.agents_per_agency if depth == "full" else 0)

    def calls_per_agency(self, depth: Depth) -> float:
        return 1 + self.calls_after_roster(depth)

    def calls_for_agencies(self, depth: Depth, agencies: float, *, with_listings: int) -> float:
        """For those whose listings are known already, one call brings the changes."""
        saved = 0 if depth == "roster" else with_listings * (self.listing_calls_per_agency - 1)
        return agencies * self.calls_per_agency(depth) - saved


class Backlog(Struct):
    """`unlocated` are among `suburbs`. The rest count what is already known to exist."""

    suburbs: int
    unlocated: int
    rosters: int
    listings: int
    agents: int


class Estimate(Struct):
    """`days` counts today. Both it and `finish` are None if the limit pays for nothing."""

    depth: Depth
    daily_limit: int
    calls: int
    days: int | None
    finish: date | None


async def known_backlog(connection: Connection, settings: Settings) -> Backlog:
    """With no list, the next run adds the built-in one to whatever suburbs a seed has named."""
    [backlog] = await fetch(connection, Backlog, _SQL["backlog"])
    states = settings.harvested_states
    ids = [suburb.id for suburb in built_in() if not states or suburb.state in states]
    coming = await connection.fetchval(_SQL["suburbs_to_come"], ids)
    backlog.suburbs += coming
    backlog.unlocated += coming
    return backlog


async def observed_averages(connection: Connection) -> Averages:
    [row] = await connection.fetch(_SQL["averages"])
    return Averages(**{name: float(value) for name, value in row.items() if value is not None})


async def domain_budget(connection: Connection, settings: Settings, now: datetime) -> Budget:
    """As the log has it. Before quota's first start, as the settings have it."""
    known = await fetch(connection, Budget, _SQL["budget"], calls.BUDGET)
    budget = known[0] if known else Budget(name=calls.BUDGET, limits=calls.limits(settings))
    return budget.as_of(now)


def finish_time(
    needed: int, *, left_today: int, per_day: int, budget: Budget, now: datetime
) -> datetime | None:
    """Now, or the start of the window that pays for the last call. None: never."""
    if needed <= left_today:
        return now
    if per_day <= 0:
        return None
    days = ceil((needed - left_today) / per_day) - 1
    return budget.window_end + WINDOW * days if days < 100_000 else None


def calls_for(backlog: Backlog, averages: Averages, depth: Depth) -> int:
    rosters = backlog.rosters + backlog.suburbs * averages.new_agencies_per_suburb
    return ceil(
        backlog.unlocated * averages.locates_per_suburb
        + backlog.suburbs * averages.searches_per_suburb
        + rosters * averages.calls_per_agency(depth)
        + (0 if depth == "roster" else backlog.listings * averages.listing_calls_per_agency)
        + (backlog.agents if depth == "full" else 0)
    )


def allowance(limits: Limits, budget: Budget) -> tuple[int, int]:
    """Calls for the rest of today, and for each later day, under `limits`.

    The reserve is left out, since only a run in a window's last hour can spend it.
    """
    per_day = (limits.calls or 0) - limits.reserve
    used = (budget.limits.calls or 0) - (budget.calls_left or 0)
    return max(per_day - used, 0), per_day


def estimate(
    depth: Depth, needed: int, settings: Settings, budget: Budget, now: datetime
) -> Estimate:
    limit = settings.domain_daily_limit
    left_today, per_day = allowance(calls.limits(settings), budget)
    finish = finish_time(needed, left_today=left_today, per_day=per_day, budget=budget, now=now)
    if finish is None:
        return Estimate(depth, limit, needed, None, None)
    later_days = (finish - budget.window_end).days + 1 if needed > left_today else 0
    return Estimate(depth, limit, needed, later_days + bool(needed), finish.date())
