"""An invented log of a finished harvest, shaped as the services would have written it.

Each suburb has one agency of ten agents and 67 listings, so 15,000 suburbs make Australia.
"""

import random
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from string import ascii_lowercase

from ari_common.model import events
from ari_common.model.events import Envelope, Event, LogCreated
from ari_common.model.events import directory as facts
from ari_common.model.events.work import (
    BudgetSet,
    Call,
    Request,
    TokenClaimed,
    TokenIssued,
    WorkRequested,
)
from ari_common.model.places import STATES, Suburb
from ari_common.model.profiles import AgencyProfile, AgentProfile, Listing
from ari_common.runtime.outcomes import Outcome, settle
from ari_common.runtime.settings import Settings, Weights
from ari_sources.domain import calls

AGENTS, LISTINGS = 10, 67
WEIGHTS = Weights()
_TRACE = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"


class Nation:
    def __init__(self, suburbs: int) -> None:
        self._chance = random.Random(1)
        self._seq = 0
        self._now = datetime.now(UTC) - timedelta(days=2)
        self._words = [self._word() for _ in range(5000)]
        states = list(STATES)
        self.suburbs = [
            Suburb(
                f"{self._word()} {self._word()}", states[n % 8], str(2000 + n % 5000), population=n
            )
            for n in range(suburbs)
        ]

    def envelopes(self) -> Iterator[Envelope]:
        yield self._record(LogCreated(at=self._now, id="benchmark"))
        limits = calls.limits(Settings(domain_daily_limit=10**6))
        yield self._record(BudgetSet(at=self._now, budget=calls.BUDGET, limits=limits))
        for start in range(0, len(self.suburbs), 500):
            listed = self.suburbs[start : start + 500]
            yield self._record(facts.SuburbsListed(at=self._now, origin="imported", suburbs=listed))
        for number, suburb in enumerate(self.suburbs, 1):
            yield from self._harvest(number, suburb)

    def _harvest(self, id: int, suburb: Suburb) -> Iterator[Envelope]:
        args = calls.SuburbArgs(suburb.name, suburb.state, 0.5, suburb.postcode)
        located = calls.SuburbArgs(suburb.name, suburb.state, 0.5, suburb.postcode, id)
        chain = [
            calls.discover(args, WEIGHTS, use_locator=True),
            calls.discover(located, WEIGHTS, use_locator=True),
            calls.roster(id, 0.5, WEIGHTS),
            calls.listings(id, 0.5, WEIGHTS),
        ]
        yield self._record(WorkRequested(at=self._now, requests=chain[:1]))
        for step, request in enumerate(chain):
            token = self._seq + 1
            said = self._facts(request.kind, token, id, suburb)
            yield from self._call(request, said, chain[step + 1 : step + 2])

    def _call(
        self, request: Request, said: list[Event], then: Sequence[Request]
    ) -> Iterator[Envelope]:
        self._now += timedelta(seconds=1)
        now, until, token = self._now, self._now + timedelta(seconds=10), self._seq + 1
        names = {"key": request.key, "budget": request.budget}
        issued = TokenIssued(
            at=now,
            **names,
            kind=request.kind,
            service=request.service,
            args=request.args,
            priority=request.priority,
            work_seq=0,
            claim_by=until,
            dies_at=until,
        )
        outcome = Outcome(
            "complete", Call(endpoint="/v1", verdict="ok", status=200), follow_ups=then
        )
        claimed = TokenClaimed(at=now, **names, token=token, run="benchmark", until=until)
        settled = settle(token, issued, outcome, run="benchmark", now=now, chance=0)
        yield from map(self._record, [issued, claimed, *said, settled])

    def _facts(self, kind: str, token: int, number: int, suburb: Suburb) -> list[Event]:
        stamp, id = {"at": self._now, "token": token}, str(number)
        roster = [str(number * 100 + n) for n in range(AGENTS)]
        if kind == "locate":
            return [facts.SuburbLocated(**stamp, suburb=suburb.id, domain_id=number)]
        if kind == "listings":
            listings = [self._listing(number * 1000 + n, roster, suburb) for n in range(LISTINGS)]
            return [facts.ListingsFetched(**stamp, agency=id, last_page=True, listings=listings)]
        profile = self._agency(suburb)
        if kind == "search":
            page = {"route": "agency_search", "first_token": token, "last_page": True, "value": 0.5}
            sightings = [facts.Sighting(id, profile, in_suburb=True)]
            return [facts.AgenciesFound(**stamp, **page, suburb=suburb.id, sightings=sightings)]
        agents = [
            facts.AgentListed(**stamp, agent=agent, agency=id, employer=id, profile=self._agent())
            for agent in roster
        ]
        return [*agents, facts.AgencyFetched(**stamp, agency=id, profile=profile, roster=roster)]

    def _agency(self, suburb: Suburb) -> AgencyProfile:
        return AgencyProfile(
            name=f"Realty {suburb.name}",
            phone="02 5550 0000",
            email="office@example.com",
            street_address="1 Example Street",
            suburb=suburb.name,
            state=suburb.state,
            postcode=suburb.postcode,
            logo_url="https://images.example.com/logo.png",
            description=self._text(40),
        )

    def _agent(self) -> AgentProfile:
        first, last = self._chance.choices(self._words, k=2)
        return AgentProfile(
            first_name=first,
            last_name=last,
            email=f"{first}.{last}@example.com",
            mobile=f"04{self._chance.randrange(10**8):08}",
            photo_url=f"https://images.example.com/{first}-{last}.jpeg",
            profile_text=self._text(50) if self._chance.random() < 0.7 else None,
        )

    def _listing(self, id: int, roster: list[str], suburb: Suburb) -> Listing:
        sold = self._chance.random() < 0.7
        listed = self._now.date() - timedelta(days=self._chance.randrange(60, 500))
        return Listing(
            id=str(2_020_000_000 + id),
            status="sold" if sold else "live",
            listing_type="sale",
            channel="residential",
            agent_ids=tuple(self._chance.sample(roster, 2 if id % 8 == 0 else 1)),
            property_type="house",
            address=f"{id % 200} Example Street, {suburb.name}",
            suburb=suburb.name,
            state=suburb.state,
            postcode=suburb.postcode,
            bedrooms=3,
            bathrooms=2,
            carspaces=1,
            sold_price=self._chance.randrange(400, 4000) * 1000 if sold else None,
            listed_date=listed,
            sold_date=listed + timedelta(days=self._chance.randrange(60)) if sold else None,
        )

    def _record(self, event: Event) -> Envelope:
        self._seq += 1
        return Envelope(self._seq, event.subject, event, _TRACE, data=events.encode(event))

    def _word(self) -> str:
        return "".join(self._chance.choices(ascii_lowercase, k=self._chance.randint(4, 9))).title()

    def _text(self, words: int) -> str:
        return " ".join(self._chance.choices(self._words, k=words))
