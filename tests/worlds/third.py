"""A year at a small directory: a list of agents, two overlapping files of sales and a feed."""

import csv
import io
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from copy import copy, deepcopy
from dataclasses import dataclass, field
from datetime import date, timedelta
from xml.sax.saxutils import escape

from tests.worlds.story import LAST_DAY, File, Order, Person, Sale, Week


def words(text):
    return [word.replace("_", " ") for word in text.split()]


FIRST = words("""Michael/Mick Robert/Rob Katherine/Kate Elizabeth/Liz William/Bill James/Jim Priya
Christopher/Chris Matthew/Matt Daniel/Dan Rebecca/Bec Jennifer/Jen Anthony/Tony Nicholas/Nick Wei
Samantha/Sam Benjamin/Ben Andrew/Andy Stephen/Steve Victoria/Vicky Thomas/Tom Margaret/Maggie Zoë
Jessica/Jess Gregory/Greg Deborah/Deb Joshua/Josh Lachlan/Lachie Konstantinos/Con Sarah Emma Mark
David/Dave Peter/Pete Jacqueline/Jacqui Natalie/Nat Timothy/Tim Giuseppe/Joe Paul Karen Amir Linh
Chloe Hannah Craig Fiona Grace Harpreet Julie Julia Luke Megan Olivia Renée Scott Tanya Mary-Anne
Adam Brooke Darren/Daz Alexandra/Alex Patrick/Pat Holly John Nadia Simon Tara Wayne Yasmin""")
LAST = words("""Smith Jones Nguyen Brown Wilson Taylor Lee Chen Singh Martin Anderson Thompson Tran
White Walker Harris Ryan Kelly King O'Brien O'Connor McDonald MacKenzie McLean Papadopoulos Russo
De_Luca Van_Dyk Patel Sharma Wang Zhang Kim Haddad Khoury Kowalski Novak Fitzgerald Gallagher Reid
Campbell Stewart Murray Clarke Clark Hughes Edwards Mitchell Bennett Sullivan Whitford Ashby Doyle
Pemberton Lindqvist Marchetti Georgiou Fernando D'Souza Hartley-Ross Lloyd-Evans Schneider Quinlan
Brennan Callaghan Dempsey Ellery Farrugia Goddard Hollis Ingram Jessop Kearney Lombardo Maddern
Nolan Osborne Prentice Rowntree Sheppard Tierney Underwood Vella Winslow Yilmaz Zammit Abbott Park
Baxter Cosgrove Dunstan Eastwood Forsyth Gillespie Hargreaves Iyer Johnston Johnson Kaur Moss""")
REGIONS = [
    ("NSW", "029", "Newtown:2042 Enmore:2042 Marrickville:2204 Dulwich_Hill:2203 St_Peters:2044"),
    ("VIC", "039", "Richmond:3121 St_Kilda:3182 St_Kilda_East:3183 Elwood:3184 Prahran:3181"),
    ("QLD", "073", "Mount_Gravatt:4122 Holland_Park:4121 Coorparoo:4151 Camp_Hill:4152"),
    ("VIC", "035", "Newtown:3220 Geelong_West:3218 Belmont:3216 Highton:3216"),
    ("NSW", "024", "Richmond:2753 North_Richmond:2754 Windsor:2756 Kurrajong:2758"),
]
CHAINS = words("Harlow_&_Finch Redgum First_Key Corbett_Lane Meridian")
BRANDS = words("""Banksia Ironbark Lantern Compass Bluestone Saltbush Kestrel Wattlebird Northlight
Terrace Keystone Currawong Lighthouse Paperbark Sandstone Verandah Fairwater Oakmont Brolga""")
TRADES = words("Realty Real_Estate Property Property_Group Estate_Agents Partners")
STREETS = words("""Albert Victoria Station Church Park Railway George Edward Acacia Myrtle Hillcrest
Wellington Gladstone Stanley Cambridge Kurrawa Lorikeet Bayview Chapel Elm Federation Grandview
Jacaranda King Queen Lennox McIntyre O'Dea Prospect Rosebery St_Johns Union Waratah Mount_View""")
KINDS = {"Street": "St", "Road": "Rd", "Avenue": "Ave", "Crescent": "Cres", "Parade": "Pde"}
AGENTS = "Name,Agency,Position,Mobile,Email,Office phone,Address,Suburb,State,Postcode"
COMMON = "Address,Suburb,State,Postcode,Sold date,Price,Type,Beds,Agency,Agent,Second agent"
HEADS = {
    "own": COMMON + ",Agent mobile,Agent email,Price withheld,Address withheld",
    "paper": COMMON + ",Agent phone,Result",
}


@dataclass(eq=False)
class Office:
    code: str
    brand: str
    name: str
    place: tuple
    region: int
    phone: str
    address: str
    feeds: bool
    reports: bool


@dataclass
class Agent:
    id: int
    first: str
    nick: str
    last: str
    office: Office
    pace: float
    mobile: str
    email: str = ""
    typed: str = ""
    active: bool = True
    order: str = ""


@dataclass
class Deal:
    key: str
    office: Office
    team: list
    place: tuple
    lot: tuple
    price: int
    beds: int
    no_price: bool
    no_address: bool
    day: date = LAST_DAY
    advertised: set = field(default_factory=set)


def table(kind, name, head, rows, flags=()):
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows([head.split(","), *rows])
    return File(kind, name, out.getvalue(), flags) if rows else None


def tag(name, text, attributes=""):
    return f"<{name}{attributes}>{escape(str(text))}</{name}>"


def slug(text):
    return "".join(c for c in text.lower() if c.isascii() and c.isalnum())


class World:
    def __init__(self, seed, offices):
        self.rng = random.Random(seed)
        self.pick, self.between = self.rng.choice, self.rng.randint
        self.taken, self.load, self.due = set(), Counter(), defaultdict(list)
        self.offices, self.agents, self.people, self.sales = [], [], {}, {}
        self.week, self.today, self.regions = 0, date(2026, 1, 8), max(1, min(5, offices // 6))
        for _ in range(offices):
            self.open(self.between(3, 12))

    def odds(self, chance):
        return self.rng.random() < chance

    def fresh(self, make):
        while (value := make()) in self.taken:
            pass
        self.taken.add(value)
        return value

    def number(self, prefix):
        return self.fresh(lambda: prefix + str(self.between(10**6, 10**7 - 1)))

    def mobile(self):
        return self.number(f"04{self.between(0, 3)}")

    def place(self, region):
        state, _, suburbs = REGIONS[region]
        suburb, postcode = self.pick(words(suburbs)).split(":")
        return suburb, state, postcode

    def shopfront(self):
        return f"{self.between(1, 480)} {self.pick(STREETS)} {self.pick(['Street', 'Road'])}"

    def branding(self, suburb):
        """A franchise carries its suburb in its name, and an independent does not."""
        chain = self.pick(CHAINS)
        if self.odds(0.4) and f"{chain} {suburb}" not in self.taken:
            return chain, self.fresh(lambda: f"{chain} {suburb}")
        name = self.fresh(lambda: f"{self.pick(BRANDS + LAST)} {self.pick(TRADES)}")
        return name, name

    def open(self, size):
        region = self.rng.randrange(self.regions)
        place, code = self.place(region), f"XR{len(self.offices):04}"
        details = self.number(REGIONS[region][1]), self.shopfront(), self.odds(0.35), self.odds(0.8)
        self.offices.append(Office(code, *self.branding(place[0]), place, region, *details))
        for _ in range(size):
            self.hire(self.offices[-1])

    def staff(self, office):
        return [a for a in self.agents if a.active and a.office is office]

    def hire(self, office):
        first, _, nick = self.pick(FIRST).partition("/")
        last, staff = self.pick(LAST), self.staff(office)
        if staff and self.odds(0.08):  # a relative
            last = self.pick(staff).last
        elif self.agents and self.odds(0.015):  # a namesake
            other = self.pick(self.agents)
            first, nick, last = other.first, other.nick, other.last
        if any((a.first, a.last) == (first, last) for a in staff):
            return self.hire(office)
        pace = self.rng.lognormvariate(0, 0.8)
        agent = Agent(len(self.agents), first, nick or first, last, office, pace, self.mobile())
        agent.typed = f"{agent.nick if self.odds(0.2) else first} {last}"
        self.agents.append(agent)
        self.people[agent.id] = Person(agent.typed, {agent.mobile})
        return self.new_email(agent)

    def new_email(self, agent):
        local, host = f"{slug(agent.first)}.{slug(agent.last)}", slug(agent.office.brand)
        known = self.people[agent.id].contacts
        while (email := f"{local}@{host}.example.com") in self.taken and email not in known:
            local += "2"
        agent.email = email
        self.taken.add(email)
        known.add(email)

    def change_office(self, office):
        if self.odds(0.0022):
            office.brand, office.name = self.branding(office.place[0])
            for agent in self.staff(office):
                self.new_email(agent)
        elif self.odds(0.0015):
            office.address = self.shopfront()
        elif self.odds(0.0008):
            office.phone = self.number(office.phone[:3])
        if self.odds(0.02):
            self.hire(office)

    def change_agent(self, agent):
        here = agent.office
        near = [o for o in self.offices if o.region == here.region and o is not here]
        if self.odds(0.002):
            agent.active = False
        elif near and self.odds(0.0025):
            agent.office = self.pick(near)
            self.new_email(agent)
            if not agent.order and self.odds(0.1):  # the old office kept the phone
                self.new_mobile(agent)
        elif not agent.order and self.odds(0.0006):
            self.new_mobile(agent)
        elif self.odds(0.0003):
            agent.last = self.pick([self.pick(LAST), f"{agent.last}-{self.pick(LAST[:19])}"])
            agent.typed = f"{agent.first} {agent.last}"
            self.new_email(agent)

    def new_mobile(self, agent):
        agent.mobile = self.mobile()
        self.people[agent.id].contacts.add(agent.mobile)

    def typo(self, word):
        if len(word) < 5:
            return word
        i = self.between(1, len(word) - 2)
        return word[:i] + self.pick(["", word[i] * 2]) + word[i + 1 :]

    def name(self, agent, chance=0.22):
        if not self.odds(chance):
            return agent.typed
        first, last = agent.first, agent.last
        other = agent.nick if agent.typed.startswith(first) else first
        forms = [f"{other} {last}"] * 3 + [f"{first[0]}{dot} {last}" for dot in ("", ".")]
        forms += [f"{first} {self.typo(last)}", f"{self.typo(first)} {last}", agent.typed.upper()]
        forms += [f"{first} {last[:-2]}{last[-1]}{last[-2]}", f"{first} {last}".replace("'", "")]
        return self.pick([*forms, f"{first} {'JALM'[agent.id % 4]}. {last}".replace("-", " ")])

    def agency(self, office, chance):
        name, suburb = office.name, office.place[0]
        if not self.odds(chance):
            return name
        forms = [f"{name} Pty Ltd", f"{office.brand} - {suburb}", f"{office.brand} ({suburb})"]
        forms += [f"{office.brand} {suburb}", name.upper(), self.typo(name)]
        return self.pick([*forms, name.replace("&", "and").replace("Real Estate", "RE")])

    def phone(self, n):
        if not n.startswith("04"):
            return self.pick([f"({n[:2]}) {n[2:6]} {n[6:]}", f"{n[:2]} {n[2:6]} {n[6:]}"])
        return self.pick([f"{n[:4]} {n[4:7]} {n[7:]}"] * 5 + [n, n, f"+61 {n[1:]}"])

    def roster(self, replace):
        rows = []
        for agent in self.agents:
            person, office = self.people[agent.id], agent.office
            if not agent.active:
                person.status = "left" if person.status == "current" else person.status
                continue
            person.name = self.name(agent, 0.03)
            role = "Sales Agent" if agent.pace < 2 else "Director"
            email = "" if agent.id % 9 == 4 else agent.email
            street = office.address.replace("Street", "St") if self.odds(0.1) else office.address
            row = [person.name, self.agency(office, 0.04), role, self.phone(agent.mobile), email]
            row += [self.phone(office.phone), street, *office.place]
            rows += [row] * (2 if self.odds(0.003) else 1)
        rows.sort(key=lambda row: (row[7], row[1]))
        return table("agents", "agents.csv", AGENTS, rows, ("--replace",) if replace else ())

    def team(self, office):
        staff = [a for a in self.staff(office) if self.load[a.id] < 48]
        size = 2 if self.odds(0.3) else 1
        drawn = self.rng.choices(staff, [a.pace for a in staff], k=size) if staff else []
        team = list({a.id: a for a in drawn}.values())
        self.load.update(a.id for a in team)
        return team

    def lot(self, suburb):
        """Flats cluster in a few blocks, and houses have the other numbers."""

        def make():
            if self.odds(0.3):
                return suburb, self.between(1, 60), self.pick([2, 6]), self.pick(STREETS[:12])
            return suburb, 0, self.between(7, 190), self.pick(STREETS)

        _, unit, number, street = self.fresh(make)
        return unit, number, street, list(KINDS)[(len(street) + len(suburb)) % len(KINDS)]

    def advertise(self, office, wait):
        if not (team := self.team(office)):
            return
        place = office.place if self.odds(0.5) else self.place(office.region)
        lot, beds = self.lot(place[0]), self.between(2, 5)
        price = self.between(*((420, 980) if lot[0] else (780, 2400))) * 1000
        key = self.fresh(lambda: f"L{self.between(100000, 999999)}")
        beds, hides = beds - bool(lot[0]), (self.odds(0.13), self.odds(0.03))
        deal = Deal(key, office, team, place, lot, price, beds, *hides)
        if office.feeds and wait:
            self.due[self.week, "feed"].append((deal, "current"))
        self.due[self.week + wait, "close"].append(deal)

    def close(self, deal):
        """Sell or withdraw, and book the reports. They name the agents as they were that day."""
        office, week = deal.office, self.week
        team = [a for a in deal.team if a.active and a.office is office] or self.team(office)
        if not team or self.odds(0.07):
            if deal.advertised:
                self.due[week, "feed"].append((deal, "withdrawn"))
            return
        deal.team = [copy(a) for a in team]
        deal.day = self.today - timedelta(self.pick([1, 2, 3, 5, 5, 5, 6]))
        own, paper = week + self.pick([0, 0, 0, 1, 2]), week + self.pick([0, 0, 1, 1, 3])
        if office.feeds:
            self.due[week + self.odds(0.2), "feed"].append((deal, "sold"))
        if office.reports and self.odds(0.9):
            self.due[own, "own"].append((deal, "first"))
            if self.odds(0.12):
                self.due[own + self.between(1, 4), "own"].append((deal, self.pick(["fix", "same"])))
        if self.odds(0.55):
            self.due[paper, "paper"].append((deal, "first"))
            if self.odds(0.06):
                self.due[paper + 1, "paper"].append((deal, "same"))

    def address(self, deal, chance):
        unit, number, street, kind = deal.lot
        forms, odd = ["{}/"], self.odds(chance)
        if odd:
            forms += ["Unit {}, ", "Unit {}/", "{} / ", "Apt {}, "]
            kind = self.pick([KINDS[kind]] * 4 + [KINDS[kind] + ".", kind])
            street = street.replace("'", "").replace("Mount ", "Mt ")
            street = self.typo(street) if self.odds(0.07) else street
        text = f"{self.pick(forms).format(unit) if unit else ''}{number} {street} {kind}"
        return text.upper() if odd and self.odds(0.1) else text

    def record(self, deal, address, day, team):
        sale = self.sales.setdefault(deal.key, Sale(deal.place[0], set(), set(), set()))
        sale.addresses.add(address)
        sale.dates.add(day)
        sale.sellers.update(a.id for a in team)
        return sale

    def cells(self, deal, address, day, price, team, chance):
        names = [*(self.name(a) for a in team), ""][:2]
        home = ["Unit" if deal.lot[0] else "House", deal.beds, self.agency(deal.office, chance)]
        return [address, *deal.place, day, price, *home, *names]

    def own(self, deal, why):
        if why == "fix" and self.odds(0.6):
            deal.price += self.pick([-10000, -2500, 500, 5000, 18000])
        elif why == "fix":
            deal.day = min(self.today, deal.day + timedelta(self.between(1, 5)))
        address, lead = self.address(deal, 0.25), deal.team[0]
        sale = self.record(deal, address, deal.day, deal.team)
        sale.hides_price |= deal.no_price
        sale.hides_address |= deal.no_address
        row = self.cells(deal, address, f"{deal.day:%d/%m/%Y}", f"${deal.price:,}", deal.team, 0.15)
        row += [self.phone(lead.mobile) * self.odds(0.7), lead.email * self.odds(0.4)]
        return [*row, "yes" * deal.no_price, "yes" * deal.no_address]

    def paper(self, deal, _why):
        """A newspaper's results: often one agent, few phones and at times a later date."""
        lag = self.between(1, 7) if self.odds(0.15) else 0
        day, address = min(self.today, deal.day + timedelta(lag)), self.address(deal, 0.7)
        team = deal.team if self.odds(0.5) else deal.team[:1]
        quiet = deal.no_price and self.odds(0.85)
        self.record(deal, address, day, team).hides_price |= quiet
        if deal.no_address and self.odds(0.6):
            address = "Address available on request"
        price = round(deal.price, -4) if self.odds(0.05) else deal.price
        row = self.cells(deal, address, f"{day:%d %b %y}", "" if quiet else price, team, 0.3)
        phone = self.phone(self.pick([team[0].mobile, team[0].mobile, deal.office.phone]))
        return [*row, phone * self.odds(0.4), "SN" if quiet else self.pick(["S", "S", "SP", "SA"])]

    def particulars(self, deal):
        unit, number, street, kind = deal.lot
        parts = []
        for position, agent in enumerate(deal.team, 1):
            mobile = tag("telephone", self.phone(agent.mobile), ' type="mobile"')
            inner = tag("name", self.name(agent, 0.15)) + mobile + tag("email", agent.email)
            parts.append(f'<listingAgent id="{position}">{inner}</listingAgent>')
        parts += ['<listingAgent id="2"/>'] * (len(deal.team) == 1)
        parts.append(f'<address display="{"no" if deal.no_address else "yes"}">')
        parts += [tag("subNumber", unit)] * bool(unit)
        parts += [tag("streetNumber", number), tag("street", f"{street} {kind}")]
        parts += map(tag, ("suburb", "state", "postcode"), deal.place)
        parts.append(f'</address><category name="{"Unit" if unit else "House"}"/>')
        deal.advertised = {a.id for a in deal.team}
        return "".join(parts) + f"<features>{tag('bedrooms', deal.beds)}</features>"

    def message(self, deal, status):
        body = tag("agentID", deal.office.code) + tag("uniqueID", deal.key)
        same = deal.advertised == {a.id for a in deal.team}
        if status == "current" or (status == "sold" and (not same or self.odds(0.6))):
            body += self.particulars(deal)
        if status == "sold":
            price = tag("soldPrice", deal.price, f' display="{"no" if deal.no_price else "yes"}"')
            body += f"<soldDetails>{price}{tag('soldDate', deal.day)}</soldDetails>"
            sale = self.record(deal, self.address(deal, 0), deal.day, deal.team)
            sale.hides_price |= deal.no_price
            sale.hides_address |= deal.no_address
        stamp = f"{self.today}-{self.between(7, 11):02}:{self.between(0, 59):02}:00"
        return f'<residential modTime="{stamp}" status="{status}">{body}</residential>\n'

    def feed(self):
        if not (due := self.due.pop((self.week, "feed"), [])):
            return None
        flags = ["--source", "crm"]
        for office in dict.fromkeys(deal.office for deal, _ in due):
            flags += ["--agency", f"{office.code}={office.name}"]
        body = "".join(self.message(*item) for item in due)
        text = f'<?xml version="1.0" encoding="UTF-8"?>\n<propertyList>\n{body}</propertyList>\n'
        return File("listings", "feed.xml", text, tuple(flags))

    def sheet(self, source, flags=()):
        rows = [getattr(self, source)(*item) for item in self.due.pop((self.week, source), [])]
        return table("sales", f"{source}.csv", HEADS[source], rows, flags)

    def orders(self):
        free = [a for a in self.agents if a.active and not a.order]
        if self.week < 2 or not free or not self.odds(0.4):
            return []
        agent, verb = self.pick(free), self.pick(["erase", "hide", "blank"])
        agent.order, person = verb, self.people[agent.id]
        if verb == "blank":
            person.withheld.add(agent.mobile)
        else:
            person.status = "erased" if verb == "erase" else "hidden"
        return [Order(verb, agent.id)]

    def change(self):
        for office in self.offices:
            self.change_office(office)
        for agent in [a for a in self.agents if a.active]:
            self.change_agent(agent)
        if self.odds(0.04):
            self.open(self.between(2, 4))

    def step(self, week):
        self.week, self.today = week, min(LAST_DAY, date(2026, 1, 8) + timedelta(weeks=week))
        if week:
            self.change()
        for agent in self.agents:
            if agent.active and self.odds(0.17 if week else 0.6):
                self.advertise(agent.office, self.between(2, 6) if week else self.between(0, 4))
        for deal in self.due.pop((week, "close"), []):
            self.close(deal)
        files = [self.roster(self.odds(0.75)), self.sheet("own")]
        files += [self.sheet("paper", ("--source", "gazette")), self.feed()]
        orders = self.orders()
        truth = deepcopy((self.people, list(self.sales.values())))
        return Week([file for file in files if file], orders, *truth)


def weeks(seed: int, offices: int, count: int) -> Iterator[Week]:
    yield from map(World(seed, offices).step, range(count))
