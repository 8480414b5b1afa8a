"""Overture's places, under both its older categories and its newer taxonomy."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from ari_common.model.brands import brand_of
from ari_common.model.sources import Credit
from ari_sources.places.place import Feature, Place, Publisher

_AGENTS = {"real_estate_agent", "apartment_agent"}
_VAGUE = {"real_estate", "real_estate_service"}

_Texts = list[str | None] | None


class _Categories(Struct):
    primary: str | None = None
    alternate: _Texts = None
    alternates: _Texts = None


class _Names(Struct):
    primary: str | None = None


class _Address(Struct):
    freeform: str | None = None
    locality: str | None = None
    region: str | None = None
    postcode: str | int | None = None
    country: str | None = None


class _Properties(Struct):
    id: str | None = None
    names: _Names | None = None
    categories: _Categories | None = None
    taxonomy: _Categories | None = None
    operating_status: str | None = None
    confidence: Annotated[float, Meta(ge=0, le=1)] | None = None
    phones: _Texts = None
    emails: _Texts = None
    websites: _Texts = None
    addresses: list[_Address] | None = None


def _made(feature: Feature) -> bool:
    properties = feature.properties or {}
    return any(key in properties for key in ("names", "categories", "taxonomy", "sources"))


def _estate_agent(feature: Feature) -> Place | None:
    given = msgspec.convert(feature.properties, _Properties)
    name = (given.names and given.names.primary) or ""
    if not _is_estate_agent(given, name):
        return None
    address = given.addresses[0] if given.addresses else _Address()
    return Place(
        key=given.id or str(feature.id or ""),
        name=name,
        is_closed=(given.operating_status or "").endswith("closed"),
        confidence=given.confidence,
        phones=tuple(filter(None, given.phones or ())),
        emails=tuple(filter(None, given.emails or ())),
        websites=tuple(filter(None, given.websites or ())),
        street=address.freeform or "",
        suburb=address.locality or "",
        state=address.region or "",
        postcode=str(address.postcode or ""),
        country=address.country or "",
    )


def _is_estate_agent(given: _Properties, name: str) -> bool:
    """The vague category also holds developers and valuers, so it needs a second sign."""
    schemes = [scheme for scheme in (given.categories, given.taxonomy) if scheme]
    primary = {scheme.primary for scheme in schemes}
    if primary & _AGENTS:
        return True
    others = {other for scheme in schemes for other in scheme.alternate or scheme.alternates or ()}
    return bool(primary & _VAGUE and (others & _AGENTS or brand_of(name, {})))


# Each place has one of three licences. One credit serves a whole source, so it names them all.
OVERTURE = Publisher(
    "overture",
    Credit(
        "Overture Maps Foundation, overturemaps.org",
        "https://docs.overturemaps.org/attribution/",
        "CDLA Permissive 2.0, CC0 1.0, or Apache 2.0 (Copyright 2024 Foursquare Labs, Inc.)",
    ),
    _made,
    _estate_agent,
)
