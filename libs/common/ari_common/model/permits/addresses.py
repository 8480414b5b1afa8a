"""US street addresses: their parts, in the Postal Service's abbreviations, and when two agree."""

import re
from collections import defaultdict
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

_LONGEST = 200

_PARTS = {
    "AddressNumberPrefix": "number", "AddressNumber": "number", "AddressNumberSuffix": "number",
    "StreetNamePreDirectional": "direction", "StreetNamePostDirectional": "post_direction",
    "StreetNamePreModifier": "street", "StreetNamePreType": "street", "StreetName": "street",
    "StreetNamePostType": "suffix", "StreetNamePostModifier": "suffix",
    "OccupancyIdentifier": "unit", "SubaddressIdentifier": "unit",
    "PlaceName": "city", "StateName": "state", "ZipCode": "zip",
}  # fmt: skip
_DIRECTIONS = {
    "NORTH": "N", "SOUTH": "S", "EAST": "E", "WEST": "W",
    "NORTHEAST": "NE", "NORTHWEST": "NW", "SOUTHEAST": "SE", "SOUTHWEST": "SW",
}  # fmt: skip
# Each standard suffix, and then its other spellings. Some are one city's own, such as PW.
_SUFFIX_SPELLINGS = """
    ALY ALLEY AL, AVE AVENUE AV AVN, BLF BLUFF, BLVD BOULEVARD BL BV BOUL, BND BEND, BR BRANCH,
    BRK BROOK, BYP BYPASS, CIR CIRCLE CI CIRC, CMN COMMON, CRES CRESCENT, CRK CREEK, CRST CREST,
    CSWY CAUSEWAY, CT COURT CRT, CTR CENTER, CV COVE, DR DRIVE DRV, ESTS ESTATES, EXPY EXPRESSWAY,
    EXT EXTENSION, FWY FREEWAY, GDNS GARDENS, GLN GLEN, GRN GREEN, GRV GROVE, HBR HARBOR, HL HILL,
    HLS HILLS, HOLW HOLLOW, HTS HEIGHTS, HWY HIGHWAY HW HY, IS ISLAND, JCT JUNCTION, KNL KNOLL,
    LK LAKE, LN LANE LA, LNDG LANDING, LOOP LP, MDW MEADOW, MDWS MEADOWS, MNR MANOR, PARK PRK, PASS,
    PATH, PIKE PI, PKWY PARKWAY PKY PW, PL PLACE, PLZ PLAZA PZ, PT POINT, RD ROAD, RDG RIDGE,
    RTE ROUTE, RUN, SHR SHORE, SPG SPRING, SQ SQUARE, ST STREET STR, STA STATION,
    TER TERRACE TERR TE, TPKE TURNPIKE, TRCE TRACE, TRL TRAIL TL, VIS VISTA, VLG VILLAGE,
    VLY VALLEY, VW VIEW, WAY WY, WALK, XING CROSSING
"""
_SUFFIXES = {
    spelling: group.split()[0]
    for group in _SUFFIX_SPELLINGS.split(",")
    for spelling in group.split()
}
_TITLES = {"SAINT": "ST", "MOUNT": "MT", "FORT": "FT"}
_ORDINAL_WORDS = """
    FIRST SECOND THIRD FOURTH FIFTH SIXTH SEVENTH EIGHTH NINTH TENTH ELEVENTH TWELFTH THIRTEENTH
    FOURTEENTH FIFTEENTH SIXTEENTH SEVENTEENTH EIGHTEENTH NINETEENTH TWENTIETH
"""
_ORDINALS = {word: str(number) for number, word in enumerate(_ORDINAL_WORDS.split(), 1)}
_NAME_WORDS = _TITLES | _ORDINALS | _DIRECTIONS | _SUFFIXES
_BARE_UNITS = ("APT", "BLDG", "STE", "SUITE", "UNIT")
_LOTS = ("LOT", "LOTS", "TRACT", "PARCEL", "BLOCK", "BLK")
_SIGNIFICANT = re.compile("[1-9]")
_TOWN = re.compile(
    r"(.+), (?P<city>[^\W\d][^\d,\[]{2,}?)(?:(?:, | (?=\w\w \d))(?P<state>[A-Z]{2}))?"
    r"(?:,? (?P<zip>\d{5})(?:-?\d{4})?)?"
)
_TIDYING = (
    (re.compile(r"\b(APT|BLDG|STE|SUITE|UNIT)(?=\d)"), r"\1 "),
    (re.compile(r"(?<=\d )([NS])(?:ORTH|OUTH)? ([EW])(?:AST|EST)?(?= \d)"), r"\1\2"),
)


class Address(Struct, frozen=True):
    """In capitals. A part that is absent is empty."""

    number: str = ""
    direction: str = ""
    street: str = ""
    suffix: str = ""
    post_direction: str = ""
    unit: str = ""
    city: str = ""
    state: str = ""
    zip: str = ""

    @property
    def line(self) -> str:
        """The building, without a unit."""
        parts = self.number, self.direction, self.street, self.suffix, self.post_direction
        return " ".join(filter(None, parts))


def read_address(text: str) -> Address | None:
    """None unless it is a numbered place on one street. Vacant lots share the number 0."""
    text = text[:_LONGEST].upper().replace(".", "")
    house, _, rest = text.partition(" ")
    # A street's houses are all alike to the model, so one is read for all with as many digits.
    found, begins_with_number = _read(f"{'1' * len(house)} {rest}" if house.isdecimal() else text)
    if found and house.isdecimal():
        number = house + found.number[len(house) :]
        found = replace(found, number=number) if begins_with_number else _read(text)[0]
    if not found or not _SIGNIFICANT.search(found.number):
        return None
    return replace(found, number=found.number.lstrip("0")) if found.number[0] == "0" else found


def split_town(text: str) -> tuple[str, Address]:
    """For what is no numbered place: the text before its town, and the town, state and zip."""
    match = _TOWN.fullmatch(text)
    if not match or not (match["state"] or match["zip"]):
        return text, Address()
    return match[1], Address(**{part: it.upper() for part, it in match.groupdict("").items()})


@lru_cache(maxsize=50_000)
def _read(text: str) -> tuple[Address | None, bool]:
    """With whether its first word is of the house number."""
    words, begins_with_number = _labelled(text)
    if not words["street"]:
        return None, False
    _mend_street(words)
    parts = {part: " ".join(found) for part, found in words.items()}
    for part in ("direction", "post_direction"):
        parts[part] = standard_direction(parts.get(part, ""))
    parts |= {"suffix": standard_suffix(parts.get("suffix", "")), "zip": parts.get("zip", "")[:5]}
    return Address(**parts), begins_with_number


def standard_direction(word: str) -> str:
    return "".join(_DIRECTIONS.get(part, part) for part in word.upper().split())


def standard_suffix(word: str) -> str:
    return _SUFFIXES.get(word.upper(), word.upper())


def is_direction(word: str) -> bool:
    return standard_direction(word) in _DIRECTIONS.values()


def is_suffix(word: str) -> bool:
    return word.upper() in _SUFFIXES


def street_key(street: str) -> str:
    """The same for 5, 5TH and FIFTH, and for SAINT JOHN'S and ST JOHNS."""
    words = re.sub(r"(?<=\d)(ST|ND|RD|TH)\b|'", "", street).replace("-", " ").split()
    return "".join(_NAME_WORDS.get(word, word) for word in words)


def street_spellings(street: str) -> list[str]:
    """As it is written, and then in the other ways that a portal may have it."""
    first, space, rest = street.partition(" ")
    key = street_key(first)
    words = [word for word, short in (_TITLES | _ORDINALS).items() if short == key]
    if key.isdecimal():
        words = [key, _ordinal(key), *words]
    elif words and rest:
        words.append(key)
    others = (word + space + rest for word in words)
    return list(dict.fromkeys([street, *others, street.replace("'", "")]))


def is_at(shown: Address, asked: Address) -> bool:
    """A record may leave out a direction, and either side a suffix or a unit. None may differ."""
    return (
        _is_same_house(shown, asked)
        and street_key(shown.street) == street_key(asked.street)
        and _sides(shown) in ("", _sides(asked))
        and _agree(shown.suffix, asked.suffix)
    )


def may_be_at(shown: Address, asked: Address) -> bool:
    """Also where the question lacks a direction, or a suffix is in doubt, as in 45 FOX RUN."""
    one, other = street_key(shown.street), street_key(asked.street)
    is_local = not {shown.suffix, asked.suffix} <= _SUFFIXES.keys()
    is_same_street = (
        (one == other and (is_local or shown.suffix == asked.suffix))
        or one == other + street_key(asked.suffix)
        or other == one + street_key(shown.suffix)
    )
    return _is_same_house(shown, asked) and is_same_street and _agree(_sides(shown), _sides(asked))


def _is_same_house(shown: Address, asked: Address) -> bool:
    """A county can have one street address in two towns. A postal city alone proves nothing."""
    units = [set(re.findall(r"[A-Z]+|[1-9]\d*", address.unit)) for address in (shown, asked)]
    return (
        (_covers(shown.number, asked.number) or _covers(asked.number, shown.number))
        and (units[0] <= units[1] or units[1] <= units[0])
        and (_agree(shown.city, asked.city) or _agree(shown.zip, asked.zip))
    )


def _covers(numbers: str, number: str) -> bool:
    """61-65 is three houses on one side, but 37-12 is one house in Queens."""
    ends = re.fullmatch(r"(\d{1,9})-(\d{1,9})", numbers)
    if ends and number.isdecimal():
        return int(number) in range(int(ends[1]), int(ends[2]) + 1, 2)
    return re.sub(r"[ -](?=[A-Z])", "", numbers) == re.sub(r"[ -](?=[A-Z])", "", number)


def _sides(address: Address) -> str:
    return address.direction + address.post_direction


def _agree(one: str, other: str) -> bool:
    return one == other or not (one and other)


def _ordinal(digits: str) -> str:
    is_teen = digits[-2:-1] == "1"
    return digits + ("TH" if is_teen else {"1": "ST", "2": "ND", "3": "RD"}.get(digits[-1], "TH"))


def _labelled(text: str) -> tuple[defaultdict[str, list[str]], bool]:
    import usaddress  # It loads a model, which few commands need.

    for pattern, tidy in _TIDYING:
        text = pattern.sub(tidy, text)
    tokens = usaddress.tokenize(text)
    # The model takes most of the time, and it need not know one unit or zip from another.
    parts = _parts_of(tuple(map(_shape, tokens)))
    words: defaultdict[str, list[str]] = defaultdict(list)
    for token, part in zip(tokens, parts, strict=False):
        if part and (word := token.strip(",;#()*:")):
            words[part].append(word)
    return words, parts[:1] == ("number",)


@lru_cache(maxsize=16_384)
def _shape(token: str) -> str:
    return re.sub(r"^\d+\b", lambda digits: "1" * len(digits[0]), token)


@lru_cache(maxsize=50_000)
def _parts_of(tokens: tuple[str, ...]) -> tuple[str | None, ...]:
    import usaddress

    labels = [label for _, label in usaddress.parse(" ".join(tokens))]
    if "IntersectionSeparator" in labels or len(labels) != len(tokens):
        return ()
    parts = [_PARTS.get(label) for label in labels]
    if parts[:2] == ["number", "post_direction"] and "street" not in parts:
        # A numbered street with a local suffix, such as 671 SW 5 CC.
        parts[1:4] = "direction", "street", "suffix"
    for place in range(1, len(tokens)):
        if parts[place - 1] == parts[place] == "street" and tokens[place - 1].endswith(","):
            parts[place] = "unit"
        elif parts[place] == "city" and tokens[place].strip(",") in _BARE_UNITS:
            parts[place] = None
    _keep_lot(tokens, parts)
    _end_street(tokens, parts)
    return tuple(parts)


def _keep_lot(tokens: tuple[str, ...], parts: list[str | None]) -> None:
    """LOT 5 ELM RD is not the house at 5 ELM RD."""
    if "number" in parts:
        before = [place for place in range(parts.index("number")) if tokens[place] != "#"]
        if before and tokens[before[-1]] in _LOTS:
            parts[before[-1]] = "number"


def _end_street(tokens: tuple[str, ...], parts: list[str | None]) -> None:
    """The model may begin the street again after its suffix, as in 7TH AVE N 201-204."""
    if "street" not in parts or "suffix" not in parts[parts.index("street") :]:
        return
    for place in range(len(parts) - parts[::-1].index("suffix"), len(parts)):
        if parts[place] == "direction":
            parts[place] = "post_direction"
        elif parts[place] == "street" and re.search(r"\d", tokens[place]):
            parts[place] = "unit"


def _mend_street(words: defaultdict[str, list[str]]) -> None:
    """The model knows no local suffixes, and slips on NORTH ST, MAIN ST EXT and 1000 W RD."""
    street, suffix = words["street"], words["suffix"]
    while len(suffix) > 1:
        street.append(suffix.pop(0))
    if not suffix and len(street) > 1 and street[-1] in _SUFFIXES:
        suffix.append(street.pop())
    elif not suffix and words["direction"] and " ".join(street) in ("ST", "AVE", "RD", "DR"):
        words["street"], words["suffix"] = words.pop("direction"), street
    if re.fullmatch(r"\d+ [NSEW]", " ".join(street)):
        words["post_direction"] = [street.pop()]
