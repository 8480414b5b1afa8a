"""What a source can say about an agent, an agency or a listing. None means it said nothing."""

from datetime import date
from typing import Literal

from msgspec import Struct


class AgentProfile(Struct, frozen=True, omit_defaults=True):
    first_name: str | None = None
    last_name: str | None = None
    job_position: str | None = None
    email: str | None = None
    phone: str | None = None
    mobile: str | None = None
    photo_url: str | None = None
    profile_text: str | None = None
    facebook_url: str | None = None
    twitter_url: str | None = None
    linkedin_url: str | None = None
    website_url: str | None = None
    video_url: str | None = None
    domain_profile_url: str | None = None
    is_sale_active: bool | None = None
    is_rental_active: bool | None = None
    hides_sales: bool | None = None


class AgencyProfile(Struct, frozen=True, omit_defaults=True):
    name: str | None = None
    phone: str | None = None
    email: str | None = None
    website: str | None = None
    street_address: str | None = None
    suburb: str | None = None
    state: str | None = None
    postcode: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    logo_url: str | None = None
    description: str | None = None
    for_sale: int | None = None
    for_rent: int | None = None
    domain_profile_url: str | None = None
    domain_url_fragment: str | None = None
    # A link and not a name, so that all that identifies a person stays on their own subject.
    principal_id: str | None = None
    hides_prices: bool | None = None
    hides_from_directory: bool | None = None


OPT_OUT_FIELDS = frozenset({"hides_sales", "hides_prices", "hides_from_directory"})

# The linker compares none of these, so a correction of one gives it nothing to do.
UNCOMPARED_FIELDS = frozenset(
    {
        *("job_position", "photo_url", "profile_text", "video_url", "domain_profile_url"),
        *("facebook_url", "twitter_url", "linkedin_url", "website_url", "logo_url", "description"),
    }
)

ListingStatus = Literal["live", "sold", "leased", "withdrawn", "archived"]


class Listing(Struct, frozen=True, omit_defaults=True):
    """The first of `agent_ids` is the lead. A price that may not be shown is never kept.

    With `hides_price`, it may not be shown even if another source gives it. `conjunction_ids`
    are agents who share it, often from another agency, and never lead. `hidden_home` has checksums
    of an address that may not be shown, by which other reports of the sale are found.
    """

    id: str
    status: ListingStatus
    listing_type: str | None = None
    channel: str | None = None
    agent_ids: tuple[str, ...] = ()
    property_type: str | None = None
    address: str | None = None
    suburb: str | None = None
    state: str | None = None
    postcode: str | None = None
    bedrooms: float | None = None
    bathrooms: float | None = None
    carspaces: float | None = None
    land_area_sqm: float | None = None
    list_price: int | None = None
    sold_price: int | None = None
    listed_date: date | None = None
    sold_date: date | None = None
    hides_price: bool = False
    conjunction_ids: tuple[str, ...] = ()
    hidden_home: tuple[int, ...] = ()


def are_bare(listings: list[Listing]) -> bool:
    """At Domain's Basic access level a listing has an id and a status, which yield no figures."""
    return bool(listings) and all(listing.listing_type is None for listing in listings)
