"""What the rest of the harvest will cost."""

from collections.abc import Sequence
from typing import get_args

from msgspec import Struct, structs

from ari_common.runtime.database import Connection
from ari_common.runtime.service import Context
from ari_common.runtime.settings import Depth
from ari_sources.domain import forecast
from ari_sources.domain.forecast import Averages, Backlog, Estimate, calls_for, estimate


class Plan(Struct):
    backlog: Backlog
    averages: Averages
    estimates: list[Estimate]


async def forecast_harvest(
    context: Context, connection: Connection, other_limits: Sequence[int]
) -> Plan:
    settings, now = context.settings, context.clock()
    backlog = await forecast.known_backlog(connection, settings)
    averages = await forecast.observed_averages(connection)
    budget = await forecast.domain_budget(connection, settings, now)
    estimates = [
        estimate(depth, calls_for(backlog, averages, depth), at_limit, budget, now)
        for limit in dict.fromkeys([settings.domain_daily_limit, *other_limits])
        for at_limit in [structs.replace(settings, domain_daily_limit=limit)]
        for depth in get_args(Depth)
    ]
    return Plan(backlog, averages, estimates)
