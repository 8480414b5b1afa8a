"""Listings as Domain sends them: one shape for an agency's, another for search results."""

from collections.abc import Sequence

from ari_sandbox.domain.agency_replies import banner, logo
from ari_sandbox.domain.dialect import SITE, for_level, instant, loose_date, present
from ari_sandbox.domain.geography import STATES, coordinates
from ari_sandbox.domain.model import Agency, Agent, Listing, Stage
from ari_sandbox.domain.options import AccessLevel
from ari_sandbox.domain.people import IMAGES
from ari_sandbox.domain.words import MOBILES, slug
from ari_sandbox.replies import Json

LISTING_TYPES: dict[Stage, str] = {
    "for_sale": "Sale",
    "for_rent": "Rent",
    "sold": "Sold",
    "withdrawn": "Sold",
}

_SUMMARY_LENGTH = 80
_STATUS_AND_MODE: dict[Stage, tuple[str, str]] = {
    "for_sale": ("live", "buy"),
    "for_rent": ("live", "rent"),
    "sold": ("sold", "sold"),
    "leased": ("leased", "leased"),
    "withdrawn": ("archived", "archived"),
}
_SEARCH_SALE_METHODS = {
    "auction": "SoldByAuction",
    "privateTreaty": "SoldByPrivateTreaty",
    "withdrawn": "Withdrawn",
}


def agency_listing(listing: Listing, level: AccessLevel) -> Json:
    status, mode = _status_and_mode(listing)
    latitude, longitude = coordinates(listing.place, listing.id)
    detailed = {
        "objective": "rent" if listing.is_rental else "sale",
        "saleMode": mode,
        "channel": "residential",
        "propertyTypes": [listing.property_type],
        "advertiserIdentifiers": _identifiers(listing),
        "addressParts": _address_parts(listing),
        "geoLocation": {"latitude": latitude, "longitude": longitude},
        "bedrooms": float(listing.bedrooms),
        "bathrooms": float(listing.bathrooms),
        "carspaces": float(listing.carspaces),
        "landAreaSqm": listing.land_area,
        "headline": listing.headline,
        "description": _description(listing),
        "media": [{"category": "image", "type": "photo", "url": _photo(listing)}],
        "priceDetails": _price_details(listing),
        "saleDetails": None if listing.is_rental else _sale_details(listing),
        "rentalDetails": _rental_details(listing) if listing.is_rental else None,
        "dateListed": loose_date(listing.id, listing.listed_on),
        "dateUpdated": instant(listing.updated_at),
        "seoUrl": f"{SITE}/{_slug(listing)}",
    }
    full = {"isWithdrawn": listing.stage == "withdrawn"}
    return for_level(level, {"id": listing.id, "status": status}, present(detailed), full)


def search_result(listing: Listing, agency: Agency | None, agents: Sequence[Agent]) -> Json:
    fields = {
        "id": listing.id,
        "listingType": LISTING_TYPES[listing.stage],
        "advertiser": _advertiser(agency, agents) if agency else {"type": "Private", "id": 0},
        "priceDetails": {"displayPrice": _display_price(listing)},
        "media": [{"category": "Image", "url": _photo(listing)}],
        "propertyDetails": _property_details(listing),
        "headline": listing.headline,
        "summaryDescription": f"<b></b><br />{_description(listing)[:_SUMMARY_LENGTH]}...",
        "dateListed": f"{listing.listed_on}T08:04:33",
        "soldData": _sold_data(listing) if listing.sold_on else None,
        "listingSlug": _slug(listing),
    }
    if listing.project:
        project = {"id": listing.id % 9_973, "name": listing.project, "suburb": listing.place.name}
        return {"type": "Project", "project": project, "listings": [present(fields)]}
    return {"type": "PropertyListing", "listing": present(fields)}


def _status_and_mode(listing: Listing) -> tuple[str, str]:
    if listing.stage == "withdrawn" and listing.id % 3 == 0:
        return _STATUS_AND_MODE["sold"]  # Only `soldAction` gives this one away.
    if listing.stage == "for_sale" and listing.id % 7 == 0:
        return "underOffer", "buy"
    return _STATUS_AND_MODE[listing.stage]


def _identifiers(listing: Listing) -> Json:
    return {
        "advertiserType": "agency",
        "advertiserId": listing.agency_id,
        "contactIds": listing.agent_ids,
        "agentIds": [f"A{agent_id % 999_983}" for agent_id in listing.agent_ids],
        "conjunctionContactIds": listing.conjunction_ids,
    }


def _advertiser(agency: Agency, agents: Sequence[Agent]) -> Json:
    return {
        "type": "Agency",
        "id": agency.id,
        "name": agency.name,
        "logoUrl": logo(agency),
        "bannerUrl": banner(agency),
        "preferredColourHex": agency.colour,
        "contacts": [present({"name": agent.name, "photoUrl": agent.photo}) for agent in agents],
    }


def _street_fields(listing: Listing) -> dict[str, str]:
    fields = {
        "unitNumber": listing.unit,
        "streetNumber": listing.street_number,
        "street": listing.street,
    }
    return dict.fromkeys(fields, "") if listing.hides_address else fields


def _address(listing: Listing) -> str:
    if listing.hides_address:
        return listing.place.name
    unit = f"{listing.unit}/" if listing.unit else ""
    return f"{unit}{listing.street_number} {listing.street}, {listing.place.name}"


def _address_parts(listing: Listing) -> Json:
    place = listing.place
    fields = {
        "displayType": "suburbOnly" if listing.hides_address else "fullAddress",
        "displayAddress": f"{_address(listing)} {place.state} {place.postcode}",
        "suburb": place.name,
        "postcode": place.postcode,
        "stateAbbreviation": place.state.lower() if place.state in STATES else None,
    }
    if listing.hides_address:
        fields["displayAddress"] = place.name
    return _street_fields(listing) | fields


def _property_details(listing: Listing) -> Json:
    place = listing.place
    latitude, longitude = coordinates(place, listing.id)
    fields = {
        "displayableAddress": _address(listing),
        "suburb": place.name.upper(),
        "state": place.state,
        "postcode": place.postcode,
        "propertyType": listing.property_type[0].upper() + listing.property_type[1:],
        "bedrooms": float(listing.bedrooms),
        "bathrooms": float(listing.bathrooms),
        "carspaces": listing.carspaces,
        "landArea": listing.land_area,
        "latitude": latitude,
        "longitude": longitude,
    }
    return _street_fields(listing) | present(fields)


def _public_price(listing: Listing) -> int | None:
    return None if listing.hides_price else listing.price


def _display_price(listing: Listing) -> str:
    """Free text. A figure in it is a guide, not the sale price, and may show though hidden."""
    if listing.price is None:
        return "Contact agent"
    if listing.is_rental:
        return f"${listing.price:,} per week"
    guide = listing.price * 9 // 100_000 * 10_000
    texts = (
        f"Offers over ${guide:,}",
        f"${guide:,} - ${guide + 75_000:,}",
        "Contact agent",
        f"Call {MOBILES[0]}",
        "Auction Sat 11am" if listing.by_auction else f"Private Sale ${guide:,}",
    )
    return texts[listing.id // 7 % len(texts)]


def _price_details(listing: Listing) -> Json:
    fields = {
        "displayPrice": _display_price(listing),
        "canDisplayPrice": not listing.hides_price,
        "price": _public_price(listing) if listing.is_live else None,
    }
    return present(fields)


def _sale_method(listing: Listing) -> str:
    return "auction" if listing.by_auction else "privateTreaty"


def _sold_action(listing: Listing) -> str:
    return "withdrawn" if listing.stage == "withdrawn" else _sale_method(listing)


def _sold_price(listing: Listing) -> int | None:
    return _public_price(listing) if listing.stage == "sold" else None


def _sale_details(listing: Listing) -> Json:
    details: Json = {"saleMethod": _sale_method(listing)}
    if listing.sold_on:
        sold = {
            "soldAction": _sold_action(listing),
            "soldDate": loose_date(listing.id // 3, listing.sold_on),
            "soldPrice": _sold_price(listing),
            "canDisplayPrice": not listing.hides_price,
            "source": "internal",
        }
        details["soldDetails"] = present(sold)
    return details


def _rental_details(listing: Listing) -> Json:
    details: Json = {"rentalMethod": "rent", "canDisplayPrice": not listing.hides_price}
    if listing.sold_on:
        details["leasedDate"] = loose_date(listing.id, listing.sold_on)
        details["leasedPrice"] = _public_price(listing)
    return present(details)


def _sold_data(listing: Listing) -> Json:
    fields = {
        "source": "Agency",
        "saleMethod": _SEARCH_SALE_METHODS[_sold_action(listing)],
        "soldDate": listing.sold_on,
        "soldPrice": _sold_price(listing),
    }
    return present(fields)


def _description(listing: Listing) -> str:
    return (
        f"{listing.headline}.\r\nThis {listing.bedrooms}-bedroom home in {listing.place.name} "
        "is a short walk from schools, parks and transport."
    )


def _photo(listing: Listing) -> str:
    return f"{IMAGES}/listings/{listing.id}_1.jpeg"


def _slug(listing: Listing) -> str:
    return slug(f"{_address(listing)} {listing.place.state} {listing.place.postcode} {listing.id}")
