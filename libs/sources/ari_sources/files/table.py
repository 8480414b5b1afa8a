"""The rows below a header, with their cells tidied and named, whatever the file's format."""

from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from pathlib import Path

from msgspec import Struct, structs

from ari_common.errors import AriError
from ari_sources.files import delimited, limits, workbook
from ari_sources.files.header import Columns, Header, Layout, Record, Source, column_key

NO_VALUE = {"-", "--", "\N{EN DASH}", "\N{EM DASH}", "n/a", "#n/a", "na", "nan", "null", "none"}
_ALSO_NAMES = {"Na", "Nan"}


class Row(Struct, frozen=True):
    """One row. `others` are the columns that nobody asked for, by their headings.

    `overflows` means that its values may have slipped into the wrong columns.
    """

    line: int
    cells: dict[str, list[str]]
    overflows: bool
    others: dict[str, str]

    def __getitem__(self, field: str) -> str:
        """The value in the field's best-named column; empty if there is none."""
        return self.cells[field][0] if self.cells[field] else ""


class Table(Struct, frozen=True):
    """A file whose header has been found. Each pass over its rows reads it afresh."""

    source: Source
    header: Header
    records: Callable[[], Iterator[Record]]
    other_sheets: list[str] = []

    @property
    def columns(self) -> dict[str, str]:
        """The heading that fills each field."""
        return {field: self.header.headings[i] for field, i in self.best.items()}

    @property
    def unread_columns(self) -> dict[int, str]:
        read = self.best.values()
        return {i: name for i, name in enumerate(self.header.headings) if name and i not in read}

    @property
    def unread(self) -> list[str]:
        return [*self.unread_columns.values(), *(f"the sheet {x}" for x in self.other_sheets)]

    def also_reading(self, columns: Mapping[str, int]) -> "Table":
        positions = self.header.positions | {field: [i] for field, i in columns.items()}
        return structs.replace(self, header=structs.replace(self.header, positions=positions))

    def rows(self) -> Iterator[Row]:
        """Every cell of every row. A broken file fails before the first is given."""
        deque(self._filled(), maxlen=0)
        positions, headings = self.header.positions, self.header.headings
        asked_for = {i for found in positions.values() for i in found}
        unasked = [(i, name) for i, name in enumerate(headings) if name and i not in asked_for]
        for line, cells, overflows in self.padded():
            cells = _cleaned(cells)
            fields = {field: [cells[i] for i in found] for field, found in positions.items()}
            yield Row(line, fields, overflows, {name: cells[i] for i, name in unasked})

    def cells(self) -> Iterator[tuple[int, list[str], bool, bool]]:
        """Each row's line, its cells, whether it overflows, and whether a cell seems to hold rows.

        Only a table that was opened for `prose` gets as far as such a cell.
        """
        header = self.header
        for line, cells, overflows in self.padded():
            holds_rows = bool(header.delimiter) and delimited.holds_rows(cells, header)
            yield line, _cleaned(cells), overflows, holds_rows

    @property
    def best(self) -> dict[str, int]:
        """The position of the column that fills each field."""
        return {field: found[0] for field, found in self.header.positions.items() if found}

    def padded(self) -> Iterator[tuple[int, list[str], bool]]:
        """Each row's line, a cell as written for every heading, and whether it overflows."""
        named, width = len(self.header.names), self._width()
        for line, cells in self._filled():
            if len(cells) == named:
                yield line, cells, False
            elif not self.header.delimiter:  # A workbook's cells cannot slip.
                yield line, cells + [""] * (named - len(cells)), False
            else:
                overflows = len(cells) > width or any(map(clean, cells[named:]))
                yield line, cells + [""] * (named - len(cells)), overflows

    def _width(self) -> int:
        """Some programs end every row with a delimiter. On only some rows, a value has split."""
        named, narrowest = len(self.header.names), 0
        for _, cells in self._filled() if self.header.delimiter else ():
            narrowest = min(narrowest or len(cells), len(cells))
            if narrowest <= named:
                break
        return max(named, narrowest)

    def _filled(self) -> Iterator[Record]:
        """Without blank rows and repeats of the header."""
        suspect = {"", *self.header.names, *map(column_key, NO_VALUE)}
        main = self.header.main_column
        for line, cells in self.records():
            # One cell clears nearly every row, at a fraction of the cost of looking at them all.
            is_data = main < len(cells) and column_key(cells[main]) not in suspect
            if is_data or (any(map(clean, cells)) and not self._repeats_header(line, cells)):
                yield line, cells

    def _repeats_header(self, line: int, cells: list[str]) -> bool:
        keys, names = [column_key(cell) for cell in cells], self.header.names
        if all(key == name for key, name in zip(keys, names, strict=False)):
            return True
        if len(set(keys) & set(names) - {""}) > max(1, len(names) // 2):
            raise AriError(
                f"{self.source}, line {line}: a second header has other columns than the first. "
                "Save each table as a file of its own."
            )
        return False


def open_table(
    path: Path,
    layout: Layout,
    encoding: str = "utf-8-sig",
    max_bytes: int | None = None,
    *,
    prose: bool = False,
) -> Table:
    """Raises AriError if the file is too large, is no table, or lacks a required column.

    With `prose`, a cell may hold line breaks and many delimiters without spoiling the file.
    """
    try:
        limits.check_size(path, path.stat().st_size, max_bytes or limits.MAX_BYTES)
        is_workbook = workbook.is_workbook(path)
    except OSError as error:
        raise AriError(f"Cannot read {path}: {error.strerror}.") from error
    if is_workbook:
        title, header, others = workbook.find_sheet(path, layout)
        return Table(path, header, partial(workbook.records, path, title, header), others)
    return _delimited_table(path, delimited.file_lines(path, encoding), layout, prose)


def read_rows(
    path: Path, columns: Columns, required: Collection[str], encoding: str = "utf-8-sig"
) -> Iterator[Row]:
    """The rows below the first line that names every required field, for a caller to hold."""
    return open_table(path, Layout(columns, required), encoding, limits.MAX_HELD_BYTES).rows()


def rows_in(
    text: str, source: Source, columns: Columns, required: Collection[str]
) -> Iterator[Row]:
    yield from table_in(text, source, Layout(columns, required)).rows()


def table_in(text: str, source: Source, layout: Layout, *, prose: bool = False) -> Table:
    return _delimited_table(source, delimited.text_lines(text), layout, prose)


def _delimited_table(source: Source, lines: delimited.Lines, layout: Layout, prose: bool) -> Table:
    header = delimited.find_header(source, lines, layout)
    return Table(source, header, partial(delimited.records, source, lines, header, prose))


def _cleaned(cells: list[str]) -> list[str]:
    """Most rows need only stripping, and to find that out for a whole row at once is quick."""
    stripped = list(map(str.strip, cells))
    text = "|".join(stripped)
    is_tidy = text.isprintable() and "  " not in text and '="' not in text
    if is_tidy and NO_VALUE.isdisjoint(text.lower().split("|")):
        return stripped
    return list(map(clean, cells))


def clean(cell: str) -> str:
    cell = " ".join(cell.split())
    if cell.startswith('="') and cell.endswith('"'):  # How exports keep Excel off leading zeros.
        cell = cell[2:-1]
    return "" if cell.lower() in NO_VALUE and cell not in _ALSO_NAMES else cell
