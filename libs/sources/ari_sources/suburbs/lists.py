"""Suburb lists as people bring them."""

import re
from collections.abc import Callable, Iterator
from operator import attrgetter
from pathlib import Path
from typing import TypeVar

from msgspec import Struct, structs

from ari_common.errors import AriError
from ari_common.model.mail import sign_of_mail
from ari_common.model.places import STATES, Suburb, place_of, state_code
from ari_common.model.postcodes import read_postcode
from ari_sources.files import Row, read_number, read_rows
from ari_sources.files.names import MAX_NAME_LENGTH, ordinary_case, read_name
from ari_sources.files.places import is_place, split_abs_name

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
# Boxes in the largest centres, whose postcodes lie among those of streets.
_BOXES = {"0801", "2001", "2057", "2059", "2123", "2124", "2616", "2901", "3001", "4001", "4002"}
_BOXES |= {"4003", "5001", "6001", "7001"}
_VOLUME_RANGE = re.compile(r"(?:<|(?P<least>[^-\u2013]+)[-\u2013])(?P<most>.+)")


class Unusable(Struct, frozen=True):
    line: int
    reason: str


class SuburbFile(Struct, frozen=True):
    """`suburbs` are in file order, one per id; `repeats` counts the rows merged into them."""

    suburbs: list[Suburb]
    repeats: int
    unusable: list[Unusable]


class _Listed(Struct, frozen=True):
    """`district` is the ABS's way to tell namesakes in one state apart."""

    line: int
    suburb: Suburb
    district: str | None


def read_suburbs(path: Path, encoding: str = "utf-8-sig") -> SuburbFile:
    """Raises AriError if the file cannot be understood, or holds no usable row."""
    listed, unusable = [], []
    for row in read_rows(path, COLUMNS, required=("suburb", "state"), encoding=encoding):
        try:
            listed.append(_listed(row))
        except ValueError as error:
            unusable.append(Unusable(row.line, str(error)))
    by_id: dict[str, list[_Listed]] = {}
    for each in _without_boxes(listed, unusable):
        by_id.setdefault(each.suburb.id, []).append(each)
    if not by_id and unusable:
        raise AriError(f"{path} has no usable row. Line {unusable[0].line}: {unusable[0].reason}.")
    if not by_id:
        raise AriError(f"{path} has no suburbs below its header. Add one per row.")
    groups = [_of_one_district(rows, unusable) for rows in by_id.values()]
    repeats = sum(len(group) - 1 for group in groups)
    return SuburbFile(list(map(_merged, groups)), repeats, sorted(unusable, key=attrgetter("line")))


def _without_boxes(listed: list[_Listed], unusable: list[Unusable]) -> Iterator[_Listed]:
    """A box's row stays if the list has no other for its suburb."""
    streets = {place_of(each.suburb.id) for each in listed if each.suburb.postcode not in _BOXES}
    for each in listed:
        if each.suburb.postcode in _BOXES and place_of(each.suburb.id) in streets:
            sign = f"its postcode, {each.suburb.postcode}"
            unusable.append(Unusable(each.line, _is_for_mail(each.suburb.name, sign)))
        else:
            yield each


def _is_for_mail(name: str, sign: str) -> str:
    return f"{name!r} is a mail address, not a suburb, going by {sign}"


def _of_one_district(rows: list[_Listed], unusable: list[Unusable]) -> list[Suburb]:
    """The most populous row first, or else the first, and then its repeats."""
    best, *_ = rows = sorted(rows, key=lambda each: -(each.suburb.population or 0))
    reason = f"{best.suburb.name!r} is also the suburb on line {best.line}; give each its postcode"
    unusable += (Unusable(each.line, reason) for each in rows if each.district != best.district)
    return [each.suburb for each in rows if each.district == best.district]


def _merged(repeats: list[Suburb]) -> Suburb:
    """The first counts, and the others fill its blanks."""
    best, *others = repeats
    for other in others:
        blanks = [field for field, value in structs.asdict(best).items() if value is None]
        best = structs.replace(best, **{field: getattr(other, field) for field in blanks})
    return best


def _listed(row: Row) -> _Listed:
    if row.overflows:
        raise ValueError('more cells than the header has; put quotes around values like "1,300"')
    written = _optional(row, "suburb", read_name)
    if written is None:
        raise ValueError("no suburb name")
    name, district, state = split_abs_name(written)
    if not is_place(name):
        raise ValueError(f"{name!r} is not a place")
    name = ordinary_case(name)
    return _Listed(row.line, _suburb(row, name, _state(name, row.cells["state"], state)), district)


def _suburb(row: Row, name: str, state: str) -> Suburb:
    postcode = _optional(row, "postcode", read_postcode)
    if sign := sign_of_mail(name, postcode, row["type"]):
        raise ValueError(_is_for_mail(name, sign))
    return Suburb(
        name=name,
        state=state,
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


def _state(name: str, cells: list[str], in_name: str | None) -> str:
    code = next(filter(None, map(state_code, cells)), in_name)
    if in_name and code != in_name:
        raise ValueError(f"{name!r} has {in_name} in its name, but {code} as its state")
    if code:
        return code
    given = next((f" ({cell!r})" for cell in cells if cell), "")
    raise ValueError(f"{name!r} has no usable state{given}; write one of {', '.join(STATES)}")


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
