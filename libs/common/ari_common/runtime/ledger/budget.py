"""What a budget has spent, and the tokens it has out."""

import copy
from datetime import UTC, datetime, timedelta

from msgspec import Struct, field

from ari_common.clock import DAWN_OF_TIME
from ari_common.model.events.work import Call, Limits, SpendCarried, TokenIssued
from ari_common.runtime.ledger.health import Health, Pause

WINDOW = timedelta(days=1)
# How far the source's clock may be from ours.
CLOCK_MARGIN = timedelta(seconds=5)
RESERVE_OPENS_BEFORE_RESET = timedelta(hours=1)


class Lease(Struct, kw_only=True):
    """An unsettled token. `counted_until` ends the last window that it was charged to."""

    key: str
    service: str
    cost: int
    probe: bool
    issued_at: datetime
    until: datetime
    counted_until: datetime
    claimed: bool = False


class Budget(Struct, kw_only=True):
    """`reported` is the source's own count of calls left; `unreported` were made since."""

    name: str
    limits: Limits
    seq: int = 0
    window_end: datetime = DAWN_OF_TIME
    spent: int = 0
    money: int = 0
    near_reset: int = 0
    reported: int | None = None
    unreported: int = 0
    leases: dict[int, Lease] = {}
    settled_by_second: dict[int, int] = {}
    last_issued_at: datetime = DAWN_OF_TIME
    health: Health = field(default_factory=Health)

    def as_of(self, now: datetime) -> "Budget":
        """This budget in the window that holds `now`. Only a token really moves it on."""
        if now < self.window_end:
            return self
        later = copy.deepcopy(self)
        later._open_window(now)
        return later

    @property
    def calls_left(self) -> int | None:
        ours = None if self.limits.calls is None else self.limits.calls - self.spent
        theirs = None if self.reported is None else self.reported - self.unreported
        counts = [ours, None if theirs is None else theirs - len(self.leases)]
        return min((max(count, 0) for count in counts if count is not None), default=None)

    @property
    def surely_reset_at(self) -> datetime:
        """Until then the source may still be counting its old window, which may be spent."""
        return self.window_end - WINDOW + CLOCK_MARGIN

    def reserved(self, now: datetime) -> int:
        """Calls kept back for overrides and probes."""
        return self.limits.reserve if now < self.window_end - RESERVE_OPENS_BEFORE_RESET else 0

    @property
    def concurrency(self) -> int | None:
        """One at a time until the credentials have worked, and during an outage."""
        health, most = self.health, self.limits.concurrency
        if not health.proven or health.outage:
            return 1
        return min(int(health.width), most) if health.width and most else most

    def restart(self, at: datetime) -> None:
        self.health.new_credentials()
        if self.limits.probes_on_start:
            self.health.probe_now(at)

    def issue(self, token: int, event: TokenIssued) -> None:
        if event.at >= self.window_end:
            self._open_window(event.at)
        self.spent += 1
        self.money += event.cost
        self.last_issued_at = event.at
        self.leases[token] = Lease(
            key=event.key,
            service=event.service,
            cost=event.cost,
            probe=event.probe,
            issued_at=event.at,
            until=event.claim_by,
            counted_until=self.window_end,
        )

    def carry(self, event: SpendCarried) -> None:
        if event.at >= self.window_end:
            self._open_window(event.at)
        self.spent = max(self.spent, event.calls or 0)
        self.money = max(self.money, event.money)
        if event.calls is None:
            reason = "restored from a backup, so what was spent today is not known"
            self.health.wait = Pause("waiting", reason, self.window_end)

    def refund(self, lease: Lease) -> None:
        if lease.counted_until == self.window_end:
            self.spent -= 1
            self.money -= lease.cost

    def charge(self, lease: Lease, at: datetime, call: Call | None) -> None:
        """A call was made by `at`. With no word of it (`call` is None), the worst is assumed."""
        self._count_this_minute(at)
        if lease.counted_until != self.window_end:
            return
        self.money += call.cost - lease.cost if call else 0
        self.near_reset += at >= self.window_end - CLOCK_MARGIN
        if call and call.remaining is not None and lease.issued_at >= self.surely_reset_at:
            # Replies arrive in any order, but the source's count only falls.
            lowest = call.remaining if self.reported is None else self.reported
            self.reported, self.unreported = min(lowest, call.remaining), 0
        else:
            self.unreported += 1
        if call and call.verdict == "exhausted":
            # Retry-After rules from here, as the source's reset may come before ours.
            self.reported = None

    def _count_this_minute(self, at: datetime) -> None:
        second = int(at.timestamp())
        recent = {s: calls for s, calls in self.settled_by_second.items() if s >= second - 60}
        self.settled_by_second = recent | {second: recent.get(second, 0) + 1}

    def _open_window(self, now: datetime) -> None:
        """A token that was unsettled near the reset may have landed on either side of it."""
        reset = datetime.combine(now.astimezone(UTC).date(), self.limits.resets_at, UTC)
        end = reset if reset > now else reset + WINDOW
        start = end - WINDOW
        carried = [lease for lease in self.leases.values() if lease.until >= start - CLOCK_MARGIN]
        for lease in carried:
            lease.counted_until = end
        self.spent = len(carried) + (self.near_reset if self.window_end >= start else 0)
        self.money = sum(lease.cost for lease in carried)
        self.window_end, self.near_reset, self.reported, self.unreported = end, 0, None, 0
