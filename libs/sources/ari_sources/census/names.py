"""The name of each suburb's code, which only the DataPack's workbook of geographies gives."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing

from ari_common.errors import AriError
from ari_common.text import one_line
from ari_sources.files import limits


def suburb_names(label: str, workbook: bytes, year: int) -> dict[str, str]:
    sheet = f"{year}_ASGS_Non_ABS_Structures"
    try:
        _check_size(label, workbook)
        with warnings.catch_warnings(action="ignore"):  # Of styles that a save would lose.
            rows = _rows(workbook, sheet)
            header = next(rows)
            code, name = (header.index(f"Census_{part}_{year}") for part in ("Code", "Name"))
            return {row[code]: row[name] for row in rows if row[code].startswith("SAL")}
    except AriError:
        raise
    except Exception as error:  # A damaged part can fail with an error of almost any type.
        raise AriError(
            f"{label} is damaged, or has no sheet {sheet} of codes and names. "
            "Download the DataPack again."
        ) from error


def _check_size(label: str, workbook: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        if sum(part.file_size for part in archive.filelist) > 3 * limits.MAX_HELD_BYTES:
            raise AriError(f"{label} is too large once unpacked. Download the DataPack again.")


def _rows(workbook: bytes, title: str) -> Iterator[list[str]]:
    import openpyxl  # Slow to import, and most commands read no workbook.

    file = io.BytesIO(workbook)
    with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
        sheet = book[title]
        sheet.reset_dimensions()  # Some programs state a wrong size, which would cut rows off.
        width = 0
        for values in sheet.iter_rows(values_only=True):
            width = width or len(values)
            cells = [one_line(str(value or "")) for value in values]
            yield cells + [""] * (width - len(cells))
