"""The two searches: agencies by query, and listings by criteria."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import Annotated, Literal

import msgspec

from ari_sandbox.domain.listing_replies import LISTING_TYPES
from ari_sandbox.domain.model import Agency, Listing, Place
from ari_sandbox.domain.world import World

Hit = tuple[Agency, Place | None]

_TERM = re.compile(r'(-?\w+):(\([^)]*\)|"[^"]*"|\S+)')
_SORT_KEYS: dict[str, Callable[[Listing], date]] = {
    "SoldDate": lambda listing: listing.sold_on or date.min,
    "DateListed": lambda listing: listing.listed_on,
    "DateUpdated": lambda listing: listing.updated_at,
}


def moment(text: str) -> datetime:
    parsed = datetime.fromisoformat(text)
    return parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)


def find_agencies(world: World, query: str) -> tuple[Iterable[Hit], int]:
    """The agencies that match, each with the suburb it matched, and how many there are."""
    terms = _terms(query)
    closed_too = "all" in terms.get("in", [])
    types = terms.get("accountType")
    hits: Iterable[Hit]
    if "suburbId" in terms:
        hits = _serving(world, terms["suburbId"])
    else:
        hits = ((agency, None) for agency in world.all_agencies())
    hits = (hit for hit in hits if closed_too or not hit[0].closed)
    hits = (hit for hit in hits if not types or hit[0].account_type.lower() in types)
    if not terms.keys() & {"suburbId", "name"}:
        return hits, world.count_agencies(closed_too=closed_too, types=types)
    names = terms.get("name", [""])
    found = [hit for hit in hits if any(name in hit[0].name.lower() for name in names)]
    return found, len(found)


def _terms(query: str) -> dict[str, list[str]]:
    terms = {
        field: [choice.strip().lower() for choice in value.strip('()"').split(" OR ")]
        for field, value in _TERM.findall(query)
    }
    if unknown := terms.keys() - {"suburbId", "accountType", "name", "in", "-is"}:
        raise ValueError(f"The sandbox cannot search by {', '.join(sorted(unknown))}")
    if plain_text := _TERM.sub("", query).strip(' "'):
        terms["name"] = [plain_text.lower()]
    return terms


def _serving(world: World, suburb_ids: list[str]) -> Iterable[Hit]:
    hits: dict[int, Hit] = {}
    for suburb_id in suburb_ids:
        if not suburb_id.isdecimal():
            raise ValueError(f"suburbId must be an integer, not {suburb_id!r}")
        with suppress(KeyError):
            place = world.place(int(suburb_id))
            for agency in place.agencies + world.visitors(place):
                hits.setdefault(agency.id, (agency, place))
    return hits.values()


class Location(msgspec.Struct, rename="camel"):
    state: str
    suburb: str
    post_code: Annotated[str, msgspec.Meta(pattern=r"\A([0-9]{4})?\Z")] | None = None
    include_surrounding_suburbs: bool = False


class Sort(msgspec.Struct, rename="camel"):
    sort_key: str = "Default"
    direction: Literal["Ascending", "Descending"] = "Descending"


class Criteria(msgspec.Struct, rename="camel"):
    listing_type: Literal["Sale", "Rent", "Share", "Sold", "NewHomes"] = "Sale"
    locations: list[Location] = []
    advertiser_ids: list[int] = []
    listed_since: str | None = None
    updated_since: str | None = None
    sort: Sort = msgspec.field(default_factory=Sort)
    page_number: int | None = None
    page_size: int | None = None


def find_listings(world: World, criteria: Criteria) -> list[Listing]:
    found = [
        listing
        for listing in _candidates(world, criteria)
        if LISTING_TYPES.get(listing.stage) == criteria.listing_type
        and (not criteria.advertiser_ids or listing.agency_id in criteria.advertiser_ids)
    ]
    if criteria.listed_since:
        first_day = moment(criteria.listed_since).date()
        found = [listing for listing in found if listing.listed_on >= first_day]
    if criteria.updated_since:
        since = moment(criteria.updated_since)
        found = [listing for listing in found if listing.updated_at >= since]
    key = _SORT_KEYS.get(criteria.sort.sort_key, _SORT_KEYS["DateUpdated"])
    return sorted(found, key=key, reverse=criteria.sort.direction == "Descending")


def _candidates(world: World, criteria: Criteria) -> list[Listing]:
    if criteria.locations:
        return [listing for place in _places(world, criteria) for listing in _listings_in(place)]
    if not criteria.advertiser_ids:
        raise ValueError("The sandbox needs locations or advertiserIds")
    agencies = []
    for agency_id in dict.fromkeys(criteria.advertiser_ids):
        with suppress(KeyError):
            agencies.append(world.agency(agency_id))
    return _listings_of(agencies)


def _places(world: World, criteria: Criteria) -> Iterable[Place]:
    places = []
    for location in criteria.locations:
        if world.has_suburb(location.suburb):
            places.append(world.suburb(location.suburb, location.state, location.post_code))
            if location.include_surrounding_suburbs:
                places.append(world.next_door(places[-1]))
    return dict.fromkeys(places)


def _listings_in(place: Place) -> list[Listing]:
    local = [listing for listing in _listings_of(place.agencies) if listing.place is place]
    return local + place.private_listings


def _listings_of(agencies: Iterable[Agency]) -> list[Listing]:
    return [listing for agency in agencies if not agency.closed for listing in agency.listings]
