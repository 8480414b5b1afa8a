"""Reads what a layer says of itself, its rows, and its errors, which come with HTTP 200."""

from datetime import UTC, tzinfo
from typing import Any

from msgspec import Struct

from ari_permits.layers.adapter import Description, decode
from ari_permits.layers.mapping import Column, Kind, Row
from ari_permits.portals.errors import Blocked, Transient, UnknownPage
from ari_permits.portals.trace import RawPage
from ari_permits.vendors.arcgis.times import UNKNOWN, Reference, day_of
from ari_sources.files.header import column_key

LARGEST_PAGE = 2_000
USUAL_PAGE = 1_000

_KINDS: dict[str, Kind] = {
    "Date": "instant",
    "TimestampOffset": "instant_with_offset",
    "DateOnly": "day",
}
_KINDS |= dict.fromkeys(["SmallInteger", "Integer", "BigInteger", "Single", "Double"], "number")
# Ids change when a publisher reloads, and would make every row look new.
_NOT_DATA = ("OID", "GlobalID", "Geometry", "Blob", "Raster")


class Layer(Description, frozen=True, kw_only=True):
    """`column_zones` overrules the layer's `zone`, and `codes_by_type` a column's codes."""

    id: str
    can_page: bool
    can_sort: bool
    zone: str | None = None
    column_zones: dict[str, str | None] = {}
    type_column: str = ""
    codes_by_type: dict[str, dict[str, dict[str, str]]] = {}

    def zone_of(self, column: Column) -> str | None:
        return self.column_zones.get(column.name.casefold(), self.zone)

    def day_zone(self, column: Column, county: tzinfo) -> tzinfo:
        """The zone at whose midnight the column's days begin."""
        return UTC if column.kind == "instant" and self.zone_of(column) == UNKNOWN else county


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


class _Tracking(Struct, rename="camel"):
    creation_date_field: str | None = None
    edit_date_field: str | None = None
    date_fields_time_reference: Reference | None = None


class _Span(Struct, rename="camel"):
    start_time_field: str | None = None
    end_time_field: str | None = None
    time_reference: Reference | None = None


class _Metadata(Struct, rename="camel"):
    fields: list[_Field]
    max_record_count: int | None = None
    supports_advanced_queries: bool = False
    advanced_query_capabilities: _Capabilities | None = None
    date_fields_time_reference: Reference | None = None
    # Servers write the first, and Esri's reference the second.
    dates_in_unknown_timezone: bool | None = None
    dates_in_unknown_time_zone: bool | None = None
    edit_fields_info: _Tracking | None = None
    time_info: _Span | None = None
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
        zone=_zone(about),
        column_zones=_column_zones(about),
        type_column=type_column,
        codes_by_type={
            _text(each.id): {name: d.codes for name, d in (each.domains or {}).items() if d}
            | {type_column: {_text(each.id): _text(each.name)}}
            for each in about.types or []
            if type_column
        },
    )


def read_attributes(layer: Layer, attributes: dict[str, Any], county: tzinfo) -> Row:
    """A code that is not listed is kept."""
    own_codes = layer.codes_by_type.get(_text(attributes.get(layer.type_column)), {})
    row = {}
    for column in layer.columns:
        if (value := attributes.get(column.name)) is None:
            continue
        is_time = column.is_date and column.kind != "day"
        if is_time and (day := day_of(value, layer.day_zone(column, county))):
            row[column.name] = str(day)
        else:
            text = _text(value)
            row[column.name] = (own_codes.get(column.name) or column.codes).get(text, text)
    return row


def _text(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _type_of(each: _Field) -> str:
    return each.type.removeprefix("esriFieldType")


def _column(each: _Field) -> Column:
    alias = each.alias if each.alias and column_key(each.alias) != column_key(each.name) else ""
    codes = each.domain.codes if each.domain else {}
    return Column(each.name, _KINDS.get(_type_of(each), "text"), alias, codes)


def _zone(about: _Metadata) -> str | None:
    if about.dates_in_unknown_timezone or about.dates_in_unknown_time_zone:
        return UNKNOWN
    return (about.date_fields_time_reference or Reference()).zone


def _column_zones(about: _Metadata) -> dict[str, str | None]:
    span, edits = about.time_info or _Span(), about.edit_fields_info or _Tracking()
    declared = [
        (span.start_time_field, span.time_reference),
        (span.end_time_field, span.time_reference),
        (edits.creation_date_field, edits.date_fields_time_reference),
        (edits.edit_date_field, edits.date_fields_time_reference),
    ]
    return {name.casefold(): reference.zone for name, reference in declared if name and reference}
