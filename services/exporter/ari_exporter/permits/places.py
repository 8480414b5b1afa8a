"""Which page shows a permit. Splitting one place does less harm than joining two."""

import re
from collections.abc import Collection
from typing import NamedTuple

from ari_common.model.permits.names import bare_parcel, fingerprint, safe_name, shown_parcel_key
from ari_common.text import slugify
from ari_exporter.permits.public import Site

_CAPITALS = re.compile(r"\b(?:[NS][ew]|Us|Sr|Cr|Fm)\b")
_ORDINAL = re.compile(r"(?<=\d)(?:St|Nd|Rd|Th)\b|'S\b")


class Place(NamedTuple):
    section: str
    county: str
    key: str


def parcel_for(shown: str, searched: Collection[str], *, keeps_punctuation: bool) -> str:
    """The key of a parcel that a permit shows. `searched` are keys with the same characters.

    Where punctuation matters to a portal, 1-23 and 1.23 are one parcel, and 12-3 is another.
    """
    parts, bare = _parts(shown), bare_parcel(shown)
    if alike := [key for key in searched if _parts(key) == parts]:
        return shown.upper() if shown.upper() in alike else min(alike)
    if len(parts) == len(searched) == 1:
        return min(searched)
    return "-".join(parts) if keeps_punctuation or (searched and bare not in searched) else bare


def address_key(site: Site, portal: str) -> str:
    """Without a city, only the portal tells one town's Main Street from the next one's."""
    return "|".join((*site, "" if site.city else portal))


def with_less(site: Site) -> set[Site]:
    """The same address with its city, its ZIP code or both left out."""
    line, unit, city, zip = site
    return {Site(line, unit, *town) for town in ((city, ""), ("", zip), ("", ""))} - {site}


def is_own(place: Place, shown_parcel: str | None) -> bool:
    """Whether a permit's address is the place's. One that shows another parcel has that one's."""
    shown = shown_parcel_key(shown_parcel)
    return place.section != "parcels" or shown in (None, bare_parcel(place.key))


def slug_of(place: Place, name: str) -> str:
    if place.section == "parcels":
        return f"{place.county}-{safe_name(place.key)}"
    return f"{place.county}-{slugify(name, max_length=60) or 'x'}-{fingerprint(place.key)}"


def label_of(site: Site) -> str:
    return ", ".join(filter(None, (street_of(site), city_of(site))))


def street_of(site: Site) -> str:
    return _titled(site.line) + (f" #{site.unit}" if site.unit else "")


def city_of(site: Site) -> str | None:
    return f"{_titled(site.city)} {site.zip}".strip() or None


def _titled(text: str) -> str:
    titled = _CAPITALS.sub(lambda match: match[0].upper(), text.title())
    return _ORDINAL.sub(lambda match: match[0].lower(), titled)


def _parts(parcel: str) -> list[str]:
    return re.findall(r"[^\W_]+", parcel.upper())
