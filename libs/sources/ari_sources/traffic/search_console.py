"""Reads Search Console's table of pages."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from ari_common.errors import AriError
from ari_sources import files
from ari_sources.files.header import column_key
from ari_sources.files.limits import MAX_HELD_BYTES
from ari_sources.files.members import Member, Wanted, members
from ari_sources.files.reading import PageVisits

COLUMNS: files.Columns = {
    "page": ["Top pages", "Page", "Pages", "URL", "Landing page", "Address"],
    "clicks": ["Clicks", "URL clicks"],
    "impressions": ["Impressions"],
}
_TABLES = Wanted(re.compile(r".*\.csv", re.IGNORECASE), "CSV file", MAX_HELD_BYTES)
# By the number of columns: a comparison has each of the four metrics twice.
_IMPRESSIONS_AT = {5: 2, 9: 3}
_EARLIER = re.compile("previous|sameperiod")
_URL = re.compile('"?https?://')
_MOST_VISITS = 10**12
_PATH = re.compile(
    r"(?:^|/)(agents|agencies|suburbs)/([^/?#.]+)(?:\.html|/index\.html)?/?(?:[?#]|$)"
)


def read_traffic(file: Path, encoding: str = "utf-8-sig") -> list[PageVisits]:
    if _is_zip_of_tables(file):
        source, rows = _pages_in_zip(file, encoding)
    else:
        source, rows = str(file), files.read_rows(file, COLUMNS, ["page"], encoding)
    return [_line(source, row) for row in rows]


def _is_zip_of_tables(file: Path) -> bool:
    """A workbook is a zip too."""
    with suppress(OSError, zipfile.BadZipFile):
        if file.is_file():
            with zipfile.ZipFile(file) as archive:
                return {"[Content_Types].xml", "mimetype"}.isdisjoint(archive.namelist())
    return file.suffix.lower() == ".zip"


def _pages_in_zip(file: Path, encoding: str) -> tuple[str, Iterator[files.Row]]:
    texts = {member.label: _text_of(member, encoding) for member in members(file, _TABLES)}
    named = {label: COLUMNS for label in texts if label.lower().endswith("/pages.csv")}
    found = named or {
        label: columns for label, text in texts.items() if (columns := _columns_by_position(text))
    }
    if len(found) != 1:
        raise AriError(
            f"{file} holds {'several tables' if found else 'no table'} of pages. "
            "Unpack it, and import the Pages.csv of a Performance report."
        )
    [(label, columns)] = found.items()
    return label, files.rows_in(texts[label], label, columns, ["page"])


def _text_of(member: Member, encoding: str) -> str:
    try:
        with member.open() as file:
            return file.read().decode(encoding)
    except (UnicodeError, LookupError):
        raise AriError(f"{member.label} is not {encoding} text. Check --encoding.") from None


def _columns_by_position(text: str) -> files.Columns | None:
    """For an account in another language, where the table of pages is the one that has URLs."""
    header, *rows = [line for line in text.splitlines() if line] or [""]
    headings = header.split(",")
    if len(headings) not in _IMPRESSIONS_AT or not rows or not all(map(_URL.match, rows)):
        return None
    positions = {"page": 0, "clicks": 1, "impressions": _IMPRESSIONS_AT[len(headings)]}
    return {field: [headings[position]] for field, position in positions.items()}


def _line(source: str, row: files.Row) -> PageVisits:
    where = f"{source}, line {row.line}"
    if row.overflows:
        raise AriError(f"{where}: there are more values than columns.")
    if (clicks := _latest(row, "clicks")) is None:
        raise AriError(f'{source} has no column headed Clicks, or like "Last 28 days Clicks".')
    found = _PATH.search(unquote(row["page"]).lower())
    return PageVisits(
        path=f"{found[1]}/{found[2]}" if found else None,
        clicks=_count(where, "clicks", clicks),
        impressions=_count(where, "impressions", _latest(row, "impressions")),
    )


def _latest(row: files.Row, metric: str) -> str | None:
    """A comparison has a column for each period, the recent one first. None if there is none."""
    if row.cells[metric]:
        return row[metric]
    periods = [heading for heading in row.others if column_key(heading).endswith(metric)]
    recent = [heading for heading in periods if not _EARLIER.match(column_key(heading))]
    return row.others[recent[0]] if recent else None


def _count(where: str, metric: str, text: str | None) -> int:
    try:
        number = files.read_number(text or "0")
        if number % 1 or not 0 <= number <= _MOST_VISITS:
            raise ValueError("is not a count; write a whole number")
    except ValueError as problem:
        raise AriError(f"{where}: {metric} {text!r} {problem}.") from None
    return int(number)
