"""Reads files to their end before anything is stored, so that one that fails loads nothing.

Listings wait in a temporary database, since millions would not fit in memory.
"""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import NamedTuple

import msgspec

from ari_common.errors import AriError
from ari_common.model.reading import BadRow, Entry, FileReader, Party, ReadOptions
from ari_common.runtime.database import named_sql
from ari_processor.importing.identity import listing_key
from ari_processor.importing.report import SAMPLE_ROWS, FileReport, Report

SQL = named_sql(__package__, "staging.sql")

_COUNTED = ("sold", "live")
_ROWS_BETWEEN_UPDATES = 10_000
_encode = msgspec.json.Encoder().encode


class Where(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"


@dataclass(slots=True)
class Variant:
    """One way in which rows give an agency or an agent. `agency` is the number of an agent's."""

    number: int
    encoded: bytes
    first_seen: Where
    agency: int | None
    rows: int = 0

    @property
    def party(self) -> Party:
        return msgspec.json.decode(self.encoded, type=Party)


class Staged:
    """`places` counts the rows of each suburb's name, state and postcode."""

    def __init__(self, reader: FileReader, source: str) -> None:
        self.reader = reader
        self.report = Report(source=source)
        self.places: Counter[tuple[str, str, str | None]] = Counter()
        self.sales_by_day: Counter[date] = Counter()
        self.database = sqlite3.connect("", check_same_thread=False)
        self.database.executescript(SQL["create"])
        self._variants: dict[tuple[int | None, bytes], Variant] = {}

    @property
    def variants(self) -> list[Variant]:
        """An agency's comes before those of its agents."""
        return list(self._variants.values())

    def close(self) -> None:
        self.database.close()

    def read(
        self, paths: Sequence[Path], options: ReadOptions, progress: Callable[[int], None]
    ) -> None:
        report = self.report
        for path in paths:
            reading, usable = self.reader.read(path, options), report.rows - report.skipped.count
            report.files.append(FileReport(str(path), reading.columns, reading.unread))
            self.database.executemany(
                SQL["stage"], self._listings(path.name, reading.rows, progress)
            )
            if report.rows - report.skipped.count == usable:
                causes = "".join(f"\n  {cause}" for cause in report.skipped.first[-5:])
                raise AriError(
                    f"{path} has no row that can be used, so nothing was loaded.{causes}"
                )

    def _listings(
        self, file: str, rows: Iterator[Entry | BadRow], progress: Callable[[int], None]
    ) -> Iterator[tuple[object, ...]]:
        report = self.report
        for row in rows:
            report.rows += 1
            if report.rows % _ROWS_BETWEEN_UPDATES == 0:
                progress(report.rows)
            where = Where(file, row.line)
            if isinstance(row, BadRow):
                report.skipped.add(f"{where}: {row.reason}")
                continue
            for note in row.notes:
                report.notes.add(f"{where}: {note}")
            if len(report.sample) < SAMPLE_ROWS:
                report.sample.append(row)
            if staged := self._add(row, where):
                yield staged

    def _add(self, entry: Entry, where: Where) -> tuple[object, ...] | None:
        """A listing that did not sell brings nobody a page. It only takes back a known sale."""
        listing = entry.listing
        id = listing and listing_key(self.report.source, listing, entry.agency)
        if listing and listing.status not in _COUNTED:
            self.report.not_sales += 1
            return id, None, None, None, None, None
        agency = self._number(entry.agency, None, where)
        agents = [self._number(agent, agency, where) for agent in entry.agents]
        if listing is None:
            return None
        if listing.suburb and listing.state:
            self.places[listing.suburb, listing.state, listing.postcode] += 1
        return id, agency, _encode(agents), _encode(listing), *where

    def _number(self, party: Party, agency: int | None, where: Where) -> int:
        key = agency, _encode(party)
        if (variant := self._variants.get(key)) is None:
            variant = self._variants[key] = Variant(len(self._variants), key[1], where, agency)
        variant.rows += 1
        return variant.number
