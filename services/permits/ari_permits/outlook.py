"""How long a job will take, and what is holding it up."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from msgspec import Struct

from ari_common.model.events.work import WorkRequested
from ari_common.runtime.database import Connection, fetch
from ari_common.runtime.ledger.health import Health
from ari_common.runtime.settings.permits import PermitsSettings
from ari_permits.feeder import SQL, Feeder

# Like `ari run`, a job's command stays for what is due within this long.
SOON = timedelta(minutes=1)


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


class Holdup(Struct, frozen=True):
    """Without `until`, it lasts until an operator acts."""

    portal: str
    cause: str
    reason: str
    until: datetime | None


class _Queue(Struct, frozen=True):
    portal: str
    due: datetime
    busy: bool
    health: Health
    reason: str | None

    def holdup(self, now: datetime) -> Holdup | None:
        pause = self.health.pause(now)
        if self.busy:
            return None
        if pause and (pause.until is None or pause.until > now + SOON):
            return Holdup(self.portal, pause.cause, pause.reason, pause.until)
        if self.due > now + SOON:
            return Holdup(self.portal, "retry", self.reason or "a retry", self.due)
        return None


async def holdups(connection: Connection, job: str, now: datetime) -> list[Holdup]:
    """What the job waits for. Empty as long as any of it can go on soon."""
    queues = await fetch(connection, _Queue, SQL["outlook"], job, now)
    found = [holdup for queue in queues if (holdup := queue.holdup(now))]
    if not found or len(found) < len(queues):
        return []
    planned = (e for e in await Feeder()(connection, now) if isinstance(e, WorkRequested))
    return [] if any(r.args["job"] == job for e in planned for r in e.requests) else found
