"""A list of parcels or permit numbers, as CSV or JSON Lines."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from ari_common import text
from ari_common.errors import AriError
from ari_sources.files import read_rows
from ari_sources.permits.values import label_key

LARGEST_JSON_LINES = 500_000_000

_PARCEL = ["parcel_id", "parcel", "parcel_number", "parcel_no", "parcel_identifier"]
_PARCEL += ["strap", "pcn", "apn", "folio", "pin"]
_NUMBER = ["permit_number", "permit", "permit_no", "record_number"]
COLUMNS = {
    "parcel": _PARCEL,
    "number": _NUMBER,
    "address": ["situs_address", "site_address", "address"],
    "city": ["situs_city", "site_city", "city"],
    "code": ["municipality_code", "municipality", "muni_code"],
    "usage": ["usage_type", "property_usage_type", "usage", "land_use"],
    "eligible": ["eligible", "should_enqueue"],
}
_EITHER = "parcel or permit number"


class ParcelRow(Struct, frozen=True):
    """Everything is text, as written. With a `problem`, nothing else can be relied on."""

    line: int
    parcel: str = ""
    number: str = ""
    address: str = ""
    city: str = ""
    code: str = ""
    usage: str = ""
    eligible: str = ""
    problem: str | None = None


def read_parcels(path: Path, encoding: str = "utf-8-sig") -> Iterator[ParcelRow]:
    if path.suffix.lower() in (".jsonl", ".ndjson", ".json"):
        yield from _json_lines(path, encoding)
        return
    for row in read_rows(path, COLUMNS | {_EITHER: _PARCEL + _NUMBER}, [_EITHER], encoding):
        problem = "it has more cells than the header" if row.overflows else None
        yield ParcelRow(row.line, **{field: row[field] for field in COLUMNS}, problem=problem)


def _json_lines(path: Path, encoding: str) -> Iterator[ParcelRow]:
    try:
        if path.stat().st_size > LARGEST_JSON_LINES:
            raise AriError(f"{path} is larger than {LARGEST_JSON_LINES // 10**6} MB. Split it.")
        with path.open(encoding=encoding) as file:
            # An array with one object to a line will do as well.
            lines = ((n, line.strip(" \t\n[],")) for n, line in enumerate(file, 1))
            yield from (_json_row(n, line) for n, line in lines if line)
    except (OSError, LookupError, UnicodeError) as error:
        raise AriError(
            f"Cannot read {path} as {encoding} text: {error}. --encoding names another."
        ) from None


def _json_row(line: int, source: str) -> ParcelRow:
    try:
        given = msgspec.json.decode(source, type=dict[str, Any])
    except (ValueError, RecursionError):
        return ParcelRow(line, problem="it is not a JSON object on one line")
    values = {label_key(name): value for name, value in given.items() if value is not None}
    fields: dict[str, Any] = {}
    for field, names in COLUMNS.items():
        value = next((values[key] for key in map(label_key, names) if key in values), "")
        if not isinstance(value, str | int):
            return ParcelRow(line, problem=f"its {field} is not text")
        fields[field] = text.one_line(str(value))
    return ParcelRow(line, **fields)
