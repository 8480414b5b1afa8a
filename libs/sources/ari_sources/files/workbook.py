"""Records from the one sheet of a workbook that has the columns asked for."""

import re
from collections.abc import Iterator
from itertools import dropwhile, takewhile
from pathlib import Path

from ari_common.errors import AriError
from ari_sources.files import limits
from ari_sources.files.header import Header, Layout, Record, as_header, checked, likeliest
from ari_sources.files.sheets import Sheet, read_sheets

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_WEB_PAGE = re.compile(
    rb"[\s\xbb\xbf\xef\xfe\xff]*<(!doctype|!--|\?xml|(html|head|meta|style|body|div|table)\b)",
    re.IGNORECASE,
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
    if suffix == ".numbers" and signature in (b"", _ZIP):
        raise AriError(f"{path}: .numbers files cannot be read. Save it as .xlsx or as CSV UTF-8.")
    # Reports often name plain text .xls, so that a spreadsheet will open it.
    return signature in (_ZIP, _OLD_OFFICE) or (suffix == ".xlsx" and path.is_file())


def find_sheet(path: Path, layout: Layout) -> tuple[Sheet, Header, list[str]]:
    """The sheet and its header, and the other sheets' titles. Hidden ones do not count."""
    sheets = read_sheets(path, path)
    found = [(sheet, header) for sheet in sheets if (header := _header(sheet, layout))]
    usable = [sheet.title for sheet, header in found if not header.missing]
    if len(usable) > 1:
        raise AriError(
            f"{path} has several sheets that could be meant: {', '.join(map(repr, usable))}. "
            "Hide the others, or save each sheet as a file of its own."
        )
    best = likeliest(header for _, header in found)
    sheet = next((sheet for sheet, header in found if header is best), Sheet("", []))
    others = [other.title for other, _ in found if other is not sheet]
    return sheet, checked(f"{path}, sheet {sheet.title!r}" if best else path, best, layout), others


def records(path: Path, sheet: Sheet, header: Header) -> Iterator[Record]:
    return dropwhile(lambda record: record[0] <= header.last_line, sheet.records())


def _header(sheet: Sheet, layout: Layout) -> Header | None:
    top = takewhile(lambda record: record[0] <= limits.MAX_HEADER_LINE, sheet.records())
    return likeliest(as_header(layout, line, cells) for line, cells in top)
