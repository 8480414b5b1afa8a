"""The invented Australia that the sandbox reports on."""

from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, timedelta

from ari_sandbox.domain import ids, market
from ari_sandbox.domain.geography import NEIGHBOURS, STATES
from ari_sandbox.domain.inventor import Inventor
from ari_sandbox.domain.model import Agency, Agent, Listing, Place


class World:
    """Suburbs, agencies, agents and listings, each invented when first looked at.

    Any suburb exists once it is named. Its ids, and those of its agencies and agents, resolve
    from then on, or from the start if it is among `suburbs`. An unknown id raises `KeyError`.
    With `history_years`, each office has a dozen live listings and that many years of 120 sales,
    in place of `listings_per_agency`.
    """

    def __init__(
        self,
        *,
        seed: int = 1,
        agencies_per_suburb: int = 10,
        agents_per_agency: int = 10,
        listings_per_agency: int = 30,
        history_years: int = 0,
        shared_agencies: int = 0,
        varied: bool = False,
        today: date | None = None,
        suburbs: Iterable[tuple[str, str, str]] = (),
        unknown_suburbs: Iterable[str] = (),
    ) -> None:
        self.unknown_suburbs = set(unknown_suburbs)
        self._inventor = Inventor(
            seed=seed,
            agencies=agencies_per_suburb,
            agents=agents_per_agency,
            listings=listings_per_agency,
            history_years=history_years,
            shared=shared_agencies,
            varied=varied,
            today=today or datetime.now(UTC).date(),
            next_door=self.next_door,
        )
        self._by_key: dict[str, Place] = {}
        self._by_id: dict[int, Place] = {}
        self._moved: dict[int, Agent] = {}
        self._postcodes: dict[tuple[str, str], str] = {}
        for code, state in STATES.items():
            for name in NEIGHBOURS:
                self.suburb(name, code, state.postcode)
        for suburb in sorted(suburbs):
            place = self.suburb(*suburb)
            self._postcodes.setdefault((place.name.casefold(), place.state), place.postcode)

    @property
    def today(self) -> date:
        return self._inventor.today

    def suburb(self, name: str, state: str, postcode: str | None = None) -> Place:
        """The place. Without a postcode it takes a registered namesake's, or its capital's."""
        name, state = " ".join(name.split()), state.upper()
        postcode = (postcode or self._usual_postcode(name, state)).zfill(4)
        key = f"{name.casefold()}|{state}|{postcode}"
        if key not in self._by_key:
            place = Place(
                id=self._free_id(key),
                name=name.title() if name.isupper() or name.islower() else name,
                state=state,
                postcode=postcode,
                open_agencies=self._inventor.open_agencies,
                advertise=self._inventor.private_listings,
            )
            self._by_key[key] = self._by_id[place.id] = place
        return self._by_key[key]

    def has_suburb(self, name: str) -> bool:
        return name.casefold() not in {unknown.casefold() for unknown in self.unknown_suburbs}

    def place(self, suburb_id: int) -> Place:
        return self._by_id[suburb_id]

    def next_door(self, place: Place) -> Place:
        """Where the place's shared agencies have their offices, and its own sometimes sell."""
        name = next(name for name in NEIGHBOURS if name != place.name)
        return self.suburb(name, place.state if place.state in STATES else "NSW")

    def visitors(self, place: Place) -> list[Agency]:
        """The agencies that serve a place from an office elsewhere."""
        return self._inventor.visitors(place)

    def agency(self, agency_id: int) -> Agency:
        for agency in self.place(ids.parent_id(agency_id)).agencies:
            if agency.id == agency_id:
                return agency
        raise KeyError(agency_id)

    def agent(self, agent_id: int) -> Agent:
        if agent_id in self._moved:
            return self._moved[agent_id]
        for agent in self.agency(ids.parent_id(agent_id)).agents:
            if agent.id == agent_id:
                return agent
        raise KeyError(agent_id)

    def all_agencies(self) -> Iterator[Agency]:
        """Those of every suburb named so far."""
        for place in self._named_places():
            yield from place.agencies

    def count_agencies(self, *, closed_too: bool, types: list[str] | None = None) -> int:
        """The length of `all_agencies`, without inventing a nation just to count it."""

        def is_wanted(account_type: str) -> bool:
            return not types or account_type.lower() in types

        return sum(
            sum((closed_too or not a.closed) and is_wanted(a.account_type) for a in place.agencies)
            if "agencies" in vars(place)
            else self._inventor.agency_count(place) * is_wanted("residential")
            for place in self._named_places()
        )

    def move_agent(self, agent_id: int, to_agency_id: int) -> None:
        """The agent keeps their id, and their past listings stay with the old agency."""
        agent, destination = self.agent(agent_id), self.agency(to_agency_id)
        self.remove_agent(agent_id)
        agent.agency_id = destination.id
        destination.agents.append(agent)
        self._moved[agent_id] = agent

    def remove_agent(self, agent_id: int) -> None:
        agent = self.agent(agent_id)
        self.agency(agent.agency_id).agents.remove(agent)
        self._moved.pop(agent_id, None)

    def close_agency(self, agency_id: int) -> None:
        self.agency(agency_id).closed = True

    def add_sale(
        self,
        agency_id: int,
        agent_ids: Iterable[int],
        *,
        price: int | None = 1_000_000,
        sold_on: date | None = None,
        listed_on: date | None = None,
        updated_at: datetime | None = None,
    ) -> Listing:
        """A sale in the agency's suburb: by default sold today, after 30 days on the market."""
        agency, sold_on = self.agency(agency_id), sold_on or self.today
        first_id = ids.listing_id(agency_id, market.FIRST_ADDED_SERIAL)
        sale = Listing(
            id=max([first_id, *(listing.id + 1 for listing in agency.listings)]),
            agency_id=agency_id,
            agent_ids=list(agent_ids),
            place=agency.place,
            stage="sold",
            price=price,
            sold_on=sold_on,
            listed_on=listed_on or sold_on - timedelta(days=30),
            updated_at=updated_at or market.end_of(max(sold_on, self.today)),
        )
        agency.listings.append(sale)
        return sale

    def _usual_postcode(self, name: str, state: str) -> str:
        capital = STATES.get(state, STATES["NSW"]).postcode
        return self._postcodes.get((name.casefold(), state), capital)

    def _free_id(self, key: str) -> int:
        # Only a place outside the national list can clash. The latecomer hashes again.
        while (suburb_id := ids.suburb_id(key)) in self._by_id:
            key += "+"
        return suburb_id

    def _named_places(self) -> list[Place]:
        named = {place for place in self._by_id.values() if place.name not in NEIGHBOURS}
        if self._inventor.shared:
            named |= {self.next_door(place) for place in named}
        return sorted(named, key=lambda place: place.id)
