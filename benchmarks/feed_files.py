"""An invented feed of listings, as a folder of REAXML files."""

import random
from datetime import date, timedelta
from pathlib import Path

from benchmarks.nation import Nation
from benchmarks.sales_files import AGENTS_AN_AGENCY, STREET_TYPES, STREETS_A_SUBURB

FILES = 100
_SUBURBS = Nation(500).suburbs
OFFICES = {f"XA{n:04}": f"Realty {suburb.name}" for n, suburb in enumerate(_SUBURBS)}
"""The name of each office, by its code."""

_CODES = list(OFFICES)
_GIVEN_NAMES = ("Alex", "Bree", "Colm", "Dana", "Eli", "Farah", "Gus", "Hana")
_PHRASES = (
    "Morning sun fills the kitchen, which has stone benches &amp; a walk-in pantry.",
    "The main bedroom looks over a level lawn and an old lemon tree.",
    "Shops, a primary school and the bus to town are all a short walk away.",
    "Timber floors run from the front door to a covered deck at the back.",
    "There is room to extend, if the council agrees.",
    "It has been painted throughout, and is ready to move into or to let.",
    "Ducted heating and ceiling fans keep it comfortable all year.",
    "A workshop behind the garage has power and its own door to the lane.",
)
_LISTING = """<residential modTime="{modified}" status="{status}">
 <agentID>{office}</agentID>
 <uniqueID>{key}</uniqueID>
 <authority value="exclusive"/>
 <underOffer value="no"/>
{agents} <price display="yes">{price}</price>
 <priceView>Offers near ${price:,}</priceView>
{address} <category name="{category}"/>
 <headline>{headline}</headline>
 <description>{description}</description>
 <features>
  <bedrooms>{bedrooms}</bedrooms>
  <bathrooms>{bathrooms}</bathrooms>
  <garages>{garages}</garages>
  <carports>{carports}</carports>
  <airConditioning>{cooled}</airConditioning>
 </features>
 <landDetails><area unit="squareMeter">{area}</area></landDetails>
{sale} <objects>
{images} </objects>
</residential>
"""
_AGENT = """ <listingAgent id="{position}">
  <name>{given} {surname}</name>
  <telephone type="mobile">0491 {number:06}</telephone>
  <email>{given}.{surname}@{office}.example.com</email>
 </listingAgent>
"""
_ADDRESS = """ <address display="{display}">
  <subNumber>{unit}</subNumber>
  <streetNumber>{house}</streetNumber>
  <street>{street}</street>
  <suburb display="yes">{suburb.name}</suburb>
  <state>{suburb.state}</state>
  <postcode>{suburb.postcode}</postcode>
  <country>AUS</country>
 </address>
"""
_SALE = """ <soldDetails>
  <soldPrice display="{display}">{price}</soldPrice>
  <soldDate>{day}</soldDate>
 </soldDetails>
"""
_IMAGE = '  <img id="{id}" modTime="{modified}" url="https://cdn.example.com/{key}/{id}.jpg"/>\n'


def write_feed(folder: Path, count: int) -> Path:
    """That many listings, each in one message of about 2 KB. Three in five are sold."""
    chance = random.Random(count)
    folder.mkdir(parents=True, exist_ok=True)
    for part in range(FILES):
        body = "".join(_listing(chance, f"L{n}") for n in range(part, count, FILES))
        text = f'<?xml version="1.0" encoding="UTF-8"?>\n<propertyList>\n{body}</propertyList>\n'
        (folder / f"feed-{part}.xml").write_text(text, "utf-8")
    return folder


def _listing(chance: random.Random, key: str) -> str:
    office, price = chance.randrange(len(_CODES)), chance.randrange(800, 8000) * 500
    is_sold, is_unit = chance.random() < 0.6, chance.random() < 0.35
    day = date.today() - timedelta(days=chance.randrange(7, 700))  # noqa: DTZ011
    modified = f"{day}-{chance.randint(8, 19):02}:{chance.randrange(60):02}:{price % 59:02}"
    staff = chance.sample(range(AGENTS_AN_AGENCY), chance.randint(1, 2))
    sale = _SALE.format(display=_display(chance), price=price + 12_000, day=day)
    return _LISTING.format(
        modified=modified,
        office=_CODES[office],
        key=key,
        price=price,
        **{name: chance.randrange(3) for name in ("garages", "carports", "cooled")},
        **{name: chance.randint(1, 4) for name in ("bedrooms", "bathrooms")},
        status="sold" if is_sold else "current",
        agents="".join(_agent(office, n, position) for position, n in enumerate(staff, 1)),
        address=_address(chance, office, is_unit),
        category="Apartment" if is_unit else "House",
        headline=chance.choice(_PHRASES),
        description="\n".join(chance.sample(_PHRASES, 6)),
        area="" if is_unit else chance.randrange(150, 1500),
        sale=sale if is_sold else "",
        images="".join(_IMAGE.format(id=id, modified=modified, key=key) for id in "mabc"),
    )


def _agent(office: int, n: int, position: int) -> str:
    return _AGENT.format(
        position=position,
        given=_GIVEN_NAMES[n],
        surname=_SUBURBS[office - n].name.split()[0],
        number=office * AGENTS_AN_AGENCY + n,
        office=_CODES[office].lower(),
    )


def _address(chance: random.Random, office: int, is_unit: bool) -> str:
    place = office - chance.randrange(3)
    street = (place * 37 + chance.randrange(STREETS_A_SUBURB) * 83) % len(_SUBURBS)
    kind = STREET_TYPES[(street + place) % len(STREET_TYPES)]
    return _ADDRESS.format(
        display=_display(chance),
        unit=chance.randint(1, 40) if is_unit else "",
        house=chance.randint(1, 300),
        street=f"{_SUBURBS[street].name.split()[1]} {kind}",
        suburb=_SUBURBS[place],
    )


def _display(chance: random.Random) -> str:
    return "no" if chance.random() < 0.1 else "yes"
