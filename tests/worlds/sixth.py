"""A held-out world, model-written without sight of ARI's matching rules. It has franchised and
independent offices in five states, a weekly list of agents that lags behind events, auction
results, a register of sales, and one CRM's REAXML feed. People join, leave, move and change their
names, offices rebrand, sales are retyped, repeated, corrected and withheld, and some people ask to
be erased, hidden or blanked. The people, independent agencies and streets are invented."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from datetime import date, timedelta
from random import Random
from types import SimpleNamespace as Record
from xml.sax.saxutils import escape

from tests.worlds.story import LAST_DAY, File, Order, Person, Sale, Week


def _list(text):
    return [item.replace("_", " ") for item in text.split()]


AREAS = """NSW 02 Marrickville:2204 Dulwich_Hill:2203 Earlwood:2206 Petersham:2049
    NSW 02 Castle_Hill:2154 Baulkham_Hills:2153 Kellyville:2155 Glenhaven:2156
    NSW 02 Charlestown:2290 Merewether:2291 Adamstown:2289 New_Lambton:2305
    VIC 03 Glen_Waverley:3150 Mount_Waverley:3149 Wheelers_Hill:3150 Mulgrave:3170
    VIC 03 St_Kilda:3182 Elwood:3184 St_Kilda_East:3183 Balaclava:3183
    QLD 07 Coorparoo:4151 Camp_Hill:4152 Carina:4152 Holland_Park:4121
    SA 08 Norwood:5067 Magill:5072 Payneham:5070 St_Peters:5069
    WA 08 Scarborough:6019 Doubleview:6018 Karrinyup:6018 Innaloo:6018"""
MEN = _list("""Michael/Mick/Mike David/Dave Andrew/Andy Matthew/Matt James/Jim Daniel/Dan/Danny
    Christopher/Chris Peter/Pete Nicholas/Nick Benjamin/Ben Anthony/Tony Robert/Rob/Bob Thomas/Tom
    Stephen/Steve Joshua/Josh Samuel/Sam William/Will/Bill Timothy/Tim Lachlan/Lachie Gregory/Greg
    Alexander/Alex Cameron/Cam Bradley/Brad Geoffrey/Geoff Konstantinos/Con Giuseppe/Joe Mark Paul
    John Luke Jason Craig Scott Adam Ryan Brett Shane Darren Sean Jack Aaron Hamish Dean Troy""")
WOMEN = _list("""Katherine/Kate/Kath Rebecca/Bec Jessica/Jess Elizabeth/Liz/Libby Samantha/Sam
    Jennifer/Jenny/Jen Melissa/Mel Stephanie/Steph Natalie/Nat Alexandra/Alex Deborah/Deb/Debbie
    Jacqueline/Jacqui Susan/Sue Victoria/Tori Amanda/Mandy Georgina/Georgie Sarah Emma Lisa Kylie
    Michelle Nicole Lauren Karen Amy Renée Chloe Zoë Megan Leanne Fiona Brooke Anne-Marie Tegan""")
SURNAMES = _list("""Smith Jones Williams Brown Wilson Taylor Johnson White Martin Anderson Thompson
    Walker Harris Ryan Robinson Kelly King Davis Wright Evans Roberts Green Hall Wood Clarke Hughes
    Campbell Stewart Mitchell Murphy Scott Young Bennett Russell Reid Phillips O'Brien O'Connor
    McDonald McKenzie MacLeod McCarthy Fitzgerald Gallagher Whitelaw Pemberton Ashcroft Lindqvist
    Papadopoulos Georgiou Katsaros Stavrakis Russo De_Luca Di_Stefano D'Angelo Esposito Marchetti
    Khoury Haddad El-Masri Nasser Kovacevic Petrovski Kowalski Novak Van_Dijk Van_der_Meer Schultz
    Müller Fernandez Da_Silva Zammit Camilleri Hargreaves Thorburn Kearney Delaney Sheppard Tierney
    Buchanan Sinclair Pritchard Holloway Cartwright Lawler Brennan Dwyer Gleeson Forsyth Rennie
    Nicholls Middleton Abbott Barlow Coulter Dunstan Eastwood Farrugia Goddard Hewitt Ingram Joyce
    Kirkwood Lonergan Maddison Newell Oakley Prentice Quinlan Rowe Sutherland Truscott Vella""")
OTHER_NAMES = [
    ("Wei/William Jing/Jenny Xiao_Ming/Simon Kevin Grace Eric Vivian", "Chen Wang Li Zhang Liu Wu"),
    ("Minh/Michael Thanh/Tina Linh Tuan/Tony Kim Vincent", "Nguyen Nguyen Tran Le Pham Huynh"),
    ("Harpreet/Harry Rajesh/Raj Priya Amit Gurpreet/Gary Neha", "Singh Patel Sharma Gill Mehta"),
]
BRANDS = _list("""Ray_White Ray_White Ray_White LJ_Hooker LJ_Hooker Harcourts McGrath Raine_&_Horne
    Belle_Property Century_21 First_National Professionals""")
STEMS = _list("""Alder Bram Carra Dun Elling Fen Glen Harl Inver Kurra Lang Merri Nor Oster Pell
    Quan Ros Sel Tarra Warra Yarn""")
ENDS = _list("wick dale more brook ton vale leigh bank wyn holme")
WAYS = _list("""Street/St Street/St Street/St Road/Rd Road/Rd Avenue/Ave Avenue/Av Court/Ct Drive/Dr
    Crescent/Cres Place/Pl Parade/Pde Close/Cl Terrace/Tce""")
TRADES = _list("Real_Estate Realty Property Property_Group Estate_Agents &_Co")
ROLES = _list("Sales_Consultant Sales_Agent Licensed_Estate_Agent Sales_Executive Sales_Associate")
DISPLAY = {True: ' display="no"', False: ' display="yes"'}
PLACE = "Address,Suburb,State,Postcode"
HEADINGS = {
    "agents": "First name,Surname,Position,Mobile,Email,Agency,Office phone,Suburb,State,Postcode",
    "auctions": f"{PLACE},Type,Beds,Price,Result,Date,Agency,Agent,Second agent",
    "register": f"{PLACE},Property type,Bedrooms,Sold price,Contract date,Office,Listing agent,"
    "Agent mobile,Agent email,Second agent,Price withheld,Address hidden",
}


def _slug(text):
    return re.sub(r"[^a-z0-9]", "", text.lower().translate(str.maketrans("éëü", "eeu")))


def _tag(name, text, attributes=""):
    return f"<{name}{attributes}>{escape(str(text))}</{name}>"


class _Dice(Random):
    def odds(self, chance):
        return self.random() < chance

    def pick(self, *options):
        return self.choices([one for _, one in options], [weight for weight, _ in options])[0]

    def typo(self, word):
        if len(word) < 5:
            return word
        at = self.randrange(1, len(word) - 1)
        head, one, two, tail = word[:at], word[at], word[at + 1], word[at + 2 :]
        heard = [("son", "sen"), ("Mc", "Mac"), ("ph", "f"), ("ll", "l"), ("tt", "t"), ("ey", "y")]
        slips = [head + two + one + tail, head + two + tail, head + one * 2 + two + tail]
        return self.choice(slips + [word.replace(a, b) for a, b in heard if a in word] * 3)

    def phone(self, mobile):
        spaced = f"{mobile[:4]} {mobile[4:7]} {mobile[7:]}"
        return self.pick((12, spaced), (5, mobile), (2, f"+61 {spaced[1:]}"), (1, mobile[1:]))

    def name(self, agent):
        first, last, plain = agent.first, agent.last, re.sub("[- ']", "", agent.last)
        if self.odds(0.78):
            return f"{first} {last}"
        other = self.choice([form for form in agent.forms if form != first] or [""])
        firsts = (50 * bool(other), other), (11, first[0]), (7, f"{first[0]}.")
        firsts += (7, self.typo(first)), (5, f"{agent.forms[0]} {agent.middle}")
        lasts = (18, self.typo(last)), (2, last[0]), (2, f"{last} (LREA)")
        lasts += (40 * (plain != last), plain), (60 * (agent.born != last), agent.born)
        ways = [(w, f"{x} {last}") for w, x in firsts] + [(w, f"{first} {x}") for w, x in lasts]
        return self.pick(*ways, (8, f"{first} {last}".upper()), (6, f"{last}, {first}"))

    def agency(self, office):
        name = office.name
        short = office.brand or re.sub(" (Real Estate|Realty|Property.*|Estate Agents)$", "", name)
        local = f"{office.brand or name} - {office.suburb}"
        forms = (5, name), (2, f"{name} Pty Ltd"), (2, local), (1.5, short), (0.7, name.upper())
        return self.pick(*forms, (1, name.replace("&", "and").replace("Real Estate", "RE")))


class _World:
    def __init__(self, seed, offices):
        self.dice, self.week, self.days = _Dice(seed), 0, []
        self.taken, self.agents, self.deals, self.people = set(), [], [], {}
        self.due, self.messages, self.rows = defaultdict(list), [], {"auctions": [], "register": []}
        self.offices = [self.open_office(number) for number in range(offices)]

    def fresh(self, make):
        while (value := make()) in self.taken:
            pass
        self.taken.add(value)
        return value

    def later(self, delay, job, *details):
        self.due[self.week + delay].append((job, details))

    def open_office(self, number):
        dice, areas = self.dice, AREAS.splitlines()
        state, prefix, *places = _list(areas[number % len(areas)])
        office = Record(state=state, places=[place.split(":") for place in places])
        office.suburb, postcode = dice.choice(office.places)
        office.code, office.feeds = f"X{state}{101 + number}", dice.odds(0.3)
        office.mailbox = dice.choice(["{0}.{1}", "{0}.{1}", "{0}", "{0[0]}{1}"])
        office.details = f"({prefix}) 5550 {1000 + number * 37}", office.suburb, state, postcode
        self.brand(office)
        for _ in range(dice.choice([2, 3, 4, 4, 5, 5, 6, 7, 7, 8, 9, 12])):
            self.hire(office)
        return office

    def brand(self, office):
        dice = self.dice
        own = f"{self.fresh(lambda: dice.choice(STEMS) + dice.choice(ENDS))} {dice.choice(TRADES)}"
        free = [brand for brand in BRANDS if f"{brand} {office.suburb}" not in self.taken]
        office.brand = dice.choice(free) if free and dice.odds(0.6) else ""
        office.name = self.fresh(lambda: f"{office.brand} {office.suburb}" if office.brand else own)
        office.host = f"{_slug(office.name)}.example"
        office.known_as = {source: dice.agency(office) for source in self.rows}

    def staff(self, office=None):
        return [a for a in self.agents if a.office and (office is None or a.office is office)]

    def christen(self, office):
        dice, mates = self.dice, self.staff(office)
        given, family = dice.choice([MEN, MEN, MEN, WOMEN, WOMEN]), SURNAMES
        if dice.odds(0.13):
            given, family = map(_list, dice.choice(OTHER_NAMES))
        forms, last = dice.choice(given).split("/"), dice.choice(family)
        if mates and dice.odds(0.08):
            last = dice.choice(mates).last
        elif self.agents and dice.odds(0.015):
            namesake = dice.choice(self.agents)
            forms, last = namesake.forms, namesake.last
        if forms[0] == last or any((a.forms, a.last) == (forms, last) for a in mates):
            return self.christen(office)
        return Record(forms=forms, last=last, born=last, middle=dice.choice("ABCDEJJLMMPRT"))

    def hire(self, office):
        dice, agent, is_first = self.dice, self.christen(office), not self.staff(office)
        agent.id, agent.office, agent.contacts = len(self.agents), office, set()
        agent.first = dice.choice(agent.forms[:2])
        agent.crm_first = agent.first if dice.odds(0.75) else dice.choice(agent.forms)
        agent.role = "Principal" if is_first else dice.choice(ROLES)
        agent.pace = dice.lognormvariate(0, 0.8) * (0.2 if "Associate" in agent.role else 1)
        agent.gives_mobile, agent.entry, agent.ordered = dice.odds(0.93), None, False
        self.agents.append(agent)
        self.new_mobile(agent)
        self.new_email(agent)
        self.enter(agent, dice.odds(0.025))

    def new_mobile(self, agent):
        agent.mobile = self.fresh(lambda: f"04{self.dice.randrange(10**8):08}")
        agent.contacts.add(agent.mobile)

    def new_email(self, agent):
        box = agent.office.mailbox.format(_slug(agent.first), _slug(agent.last))
        boxes = iter([box, f"{box}.{_slug(agent.last)[0]}", *(f"{box}{n}" for n in range(2, 99))])
        agent.email = self.fresh(lambda: f"{next(boxes)}@{agent.office.host}")
        agent.contacts.add(agent.email)

    def enter(self, agent, mistyped=False):
        """Brings the agent's row in the list up to date."""
        dice, office = self.dice, agent.office
        person = self.people.setdefault(agent.id, Person("", agent.contacts))
        if not office:
            agent.entry = None
            person.status = "left" if person.status == "current" else person.status
            return
        last = dice.typo(agent.last) if mistyped else agent.last
        mobile = dice.phone(agent.mobile) if agent.gives_mobile else dice.choice(["", "", "N/A"])
        email = dice.pick((88, agent.email), (7, ""), (5, f"sales@{office.host}"))
        agency = office.name if dice.odds(0.95) else f"{office.name} Pty Ltd"
        agent.entry = [agent.first, last, agent.role, mobile, email, agency, *office.details]
        person.name = f"{agent.first} {last}"
        if mistyped:
            self.later(dice.randint(3, 40), self.enter, agent)

    def move(self, agent):
        old, key = agent.office, (agent.forms, agent.last)
        free = [o for o in self.offices if all((a.forms, a.last) != key for a in self.staff(o))]
        near = [office for office in free if office.places == old.places]
        agent.office = self.dice.choice(near if near and self.dice.odds(0.88) else free or [old])
        self.new_email(agent)
        if self.dice.odds(0.1):
            self.new_mobile(agent)

    def marry(self, agent):
        mates = {mate.last for mate in self.staff(agent.office)}
        last = self.dice.choice([name for name in SURNAMES if name not in mates])
        agent.last = f"{agent.last}-{last}" if self.dice.odds(0.25) else last
        if agent.gives_mobile and self.dice.odds(0.6):
            self.new_email(agent)

    def live(self, agent):
        dice, is_free = self.dice, agent.role != "Principal"
        if is_free and dice.odds(0.0022):
            agent.office = None
        elif is_free and dice.odds(0.002):
            self.move(agent)
        elif "/".join(agent.forms) in WOMEN and dice.odds(0.0008):
            self.marry(agent)
        elif dice.odds(0.0004):
            self.new_mobile(agent)
        else:
            return
        self.later(dice.choice([0, 0, 1, 1, 2, 4]), self.enter, agent)

    def trade(self, office):
        for agent in self.staff(office):
            self.live(agent)
        if self.dice.odds(0.003 * len(self.staff(office))):
            self.hire(office)
        if self.dice.odds(0.0016):
            self.brand(office)
            for agent in self.staff(office):
                self.new_email(agent)
                self.later(self.week % 4, self.enter, agent)

    def orders(self):
        able = [a for a in self.staff() if _slug(a.entry[3])[-9:] == a.mobile[1:] and not a.ordered]
        if self.week < 3 or not able or not self.dice.odds(0.006 * len(self.offices)):
            return []
        agent, verb = self.dice.choice(able), self.dice.choice(["erase", "hide", "blank"])
        agent.ordered, person = True, self.people[agent.id]
        person.withheld = {agent.mobile} if verb == "blank" else set()
        person.status = {"erase": "erased", "hide": "hidden", "blank": "current"}[verb]
        return [Order(verb, agent.id)]

    def locate(self, deal):
        dice = self.dice
        deal.suburb, deal.postcode = dice.choice(deal.office.places)
        deal.street = dice.choice(STEMS) + dice.choice(ENDS)
        deal.ways = Random(deal.suburb + deal.street).choice(WAYS).split("/")
        deal.number = str(int(dice.expovariate(1 / 35)) + 1) + dice.pick((24, ""), (1, "A"))
        deal.unit = "" if deal.type == "House" else str(dice.randint(1, 18))
        return deal.suburb, deal.street, deal.number

    def list_home(self, lead, delay):
        dice, deal = self.dice, Record(id=len(self.deals), office=lead.office, team=[lead])
        if (mates := [a for a in self.staff(lead.office) if a is not lead]) and dice.odds(0.4):
            deal.team.append(mates[lead.id % len(mates)] if dice.odds(0.7) else mates[0])
        deal.type = dice.pick((62, "House"), (27, "Unit"), (11, "Townhouse"))
        self.fresh(lambda: self.locate(deal))
        deal.beds = dice.randint(3, 5) if deal.type == "House" else dice.randint(1, 3)
        deal.price = int(dice.lognormvariate(6, 0.3) * (deal.beds + 0.5) * 0.9) * 1000
        deal.private, deal.secret = dice.odds(0.14), dice.odds(0.02)
        deal.sale = Sale(deal.suburb, set(), set(), set())
        deal.auction = dice.odds(0.45 if deal.office.state in ("NSW", "VIC") else 0.25)
        self.deals.append(deal)
        self.send(deal, "current", True)
        if deal.auction and not deal.secret and delay > 1 and dice.odds(0.22):
            self.later(delay - dice.randint(1, 2), self.pass_in, deal)
        self.later(delay, *dice.pick((9, (self.sell, deal)), (1, (self.send, deal, "withdrawn"))))

    def pass_in(self, deal):
        row = self.auction_row(deal, self.days[2], deal.team)
        row[6:8] = "", self.dice.choice(["PI", "PI", "VB"])
        self.rows["auctions"].append(row)

    def sell(self, deal):
        dice, team = self.dice, deal.team
        deal.team = [a for a in team if a.office is deal.office] or self.staff(deal.office)[:1]
        deal.day = self.days[2 if deal.auction and dice.odds(0.75) else dice.randint(0, 6)]
        self.later(dice.choice([0, 0, 1]), self.send, deal, "sold", deal.team != team)
        if dice.odds(0.1):
            self.later(dice.randint(4, 7), self.send, deal, "sold", True)
        if dice.odds(0.92 if deal.auction else 0.3):
            self.later(dice.choice([0, 0, 0, 1]), self.report_auction, deal)
        if dice.odds(0.85):
            self.later(dice.choice([0, 1, 1, 2, 3, 5]), self.report_register, deal)

    def address(self, deal):
        dice = self.dice
        street = dice.typo(deal.street) if dice.odds(0.015) else deal.street
        unit = deal.unit and dice.pick((16, "{}/"), (2, "Unit {}, "), (1, "U{}/")).format(deal.unit)
        text = f"{unit}{deal.number} {street} {dice.choice(deal.ways)}"
        deal.sale.addresses.add(text := text.upper() if dice.odds(0.05) else text)
        return text

    def heading(self, deal, source):
        office, is_blank = deal.office, deal.secret and source == "auctions"
        address = "Address available on request" if is_blank else self.address(deal)
        agency = office.known_as[source] if self.dice.odds(0.88) else self.dice.agency(office)
        return [address, deal.suburb, office.state, deal.postcode], agency

    def auction_row(self, deal, day, team):
        place, agency = self.heading(deal, "auctions")
        names = [*map(self.dice.name, team), "", ""][:2]
        if names[1] and "," not in "".join(names) and self.dice.odds(0.04):
            names = [" & ".join(names), ""]
        result = self.dice.choice(["S", "S", "SP", "SA"]) if deal.auction else "Private treaty"
        price = ["", "SN"] if deal.private else [f"${deal.price:,}", result]
        return [*place, deal.type[0].lower(), deal.beds, *price, f"{day:%d/%m/%Y}", agency, *names]

    def credit(self, deal, day, team):
        deal.sale.dates.add(day)
        deal.sale.sellers.update(agent.id for agent in team)
        deal.sale.hides_price |= deal.private

    def report_auction(self, deal):
        team = self.dice.pick((66, deal.team), (28, deal.team[:1]), (6, []))
        self.credit(deal, deal.day, team)
        self.rows["auctions"].append(row := self.auction_row(deal, deal.day, team))
        if self.dice.odds(0.06):
            self.later(self.dice.randint(0, 1), self.rows["auctions"].append, row)

    def report_register(self, deal):
        dice, lead = self.dice, deal.team[0]
        team = deal.team if dice.odds(0.8) else [lead]
        day = min(deal.day + timedelta(dice.odds(0.18) * dice.randint(1, 5)), self.days[6])
        place, agency = self.heading(deal, "register")
        mobile = dice.phone(lead.mobile) if dice.odds(0.45) else ""
        email = lead.email if lead.office is deal.office and dice.odds(0.25) else ""
        first, second = [*map(dice.name, team), ""][:2]
        if dice.odds(0.025):
            team, first, second, mobile, email = [], dice.choice(["", "Sales Team"]), "", "", ""
        row = [*place, deal.type, deal.beds, deal.price, day.isoformat(), agency]
        row += [first, mobile, email, second, "Yes" * deal.private, "Yes" * deal.secret]
        self.credit(deal, day, team)
        deal.sale.hides_address |= deal.secret
        self.rows["register"].append(row)
        if dice.odds(0.13):
            self.later(dice.randint(1, 4), self.correct, deal, row.copy())

    def correct(self, deal, row):
        """Sends a row again. It never drops an agent, nor lifts what was withheld."""
        day, team = date.fromisoformat(row[7]), []
        change = self.dice.pick((8, ""), (4, "price"), (3, "team"), (1, "address"), (1, "withhold"))
        if change == "price":
            row[6] += self.dice.choice([-10000, -2500, 500, 5000])
        elif change == "team":
            team = deal.team
            row[9], row[12] = [*(f"{a.first} {a.last}" for a in team), ""][:2]
        elif change == "address":
            row[0] = self.address(deal)
        deal.private |= change == "withhold"
        row[13] = "Yes" * deal.private
        self.credit(deal, day, team)
        self.rows["register"].append(row)

    def particulars(self, deal):
        for position, agent in enumerate(deal.team, 1):
            name, is_here = f"{agent.crm_first} {agent.last}", agent.office is deal.office
            yield f'<listingAgent id="{position}">{_tag("name", name)}'
            yield _tag("telephone", agent.mobile, ' type="mobile"')
            yield _tag("email", agent.email if is_here else "") + "</listingAgent>"
        yield '<listingAgent id="2"/>' * (len(deal.team) == 1)
        street, unit = f"{deal.street} {deal.ways[0]}", deal.unit and f"{deal.unit}/"
        deal.sale.addresses.add(f"{unit}{deal.number} {street}")
        deal.sale.hides_address |= deal.secret
        yield f"<address{DISPLAY[deal.secret]}>{_tag('subNumber', deal.unit)}"
        yield _tag("streetNumber", deal.number) + _tag("street", street)
        yield _tag("suburb", deal.suburb) + _tag("state", deal.office.state)
        yield f"{_tag('postcode', deal.postcode)}<country>AUS</country></address>"
        yield _tag("price", round(deal.price, -5), DISPLAY[deal.auction or deal.private])
        yield f'<category name="{deal.type}"/><features>{_tag("bedrooms", deal.beds)}</features>'

    def send(self, deal, status, in_full=False):
        if not deal.office.feeds:
            return
        parts = [_tag("agentID", deal.office.code), _tag("uniqueID", f"L{20000 + deal.id}")]
        if in_full or self.dice.odds(0.7):
            parts += self.particulars(deal)
        if status == "sold":
            price = _tag("soldPrice", deal.price, DISPLAY[deal.private])
            parts.append(f"<soldDetails>{price}{_tag('soldDate', deal.day)}</soldDetails>")
            self.credit(deal, deal.day, deal.team)
        moment = f"{self.days[0]}-09" if status == "current" else f"{self.days[6]}-17"
        opening = f'<residential modTime="{moment}:{deal.id % 60:02}:00" status="{status}">'
        self.messages.append((deal.office, f"{opening}{''.join(parts)}</residential>\n"))

    def sheet(self, kind, source, rows, *flags):
        csv.writer(out := io.StringIO()).writerows([HEADINGS[source].split(","), *rows])
        return File(kind, f"{source}-{self.week + 1:02}.csv", out.getvalue(), flags)

    def files(self):
        listed = sorted((a.entry for a in self.agents if a.entry), key=lambda r: (r[5], r[1]))
        yield self.sheet("agents", "agents", listed, "--replace")
        for source, rows in self.rows.items():
            yield from [self.sheet("sales", source, rows, "--source", source)] if rows else []
            rows.clear()
        names = sorted({f"{office.code}={office.name}" for office, _ in self.messages})
        flags = "--source", "crm", *(part for name in names for part in ("--agency", name))
        if body := "".join(text for _, text in self.messages):
            text = f'<?xml version="1.0" encoding="UTF-8"?>\n<propertyList>\n{body}</propertyList>'
            yield File("listings", f"feed-{self.week + 1:02}.xml", text, flags)
        self.messages.clear()

    def step(self, week):
        dice, self.week = self.dice, week
        self.days = [min(date(2026, 1, 1) + timedelta(7 * week + n), LAST_DAY) for n in range(7)]
        for office in self.offices if week else []:
            self.trade(office)
        season = 0.4 if week % 52 in (1, 2, 49, 50, 51) else 1.2 if 34 < week % 52 < 47 else 1
        homes = round(len(self.offices) * 1.75 * (season if week else 3) * dice.uniform(0.8, 1.2))
        for lead in dice.choices(self.staff(), [agent.pace for agent in self.staff()], k=homes):
            self.list_home(lead, dice.randint(3, 7) if week else dice.randint(0, 4))
        while self.due[week]:
            job, details = self.due[week].pop(0)
            job(*details)
        sales = [deal.sale for deal in self.deals if deal.sale.dates]
        return Week([*self.files()], self.orders(), deepcopy(self.people), deepcopy(sales))


def weeks(seed: int, offices: int, count: int) -> Iterator[Week]:
    yield from map(_World(seed, offices).step, range(count))
