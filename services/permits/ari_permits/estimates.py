"""What a job will take: requests, time and money."""

from collections.abc import Mapping
from datetime import datetime

from msgspec import Struct

from ari_common.runtime.database import Connection, fetch
from ari_common.runtime.settings.permits import PermitsSettings
from ari_permits.jobs import Plan
from ari_permits.sql import SQL

HOURS_WITHOUT_ASKING = 48


class Rates(Struct, frozen=True):
    """`fresh` counts the portal's parcels that need no new search."""

    portal: str
    measured: bool
    requests_a_search: float
    permits_a_search: float
    requests_a_permit: float
    bytes_a_request: float
    seconds_a_request: float
    fresh: int


class Estimate(Struct, frozen=True):
    parcels: int
    requests: int
    gigabytes: float
    hours: float
    dollars: float
    measured: bool

    @property
    def needs_consent(self) -> bool:
        return self.hours > HOURS_WITHOUT_ASKING


def estimate(rates: list[Rates], parcels: Mapping[str, int], prices: PermitsSettings) -> Estimate:
    """Portals are worked side by side, so the slowest sets the time."""
    requests = {
        rate: max(parcels[rate.portal] - rate.fresh, 0)
        * (rate.requests_a_search + rate.permits_a_search * rate.requests_a_permit)
        for rate in rates
    }
    hours = max((n * rate.seconds_a_request / 3600 for rate, n in requests.items()), default=0)
    gigabytes = sum(n * rate.bytes_a_request for rate, n in requests.items()) / 10**9
    return Estimate(
        parcels=sum(parcels.values()),
        requests=round(sum(requests.values())),
        gigabytes=round(gigabytes, 2),
        hours=round(hours, 2),
        dollars=round(hours * prices.dollars_per_hour + gigabytes * prices.dollars_per_gb, 2),
        measured=all(rate.measured for rate in rates),
    )


async def rates_of(
    connection: Connection, portals: list[str], fresh_since: datetime | None = None
) -> list[Rates]:
    return await fetch(connection, Rates, SQL["rates"], portals, fresh_since)


async def of_plan(connection: Connection, plan: Plan, prices: PermitsSettings) -> Estimate:
    parcels: Mapping[str, int] = plan.index.by_portal if plan.index else {}
    rates = await rates_of(connection, list(parcels), plan.start.fresh_since)
    return estimate(rates, parcels, prices)
