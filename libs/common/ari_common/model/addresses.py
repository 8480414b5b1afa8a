"""Street addresses, reduced to what two spellings of one address share."""

import re

from msgspec import Struct

STREET_TYPES = {
    spelling: name
    for name, short in {
        "avenue": "av ave",
        "boulevard": "bvd blvd bvde boulevarde",
        "circuit": "cct",
        "close": "cl",
        "court": "ct crt",
        "crescent": "cr cres",
        "drive": "dr drv",
        "esplanade": "esp",
        "grove": "gr gve",
        "highway": "hwy",
        "lane": "la ln",
        "parade": "pde",
        "place": "pl",
        "road": "rd",
        "square": "sq",
        "street": "st",
        "terrace": "tce",
        "way": "wy",
    }.items()
    for spelling in (name, *short.split())
}
_STREET = re.compile(r"\b(\d+[a-z]?)(?: ?- ?(\d+[a-z]?))?,? ([a-z][a-z ]+)")
_UNIT = re.compile(r"\blot\b|\b[a-z]{0,2}\d+[a-z]?\b|\b[a-z](?= ?/)")


class Street(Struct, frozen=True, gc=False):
    """`numbers` has both ends of a range."""

    name: str
    numbers: tuple[str, ...]
    unit: str

    def is_building_of(self, other: "Street") -> bool:
        return self.name == other.name and not set(self.numbers).isdisjoint(other.numbers)


def street_of(address: str | None) -> Street | None:
    """From "Unit 2, 15 Smith St, Bondi" or "2/15 Smith Street". None if it has no number."""
    text = " ".join(re.sub("['\u2019.]", "", (address or "").lower()).split())
    found = [(match, _name(match[3].split())) for match in _STREET.finditer(text)]
    if not found:
        return None
    # "Shop 2 Westfield, 500 Oxford St" has a number before the street's.
    match, name = next((pair for pair in found if pair[1][-1] in STREET_TYPES), found[-1])
    unit = re.sub(r"\bu(?=\d)", "", " ".join(_UNIT.findall(text[: match.start()])))
    return Street(" ".join(name), tuple(filter(None, match.group(1, 2))), unit)


def _name(words: list[str]) -> list[str]:
    """Up to its type, which is never the first word: "St Kilda Rd"."""
    for position, word in enumerate(words):
        if position and word in STREET_TYPES:
            return [*words[:position], STREET_TYPES[word]]
    return words
