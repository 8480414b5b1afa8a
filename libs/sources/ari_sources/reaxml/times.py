"""Dates and times as feeds write them."""

import re
from datetime import datetime, timedelta, timezone

# Feeds give no zone, and only the order of one office's times matters. A zone with no summer
# time keeps that order.
_EASTERN = timezone(timedelta(hours=10))
_TIME = re.compile(
    r"""(?P<year>\d{4}) [-/]? (?P<month>\d\d?) [-/]? (?P<day>\d\d?)
    (?:[-T ] (?P<hour>\d\d?) :? (?P<minute>\d\d) (?::?(?P<second>\d\d)(?:\.\d+)?)?
       [ ]?(?P<half>[AP]M)? (?P<zone>Z|[-+]\d\d:?\d\d)?)?""",
    re.VERBOSE | re.ASCII,
)
_NOT_A_DATE = "is not a date; write it as YYYY-MM-DD-hh:mm:ss"


def read_time(text: str) -> datetime | None:
    """None for the zeros that a database gives when it has no date."""
    if text.startswith("0000"):
        return None
    match = _TIME.fullmatch(text.upper())
    if not match or not 1901 <= int(match["year"]) <= 2099:
        raise ValueError(_NOT_A_DATE)
    year, month, day, hour, minute, second = map(int, match.groups("0")[:6])
    if match["half"] and 1 <= hour <= 12:
        hour = hour % 12 + 12 * (match["half"] == "PM")
    try:
        zone = datetime.strptime(match["zone"], "%z").tzinfo if match["zone"] else _EASTERN
        return datetime(year, month, day, hour, minute, second, tzinfo=zone)
    except ValueError:
        raise ValueError(_NOT_A_DATE) from None


def read_day(text: str) -> str | None:
    time = read_time(text)
    if time and not time.utcoffset():  # In UTC, an Australian morning is the day before.
        time = time.astimezone(_EASTERN)
    return time.date().isoformat() if time else None
