"""A layer's times: the zone that it declares, the day that a value means, and a day's literals."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo

from msgspec import Struct, field

from ari_permits.portals.values import is_zone

# Midnight anywhere in the fifty states is the same day there.
DEFAULT_ZONE = "America/New_York"
# Such times are a clock's, and go out and come back unchanged, as if they were in UTC.
UNKNOWN = "unknown"

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_WINDOWS_ZONES = {
    "Central Standard Time": "America/Chicago",
    "Mountain Standard Time": "America/Denver",
    "US Mountain Standard Time": "America/Phoenix",
    "Pacific Standard Time": "America/Los_Angeles",
    "Alaskan Standard Time": "America/Anchorage",
    "Hawaiian Standard Time": "Pacific/Honolulu",
}


class Reference(Struct):
    windows: str | None = field(name="timeZone", default=None)
    iana: str | None = field(name="timeZoneIANA", default=None)
    has_daylight_saving: bool | None = field(name="respectsDaylightSaving", default=None)

    @property
    def zone(self) -> str | None:
        """An IANA name, an offset that holds all year, `UNKNOWN`, or None for UTC."""
        declared = self.windows or self.iana or "UTC"
        if declared.endswith(("UTC", "Universal Time")):
            return None
        if declared.casefold() == UNKNOWN:
            return UNKNOWN
        iana = self.iana if self.iana and is_zone(self.iana) else None
        name = iana or _WINDOWS_ZONES.get(declared, DEFAULT_ZONE)
        return _standard_offset(name) if self.has_daylight_saving is False else name


def clock_of(zone: str | None) -> tzinfo:
    if zone is None or zone == UNKNOWN:
        return UTC
    if zone[0] in "+-":
        return datetime.strptime(zone, "%z").tzinfo or UTC
    return ZoneInfo(zone)


def day_of(value: object, county: tzinfo) -> date | None:
    """Many layers store a day as its midnight in UTC, whatever zone they declare.

    A time with an offset of its own is local already.
    """
    try:
        if isinstance(value, int | float):
            instant = _EPOCH + timedelta(milliseconds=value)
        else:
            instant = datetime.fromisoformat(str(value))
        is_in_utc = instant.utcoffset() == timedelta(0) and instant.time() != time()
        return (instant.astimezone(county) if is_in_utc else instant).date()
    except (OverflowError, ValueError):
        return None


def literal(instant: datetime, read_in: tzinfo | None) -> str:
    """Without a zone to be read in, it states its offset."""
    offset = "" if read_in else " +00:00"
    return f"TIMESTAMP '{instant.astimezone(read_in or UTC):%Y-%m-%d %H:%M:%S}{offset}'"


def _standard_offset(name: str) -> str:
    seasons = (datetime(2026, month, 1, tzinfo=ZoneInfo(name)) for month in (1, 7))
    return f"{min(seasons, key=lambda season: season.utcoffset() or timedelta(0)):%z}"
