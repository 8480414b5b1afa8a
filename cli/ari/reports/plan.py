"""How `ari plan` is put."""

from msgspec import structs

from ari import output
from ari_common.text import counted
from ari_discovery.plan import Plan
from ari_sources.domain.forecast import Estimate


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
