"""Suburb lists as people bring them."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from msgspec import Struct, structs

from ari_common.errors import AriError
from ari_common.model.mail import sign_of_mail
from ari_common.model.places import STATES, Suburb, state_code
from ari_common.model.postcodes import read_postcode
from ari_sources.files import Row, read_number, read_rows
from ari_sources.files.names import MAX_NAME_LENGTH, ordinary_case, read_name

T = TypeVar("T")

COLUMNS = {
    "suburb": ("suburb", "suburb name", "locality", "locality name", "place name", "name"),
    "state": ("state", "state code", "state name", "state/territory"),
    "postcode": ("postcode", "postal code", "pcode", "zip", "zip code"),
    "Domain id": ("domain id", "domain suburb id"),
    "population": ("population", "pop"),
    "search volume": ("search volume", "monthly searches", "avg monthly searches", "volume"),
    "median price": ("median price", "median house price", "property value"),
    "latitude": ("latitude", "lat"),
    "longitude": ("longitude", "lng", "long", "lon"),
    "type": ("type", "category"),
}
_VOLUME_RANGE = re.compile(r"(?:<|(?P<least>[^-\u2013]+)[-\u2013])(?P<most>.+)")


class Unusable(Struct, frozen=True):
    line: int
    reason: str


class SuburbFile(Struct, frozen=True):
    """`suburbs` are in file order, one per id; `repeats` counts the rows merged into them."""

    suburbs: list[Suburb]
    repeats: int
    unusable: list[Unusable]


def read_suburbs(path: Path, encoding: str = "utf-8-sig") -> SuburbFile:
    """Raises AriError if the file cannot be understood, or holds no usable row."""
    by_id: dict[str, list[Suburb]] = {}
    unusable = []
    for row in read_rows(path, COLUMNS, required=("suburb", "state"), encoding=encoding):
        try:
            suburb = _suburb(row)
        except ValueError as error:
            unusable.append(Unusable(row.line, str(error)))
        else:
            by_id.setdefault(suburb.id, []).append(suburb)
    if not by_id and unusable:
        raise AriError(f"{path} has no usable row. Line {unusable[0].line}: {unusable[0].reason}.")
    if not by_id:
        raise AriError(f"{path} has no suburbs below its header. Add one per row.")
    repeats = sum(len(rows) - 1 for rows in by_id.values())
    return SuburbFile([_merged(rows) for rows in by_id.values()], repeats, unusable)


def _merged(repeats: list[Suburb]) -> Suburb:
    """The most populous row counts, or else the first. The others fill its blanks."""
    best, *others = sorted(repeats, key=lambda suburb: -(suburb.population or 0))
    for other in others:
        blanks = [field for field, value in structs.asdict(best).items() if value is None]
        best = structs.replace(best, **{field: getattr(other, field) for field in blanks})
    return best


def _suburb(row: Row) -> Suburb:
    if row.overflows:
        raise ValueError('more cells than the header has; put quotes around values like "1,300"')
    name = _optional(row, "suburb", _name)
    if name is None:
        raise ValueError("no suburb name")
    postcode = _optional(row, "postcode", read_postcode)
    if sign := sign_of_mail(name, postcode, row["type"]):
        raise ValueError(f"{name} is a mail address, not a suburb, going by {sign}")
    return Suburb(
        name=name,
        state=_state(name, row.cells["state"]),
        postcode=postcode,
        domain_id=_optional(row, "Domain id", _domain_id),
        population=_optional(row, "population", _count),
        search_volume=_optional(row, "search volume", _volume),
        median_price=_optional(row, "median price", _dollars) or None,
        latitude=_optional(row, "latitude", lambda text: _degrees(text, 90)) or None,
        longitude=_optional(row, "longitude", lambda text: _degrees(text, 180)) or None,
    )


def _optional(row: Row, field: str, read: Callable[[str], T]) -> T | None:
    text = row[field]
    try:
        return read(text) if text else None
    except ValueError as error:
        raise ValueError(f"{field} {text[:MAX_NAME_LENGTH]!r} {error}") from error


def _name(text: str) -> str:
    return ordinary_case(read_name(text))


def _state(name: str, cells: list[str]) -> str:
    for cell in cells:
        if code := state_code(cell):
            return code
    given = next((f" ({cell!r})" for cell in cells if cell), "")
    raise ValueError(f"{name} has no usable state{given}; write one of {', '.join(STATES)}")


def _domain_id(text: str) -> int:
    # An id shortened to 1.2E+07 has lost digits, and would name some other suburb.
    if re.search(r"[a-z]", text, re.IGNORECASE) or not (number := _count(text)):
        raise ValueError("is not an id; write all its digits or leave it blank")
    return number


def _count(text: str) -> int:
    number = read_number(text)
    if number < 0 or number != int(number):
        raise ValueError("is not a whole number from 0 up; correct it or leave it blank")
    return int(number)


def _volume(text: str) -> int:
    """Keyword tools give "<10" or "100-1K" where they will not be exact. The middle stands in."""
    if between := _VOLUME_RANGE.fullmatch(text):
        return sum(_count(bound.strip()) for bound in between.groupdict("0").values()) // 2
    return _count(text.removeprefix(">").removesuffix("+").strip())


def _dollars(text: str) -> int:
    number = read_number(text)
    if number and number < 10_000:
        raise ValueError("is too low for a property; write it in dollars, like 2450000")
    return round(number)


def _degrees(text: str, limit: int) -> float:
    # Degrees never reach the thousands, so a comma or a point can only start the fraction.
    text = text.replace(",", ".").replace("\N{MINUS SIGN}", "-")
    if not re.fullmatch(r"[-+]?\d+(\.\d+)?([eE][-+]?\d+)?", text) or abs(float(text)) > limit:
        raise ValueError(f"is not between -{limit} and {limit}; write decimal degrees")
    return float(text)
