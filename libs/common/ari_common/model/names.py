"""The names of people and agencies, reduced to what two spellings of one name share."""

import re
import sys
from functools import lru_cache
from itertools import chain

from msgspec import Struct

from ari_common.model.events.work import Json
from ari_common.text import slug_words

_SEXES = {"mr": "male", "mrs": "female", "ms": "female", "miss": "female"}
_TITLES = {*_SEXES, "mx", "dr", "oam", "lrea"}
_LETTERS = {"jp", "cea", "areiv", "freiv", "frei", "areinsw", "mba", "cpa"}
_GENERATIONS = {
    **dict.fromkeys(("jr", "jnr", "junior"), "junior"),
    **dict.fromkeys(("sr", "snr", "senior"), "senior"),
    **{numeral: numeral for numeral in ("ii", "iii", "iv")},
}
_ASIDE = re.compile(r'\((.*?)\)|["\u201c](.*?)["\u201d]')
# A former surname is read as a middle name, so that either finds them.
_BORN = re.compile(r" \(?(?:n[eé]e|formerly) ([^()]+)\)?$", re.IGNORECASE)
_AFTER_AN_INITIAL = re.compile(r"(?<=\b\w) (?=\w\b)")
_LEGAL_FORM = {"pty", "ltd", "limited", "proprietary", "pl", "the", "and"}
_TRADE_WORDS = {
    *("realestate", "realty", "realtors", "property", "properties", "estate", "estates"),
    *("agent", "agents", "agency", "agencies", "group", "co", "company", "inc", "of"),
    *("sales", "rentals", "management", "managers"),
}
_BESIDE_A_TRADING_NAME = re.compile(
    r""".*\b(?:t/as?|trading[ ]as)\b
    | \bRLA[ ]?\d+  # A South Australian licence.
    | [ ][-\u2013|][ ].*\b(?:your|best|local|award|agents[ ]\S+[ ]\S+)\b.*  # A slogan.
    | [\u3400-\u9fff]+  # The name again, in Chinese.
    | ^www\. | (?<=\w{8})(?:\.[a-z]{2,})+$  # A web address.
    """,
    re.IGNORECASE | re.VERBOSE,
)
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SPELT_ONE_WAY = {word: [str(number)] for number, word in enumerate(_NUMBERS, 1)} | {
    "c21": ["century", "21"],
    "ljh": ["lj", "hooker"],
    "rh": ["raine", "horne"],
    "remax": ["realestate", "max"],
}
_IN_FULL = {
    "saint": "st",
    "mt": "mount",
    "nth": "north",
    "sth": "south",
    "jct": "junction",
    "re": "realestate",
}


class PersonName(Struct, frozen=True, gc=False):
    """`given` is the first given name, and then any in brackets or quotes. A title gives `sex`."""

    given: tuple[str, ...]
    middle: tuple[str, ...]
    family: tuple[str, ...]
    generation: str | None = None
    sex: str | None = None
    is_one_word: bool = False

    @property
    def words(self) -> tuple[str, ...]:
        return self.family if self.is_one_word else (self.given[0], *self.middle, *self.family)


def person_name(profile: Json) -> PersonName | None:
    """The name of someone who goes by one is both their given name and their surname."""
    first, last = profile.get("first_name") or "", profile.get("last_name") or ""
    if born := _BORN.search(last):
        first, last = f"{first} {born[1]}", last[: born.start()]
    asides = [word for match in _ASIDE.findall(f"{first} {last}") for word in _words(*match)]
    given, family = (list(_words(_ASIDE.sub(" ", part))) for part in (first, last))
    words = [word for word in given + family if word not in _TITLES]
    generation = next(filter(None, map(_GENERATIONS.get, words[2:] + asides)), None)
    words[2:] = (word for word in words[2:] if word not in _GENERATIONS and word not in _LETTERS)
    if not words:
        return None
    surname = [word for word in words[1:] if not family or word in family] or words[-1:]
    others = (word for word in asides if word not in _GENERATIONS)
    middle = tuple(word for word in words[1:] if word not in surname)
    sex = _SEXES.get((given + family)[0])
    names = _shared(words[0], *others), middle, _shared(*surname)
    return PersonName(*names, generation, sex, is_one_word=len(words) == 1)


@lru_cache(maxsize=32_768)
def agency_words(name: str) -> tuple[str, ...]:
    """Without punctuation or the legal form: "L.J. Hooker Mt Eliza Pty Ltd" has four."""
    text = " ".join(_words(name.replace(".", ""))).replace("real estate", "realestate")
    text = _AFTER_AN_INITIAL.sub("", text)
    words = (_IN_FULL.get(word, word) for word in text.split() if word not in _LEGAL_FORM)
    return tuple(map(sys.intern, words))


def agency_key(name: str) -> str:
    """The same whether the brand comes before or after the suburb."""
    words = agency_words(name)
    distinctive = [word for word in words if word != "realestate"]
    return " ".join(sorted(distinctive if len(distinctive) > 1 else words))


@lru_cache(maxsize=32_768)
def trading_name(name: str) -> str:
    """Of "Kelvarra Pty Ltd t/a Ray White Nundah", the last three words."""
    return _BESIDE_A_TRADING_NAME.sub("", name).strip() or name


def telling_words(name: str) -> tuple[str, ...]:
    """Those of an agency's name that are not the trade's."""
    words = (each for word in agency_words(name) for each in _SPELT_ONE_WAY.get(word, [word]))
    return tuple(dict.fromkeys(word for word in words if word not in _TRADE_WORDS))


def _words(*texts: str) -> tuple[str, ...]:
    return tuple(chain.from_iterable(map(_spelt, " ".join(texts).split())))


@lru_cache(maxsize=65_536)
def _spelt(text: str) -> tuple[str, ...]:
    return tuple(map(sys.intern, slug_words(text.replace("'", "").replace("\u2019", ""))))


@lru_cache(maxsize=32_768)
def _shared(*words: str) -> tuple[str, ...]:
    """One tuple for all who have the name, since a nation's agents are compared in memory."""
    return words
