"""Street addresses, reduced to what two spellings of one address share."""

import re
from functools import lru_cache

from msgspec import Struct


def _spellings(short_forms: dict[str, str]) -> dict[str, str]:
    return {word: name for name, short in short_forms.items() for word in (name, *short.split())}


# The keys of stored sales are made with these, so a new one goes in `_TYPES`.
STREET_TYPES = _spellings(
    {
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
    }
)
_TYPES = STREET_TYPES | _spellings(
    {
        "avenue": "avn",
        "chase": "ch",
        "circle": "cir",
        "circuit": "crct",
        "crescent": "cresc crs",
        "drive": "dve",
        "gardens": "gdns",
        "grove": "grv",
        "parkway": "pkwy pwy",
        "promenade": "prom",
        "street": "str",
        "terrace": "ter terr",
        **dict.fromkeys(("loop", "mews", "rise", "row", "walk"), ""),
    }
)
_SIDES = _spellings({"north": "n nth", "south": "s sth", "east": "e", "west": "w"})
# Saint is kept short, so that "StJohns" is read alike.
_IN_NAMES = _SIDES | _spellings({"mount": "mt", "st": "saint", "point": "pt", "great": "gt"})

_FLOOR = re.compile(r"\b(?:level|lvl|floor) ?\d+\b|\b(?:\d+[a-z]{2}|ground|first) floor\b")
# A letter that stands apart is the number's, unless it is all of the name, as in "14 A Street".
_STREET = re.compile(
    r"\b(lot )?0*(\d+)(?:([a-z])\b| ([a-d])(?= \w+ \w))?(?: ?- ?(\d+[a-z]?))?,? "
    r"((?:\d+(?:st|nd|rd|th) )?[a-z][a-z -]+)"
)
_LOT = re.compile(r"\blot ?0*(\d+\w?)(?![\w ]*/)")
_LOT_AFTER_NUMBER = re.compile(r"^(\S+) \((lot \w+)\)")
_UNIT = re.compile(
    r"\b(?:u|unit|apt|flat)?([a-z]{0,2})0*(\d+) ?([a-z]\b)?|\b([a-z]{1,2}(?= ?[/,])|front|rear)"
)


class Street(Struct, frozen=True, gc=False):
    """`numbers` has both ends of a range. `name` has no spaces, and `side` is North or the like."""

    name: str
    type: str
    side: str
    numbers: tuple[str, ...]
    unit: str
    lot: str

    def is_building_of(self, other: "Street") -> bool:
        """A type, side or lot that only one of them gives is no difference."""
        parts = (self.type, other.type), (self.side, other.side), (self.lot, other.lot)
        return (
            self.name == other.name
            and (set(self.numbers) <= set(other.numbers) or set(other.numbers) <= set(self.numbers))
            and all(ours == theirs for ours, theirs in parts if ours and theirs)
        )


def street_of(address: str | None) -> Street | None:
    """From "Unit 2, 15 Smith St, Bondi" or "2/15 Smith Street". None if it has no number."""
    whole = re.sub("['\u2019.]", "", (address or "").lower())
    whole = _LOT_AFTER_NUMBER.sub(r"\2, \1", whole) if "(" in whole else whole
    text = " ".join(_FLOOR.sub("", whole).split())
    found = [(match, _street(match[6])) for match in _STREET.finditer(text)]
    if not found:
        return None
    # "Shop 2 Westfield, 500 Oxford St" has a number before the street's.
    match, street = next((pair for pair in found if pair[1][1]), found[-1])
    first = "".join(filter(None, match.group(1, 2, 3, 4)))
    lot = "".join(_LOT.findall(before := text[: match.start()]))
    before = _LOT.sub("", before)
    unit = " ".join(map("".join, _UNIT.findall(before))) if before else ""
    # A floor tells two homes apart only where no unit does.
    lot = lot or ("" if unit else "".join(re.findall(r"\d+", "".join(_FLOOR.findall(whole)))))
    return Street(*street, (first, match[5]) if match[5] else (first,), unit, lot)


@lru_cache(maxsize=32_768)
def _street(text: str) -> tuple[str, str, str]:
    """Its name, type and side. The type is never the first word: "St Kilda Rd"."""
    words = text.replace("-", " ").split()
    if words[0] == "the" and len(words) > 1:
        # "The Esplanade" is "Esplanade", but not "Esplanade Road".
        word = _TYPES.get(words[1])
        return (word, word, _side(words[2:])) if word else _street(" ".join(words[1:]))
    end = next((n for n, word in enumerate(words) if n and word in _TYPES), len(words))
    # "Orange Grove Rd", but not "High St St Kilda".
    end += words[end + 1 : end + 2] != ["st"] and "".join(words[end + 1 : end + 2]) in _TYPES
    name = "".join(_IN_NAMES.get(word) or _TYPES.get(word, word) for word in words[:end])
    type, *after = words[end:] or [""]
    return name, _TYPES.get(type, ""), _side(after)


def _side(words: list[str]) -> str:
    """Any more words are a suburb's, as in "High St North Sydney"."""
    return _SIDES.get(" ".join(words), "")
