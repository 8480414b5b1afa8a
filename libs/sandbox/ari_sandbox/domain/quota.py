"""Domain's side of the count: calls a day for each package, and calls a minute for the key."""

from collections import Counter
from datetime import datetime

from aiohttp import web

from ari_sandbox.domain.options import Options
from ari_sandbox.replies import problem
from ari_sandbox.standin import Admission

DAY = 86_400
MINUTE = 60


class Quota:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._daily: Counter[tuple[str, int]] = Counter()
        self._minutely: Counter[int] = Counter()

    def spend(self, package: str, calls: int, now: datetime) -> None:
        self._daily[package, _seconds(now) // DAY] += calls

    def used(self, package: str, now: datetime) -> int:
        return self._daily[package, _seconds(now) // DAY]

    def charge(self, package: str, now: datetime) -> Admission:
        refusal = self._refusal(package, now)
        if refusal is None:
            self.spend(package, 1, now)
            self._minutely[_seconds(now) // MINUTE] += 1
        return Admission(refusal, self._headers(package, now))

    def _refusal(self, package: str, now: datetime) -> web.Response | None:
        per_minute = self._options.per_minute
        if self.used(package, now) >= self._options.daily_limit:
            return _exceeded("Day", DAY, now)
        if per_minute is not None and self._minutely[_seconds(now) // MINUTE] >= per_minute:
            return _exceeded("Minute", MINUTE, now)
        return None

    def _headers(self, package: str, now: datetime) -> dict[str, str]:
        headers = _gauge("PerDay", self._options.daily_limit, self.used(package, now))
        if self._options.per_minute is not None:
            used = self._minutely[_seconds(now) // MINUTE]
            headers |= _gauge("PerMinute", self._options.per_minute, used)
        return headers


def _seconds(now: datetime) -> int:
    """Unix time, whose days begin at 00:00 UTC as Domain's do."""
    return int(now.timestamp())


def _gauge(period: str, limit: int, used: int) -> dict[str, str]:
    return {
        f"X-Quota-{period}-Limit": str(limit),
        f"X-Quota-{period}-Remaining": str(max(0, limit - used)),
    }


def _exceeded(period: str, length: int, now: datetime) -> web.Response:
    headers = {"Retry-After": str(length - _seconds(now) % length), "X-Quota-Exceeded": period}
    return problem(429, "Too Many Requests", f"Quota for the {period.lower()} is spent", headers)
