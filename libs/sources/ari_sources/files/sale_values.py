"""Prices, auction results and the features of a property. A ValueError says what is wrong."""

import re
from enum import Enum, auto
from functools import lru_cache

from ari_sources.files import read_number
from ari_sources.files.names import ordinary_case, read_name
from ari_sources.files.values import words

LOWEST_PRICE = 10_000
HIGHEST_PRICE = 10_000_000_000


class Result(Enum):
    SOLD = auto()
    PRICE_WITHHELD = auto()
    NOT_SOLD = auto()


_WITHHELD = re.compile(
    r"\b(price )?(undisclosed|not disclosed|withheld|confidential|suppressed|hidden"
    r"|private(?! sale| treaty)|do not (publish|disclose)|not for publication)( price)?\b"
)
_NO_PRICE = re.compile(r"(price )?(poa|tb[ac]|unknown|n ?d|on (request|application))|contact agent")
_SOLD = re.compile(
    r"s|sp|sa|settled|exchanged|unconditional|sold (under the hammer|off market|privately)"
    r"|(property )?sold( (prior( to)?|before|pre|after|post))?( auction)?"
    r"|(sold (at |by |via )?)?(auction|private (sale|treaty)|tender|eoi|expressions? of interest)"
)
_NOT_SOLD = re.compile(
    r"pi|vb|nb|w|wd|(property )?passed in( .*)?|vendors? bid|no bids?|withdrawn( .*)?"
    r"|not sold|unsold"
)
_TYPES = {
    spelling: name
    for name, spellings in {
        "House": "h, house, houses, home, cottage, detached house, freestanding house, "
        "free standing house, residential house",
        "Unit": "u, unit, units, apartment, apt, flat, studio, apartment unit flat, "
        "apartmentunitflat, unit apartment, apartment unit, apartments, home unit, strata unit",
        "Townhouse": "t, townhouse, townhouses, town house",
        "Villa": "villa, villas",
        "Terrace": "terrace, terrace house, terraced house",
        "Penthouse": "penthouse",
        "Duplex": "duplex, duplex semi detached",
        "Semi-detached": "semi, semi detached, semidetached, semi detached house",
        "Land": "land, vacant land, residential land",
        "Acreage": "acreage, acreage semi rural",
    }.items()
    for spelling in spellings.split(", ")
}
_BETWEEN_TYPES = re.compile(r"[,:;/|(>]| [-\u2013] ")
_COMMERCIAL = re.compile(r"\b(commercial|industrial|retail|non residential)\b")
# A home may be described by these too: "House, Home office" or "Warehouse conversion".
_PREMISES = re.compile(
    r"\b(offices?|shops?|shopping|warehouses?|factory|factories|showrooms?|bulky goods|hotels?"
    r"|motels?|medical|consulting|service station|child ?care|restaurant)\b"
)
_MADE_A_HOME = re.compile(r"\b(conversion|converted|apartment|residential)\b")
_RENT = re.compile(
    r"\D*?(\$ ?\d|\d[\d,]{2})[\d,.]*k?( ?(-|to) ?\$?[\d,.]+k?)? ?"
    r"(p[./]? ?(w|wk|m|a|c\.?m)|(per|a|/) ?(w|wk|week|fortnight|m|mth|(calendar )?month|annum|year)"
    r"|weekly|fortnightly|monthly)\b",
    re.IGNORECASE,
)
_PLAIN_PRICE = re.compile(r"\$?([1-9]\d{4,8}|[1-9]\d{0,2},\d{3},\d{3}|[1-9]\d\d,\d{3})(\.00?)?")
_LARGEST_AREA = 10**11  # Several times the largest cattle station.
_AREA = re.compile(r"(.*?) ?(m2|m\xb2|sq\.? ?m|m|ha|hectares?|ac|acres?)?", re.IGNORECASE)
_SQUARE_METRES = {"h": 10_000, "a": 4046.8564224}


def price(text: str) -> int | None:
    """None if the text says that the price is not known."""
    if usual := _PLAIN_PRICE.fullmatch(text):  # Most prices, and far quicker than any other.
        return int(usual[1].replace(",", ""))
    try:
        number = read_number(re.sub(r"(?i) ?mil(lion)?$", "m", text.lstrip("'")))
    except ValueError:
        plain = words(text)
        if not plain or _WITHHELD.search(plain) or _NO_PRICE.fullmatch(plain):
            return None
        raise
    if number and not LOWEST_PRICE <= number <= HIGHEST_PRICE:
        raise ValueError("is not a likely price; write it in dollars, like 1035000")
    return round(number) or None


@lru_cache(maxsize=1024)
def result(text: str) -> Result:
    plain = words(text)
    rest = " ".join(_WITHHELD.sub("", plain).split())
    if _NOT_SOLD.fullmatch(rest) and not re.search(r"(?<!not )\bsold", rest):
        return Result.NOT_SOLD
    if plain in ("sn", "pn", "ss"):
        return Result.PRICE_WITHHELD
    if _SOLD.fullmatch(rest):
        return Result.SOLD if rest == plain else Result.PRICE_WITHHELD
    raise ValueError("is not known; write sold, passed in, vendor bid, no bid or withdrawn")


def says_withheld(price: str) -> bool:
    return not price[-1:].isdigit() and _WITHHELD.search(words(price)) is not None


def is_rent(price: str) -> bool:
    """Whether its first amount is for a period, as in "$650 pw"."""
    return not price[-1:].isdigit() and _RENT.match(price) is not None


def channel(property_type: str) -> str | None:
    """As a feed would name it. None is residential."""
    plain = words(property_type)
    is_home = _known_type(property_type) or _MADE_A_HOME.search(plain)
    if _COMMERCIAL.search(plain) or (_PREMISES.search(plain) and not is_home):
        return "commercial"
    return "business" if plain.startswith("business") else None


def property_type(text: str) -> str:
    if (known := _known_type(text)) and not channel(text):
        return known
    if len(text) < 3:
        raise ValueError("is not a known code; write it in words, like House")
    return ordinary_case(read_name(text))


def _known_type(text: str) -> str | None:
    """Of a type in several parts, such as "Unit: Standard", the first is the kind."""
    parts = (words(part) for part in _BETWEEN_TYPES.split(text))
    kind = next((part for part in parts if part != "residential"), "")
    return _TYPES.get(words(text)) or (_TYPES.get(kind) if len(kind) > 1 else None)


def count(text: str) -> float:
    if text.lower() == "studio":
        return 0.0
    number = read_number(re.sub(r"(?i) ?(bed|bath|car|br)[a-z ]*$", "", text))
    if not 0 <= number < 100 or number * 2 % 1:
        raise ValueError("is not a count from 0 to 99")
    return float(number)


@lru_cache(maxsize=8192)
def land_size(text: str) -> float | None:
    """In square metres. Files put 0 where they do not know."""
    match = _AREA.fullmatch(text)
    digits, unit = match.groups("") if match else (text, "")
    return area(float(read_number(digits)) * _SQUARE_METRES.get(unit[:1].lower(), 1))


def area(square_metres: float) -> float | None:
    if not 0 <= square_metres <= _LARGEST_AREA:
        raise ValueError("is not an area")
    return round(square_metres, 2) or None
