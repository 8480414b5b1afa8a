"""OpenStreetMap, and All the Places, which uses its tags."""

import re

from msgspec import structs

from ari_common.model.sources import Credit
from ari_sources.files.values import words
from ari_sources.places.place import Feature, Place, Publisher

# Most of these leave the tag to a lookup by brand, which may not have run.
_SPIDERS = {
    "first_national_real_estate_au",
    "harcourts",
    "lj_hooker_au_nz",
    "mcgrath_au",
    "ray_white_au_nz",
}
_OSM_ID = re.compile(r"(node|way|relation)/\d+")


def _tag(feature: Feature, *keys: str) -> str:
    """The first of the keys that has a value."""
    values = map((feature.properties or {}).get, keys)
    return next((str(value) for value in values if value and isinstance(value, str | int)), "")


def _several(feature: Feature, *keys: str) -> tuple[str, ...]:
    values = (_tag(feature, prefix + key) for key in keys for prefix in ("", "contact:"))
    return tuple(filter(None, (part.strip() for value in values for part in value.split(";"))))


def _place(feature: Feature, key: str) -> Place:
    return Place(
        key=key,
        name=_name(feature),
        is_closed=bool(_tag(feature, "end_date")) or _tag(feature, "disused") == "yes",
        phones=_several(feature, "phone", "mobile"),
        emails=_several(feature, "email"),
        websites=_several(feature, "website"),
        street=_street(feature),
        suburb=_tag(feature, "addr:suburb", "addr:city"),
        state=_tag(feature, "addr:state"),
        postcode=_tag(feature, "addr:postcode"),
        country=_tag(feature, "addr:country"),
    )


def _name(feature: Feature) -> str:
    """With its branch, or every office of a chain would have one name."""
    name, branch = _tag(feature, "name", "brand"), _tag(feature, "branch")
    if not name or f" {words(branch)} " in f" {words(name)} ":
        return name
    return branch if words(name) in words(branch) else f"{name} {branch}".strip()


def _street(feature: Feature) -> str:
    number = "/".join(filter(None, (_tag(feature, "addr:unit"), _tag(feature, "addr:housenumber"))))
    street = _tag(feature, "addr:street")
    in_parts = street and f"{number} {street}".strip()
    return _tag(feature, "addr:street_address") or in_parts or _tag(feature, "addr:full")


def _is_tagged(feature: Feature) -> bool:
    return "estate_agent" in _several(feature, "office")


def _osm_id(feature: Feature) -> str:
    ids = (_tag(feature, "@id", "id"), str(feature.id))
    return next(filter(_OSM_ID.fullmatch, ids), "")


def _mapped(feature: Feature) -> Place | None:
    return _place(feature, _osm_id(feature)) if _is_tagged(feature) else None


def _scraped(feature: Feature) -> Place | None:
    spider, ref = _tag(feature, "@spider"), _tag(feature, "ref")
    if spider not in _SPIDERS and not _is_tagged(feature):
        return None
    key = str(feature.id or (ref and f"{spider}/{ref}"))
    # These come from chains' own lists of their offices.
    return structs.replace(_place(feature, key), may_be_a_person=False)


OPENSTREETMAP = Publisher(
    "osm",
    Credit("© OpenStreetMap contributors", "https://www.openstreetmap.org/copyright", "ODbL 1.0"),
    lambda feature: bool(_osm_id(feature)),
    _mapped,
)
ALL_THE_PLACES = Publisher(
    "alltheplaces",
    Credit("All the Places", "https://www.alltheplaces.xyz/", "CC0 1.0"),
    lambda feature: bool(_tag(feature, "@spider")),
    _scraped,
)
