"""Delimited files as people save them, and numbers as people write them."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path

from msgspec import Struct

from ari_common.errors import AriError

MAX_BYTES = 50_000_000
MAX_HEADER_LINE = 100

Columns = Mapping[str, Sequence[str]]
"""For each field, the column names that may hold it, best first."""

Source = Path | str
"""What an error calls the text."""

_DELIMITERS = ",;\t|"
_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m"  # Terminal colours, which would otherwise leave "[32m" behind.
    r"|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff]"
)
_NO_VALUE = {"-", "--", "\N{EN DASH}", "\N{EM DASH}", "n/a", "#n/a", "na", "nan", "null", "none"}
_NUMBER = re.compile(
    r"""(?P<sign>[-+]?) (?:(?:aud?|a)?[ ]?\$|aud)? [ ]?
    (?P<whole>\d+ | [1-9]\d{0,2} (?P<mark>[,.'\u2019 ]) \d{3} (?:(?P=mark)\d{3})*)
    (?:(?!(?P=mark)) (?:\.|,(?!\d{3})) (?P<fraction>\d+))?
    (?:e(?P<exponent>[-+]?\d{1,3}) | [ ]?(?P<scale>[km]))? [ ]? (?:\$|aud)?""",
    re.VERBOSE | re.IGNORECASE,
)
_SCALES = {"": 0, "k": 3, "m": 6}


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


class _Header(Struct, frozen=True):
    last_line: int
    delimiter: str
    headings: list[str]
    names: list[str]
    positions: dict[str, list[int]]


def read_rows(
    path: Path, columns: Columns, required: Collection[str], encoding: str = "utf-8-sig"
) -> Iterator[Row]:
    """The rows below the first line that names every required field."""
    return rows_in(read_text(path, encoding), path, columns, required)


def rows_in(
    text: str, source: Source, columns: Columns, required: Collection[str], *, prose: bool = False
) -> Iterator[Row]:
    """With `prose`, a cell may hold line breaks and many delimiters without looking like rows."""
    lines = io.StringIO(_INVISIBLE.sub("", text), newline=None).readlines()
    header = _find_header(source, lines, columns, required)
    asked_for = {i for found in header.positions.values() for i in found}
    unasked = [(i, name) for i, name in enumerate(header.headings) if name and i not in asked_for]

    def records() -> Iterator[tuple[int, list[str]]]:
        """Parsed twice, since a county's worth of cells is too much to hold."""
        for line, cells in _records(source, lines, header, prose):
            if any(cells) and not _repeats(header, cells):
                yield line, cells

    # Some programs end every row with a delimiter. On only some rows, it is a value that split.
    width = max(len(header.names), min((len(cells) for _, cells in records()), default=0))
    for line, cells in records():
        overflows = len(cells) > width or any(cells[len(header.names) :])
        cells += [""] * (width - len(cells))
        fields = {field: [cells[i] for i in found] for field, found in header.positions.items()}
        yield Row(line, fields, overflows, {name: cells[i] for i, name in unasked})


def read_number(text: str) -> Decimal:
    """Read "1,300", "$2.45m" or "2 450 000,50". A ValueError says what to write instead."""
    match = _NUMBER.fullmatch(text.replace("\N{MINUS SIGN}", "-"))
    if not match:
        raise ValueError("is not a number; write plain digits or leave it blank")
    part = match.groupdict("")
    digits = re.sub(r"\D", "", part["whole"]) + "." + part["fraction"]
    exponent = part["exponent"] or _SCALES[part["scale"].lower()]
    if not exponent and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits):
        raise ValueError("could be thousands or a fraction; write it without a thousands mark")
    number = Decimal(f"{part['sign']}{digits}e{exponent}")
    if abs(number) > 2**63 - 1:
        raise ValueError("is too large; correct it or leave it blank")
    return number


def read_text(path: Path, encoding: str) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise AriError(f"{path} is larger than {MAX_BYTES // 10**6} MB. Split it into parts.")
        return data.decode(encoding)
    except OSError as error:
        raise AriError(f"Cannot read {path}: {error.strerror}.") from error
    except LookupError as error:
        raise AriError(f"Unknown encoding {encoding!r}. Try cp1252 or utf-16.") from error
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise AriError(
            f"{path}, line {line}: this is not {encoding} text. Save the file as CSV UTF-8, "
            "or name its encoding, such as --encoding cp1252 or --encoding utf-16."
        ) from error


def _find_header(
    source: Source, lines: list[str], columns: Columns, required: Collection[str]
) -> _Header:
    def missing(header: _Header) -> list[str]:
        return [field for field in required if not header.positions[field]]

    header = min(_possible_headers(lines, columns), key=lambda h: len(missing(h)), default=None)
    if header is None:
        raise AriError(f"{source} has no rows. Save it as CSV, with a header row.")
    where = f"{source}, line {header.last_line}"
    if absent := missing(header):
        raise AriError(
            f"{where}: no {absent[0]} column. The file needs a header row with a column "
            f"named one of: {', '.join(columns[absent[0]])}."
        )
    for field, found in header.positions.items():
        if found and header.names.count(header.names[found[0]]) > 1:
            raise AriError(f"{where}: two {field} columns have the same name. Remove one.")
    return header


def _possible_headers(lines: list[str], columns: Columns) -> Iterator[_Header]:
    keys = {field: [_column_key(name) for name in names] for field, names in columns.items()}
    top = lines[:MAX_HEADER_LINE]
    for start in range(len(top)):
        for delimiter in _DELIMITERS:
            reader = csv.reader(top[start:], delimiter=delimiter, skipinitialspace=True)
            try:
                headings = [cell.strip() for cell in next(reader)]
            except csv.Error:
                continue
            names = [_column_key(heading) for heading in headings]
            positions = {
                field: [names.index(key) for key in accepted if key in names]
                for field, accepted in keys.items()
            }
            if any(names):
                yield _Header(start + reader.line_num, delimiter, headings, names, positions)


def _records(
    source: Source, lines: list[str], header: _Header, prose: bool
) -> Iterator[tuple[int, list[str]]]:
    delimiter = header.delimiter
    # A strict reader notices broken quotes, but would also refuse padding after a sound one.
    padding = re.compile(rf'" +(?=[{delimiter}]|$)')
    body = (padding.sub('"', line) for line in lines[header.last_line :])
    reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = header.last_line + 1
    try:
        for cells in reader:
            # Two stray quotes make valid CSV, with the rows between them inside one cell.
            rowlike = (
                c for c in cells if "\n" in c and c.count(delimiter) >= len(header.names) - 1
            )
            if not prose and any(rowlike):
                raise csv.Error("one cell holds several rows")
            yield line, [_clean(cell) for cell in cells]
            line = header.last_line + reader.line_num + 1
    except csv.Error as error:
        raise AriError(
            f"{source}, line {line}: a quotation mark seems to be out of place ({error}). "
            "Close it or remove it."
        ) from error


def _repeats(header: _Header, cells: list[str]) -> bool:
    return all(_column_key(cell) == name for cell, name in zip(cells, header.names, strict=False))


def _column_key(name: str) -> str:
    """Ignores a currency or a year in brackets, but not a scale: "($000)" changes the values."""
    return re.sub(r"\((aud|20\d\d)\)|[\W_]", "", name.casefold())


def _clean(cell: str) -> str:
    cell = " ".join(cell.split())
    if cell.startswith('="') and cell.endswith('"'):  # How exports keep Excel off leading zeros.
        cell = cell[2:-1]
    return "" if cell.lower() in _NO_VALUE else cell
