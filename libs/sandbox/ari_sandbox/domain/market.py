"""Invents listings.

Dates hang on the calendar, not on "today": each listing recurs with a fixed period, and a world
shows its latest turn. Tomorrow's world therefore has today's sales on the same dates, and
perhaps a new one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import cycle, islice
from random import Random

from ari_sandbox.domain import ids, people, words
from ari_sandbox.domain.model import Listing, Place, Stage

MAX_LISTINGS = 10_000
FIRST_ADDED_SERIAL = ids.SERIALS - MAX_LISTINGS

_SALES_A_YEAR = 120
_STOCK: tuple[Stage, ...] = ("for_sale", "for_rent", "for_sale") * 4
MAX_YEARS = (MAX_LISTINGS - len(_STOCK)) // _SALES_A_YEAR

_TURNS = FIRST_ADDED_SERIAL // MAX_LISTINGS
_HISTORY_DAYS = 540
_CAMPAIGN_DAYS = 60
_LEADING: tuple[Stage, ...] = ("sold", "for_sale", "for_rent")
_MIX: tuple[Stage, ...] = (
    *_LEADING,
    *("sold", "sold", "for_sale", "sold", "withdrawn", "sold", "leased"),
)
_PRICE_FACTORS = {"house": 1.0, "apartmentUnitFlat": 0.55, "townhouse": 0.75, "villa": 0.7}


def stages(count: int) -> list[Stage]:
    return list(islice(cycle(_MIX), count))


def long_history(years: int) -> list[Stage]:
    sales: list[Stage] = ["sold"] * (years * _SALES_A_YEAR)
    return [*_STOCK, *sales]


def end_of(day: date) -> datetime:
    return datetime.combine(day, time(23, 59, 59), UTC)


@dataclass(frozen=True)
class Market:
    """One advertiser's listings."""

    dice: Random
    today: date
    home: Place
    next_door: Place
    agency_id: int | None = None
    agent_ids: Sequence[int] = ()
    history_years: int = 0

    def listings(self, planned: Sequence[Stage]) -> list[Listing]:
        return [self._listing(slot, stage) for slot, stage in enumerate(planned)]

    def _listing(self, slot: int, stage: Stage) -> Listing:
        is_live = stage in ("for_sale", "for_rent")
        history = 365 * self.history_years or _HISTORY_DAYS
        turn, day = self._latest_turn(_CAMPAIGN_DAYS if is_live else history)
        # A live listing is listed again under its id, but each sale is a new listing.
        serial = slot if is_live else turn % _TURNS * MAX_LISTINGS + slot
        listing = Listing(
            id=ids.listing_id(self.agency_id or self.home.id, serial),
            agency_id=self.agency_id,
            agent_ids=self._contacts(),
            place=self._place(slot),
            stage=stage,
            price=None,
            listed_on=day if is_live else day - self._time_on_market(),
            sold_on=None if is_live else day,
            updated_at=end_of(day),
        )
        self._build(listing)
        self._offer(listing)
        return listing

    def _latest_turn(self, period: int) -> tuple[int, date]:
        yesterday = self.today.toordinal() - 1
        turn, days_ago = divmod(yesterday - self.dice.randrange(period), period)
        return turn, date.fromordinal(yesterday - days_ago)

    def _time_on_market(self) -> timedelta:
        sold_before_listed = self.dice.random() < 0.02
        return timedelta(days=-1 if sold_before_listed else self.dice.randint(7, 90))

    def _place(self, slot: int) -> Place:
        # One of each kind stays at home, so that any listing search there finds the agency.
        strays = self.agency_id and slot >= len(_LEADING) and self.dice.random() < 0.1
        return self.next_door if strays else self.home

    def _contacts(self) -> list[int]:
        wanted = 2 if self.dice.random() < 0.12 else 1
        return self.dice.sample(self.agent_ids, min(wanted, len(self.agent_ids)))

    def _build(self, listing: Listing) -> None:
        dice = self.dice
        [listing.property_type] = dice.choices(list(_PRICE_FACTORS), weights=(10, 7, 2, 1))
        is_flat = listing.property_type == "apartmentUnitFlat"
        listing.unit = str(dice.randint(1, 40)) if is_flat else ""
        listing.street_number = str(dice.randint(1, 180))
        listing.street = people.street(dice)
        listing.bedrooms = dice.randint(1, 3) if is_flat else dice.randint(2, 5)
        listing.bathrooms = dice.randint(1, min(3, listing.bedrooms))
        listing.carspaces = dice.randint(0, 2)
        listing.land_area = None if is_flat else dice.randint(150, 900)
        if is_flat and listing.stage == "for_sale" and self.agency_id and dice.random() < 0.1:
            listing.project = f"{dice.choice(words.EMBLEMS)} Residences"

    def _offer(self, listing: Listing) -> None:
        dice = self.dice
        typical = 600_000 + listing.place.id % 1_800 * 1_000
        value = typical * _PRICE_FACTORS[listing.property_type] * dice.uniform(0.7, 1.4)
        listing.price = int(round(value / 1_600, -1) if listing.is_rental else round(value, -3))
        listing.headline = dice.choice(words.HEADLINES)
        listing.by_auction = not listing.is_rental and dice.random() < 0.3
        listing.hides_price = dice.random() < 0.1
        listing.hides_address = dice.random() < 0.04
