"""A year at a small directory: a list of agents, two sheets of sales and a REAXML feed each week.

The truth gives a mobile as ten digits. A price or address is hidden once any file marks it so.
"""

import csv
import io
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import date, timedelta
from xml.sax.saxutils import escape

from tests.worlds.story import LAST_DAY, File, Order, Person, Sale, Week


def table(text):
    return [item.strip() for item in text.split(",")]


FIRST_DAY = date(2026, 1, 1)
GIVEN = table("""Michael/Mick, Robert/Rob, William/Bill, Katherine/Kate, Elizabeth/Liz, Andrew/Andy,
Christopher/Chris, Christine/Chris, Samuel/Sam, Samantha/Sam, Anthony/Tony, Daniel/Dan, James/Jim,
Rebecca/Bec, Jennifer/Jenny, Matthew/Matt, Nicholas/Nick, Stephen/Steve, Margaret/Maggie,
Thomas/Tom, Lachlan/Lachie, Jacqueline/Jacqui, Giuseppe/Joe, Konstantinos/Con, Xiaoming/Simon,
Harpreet/Harry, David/Dave, Peter/Pete, Gregory/Greg, Deborah/Deb, Victoria/Tori, Benjamin/Ben,
Joshua/Josh, Sarah, Emma, Priya, Minh, Wei, Omar, Fatima, Zoë, Renée, Mark, Paul, John, Craig,
Fiona, Megan, Chloe, Liam, Sean, Anne-Marie, Karen, Lisa, Grace, Angus, Nicole, Scott, Hannah,
Rahul, Tahlia, Dean, Leanne""")
FAMILY = table("""Smith, Jones, Nguyen, Williams, Brown, Wilson, Taylor, Chen, Singh, Lee, Tran,
Wang, O'Brien, O'Halloran, McDonald, MacKenzie, McAllister, Papadopoulos, Di Stefano, De Luca,
van der Berg, Thompson, Thomson, Clarke, Kelly, Ryan, Walsh, Patel, Sharma, Haddad, El-Masri,
Kowalski, Petrovic, Russo, Fitzgerald, Whitford, Ashcroft, Pemberton, Gallagher, Sutherland,
Lindqvist, Okafor, Baxter, Hargreaves, Donnelly, Prescott, Quinlan, Radford, Stavrou, Tierney,
Underhill, Vella, Yates, Zammit, Lloyd-Evans, Martin, Murray, Phillips, Reid, Stewart, Hughes,
Bennett, Cameron, Dwyer, Ferraro, Gill, Hollis, Ibrahim, Jansen, Kaur, Lombardi, Mercer, Novak,
Osborne, Park, Rowe, Schultz, Travers, Zhang""")
PLACES = table("""Balmain/NSW/2041, Rozelle/NSW/2039, Leichhardt/NSW/2040, Epping/NSW/2121,
Richmond/NSW/2753, Lane Cove/NSW/2066, Richmond/VIC/3121, Hawthorn/VIC/3122, Hawthorn East/VIC/3123,
Kew/VIC/3101, St Kilda/VIC/3182, Mount Waverley/VIC/3149, Paddington/QLD/4064, Ashgrove/QLD/4060,
New Farm/QLD/4005, Bulimba/QLD/4171, Norwood/SA/5067, Unley/SA/5061, Subiaco/WA/6008,
Wembley/WA/6014""")
MOBILES = ("040", "041", "042", "043")
AREA = {"NSW": "02", "VIC": "03", "QLD": "07", "SA": "08", "WA": "08"}
BRANDS = table("""Harlow & Finch, Redgum Realty, KJ Marlowe, Southern Key, Corbett Lane,
Urbanest One""")
TRADES = table("Real Estate, Property, Realty, & Co, Estate Agents, Property Group, Partners")
STREETS = table("""High, Church, Station, Victoria, Park, Wattle, Banksia, George, Railway,
Elizabeth, St Johns, O'Connell, Kurrajong, Albert, Grandview, Macquarie, Beach, Hill, Waratah,
Mount Pleasant""")
KINDS = table("Street/St, Street/St, Road/Rd, Avenue/Ave, Crescent/Cres, Parade/Pde, Court/Ct")
JOBS = table("Sales Consultant, Sales Agent, Senior Sales Consultant, Director, Sales Associate")
LIST_HEAD = """Name, Agency, Position, Mobile, Email, Office phone, Office address, Suburb, State,
Postcode"""
OWN_HEAD = """Address, Suburb, State, Postcode, Sold date, Sold price, Price withheld,
Property type, Beds, Agency, Agent, Agent mobile, Agent email, Second agent, Agent 2 email"""
BOUGHT_HEAD = """Address, Suburb, Postcode, Date, Price, Result, Type, Rooms, Office, Agent,
Agent phone"""


@dataclass(eq=False)
class Office:
    code: str
    place: list[str]
    feeds: bool
    phone: str
    street: str
    name: str = ""
    brand: str = ""
    domain: str = ""
    former: str = ""


@dataclass(eq=False)
class Agent:
    key: int
    given: list[str]  # The formal name, then any familiar one.
    last: str
    office: Office | None
    mobile: str
    job: str
    pace: float
    truth: Person
    emails: dict[Office, str] = field(default_factory=dict)
    listings: int = 0


@dataclass(eq=False)
class Home:
    key: int
    office: Office
    agents: list[Agent]
    place: list[str]
    parts: tuple[str, int, str, str]  # Unit, number, street and its kind.
    price: int
    beds: int
    quiet_price: bool
    quiet_address: bool
    day: date = FIRST_DAY


def slug(text):
    return re.sub("[^a-z]", "", text.lower().replace("é", "e").replace("ë", "e"))


def sheet(head, rows):
    out = io.StringIO()
    csv.writer(out).writerows([table(head), *rows])
    return out.getvalue()


def tag(name, text, attributes=""):
    return f"<{name}{attributes}>{escape(str(text))}</{name}>"


class World:
    def __init__(self, seed, offices):
        self.rng = random.Random(seed)
        self.pick, self.between = self.rng.choice, self.rng.randint
        self.used, self.sales, self.habits = set(), {}, {}
        self.offices, self.agents, self.homes = [], [], []
        self.due = defaultdict(list)  # (week, source) to the homes that it reports then.
        self.week, self.today = 0, FIRST_DAY
        for _ in range(offices):
            self.open_office(self.pick([2, 4, 5, 6, 7, 8, 8, 10, 11, 14]))

    def odds(self, chance):
        return self.rng.random() < chance

    def claim(self, value):
        free = value not in self.used
        self.used.add(value)
        return free

    def number(self, *prefixes):
        while not self.claim(n := f"{self.pick(prefixes)}{self.between(10**7, 10**8 - 1)}"[:10]):
            pass
        return n

    def premises(self, state):
        street = f"{self.between(1, 400)} {self.pick(STREETS[:4])} {self.pick(['Street', 'Road'])}"
        return self.number(AREA[state] + "5550", AREA[state] + "7010"), street

    def christen(self, office):
        office.former = office.name
        while True:
            chain = self.odds(0.5)
            stem = self.pick(FAMILY) if self.odds(0.8) else office.place[0]
            office.brand = self.pick(BRANDS) if chain else f"{stem} {self.pick(TRADES)}"
            office.name = f"{office.brand} {office.place[0]}" if chain else office.brand
            if self.claim(office.name):
                break
        office.domain = slug(self.pick([office.brand, office.name])) + ".example.com"

    def open_office(self, size):
        place, n = self.pick(PLACES).split("/"), len(self.offices)
        office = Office(f"XAG{n:03}", place, n % 5 in (0, 2), *self.premises(place[1]))
        self.christen(office)
        self.offices.append(office)
        for _ in range(size):
            self.hire(office)
        return office

    def staff(self, office=None):
        return [a for a in self.agents if a.office and office in (None, a.office)]

    def hire(self, office):
        given, last, team = self.pick(GIVEN).split("/"), self.pick(FAMILY), self.staff(office)
        if team and self.odds(0.08):  # A relative.
            last = self.pick(team).last
        elif self.agents and self.odds(0.02):  # A namesake.
            other = self.pick(self.agents)
            given, last = other.given, other.last
        if any(a.last == last and set(a.given) & set(given) for a in team):
            return self.hire(office)
        mobile, job = self.number(*MOBILES), self.pick(JOBS) if team else "Principal"
        truth = Person(f"{given[-1] if self.odds(0.3) else given[0]} {last}", {mobile})
        pace = self.rng.lognormvariate(0, 0.7)
        agent = Agent(len(self.agents), given, last, office, mobile, job, pace, truth)
        self.agents.append(agent)
        self.give_email(agent)
        return agent

    def give_email(self, agent):
        office, first, last = agent.office, slug(self.pick(agent.given)), slug(agent.last)
        if agent.job == "Sales Associate" and self.odds(0.2):  # The office's shared inbox.
            agent.emails[office] = f"sales@{office.domain}"
            return
        style = [f"{first}.{last}", first, first[0] + last][len(office.domain) % 3]
        boxes = (style, f"{first}.{last}", f"{first}{agent.key}{self.week}{last}")
        email = next(e for box in boxes if self.claim(e := f"{box}@{office.domain}"))
        agent.emails[office] = email
        agent.truth.contacts.add(email)

    def move(self, agent, office):
        if not any(a.last == agent.last and a.given == agent.given for a in self.staff(office)):
            agent.office = office
            self.give_email(agent)

    def leave(self, agent):
        office, agent.office = agent.office, None
        successor = self.hire(office)
        if agent.truth.status != "current":
            return
        agent.truth.status = "left"
        known = all(len(a.truth.contacts) > 1 for a in (agent, successor))
        if known and not agent.truth.withheld and self.odds(0.06):  # The work phone is handed on.
            agent.truth.contacts.discard(agent.mobile)
            successor.truth.contacts.discard(successor.mobile)
            successor.mobile = agent.mobile

    def live(self, agent):
        roll = self.rng.random()
        if roll < 0.0025:
            self.leave(agent)
        elif roll < 0.0045 and len(self.staff(agent.office)) > 2:
            state = agent.office.place[1]
            self.move(agent, self.pick([o for o in self.offices if o.place[1] == state]))
        elif roll > 0.9993:
            agent.mobile = self.number(*MOBILES)
            agent.truth.contacts.add(agent.mobile)
        elif roll > 0.999:  # A marriage.
            last = self.pick(FAMILY)
            agent.last = f"{agent.last}-{last}" if self.odds(0.3) else last
            agent.truth.name = f"{agent.given[0]} {agent.last}"
            self.give_email(agent)
        elif roll > 0.992:  # The list's keeper retypes the name.
            last = self.typo(agent.last) if self.odds(0.25) else agent.last
            agent.truth.name = f"{self.pick(agent.given)} {last}"

    def change(self):
        for agent in self.staff():
            self.live(agent)
        for office in self.offices:
            if self.odds(0.0015):  # A rebrand.
                self.christen(office)
                for agent in self.staff(office):
                    self.give_email(agent)
            elif self.odds(0.0015):  # New premises, mostly with the old number.
                phone, office.street = self.premises(office.place[1])
                office.phone = phone if self.odds(0.25) else office.phone
        if self.odds(0.03):  # A new office poaches from its neighbours.
            office = self.open_office(2)
            near = [a for a in self.staff() if a.office.place[1] == office.place[1]]
            for agent in self.rng.sample(near, 2):
                if agent.job != "Principal":
                    self.move(agent, office)

    def typo(self, word):
        if len(word) < 5:
            return word
        i = self.between(1, len(word) - 2)
        head, a, b, tail = word[:i], word[i], word[i + 1], word[i + 2 :]
        return head + self.pick([b, b + a, a + a + b, self.pick("aeio") + b]) + tail

    def habit(self, key, usual, others, rate):
        """A source tends to repeat its own spelling, and sometimes slips afresh."""
        if key not in self.habits:
            self.habits[key] = self.pick(others) if self.odds(rate * 0.7) else usual
        return self.pick(others) if self.odds(rate * 0.3) else self.habits[key]

    def agent_name(self, agent, source):
        first, last, usual = agent.given[0], agent.last, agent.truth.name
        other = f"{agent.given[-1] if usual.startswith(first) else first} {last}"
        plain = re.sub("['-]", self.pick(["", " "]), usual).replace("é", "e").replace("ë", "e")
        forms = [other] * 5 + [plain, usual.upper(), f"{first} {self.typo(last)}"]
        forms += [f"{self.typo(first)} {last}", f"{first} {'AJMLR'[agent.key % 5]} {last}"]
        if source != "feed":
            forms += [f"{first[0]} {last}", f"{first[0]}. {last}", f"{last}, {first}"]
        return self.habit((source, agent.key, last), usual, [f for f in forms if f != usual], 0.2)

    def office_name(self, office, source):
        name, brand, suburb = office.name, office.brand, office.place[0]
        if office.former and source == "bought" and self.odds(0.15):
            return office.former
        short = name.replace("Real Estate", "RE").replace("&", "and").replace(" Group", "")
        forms = [f"{name} Pty Ltd", f"{brand} - {suburb}", f"{brand} ({suburb})", name.upper()]
        forms += [short, f"{brand} {suburb}", self.typo(name)]
        forms += [brand] if source == "bought" else []
        return self.habit((source, name), name, forms, 0.22)

    def dial(self, n):
        cut = (4, 7) if n.startswith("04") else (2, 6)
        spaced = f"{n[: cut[0]]} {n[cut[0] : cut[1]]} {n[cut[1] :]}"
        return self.pick([spaced] * 5 + [n, n, "+61 " + spaced[1:], n[1:]])

    def new_home(self, agent):
        office = agent.office
        near = [p.split("/") for p in PLACES if f"/{office.place[1]}/" in p]
        place = office.place if self.odds(0.65) else self.pick(near)
        unit = str(self.between(1, 24)) if self.odds(0.35) else ""
        parts = (unit, self.between(1, 180), self.pick(STREETS), self.pick(KINDS))
        blocks = [h for h in self.homes[-150:] if h.office is office and h.parts[0]]
        if unit and blocks and self.odds(0.25):  # Another flat in the same block.
            block = self.pick(blocks)
            place, parts = block.place, (unit, *block.parts[1:])
        if not self.claim((place[0], *parts[:3])):
            return
        mates = [a for a in self.staff(office) if a is not agent and a.listings < 48]
        agents = [agent, self.pick(mates)] if mates and self.odds(0.3) else [agent]
        for each in agents:
            each.listings += 1
        price = 5000 * (self.between(90, 220) if unit else self.between(170, 560))
        quiet = self.odds(0.14), office.feeds and self.odds(0.05)
        beds = self.between(1, 3) if unit else self.between(2, 5)
        home = Home(len(self.homes), office, agents, place, parts, price, beds, *quiet)
        self.homes.append(home)
        self.due[self.week, "listed"].append(home)
        end = self.week + self.between(0 if self.week < 3 else 2, 6)
        self.due[end, "sold" if self.odds(0.88) else "withdrawn"].append(home)

    def settle(self, home):
        home.day = self.today - timedelta(self.pick([0, 1, 2, 4, 4, 4, 5, 6]))
        for source, share, lags in (("own", 0.75, [0, 0, 0, 1]), ("bought", 0.55, [0, 1, 1, 2, 4])):
            if self.odds(share):
                week = self.week + self.pick(lags)
                self.due[week, source].append(home)
                if self.odds(0.1):  # Sent again, perhaps corrected.
                    self.due[week + self.between(0, 3), source].append(home)

    def address(self, home, tidy=False):
        unit, number, street, kind = home.parts
        long, short = kind.split("/")
        if tidy:
            return f"{unit}/{number} {street} {long}".lstrip("/")
        street = self.typo(street) if self.odds(0.02) else street
        lead = self.pick(["{}/"] * 6 + ["Unit {}, ", "Unit {}/", "U{} ", "Apt {}, ", "{} / "])
        kind = self.pick([long] * 5 + [short] * 4 + [short + "."])
        text = f"{lead.format(unit) if unit else ''}{number} {street} {kind}"
        return text.upper() if self.odds(0.05) else text

    def record(self, home, address, day, agents, hides_price):
        sale = self.sales.setdefault(home.key, Sale(home.place[0], set(), set(), set()))
        if "on request" not in address:
            sale.addresses.add(address)
        sale.dates.add(day)
        sale.sellers.update(a.key for a in agents)
        sale.hides_price |= hides_price
        sale.hides_address = home.quiet_address  # The feed says so in the week of the sale.

    def report(self, home, source, agents):
        """What one sheet says of a sale: address, day, price and whether that is withheld."""
        if home.key in self.sales and self.odds(0.04):  # A corrected price.
            home.price += self.pick([-5000, 500, 2500, 10000])
        slip = self.between(-2, 9) if self.odds(0.15 if source == "bought" else 0.04) else 0
        day = max(FIRST_DAY, min(home.day + timedelta(slip), self.today))
        address = self.address(home)
        if home.quiet_address and self.odds(0.7):
            address = "Address available on request"
        hides = home.quiet_price and self.odds(0.9)
        self.record(home, address, day, agents, hides)
        known = self.odds(0.3 if hides else 0.96)
        return address, day, home.price if known else 0, hides

    def own_row(self, home):
        agents = home.agents if self.odds(0.85) else home.agents[:1]
        address, day, price, hides = self.report(home, "own", agents)
        row = [address, *home.place, f"{day:%d/%m/%Y}", f"${price:,}" if price else ""]
        row += ["Yes" if hides else "", "Apartment" if home.parts[0] else "House", home.beds]
        row.append(self.office_name(home.office, "own"))
        for agent in agents:
            row.append(self.agent_name(agent, "own"))
            if agent is agents[0]:
                row.append(self.dial(agent.mobile) if self.odds(0.65) else "")
            row.append(agent.emails[home.office] if self.odds(0.45) else "")
        return row + [""] * (15 - len(row))

    def bought_row(self, home):
        agent = home.agents[-1 if self.odds(0.2) else 0]
        address, day, price, hides = self.report(home, "bought", [agent])
        row = [address, home.place[0], home.place[2], f"{day:%d %b %y}", price or "undisclosed"]
        row += ["SN" if hides else self.pick(["S", "S", "SP", "SA", "private treaty"])]
        row += ["u" if home.parts[0] else "h", home.beds, self.office_name(home.office, "bought")]
        phone = self.pick([self.dial(agent.mobile)] * 2 + [self.dial(home.office.phone), "", ""])
        return [*row, self.agent_name(agent, "bought"), phone]

    def feed_agent(self, agent, office, position):
        body = tag("name", self.agent_name(agent, "feed"))
        if office.code[-1] in "07":  # This CRM numbers its agents.
            body = tag("uniqueListingAgentID", f"A{agent.key}") + body
        body += tag("telephone", office.phone, ' type="BUS"')
        if self.odds(0.9):
            body += tag("telephone", agent.mobile, ' type="mobile"')
        if self.odds(0.9):
            body += tag("email", agent.emails[office])
        return f'<listingAgent id="{position}">{body}</listingAgent>'

    def particulars(self, home):
        unit, number, street, kind = home.parts
        body = "".join(self.feed_agent(a, home.office, i) for i, a in enumerate(home.agents, 1))
        body += f'<address display="{"no" if home.quiet_address else "yes"}">'
        body += tag("subNumber", unit) + tag("streetNumber", number)
        body += tag("street", f"{street} {kind.split('/')[0]}")
        body += "".join(map(tag, ("suburb", "state", "postcode"), home.place)) + "</address>"
        body += f'<category name="{"Unit" if unit else "House"}"/>'
        return body + f"<features>{tag('bedrooms', home.beds)}</features>"

    def message(self, home, event):
        body = tag("agentID", home.office.code) + tag("uniqueID", f"L{home.key}")
        if event == "listed" or (event == "sold" and self.odds(0.6)):
            body += self.particulars(home)
        if event == "sold":
            self.record(home, self.address(home, True), home.day, home.agents, home.quiet_price)
            shown = "no" if home.quiet_price else "yes"
            price = tag("soldPrice", home.price, f' display="{shown}"')
            body += f"<soldDetails>{price}{tag('soldDate', home.day)}</soldDetails>"
            if self.odds(0.08):
                self.due[self.week + self.between(1, 3), "resent"].append(home)
        status, hour = ("current", "09") if event == "listed" else (event, "17")
        head = f'modTime="{self.today}-{hour}:00:00" status="{status}"'
        return f"<residential {head}>{body}</residential>\n"

    def feed(self):
        text, flags = '<?xml version="1.0"?>\n<propertyList>\n', ["--source", "crm"]
        for event in ("listed", "sold", "resent", "withdrawn"):
            homes = [h for h in self.due[self.week, event] if h.office.feeds]
            text += "".join(self.message(h, event.replace("resent", "sold")) for h in homes)
        for office in (o for o in self.offices if f">{o.code}<" in text):
            name = self.habits.setdefault(office.name, self.office_name(office, "feed"))
            flags += ["--agency", f"{office.code}={name}"]
        return File("listings", f"feed-{self.today}.xml", text + "</propertyList>\n", tuple(flags))

    def roster(self):
        rows = []
        for office in self.offices:
            name = self.office_name(office, "list") if self.odds(0.03) else office.name
            street = office.street.replace("Street", "St") if self.odds(0.1) else office.street
            for a in self.staff(office):
                email = a.emails[office] if a.key % 9 else ""
                row = [a.truth.name, name, a.job, self.dial(a.mobile), email]
                row += [self.dial(office.phone), street, *office.place]
                rows += [row] * (2 if self.odds(0.003) else 1)
        return File("agents", f"agents-{self.today}.csv", sheet(LIST_HEAD, rows), ("--replace",))

    def orders(self):
        people = [a for a in self.staff() if a.truth.status == "current" and not a.truth.withheld]
        people = [a for a in people if a.mobile in a.truth.contacts]
        if not (self.week and people and self.odds(0.45)):
            return []
        agent, verb = self.pick(people), self.pick(["erase", "hide", "blank"])
        if verb == "blank":
            agent.truth.withheld.add(agent.mobile)
        else:
            agent.truth.status = "erased" if verb == "erase" else "hidden"
        return [Order(verb, agent.key)]

    def draw(self, week):
        self.week, self.today = week, min(FIRST_DAY + timedelta(7 * week + 6), LAST_DAY)
        if week:
            self.change()
        for agent in self.staff():
            if agent.listings < 48 and self.odds(0.18 * agent.pace):
                self.new_home(agent)
        for home in self.due[week, "sold"]:
            self.settle(home)
        own = sheet(OWN_HEAD, map(self.own_row, self.due[week, "own"]))
        bought = sheet(BOUGHT_HEAD, map(self.bought_row, self.due[week, "bought"]))
        files = [self.roster(), File("sales", f"sales-{self.today}.csv", own)]
        files += [File("sales", f"results-{self.today}.csv", bought, ("--source", "results"))]
        files = [f for f in files if f.text.count("\n") > 1]  # Nobody sends an empty file.
        files += [feed] if "<residential" in (feed := self.feed()).text else []
        orders, people = self.orders(), {a.key: a.truth for a in self.agents}
        return Week(files, orders, deepcopy(people), deepcopy(list(self.sales.values())))


def weeks(seed: int, offices: int, count: int) -> Iterator[Week]:
    yield from map(World(seed, offices).draw, range(count))
