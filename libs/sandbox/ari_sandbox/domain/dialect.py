"""How Domain writes things down: gaps, dates and access levels."""

from datetime import UTC, date, datetime, timedelta
from zlib import crc32

from ari_sandbox.domain.options import AccessLevel
from ari_sandbox.replies import Json

SITE = "https://www.example.com"

# Days to go back, and the time. One in Z is UTC, where a Sydney morning is the day before.
_TIMES_OF_DAY = ((1, "T22:22:28.063Z"), (0, "T08:04:33"), (0, "T11:50:07.18"), (0, ""))


def for_level(
    level: AccessLevel, basic: Json, detailed: Json | None = None, full: Json | None = None
) -> Json:
    """The fields that an access level may see."""
    above_basic = detailed if level != "basic" else None
    above_detailed = full if level == "full" else None
    return basic | (above_basic or {}) | (above_detailed or {})


def with_gaps(owner: int, fields: Json) -> Json:
    """Spell each missing text as absent, empty or null: steadily for one owner and field."""
    spelt = {}
    for name, value in fields.items():
        if value is not None:
            spelt[name] = value
        elif (roll := crc32(f"{owner}{name}".encode()) % 5) < 2:
            spelt[name] = None if roll else ""
    return spelt


def present(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def loose_date(owner: int, day: date) -> str:
    back, time = _TIMES_OF_DAY[owner % len(_TIMES_OF_DAY)]
    return f"{day - timedelta(days=back)}{time}"


def instant(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
