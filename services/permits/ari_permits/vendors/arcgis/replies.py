"""Reads what a layer says of itself, its rows, and its errors, which come with HTTP 200."""

from datetime import UTC, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from msgspec import Struct, field

from ari_common.tabular.header import column_key
from ari_permits.layers.adapter import Description, decode
from ari_permits.layers.mapping import Column, Kind, Row
from ari_permits.portals.errors import Blocked, Transient, UnknownPage
from ari_permits.portals.trace import RawPage
from ari_permits.portals.values import is_zone

LARGEST_PAGE = 2_000
USUAL_PAGE = 1_000
# Midnight anywhere in the fifty states is the same day there.
DEFAULT_ZONE = "America/New_York"

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_KINDS: dict[str, Kind] = {"Date": "instant", "DateOnly": "day"}
_KINDS |= dict.fromkeys(["SmallInteger", "Integer", "BigInteger", "Single", "Double"], "number")
# Ids change when a publisher reloads, and would make every row look new.
_NOT_DATA = ("OID", "GlobalID", "Geometry", "Blob", "Raster")
_WINDOWS_ZONES = {
    "Central Standard Time": "America/Chicago",
    "Mountain Standard Time": "America/Denver",
    "US Mountain Standard Time": "America/Phoenix",
    "Pacific Standard Time": "America/Los_Angeles",
    "Alaskan Standard Time": "America/Anchorage",
    "Hawaiian Standard Time": "Pacific/Honolulu",
}


class Layer(Description, frozen=True, kw_only=True):
    """`zone` is the layer's own, if not UTC. `codes_by_type` overrules a column's codes."""

    id: str
    can_page: bool
    can_sort: bool
    zone: str | None = None
    type_column: str = ""
    codes_by_type: dict[str, dict[str, dict[str, str]]] = {}


class _Code(Struct):
    code: Any
    name: Any


class _Domain(Struct, rename="camel"):
    coded_values: list[_Code] = []

    @property
    def codes(self) -> dict[str, str]:
        return {_text(value.code): _text(value.name) for value in self.coded_values}


class _Field(Struct):
    name: str
    type: str
    alias: str | None = None
    domain: _Domain | None = None


class _Type(Struct):
    id: Any
    name: Any
    domains: dict[str, _Domain | None] | None = None


class _Capabilities(Struct, rename="camel"):
    supports_pagination: bool = False


class _Zone(Struct):
    windows: str | None = field(name="timeZone", default=None)
    iana: str | None = field(name="timeZoneIANA", default=None)


class _Metadata(Struct, rename="camel"):
    fields: list[_Field]
    max_record_count: int | None = None
    supports_advanced_queries: bool = False
    advanced_query_capabilities: _Capabilities | None = None
    date_fields_time_reference: _Zone | None = None
    type_id_field: str | None = None
    types: list[_Type] | None = None


class _Feature(Struct):
    attributes: dict[str, Any]


class Features(Struct, rename="camel"):
    features: list[_Feature]
    exceeded_transfer_limit: bool = False


class Count(Struct):
    count: int


class Ids(Struct, rename="camel"):
    object_ids: list[int] | None


class _Error(Struct):
    code: int | None = None
    message: str | None = None
    details: Any = None


class _Reply(Struct):
    error: _Error | None = None


def check(page: RawPage) -> RawPage:
    if not (error := decode(page, _Reply).error):
        return page
    said = f"error {error.code}: {error.message} {error.details or ''}"
    if error.code in (401, 403, 498, 499):
        raise Blocked("login", f"the layer asks for a login ({said})")
    if error.code and (error.code == 429 or error.code >= 500):
        raise Transient(f"the layer answered {said}", error.code)
    raise UnknownPage(f"the layer answered {said}")


def read_layer(page: RawPage) -> Layer:
    about = decode(page, _Metadata)
    ids = [each.name for each in about.fields if each.type == "esriFieldTypeOID"]
    if not (ids and ids[0].replace(".", "_").isidentifier()):
        raise UnknownPage("the layer has no object id to page by")
    can_page = (about.advanced_query_capabilities or _Capabilities()).supports_pagination
    typed_by = (about.type_id_field or "").casefold()
    type_column = next((f.name for f in about.fields if f.name.casefold() == typed_by), "")
    return Layer(
        columns=[_column(f) for f in about.fields if _type_of(f) not in _NOT_DATA],
        page_size=min(max(about.max_record_count or USUAL_PAGE, 1), LARGEST_PAGE),
        id=ids[0],
        can_page=can_page,
        can_sort=can_page or about.supports_advanced_queries,
        zone=_zone(about.date_fields_time_reference or _Zone()),
        type_column=type_column,
        codes_by_type={
            _text(each.id): {name: d.codes for name, d in (each.domains or {}).items() if d}
            | {type_column: {_text(each.id): _text(each.name)}}
            for each in about.types or []
            if type_column
        },
    )


def read_attributes(layer: Layer, attributes: dict[str, Any], zone: ZoneInfo) -> Row:
    """A code that is not listed is kept."""
    own_codes = layer.codes_by_type.get(_text(attributes.get(layer.type_column)), {})
    row = {}
    for column in layer.columns:
        if (value := attributes.get(column.name)) is None:
            continue
        if column.kind == "instant" and isinstance(value, int | float):
            row[column.name] = _day(value, zone)
        else:
            text = _text(value)
            row[column.name] = (own_codes.get(column.name) or column.codes).get(text, text)
    return row


def _day(milliseconds: float, zone: ZoneInfo) -> str:
    """Many layers store a day as its midnight in UTC, whatever zone they declare."""
    try:
        instant = _EPOCH + timedelta(milliseconds=milliseconds)
        return str((instant if instant.time() == time() else instant.astimezone(zone)).date())
    except OverflowError:
        return _text(milliseconds)


def _text(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _type_of(each: _Field) -> str:
    return each.type.removeprefix("esriFieldType")


def _column(each: _Field) -> Column:
    alias = each.alias if each.alias and column_key(each.alias) != column_key(each.name) else ""
    codes = each.domain.codes if each.domain else {}
    return Column(each.name, _KINDS.get(_type_of(each), "text"), alias, codes)


def _zone(declared: _Zone) -> str | None:
    if (declared.windows or declared.iana or "UTC").endswith(("UTC", "Universal Time")):
        return None
    if declared.iana and is_zone(declared.iana):
        return declared.iana
    return _WINDOWS_ZONES.get(declared.windows or "", DEFAULT_ZONE)
