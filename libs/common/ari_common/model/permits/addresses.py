"""US street addresses: their parts, in the Postal Service's abbreviations, and when two agree."""

import re
from collections import defaultdict
from functools import lru_cache

from msgspec import Struct

_LONGEST = 200

_PARTS = {
    "AddressNumberPrefix": "number", "AddressNumber": "number", "AddressNumberSuffix": "number",
    "StreetNamePreDirectional": "direction", "StreetNamePostDirectional": "post_direction",
    "StreetNamePreModifier": "street", "StreetNamePreType": "street", "StreetName": "street",
    "StreetNamePostType": "suffix", "OccupancyIdentifier": "unit", "SubaddressIdentifier": "unit",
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
    LK LAKE, LN LANE LA, LNDG LANDING, LOOP LP, MDW MEADOW, MDWS MEADOWS, MNR MANOR, PARK PRK,
    PIKE PI, PKWY PARKWAY PKY PW, PL PLACE, PLZ PLAZA PZ, PT POINT, RD ROAD, RDG RIDGE, RTE ROUTE,
    SHR SHORE, SPG SPRING, SQ SQUARE, ST STREET STR, STA STATION, TER TERRACE TERR TE,
    TPKE TURNPIKE, TRCE TRACE, TRL TRAIL TL, VIS VISTA, VLG VILLAGE, VLY VALLEY, VW VIEW, WAY WY,
    XING CROSSING
"""
_SUFFIXES = {
    spelling: group.split()[0]
    for group in _SUFFIX_SPELLINGS.split(",")
    for spelling in group.split()
}
_NAME_WORDS = {"SAINT": "ST", "MOUNT": "MT", "FORT": "FT"} | _DIRECTIONS | _SUFFIXES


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


@lru_cache(maxsize=4096)
def read_address(text: str) -> Address | None:
    """None unless it is a numbered place on one street. Vacant lots share the number 0."""
    words = _labelled(text)
    if words is None or not words["street"] or not re.search("[1-9]", "".join(words["number"])):
        return None
    parts = {part: " ".join(found) for part, found in words.items()}
    for part in ("direction", "post_direction"):
        parts[part] = standard_direction(parts.get(part, ""))
    return Address(
        **parts
        | {
            "number": parts["number"].lstrip("0"),
            "suffix": standard_suffix(parts.get("suffix", "")),
            "zip": parts.get("zip", "")[:5],
        }
    )


def standard_direction(word: str) -> str:
    return "".join(_DIRECTIONS.get(part, part) for part in word.upper().split())


def standard_suffix(word: str) -> str:
    return _SUFFIXES.get(word.upper(), word.upper())


def street_key(street: str) -> str:
    """The same for 5 and 5TH, and for SAINT JOHN'S and ST JOHNS."""
    words = re.sub(r"(?<=\d)(ST|ND|RD|TH)\b|'", "", street).replace("-", " ").split()
    return "".join(_NAME_WORDS.get(word, word) for word in words)


def is_at(shown: Address, asked: Address) -> bool:
    """A record may leave out a direction, and either side a suffix or a unit. None may differ."""
    directions = shown.direction + shown.post_direction
    return (
        (shown.number, street_key(shown.street)) == (asked.number, street_key(asked.street))
        and directions in ("", asked.direction + asked.post_direction)
        and _agree(shown.suffix, asked.suffix)
        and _agree(shown.unit, asked.unit)
    )


def _agree(one: str, other: str) -> bool:
    return one == other or not (one and other)


def _labelled(text: str) -> defaultdict[str, list[str]] | None:
    import usaddress  # It loads a model, which few commands need.

    tokens = usaddress.parse(text[:_LONGEST].upper().replace(".", ""))
    labels = [label for _, label in tokens]
    if "IntersectionSeparator" in labels:
        return None
    parts = [_PARTS.get(label) for label in labels]
    if parts[:2] == ["number", "post_direction"] and "street" not in parts:
        # A numbered street with a local suffix, such as 671 SW 5 CC.
        parts[1:4] = "direction", "street", "suffix"
    words: defaultdict[str, list[str]] = defaultdict(list)
    for (token, _), part in zip(tokens, parts, strict=False):
        if part and (word := token.strip(",;#()*")):
            words[part].append(word)
    return words
