"""Turns the JSON of Domain's successful replies into ARI's own terms."""

import re
from collections.abc import Callable
from datetime import date
from typing import Any, Generic, TypeVar, get_args

from msgspec import Struct

from ari_common.model.events.directory import Sighting
from ari_common.model.ids import domain_number
from ari_common.model.places import state_code
from ari_common.model.profiles import AgencyProfile, AgentProfile, Listing, ListingStatus
from ari_common.runtime.settings import AccountType
from ari_sources.domain.fields import Fields

T = TypeVar("T")

_LIVE = {"live", "new", "recentlyupdated", "underoffer", "deposittaken", "newdevelopment"}


class Unreadable(Exception):
    """The reply is not what this endpoint gives, so it must not pass for "no results"."""


class Results(Struct, Generic[T], frozen=True):
    """One page. `size` also counts results that could not be used."""

    items: list[T]
    ids: list[int]
    size: int


class Agent(Struct, frozen=True):
    id: int
    employer: int | None
    profile: AgentProfile


class Agency(Struct, frozen=True):
    """`agents` is None if the reply has no roster. `unusable` counts entries without an id."""

    profile: AgencyProfile
    agents: list[Agent] | None
    unusable: int
    account_type: str


class AgencyHit(Struct, frozen=True):
    sighting: Sighting
    suburb_searched: str | None


class ListingHit(Struct, frozen=True):
    """`advertiser` is None for a private seller."""

    advertiser: Sighting | None
    sold_on: date | None


def suburb_id(body: Any) -> int | None:
    """None if Domain knows no such suburb."""
    places = _array(body)
    if not places:
        return None
    for entry in places[0].each("ids"):
        if entry.word("level") == "suburb" and (found := entry.id("id")):
            return found
    raise Unreadable("the reply has no suburb id")


def agency_hits(body: Any) -> Results[AgencyHit]:
    return _results(body, _array(body), _agency_hit)


def listing_hits(body: Any) -> Results[ListingHit]:
    """A project is one result with many listings."""
    results = _array(body)
    items = [item for result in results for item in result.each("listings") or [result["listing"]]]
    return _results(body, items, _listing_hit)


def agency(body: Any, asked_for: int) -> Agency:
    reply = Fields(body)
    if reply.id("id") not in (None, asked_for):
        raise Unreadable(f"the reply is about agency {reply.id('id')}")
    if not reply.text("name"):
        raise Unreadable("the reply names no agency")
    account_type = _account_type(reply)
    if reply.array("agents") is None:
        return Agency(_agency_profile(reply, None), None, 0, account_type)
    entries = reply.each("agents")
    usable = _identified(entries)
    agents = list({id: _agent(id, entry) for id, entry in usable}.values())
    principal = _principal(reply["details"].text("principalName"), agents)
    return Agency(
        _agency_profile(reply, principal), agents, len(entries) - len(usable), account_type
    )


def agent(body: Any, asked_for: int) -> Agent:
    reply = Fields(body)
    if reply.id("agentId") not in (None, asked_for):
        raise Unreadable(f"the reply is about agent {reply.id('agentId')}")
    if not (reply.text("firstName") or reply.text("lastName")):
        raise Unreadable("the reply names no agent")
    return _agent(asked_for, reply)


def listings(body: Any) -> Results[Listing]:
    return _results(body, _array(body), _listing)


def _results(body: Any, items: list[Fields], read: Callable[[int, Fields], T]) -> Results[T]:
    usable = _identified(items)
    return Results([read(id, item) for id, item in usable], [id for id, _ in usable], len(body))


def _array(body: Any) -> list[Fields]:
    if not isinstance(body, list):
        raise Unreadable("the reply is not a list")
    return [Fields(item) for item in body]


def _identified(items: list[Fields]) -> list[tuple[int, Fields]]:
    usable = [(id, item) for item in items if (id := item.id("id"))]
    if items and not usable:
        raise Unreadable("nothing in the list has an id")
    return usable


def _agency_hit(id: int, item: Fields) -> AgencyHit:
    profile = AgencyProfile(
        name=item.text("name"),
        phone=item.text("telephone") or item.text("mobile") or item.text("rentalTelephone"),
        email=item.text("email") or item.text("rentalEmail"),
        street_address=_joined(item.text("address1"), item.text("address2")),
        suburb=_place_name(item.text("suburb")),
        state=state_code(item.text("state") or ""),
        logo_url=item.url("logoUrl"),
        description=item.prose("description"),
        for_sale=item.count("numberForSale"),
        for_rent=item.count("numberForRent"),
        domain_url_fragment=item.text("domainUrl"),
    )
    return AgencyHit(Sighting(str(id), profile, item.flag("inSuburb")), item.text("querySuburb"))


def _listing_hit(_id: int, item: Fields) -> ListingHit:
    advertiser, sighting = item["advertiser"], None
    if advertiser.word("type") != "private" and (agency := advertiser.id("id")):
        profile = AgencyProfile(name=advertiser.text("name"), logo_url=advertiser.url("logoUrl"))
        sighting = Sighting(str(agency), profile)
    return ListingHit(sighting, item["soldData"].day("soldDate"))


def _account_type(reply: Fields) -> str:
    """One that is missing, or new to us, says nothing against the agency."""
    word = reply.word("accountType")
    return word if word and word in get_args(AccountType) else "none"


def _agency_profile(reply: Fields, principal: int | None) -> AgencyProfile:
    details, profile = reply["details"], reply["profile"]
    contacts = [
        reply["contactDetails"][d] for d in ("general", "residentialSale", "residentialRent")
    ]
    phones = [
        *(contact.text("phone") for contact in contacts),
        contacts[0].text("mobile"),
    ]
    emails = [*(contact.text("email") for contact in contacts), details.text("salesEmail")]
    return AgencyProfile(
        name=reply.text("name"),
        phone=next(filter(None, phones), None),
        email=next(filter(None, emails), details.text("rentalEmail")),
        website=details.url("agencyWebsite") or profile.url("agencyWebsite"),
        street_address=_joined(details.text("streetAddress1"), details.text("streetAddress2")),
        suburb=_place_name(details.text("suburb")),
        state=state_code(details.text("state") or ""),
        postcode=_postcode(details),
        latitude=_degrees(profile.number("mapLatitude"), 90),
        longitude=_degrees(profile.number("mapLongitude"), 180),
        logo_url=profile.url("agencyLogoStandard") or profile.url("agencyLogoSmall"),
        description=profile.prose("agencyDescription"),
        for_sale=profile.count("numberForSale"),
        for_rent=profile.count("numberForRent"),
        domain_profile_url=profile.url("profileWebsite"),
        principal_id=str(principal) if principal else None,
        hides_prices=details.flag("showPastSalesPrices") is False or None,
        hides_from_directory=reply["agencyOptions"].flag("agentDirectoryListing") is False or None,
    )


def _agent(id: int, entry: Fields) -> Agent:
    photos = (entry.url(name) for name in ("photo", "mugShotNew", "mugShotURL"))
    profile = AgentProfile(
        first_name=entry.text("firstName"),
        last_name=entry.text("lastName"),
        job_position=entry.text("jobPosition"),
        email=entry.text("email") or entry.text("secondaryEmail"),
        phone=entry.text("phone"),
        mobile=entry.text("mobile"),
        photo_url=next((url for url in photos if url and "noagentphoto" not in url.lower()), None),
        profile_text=entry.prose("profileText"),
        facebook_url=entry.url("facebookUrl"),
        twitter_url=entry.url("twitterUrl"),
        linkedin_url=entry.url("linkedInUrl"),
        website_url=entry.url("personalWebsiteUrl"),
        video_url=entry.url("agentVideo"),
        domain_profile_url=entry.url("profileUrl"),
        is_sale_active=entry.flag("saleActive"),
        is_rental_active=entry.flag("rentalActive"),
        hides_sales=entry.flag("isHideSoldLeasedListings") or None,
    )
    return Agent(id, entry.id("agencyId"), profile)


def _principal(name: str | None, agents: list[Agent]) -> int | None:
    """Only a sole match counts: naming the wrong person is worse than naming none."""

    def plain(*parts: str | None) -> list[str]:
        return re.sub(r"\(.*?\)", " ", " ".join(filter(None, parts))).casefold().split()

    wanted = plain(name)
    matches = [a.id for a in agents if plain(a.profile.first_name, a.profile.last_name) == wanted]
    return matches[0] if wanted and len(matches) == 1 else None


def _listing(id: int, item: Fields) -> Listing:
    address, price = item["addressParts"], item["priceDetails"]
    sale, status = item["saleDetails"]["soldDetails"], _status(item)
    advertiser = item["advertiserIdentifiers"]
    shows_street = address.word("displayType") in (None, "fulladdress", "streetandsuburb")
    return Listing(
        id=str(id),
        status=status,
        listing_type=item.word("objective"),
        channel=item.word("channel"),
        agent_ids=_ids(advertiser.array("contactIds")),
        conjunction_ids=_ids(advertiser.array("conjunctionContactIds")),
        property_type=item.first_text("propertyTypes"),
        address=address.text("displayAddress") if shows_street else None,
        suburb=_place_name(address.text("suburb")),
        state=state_code(address.text("stateAbbreviation") or ""),
        postcode=_postcode(address),
        bedrooms=item.number("bedrooms"),
        bathrooms=item.number("bathrooms"),
        carspaces=item.number("carspaces"),
        land_area_sqm=item.number("landAreaSqm"),
        list_price=_shown(price, "price"),
        sold_price=_shown(sale, "soldPrice") if status == "sold" else None,
        listed_date=item.day("dateListed"),
        sold_date=sale.day("soldDate") if status == "sold" else None,
    )


def _ids(given: list[Any] | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(str, filter(None, map(domain_number, given or [])))))


def _status(item: Fields) -> ListingStatus:
    status, sale = item.word("status"), item["saleDetails"]["soldDetails"]
    said = (status, item.word("saleMode"))
    if sale.word("soldAction") == "withdrawn" or item.flag("isWithdrawn"):
        return "withdrawn"
    if "sold" in said or (status == "archived" and sale.day("soldDate")):
        return "sold"
    if "leased" in said:
        return "leased"
    return "live" if status in _LIVE else "archived"


def _shown(price: Fields, name: str) -> int | None:
    return None if price.flag("canDisplayPrice") is False else price.count(name) or None


def _joined(*lines: str | None) -> str | None:
    return ", ".join(filter(None, lines)) or None


def _place_name(name: str | None) -> str | None:
    return name.title() if name and (name.isupper() or name.islower()) else name


def _postcode(address: Fields) -> str | None:
    postcode = address.text("postcode") or ""
    return postcode.zfill(4) if re.fullmatch(r"[0-9]{3,4}", postcode) else None


def _degrees(value: float | None, most: int) -> float | None:
    """Zero is how Domain says that it has no position."""
    return value if value and abs(value) <= most else None
