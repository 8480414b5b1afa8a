"""Finds names that the facts do not hold: of places, people and organisations."""

import re
from collections.abc import Iterator

from ari_common.model.facts import Facts
from ari_common.model.places import STATES

_MASK = "\N{OBJECT REPLACEMENT CHARACTER}"
_WORD = re.compile(r"[^\W\d_]+")
_ALWAYS_KNOWN = {"australia", "australian", "i"}
_SENTENCE_START = re.compile(r"(?:^|[.!?:]\s+|\n)[\"'(\u2018\u201c]*$")
# A capital says nothing at the start of a sentence. There, a word is taken for a name if it comes
# before what a name would ("Manly sellers", "Dana runs"), unless it is one of the ordinary words.
_FOLLOWS_A_NAME = re.compile(
    r"['\u2019]s\b| (?:[A-Z]|and [A-Z]|(?:sell|buy|own|homeown|rent)ers|vendors|landlords|residents"
    r"|locals|homes|houses|is (?:also|near|close|next)|leads|runs|heads|founded|manages|works)"
)
_ORDINARY = re.compile(
    r"\w+ed|a|about|across|all|although|among|and|any|around|as|at|because|before|between|beyond"
    r"|both|but|by|choosing|comparing|consider|contact|current|despite|either|family|few|fewer|for"
    r"|from|given|he|here|his|home|her|if|in|it|its|like|local|many|more|most|neither|new|no|of|on"
    r"|other|outside|over|potential|property|prospective|she|since|so|some|such|that|the|their"
    r"|there|these|they|this|those|though|to|under|unlike|what|when|whether|while|with|within|yet"
)


def masked(text: str, facts: Facts) -> str:
    """The text, with a mark in place of each name that the facts give in full."""
    for name in sorted(_names(facts), key=len, reverse=True):
        # Not a pattern, which would have to be compiled for each person.
        text, *pieces = text.split(name)
        for piece in pieces:
            is_inside_a_word = text[-1:].isalnum() or piece[:1].isalnum()
            text += (name if is_inside_a_word else _MASK) + piece
    return text


def unknown(text: str, facts: Facts) -> Iterator[str]:
    sources = [*_names(facts), facts.get("bio") or ""]
    known = {word.casefold() for source in sources for word in _WORD.findall(source)}
    known |= {word for word in _WORD.findall(text) if word.islower()} | _ALWAYS_KNOWN
    for found in _WORD.finditer(text):
        word = found[0].casefold()
        if found[0].islower() or word in known:
            continue
        opens = _SENTENCE_START.search(text, 0, found.start())
        if not opens or (
            _FOLLOWS_A_NAME.match(text, found.end()) and not _ORDINARY.fullmatch(word)
        ):
            yield found[0]


def _names(facts: Facts) -> list[str]:
    single = [facts.get(key) for key in ("name", "agency", "position", "office_suburb", "state")]
    agencies = [agency["name"] for agency in facts.get("busiest_agencies", [])]
    state = STATES.get(facts.get("state") or "")
    return [name for name in (*single, state, *agencies, *facts.get("suburbs", [])) if name]
