"""Fills a place with agencies, from nothing but the seed and the place."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from random import Random

from ari_sandbox.domain import ids, market, people, words
from ari_sandbox.domain.geography import NEIGHBOURS
from ari_sandbox.domain.model import Agency, Listing, Place, Stage

_LISTINGS_PER_PRIVATE_ONE = 60


@dataclass(frozen=True, kw_only=True)
class Inventor:
    seed: int
    agencies: int
    agents: int
    listings: int
    history_years: int
    shared: int
    varied: bool
    today: date
    next_door: Callable[[Place], Place]

    def __post_init__(self) -> None:
        for what, size, most in (
            ("agencies a suburb", self.agencies, ids.MAX_CHILDREN),
            ("shared agencies", self.shared, ids.MAX_CHILDREN),
            ("agents an agency", self.agents, ids.MAX_CHILDREN),
            ("listings an agency", self.listings, market.MAX_LISTINGS),
            ("years of history", self.history_years, market.MAX_YEARS),
        ):
            if not 0 <= size <= most:
                raise ValueError(f"{what} must be from 0 to {most:,}, not {size}")

    def agency_count(self, place: Place) -> int:
        count = self._size(self.agencies, ids.MAX_CHILDREN, "agencies", place.id)
        return max(count, self.shared) if place.name in NEIGHBOURS else count

    def open_agencies(self, place: Place) -> list[Agency]:
        names = people.agency_names(self._dice("names", place.id), place)
        return [
            self._agency(ids.child_id(place.id, index), next(names), place)
            for index in range(self.agency_count(place))
        ]

    def visitors(self, place: Place) -> list[Agency]:
        if not self.shared:
            return []
        candidates = self.next_door(place).agencies
        if self.varied:
            return self._dice("visitors", place.id).sample(candidates, self.shared)
        return candidates[: self.shared]

    def private_listings(self, place: Place) -> list[Listing]:
        count = self.agency_count(place) * self.listings // _LISTINGS_PER_PRIVATE_ONE
        owners = market.Market(self._dice("private", place.id), self.today, place, place)
        return owners.listings(market.stages(min(count, market.MAX_LISTINGS)))

    def _agency(self, agency_id: int, name: str, place: Place) -> Agency:
        dice = self._dice("agency", agency_id)
        office = self._office(dice, agency_id, name, place)
        return Agency(
            id=agency_id,
            name=name,
            place=place,
            street_address=f"{dice.randint(1, 300)} {people.street(dice)}",
            principal_name=" ".join(office.principal),
            description=people.sometimes(dice, 0.9, people.agency_description(dice, name, place)),
            website=people.sometimes(dice, 0.95, f"https://{office.host}"),
            email=f"office@{office.host}",
            rental_email=people.sometimes(dice, 0.7, f"rentals@{office.host}"),
            phone=people.landline(dice, place),
            fax=people.sometimes(dice, 0.2, people.landline(dice, place)),
            colour=dice.choice(words.COLOURS),
            shows_sold_prices=dice.random() < 0.97,
            hire=lambda: people.roster(self._dice("roster", agency_id), office),
            advertise=lambda: self._market(office).listings(self._stages(agency_id)),
            planned_stages=Counter(self._stages(agency_id)),
        )

    def _stages(self, agency_id: int) -> list[Stage]:
        if self.history_years:
            return market.long_history(self.history_years)
        return market.stages(self._size(self.listings, market.MAX_LISTINGS, "stock", agency_id))

    def _office(self, dice: Random, agency_id: int, name: str, place: Place) -> people.Office:
        staff = self._size(self.agents, ids.MAX_CHILDREN, "staff", agency_id)
        return people.Office(
            id=agency_id,
            place=place,
            host=f"{words.slug(name)[:40].rstrip('-')}-{agency_id % 10_000}.example.com",
            principal=people.person_name(dice),
            agent_ids=[ids.child_id(agency_id, index) for index in range(staff)],
        )

    def _market(self, office: people.Office) -> market.Market:
        dice, home = self._dice("listings", office.id), office.place
        return market.Market(
            dice,
            self.today,
            home,
            self.next_door(home),
            office.id,
            office.agent_ids,
            self.history_years,
        )

    def _size(self, mean: int, most: int, topic: str, owner: int) -> int:
        if not self.varied:
            return mean
        spread = min(mean * 2 // 3, most - mean)
        return mean + self._dice(topic, owner).randint(-spread, spread)

    def _dice(self, topic: str, owner: int) -> Random:
        """Dice of their own for each thing, so the order of invention cannot matter."""
        return Random(f"{self.seed}|{topic}|{owner}")
