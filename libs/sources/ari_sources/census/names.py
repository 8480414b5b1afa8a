"""The name of each suburb's code, which only the DataPack's workbook of geographies gives."""

from pathlib import Path
from tempfile import NamedTemporaryFile

from ari_common.errors import AriError
from ari_common.text import one_line
from ari_sources.files.sheets import Sheet, read_sheets


def suburb_names(label: str, workbook: bytes, year: int) -> dict[str, str]:
    title = f"{year}_ASGS_Non_ABS_Structures"
    sheets = (sheet for sheet in _sheets(label, workbook) if sheet.title == title)
    rows = (list(map(one_line, cells)) for sheet in sheets for _, cells in sheet.records())
    header = next(rows, [])
    code, name = (f"Census_{part}_{year}" for part in ("Code", "Name"))
    if code not in header or name not in header:
        raise AriError(
            f"{label} has no sheet {title} of codes and names. Download the DataPack again."
        )
    named = (dict(zip(header, row, strict=False)) for row in rows)
    return {row[code]: row.get(name, "") for row in named if row.get(code, "").startswith("SAL")}


def _sheets(label: str, workbook: bytes) -> list[Sheet]:
    with NamedTemporaryFile(suffix=".xlsx") as file:
        file.write(workbook)
        file.flush()
        return read_sheets(label, Path(file.name))
