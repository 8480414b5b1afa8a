"""Windows of days. Between them, the final ones cover each day of a backfill once."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date, timedelta
from typing import NamedTuple

from ari_common.model.permits.names import NO_DAY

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

    def cut(self, months: int) -> Iterator["Window"]:
        """Into the calendar's spans of so many months, and single months once no span fits.

        So when `last` moves on, all the windows before its month stay the same.
        """
        first = self.first
        while first <= self.last:
            last = _end_of_span(first, months)
            if last > self.last:
                last = min(_end_of_span(first, 1), self.last)
            yield Window(first, last)
            first = last + DAY

    def to_end_of_month(self) -> "Window":
        return Window(self.first, _end_of_span(self.last, 1))


UNDATED = Window(NO_DAY, NO_DAY)


def still_to_ask(whole: Window, taken: Iterable[Window], months: int = 1) -> Iterator[Window]:
    """The days that are not taken, so many months at most to a window."""
    first = whole.first
    for window in sorted(taken):
        yield from Window(first, min(window.first - DAY, whole.last)).cut(months)
        first = max(first, window.last + DAY)
    yield from Window(first, whole.last).cut(months)


def as_listed(window: Window, known: Mapping[Window, int | None]) -> Iterator[Window]:
    """The window, or the parts that it was halved into before, whose rows may be `known`."""
    if known.get(window) is None and any(half in known for half in window.halves()):
        for half in window.halves():
            yield from as_listed(half, known)
    else:
        yield window


def first_of_next_month(day: date) -> date:
    return _end_of_span(day, 1) + DAY


def _end_of_span(day: date, months: int) -> date:
    following = ((day.year * 12 + day.month - 1) // months + 1) * months
    return date(following // 12, following % 12 + 1, 1) - DAY
