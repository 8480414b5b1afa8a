"""A model-written world: a year of weekly files as a small Australian team gets them.
It has a whole list of agents, weekend results, a data vendor's later sales and a REAXML feed, with
typos, nicknames, initials, office spellings, repeats, corrections, moves, rebrands, namesakes,
relatives, franchises, hidden prices and addresses, and orders. Its people, streets and independent
agencies are invented."""

import csv
import io
import random
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from datetime import date, timedelta
from types import SimpleNamespace
from unicodedata import normalize
from xml.sax.saxutils import escape

from tests.worlds.story import LAST_DAY, File, Order, Person, Sale, Week

FIRST_DAY, FIRST_MONDAY = date(2026, 1, 1), date(2026, 1, 5)
# A state, how its landlines begin, and suburbs with their postcodes.
REGIONS = """NSW 0295 Newtown 2042,Enmore 2042,Marrickville 2204,Dulwich Hill 2203,Petersham 2049
NSW 0298 Epping 2121,Eastwood 2122,Carlingford 2118,Ryde 2112,West Ryde 2114
VIC 0393 Brunswick 3056,Coburg 3058,Preston 3072,Northcote 3070,Brunswick East 3057
VIC 0398 Glen Waverley 3150,Mount Waverley 3149,Burwood 3125,Box Hill 3128,Wheelers Hill 3150
VIC 0394 Epping 3076,Mill Park 3082,Lalor 3075,Thomastown 3074,South Morang 3752
QLD 0733 Coorparoo 4151,Camp Hill 4152,Carina 4152,Holland Park 4121,Greenslopes 4120
WA 0893 Fremantle 6160,Bicton 6157,Palmyra 6157,Melville 6156,Beaconsfield 6162
SA 0883 Norwood 5067,Magill 5072,Burnside 5066,Kensington 5068,Payneham 5070"""
BRANDS = "Ray White,Ray White,LJ Hooker,Harcourts,McGrath,Raine & Horne,Belle Property,Century 21"
TRADES = "Real Estate,Realty,Property,& Co,Estate Agents,Property Group,Partners"
MEN = """Michael/Mick/Mike Andrew/Andy David/Dave James/Jim/Jamie Matthew/Matt Peter/Pete
    Christopher/Chris Daniel/Dan/Danny Nicholas/Nick/Nic Anthony/Tony Robert/Rob/Bob Thomas/Tom
    Stephen/Steve/Steven Benjamin/Ben William/Will/Bill Joshua/Josh Samuel/Sam Timothy/Tim Mark Paul
    Alexander/Alex Lachlan/Lachie Gregory/Greg Geoffrey/Geoff/Jeff Cameron/Cam John Luke Scott Craig
    Jason Adam Ryan Sean/Shaun Bradley/Brad Patrick/Pat Joseph/Joe Darren Brett George Angus/Gus"""
WOMEN = """Sarah/Sara Katherine/Kate/Kathy Jessica/Jess Rebecca/Bec/Becky Elizabeth/Liz/Beth
    Jennifer/Jenny/Jen Samantha/Sam Emma Michelle Nicole/Nikki Melissa/Mel Amanda/Mandy Lisa Karen
    Catherine/Cathy Stephanie/Steph Natalie/Nat Jacqueline/Jacqui/Jackie Deborah/Deb/Debbie Lauren
    Susan/Sue Victoria/Vicki Georgia/Georgie Alexandra/Alex Renée Zoë Chloe Kylie Tracey/Tracy Amy
    Megan/Meg Rachel/Rachael Hannah Olivia/Liv Brooke Joanne/Jo Claire/Clare Anne-Marie Fiona"""
SURNAMES = """Smith Smith Jones Williams Brown Wilson Taylor Johnson Martin Anderson Thompson
    Walker Harris Ryan Robinson Kelly King Davies Wright Evans Roberts Hall Clarke Hughes Edwards
    Murphy Stewart Campbell Mitchell Bennett Phillips O'Brien O'Connor O'Halloran McDonald McKenzie
    MacLeod McCarthy Fitzgerald Gallagher Sutherland Whitford Pritchard Lindqvist Kowalski Novak
    Petrovic Schultz Hoffmann Barlow Tennant Ashcroft Redfearn Goodall Hargreaves Pemberton Lowe
    Dunstan Tregear Cavanagh Nolan Quinlan Beattie Forsyth Rennie Lyons Marsh Holt Reid Gray Webb
    Russo Esposito D'Angelo Di_Pietro De_Luca Marchetti Bianco Papadopoulos Georgiou Katsaros Haddad
    Stavrakis Khoury Nassar Yilmaz van_der_Berg Fernando Pereira Lloyd-Parry Baxter-Cole Sheridan
    Underwood Chapman Douglas Fraser Newell Maguire Costello Donnelly Prentice Aldridge Vickers"""
# Given names, then surnames. Slashes part the forms of one name.
FAMILIES = """Kevin/Jun Eric/Wei Vivian/Xiaoling Grace/Yan Ming: Chen Wang Li Zhang Liu Huang Lin
Jason/Hao Cindy/Mei Leo/Zhi Ying Winnie Raymond/Ka-Ho: Wong Lee Chan Lau Wu Zhou Xu Chen
Tony/Tuan Kim Linh Minh Jenny/Thuy David Andy/Anh: Nguyen Nguyen Tran Le Pham Vo
Harpreet/Harry Raj/Rajesh Priya Amit Gurpreet/Gary Neha Sandeep/Sunny: Singh Singh Patel Sharma"""
STEMS = "Alder Bram Corra Dun Elling Fern Harrow Iver Kurra Lind Marl Orm Pen Quen Tarra Vern Wex"
ENDINGS = "bank brook dale field ford gate holme leigh mere ton vale wick wood worth"
WAYS = "Street/St " * 6 + "Road/Rd " * 3 + "Avenue/Ave Avenue/Av Crescent/Cres Court/Ct Parade/Pde"
LIST = "First name,Surname,Position,Office,Mobile,Email,Office phone,Suburb,State,Postcode"
RESULTS = "Suburb,Address,State,Type,Beds,Price,Result,Date,Agency,Agent,Second agent,Agent phone"
VENDOR = "Address,Suburb,State,Postcode,Property type,Bedrooms,Sold price,Contract date,Office"
VENDOR += ",Listing agent,Second agent,Agent mobile,Agent email,Price withheld,Address hidden"


def _plain(text):
    return normalize("NFKD", text).encode("ascii", "ignore").decode().replace("'", "")


def _slug(text):
    return "".join(filter(str.isalnum, _plain(text).lower()))


def _csv(headings, rows):
    out = io.StringIO()
    csv.writer(out).writerows([headings.split(","), *rows])
    return out.getvalue()


def _tag(name, text, **attributes):
    extra = "".join(f' {key}="{value}"' for key, value in attributes.items())
    return f"<{name}{extra}>{escape(str(text))}</{name}>"


def _phone(n, style):
    spaced = f"{n[:4]} {n[4:7]} {n[7:]}" if n[:2] == "04" else n and f"({n[:2]}) {n[2:6]} {n[6:]}"
    return [spaced, spaced, n, f"+61 {spaced[1:]}", n[1:]][style]


class _World:
    def __init__(self, seed, offices):
        self.rng, self.week, self.due = random.Random(seed), -6, defaultdict(list)
        self.pick, self.between = self.rng.choice, self.rng.randint
        self.offices, self.agents, self.owners, self.people = [], [], {}, {}
        self.sales, self.homes, self.out, self.streets = [], set(), defaultdict(list), {}
        self.numbers = self.rng.sample(range(40_000_000), 50 * offices)
        for index in range(offices):
            self.open(index)

    def chance(self, odds):
        return self.rng.random() < odds

    def after(self, weeks, action, *arguments):
        self.due[self.week + weeks].append((action, arguments))

    def staff(self, office):
        return [agent for agent in self.agents if agent.office is office]

    def open(self, index):
        state, dial, rest = REGIONS.splitlines()[index % 8].split(" ", 2)
        places = dict(place.rsplit(" ", 1) for place in rest.split(","))
        office = SimpleNamespace(code=f"XR{index:03}", state=state, places=places, name="")
        office.suburb, office.phone = self.pick([*places]), f"{dial}{self.between(100000, 999999)}"
        office.feed, office.ids, office.style = index % 10 < 3, self.chance(0.4), self.between(0, 4)
        office.mail = self.pick(["{0}.{1}", "{0}.{1}", "{0}", "{0[0]}{1}"])
        self.brand(office)
        self.offices.append(office)
        for _ in range(self.pick([2, 3, 4, 5, 6, 6, 7, 8, 10, 14])):
            self.hire(office)

    def word(self, *tables):
        return "".join(self.pick(table.split()) for table in tables).replace("_", " ")

    def brand(self, office):
        chain, own = self.chance(0.6), self.word(*self.pick([[SURNAMES], [STEMS, ENDINGS]]))
        brand = self.pick(BRANDS.split(",")) if chain else f"{own} {self.pick(TRADES.split(','))}"
        name = f"{brand} {office.suburb}" if chain else brand
        if any(other.name == name for other in self.offices):
            self.brand(office)
            return
        office.name, office.brand, office.chain, office.habits = name, brand, chain, {}
        office.host = f"{_slug(self.pick([brand, name]))}.example"
        for agent in self.staff(office):
            self.new_email(agent)

    def christen(self, office):
        given, surnames, staff = self.pick([MEN, WOMEN]), SURNAMES, self.staff(office)
        if abroad := self.chance(0.16):
            given, surnames = self.pick(FAMILIES.splitlines()).split(": ")
        forms, last = self.word(given).split("/"), self.word(surnames)
        if not abroad and self.chance(0.45):
            forms = [*forms[1:], forms[0]]
        if staff and self.chance(0.09):
            last = staff[0].last
        elif self.agents and self.chance(0.02):
            forms, last = self.pick([(twin.forms, twin.last) for twin in self.agents])
        return (forms, last) if self.fits(forms, last, office) else self.christen(office)

    def fits(self, forms, last, office):
        """Two people of one office never answer to the same full name."""
        others = (a for a in self.agents if office in a.past and last in a.surnames)
        return not any({*forms} & {*other.forms} for other in others)

    def hire(self, office):
        (forms, last), staff = self.christen(office), self.staff(office)
        roles = {"Sales Consultant": 1, "Sales Executive": 1.2, "Director": 1.6}
        roles |= {"Licensed Estate Agent": 1, "Sales Associate": 0.15, "Property Manager": 0}
        role = self.pick([*roles, "Sales Consultant"]) if staff else "Principal"
        agent = SimpleNamespace(id=len(self.agents), forms=forms, last=last, surnames=[last])
        agent.office, agent.listed, agent.past, agent.habits = office, office, [office], {}
        agent.weight = roles.get(role, 1.6) * min(3, self.rng.lognormvariate(0, 0.7))
        agent.partner = self.pick(staff) if staff and self.chance(0.5) else None
        agent.shows_mobile, agent.shows_email = self.chance(0.94), self.chance(0.85)
        agent.role, agent.junior, agent.row, agent.stale = role, bool(staff), None, None
        agent.truth = self.people[agent.id] = Person("", set())
        self.new_mobile(agent)
        self.new_email(agent)
        self.agents.append(agent)

    def new_mobile(self, agent):
        agent.mobile, agent.known_by = f"04{self.numbers.pop():08}", max(0, self.week) + 6
        agent.truth.contacts.add(agent.mobile)

    def new_email(self, agent):
        forms, names = (agent.office.mail, "{0}.{1}", "{0}.{1}{2}"), (agent.forms[0], agent.last)
        boxes = (f"{f.format(*map(_slug, names), agent.id)}@{agent.office.host}" for f in forms)
        agent.email = next(box for box in boxes if self.owners.setdefault(box, agent) is agent)
        agent.truth.contacts.add(agent.email)

    def move(self, agent):
        near = [o for o in self.offices if o.places == agent.office.places or self.chance(0.01)]
        if near := [o for o in near if self.fits(agent.forms, agent.last, o)]:
            self.leave(agent)
            agent.office = self.pick(near)
            agent.past.append(agent.office)
            self.new_email(agent)
            if self.chance(0.12):
                self.new_mobile(agent)

    def leave(self, agent):
        """The list catches up some weeks later."""
        agent.office, agent.stale = None, agent.row
        lag = self.pick([0, 0, 1, 2, 4])
        self.after(lag, lambda: vars(agent).update(listed=agent.office, stale=None))

    def marry(self, agent):
        new = f"{agent.last}-" * self.chance(0.25) + self.word(SURNAMES)
        woman = agent.forms[0] in WOMEN.replace("/", " ").split()
        if woman and self.fits(agent.forms, new, agent.office):
            agent.last, agent.surnames = new, [*agent.surnames, new]
            self.new_email(agent)

    def live(self):
        changes = (self.move, 0.08), (self.leave, 0.11), (self.marry, 0.03), (self.new_mobile, 0.01)
        for agent in self.agents:
            for change, yearly in changes:
                if self.week > 0 and agent.office and self.chance(yearly / 52) and agent.junior:
                    change(agent)
            if agent.office and self.chance((0.23 if 0 < self.week < 48 else 0.12) * agent.weight):
                self.campaign(agent.office)
        for office in self.offices:
            if self.chance(1 / 52):
                self.hire(office)
            if self.chance(0.08 / 52):
                self.brand(office)

    def day(self, back=0):
        return min(LAST_DAY, max(FIRST_DAY, FIRST_MONDAY + timedelta(7 * self.week - back)))

    def typo(self, word):
        at = self.between(1, max(1, len(word) - 2))
        a, b, vowel = word[at : at + 1], word[at + 1 : at + 2], self.pick("aeiou")
        middle = self.pick([b, b + a, a + a + b, vowel + b if a in "aeiouy" else b])
        return word if len(word) < 5 else word[:at] + middle + word[at + 2 :]

    def respell(self, agent, office):
        first, last, other = agent.forms[0], agent.last, agent.forms[-1]
        kin = [a for a in self.agents if office in a.past and last in a.surnames and a is not agent]
        clear = all(form[0] != first[0] for a in kin for form in a.forms)
        bare = _plain(f"{first} {last}").replace("-", " ").replace("Mac", "Mc")
        names = [f"{form} {last}" for form in agent.forms[1:] * 4][:6]
        names += [f"{first[0]} {last}", f"{first[0]}. {last}"] * clear + [bare] * 4
        names += [f"{first} {self.typo(last)}"] * 2 + [f"{self.typo(first)} {last}"]
        names += [f"{first} {last}".upper(), f"{first} {agent.surnames[0]}"]
        rare = [f"{last}, {first}", *[f"{first} ({other}) {last}"] * (other != first)]
        return self.pick([n for n in [*names, self.pick(rare)] if n != f"{first} {last}"])

    def agent_name(self, agent, office, source):
        habit = agent.habits.setdefault(source, self.chance(0.11) and self.respell(agent, office))
        if habit and self.chance(0.8):
            return habit
        slip = source != "feed" and self.chance(0.12)
        return self.respell(agent, office) if slip else f"{agent.forms[0]} {agent.last}"

    def office_name(self, office, source):
        name, brand, suburb = office.name, office.brand, office.suburb
        names = [f"{name} Pty Ltd", f"{brand} - {suburb}", f"{brand} ({suburb})", name.upper()]
        names += [brand if office.chain else f"{brand} {suburb}"] * 2
        names += [name.replace("&", "and").replace("Real Estate", "RE").replace("LJ", "L.J.")]
        usual = office.habits.setdefault(source, self.pick(names) if self.chance(0.3) else name)
        return self.pick([*names, name, self.typo(name)]) if self.chance(0.1) else usual

    def team(self, office):
        staff = [a for a in self.staff(office) if a.weight]
        lead = self.rng.choices(staff, [a.weight for a in staff])[0]
        mates = [a for a in staff if a.partner is lead or lead.partner is a]
        second = self.pick(mates if mates and self.chance(0.8) else staff)
        return [lead, second] if second is not lead and self.chance(0.5) else [lead]

    def campaign(self, office):
        suburb = self.pick([office.suburb, office.suburb, *office.places])
        kind = self.pick(["House"] * 6 + ["Unit"] * 3 + ["Townhouse"])
        unit, number, street = self.between(1, 18), self.between(1, 90), self.word(STEMS, ENDINGS)
        way = self.streets.setdefault((suburb, street), self.pick(WAYS.split()).split("/"))
        deal = SimpleNamespace(id=len(self.homes), office=office, suburb=suburb, kind=kind, way=way)
        deal.unit, deal.number, deal.street = unit * (kind != "House"), number, street
        if (home := (suburb, street, number)) in self.homes:
            return
        self.homes.add(home)
        deal.beds, deal.agents = self.between(2, 5) - (kind == "Unit"), self.team(office)
        deal.price = self.between(250, 450) * 1000 * (deal.beds + (kind == "House"))
        deal.auction = self.chance(0.5 if office.state in ("NSW", "VIC") else 0.2)
        deal.quiet, deal.secret, deal.sale = self.chance(0.15), self.chance(0.025), None
        deal.rows, deal.sent, wait = {}, None, self.between(max(2, -self.week), 7)
        self.after(max(0, -self.week), self.message, deal, "current")
        if self.chance(0.08):
            self.after(wait, self.message, deal, "withdrawn")
            return
        if deal.auction and self.week + wait > 2 and self.chance(0.2):
            self.after(wait - 2, self.pass_in, deal)
        self.after(wait, self.sell, deal)

    def pass_in(self, deal):
        deal.auction, row = False, self.result_row(deal, deal.agents[:1], self.day(2))
        self.out["results"].append(row | {"Price": "", "Result": self.pick(["PI", "PI", "VB"])})

    def sell(self, deal):
        deal.agents = [a for a in deal.agents if a.office is deal.office] or self.team(deal.office)
        deal.day = self.day(2 if deal.auction and self.chance(0.8) else self.between(2, 7))
        self.after(self.pick([0, 0, 0, 1]), self.message, deal, "sold")
        if self.chance(0.06):
            self.after(self.between(2, 6), self.message, deal, "sold")
        if self.chance(0.92 if deal.auction else 0.4):
            self.after(self.pick([0, 0, 0, 1]), self.report, deal, "results")
        if self.chance(0.8):
            self.after(self.between(1, 6), self.report, deal, "vendor")

    def address(self, deal, short):
        street = self.typo(deal.street) if self.chance(0.015) else deal.street
        form = self.pick(["{}/"] * 8 + ["Unit {}, ", "Unit {}/", "U{}/"]) if deal.unit else ""
        return f"{form.format(deal.unit)}{deal.number} {street} {deal.way[self.chance(short)]}"

    def names(self, deal, agents, source):
        return [*(self.agent_name(agent, deal.office, source) for agent in agents), "", ""][:2]

    def result_row(self, deal, agents, day):
        quiet, lead = deal.quiet, agents[0] if agents else None
        result = self.pick(["S", "S", "S", "SP", "SA"]) if deal.auction else "Private treaty"
        phone = lead.mobile if lead and self.chance(0.3) else deal.office.phone * self.chance(0.2)
        address = "Address available on request" if deal.secret else self.address(deal, 0.9)
        cells = [deal.suburb, address, deal.office.state, deal.kind[0].lower(), deal.beds]
        cells += ["withheld" if quiet else f"${deal.price:,}"]
        cells += ["SN" if quiet and deal.auction else result, f"{day:%d/%m/%Y}"]
        cells += [self.office_name(deal.office, "results"), *self.names(deal, agents, "results")]
        return dict(zip(RESULTS.split(","), [*cells, _phone(phone, 0)], strict=True))

    def vendor_row(self, deal, agents, day):
        office, quiet = deal.office, deal.quiet and self.chance(0.9)
        lead = agents[0] if agents and agents[0].office is office else None
        cells = [self.address(deal, 0.2), deal.suburb.upper(), office.state]
        cells += [office.places[deal.suburb], deal.kind, deal.beds]
        cells += ["" if quiet and self.chance(0.6) else deal.price, day.isoformat()]
        cells += [self.office_name(office, "vendor"), *self.names(deal, agents, "vendor")]
        cells += [_phone(lead.mobile, self.pick([2, 2, 4])) if lead and self.chance(0.5) else ""]
        cells += [lead.email if lead and self.chance(0.3) else "", "Yes" * quiet]
        return dict(zip(VENDOR.split(","), [*cells, "Yes" * deal.secret], strict=True))

    def report(self, deal, source):
        """A correction keeps every agent of the row before it, since it replaces that row."""
        before, day = deal.rows.get(source), deal.day
        agents = deal.agents if before else deal.agents[: self.pick([0] + [1] * 9 + [2] * 20)]
        if source == "vendor" and not (before or deal.secret) and self.chance(0.15):
            day = min(self.day(), day + timedelta(self.pick([1, 1, 2, 2, 3, 5, 7, 14])))
        row = (self.vendor_row if source == "vendor" else self.result_row)(deal, agents, day)
        if before and (deal.secret or self.chance(0.8)):
            row |= {key: before[key] for key in ("Address", "Agency", "Office") if key in row}
        deal.rows[source] = row
        self.out[source] += [row] * (1 + self.chance(0.01))
        sale = self.record(deal, row["Address"], day, agents)
        sale.hides_price |= row.get("Price") == "withheld" or bool(row.get("Price withheld"))
        sale.hides_address |= bool(row.get("Address hidden"))
        if not before and self.chance(0.06):
            deal.price += 0 if deal.secret else self.pick([0, 0, 500, 5000, -2000])
            self.after(self.between(1, 4), self.report, deal, source)
        elif self.chance(0.08):
            self.after(1, lambda: self.out[source].append(row))

    def record(self, deal, address, day, agents):
        if not deal.sale:
            deal.sale = Sale(deal.suburb, set(), set(), set())
            self.sales.append(deal.sale)
        deal.sale.addresses.update([address] * ("on request" not in address))
        deal.sale.dates.add(day)
        deal.sale.sellers.update(agent.id for agent in agents)
        return deal.sale

    def agent_xml(self, deal, position):
        agent, office = deal.agents[position - 1], deal.office
        text = _tag("uniqueListingAgentID", f"A{agent.id}") * office.ids
        text += _tag("name", self.agent_name(agent, office, "feed"))
        text += _tag("telephone", _phone(agent.mobile, office.style % 4), type="mobile")
        text += _tag("telephone", _phone(office.phone, 0), type="BH")
        return f'<listingAgent id="{position}">{text}{_tag("email", agent.email)}</listingAgent>'

    def listing_xml(self, deal):
        office, shown = deal.office, "no" if deal.secret else "yes"
        place = _tag("subNumber", deal.unit) * bool(deal.unit) + _tag("streetNumber", deal.number)
        place += _tag("street", f"{deal.street} {deal.way[0]}") + _tag("suburb", deal.suburb)
        place += _tag("state", office.state) + _tag("postcode", office.places[deal.suburb])
        second = self.agent_xml(deal, 2) if deal.agents[1:] else '<listingAgent id="2"/>'
        text = self.agent_xml(deal, 1) + second
        text += _tag("price", deal.price // 52500 * 50000, display="no" if deal.auction else "yes")
        text += f'<address display="{shown}">{place}</address><category name="{deal.kind}"/>'
        return f"{text}<features>{_tag('bedrooms', deal.beds)}</features>"

    def message(self, deal, status):
        """An update names only what has changed, unless the office's CRM resends everything."""
        if not deal.office.feed:
            return
        text = _tag("agentID", deal.office.code) + _tag("uniqueID", f"L{deal.id}")
        present = all(agent.office is deal.office for agent in deal.agents)
        if deal.sent != deal.agents or (present and not deal.office.ids):
            text, deal.sent = text + self.listing_xml(deal), deal.agents
        if status == "sold":
            price = _tag("soldPrice", deal.price, display="no" if deal.quiet else "yes")
            text += f"<soldDetails>{price}{_tag('soldDate', deal.day)}</soldDetails>"
            address = f"{deal.unit}/" * bool(deal.unit) + f"{deal.number} {deal.street}"
            sale = self.record(deal, f"{address} {deal.way[0]}", deal.day, deal.agents)
            sale.hides_price |= deal.quiet
            sale.hides_address |= deal.secret
        minutes = 360 + len(self.out["feed"])
        head = f'modTime="{self.day()}-{minutes // 60:02}:{minutes % 60:02}:00" status="{status}"'
        self.out["feed"].append(f"<residential {head}>{text}</residential>\n")

    def list_row(self, agent):
        office = agent.listed
        mobile = _phone(agent.mobile, office.style) * agent.shows_mobile
        email = agent.email if agent.shows_email else f"sales@{office.host}" * office.ids
        cells = [agent.forms[0], agent.last, agent.role, office.name, mobile, email]
        place = [office.suburb, office.state, office.places[office.suburb]]
        return [*cells, _phone(office.phone, 0), *place]

    def roll(self):
        rows = []
        for agent in self.agents:
            if agent.listed:
                agent.row = agent.stale or self.list_row(agent)
                agent.truth.name = " ".join(agent.row[:2])
                rows += [agent.row] * (1 + self.chance(0.004))
            elif agent.truth.status == "current":
                agent.truth.status = "left"
        return sorted(rows, key=lambda row: (row[3], row[1]))

    def orders(self):
        here = [a for a in self.agents if a.office and a.truth.status == "current"]
        known = [a for a in here if a.shows_mobile and a.known_by <= self.week]
        known = [a for a in known if not a.truth.withheld]
        if not (known and self.chance(len(self.offices) / 100)):
            return []
        agent, verb = self.pick(known), self.pick(["erase", "hide", "blank"])
        agent.truth.withheld.update([agent.mobile] * (verb == "blank"))
        agent.truth.status = {"erase": "erased", "hide": "hidden", "blank": "current"}[verb]
        return [Order(verb, agent.id)]

    def files(self):
        day, out = self.day(), self.out
        files = [File("agents", f"agents-{day}.csv", _csv(LIST, self.roll()), ("--replace",))]
        for source, headings in (("results", RESULTS), ("vendor", VENDOR)):
            text = _csv(headings, [row.values() for row in out[source]])
            if out[source]:
                files.append(File("sales", f"{source}-{day}.csv", text, ("--source", source)))
        if out["feed"]:
            named = [x for o in self.offices if o.feed for x in ("--agency", f"{o.code}={o.name}")]
            text = f'<?xml version="1.0" encoding="UTF-8"?>\n<propertyList date="{day}-23:00:00">\n'
            text += f"{''.join(out['feed'])}</propertyList>\n"
            files.append(File("listings", f"feed-{day}.xml", text, ("--source", "feed", *named)))
        return files


def weeks(seed: int, offices: int, count: int) -> Iterator[Week]:
    world = _World(seed, offices)
    for week in range(-5, count):
        world.week, world.out = week, defaultdict(list)
        world.live()
        for action, arguments in world.due[week]:
            action(*arguments)
        if week >= 0:
            yield Week(world.files(), world.orders(), *deepcopy((world.people, world.sales)))
