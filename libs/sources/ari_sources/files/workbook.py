"""Records from the one sheet of an .xlsx workbook that has the columns asked for."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from ari_common.errors import AriError
from ari_sources.files import limits
from ari_sources.files.delimited import INVISIBLE
from ari_sources.files.header import Header, Layout, Record, as_header, checked, likeliest

_SAVE_AS = "Save it as .xlsx or as CSV UTF-8."
_OTHER_FORMATS = {".xls", ".xlsb", ".numbers", ".ods"}
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_WEB_PAGE = re.compile(
    rb"[\s\xbb\xbf\xef\xfe\xff]*<(!doctype|!--|\?xml|(html|head|meta|style|body|div|table)\b)",
    re.IGNORECASE,
)
_LAST_ROW_IN_EXCEL = 1_048_576
_SHEET_PART = re.compile(r"xl/worksheets/[^/]+")
_UNREAD_PART = re.compile(r"xl/(media|pivotCache|externalLinks)/.*|xl/calcChain\.xml")
_ROW = re.compile(rb"<(?:\w+:)?row[ >]")
# openpyxl gives None for these, as it does for a blank. A formula that gave "" has t="str".
_FORMULA_WITHOUT_VALUE = re.compile(
    rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
)


def is_workbook(path: Path) -> bool:
    """Raises AriError for a spreadsheet of a kind that cannot be read."""
    suffix = path.suffix.lower()
    start = b""
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(512)
    if _WEB_PAGE.match(start.replace(b"\0", b"")):
        raise AriError(
            f"{path} is HTML or XML, whatever its name says. "
            "Open it in a spreadsheet program and save it as CSV UTF-8."
        )
    signature = start[:4]
    # Reports often give plain text one of these names, so that a spreadsheet will open it.
    if suffix in _OTHER_FORMATS and signature in (b"", _ZIP, _OLD_OFFICE):
        raise AriError(f"{path}: {suffix} files cannot be read. {_SAVE_AS}")
    if signature == _OLD_OFFICE:
        raise AriError(f"{path} is an old .xls workbook, or has a password. {_SAVE_AS}")
    return signature == _ZIP or (suffix == ".xlsx" and path.is_file())


def find_sheet(path: Path, layout: Layout) -> tuple[str, Header, list[str]]:
    """The sheet's title and header, and the other sheets' titles. Hidden ones do not count."""
    with _explained(path):
        _check_parts(path)
    with _opened(path) as book:
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        headers = {sheet.title: _header(path, sheet, layout) for sheet in sheets}
    usable = [title for title, header in headers.items() if header and not header.missing]
    if len(usable) > 1:
        raise AriError(
            f"{path} has several sheets that could be meant: {', '.join(usable)}. "
            "Hide the others, or save each sheet as a file of its own."
        )
    best = likeliest(filter(None, headers.values()))
    title = next((title for title, header in headers.items() if header is best), "")
    others = [other for other, header in headers.items() if header and other != title]
    return title, checked(f"{path}, sheet {title}" if best else path, best, layout), others


def records(path: Path, title: str, header: Header) -> Iterator[Record]:
    with _opened(path) as book:
        yield from islice(_records(path, book[title]), header.last_line, None)


def _header(path: Path, sheet: Any, layout: Layout) -> Header | None:
    top = islice(_records(path, sheet), limits.MAX_HEADER_LINE)
    return likeliest(as_header(layout, line, cells) for line, cells in top)


def _records(path: Path, sheet: Any) -> Iterator[Record]:
    sheet.reset_dimensions()  # Some programs state a wrong size, which would cut rows off.
    rows = sheet.iter_rows(values_only=True)
    for line in range(1, _LAST_ROW_IN_EXCEL + 2):
        with _explained(path):
            values = next(rows, None)
        if values is None:
            return
        yield line, [_text(value) for value in values]
    raise AriError(f"{path} is damaged: a row is beyond the end of its sheet. {_SAVE_AS}")


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case str():
            return INVISIBLE.sub("", value.replace("_x000D_", ""))
        case float():
            return f"{value:.15g}"  # Excel's own precision, which hides a formula's rounding error.
        case int() if abs(value) >= 10**15:
            return f"{value:.14e}"  # Excel has turned the digits after these into zeros.
        case date():
            return value.isoformat().removesuffix("T00:00:00")
    return str(value)


def _check_parts(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        if "[Content_Types].xml" not in archive.namelist():
            raise AriError(f"{path} is an archive, but not an .xlsx workbook. {_SAVE_AS}")
        parts = [part for part in archive.infolist() if not _UNREAD_PART.fullmatch(part.filename)]
        sheets = [part for part in parts if _SHEET_PART.fullmatch(part.filename)]
        # zipfile never gives more than the size that a part declares.
        unpacked = sum(part.file_size for part in parts)
        held = unpacked - sum(part.file_size for part in sheets)
        if unpacked > limits.MAX_UNPACKED_BYTES or held > limits.MAX_UNPACKED_PART_BYTES:
            raise AriError(f"{path} is too large once unpacked. Save the sheet as CSV UTF-8.")
        for part in sheets:
            with archive.open(part) as file:
                _check_sheet(path, iter(partial(file.read, 2**22), b""))


def _check_sheet(path: Path, chunks: Iterator[bytes]) -> None:
    rows = 0
    for chunk in chunks:
        rows += len(_ROW.findall(chunk))
        if rows > limits.MAX_WORKBOOK_ROWS + limits.MAX_HEADER_LINE:
            raise AriError(
                f"{path} has a sheet of more than {limits.MAX_WORKBOOK_ROWS:,} rows. "
                f"Save it as CSV UTF-8, which may have {limits.MAX_ROWS:,}."
            )
        if b"</f>" in chunk and (cell := _FORMULA_WITHOUT_VALUE.search(chunk)):
            raise AriError(
                f"{path}: the formula in cell {cell[1].decode()} has no saved value. "
                "Open the workbook in a spreadsheet program and save it again."
            )


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    import openpyxl  # Slow to import, and most commands read no workbook.

    with path.open("rb") as file:
        with _explained(path):
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            yield book


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        # openpyxl warns of styles and features that it would lose if it saved the file.
        with warnings.catch_warnings(action="ignore"):
            yield
    except AriError:
        raise
    except Exception as error:  # A damaged part can fail with an error of almost any type.
        raise AriError(f"{path} is damaged, or is not an .xlsx workbook. {_SAVE_AS}") from error
