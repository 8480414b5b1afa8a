"""Which fact the words around a figure say that it is."""

import re

from ari_common.pages.grounding.sentences import phrase

_THINGS = {
    "median_days_on_market": r"days?|time on(?: the)? market",
    "for_rent": r"(?:for|to) (?:rent|lease)|rentals?",
    "for_sale": r"for sale|sales? listings?|(?<!days )(?<!time )on the market(?! for)",
    "sales": r"(?<!for )sales?|sold|transactions?|deals?",
    "agent_count": r"(?<!lead )(?<!first )(?<!joint )(?<!named )(?<!another )agents?|team",
    "agency_count": r"(?<!the )(?<!this )agency|agencies|offices",
    "population": r"residents|people|population",
    "suburbs": r"suburbs",
}
_PUBLISHED = r"(?:published|disclosed|known|public|reported|recorded|available|listed)"
_KINDS_OF_SALE = {
    "lead_sales": phrase(r"lead|led|(?:nam|list)\w+ (?:\S+ )?first|first (?:named|listed)"),
    "joint_sales": phrase(
        r"joint(?:ly)?|shared|colleagues?|(?:with|alongside|after) (?:another agent|other agents)"
        r"|co listed|second named|(?:named|listed) second"
    ),
    "priced_sales": phrase(
        rf"priced|{_PUBLISHED} (?:a |their )?(?:sale )?prices?"
        r"|(?:has|have|had|with) an? (?:\S+ )?price"
        rf"|prices? (?:(?:was|were|is|are|has|have|been) )*{_PUBLISHED}"
    ),
}
_THING = phrase("|".join(f"(?P<{key}>{words})" for key, words in _THINGS.items()))
_MEDIAN_PRICE = re.compile(r"\bmedian (?:(?:published|disclosed|sale|selling|sold) )*prices?")
_SAMPLE = re.compile(r"\b(?:(?:based|rests?) on|from|across|over|covers?|reflects?|of)(?: \S+)?$")
_HOMES = re.compile(r"(?:\S+ )?(?:homes?|propert(?:y|ies))\b")
_SELLING = re.compile(r"\b(?:sold|sell|sells)\b")

UNPRICED = phrase(
    rf"(?:no|without an?|not (?:have |carry )?an?) (?:{_PUBLISHED} )?(?:sale )?prices?"
    r"|undisclosed|unpublished"
)


def thing(words: str) -> str | None:
    """The first thing that the words count."""
    found = _THING.search(words)
    return found.lastgroup if found else None


def measure(before: str, after: str, earlier: str) -> str | None:
    """`before` and `after` reach to the next figure or clause, and `earlier` to the start."""
    before, after = (_MEDIAN_PRICE.sub("median", words) for words in (before, after))
    if _HOMES.match(after) and _SELLING.search(before) and not thing(after):
        after = f"sales {after}"
    if after.startswith("colleagues"):
        return None
    counted, around = thing(after), f"{before} NUM {after}"
    if counted not in (None, "sales"):
        return counted
    if UNPRICED.search(around):
        return "unpriced_sales"
    kinds = [key for key, words in _KINDS_OF_SALE.items() if words.search(around)]
    if kinds:
        return " and ".join(kinds)
    if counted:
        # "A median of $1 million, from 20 sales" says how many had a price.
        is_sample = _SAMPLE.search(before) and re.search(r"\bmedian\b(?!.*\bdays\b)", earlier)
        return "priced_sales" if is_sample else counted
    return _implied(before, after, earlier)


def _implied(before: str, after: str, earlier: str) -> str | None:
    """For a figure that is not followed by what it counts."""
    if re.match(r"(?:(?:current|active) )?listings?\b", after):
        readers = {"renters": "for_rent", "tenants": "for_rent", "buyers": "for_sale"}
        return next((key for word, key in readers.items() if word in before), "listings")
    if re.match(r"in (?:total|all)\b|altogether|recorded$", after) and "sales" in earlier:
        return "sales"
    # "A population of 3,000", but not "the agency has 3".
    if not re.search(r"(?:\b(?:of|is|was|at|to|number|totalled)|[(:])$", before):
        return None
    things = [found.lastgroup for found in _THING.finditer(before)]
    return "median_days_on_market" if "median_days_on_market" in things else [None, *things][-1]
