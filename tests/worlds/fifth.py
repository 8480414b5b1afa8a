"""A world, model-written without sight of ARI's rules. Each week it gives a whole list
of agents, a file of published results, a file of sales that offices report themselves, and a
REAXML feed from some offices. It has typos, nicknames, initials, loose office names, late,
repeated and corrected sales, moves, rebrands, changes of name, namesakes, relatives, franchises,
hidden prices and addresses, and orders. Its people, streets and independent agencies are invented.
"""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from datetime import date, timedelta
from random import Random
from types import SimpleNamespace
from xml.sax.saxutils import escape

from tests.worlds.story import LAST_DAY, File, Order, Person, Sale, Week


def _table(text, between=None):
    return [[part.strip() for part in entry.split("/")] for entry in text.split(between)]


FIRST_DAY = date(2026, 1, 1)
PLACES = """NSW/Marrickville 2204/Dulwich Hill 2203/Petersham 2049/Earlwood 2206/Summer Hill 2130
    NSW/Castle Hill 2154/Baulkham Hills 2153/Kellyville 2155/Cherrybrook 2126/Epping 2121
    VIC/Glen Waverley 3150/Mount Waverley 3149/Burwood 3125/Oakleigh 3166/Wheelers Hill 3150
    VIC/Preston 3072/Reservoir 3073/Thornbury 3071/Coburg 3058/Epping 3076
    QLD/Coorparoo 4151/Camp Hill 4152/Carina 4152/Holland Park 4121/Mount Gravatt 4122
    WA/Scarborough 6019/Doubleview 6018/Innaloo 6018/Karrinyup 6018/Wembley Downs 6019
    SA/Norwood 5067/Magill 5072/St Peters 5069/Payneham 5070/Campbelltown 5074"""
BRANDS = ["Ray White", "Ray White", "LJ Hooker", "Harcourts", "Raine & Horne", "McGrath"]
TRADES = ["Real Estate", "Realty", "Property", "& Co", "Estate Agents", "Property Group"]
GIVEN = _table("""Michael/Mick/Mike Matthew/Matt Christopher/Chris Daniel/Dan/Danny Andrew/Andy
    James/Jim David/Dave Nicholas/Nick Anthony/Tony Benjamin/Ben Thomas/Tom Peter/Pete Paul Mark
    Robert/Rob/Bob Stephen/Steve Joshua/Josh Samuel/Sam Timothy/Tim William/Will/Bill Luke Craig
    Lachlan/Lachie Gregory/Greg Cameron/Cam Alexander/Alex Bradley/Brad Jason John Scott Sean Adam
    Sarah Emma Jessica/Jess Rebecca/Bec/Becky Katherine/Kate/Kathy Elizabeth/Liz/Beth Lisa Karen
    Samantha/Sam Jennifer/Jenny/Jen Michelle Nicole/Nikki Melissa/Mel Amanda/Mandy Olivia/Liv Zoë
    Stephanie/Steph Deborah/Deb/Debbie Jacqueline/Jacqui Natalie/Nat Georgia Renée Sally-Anne""")
FAMILY = _table("""Smith Jones Williams Brown Wilson Taylor Johnson Martin Anderson Thompson Walker
    Harris Ryan Robinson Kelly King Campbell Clarke Murphy Stewart Hughes Bennett Mitchell Reid
    O'Brien O'Connor O'Dwyer McDonald McKenzie MacLeod McInerney Fitzgerald Gallagher Sheehan Doyle
    Pritchard Whitfield Ashcroft Langridge Hollis Tierney Pascoe Trevaskis Kirkwood Buchanan Nolan
    Rossi Esposito Marchetti De_Luca Di_Stefano D'Angelo Papadopoulos Georgiou Katsaros Kovac Novak
    Petrovski Kowalczyk Schultz Van_der_Meer Fernandez Lloyd-Hart Barlow-Finch Prentice Gilmour Webb
    Cartwright Donnelly Farrugia Camilleri Hargreaves Jamieson Lindqvist Maddern Oakes Quinlan Ward
    Redfern Sutcliffe Thorne Underwood Vickers Wakefield Yates Phillips Edwards Collins Cooper""")
HERITAGES = [
    (_table("Wei/Kevin Jing/Jenny Xiao_Ming/Simon Yan/Vivian Hao/Eric"), "Chen Wang Li Zhang Liu"),
    (_table("Minh/Michael Thanh/Tina Linh Tuan/Tony Anh"), "Nguyen Nguyen Tran Le Pham"),
    (_table("Harpreet/Harry Priya Rajesh/Raj Amit Gurpreet"), "Singh Singh Sharma Patel Gill"),
    (_table("Mohammed/Mo Rania Georges/George Ziad Nadia"), "Khoury Haddad El-Masri Saab"),
]
STEMS = _table("Wattle Corella Banks Myrtle Hazel Ember Tallow Quill Marl Fenn Ibis Larch Osprey")
ENDS = ["bank", "brook", "dene", "field", "leigh", "mere", "vale", "wick"]
WAYS = _table("Street/St Street/St Road/Rd Avenue/Ave Crescent/Cres Court/Ct Parade/Pde Drive/Dr")
ROLES = {"Sales Agent": 1, "Senior Sales Consultant": 2, "Sales Associate": 0.3, "Office Admin": 0}
HEADINGS = {
    "agents": "Name,Job title,Office,Suburb,State,Postcode,Office phone,Mobile,Email",
    "results": "Address,Suburb,State,Postcode,Type,Beds,Price,Result,Date,Agency,Agent,Agent 2",
    "offices": "Contract date,Office,Address,Suburb,State,Property type,Beds,Sold price,Hide price,"
    "Address hidden,Agent,Agent mobile,Agent email,Agent 2,Agent 2 mobile,Agent 2 email",
}


class _Thing(SimpleNamespace):
    """An office, an agent or a home. Each equals only itself."""

    __eq__, __ne__ = object.__eq__, object.__ne__


def _slug(text):
    return re.sub("[^a-z]", "", text.lower().replace("é", "e").replace("ë", "e"))


def _csv(source, rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, HEADINGS[source].split(","), extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _tags(**values):
    return "".join(f"<{tag}>{escape(str(value))}</{tag}>" for tag, value in values.items())


class _Dice(Random):
    def odds(self, chance):
        return self.random() < chance

    def pick(self, *options):
        """Each option is a weight and a value."""
        weights, values = zip(*options, strict=True)
        return self.choices(values, weights)[0]

    def typo(self, word):
        at = self.randrange(1, max(2, len(word) - 1))
        head, one, tail = word[:at], word[at], word[at + 1 :]
        slips = [tail, one * 2 + tail, tail[:1] + one + tail[1:], self.choice("aeio") + tail]
        return head + self.choice(slips) if len(word) > 3 else word

    def phone(self, mobile):
        bare = mobile.replace(" ", "")
        return self.pick((6, mobile), (2, bare), (1, bare[1:]), (1, f"+61 {mobile[1:]}"))


class _World:
    def __init__(self, seed, offices):
        self.dice, self.week, self.due = _Dice(seed), 0, defaultdict(list)
        self.agents, self.people, self.offices, self.taken, self.sales = [], {}, [], set(), {}
        for number in range(offices):
            self.open(number)

    def later(self, delay, action, *args):
        self.due[self.week + delay].append((action, args))

    def unique(self, make):
        while (value := make()) in self.taken:
            pass
        self.taken.add(value)
        return value

    def staff(self, office):
        return [agent for agent in office.alumni if agent.office is office]

    def open(self, number):
        d, region = self.dice, self.dice.choice(_table(PLACES, "\n"))
        area = {"NSW": "02", "VIC": "03", "QLD": "07"}.get(region[0], "08")
        phone = f"({area}) {'7010' if area == '07' else '5550'} {1000 + number * 37}"
        code = "X" + "".join(d.choices("ABCDEFGHJKLMNPRSTW", k=3)) + str(number)
        office = _Thing(code=code, region=region, place=d.choice(region[1:]), phone=phone)
        office.feeds, office.reports, office.alumni = d.odds(0.3), d.odds(0.6), []
        office.first_name = self.unique(lambda: self.new_name(office))
        self.offices.append(office)
        for _ in range(d.choice([3, 4, 5, 6, 6, 7, 8, 9, 13])):
            self.hire(office)

    def new_name(self, office):
        d, suburb = self.dice, office.place[:-5]
        own = d.choice(STEMS)[0] + d.choice(["stone", "gate", "ridge", "point", "haven"])
        office.brand = d.choice(BRANDS) if d.odds(0.6) else f"{own} {d.choice(TRADES)}"
        office.name = f"{office.brand} {suburb}" if office.brand in BRANDS else office.brand
        return office.name

    def draw_name(self, office):
        d, given, family = self.dice, GIVEN, self.dice.choice(FAMILY)[0]
        if d.odds(0.17):
            given, families = d.choice(HERITAGES)
            family = d.choice(families.split())
        if office.alumni and d.odds(0.09):
            family = office.alumni[0].family
        forms = d.choice(given)
        forms = d.sample(forms, len(forms)) if d.odds(0.6) else forms
        if self.agents and d.odds(0.012):
            namesake = d.choice(self.agents)
            forms, family = namesake.forms, namesake.family
        return [form.replace("_", " ") for form in forms], family.replace("_", " ")

    def clashes(self, office, forms, family):
        return any(a.family == family and {*a.forms} & {*forms} for a in office.alumni)

    def hire(self, office):
        d = self.dice
        while self.clashes(office, *(name := self.draw_name(office))):
            pass
        role = d.choices([*ROLES], [5, 2, 2.5, 0.6])[0] if office.alumni else "Principal"
        agent = _Thing(id=len(self.agents), forms=name[0], family=name[1], former="", habits={})
        agent.name, agent.pace = f"{name[0][0]} {name[1]}", ROLES.get(role, 2) * d.uniform(0.3, 2.1)
        agent.role, agent.lists_mobile, agent.ordered = role, d.odds(0.94), False
        self.agents.append(agent)
        self.people[agent.id] = Person(agent.name, set())
        self.new_mobile(agent)
        self.join(agent, office)

    def new_mobile(self, agent):
        digits = self.unique(lambda: f"04{self.dice.randrange(10**8):08}")
        agent.mobile, agent.since = f"{digits[:4]} {digits[4:7]} {digits[7:]}", self.week
        self.people[agent.id].contacts.add(agent.mobile)

    def new_email(self, agent):
        host, first = f"{_slug(agent.office.name)}.example", _slug(agent.forms[0])
        local = [first, f"{first}.{_slug(agent.family)}", first[0] + _slug(agent.family)]
        tries = (f"{local[len(host) % 3]}{n if n > 1 else ''}@{host}" for n in range(1, 99))
        agent.email = self.unique(lambda: next(tries))
        self.people[agent.id].contacts.add(agent.email)

    def join(self, agent, office):
        agent.office, agent.since, person = office, self.week, self.people[agent.id]
        office.alumni += [] if agent in office.alumni else [agent]
        person.status = "current" if person.status == "left" else person.status
        self.new_email(agent)

    def leave(self, agent):
        d, old, person = self.dice, agent.office, self.people[agent.id]
        agent.office, agent.habits = None, {}
        person.status = "left" if person.status == "current" else person.status
        others = [o for o in self.offices if not self.clashes(o, agent.forms, agent.family)]
        if others and d.odds(0.5):
            new = d.pick(*((25 if o.region == old.region else 1, o) for o in others))
            self.later(d.choice([0, 0, 0, 1, 2, 4]), self.join, agent, new)
            if not agent.ordered and d.odds(0.1):
                self.new_mobile(agent)

    def rename(self, agent):
        family = self.dice.choice(FAMILY)[0].replace("_", " ")
        if len(agent.forms) > 1 and self.dice.odds(0.55):
            agent.forms = agent.forms[::-1]
        elif not self.clashes(agent.office, agent.forms, family):
            agent.former, agent.family = agent.family, family
            if self.dice.odds(0.6):
                self.new_email(agent)
        self.people[agent.id].name = agent.name = f"{agent.forms[0]} {agent.family}"

    def churn(self):
        d = self.dice
        for office in self.offices:
            if self.week and d.odds(0.0016):
                self.unique(lambda office=office: self.new_name(office))
                for agent in self.staff(office):
                    self.new_email(agent)
            if d.odds(0.018):
                self.hire(office)
        for agent in (a for a in self.agents if a.office and a.since < self.week):
            if agent.role != "Principal" and d.odds(0.0036):
                self.leave(agent)
            elif d.odds(0.0005):
                self.rename(agent)
            elif not agent.ordered and d.odds(0.0003):
                self.new_mobile(agent)

    def roster(self):
        for office in self.offices:
            about = [office.name, office.place[:-5], office.region[0], office.place[-4:]]
            for a in sorted(self.staff(office), key=lambda agent: agent.family):
                mobile = _Dice(a.id).phone(a.mobile) if a.lists_mobile else ""
                email = re.sub(".*@", "sales@", a.email) if office.code.endswith("3") else a.email
                cells = [a.name, a.role, *about, office.phone, mobile, email]
                yield dict(zip(HEADINGS["agents"].split(","), cells, strict=True))

    def orders(self):
        able = [a for a in self.agents if a.office and a.lists_mobile and not a.ordered]
        able = [agent for agent in able if agent.since < self.week]
        if able and self.dice.odds(len(self.offices) / 150):
            agent, verb = self.dice.choice(able), self.dice.choice(["erase", "hide", "blank"])
            agent.ordered, person = True, self.people[agent.id]
            if verb == "blank":
                person.withheld.add(agent.mobile)
            else:
                person.status = "erased" if verb == "erase" else "hidden"
            yield Order(verb, agent.id)

    def variant(self, agent, office):
        d, first, family = self.dice, agent.forms[0], agent.family
        kin = [a for a in office.alumni if a is not agent and family in (a.family, a.former)]
        alone = all(form[0] != first[0] for a in kin for form in a.forms)
        plain = re.sub("['-]", d.choice(["", " "]), agent.name).replace("ë", "e").replace("é", "e")
        return d.pick(
            (40 * (len(agent.forms) > 1), f"{d.choice(agent.forms[1:] or [first])} {family}"),
            (12 * alone, f"{first[0]}{d.choice(['', '.'])} {family}"),
            (14, f"{first} {d.typo(family)}"),
            (6, f"{d.typo(first)} {family}"),
            (10, d.choice([agent.name.upper(), agent.name.lower()])),
            (4, f"{family}, {first}"),
            (3, f"{first} {'AJMLR'[agent.id % 5]} {family}"),
            (2, f"{agent.name} {d.choice(['(LREA)', '- Sales', 'JP'])}"),
            (40 * (plain != agent.name), plain),
            (80 * bool(agent.former), f"{first} {agent.former}"),
        )

    def typed(self, agent, office, source):
        """A source keeps its own spelling of some people, and slips on the rest."""
        if source not in agent.habits:
            agent.habits[source] = agent.forms[-1] if self.dice.odds(0.16) else agent.forms[0]
        if source != "feed" and self.dice.odds(0.13):
            return self.variant(agent, office)
        return f"{agent.habits[source]} {agent.family}"

    def agency(self, office, source):
        name, suburb, loose = office.name, office.place[:-5], 1 + 3 * (source == "results")
        return self.dice.pick(
            (48, name),
            (2 * loose, f"{office.brand}{self.dice.choice([' ', ' - '])}{suburb}"),
            (3, f"{name} Pty Ltd"),
            (loose, office.brand),
            (2, self.dice.choice([name.upper().replace("&", "AND"), self.dice.typo(name)])),
            (5, office.first_name),
        )

    def spelling(self, home):
        d, (unit, number, street, way, short) = self.dice, home.address
        front = d.pick((12, f"{unit}/"), (2, f"Unit {unit}, "), (1, f"U{unit}/")) if unit else ""
        street = d.typo(street) if d.odds(0.015) else street
        return f"{front}{number} {street} {d.pick((3, short), (2, way))}"

    def take_on(self, lead, delay):
        d, office = self.dice, lead.office
        place = office.place if d.odds(0.4) else d.choice(office.region[1:])
        suburb, flat = place[:-5], d.odds(0.33)
        _, unit, number, street = self.unique(lambda: self.lot(suburb, flat))
        mates = [a for a in self.staff(office) if a is not lead and a.pace]
        mate = [mates[lead.id % len(mates)] if d.odds(0.7) else d.choice(mates)] if mates else []
        agents, beds = [lead, *mate[: d.odds(0.4)]], d.randint(1, 3) if flat else d.randint(2, 5)
        address = (unit, number, street, *WAYS[sum(map(ord, street + suburb)) % len(WAYS)])
        price = int(round((3e5 + beds * 2.7e5) * d.lognormvariate(0, 0.22), d.choice([-3, -4])))
        home = _Thing(id=len(self.taken), office=office, agents=agents, address=address, beds=beds)
        home.price, home.quiet, home.secret = price, d.odds(0.14), d.odds(0.025)
        home.postcode, home.sale = place[-4:], Sale(suburb, set(), set(), set())
        self.send(home, "current")
        self.later(delay, self.close, home)

    def lot(self, suburb, flat):
        d = self.dice
        unit = f"{d.randint(1, 24)}" if flat else ""
        number = d.choice(["2", "7", "15"]) if flat else f"{d.randint(16, 160)}{'A' * d.odds(0.05)}"
        return suburb, unit, number, d.choice(STEMS)[0] + d.choice(ENDS)

    def close(self, home):
        d, office, auction = self.dice, home.office, self.dice.odds(0.4)
        stayed = [agent for agent in home.agents if agent.office is office]
        if stayed != home.agents:
            home.agents = stayed or self.staff(office)[:1]
            self.send(home, "current")
        day = self.today - timedelta(4 if auction else d.choice([0, 1, 2, 4, 5, 6]))
        if d.odds(0.09) or day > LAST_DAY:
            self.send(home, "withdrawn")
            if auction and day <= LAST_DAY:
                row = self.row("results", home, day, home.agents[:1], d.choice(["PI", "VB", "W"]))
                self.rows["results"].append(row | {"Price": ""})
            return
        self.later(d.choice([0, 0, 1]), self.send, home, "sold", day, self.cards(home))
        if d.odds(0.93 if auction else 0.68):
            self.write("results", home, day, d.choice(["S", "SP", "SA"]) if auction else "sold")
        if office.reports and d.odds(0.9):
            shift = 0 if auction else d.pick((16, 0), (2, 1), (1, 3), (1, 7))
            self.write("offices", home, max(FIRST_DAY, day - timedelta(shift)), "")

    def row(self, source, home, day, agents, result):
        d, office, public = self.dice, home.office, source == "results"
        kind, agency = "Unit" if home.address[0] else "House", self.agency(office, source)
        row = {"Address": self.spelling(home), "State": office.region[0], "Beds": home.beds}
        row |= {"Suburb": home.sale.suburb.upper() if d.odds(0.1) else home.sale.suburb}
        for agent, name in zip(agents, ("Agent", "Agent 2"), strict=False):
            row[name] = self.typed(agent, office, source)
            row[f"{name} mobile"] = d.phone(agent.mobile) if d.odds(0.65) else ""
            row[f"{name} email"] = agent.email if d.odds(0.5) else ""
        if not public:
            row |= {"Contract date": f"{day.day}/{day.month}/{day.year}", "Office": agency}
            row |= {"Hide price": "Y" * home.quiet, "Address hidden": "Y" * home.secret}
            return row | {"Property type": kind, "Sold price": home.price}
        row |= {"Address": "Address available on request"} if home.secret else {}
        row |= {"Date": f"{day:%d/%m/%Y}", "Agency": agency, "Postcode": home.postcode}
        price = d.pick((3, "withheld"), (1, "undisclosed")) if home.quiet else f"${home.price:,}"
        result = {"S": "SN", "SP": "PN", "SA": "SS"}.get(result, result) if home.quiet else result
        return row | {"Type": kind[0].lower(), "Price": price, "Result": result}

    def write(self, source, home, day, result):
        """One row, and now and then a later one that repeats or corrects it."""
        d, delay = self.dice, self.dice.pick((12, 0), (5, 1), (2, 2), (1, 5))
        agents = home.agents[: d.pick((1, 0), (8, 1), (24, 2))]
        row, again = self.row(source, home, day, agents, result), delay + d.randint(1, 3)
        fate = d.pick((88, ""), (4, "same"), (1, "twice"), (2, "anew"), (3, "price"), (2, "mate"))
        first, named, call = dict(row), agents, (self.deliver, source, home, day)
        if fate == "anew":
            first = self.row(source, home, day, agents, result)
        elif fate == "price" and not (home.quiet or home.secret):
            first |= {"Price": "", "Sold price": home.price + d.choice([-10000, 500, 5000])}
        elif fate == "mate":
            first |= dict.fromkeys(["Agent 2", "Agent 2 mobile", "Agent 2 email"], "")
            named = agents[:1]
        self.later(delay, *call, named, first)
        if fate:
            self.later(delay if fate == "twice" else again, *call, agents, row)

    def deliver(self, source, home, day, agents, row):
        self.rows[source].append(row)
        sale = self.report(home, day, agents)
        sale.addresses |= {row["Address"]} - {"Address available on request"}
        marks = (row.get("Price"), row.get("Result"), row.get("Hide price"))
        sale.hides_price |= any(mark in ("withheld", "SN", "PN", "SS", "Y") for mark in marks)
        sale.hides_address |= row.get("Address hidden") == "Y"

    def report(self, home, day, agents):
        home.sale.dates.add(day)
        home.sale.sellers.update(agent.id for agent in agents)
        return self.sales.setdefault(home.id, home.sale)

    def cards(self, home):
        cards = ["", ""]
        for at, agent in enumerate(home.agents):
            cards[at] = _tags(name=self.typed(agent, home.office, "feed"), email=agent.email)
            cards[at] += f'<telephone type="mobile">{agent.mobile}</telephone>'
        return "".join(f'<listingAgent id="{n}">{cards[n - 1]}</listingAgent>' for n in (1, 2))

    def send(self, home, status, day=None, cards=""):
        if not home.office.feeds:
            return
        (unit, number, street, way, _), sale = home.address, home.sale
        shown = {False: 'display="yes"', True: 'display="no"'}
        body = _tags(agentID=home.office.code, uniqueID=f"L{40000 + home.id}")
        if status == "current" or self.dice.odds(0.6):
            where = _tags(subNumber=unit, streetNumber=number, street=f"{street} {way}")
            where += _tags(suburb=sale.suburb, state=home.office.region[0], postcode=home.postcode)
            body += f"{cards or self.cards(home)}<address {shown[home.secret]}>{where}</address>"
            body += f'<category name="{"Unit" if unit else "House"}"/>'
            body += f"<features>{_tags(bedrooms=home.beds)}</features>"
            sale.addresses.add(f"{unit}/{number} {street} {way}".lstrip("/"))
            sale.hides_address |= home.secret
        if day:
            price = f"<soldPrice {shown[home.quiet]}>{home.price}</soldPrice>"
            body += f"<soldDetails>{price}{_tags(soldDate=day)}</soldDetails>"
            self.report(home, day, home.agents).hides_price |= home.quiet
        hour, minute = divmod(480 + len(self.messages), 60)
        stamp = f'modTime="{self.today}-{hour:02}:{minute:02}:00" status="{status}"'
        self.messages.append(f"<residential {stamp}>{body}</residential>\n")

    def files(self):
        stamp = f"{self.today:%Y%m%d}"
        yield File("agents", f"agents-{stamp}.csv", _csv("agents", self.roster()), ("--replace",))
        for source, rows in sorted(self.rows.items()):
            yield File("sales", f"{source}-{stamp}.csv", _csv(source, rows), ("--source", source))
        named = [f"{office.code}={office.name}" for office in self.offices if office.feeds]
        flags = ("--source", "feed", *(flag for name in named for flag in ("--agency", name)))
        if self.messages:
            head = '<?xml version="1.0" encoding="UTF-8"?>\n<propertyList>\n'
            text = f"{head}{''.join(self.messages)}</propertyList>\n"
            yield File("listings", f"feed-{stamp}.xml", text, flags)

    def step(self, week):
        d, self.week, self.rows, self.messages = self.dice, week, defaultdict(list), []
        self.today = FIRST_DAY + timedelta(7 * week + 6)
        self.churn()
        season = {1: 0.6, 2: 0.7, 12: 0.4, 3: 1.15, 9: 1.2, 10: 1.25}.get(self.today.month, 1)
        for agent in self.agents * (3 if week else 12):
            if agent.office and d.odds(agent.pace * season * 0.062):
                self.take_on(agent, d.randint(2, 7) if week else d.randint(0, 4))
        while self.due[week]:
            action, args = self.due[week].pop(0)
            action(*args)
        files, orders = [*self.files()], [*self.orders()]
        return Week(files, orders, deepcopy(self.people), deepcopy([*self.sales.values()]))


def weeks(seed: int, offices: int, count: int) -> Iterator[Week]:
    yield from map(_World(seed, offices).step, range(count))
