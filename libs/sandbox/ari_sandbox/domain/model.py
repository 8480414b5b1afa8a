"""The truth behind the replies. Assign to a field and the next reply shows it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from typing import Literal

Stage = Literal["for_sale", "sold", "withdrawn", "for_rent", "leased"]


@dataclass(kw_only=True, eq=False)
class Place:
    id: int
    name: str
    state: str
    postcode: str
    open_agencies: Callable[[Place], list[Agency]] = field(repr=False)
    advertise: Callable[[Place], list[Listing]] = field(repr=False)

    @cached_property
    def agencies(self) -> list[Agency]:
        """Those with an office here, closed ones included."""
        return self.open_agencies(self)

    @cached_property
    def private_listings(self) -> list[Listing]:
        return self.advertise(self)


@dataclass(kw_only=True)
class Agent:
    id: int
    agency_id: int
    first_name: str
    last_name: str
    job_position: str | None = None
    email: str | None = None
    secondary_email: str | None = None
    phone: str | None = None
    mobile: str | None = None
    photo: str | None = None
    bio: str | None = None
    facebook: str | None = None
    twitter: str | None = None
    linkedin: str | None = None
    website: str | None = None
    video: str | None = None
    sells: bool = True
    rents: bool = False
    has_profile_page: bool = True
    hides_sold: bool = False

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}"


@dataclass(kw_only=True)
class Listing:
    id: int
    agency_id: int | None  # None for a private advertiser.
    agent_ids: list[int]  # The lead agent first.
    conjunction_ids: list[int] = field(default_factory=list)  # They may work at another agency.
    place: Place
    stage: Stage
    price: int | None  # Weekly for a rental.
    listed_on: date
    updated_at: datetime
    sold_on: date | None = None  # Also the day it was withdrawn or leased.
    by_auction: bool = False
    hides_price: bool = False
    hides_address: bool = False
    unit: str = ""
    street_number: str = "1"
    street: str = "Sample Street"
    property_type: str = "house"
    bedrooms: int = 3
    bathrooms: int = 2
    carspaces: int = 1
    land_area: int | None = None
    headline: str = "A place to call home"
    project: str | None = None

    @property
    def is_live(self) -> bool:
        return self.stage in ("for_sale", "for_rent")

    @property
    def is_rental(self) -> bool:
        return self.stage in ("for_rent", "leased")


@dataclass(kw_only=True, eq=False)
class Agency:
    id: int
    name: str
    place: Place
    street_address: str
    principal_name: str | None
    description: str | None
    website: str | None
    email: str | None
    rental_email: str | None
    phone: str | None
    fax: str | None
    colour: str
    account_type: str = "residential"
    shows_sold_prices: bool = True
    in_directory: bool = True
    closed: bool = False
    hire: Callable[[], list[Agent]] = field(repr=False)
    advertise: Callable[[], list[Listing]] = field(repr=False)
    planned_stages: Counter[Stage] = field(repr=False)

    @cached_property
    def agents(self) -> list[Agent]:
        return self.hire()

    @cached_property
    def listings(self) -> list[Listing]:
        return self.advertise()

    def count(self, stage: Stage) -> int:
        """How many listings are at a stage, without inventing them just to count them."""
        if "listings" in vars(self):
            return sum(listing.stage == stage for listing in self.listings)
        return self.planned_stages[stage]
