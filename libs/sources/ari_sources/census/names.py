"""The name of each suburb's code, which only the DataPack's workbook of geographies gives."""

import re
from pathlib import Path
from tempfile import NamedTemporaryFile

from ari_common.errors import AriError
from ari_common.model.places import state_code
from ari_common.text import one_line
from ari_sources.files.sheets import Sheet, read_sheets

_BRACKETED = re.compile(r"(?P<name>.+) \((?:(?P<district>.+) - )?(?P<state>[^()]+)\)")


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


def name_and_district(text: str) -> tuple[str, str | None]:
    """("Springfield", "Ipswich") for "Springfield (Ipswich - Qld)"."""
    match = _BRACKETED.fullmatch(text)
    if match and state_code(match["state"]):
        return match["name"], match["district"]
    return text, None


def _sheets(label: str, workbook: bytes) -> list[Sheet]:
    with NamedTemporaryFile(suffix=".xlsx") as file:
        file.write(workbook)
        file.flush()
        return read_sheets(label, Path(file.name))
