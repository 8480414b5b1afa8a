"""A page's facts, however they are nested, as the names and numbers that a text may give."""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from typing import Any

import snowballstemmer
from msgspec import Struct

from ari_common.model.facts import Facts
from ari_common.model.places import STATES
from ari_common.pages.grounding.numerals import NUMERAL

# How a text speaks of a fact. Any other fact is spoken of in the words of its key.
TOPICS = {
    "sales": r"sales?|sold|sell(?:s|ing)?|transactions?|deals?|record|activ\w+|busiest",
    "priced_sales": r"price[ds]?",
    "lead_sales": r"lead|led|first",
    "joint_sales": r"joint(?:ly)?|colleagues?|shared",
    "median_price": r"prices?|median",
    "median_days_on_market": r"days?|time|weeks?",
    "for_sale": r"for sale|list\w+|on the market|buyers?",
    "for_rent": r"rent\w*|leas\w+|landlords?|tenants?|list\w+",
    "agent_count": r"agents|team|staff",
    "agency_count": r"agencies|offices",
    "population": r"population|residents|people",
}
# The part that each of these plays in a sentence. Any other text in the facts is a VALUE.
_ROLES = {
    "name": "SELF",
    "agency": "AGENCY",
    "position": "POSITION",
    "suburbs": "PLACE",
    "office_suburb": "PLACE",
    "state": "STATE",
    "postcode": "POSTCODE",
    "period_end": "END",
}
# "One Agency" must not turn "One sale" into a name.
_NO_NAME = re.compile(rf".|the|no|all|most|{NUMERAL}", re.IGNORECASE)
_FILLERS = {"of", "on", "in", "for", "per", "is", "count", "percent"}


class Number(Struct, frozen=True):
    """`fact` is its key at the top. `groups` has the labels of each object that it is inside."""

    fact: str
    key: str
    value: float
    groups: tuple[frozenset[str], ...]

    @property
    def labels(self) -> frozenset[str]:
        return frozenset[str]().union(*self.groups)


class Evidence:
    """`names` gives the role and the full value of each way to write a name."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.kind = (
            "agent" if "agency" in facts else "suburb" if "agency_count" in facts else "agency"
        )
        self.numbers: list[Number] = []
        self.names: dict[str, tuple[str, str]] = {}
        self._topics: dict[str, set[str]] = {}
        for fact, value in facts.items():
            if fact not in _ROLES and fact != "bio":
                self._add(fact, fact, value, ())
        self.names |= dict(self._own_names())
        self.labels = {each for number in self.numbers for each in number.labels}
        # These can change, or become known, without making a text that ignores them untrue.
        self.numeric = {number.fact for number in self.numbers} | TOPICS.keys()

    def count(self, key: str) -> float:
        """Zero if it is not known."""
        return self.facts.get(key) or 0

    def mentioned(self, plain: str, values: set[str]) -> set[str]:
        """The facts that a sentence speaks of, whether or not it gives their figures."""
        said = set(map(label, (*values, *plain.split())))
        known = {key for key, words in TOPICS.items() if re.search(rf"\b(?:{words})\b", plain)}
        return known | {fact for fact, words in self._topics.items() if words & said}

    def _add(self, fact: str, key: str, value: Any, groups: tuple[frozenset[str], ...]) -> None:
        if isinstance(value, dict):
            labels = self._labels(key, value)
            self._topics.setdefault(fact, set()).update(labels)
            for inner, member in value.items():
                self._add(fact, inner, member, (*groups, labels))
        elif isinstance(value, list | tuple):
            for member in value:
                self._add(fact, key, member, groups)
        elif isinstance(value, str | date):
            role = "RECORD" if groups and key == "name" else "VALUE"
            self.names |= dict.fromkeys(_spellings(str(value)), (role, str(value)))
        elif type(value) in (int, float):
            self.numbers.append(Number(fact, key, value, groups))
            if key not in TOPICS:
                self._topics.setdefault(fact, set()).update(stems(key))

    def _labels(self, key: str, group: Facts) -> frozenset[str]:
        """What tells a group from the others: the text in it, or else its key."""
        texts = {label(str(value)) for value in group.values() if isinstance(value, str | date)}
        if "name" in group or (texts and isinstance(self.facts.get(key), list)):
            return frozenset(texts)
        return frozenset(texts | stems(key))

    def _own_names(self) -> Iterator[tuple[str, tuple[str, str]]]:
        name, state = self.facts["name"], self.facts.get("state")
        parts = name.split()
        short = {"agent": [parts[0], parts[-1]], "agency": parts[:1]}.get(self.kind, [])
        yield from ((part, ("SELF", name)) for part in short if not _NO_NAME.fullmatch(part))
        if state in STATES:
            yield from ((STATES[state] + ending, ("STATE", state)) for ending in ("", "n"))
        # The page's own name comes last, so that it wins.
        for key, role in reversed(_ROLES.items()):
            values = self.facts.get(key) or []
            for value in values if isinstance(values, list) else [values]:
                yield value, (role, value)
                if key == "position":
                    yield from ((v, (role, value)) for v in (value.lower(), value.capitalize()))
                if key == "period_end":
                    yield value.partition(" ")[2], (role, value)


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    # A new one each time, since a stemmer keeps state and pages are checked in threads.
    return str(snowballstemmer.stemmer("english").stemWord(word))


def label(words: str) -> str:
    """The same for "house", a sale's type, as for `houses`, a key."""
    return stem(words.lower()) if words.isalpha() else words


def stems(key: str) -> set[str]:
    return {stem(word) for word in key.split("_") if word not in _FILLERS}


def _spellings(value: str) -> list[str]:
    try:
        day = date.fromisoformat(value)
    except ValueError:
        return [value] if value.strip() else []
    return [value, f"{day.day} {day:%B %Y}", f"{day:%B %Y}"]
