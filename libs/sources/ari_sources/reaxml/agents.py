"""The people that one message puts in a listing's positions."""

from xml.etree.ElementTree import Element, SubElement

from ari_common.model.events.work import Json
from ari_sources.files import people
from ari_sources.files.reading import AGENT_POSITIONS, Party
from ari_sources.reaxml.elements import as_written, field, first, hides, text_of, word
from ari_sources.reaxml.memo import Memo

_POSITIONS = tuple(map(str, AGENT_POSITIONS))
_PHONES = {"": "phone", "bh": "phone", "mobile": "mobile"}  # AH may be a home number.
_CONTACTS = (
    ("email", "email", people.email),
    ("twitter_url", "twitterURL", people.link),
    ("facebook_url", "facebookURL", people.link),
    ("linkedin_url", "linkedInURL", people.link),
)


_Written = tuple[tuple[str, str | None, str | None], ...]
"""The tag, text and type of each part of a <listingAgent>."""


class _Nameless(Exception):
    """Contact details with no name and no id, which may be anyone's."""


def listing_agents(listing: Element, office: str, notes: list[str]) -> dict[int, Party | None]:
    agents: dict[int, Party | None] = {}
    for order, element in enumerate(listing.findall("listingAgent"), 1):
        position = word(element, "id") or str(order)
        if position not in _POSITIONS or int(position) in agents:
            notes.append("an agent is left out, whose position is taken or is not 1 to 4")
            continue
        written = tuple([(part.tag, part.text, part.get("type")) for part in element])
        try:
            agent, noted = _AGENTS[office, hides(element, "displayAgentProfile"), written]
            agents[int(position)] = agent
            notes += noted
        except _Nameless:
            notes.append(f"agent {position} is unchanged, since the message gives no name or id")
        except ValueError as error:  # Whoever held the position before holds it no longer.
            notes.append(f"agent {position} is left out: {error}")
            agents[int(position)] = None
    return _without_repeats(agents)


def _noted_agent(key: tuple[str, bool | None, _Written]) -> tuple[Party | None, list[str]]:
    """The element is made again from the key, so nothing outside the key can shape the result."""
    office, is_private, written = key
    element = Element("listingAgent")
    for tag, text, type in written:
        SubElement(element, tag, type=type or "").text = text
    notes: list[str] = []
    return _agent(element, office, is_private, notes), notes


def _agent(
    element: Element, office: str, is_private: bool | None, notes: list[str]
) -> Party | None:
    if text_of(element.find("agentID")).upper() not in ("", office):
        raise ValueError("they work for a partner agency")
    name, id = text_of(first(element, "name")), text_of(first(element, "uniqueListingAgentID"))
    key = f"{office}/{id}" if id else None
    if key and not name:
        return Party(
            {} if is_private else _contacts(element, notes), key=key, is_private=is_private
        )
    if element.find("name") is None and any(map(text_of, element)) and not is_private:
        raise _Nameless
    names = people.names(name, "", "")
    if len(names) > 1:
        raise ValueError("the name is several people")
    if not names:
        return None
    fields = {"first_name": names[0][0], "last_name": names[0][1]}
    fields |= {} if is_private else _contacts(element, notes)
    return Party(fields, key=key, is_private=bool(is_private))


def _contacts(agent: Element, notes: list[str]) -> Json:
    fields: Json = {}
    for telephone in agent.findall("telephone"):
        name = _PHONES.get(word(telephone, "type"))
        if name and not fields.get(name):
            fields |= field(name, as_written(telephone), people.phone, notes)
    for name, tag, read in _CONTACTS:
        fields |= field(name, as_written(first(agent, tag)), read, notes)
    return {name: value or "" for name, value in fields.items()}


def _without_repeats(agents: dict[int, Party | None]) -> dict[int, Party | None]:
    """Some CRMs fill all four positions with the same one or two people."""
    kept: dict[int, Party | None] = {}
    for position, agent in sorted(agents.items()):
        kept[position] = None if agent in kept.values() else agent
    return kept


_AGENTS = Memo(_noted_agent)
