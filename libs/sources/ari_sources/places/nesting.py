"""ijson spells out the path of each value, so a small file of long paths can fill the memory."""

import re
from itertools import accumulate

MAX_DEPTH = 50
MAX_KEY_LENGTH = 500

_ESCAPE = re.compile(r"\\.")
_BRACKET = re.compile(r"[][{}]")
_STEPS = {"[": 1, "{": 1, "]": -1, "}": -1}


class Nesting:
    """Follows a JSON text through its pieces, ahead of the parser."""

    def __init__(self) -> None:
        self._depth = 0
        self._carried = ""

    def problem_in(self, piece: str) -> str | None:
        parts = _ESCAPE.sub("_", self._carried + piece).split('"')
        strings, between = parts[1::2], parts[::2]
        self._carried = _unsettled(parts)
        for string, after in zip(strings, between[1:], strict=False):
            if len(string) > MAX_KEY_LENGTH and after.lstrip().startswith(":"):
                return f"a key is longer than {MAX_KEY_LENGTH} characters"
        steps = map(_STEPS.__getitem__, _BRACKET.findall("".join(between)))
        depths = list(accumulate(steps, initial=self._depth))
        self._depth = depths[-1]
        return f"values are nested more than {MAX_DEPTH} deep" if max(depths) > MAX_DEPTH else None


def _unsettled(parts: list[str]) -> str:
    """Enough of the last string, if it is still open or may yet prove to be a key."""
    enough = slice(-MAX_KEY_LENGTH - 1, None)
    if len(parts) % 2 == 0:
        return f'"{parts[-1][enough]}'
    return f'"{parts[-2][enough]}"' if len(parts) > 1 and not parts[-1].strip() else ""
