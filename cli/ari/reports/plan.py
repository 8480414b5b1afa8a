"""What the rest of the harvest will cost."""

from collections.abc import Sequence
from datetime import date, datetime
from math import ceil
from typing import get_args

from msgspec import Struct, structs

from ari import output
from ari.reports import SQL
from ari_common.database import Connection, fetch
from ari_common.directory import calls, forecast
from ari_common.directory.forecast import Averages
from ari_common.ledger.budget import Budget
from ari_common.service import Context
from ari_common.settings import Depth, Settings
from ari_common.text import counted
from ari_discovery.suburb_file import built_in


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


class Plan(Struct):
    backlog: Backlog
    averages: Averages
    estimates: list[Estimate]


async def gather(context: Context, connection: Connection, other_limits: Sequence[int]) -> Plan:
    settings, now = context.settings, context.clock()
    [backlog] = await fetch(connection, Backlog, SQL["backlog"])
    if not (await connection.fetch(SQL["suburb_counts"]))[0]["listed"]:
        backlog.suburbs = backlog.unlocated = len(built_in())
    averages = await forecast.observed_averages(connection)
    budget = await forecast.domain_budget(connection, settings, now)
    estimates = [
        estimate(depth, calls_for(backlog, averages, depth), at_limit, budget, now)
        for limit in dict.fromkeys([settings.domain_daily_limit, *other_limits])
        for at_limit in [structs.replace(settings, domain_daily_limit=limit)]
        for depth in get_args(Depth)
    ]
    return Plan(backlog, averages, estimates)


def calls_for(backlog: Backlog, averages: Averages, depth: Depth) -> int:
    rosters = backlog.rosters + backlog.suburbs * averages.new_agencies_per_suburb
    return ceil(
        backlog.unlocated * averages.locates_per_suburb
        + backlog.suburbs * averages.searches_per_suburb
        + rosters * averages.calls_per_agency(depth)
        + (0 if depth == "roster" else backlog.listings * averages.listing_calls_per_agency)
        + (backlog.agents if depth == "full" else 0)
    )


def estimate(
    depth: Depth, needed: int, settings: Settings, budget: Budget, now: datetime
) -> Estimate:
    """The reserve is left out, since only a run in a window's last hour can spend it."""
    limit = settings.domain_daily_limit
    per_day = limit - calls.limits(settings).reserve
    used = (budget.limits.calls or 0) - (budget.calls_left or 0)
    left_today = max(per_day - used, 0)
    finish = forecast.finish_time(
        needed, left_today=left_today, per_day=per_day, budget=budget, now=now
    )
    if finish is None:
        return Estimate(depth, limit, needed, None, None)
    later_days = (finish - budget.window_end).days + 1 if needed > left_today else 0
    return Estimate(depth, limit, needed, later_days + bool(needed), finish.date())


def describe(plan: Plan) -> None:
    backlog, averages = plan.backlog, plan.averages
    output.say(
        f"Left: {counted(backlog.suburbs, 'suburb')} to search, and "
        f"{counted(backlog.rosters, 'known agency', 'known agencies')} to fetch."
    )
    output.say(
        f"Assuming {averages.new_agencies_per_suburb:.1f} new agencies a suburb and "
        f"{averages.agents_per_agency:.1f} agents an agency. Refreshes come on top.\n"
    )
    estimates = [structs.asdict(estimate) for estimate in plan.estimates]
    output.records(estimates, Estimate.__struct_fields__)
