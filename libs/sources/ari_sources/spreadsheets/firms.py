"""What an agency's name says: whether it is two firms, and whether a person founded it."""

import re
from functools import lru_cache

from ari_common.model.brands import INDEPENDENT_TIER, brand_of
from ari_common.model.names import agency_words, telling_words, trading_name
from ari_sources.files import people

# Chains with no tier. Many sound like a person, who does not make each branch's sales.
_CHAINS = dict.fromkeys(
    (
        *("Biggin & Scott", "Brad Teal", "Buxton", "Di Jones", "Fletchers", "Gary Peer"),
        *("Greg Hocking", "Hocking Stuart", "Hodges", "Jas Stephens", "Kay & Burton"),
        *("Nelson Alexander", "Noel Jones", "Peter Blackshaw", "Philip Webb", "RE/MAX"),
        *("RT Edgar", "Stockdale & Leggo", "Woodards"),
    ),
    INDEPENDENT_TIER,
)
_WITH = re.compile(
    r"[ ,(-]+(?:(?:in )?conj(?:unction|\.)? (?:with|w/)|in conjunction|jointly with|i/?c/?w) ",
    re.IGNORECASE,
)
# The first of these are within one name: RE/MAX, P/L, T/A, A/C and 24/7.
_SLASH = re.compile(r"\bre ?/ ?max|\b[a-z]/(?:[a-z]|as)\b|\d/\d|(?P<between> ?/ ?)", re.IGNORECASE)
_TRADE = re.compile(
    r"(real ?estate|realty|realtors|property|properties|estates?|agents|agency|group|partners|homes"
    r"|residential|associates|co|team)$"
)
_BRANCH = re.compile(r" [-\u2013] .*")
_OF_FIRMS = re.compile(
    r"\b((north|south|east|west)(ern|side)?|inner|upper|lower|central|city|metro|urban|country"
    r"|capital|mount|mt|port|st|glen|bay(side)?|beach(es)?|coast(al)?|cove|creek|harbour|heads"
    r"|heights|hills?|island|junction|lakes?|ocean|park|point|river|shore|springs|valley|view|waters"
    r"|australian?|national|sydney|melbourne|brisbane|perth|adelaide|canberra|hobart|darwin"
    r"|first|one|new|next|my|your|our|all|best|top|prime|premier|premium|elite|prestige|smart"
    r"|choice|direct|local|global|united|royal|gold(en)?|silver|blue|red|big|star|key|door|rates"
    r"|house|homes?|living|move|real|estate|pro|plus|the|no)\b"
)


def joint(text: str) -> list[str]:
    """The firms that the text names, the lead first."""
    return [name for part in _WITH.split(text) for name in _at_slashes(_closed(part)) if name]


def is_unclear(name: str) -> bool:
    """Whether a name that `joint` left whole may be two all the same."""
    return any(match["between"] == " / " for match in _SLASH.finditer(name))


@lru_cache(maxsize=65_536)
def is_the_firm(written: str, agency: str) -> bool:
    """Whether what is written as an agent's name is the agency's, and not its founder's."""
    name, firm = agency_words(written), agency_words(trading_name(agency))
    if name == firm or re.search("[/;|]", written):  # Each of a list is asked about in turn.
        return name == firm
    if name[: len(firm)] == firm:
        return len(firm) > 1
    if firm[: len(name)] == name:
        return not _is_founder(written, agency)
    chain = _chain(agency)
    return chain is not None and chain == _chain(written) and _begins(written, chain)


def is_named_for(agency: str, person: str) -> bool:
    name = agency_words(person)
    return len(name) > 1 and f" {' '.join(name)} " in f" {' '.join(agency_words(agency))} "


def owns_host(agency: str, host: str) -> bool:
    """As Ray White Bondi does raywhite.com, and Gum Realty does gumrealty.com.au."""
    stem = "".join(agency_words(_chain(agency) or agency)[:2])
    return bool(stem) and host.replace("-", "").startswith(stem)


def _closed(part: str) -> str:
    """Without the end of the bracket in "Gum Realty (in conjunction with Elm Homes)"."""
    return part if "(" in part else part.removesuffix(")")


def _at_slashes(text: str) -> list[str]:
    for slash in _SLASH.finditer(text):
        if slash["between"]:
            left, rest = text[: slash.start()], _at_slashes(text[slash.end() :])
            if _are_two(left, rest[0], is_spaced=" " in slash[0]):
                return [left, *rest]
    return [text]


def _are_two(left: str, right: str, *, is_spaced: bool) -> bool:
    """A slash may also join the suburbs of one office, as in "Ray White Bondi/Coogee"."""
    if people.is_nobody(left) or people.is_nobody(right):
        return True
    if not telling_words(left) or not telling_words(right):
        return False
    if _chain(right) or (_is_firm(right) and (is_spaced or _is_firm(left))):
        return True
    if _ends_in_trade(left):
        return is_spaced
    return " " not in left + right


def _is_firm(name: str) -> bool:
    return bool(_chain(name) or any(map(_TRADE.fullmatch, agency_words(name))))


def _ends_in_trade(name: str) -> bool:
    return not _chain(name) and any(map(_TRADE.fullmatch, agency_words(name)[-1:]))


def _is_founder(written: str, agency: str) -> bool:
    """The firm is that name and words of the trade, with no branch but after a dash."""
    name = agency_words(written)
    rest = agency_words(_BRANCH.sub("", trading_name(agency)))[len(name) :]
    is_personal = 2 <= len(name) <= 3 and not re.search(r"\d|[&+]| and ", written.lower())
    is_personal = is_personal and not _OF_FIRMS.search(" ".join(name))
    is_chain = (chain := _chain(written)) is not None and _begins(written, chain)
    return is_personal and not is_chain and bool(rest) and all(map(_TRADE.fullmatch, rest))


def _begins(name: str, chain: str) -> bool:
    """As "McGrath Bondi" does. "McGrath, Pat" and "Pat McGrath" are a person."""
    return "," not in name and "".join(agency_words(name)).startswith("".join(agency_words(chain)))


@lru_cache(maxsize=32_768)
def _chain(name: str) -> str | None:
    return brand_of(name, _CHAINS)
