"""The offices and their people, and what befalls them."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import product
from random import Random
from unicodedata import normalize

from tests.worlds.first import words
from tests.worlds.story import Order, Person


@dataclass(frozen=True)
class Suburb:
    name: str
    postcode: str


@dataclass(eq=False)
class Office:
    name: str
    brand: str | None
    patch: list[Suburb]  # The first holds the office.
    address: str
    phone: str
    code: str | None  # In the feed, if it sends one.
    ever: list["Agent"] = field(default_factory=list, repr=False)


@dataclass(eq=False)
class Agent:
    id: int
    given: str
    surname: str
    office: Office
    mobile: str
    appetite: float  # Sales a year.
    email: str = ""
    status: str = "current"
    contacts: set[str] = field(default_factory=set)
    withheld: set[str] = field(default_factory=set)

    @property
    def name(self) -> str:
        return f"{self.given} {self.surname}"

    def join(self, office: Office) -> None:
        self.office = office
        office.ever.append(self)
        domain = f"{_letters(office.name)}.example.com"
        self.email = f"{_letters(self.given)}.{_letters(self.surname)}@{domain}"
        self.contacts |= {self.email, self.mobile}


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, normalize("NFKD", text).lower()))


class Trade:
    def __init__(self, random: Random, offices: int, weeks: int, churn: float):
        self.random = random
        self.offices: list[Office] = []
        self.agents: list[Agent] = []
        self._numbers = iter(random.sample(range(10_000), 10_000))
        self._office_names = self._new_office_names()
        self._open(offices)
        for office in self.offices:
            for _ in range(random.randint(3, 11)):
                self._hire(office)
        for _ in range(max(1, len(self.agents) // 30)):
            self._hire_relative()
        self._hire_relative(same_initial=True)
        for _ in range(max(1, len(self.agents) // 60)):
            self._hire_namesake()
        self._diary = self._plan(weeks, churn)

    def live(self, week: int) -> list[Order]:
        return [order for event in self._diary[week] if (order := event())]

    def listed(self) -> list[Agent]:
        """The list of agents takes no notice of orders."""
        return [agent for agent in self.agents if agent.status != "left"]

    def people(self) -> dict[int, Person]:
        return {a.id: Person(a.name, {*a.contacts}, a.status, {*a.withheld}) for a in self.agents}

    def _plan(self, weeks, churn):
        """Nothing happens in the first week or the last, so there are files before and after."""
        people, diary = len(self.agents), defaultdict(list)
        yearly = {
            self._move: 0.10 * people,
            self._leave: 0.12 * people,
            self._hire: 0.12 * people,
            self._hire_relative: 0.01 * people,
            self._hire_namesake: 0.005 * people,
            self._marry: 0.01 * people,
            self._rebrand: 0.08 * len(self.offices),
            self._erase: 0.015 * people,
            self._hide: 0.015 * people,
            self._blank: 0.015 * people,
        }
        for event, rate in yearly.items() if churn and weeks > 2 else ():
            for _ in range(max(1, round(rate * churn * weeks / 52))):
                diary[self.random.randrange(1, weeks - 1)].append(event)
        return diary

    # Offices

    def _open(self, count):
        places = [*map("".join, product(words.SUBURB_STARTS, words.SUBURB_ENDS))]
        names = self.random.sample(places, min(len(places), max(3, count // 2)))
        suburbs = [Suburb(name, str(2040 + n)) for n, name in enumerate(names)]
        for n in range(count):
            patch = [suburbs[(n + step) % len(suburbs)] for step in range(3)]
            brand = self._brand_for(n, count, patch[0])
            name = f"{brand} {patch[0].name}" if brand else next(self._office_names)
            address = f"{10 + 3 * n} {self.random.choice(words.STREETS)} Road"
            code = f"XN{n:04}" if n % 3 == 1 else None
            phone = f"02 5550 {next(self._numbers):04}"
            self.offices.append(Office(name, brand, patch, address, phone, code))

    def _brand_for(self, n, count, suburb):
        """A third are franchises, and each brand has at least two offices."""
        franchised = max(2, count // 3)
        brand = words.FRANCHISES[n % min(len(words.FRANCHISES), franchised // 2)]
        is_taken = any(office.name == f"{brand} {suburb.name}" for office in self.offices)
        return brand if n < franchised and not is_taken else None

    def _new_office_names(self):
        for second in ["", *words.OFFICE_SECONDS]:
            for word in self.random.sample(words.OFFICE_WORDS, len(words.OFFICE_WORDS)):
                parts = word, second, self.random.choice(words.OFFICE_ENDS)
                yield " ".join(filter(None, parts))

    def _rebrand(self):
        office = self.random.choice(self.offices)
        office.name, office.brand = next(self._office_names), None
        for agent in self.listed():
            if agent.office is office:
                agent.join(office)

    # People

    def _surname(self):
        random = self.random
        one, other = (
            random.choice(words.SURNAME_STARTS) + random.choice(words.SURNAME_ENDS) for _ in "12"
        )
        short = random.choice(words.SHORT_SURNAMES)
        forms = {one: 74, short: 10, f"Mc{one}": 7, f"O'{one}": 3, f"{one}-{other}": 3}
        forms[f"De {one}"] = 3
        return random.choices([*forms], [*forms.values()])[0]

    def _given(self, surname, initial=""):
        """One that makes a name which nobody has, if there is any."""
        taken = {agent.given for agent in self.agents if agent.surname == surname}
        free = [given for given in words.NICKNAMES if given not in taken]
        return self.random.choice([given for given in free if given.startswith(initial)] or free)

    def _mobile(self):
        number = f"{next(self._numbers):04}"
        return f"0491 57{number[0]} {number[1:]}"

    def _hire(self, office=None, given=None, surname=None):
        office, surname = office or self.random.choice(self.offices), surname or self._surname()
        sells = given or self.random.random() < 0.85
        appetite = min(40, self.random.lognormvariate(2.5, 0.6)) if sells else 0
        given = given or self._given(surname)
        agent = Agent(len(self.agents), given, surname, office, self._mobile(), appetite)
        agent.join(office)
        self.agents.append(agent)

    def _hire_relative(self, same_initial=False):
        kin = self._someone()
        initial = kin.given[0] if same_initial or self.random.random() < 0.2 else ""
        self._hire(kin.office, self._given(kin.surname, initial), kin.surname)

    def _hire_namesake(self):
        other = self._someone()
        if office := self._office_without(other.name):
            self._hire(office, other.given, other.surname)

    def _office_without(self, name):
        """No office or franchise ever has two people of one name."""
        having = [o for o in self.offices if any(agent.name == name for agent in o.ever)]
        brands = {office.brand for office in having} - {None}
        free = [o for o in self.offices if o not in having and o.brand not in brands]
        return self.random.choice(free) if free else None

    def _someone(self):
        """One who sells, and about whom there has been no order."""
        return self.random.choice(
            [a for a in self.agents if a.status == "current" and a.appetite and not a.withheld]
        )

    def _move(self):
        agent = self.random.choice(self.listed())
        if office := self._office_without(agent.name):
            if agent.status == "current" and not agent.withheld and self.random.random() < 0.05:
                agent.mobile = self._mobile()
            agent.join(office)

    def _leave(self):
        self._someone().status = "left"

    def _marry(self):
        agent, surname = self._someone(), self._surname()
        if all(other.surname != surname for other in self.agents):
            agent.surname = surname
            agent.join(agent.office)

    def _erase(self):
        (agent := self._someone()).status = "erased"
        return Order("erase", agent.id)

    def _hide(self):
        (agent := self._someone()).status = "hidden"
        return Order("hide", agent.id)

    def _blank(self):
        agent = self._someone()
        agent.withheld.add(agent.mobile)
        return Order("blank", agent.id)
