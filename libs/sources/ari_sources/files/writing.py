"""CSV that is safe to open in a spreadsheet, whatever its text."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

Rows = Iterable[Iterable[object]]

# Some spreadsheets skip spaces first, and some take the full-width signs too.
_FORMULA = re.compile(r"\s*[-=+@\uff0d\uff1d\uff0b\uff20]|[\t\r\n]")


@contextmanager
def csv_writer(path: Path, headings: Iterable[str]) -> Iterator[Callable[[Rows], None]]:
    """Gives a function that adds rows. Excel needs the byte-order mark to read them as UTF-8."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        # Quoted, or a spreadsheet that splits at semicolons would begin a cell at one.
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(headings)
        yield lambda rows: writer.writerows(map(as_text, row) for row in rows)


def as_text(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from taking it for a formula. Numbers stay numbers."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def as_written(cell: str) -> str:
    """Undoes `as_text`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell
