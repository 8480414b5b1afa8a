"""Dates as Australians write them, and the signs of a file that puts the month first."""

import re
from datetime import date, datetime, timedelta, timezone
from functools import lru_cache

from ari_common.errors import AriError
from ari_common.tabular import Source

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    name[:length]: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for length in (3, 4, None)
}
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_TIME = re.compile(
    r"(t|,? (at )?)\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|[a-z]{3,4}|[-+][\d:]+)?$"
)
_IN_UTC = re.compile(r"((?:19|20)\d\d-\d\d-\d\d[t ][\d:.]+) ?(?:z|utc|\+00(?::?00)?)")
_SERIAL = re.compile(r"([2-6]\d{4})([.,]\d+)?")
_EXCEL_EPOCH = date(1899, 12, 30)
# Midnight anywhere in Australia falls on the same date in this zone.
_EASTERN_SUMMER = timezone(timedelta(hours=11))
_ADVICE = "write it as DD/MM/YYYY or YYYY-MM-DD"


class MonthFirst(ValueError):
    """The date makes sense only with the month first."""


class Dates:
    """Reads one file's dates. 4/3/2026 shows no order, so the other dates must vouch for it."""

    def __init__(self) -> None:
        self._day_first = 0
        self._month_first = 0
        self._example = ""

    def read(self, text: str, line: int) -> date:
        try:
            day, shows_day_first = _read(text)
        except MonthFirst:
            self._month_first += 1
            self._example = self._example or f"line {line}: {text!r}"
            raise
        self._day_first += shows_day_first
        return day

    def check_order(self, source: Source) -> None:
        """A few slips among many sound dates spoil only their own rows."""
        if self._month_first * 10 > self._day_first:
            raise AriError(
                f"{source}, {self._example} has the month first, so other dates may be misread. "
                "Write the dates as DD/MM/YYYY or YYYY-MM-DD."
            )


@lru_cache(maxsize=16_384)
def _read(text: str) -> tuple[date, bool]:
    text = text.lower().lstrip("'")
    if serial := _SERIAL.fullmatch(text):
        return _EXCEL_EPOCH + timedelta(days=int(serial[1])), False
    match _parts(text):
        case [year, month, day] if len(year) == 4 and year.isdigit():
            return _date(year, month, day), False
        case [day, month, year] if month in _MONTHS:
            return _date(year, month, day), False
        case [month, day, year] if month in _MONTHS:
            return _date(year, month, day), False
        case [day, month, year] if day.isdigit() and month.isdigit():
            if 0 < int(day) <= 12 < int(month) <= 31:
                raise MonthFirst(f"has the month first; {_ADVICE}")
            return _date(year, month, day), int(day) > 12
    raise ValueError(f"is not a date; {_ADVICE}")


def _parts(text: str) -> list[str]:
    if utc := _IN_UTC.fullmatch(text):
        text = str(datetime.fromisoformat(f"{utc[1]}+00:00").astimezone(_EASTERN_SUMMER).date())
    text = _TIME.sub("", _WEEKDAY.sub("", text))
    if compact := re.fullmatch(r"((?:19|20)\d\d)(\d\d)(\d\d)", text):
        return list(compact.groups())
    return re.findall(r"\d+|[a-z]+", re.sub(r"(?<=\d)(st|nd|rd|th)( of)?\b", "", text))


def _date(year: str, month: str, day: str) -> date:
    if re.fullmatch(r"\d\d", year):  # The POSIX rule, which needs no clock.
        year = ("20" if year < "69" else "19") + year
    try:
        found = date(int(year), _MONTHS.get(month) or int(month), int(day))
    except (ValueError, OverflowError):
        raise ValueError(f"is not a date; {_ADVICE}") from None
    # 1900 is where a spreadsheet puts a blank or a small number.
    if not 1901 <= found.year <= 2099:
        raise ValueError("is not between 1901 and 2099")
    return found
