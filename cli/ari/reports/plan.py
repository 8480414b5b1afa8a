"""What the rest of the harvest will cost."""

from collections.abc import Sequence
from typing import get_args

from msgspec import Struct, structs

from ari import output
from ari.reports import SQL
from ari_common.runtime.database import Connection
from ari_common.runtime.service import Context
from ari_common.runtime.settings import Depth
from ari_common.text import counted
from ari_discovery.suburb_file import built_in
from ari_sources.domain import forecast
from ari_sources.domain.forecast import Averages, Backlog, Estimate, calls_for, estimate


class Plan(Struct):
    backlog: Backlog
    averages: Averages
    estimates: list[Estimate]


async def gather(context: Context, connection: Connection, other_limits: Sequence[int]) -> Plan:
    settings, now = context.settings, context.clock()
    backlog = await forecast.known_backlog(connection)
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
