"""Joins a DataPack's tables to the names of its suburbs."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from msgspec import Struct

from ari_common.errors import AriError
from ari_common.model.places import Census, Suburb
from ari_common.model.sources import Credit
from ari_sources import files
from ari_sources.census.names import suburb_names
from ari_sources.files.limits import MAX_HELD_BYTES
from ari_sources.files.members import Wanted, members
from ari_sources.files.places import split_abs_name
from ari_sources.files.reading import BadRow, LeftOut, Reading, ReadOptions, Row, SuburbCensus
from ari_sources.files.values import needed

SOURCE = "abs"
NOT_A_PLACE = "not a place"
OTHER_TERRITORY = "in an outlying territory"

_ADVICE = (
    "Import the General Community Profile DataPack for Suburbs and Localities, "
    "with short headers, as the zip is downloaded."
)
_PART = re.compile(r"(?i)(\d{4})Census_(?:(G0[12])_[a-z]+_SAL\.csv|geog_desc.*\.xlsx)")
PARTS = Wanted(_PART, f"Census tables of suburbs. {_ADVICE.rstrip('.')}", MAX_HELD_BYTES)
_CODE = re.compile(r"SAL[1-9]\d{4}")
_NAMES = "workbook of names"
_POPULATION = {"population": "Tot_P_P"}
_MEDIANS = {
    "median_age": "Median_age_persons",
    "median_household_income_weekly": "Median_tot_hhd_inc_weekly",
    "median_rent_weekly": "Median_rent_weekly",
    "median_mortgage_monthly": "Median_mortgage_repay_monthly",
}
_STATES = dict(zip("12345678", ("NSW", "VIC", "QLD", "SA", "WA", "TAS", "NT", "ACT"), strict=True))
_NO_USUAL_ADDRESS, _OFFSHORE = "9494", "9797"


class _Part(Struct, frozen=True):
    year: int
    name: str
    label: str
    data: bytes


def read_census(path: Path, options: ReadOptions) -> Reading:
    parts = _parts(path)
    year = parts["G02"].year
    credit = Credit(
        f"Based on Australian Bureau of Statistics data, {year} Census",
        "https://www.abs.gov.au/",
        "CC BY 4.0",
    )
    return Reading(_rows(parts), _POPULATION | _MEDIANS, source=SOURCE, credit=credit)


def _parts(path: Path) -> dict[str, _Part]:
    """By kind: G01, G02 and _NAMES."""
    parts: dict[str, _Part] = {}
    for member in members(path, PARTS):
        match = _PART.fullmatch(PurePosixPath(member.name or "").name)
        if not match:
            raise AriError(f"{path} is not a zip or a folder. {_ADVICE}")
        kind = match[2].upper() if match[2] else _NAMES
        if kind in parts:
            raise AriError(f"{path} holds more than one {kind}. Import one DataPack at a time.")
        with member.open() as file:
            parts[kind] = _Part(int(match[1]), member.name or "", member.label, file.read())
    if missing := [kind for kind in ("G01", "G02", _NAMES) if kind not in parts]:
        raise AriError(f"{path} has no {' and no '.join(missing)}. {_ADVICE}")
    if len({part.year for part in parts.values()}) > 1:
        raise AriError(f"{path} mixes the files of two Censuses. {_ADVICE}")
    return parts


def _rows(parts: dict[str, _Part]) -> Iterator[Row]:
    medians, workbook = parts["G02"], parts[_NAMES]
    names = suburb_names(workbook.label, workbook.data, workbook.year)
    people = {row["code"]: row["population"] for row in _table(parts["G01"], _POPULATION)}
    rows = list(_table(medians, _MEDIANS))
    _check_is_whole(medians, {row["code"] for row in rows}, set(people))
    _check_is_whole(parts["G01"], set(people), {row["code"] for row in rows})
    for row in rows:
        try:
            yield _row(row, medians, names.get(row["code"]), people.get(row["code"], ""))
        except ValueError as error:
            yield BadRow(row.line, str(error), medians.name)


def _check_is_whole(part: _Part, codes: set[str], others: set[str]) -> None:
    """Every table lists the same suburbs, which shows a cut that fell between two rows."""
    if len(codes) < len(others) and (
        code := min(filter(_CODE.fullmatch, others - codes), default="")
    ):
        raise AriError(f"{part.label} has no row for {code}, so it may be cut off. {_ADVICE}")


def _table(part: _Part, headings: dict[str, str]) -> Iterator[files.Row]:
    columns = {"code": [f"SAL_CODE_{part.year}"]} | {k: [v] for k, v in headings.items()}
    # The tables hold only codes and digits, so a byte that is not UTF-8 spoils just its value.
    text = part.data.decode("utf-8-sig", errors="replace")
    row = None
    for row in files.rows_in(text, part.label, columns, list(columns)):
        if row.overflows:
            raise AriError(f"{part.label}, line {row.line}: more cells than headings. {_ADVICE}")
        yield row
    if row and _CODE.fullmatch(row["code"]) and [*row.others.values()][-1:] == [""]:
        raise AriError(f"{part.label}, line {row.line}: cut off before its last cell. {_ADVICE}")


def _row(row: files.Row, table: _Part, name: str | None, population: str) -> Row:
    code = row["code"]
    if not _CODE.fullmatch(code):
        raise ValueError(f"{code[:20]!r} is not the code of a suburb")
    if code.endswith((_NO_USUAL_ADDRESS, _OFFSHORE)):
        return LeftOut(row.line, NOT_A_PLACE, table.name)
    if code[3] not in _STATES:
        return LeftOut(row.line, OTHER_TERRITORY, table.name)
    if not name:
        raise ValueError(f"{code} is not in the {_NAMES}")
    cells = {"population": population} | {field: row[field] for field in _MEDIANS}
    figures = {key: needed(key.replace("_", " "), text, _figure) for key, text in cells.items()}
    name, district, _ = split_abs_name(name)
    suburb = Suburb(name, _STATES[code[3]])
    return SuburbCensus(row.line, suburb, district, Census(table.year, **figures))


def _figure(text: str) -> int | None:
    """The ABS writes 0 where too few people answered."""
    number = files.read_number(text)
    if not 0 <= number < 10_000_000:
        raise ValueError("is not a likely figure")
    return round(number) or None
