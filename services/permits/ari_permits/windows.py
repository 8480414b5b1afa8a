"""Windows of days. Between them, the final ones cover each day of a backfill once."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from typing import NamedTuple

DAY = timedelta(days=1)


class Window(NamedTuple):
    """Both days are included."""

    first: date
    last: date

    def halves(self) -> list["Window"]:
        """None for a single day, which is paged to its end instead."""
        if self.first == self.last:
            return []
        middle = self.first + DAY * ((self.last - self.first).days // 2)
        return [Window(self.first, middle), Window(middle + DAY, self.last)]

    def months(self) -> Iterator["Window"]:
        """Exports of more than a month tend to time out."""
        first = self.first
        while first <= self.last:
            following = (first.replace(day=28) + 4 * DAY).replace(day=1)
            yield Window(first, min(following - DAY, self.last))
            first = following


def still_to_ask(whole: Window, taken: Iterable[Window]) -> Iterator[Window]:
    """The days that are not taken, a month at most to a window."""
    first = whole.first
    for window in sorted(taken):
        yield from Window(first, min(window.first - DAY, whole.last)).months()
        first = max(first, window.last + DAY)
    yield from Window(first, whole.last).months()
