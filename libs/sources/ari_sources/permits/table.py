"""A permit from each row of a table, with an account of how the table was read."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import compress, islice
from typing import Any

import msgspec
from msgspec import Struct

from ari_common.model.permits.records import Permit
from ari_sources.files import Layout, Table
from ari_sources.files.dates import AMERICAN, Dates
from ari_sources.files.reading import BadRow
from ari_sources.files.writing import as_written
from ari_sources.permits import cells
from ari_sources.permits.columns import PARSED, as_rows, contact_columns, each, read_columns
from ari_sources.permits.doubts import Doubts
from ari_sources.permits.headings import COLUMNS, meanings, usual_meanings
from ari_sources.permits.values import DATES, flattened, label_key, numbered

_ROWS_A_BATCH = 2000
# Where the best column is blank, the next may stand in. Another number or address is another thing.
_MAY_FALL_BACK = {"type", "status", "description", "valuation", *DATES}
_READERS: Mapping[str, Callable[[str], object]] = {
    "parcel": cells.read_id,
    "license_number": cells.read_id,
    "house_number": cells.read_whole,
    "unit": cells.read_whole,
    "zip": cells.read_zip,
    "valuation": cells.read_amount,
    "url": cells.read_link,
}
_OVERFLOWS = "more cells than the header has; quote any value with a comma in it"
_HOLDS_ROWS = "one cell seems to hold several rows; look for a stray quotation mark"


class Batch(Struct):
    """Some rows: a permit and a line for each sound one. A note comes with its line."""

    permits: list[Permit] = []
    lines: list[int] = []
    bad: list[BadRow] = []
    notes: list[tuple[int, str]] = []


def layout(choices: Mapping[str, str] | None = None) -> Layout:
    return Layout(COLUMNS, ["number"], choices, meanings=usual_meanings)


class PermitTable:
    """`columns`, `unread` and `doubts` are whole once `batches` has ended."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._dates = Dates(AMERICAN)
        self._headings = table.header.headings
        self._labels = _labels(self._headings)
        self._places = {
            field: found if field in _MAY_FALL_BACK else found[:1]
            for field, found in table.header.positions.items()
            if found
        }
        self._used: set[tuple[str, int]] = set()
        self._contacts = [heading for pair in contact_columns(self._headings) for heading in pair]
        self.doubts = Doubts(self._headings, self._labels, self._places, self._dates)

    def batches(self, *, trusts_quotes: bool = False) -> Iterator[Batch]:
        """Raises AriError after the last, if the dates turn out to have the day first."""
        found = self._table.cells()
        while some := list(islice(found, _ROWS_A_BATCH)):
            batch, numbers, rows = Batch(), [], []
            for line, row, overflows, holds_rows in some:
                try:
                    numbers.append(self._number(row, overflows, holds_rows and not trusts_quotes))
                except ValueError as error:
                    batch.bad.append(BadRow(line, str(error)))
                else:
                    batch.lines.append(line)
                    rows.append(row)
            if rows:
                self._read(batch, numbers, rows)
            yield batch
        self._dates.check_order(self._table.source)

    @property
    def columns(self) -> dict[str, str]:
        """The headings that gave each field a value."""
        columns = {
            field: ", or else ".join(used)
            for field, found in self._places.items()
            if (used := [self._headings[i] for i in found if (field, i) in self._used])
        }
        return columns | ({"contacts": ", ".join(self._contacts)} if self._contacts else {})

    @property
    def unread(self) -> list[str]:
        read = {i for _, i in self._used} | {found[0] for found in self._places.values()}
        rest = (heading for i, heading in enumerate(self._headings) if i not in read)
        unread = [heading for heading in rest if heading and heading not in self._contacts]
        return unread + [f"the sheet {title}" for title in self._table.other_sheets]

    def _number(self, row: list[str], overflows: bool, holds_rows: bool) -> str:
        """A ValueError says why the row is no permit."""
        # A program that ends each row with a comma leaves a nameless column for a value to slip to.
        has_spare_column = not self._headings[-1] and self._table.header.delimiter
        if overflows or (has_spare_column and row[len(self._headings) - 1]):
            raise ValueError(_OVERFLOWS)
        if holds_rows:
            raise ValueError(_HOLDS_ROWS)
        if not (written := as_written(row[self._places["number"][0]])):
            raise ValueError("no permit number")
        try:
            number = cells.read_permit_number(written)
        except ValueError as error:
            raise ValueError(f"{written[:40]!r} {error}") from None
        if " " in written and sum(map(bool, row)) == 1:
            raise ValueError(f"{written[:40]!r} is not a permit number")
        return number

    def _read(self, batch: Batch, numbers: list[str], rows: list[list[str]]) -> None:
        left = [_as_written(column) for column in zip(*rows, strict=False)]
        values: dict[str, list[Any]] = {}
        for field, places in self._places.items():
            if field == "number":
                values[field], left[places[0]] = numbers, [""] * len(rows)
                self._used.add((field, places[0]))
            else:
                values[field] = self._take(field, left, batch)
        batch.notes.sort(key=lambda note: note[0])
        text = {f: [v or "" for v in column] for f, column in values.items() if f not in PARSED}
        parts = {field: column for field, column in values.items() if field in PARSED}
        batch.permits = read_columns(text, parts, self._others(left))
        self.doubts.see(batch.permits, left)

    def _take(self, field: str, left: list[list[str]], batch: Batch) -> list[Any]:
        """Blanks the cells that it reads, so that what is left of a row is kept as text."""
        values: list[Any] = [None] * len(batch.lines)
        is_wanted = [True] * len(values)
        for i in self._places[field]:
            column = left[i]
            rows = list(compress(range(len(column)), column))
            rows = [n for n in rows if is_wanted[n]]
            for n, value in zip(rows, self._values(field, column, rows, batch.lines), strict=True):
                is_wanted[n] = False
                if isinstance(value, ValueError):
                    note = f"{self._headings[i]} {column[n][:40]!r} {value}"
                    batch.notes.append((batch.lines[n], note))
                else:
                    values[n], column[n] = value, ""
            if not all(map(column.__getitem__, rows)):
                self._used.add((field, i))
        return values

    def _values(
        self, field: str, column: list[str], rows: list[int], lines: list[int]
    ) -> list[object]:
        """For each of these rows, its value or the ValueError that says why it has none."""
        if field in DATES:  # Each counts towards the order of day and month, so none is skipped.
            return [_tried(self._dates.read, column[n], lines[n]) for n in rows]
        read = partial(_tried, _READERS.get(field, cells.read_text))
        return each(read, list(map(column.__getitem__, rows)))

    def _others(self, left: list[list[str]]) -> list[dict[str, str]]:
        others = as_rows(zip(self._labels, left, strict=False), len(left[0]))
        for label in self._labels:
            if label_key(label) == "extrafields":
                others = [_with_extra_fields(row, label) for row in others]
        return others


def _tried(read: Callable[..., object], *cell: object) -> object:
    try:
        return read(*cell)
    except ValueError as error:
        return error


def _as_written(column: Sequence[str]) -> list[str]:
    return each(as_written, column) if "'" in "".join(column) else list(column)


def _labels(headings: list[str]) -> list[str]:
    """One for each column, though headings may repeat or be blank."""
    return list(numbered((meaning, "x") for meaning in meanings(headings)))


def _with_extra_fields(row: dict[str, str], label: str) -> dict[str, str]:
    """BLDS keeps in one column of JSON all that it has no column for."""
    with suppress(KeyError, msgspec.DecodeError, RecursionError):
        extra = dict(flattened(msgspec.json.decode(row[label], type=dict[str, Any])))
        return extra | {other: value for other, value in row.items() if other != label}
    return row
