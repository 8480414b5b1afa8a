"""Reads each file to its end before anything is stored, so that one that fails loads nothing."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

from ari_common.errors import AriError
from ari_processor.importing.report import Refused, Report
from ari_processor.importing.request import Request
from ari_processor.importing.samples import sample_of
from ari_processor.importing.spool import Span, Spool
from ari_sources.files.members import files_in
from ari_sources.files.reading import (
    BadRow,
    FileReader,
    LeftOut,
    ListingUpdates,
    PermitRows,
    Reading,
    Row,
    Sales,
    Sound,
    SuburbList,
)
from ari_sources.files.report import SAMPLE_ROWS, FileReport, Remarks
from ari_sources.files.side_by_side import read_ahead

R = TypeVar("R", bound=Sound)
Progress = Callable[[int], None]

_ROWS_BETWEEN_UPDATES = 10_000


class Where(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"


@dataclass
class Part:
    """One file. `rows` counts them all. Kinds that come in millions wait in the `spool`."""

    path: Path
    name: str
    digest: str
    spool: Spool
    rows: int = 0
    sound: list[Sound] = field(default_factory=list)
    spooled: dict[type, list[Span]] = field(default_factory=dict)
    bad: list[BadRow] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    notes: Remarks = field(default_factory=Remarks)
    sample: list[object] = field(default_factory=list)

    def add(self, row: Row) -> None:
        self.rows += _rows_in(row)
        for note in _notes_on(row, self.name):
            self.notes.add(note)
        if isinstance(row, BadRow):
            self.bad.append(row)
        elif isinstance(row, LeftOut):
            self.left_out.append(row)
        else:
            if len(self.sample) < SAMPLE_ROWS:
                self.sample += sample_of(row)
            if isinstance(row, PermitRows):
                self.spooled.setdefault(type(row), []).append(self.spool.add(row))
            else:
                self.sound.append(row)

    @property
    def problems(self) -> Iterator[str]:
        return (f"{Where(row.file or self.name, row.line)}: {row.reason}" for row in self.bad)


class Staged:
    """A file that cannot be read is passed over, and is in the report's `refused`."""

    def __init__(self, reader: FileReader, request: Request) -> None:
        self.reader, self.request, self.credit = reader, request, reader.credit
        self.label = request.source or request.county or reader.source
        self.report = Report(source=self.label, kind=request.kind, dry_run=request.dry_run)
        self.parts: list[Part] = []
        self._spool = Spool()
        self.refused_digests: list[str] = []

    def read(self, paths: Sequence[Path], progress: Progress = lambda _: None) -> None:
        files = [file for given in paths for file in files_in(given, self.reader.suffixes)]
        # Before any is read, so that a file that changes meanwhile is seen to have changed.
        parts = [Part(*file, self.request.digest_of(file[0]), self._spool) for file in files]
        # Only a feed comes in many small files.
        ahead = [part.path for part in parts if self.reader.is_feed]
        with read_ahead(self.reader.read, ahead, self.request.reading) as read:
            for part in parts:
                try:
                    self._read(part, read(part.path, self.request.reading), progress)
                except AriError as error:
                    self.refuse(part.path, part.digest, str(error))

    def refuse(self, path: Path, digest: str, cause: str) -> None:
        self.report.refused.append(Refused(str(path), cause))
        self.refused_digests.append(digest)

    def require_some(self) -> None:
        if self.report.refused and not self.parts:
            raise AriError("\n".join(file.cause for file in self.report.refused))

    def each(self, kind: type[R]) -> Iterator[tuple[str, R]]:
        """The sound rows of a kind, each with the name of its file."""
        for part in self.parts:
            yield from ((part.name, row) for row in part.sound if isinstance(row, kind))
            for span in part.spooled.get(kind, ()):
                yield part.name, self._spool.read(span, kind)

    def drop_rows(self) -> None:
        for part in self.parts:
            part.sound, part.spooled = [], {}

    def _read(self, part: Part, reading: Reading, progress: Progress) -> None:
        shown = 0
        if self.parts and reading.credit and reading.credit != self.credit:
            raise AriError(
                f"{part.path} needs another credit than the files before it. Import it alone."
            )
        for row in reading.rows:
            part.add(row)
            if part.rows - shown >= _ROWS_BETWEEN_UPDATES:
                progress(self.report.rows + (shown := part.rows))
        may_be_empty = self.reader.may_be_empty and not (part.rows or self.request.replace)
        if part.rows == len(part.bad) and not may_be_empty:
            causes = "".join(f"\n  {cause}" for cause in [*part.problems][-5:])
            raise AriError(
                f"{part.path} has no row that can be used, so it was not loaded.{causes}"
            )
        self._keep(part, reading)

    def _keep(self, part: Part, reading: Reading) -> None:
        report, self.credit = self.report, reading.credit or self.credit
        self.parts.append(part)
        report.source = self.request.source or reading.source or report.source
        report.files.append(FileReport(str(part.path), reading.columns, reading.unread))
        report.rows += part.rows
        report.sample = (report.sample + part.sample)[:SAMPLE_ROWS]
        report.notes.extend(part.notes)
        for problem in part.problems:
            report.skipped.add(problem)
        for row in part.left_out:
            report.left_out[row.reason] = report.left_out.get(row.reason, 0) + 1


def _rows_in(row: Row) -> int:
    match row:
        case Sales():
            return row.rows.height
        case ListingUpdates():
            return len(row.rows)
        case PermitRows():
            return row.rows
        case SuburbList():
            return len(row.suburbs) + row.repeats + row.unwanted
    return 1


def _notes_on(row: Row, file: str) -> Iterator[str]:
    if isinstance(row, Sales):
        for line, notes in row.rows.select("line", "notes").drop_nulls().iter_rows():
            yield from (f"{Where(file, line)}: {note}" for note in notes.split("\n"))
    elif isinstance(row, ListingUpdates):
        yield from (f"{Where(member or file, line)}: {note}" for member, line, note in row.notes)
    elif isinstance(row, PermitRows):
        yield from (f"{file}{', ' if n.startswith('line ') else ': '}{n}" for n in row.notes)
    elif notes := getattr(row, "notes", ()):
        where = Where(getattr(row, "file", None) or file, getattr(row, "line", 0))
        yield from (f"{where}: {note}" for note in notes)
