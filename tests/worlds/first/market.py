"""Which homes sell, and which source reports each sale in which week."""

from collections import Counter, defaultdict
from copy import copy
from dataclasses import dataclass, replace
from datetime import date, timedelta
from random import Random

from tests.worlds.first import words
from tests.worlds.first.trade import Agent, Office, Suburb, Trade
from tests.worlds.story import LAST_DAY

FIRST_DAY = date(2026, 1, 1)
MOST_SALES = 50


@dataclass(frozen=True)
class Home:
    suburb: Suburb
    street: str
    type: str
    number: int
    side: str = ""  # North or South.
    letter: str = ""
    unit: str = ""
    is_lot: bool = False


@dataclass(eq=False)
class Deal:
    """`office` and `sellers` are copies, as they were when the home was listed."""

    id: int
    home: Home
    day: date
    price: int
    bedrooms: int
    office: Office
    sellers: list[Agent]


@dataclass(frozen=True)
class Report:
    deal: Deal
    source: str
    day: date
    price: int
    hides_price: bool = False
    hides_address: bool = False
    is_sold: bool = True


class Market:
    def __init__(self, random: Random, trade: Trade, weeks: int, pace: float, noise: float):
        self.random, self.trade, self.weeks = random, trade, weeks
        self.pace, self.noise = pace, noise
        self._due: dict[int, list[Report]] = defaultdict(list)
        self._homes: set[Home] = set()
        self._latest: dict[Suburb, Home] = {}
        self._sold = Counter()

    def reports(self, week: int) -> list[Report]:
        for agent in self.trade.listed():
            for _ in range(7):
                if self._chance(agent.appetite * self.pace / 365) and self._has_room(agent):
                    self._list(agent, week)
        return self._due.pop(week, [])

    def _chance(self, share):
        return self.random.random() < share

    def _slip(self, share):
        return self._chance(share * self.noise)

    def _has_room(self, agent):
        return self._sold[agent.id] < MOST_SALES

    def _list(self, lead, week):
        random, sellers = self.random, self._sellers(lead)
        self._sold.update(agent.id for agent in sellers)
        sold_in = min(week + self._chance(0.5), self.weeks - 1)
        day = FIRST_DAY + timedelta(7 * sold_in + random.randrange(7))
        home = self._home(random.choices(lead.office.patch, [3, 1, 1])[0])
        price = 5000 * random.randint(*(90, 240) if home.unit else (160, 520))
        bedrooms = random.randint(*(1, 3) if home.unit else (2, 5))
        office, sellers = copy(lead.office), [*map(copy, sellers)]
        deal = Deal(len(self._homes), home, day, price, bedrooms, office, sellers)
        self._announce(deal, week, sold_in)

    def _sellers(self, lead):
        others = [
            agent
            for agent in dict.fromkeys(lead.office.ever)
            if agent.office is lead.office and agent.status != "left" and agent is not lead
            if agent.appetite and self._has_room(agent)
        ]
        return [lead, self.random.choice(others)] if others and self._chance(0.25) else [lead]

    # Homes

    def _home(self, suburb):
        """No home sells twice. One in twelve has nearly the address of the suburb's last sale."""
        last = self._latest.get(suburb)
        home = self._beside(last) if last and self._chance(1 / 12) else self._anywhere(suburb)
        while home in self._homes:
            home = self._anywhere(suburb)
        self._homes.add(home)
        self._latest[suburb] = home
        return home

    def _anywhere(self, suburb):
        random = self.random
        street = random.choice(words.STREETS)
        type = Random(suburb.name + street).choice([*words.STREET_TYPES, "Street", "Road"])
        home = Home(suburb, street, type, random.randint(1, 160))
        forms = {
            home: 58,
            replace(home, unit=str(random.randint(1, 24))): 22,
            replace(home, unit=f"{random.choice('G123')}0{random.randint(1, 9)}"): 7,
            replace(home, letter=random.choice("AB")): 6,
            replace(home, is_lot=True): 3,
        }
        if street in words.STREETS[:3]:
            return replace(home, type="Street", side=random.choice(["North", "South"]))
        return random.choices([*forms], [*forms.values()])[0]

    def _beside(self, home):
        if home.side:
            return replace(home, side="South" if home.side == "North" else "North")
        if home.unit:
            return replace(home, unit=home.unit[:-1] + str(self.random.randint(1, 9)))
        if home.is_lot:
            return replace(home, is_lot=False)
        return replace(home, letter="B" if home.letter == "A" else "A")

    # Reports

    def _announce(self, deal, listed_in, sold_in):
        shares = {"own": 0.7, "gazette": 0.5, "feed": 0.9 if deal.office.code else 0}
        sources = [source for source, share in shares.items() if self._chance(share)] or ["own"]
        is_private = self._chance(0.12)
        for source in sources:
            report = Report(deal, source, deal.day, deal.price, is_private and self._chance(0.65))
            if source == "feed":
                report = replace(report, hides_address=self._chance(0.05))
                self._due[listed_in].append(replace(report, is_sold=False))
            lag = self.random.choices([0, 1, 2], [9, 1, 0] if source == "feed" else [6, 3, 1])[0]
            self._send(report, sold_in + lag)

    def _send(self, report, week):
        """The first report, and any later one from the same source."""
        first, again = report, None
        if self._slip(0.03):
            first, again = replace(report, day=self._near(report.day, 14)), report
        elif self._slip(0.03):
            error = self.random.choice([-50_000, -9000, 500, 10_000, 100_000])
            first, again = replace(report, price=report.price + error), report
        elif report.hides_price and self._slip(0.2):
            first, again = replace(report, hides_price=False), report
        elif self._slip(0.3 if report.hides_price else 0.1):
            again = report
        elif report.source == "gazette" and self._slip(0.1):
            first = replace(report, day=self._near(report.day, 3))
        self._due[week].append(first)
        if again:
            self._due[week + self.random.randint(1, 3)].append(again)

    def _near(self, day, most):
        moved = day + timedelta(self.random.choice([-1, 1]) * self.random.randint(1, most))
        return min(max(moved, FIRST_DAY), LAST_DAY)
