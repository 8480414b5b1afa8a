"""Whether a budget's source can be called now, going by its replies and the operator's orders."""

from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct

from ari_common.model.events.work import Call

SUCCESSES_TO_WIDEN = 20
FAILURES_TO_PAUSE = 5
# With these, a six-hour outage costs 15 probes.
FIRST_PROBE_AFTER = timedelta(seconds=10)
PROBE_SPACING_GROWTH = 4
LONGEST_PROBE_SPACING = timedelta(minutes=30)


class Pause(Struct, frozen=True):
    cause: Literal["operator", "denied", "waiting", "outage"]
    reason: str
    until: datetime | None = None


class Health(Struct, kw_only=True):
    """`suspects` are the keys in the present run of failures, least recently tried first.

    `width` is the concurrency that it has backed off to. `misconfigured` is the service whose own
    settings caused the `denial`, if the source did not.
    """

    proven: bool = False
    paused_by_operator: bool = False
    denial: str | None = None
    misconfigured: str | None = None
    wait: Pause | None = None
    failures: int = 0
    suspects: list[str] = []
    troubled_since: datetime | None = None
    probes: int = 0
    outage: Pause | None = None
    width: float | None = None

    def pause(self, now: datetime) -> Pause | None:
        """What holds ordinary calls back. An outage's `until` is the time of its next probe."""
        if self.paused_by_operator:
            return Pause("operator", "paused by an operator")
        if self.denial is not None:
            return Pause("denied", self.denial)
        if self.wait and self.wait.until and now < self.wait.until:
            return self.wait
        return self.outage

    def new_credentials(self) -> None:
        self.denial, self.misconfigured, self.proven = None, None, False

    def probe_now(self, now: datetime) -> None:
        if self.outage:
            self.outage = Pause("outage", self.outage.reason, now)

    def adapt(self, call: Call, most: int) -> None:
        width = min(self.width or most, most)
        if call.verdict in ("trouble", "exhausted"):
            self.width = max(width / 2, 1)
        elif call.verdict == "ok" and self.width:
            widened = width + 1 / SUCCESSES_TO_WIDEN
            self.width = None if widened >= most else widened

    def resume(self) -> None:
        self.paused_by_operator, self.wait = False, None
        self.new_credentials()
        self._recover()

    def observe(self, call: Call, service: str, reason: str, window_end: datetime) -> None:
        """Takes in every verdict but trouble."""
        if call.verdict in ("ok", "refused"):
            self.proven |= call.verdict == "ok"
            self._recover()
        elif call.verdict == "denied":
            self.denial, self.misconfigured = reason, None
        elif call.verdict == "misconfigured" and self.denial is None:
            self.denial, self.misconfigured = reason, service
        if call.resume_at or call.verdict == "exhausted":
            until = call.resume_at or window_end
            if not (self.wait and self.wait.until and self.wait.until > until):
                self.wait = Pause(
                    "outage" if call.verdict == "doubted" else "waiting", reason, until
                )

    def fail(self, key: str, reason: str, at: datetime, *, probe: bool) -> None:
        self.failures += 1
        self.probes += probe
        self.troubled_since = self.troubled_since or at
        self.suspects = [*(suspect for suspect in self.suspects[-99:] if suspect != key), key]
        if self.failures >= FAILURES_TO_PAUSE:
            spacing = FIRST_PROBE_AFTER * PROBE_SPACING_GROWTH ** min(self.probes, 10)
            self.outage = Pause(
                "outage",
                f"{self.failures} calls in a row failed, the last with: {reason}",
                at + min(spacing, LONGEST_PROBE_SPACING),
            )

    def _recover(self) -> None:
        self.failures, self.probes, self.suspects = 0, 0, []
        self.troubled_since = self.outage = None
