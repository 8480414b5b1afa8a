"""Where the street ends, in an address with no comma before its suburb."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SURE_TYPES = _words(
    "street st road rd avenue ave av drive dr dve parade pde highway hwy boulevard boulevarde blvd "
    "bvd circuit cct ct crt cres cr cl pl tce gr gve ln esp"
)
# These begin or end the names of suburbs and streets too: Lane Cove, Orange Grove Road.
_TYPES = _SURE_TYPES | _words(
    "lane court place terrace crescent close way grove esplanade square mews loop rise walk "
    "parkway promenade circle"
)
# What follows a street's type may be the end of the street, or the start of the suburb.
_DIRECTIONS = _words("north south east west nth sth n s e w upper lower extension ext mall")
_SAINTS = _words(
    "agnes albans andrews arnaud aubyn clair fillans george georges germains helena helens huberts "
    "ives james john johns kilda kitts lawrence leonards lucia mary marys morris peters ronans ruth"
)
_AFTER_A_TYPE_IN_SUBURBS = _words("cove creek head heights hill mile park range")
_NAME = re.compile(r"[^\d,]+|\d+(st|nd|rd|th)")


def ends_street(text: str) -> bool:
    """Whether its last word is a street's type, with or without a direction after it."""
    *_, before, last = "", "", *text.lower().rsplit(None, 2)
    return (before if last in _DIRECTIONS else last).rstrip(".") in _TYPES


def street_and_suburb(text: str) -> tuple[str, str] | None:
    """None unless the text divides in one way alone, as "1 High St North Sydney" does not."""
    written = text.split()
    words = [word.lower().rstrip(".") for word in written]
    ends = [at for at in range(1, len(words) - 1) if _is_type(words, at)]
    ends = [at for at in ends if words[at] in _SURE_TYPES][-1:] or ends
    if len(ends) != 1:
        return None
    start = ends[0] + 1
    is_open = words[start - 1] not in _SURE_TYPES or start == len(words) - 1
    is_unsure = is_open and words[start] in _AFTER_A_TYPE_IN_SUBURBS
    if is_unsure or words[start] in _DIRECTIONS or re.search(r"[\d,]", "".join(words[start:])):
        return None
    return " ".join(written[:start]), " ".join(written[start:])


def _is_type(words: list[str], at: int) -> bool:
    is_saint = words[at] == "st" and words[at + 1] in _SAINTS
    return words[at] in _TYPES and not is_saint and bool(_NAME.fullmatch(words[at - 1]))
