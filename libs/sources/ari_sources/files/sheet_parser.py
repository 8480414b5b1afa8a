"""The process that parses a workbook. `sheets.py` starts it, watches it and reads its output."""

import re
import resource
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ari_sources.files import limits
from ari_sources.files.delimited import INVISIBLE
from ari_sources.files.header import Record
from ari_sources.files.sheets import TOO_LARGE, Sheet

_FORMATS = "as .xlsx or as CSV UTF-8"
_ROWS_A_BATCH = 1000
_PIECE_BYTES, _OVERLAP_BYTES = 2**22, 2**14
# Cells that calamine would give as blanks, by the parts that hold them. In .xlsx, a formula that
# gave "" has t="str". In .ods it has an empty paragraph.
_UNTYPED = rb"<table:table-cell(?![^>]*value-type=)"
_WITHOUT_VALUE = {
    "xl/worksheets/": re.compile(
        rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
    ),
    "content.xml": re.compile(
        _UNTYPED + rb"(?:[^>]*><text:p>[^<]|[^>]*table:formula=[^>]*(?:/>|></table:table-cell>))"
    ),
}


class _Refused(Exception):
    """The reason, worded to follow the file's name."""


def main() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # Rust aborts when it is denied memory.
    answer: list[Sheet] | str
    try:
        answer = _sheets(Path(sys.argv[1]))
    except _Refused as refusal:
        answer = str(refusal)
    except PasswordError:
        answer = f"has a password. Save it with none, {_FORMATS}."
    except BaseException as error:  # A damaged part can fail with any error, or a panic in Rust.
        is_large = isinstance(error, MemoryError) or "limit exceeded" in str(error)
        answer = TOO_LARGE if is_large else f"is damaged, or is not a workbook. Save it {_FORMATS}."
    sys.stdout.buffer.write(msgspec.msgpack.encode(answer))


def _sheets(path: Path) -> list[Sheet]:
    with _opened(path) as book:
        sheets = [
            _sheet(book.get_sheet_by_name(sheet.name, load_merged_cells=False))
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
    if zipfile.is_zipfile(path):
        _check_values(path)
    return sheets


def _opened(path: Path) -> CalamineWorkbook:
    """By its contents, since its name may be wrong. But only by its name is a failure explained."""
    with suppress(CalamineError), path.open("rb") as file:
        return CalamineWorkbook.from_filelike(file)
    return CalamineWorkbook.from_path(path)


def _sheet(sheet: CalamineSheet) -> Sheet:
    records = _records(sheet)
    batches = iter(lambda: list(islice(records, _ROWS_A_BATCH)), [])
    return Sheet(sheet.name, list(map(msgspec.msgpack.encode, batches)))


def _records(sheet: CalamineSheet) -> Iterator[Record]:
    # Calamine starts at the first row, but at the first column that has a value.
    margin = [""] * (sheet.start or (0, 0))[1]
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for line, values in enumerate(rows, 1):
        if values.count("") == len(values):
            continue
        while values[-1] == "":
            values.pop()
        cells = [value if isinstance(value, str) else _text(value) for value in values]
        if len(text := "".join(cells)) > limits.MAX_LINE_LENGTH:
            raise _Refused(
                f"has more than {limits.MAX_LINE_LENGTH:,} characters in line {line} of the "
                f"sheet {sheet.name!r}. Shorten its cells."
            )
        if not text.isprintable():
            cells = [INVISIBLE.sub("", cell.replace("\r\n", "\n")) for cell in cells]
        yield line, margin + cells


def _text(value: object) -> str:
    match value:
        case float() | int() if abs(value) >= 10**15:
            return f"{value:.14e}"  # Excel has turned the digits after these into zeros.
        case float():
            return f"{value:.15g}"  # Excel's own precision, which hides a formula's rounding error.
        case date():
            return value.isoformat().removesuffix("T00:00:00")
        case CellError():
            return value.value
    return str(value)


def _check_values(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        for prefix, pattern in _WITHOUT_VALUE.items():
            if found := next(filter(None, map(pattern.search, _pieces(archive, prefix))), None):
                cell = f"the formula in cell {found[1].decode()}" if found.groups() else "a cell"
                raise _Refused(
                    f"has no saved value for {cell}. "
                    "Open the workbook in a spreadsheet program and save it again."
                )


def _pieces(archive: zipfile.ZipFile, prefix: str) -> Iterator[bytes]:
    """They overlap, so that every cell is whole in one."""
    for name in archive.namelist():
        if name.startswith(prefix):
            with archive.open(name) as part:
                before = b""
                for piece in iter(partial(part.read, _PIECE_BYTES), b""):
                    yield before + piece
                    before = piece[-_OVERLAP_BYTES:]


if __name__ == "__main__":
    main()
