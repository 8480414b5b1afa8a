"""Invents agencies and their agents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from ari_sandbox.domain import words
from ari_sandbox.domain.geography import state_of
from ari_sandbox.domain.model import Agent, Place

IMAGES = "https://images.example.com/img"

Name = tuple[str, str]


@dataclass(frozen=True)
class Office:
    """An agency as it was founded. Its agents follow from this, whatever is edited later."""

    id: int
    place: Place
    host: str
    principal: Name
    agent_ids: Sequence[int]


def agency_names(dice: Random, place: Place) -> Iterator[str]:
    """Names without end, no two alike."""
    brands = dice.sample(words.BRANDS, len(words.BRANDS))
    taken: set[str] = set()
    while True:
        if brands and dice.random() < 0.4:
            name = f"{brands.pop()} {place.name}"
        else:
            name = f"{dice.choice(words.EMBLEMS)} {dice.choice(words.TRADES)}"
        if name in taken:
            name = f"{name} {len(taken)}"
        taken.add(name)
        yield name


def person_name(dice: Random) -> Name:
    return dice.choice(words.FIRST_NAMES), dice.choice(words.LAST_NAMES)


def landline(dice: Random, place: Place) -> str:
    prefix = dice.choice(words.LANDLINE_PREFIXES)
    return f"({state_of(place).area_code}) {prefix} {dice.randrange(10_000):04}"


def street(dice: Random) -> str:
    return f"{dice.choice(words.EMBLEMS)} {dice.choice(words.STREET_TYPES)}"


def sometimes(dice: Random, rate: float, value: str) -> str | None:
    return value if dice.random() < rate else None


def agency_description(dice: Random, name: str, place: Place) -> str:
    return _prose(dice, words.AGENCY_OPENINGS, words.AGENCY_ENDINGS, name, place)


def roster(dice: Random, office: Office) -> list[Agent]:
    agents = [
        _agent(dice, office, agent_id, name)
        for agent_id, name in zip(office.agent_ids, _staff_names(dice, office), strict=False)
    ]
    for agent in agents:
        if (agent.first_name, agent.last_name) == office.principal:
            agent.job_position, agent.sells, agent.rents = "Principal", True, False
        else:
            _misspell(dice, agent)
    return agents


def _staff_names(dice: Random, office: Office) -> Iterator[Name]:
    taken = {office.principal}
    if dice.random() < 0.95:
        yield office.principal
    while True:
        if (name := person_name(dice)) not in taken:
            taken.add(name)
            yield name


def _agent(dice: Random, office: Office, agent_id: int, name: Name) -> Agent:
    first, last = name
    handle = f"{words.slug(first)}.{words.slug(last)}"
    position = dice.choice(words.POSITIONS)
    rents = position in ("Property Manager", "Leasing Consultant")
    bio = _prose(dice, words.BIO_OPENINGS, words.BIO_ENDINGS, first, office.place)
    return Agent(
        id=agent_id,
        agency_id=office.id,
        first_name=first,
        last_name=last,
        job_position=position,
        email=sometimes(dice, 0.97, f"{handle}@{office.host}"),
        secondary_email=sometimes(dice, 0.05, f"{handle}.{agent_id}@example.net"),
        phone=sometimes(dice, 0.8, landline(dice, office.place)),
        mobile=sometimes(dice, 0.92, dice.choice(words.MOBILES)),
        photo=sometimes(dice, 0.92, f"{IMAGES}/{office.id}/contact_{agent_id}.jpeg"),
        bio=sometimes(dice, 0.85, bio),
        facebook=sometimes(dice, 0.3, f"https://facebook.example.com/{agent_id}"),
        twitter=sometimes(dice, 0.1, f"https://twitter.example.com/{agent_id}"),
        linkedin=sometimes(dice, 0.4, f"https://linkedin.example.com/in/{agent_id}"),
        website=sometimes(dice, 0.1, f"https://{office.host}/team/{agent_id}"),
        video=sometimes(dice, 0.05, f"https://video.example.com/{agent_id}"),
        sells=not rents,
        rents=rents,
        has_profile_page=dice.random() < 0.95,
        hides_sold=dice.random() < 0.02,
    )


def _misspell(dice: Random, agent: Agent) -> None:
    """Now and then, write a name the way people type them into Domain."""
    roll = dice.random()
    if roll < 0.02:
        agent.first_name += " "
    elif roll < 0.04:
        agent.first_name += f" ({dice.choice(words.SECOND_NAMES)})"
    elif roll < 0.05:
        agent.first_name, agent.last_name = dice.choice(words.OTHER_SCRIPTS)
        agent.bio = None


def _prose(
    dice: Random, openings: Sequence[str], endings: Sequence[str], name: str, place: Place
) -> str:
    opening = dice.choice(openings).format(name=name, suburb=place.name, years=dice.randint(2, 30))
    ending = dice.choice(endings)
    roll = dice.random()
    if roll < 0.1:
        return f"<p><b>{opening}</b></p>\r\n<p>{ending.replace('&', '&amp;')}<br /></p>"
    return opening + ("\r\n\r\n" if roll < 0.2 else " ") + ending
