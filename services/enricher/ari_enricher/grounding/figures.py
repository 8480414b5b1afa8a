"""Finds the figures in a text, and the facts that each of them could be."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from ari_common.model.facts import Facts

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_SCALES = {"hundred": 100, "k": 1000, "thousand": 1000, "m": 10**6, "million": 10**6}
_WORD = "|".join(_WORDS)
# "No sales" is a figure, but "no sales data" is not.
_NONE = (
    r"no(?=[ ](?:(?:recorded|current|joint|lead)[ ])?(?:sales|rentals|\w+[ ]for[ ](?:sale|rent))\b"
    r"(?![^.,;]*\b(?:figures?|data|information|prices?)\b))"
)
_FIGURE = re.compile(
    rf"""(?P<dollar>\$)?
    (?: (?P<digits>\d+(?:,\d{{3}})*(?:\.\d+)?) | \b(?P<words>(?:{_WORD})(?:-(?:{_WORD}))?)\b )
    (?: [ ]?(?P<scale>{"|".join(_SCALES)})\b )?
    | \b(?P<none>{_NONE})
    | \b(?P<vague>dozens?|hundreds|thousands|millions|decades?|twice|doubled?|tripled?)\b""",
    re.IGNORECASE | re.VERBOSE,
)
# What a figure counts, by the first of these to follow it in its clause.
_UNITS = {
    r"%|per ?cent": (),
    r"years?|months?|weeks?|stars?|reviews?|offices?|bedrooms?|auctions?|clients?": (),
    r"(as|were|was|the) (the )?lead\b|lead\b": ("lead_sales",),
    r"joint": ("joint_sales",),
    r"(published|disclosed|priced|prices)\b": ("priced_sales",),
    r"for rent|rentals?|to rent|for lease": ("for_rent",),
    r"for sale|sales? listing": ("for_sale",),
    r"sales?|sold|transactions?": ("sales", "busiest_agencies"),
    r"days?": ("median_days_on_market",),
    r"agents?|staff": ("agent_count",),
    r"agenc(y|ies)": ("agency_count",),
    r"residents|people": ("population", "agent_count"),
}
_UNIT = re.compile("|".join(f"(?P<u{i}>(?<![a-z])(?:{unit}))" for i, unit in enumerate(_UNITS)))
_CLAUSE = re.compile(r"(?:(?!\b(?:and|but|while|in|over|against|than|across)\b)[^\d.,;:()]){0,45}")
# "4 sales as lead agent" counts lead sales, though "sales" comes first.
_KINDS_OF_SALE = {"lead_sales": "lead|led |first", "joint_sales": "joint|colleague|shared"} | {
    "priced_sales": "price"
}
_PERIOD = re.compile(r"\b(?:12|twelve)[ -]months?\b", re.IGNORECASE)
_MOST_ROUNDING = 0.05


class Figure(Struct, frozen=True):
    """`step` is the last place given, such as 100,000 for "$1.2 million".

    `counts` names the facts that it could be, going by its words; None if they do not say.
    """

    words: str
    value: float | None
    step: float = 1
    unit: str | None = None
    counts: tuple[str, ...] | None = None

    @property
    def is_year(self) -> bool:
        return re.fullmatch(r"(19|20)\d\d", self.words) is not None

    def could_be(self, actual: float) -> bool:
        if self.value is None:
            return False
        return abs(self.value - actual) <= min(self.step / 2, actual * _MOST_ROUNDING)


def unsupported(text: str, facts: Facts) -> Iterator[Figure]:
    in_bio = {_gist(figure) for figure in _figures(facts.get("bio") or "")}
    for figure in _figures(text):
        is_pronoun = figure.words.lower() == "one" and not figure.counts
        if not (is_pronoun or _gist(figure) in in_bio or _matches(figure, facts)):
            yield figure


def quoted(text: str, facts: Facts) -> set[str]:
    return {name for figure in _figures(text) for name in _matches(figure, facts)}


def _gist(figure: Figure) -> tuple[object, str | None]:
    return figure.value or figure.words.lower(), None if figure.is_year else figure.unit


def _matches(figure: Figure, facts: Facts) -> list[str]:
    names = facts if figure.counts is None else figure.counts
    found = [name for name in names if any(map(figure.could_be, _numbers(facts.get(name))))]
    return [*found, "postcode"] if figure.words == facts.get("postcode") else found


def _numbers(fact: object) -> list[int]:
    """A list stands for its length and for the numbers in it."""
    if isinstance(fact, list):
        return [len(fact), *(entry["sales"] for entry in fact if isinstance(entry, dict))]
    return [fact] if type(fact) is int else []


@lru_cache(maxsize=2)  # A text that has passed is read again at once, for what it relies on.
def _figures(text: str) -> tuple[Figure, ...]:
    return tuple(map(_figure, _FIGURE.finditer(_PERIOD.sub("year", text))))


def _figure(found: re.Match[str]) -> Figure:
    if found["vague"]:
        return Figure(found[0], None)
    value, step = _value(found)
    if found["dollar"]:
        return Figure(found[0], value, step, "$", ("median_price",))
    return Figure(found[0], value, step, *_unit(found.string[found.end() :].lower()))


def _value(found: re.Match[str]) -> tuple[float, float]:
    if found["none"]:
        return 0, 1
    scale = _SCALES.get((found["scale"] or "").lower(), 1)
    if found["words"]:
        return scale * sum(_WORDS[word] for word in found["words"].lower().split("-")), scale
    digits = found["digits"].replace(",", "")
    decimals = len(digits.partition(".")[2])
    # "About 30,000 residents" is rounded, but "30 sales" is not.
    zeros = len(digits) - len(digits.rstrip("0")) if "," in found["digits"] else 0
    return float(digits) * scale, scale * 10.0 ** (zeros - decimals)


def _unit(after: str) -> tuple[str | None, tuple[str, ...] | None]:
    clause = _CLAUSE.match(after)
    if not clause or not (unit := _UNIT.search(clause[0])):
        return None, None
    counts = list(_UNITS.values())[int((unit.lastgroup or "")[1:])]
    if "sales" in counts:
        counts += tuple(name for name, cue in _KINDS_OF_SALE.items() if re.search(cue, clause[0]))
    return unit[0].removesuffix("s"), counts
