"""Invented files of every kind, about a few people who keep changing."""

import io
import json
import zipfile
from dataclasses import dataclass
from random import Random

import openpyxl

KINDS = ("suburbs", "agents", "sales", "listings", "places", "census", "permits", "traffic")
SUFFIXES = dict.fromkeys(KINDS, ".csv") | {
    "listings": ".xml",
    "places": ".geojson",
    "census": ".zip",
}
SUBURBS = [("Thornbury", "3071"), ("Preston", "3072"), ("Coburg", "3058"), ("Fairfield", "3078")]
_FIRMS = ["Kestrel", "Osprey", "Plover", "Egret"]
_GIVEN = ["Imogen", "Callum", "Priya", "Hugo", "Renata", "Tobias", "Wren", "Anselm"]
_SURNAMES = ["Farrow", "Dreyer", "Venkat", "Stanmore", "Kowal", "Ashgrove", "Okafor", "Bellamy"]


def feed(*listings):
    """Each is (number, office's code, agent's name, suburb's name, day sent, display of price)."""
    return "<propertyList>{}</propertyList>".format(
        "".join(
            f'<residential modTime="2030-03-{day:02}-10:00:00" status="sold">'
            f"<agentID>{code}</agentID><uniqueID>L{number}</uniqueID>"
            f'<listingAgent id="1"><name>{agent}</name></listingAgent>'
            f"<address><streetNumber>{number}</streetNumber><street>Alder Street</street>"
            f"<suburb>{suburb}</suburb><state>VIC</state></address><soldDetails>"
            f'<soldPrice display="{display}">{900_000 + 1000 * number}</soldPrice>'
            f"<soldDate>2030-02-{1 + number % 28:02}</soldDate></soldDetails></residential>\n"
            for number, code, agent, suburb, day, display in listings
        )
    )


def place(id, name, suburb="Thornbury", phone=None):
    tags = {"office": "estate_agent", "name": name, "@id": f"node/{id}", "addr:state": "VIC"}
    tags |= {"addr:suburb": suburb} | ({"phone": phone} if phone else {})
    point = {"type": "Point", "coordinates": [145 + id / 50, -37.76]}
    return json.dumps(
        {"type": "Feature", "id": f"node/{id}", "geometry": point, "properties": tags}
    )


def datapack(populations):
    """By the names of Victorian suburbs."""
    codes = {f"SAL2{n:04}": name for n, name in enumerate(populations, 1)}
    book, names, pack = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    sheet = book.create_sheet("2021_ASGS_Non_ABS_Structures")
    sheet.append(["ASGS_Structure", "Census_Code_2021", "Census_Name_2021"])
    for code, name in codes.items():
        sheet.append(["SAL", code, name])
    book.save(names)
    medians = (
        "SAL_CODE_2021,Median_age_persons,Median_mortgage_repay_monthly,Median_rent_weekly,"
        "Median_tot_hhd_inc_weekly,Average_household_size\n"
    )
    tables = {
        "G01": "SAL_CODE_2021,Tot_P_P\n"
        + "".join(f"{code},{populations[name]}\n" for code, name in codes.items()),
        "G02": medians + "".join(f"{code},38,2200,430,1900,2.4\n" for code in codes),
    }
    with zipfile.ZipFile(pack, "w") as archive:
        archive.writestr("Metadata/2021Census_geog_desc_1st_release.xlsx", names.getvalue())
        for table, text in tables.items():
            archive.writestr(f"SAL/AUS/2021Census_{table}_AUST_SAL.csv", text)
    return pack.getvalue()


@dataclass
class _Agent:
    given: str
    surname: str
    mobile: str
    firm: int

    @property
    def name(self):
        return f"{self.given} {self.surname}"


class Town:
    """`published` are the paths of pages, for a file of traffic to name."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.firms = [f"{name} Realty" for name in _FIRMS]
        self.agents = [
            _Agent(given, surname, f"0491 571 {100 + n}", n % len(_FIRMS))
            for n, (given, surname) in enumerate(zip(_GIVEN, _SURNAMES, strict=True))
        ]
        self.published, self._day = ["suburbs/thornbury-vic-3071"], 0

    @property
    def codes(self):
        return {code.upper(): name for code, name in zip(_FIRMS, self.firms, strict=True)}

    def file(self, kind):
        self._day += 1
        content = getattr(self, f"_{kind}")()
        return content if isinstance(content, bytes) else "\n".join(content).encode()

    def change(self):
        random, firm = self.random, self.random.randrange(len(_FIRMS))
        random.choice(self.agents).surname = random.choice(_SURNAMES)
        random.choice(self.agents).firm = firm
        if random.random() < 0.3:
            self.firms[firm] = f"{_FIRMS[firm]} {random.choice(['Homes', 'Real Estate'])}"

    def _some(self, items):
        return [item for n, item in enumerate(items) if not n or self.random.random() < 0.7]

    def _maybe(self, text):
        return text * (self.random.random() < 0.6)

    def _suburbs(self):
        yield "Suburb,State,Postcode,Population"
        for name, postcode in self._some([*SUBURBS, ("Reservoir", "3073")]):
            yield f"{name},VIC,{postcode},{self.random.randint(5, 9)}000"

    def _agents(self):
        yield "Name,Agency,Mobile,Office phone,Suburb,State,Postcode"
        for agent in self._some(self.agents):
            (suburb, postcode), phone = SUBURBS[agent.firm], f"03 5550 410{agent.firm}"
            contacts = f"{self._maybe(agent.mobile)},{self._maybe(phone)}"
            yield f"{agent.name},{self.firms[agent.firm]},{contacts},{suburb},VIC,{postcode}"

    def _sales(self):
        """Some hide their price, and some wait for review."""
        yield "Address,Suburb,State,Postcode,Date,Price,Price withheld,Agency,Agent"
        for n in self._some(range(1, 17)):
            agent, (suburb, postcode) = self.agents[n % 8], SUBURBS[n % 4]
            slip = self.random.choice([*"-" * 12, "date", "price", "suburb", "hidden", "initial"])
            where = f"{n} Alder St,{suburb + 'e' * (slip == 'suburb')},VIC,{self._maybe(postcode)}"
            day = f"{2039 if slip == 'date' else 2030}-02-{1 + n:02}"
            price = f"{900 + n}000{'00' * (slip == 'price')},{'yes' * (slip == 'hidden')}"
            name = f"{agent.given[0]}. {agent.surname}" if slip == "initial" else agent.name
            yield f"{where},{day},{price},{self.firms[agent.firm]},{name}"

    def _listings(self):
        def listing(n):
            agent, display = self.agents[n % 8], self.random.choice(["yes", "yes", "no"])
            code = _FIRMS[agent.firm].upper()
            return n, code, agent.name, SUBURBS[n % 4][0], 1 + self._day % 28, display

        yield feed(*map(listing, self._some(range(10, 22))))

    def _places(self):
        for n in self._some(range(len(_FIRMS))):
            yield place(n + 1, self.firms[n], SUBURBS[n][0], self._maybe(f"03 5550 410{n}"))

    def _census(self):
        return datapack({name: self.random.randint(900, 999) for name, _ in self._some(SUBURBS)})

    def _permits(self):
        yield "Permit number,Type,Status,Issued,Site Address,APN"
        for n in self._some(range(1, 7)):
            status = self.random.choice(["Issued", "Final"])
            yield f"R-{n},Roof,{status},3/14/2024,{n // 2 + 1} KELP WAY,0045{n // 2}"

    def _traffic(self):
        yield "Top pages,Clicks,Impressions"
        for path in self._some(self.published):
            yield f"https://agents.example/{path}/,{self.random.randint(1, 50)},90"
