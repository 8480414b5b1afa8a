"""Dates as people write them, and the signs of a file that has day and month the other way."""

import re
from datetime import UTC, date, datetime, timedelta, timezone
from functools import lru_cache

from msgspec import Struct

from ari_common.errors import AriError
from ari_sources.files.header import Source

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
# As ArcGIS writes them. Fewer digits could be seconds, and twelve from 19 or 20 a date and a time.
_UNIX_MILLISECONDS = re.compile(r"\d{10}000|(?!19|20)\d{9}000|1\d{12}")


class DateStyle(Struct, frozen=True):
    """A two-digit year up to `last_short_year` is in this century, which needs no clock.

    Midnight anywhere in the country falls on the same date in `zone`.
    """

    month_first: bool
    last_short_year: int
    zone: timezone

    @property
    def forms(self) -> str:
        return f"{'MM/DD' if self.month_first else 'DD/MM'}/YYYY or YYYY-MM-DD"

    @property
    def wrong_order(self) -> str:
        return f"has the {'day' if self.month_first else 'month'} first"


AUSTRALIAN = DateStyle(month_first=False, last_short_year=68, zone=timezone(timedelta(hours=11)))
AMERICAN = DateStyle(month_first=True, last_short_year=49, zone=UTC)


class WrongOrder(ValueError):
    """The date makes sense only with its day and month the other way round."""


class Dates:
    """Reads one file's dates. 4/3/2026 shows no order, so the other dates must vouch for it."""

    def __init__(self, style: DateStyle = AUSTRALIAN) -> None:
        self._style = style
        self._in_order = 0
        self._out_of_order = 0
        self._example = ""
        self._ambiguous = ""

    def read(self, text: str, line: int, rows: int = 1) -> date:
        """`line` is the first of the `rows` that have this text."""
        try:
            day, shows_order = _read(text, self._style)
        except WrongOrder:
            self._out_of_order += rows
            self._example = self._example or f"line {line}: {text!r}"
            raise
        self._in_order += rows * bool(shows_order)
        if shows_order is False and not self._ambiguous:
            self._ambiguous = f"line {line}: {text!r} is read as {day.day} {day:%B %Y}"
        return day

    def check_order(self, source: Source) -> None:
        """A few slips among many sound dates spoil only their own rows."""
        if self._out_of_order * 10 > self._in_order:
            raise AriError(
                f"{source}, {self._example} {self._style.wrong_order}, so other dates may be "
                f"misread. Write the dates as {self._style.forms}."
            )

    @property
    def assumption(self) -> str | None:
        """How a date was read that nothing in the file vouches for."""
        if self._ambiguous and not self._in_order:
            return f"{self._ambiguous}, though no date in the file shows which part is the month"
        return None


@lru_cache(maxsize=16_384)
def _read(text: str, style: DateStyle) -> tuple[date, bool | None]:
    """With whether it shows the order of day and month, or None if the order does not matter."""
    text = text.lower().lstrip("'")
    if serial := _SERIAL.fullmatch(text):
        return _EXCEL_EPOCH + timedelta(days=int(serial[1])), None
    match _parts(text, style.zone):
        case [year, month, day] if len(year) == 4 and year.isdigit():
            return _date(year, month, day, style), None
        case [day, month, year] if month in _MONTHS:
            return _date(year, month, day, style), None
        case [month, day, year] if month in _MONTHS:
            return _date(year, month, day, style), None
        case [first, second, year] if first.isdigit() and second.isdigit():
            month, day = (first, second) if style.month_first else (second, first)
            if 0 < int(day) <= 12 < int(month) <= 31:
                raise WrongOrder(f"{style.wrong_order}; write it as {style.forms}")
            return _date(year, month, day, style), None if day == month else int(day) > 12
    raise ValueError(f"is not a date; write it as {style.forms}")


def _parts(text: str, zone: timezone) -> list[str]:
    if utc := _IN_UTC.fullmatch(text):
        text = str(datetime.fromisoformat(f"{utc[1]}+00:00").astimezone(zone).date())
    elif _UNIX_MILLISECONDS.fullmatch(text):
        text = str(datetime.fromtimestamp(int(text) // 1000, zone).date())
    text = _TIME.sub("", _WEEKDAY.sub("", text))
    if compact := re.fullmatch(r"((?:19|20)\d\d)(\d\d)(\d\d)", text):
        return list(compact.groups())
    return re.findall(r"\d+|[a-z]+", re.sub(r"(?<=\d)(st|nd|rd|th)( of)?\b", "", text))


def _date(year: str, month: str, day: str, style: DateStyle) -> date:
    if re.fullmatch(r"\d\d", year):
        year = ("20" if int(year) <= style.last_short_year else "19") + year
    try:
        found = date(int(year), _MONTHS.get(month) or int(month), int(day))
    except (ValueError, OverflowError):
        raise ValueError(f"is not a date; write it as {style.forms}") from None
    # 1900 is where a spreadsheet puts a blank or a small number.
    if not 1901 <= found.year <= 2099:
        raise ValueError("is not between 1901 and 2099")
    return found
