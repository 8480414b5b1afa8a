"""Finds names that the facts do not hold: of places, people and organisations."""

import re
from collections.abc import Iterator

from ari_common.content.facts import Facts
from ari_common.directory.places import STATES

_MASK = "\N{OBJECT REPLACEMENT CHARACTER}"
_WORD = re.compile(r"[^\W\d_]+")
_ALWAYS_KNOWN = {"australia", "australian", "i"}
_SENTENCE_START = re.compile(r"(?:^|[.!?:]\s+|\n)[\"'(\u2018\u201c]*$")
# A capital says nothing at the start of a sentence, so a word there must be an ordinary one.
_OPENERS = frozenset(
    re.findall(
        r"\w+",
        """a about according across activity after against agencies agency agent agents all along
        alongside already also although among an and another any anyone apart are around as ask at
        based bear because before being below between beyond both business but buyers by check
        choice choosing clients compare compared comparing consider counts coverage current data
        days despite details do does during each either even every expect few fewer figures first
        for from further given half has having he her here his home homeowners homes how however
        if in information instead investors is it its just keep landlords less like listing
        listings little local look looking many median more most much neither no none nor not
        note nothing now of on once one only or other others our out outside over overall owners
        people please potential price prices properties property prospective published rather
        readers recent record recorded remember rental rentals renters residential results sale
        sales sellers selling several she should since so some someone still such taken team
        tenants that the their there these they this those though three through time to today
        together treat two typical under unlike until use vendors we what when where whether which
        while who with within without work working worth would yet you your
        four five six seven eight nine ten eleven twelve""",
    )
)
_ORDINARY_ENDING = re.compile(r"..(?:ally|ntly|ably|tely|ised|ated|ising|ating|tions?|ness)$")


def masked(text: str, facts: Facts) -> str:
    """The text, with a mark in place of each name that the facts give in full."""
    for name in sorted(_names(facts), key=len, reverse=True):
        text = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", _MASK, text)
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
        if not (opens and (word in _OPENERS or _ORDINARY_ENDING.search(word))):
            yield found[0]


def _names(facts: Facts) -> list[str]:
    single = [facts.get(key) for key in ("name", "agency", "position", "office_suburb", "state")]
    agencies = [agency["name"] for agency in facts.get("busiest_agencies", [])]
    state = STATES.get(facts.get("state") or "")
    return [name for name in (*single, state, *agencies, *facts.get("suburbs", [])) if name]
