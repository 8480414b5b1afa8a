"""A permit from each row of a table, with an account of how the table was read."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import msgspec

from ari_common.model.permits.records import Permit
from ari_sources.files import Layout, Table
from ari_sources.files.dates import AMERICAN, Dates
from ari_sources.files.reading import BadRow
from ari_sources.files.report import FileReport
from ari_sources.files.writing import as_written
from ari_sources.permits import cells
from ari_sources.permits.columns import contact_columns, read_row
from ari_sources.permits.headings import COLUMNS, SOMEONES, STREET, meanings
from ari_sources.permits.values import DATES, flattened, label_key, numbered

# Where the best column is blank, the next may stand in. Another number or address is another thing.
_MAY_FALL_BACK = {"type", "status", "description", "valuation", *DATES}
_READERS: Mapping[str, Callable[[str], str]] = {
    "number": cells.read_permit_number,
    "parcel": cells.read_id,
    "license_number": cells.read_id,
    "house_number": cells.read_whole,
    "unit": cells.read_whole,
    "zip": cells.read_zip,
    "valuation": cells.read_amount,
    "url": cells.read_link,
}
_STREET_PART = re.compile(
    r"^(street|str?[ _]|house|hse)|dir(ection)?$|(?<!unit.)(prefix|suffix|sfx)$", re.IGNORECASE
)
_OVERFLOWS = "more cells than the header has; quote any value with a comma in it"
_HOLDS_ROWS = "one cell seems to hold several rows; look for a stray quotation mark"


def layout(choices: Mapping[str, str] | None = None) -> Layout:
    return Layout(COLUMNS, ["number"], choices, meanings=meanings)


class PermitTable:
    """`notes` and `report` are whole once `rows` has ended."""

    def __init__(self, table: Table) -> None:
        self.notes: list[str] = []
        self._table = table
        self._dates = Dates(AMERICAN)
        self._headings = table.header.headings
        self._labels = _labels(self._headings)
        self._columns = {
            field: found if field in _MAY_FALL_BACK else found[:1]
            for field, found in table.header.positions.items()
            if found
        }
        self._used: set[tuple[str, int]] = set()
        self._parcel_lengths: set[int] = set()
        self._has_zero_first = False
        self._issued_first = Counter[bool]()

    def rows(self, *, trusts_quotes: bool = False) -> Iterator[tuple[int, Permit] | BadRow]:
        """Raises AriError after the last row, if the dates turn out to have the day first."""
        # A program that ends each row with a comma leaves a nameless column for a value to slip to.
        has_spare_column = self._table.header.delimiter and not self._headings[-1]
        for line, row, overflows, holds_rows in self._table.cells():
            if overflows or (has_spare_column and row[len(self._headings) - 1]):
                yield BadRow(line, _OVERFLOWS)
            elif holds_rows and not trusts_quotes:
                yield BadRow(line, _HOLDS_ROWS)
            else:
                yield self._row(line, list(map(as_written, row)))
        self._dates.check_order(self._table.source)
        for doubt in self._doubts():
            self.notes.append(doubt)

    @property
    def report(self) -> FileReport:
        columns = {
            field: ", or else ".join(used)
            for field, found in self._columns.items()
            if (used := [self._headings[i] for i in found if (field, i) in self._used])
        }
        read = {i for _, i in self._used} | {found[0] for found in self._columns.values()}
        contacts = [heading for pair in contact_columns(self._headings) for heading in pair]
        if contacts:
            columns["contacts"] = ", ".join(contacts)
        rest = (heading for i, heading in enumerate(self._headings) if i not in read)
        unread = [heading for heading in rest if heading and heading not in contacts]
        sheets = [f"the sheet {title}" for title in self._table.other_sheets]
        return FileReport(str(self._table.source), columns, unread + sheets)

    def _row(self, line: int, row: list[str]) -> tuple[int, Permit] | BadRow:
        if not (number := row[self._columns["number"][0]]):
            return BadRow(line, "no permit number")
        try:
            cells.read_permit_number(number)
        except ValueError as error:
            return BadRow(line, f"{number[:40]!r} {error}")
        if " " in number and sum(map(bool, row)) == 1:
            return BadRow(line, f"{number[:40]!r} is not a permit number")
        values = {
            field: value for field in self._columns if (value := self._take(field, line, row))
        }
        if (parcel := values.get("parcel", "")).isdigit():
            self._parcel_lengths.add(len(parcel))
            self._has_zero_first |= parcel.startswith("0")
        if "opened" in values and "issued" in values:
            self._issued_first[values["issued"] < values["opened"]] += 1
        others = {label: cell for label, cell in zip(self._labels, row, strict=False) if cell}
        return line, read_row(values, _with_extra_fields(others))

    def _take(self, field: str, line: int, row: list[str]) -> str | None:
        """Blanks the cell that it reads, so that what is left of the row is kept as text."""
        i = next((i for i in self._columns[field] if row[i]), None)
        if i is None:
            return None
        try:
            if field in DATES:
                value = self._dates.read(row[i], line).isoformat()
            else:
                value = _READERS.get(field, cells.read_text)(row[i])
        except ValueError as error:
            self.notes.append(f"line {line}: {self._headings[i]} {row[i][:40]!r} {error}")
            return None
        self._used.add((field, i))
        row[i] = ""
        return value

    def _doubts(self) -> Iterator[str]:
        if assumption := self._dates.assumption:
            yield assumption
        if len(self._parcel_lengths) > 1 and not self._has_zero_first:
            yield "parcels differ in length and none begins with 0; zeros may have been dropped"
        if self._issued_first[True] > self._issued_first[False]:
            heading = self._headings[self._columns["opened"][0]]
            yield (
                f"{heading}: taken for the day that a permit was opened, though most were issued "
                "before it. To leave it out, give --column opened="
            )
        yield from self._address_doubts()

    def _address_doubts(self) -> Iterator[str]:
        read = {i for found in self._columns.values() for i in found}
        unread = {i: heading for i, heading in enumerate(self._headings) if i not in read}
        if theirs := [heading for i, heading in unread.items() if SOMEONES in self._labels[i]]:
            yield (
                f"{', '.join(theirs)}: taken for the address of the person or business before "
                "it, not the site's. If it is the site's, name each column with --column"
            )
        if "street" in self._columns and "address" not in self._columns:
            parts = [self._columns[part][0] for part in STREET if part in self._columns]
            near = range(min(parts) - 2, max(parts) + 3)
            if beside := [h for i, h in unread.items() if i in near and _STREET_PART.search(h)]:
                yield (
                    f"{', '.join(beside)}: left out of the address. If it is a part of it, name it "
                    f"with --column, as one of {', '.join(STREET)}"
                )


def _labels(headings: list[str]) -> list[str]:
    """One for each column, though headings may repeat or be blank."""
    return list(numbered((meaning, "x") for meaning in meanings(headings)))


def _with_extra_fields(others: dict[str, str]) -> dict[str, str]:
    """BLDS keeps in one column of JSON all that it has no column for."""
    for label in [label for label in others if label_key(label) == "extrafields"]:
        with suppress(msgspec.DecodeError, RecursionError):
            others = dict(flattened(msgspec.json.decode(others[label], type=dict[str, Any]))) | {
                other: value for other, value in others.items() if other != label
            }
    return others
