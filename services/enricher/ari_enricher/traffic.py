"""Reads Search Console's table of pages. Only ids are kept, since an agent's URL names them."""

import re
from collections import Counter
from datetime import datetime
from pathlib import Path
from urllib.parse import unquote

from msgspec import Struct

from ari_common import tabular
from ari_common.errors import AriError
from ari_common.model.events.content import TrafficImported, Visits
from ari_common.runtime.database import Connection
from ari_enricher.survey import SQL

COLUMNS = {
    "page": ["Top pages", "Page", "Pages", "URL", "Landing page", "Address"],
    "clicks": ["Clicks", "URL clicks"],
    "impressions": ["Impressions"],
}
_PAGES_AN_EVENT = 5000
_MOST_VISITS = 10**12
_PATH = re.compile(
    r"(?:^|/)(agents|agencies|suburbs)/([^/?#.]+)(?:\.html|/index\.html)?/?(?:[?#]|$)"
)


class Line(Struct, frozen=True):
    path: str | None
    clicks: int
    impressions: int


def read_traffic(file: Path, encoding: str = "utf-8-sig") -> list[Line]:
    lines = []
    for row in tabular.read_rows(file, COLUMNS, ("page", "clicks"), encoding):
        if row.overflows:
            raise AriError(f"{file}, line {row.line}: there are more values than columns.")
        found = _PATH.search(unquote(row["page"]).lower())
        path = f"{found[1]}/{found[2]}" if found else None
        lines.append(Line(path, _count(file, row, "clicks"), _count(file, row, "impressions")))
    return lines


async def pages_by_path(connection: Connection) -> dict[str, str]:
    """Old addresses too, which Search Console goes on reporting after a rename."""
    return dict(map(tuple, await connection.fetch(SQL["slugs"])))


def visits(lines: list[Line], pages: dict[str, str]) -> list[Visits]:
    clicks, impressions = Counter[str](), Counter[str]()
    for line in lines:
        if page := pages.get(line.path or ""):
            clicks[page] += line.clicks
            impressions[page] += line.impressions
    return [Visits(page, clicks[page], impressions[page]) for page in sorted(clicks)]


def events(found: list[Visits], now: datetime) -> list[TrafficImported]:
    return [
        TrafficImported(at=now, pages=found[start : start + _PAGES_AN_EVENT])
        for start in range(0, len(found), _PAGES_AN_EVENT)
    ]


def _count(file: Path, row: tabular.Row, column: str) -> int:
    try:
        number = tabular.read_number(row[column] or "0")
        if number % 1 or not 0 <= number <= _MOST_VISITS:
            raise ValueError("is not a count; write a whole number")
    except ValueError as problem:
        raise AriError(f"{file}, line {row.line}: {column} {row[column]!r} {problem}.") from None
    return int(number)
