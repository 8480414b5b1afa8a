"""The values that a written number can stand for."""

import re
from functools import lru_cache

from msgspec import Struct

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
_MOST_ROUNDING = 0.05
# "Over 100" is fair for 112, and "over 5" is not.
_MOST_UNDERSTATEMENT = 0.2

NUMERAL = (
    rf"\$?(?:[0-9]+(?:,[0-9]{{3}})*(?:\.[0-9]+)?|(?:{_WORD})(?:-(?:{_WORD}))?\b)"
    rf"(?:[ ]?(?:{'|'.join(_SCALES)})\b)?(?:%|[ ]per[ ]?cent\b)?"
)


class Amount(Struct, frozen=True):
    """Any value from `low` to `high`. `unit` is "$", "%" or nothing."""

    low: float
    high: float
    unit: str = ""

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high


@lru_cache(maxsize=1024)
def amount(numeral: str, bound: str = "") -> Amount:
    """`bound` is "over", "under", "about" or nothing."""
    unit = "$" if "$" in numeral else "%" if re.search("%|cent", numeral) else ""
    value, step = _value(numeral)
    if bound == "over":
        return Amount(value + 1e-9, value * (1 + _MOST_UNDERSTATEMENT), unit)
    if bound == "under":
        return Amount(value * (1 - _MOST_UNDERSTATEMENT), value - 1e-9, unit)
    # "About 3,400" and "$1.8 million" are rounded, but a bare "3,400" is not.
    if bound == "about" and value >= 10:
        digits = str(round(value))
        step = max(step, 10 ** (len(digits) - len(digits.rstrip("0"))))
    slack = min(step / 2, value * _MOST_ROUNDING)
    return Amount(value - slack, value + slack, unit)


def _value(numeral: str) -> tuple[float, float]:
    """With the last place that is given, such as 100,000 for "$1.2 million"."""
    parts = re.findall(r"[0-9.]+|[a-z]+", numeral.replace(",", ""))
    scale = next((_SCALES[part] for part in parts if part in _SCALES), 1)
    if parts[0] in _WORDS:
        return scale * sum(_WORDS.get(part, 0) for part in parts), scale
    return float(parts[0]) * scale, scale / 10 ** len(parts[0].partition(".")[2])
