"""Reads a file to its end before anything is stored, so that one that fails loads nothing.

Rows wait in a temporary database, which brings those of one number together in bounded memory.
"""

import sqlite3
from collections.abc import Callable, Iterator, Mapping
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path

import msgspec

from ari_common.errors import AriError
from ari_common.model.permits.records import Permit
from ari_permits.columns import merged
from ari_permits.files.reading import PermitTable, layout
from ari_permits.portals.values import DATES
from ari_sources.files import open_table
from ari_sources.files.reading import BadRow
from ari_sources.files.report import FileReport, Remarks

_ROWS_BETWEEN_UPDATES = 10_000
_MOST_ROWS_A_PERMIT = 1000
_MOST_BYTES_A_PERMIT = 500_000  # With the others of its event, it must fit the log.
_ONE_VALUE_ONLY = ("address", "parcel", "status", *DATES)
_decode = msgspec.json.Decoder(Permit).decode


class Staged:
    """`rows` counts those that were read, `skipped` included."""

    file: FileReport
    notes: Remarks

    def __init__(self) -> None:
        self.rows = 0
        self.skipped = Remarks()
        self._database = sqlite3.connect("")
        self._database.execute("create table rows (number text, line int, permit blob)")

    def close(self) -> None:
        self._database.close()

    def read(
        self,
        path: Path,
        columns: Mapping[str, str] = {},
        encoding: str = "utf-8-sig",
        progress: Callable[[int], None] = lambda _: None,
    ) -> None:
        table = PermitTable(open_table(path, layout(columns), encoding, prose=True))
        try:
            self._database.executemany(
                "insert into rows values (?, ?, ?)", self._sound(table, progress)
            )
            self._database.execute("create index by_number on rows (number, line)")
        except sqlite3.OperationalError as error:
            raise AriError(f"Cannot sort {path}: {error}. TMPDIR names the folder.") from None
        self.file, self.notes = table.report, table.notes
        # A search that found nothing is saved as a header alone.
        if self.rows and self.rows == self.skipped.count:
            causes = "".join(f"\n  {cause}" for cause in self.skipped.first[:5])
            raise AriError(
                f"{path} has no row that can be used, so nothing was loaded.{causes}\n"
                "If the numbers are in another column, name it with --column number=HEADER."
            )

    def permits(self) -> Iterator[Permit]:
        """One for each number. It adds to `skipped` and `notes`, so call it once."""
        found = self._database.execute("select * from rows order by number, line")
        for number, group in groupby(found, itemgetter(0)):
            rows = [(line, _decode(row)) for _, line, row in islice(group, _MOST_ROWS_A_PERMIT)]
            for _, line, _ in group:
                self.skipped.add(f"line {line}: {number} has over {_MOST_ROWS_A_PERMIT:,} rows")
            permit = merged([row for _, row in rows])
            if len(msgspec.json.encode(permit)) > _MOST_BYTES_A_PERMIT:
                for line, _ in rows:
                    self.skipped.add(f"line {line}: {number} has too much text to store")
                continue
            for line, row in rows[1:]:
                if parts := _differences(row, permit):
                    self.notes.add(f"line {line}: {number} keeps the {parts} of an earlier row")
            yield permit

    def _sound(
        self, table: PermitTable, progress: Callable[[int], None]
    ) -> Iterator[tuple[str, int, bytes]]:
        for row in table.rows():
            self.rows += 1
            if self.rows % _ROWS_BETWEEN_UPDATES == 0:
                progress(self.rows)
            if isinstance(row, BadRow):
                self.skipped.add(f"line {row.line}: {row.reason}")
            else:
                line, permit = row
                yield permit.number, line, msgspec.json.encode(permit)


def _differences(row: Permit, permit: Permit) -> str:
    return " and ".join(
        part for part in _ONE_VALUE_ONLY if getattr(row, part) not in (None, getattr(permit, part))
    )
