"""Time is passed in, so that the demo and the tests can let days go by."""

from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta

Clock = Callable[[], datetime]

DAWN_OF_TIME = datetime(1970, 1, 1, tzinfo=UTC)


def system_clock() -> datetime:
    return datetime.now(UTC)


class ShiftedClock:
    """Ticks like the system clock, and can be moved."""

    def __init__(self, now: datetime) -> None:
        self._shift = now - system_clock()

    def __call__(self) -> datetime:
        return system_clock() + self._shift

    def advance(self, by: timedelta) -> None:
        self._shift += by


def start_of(day: date) -> datetime:
    return datetime(day.year, day.month, day.day, tzinfo=UTC)
