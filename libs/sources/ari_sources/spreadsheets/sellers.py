"""The agencies and agents that a row of sales names."""

from collections.abc import Mapping
from functools import lru_cache

from ari_common.model.contacts import website_of
from ari_sources.files import people
from ari_sources.files.reading import Party
from ari_sources.files.values import needed, optional, problem, words
from ari_sources.spreadsheets import firms

MAX_AGENTS = 2

_AGENT_CELLS = ("", "_first_name", "_last_name", "_phone", "_mobile", "_email")
_FIELDS_OF_EACH = [[agent + cell for cell in _AGENT_CELLS] for agent in ("agent", "agent_2")]
AGENT_FIELDS = tuple(field for fields in _FIELDS_OF_EACH for field in fields)

Notes = tuple[str, ...]


def sellers(cells: Mapping[str, str]) -> tuple[list[tuple[Party, tuple[Party, ...]]], Notes]:
    """Each agency with its agents, the lead first, and notes on what was left out.

    There is none for a private sale. A ValueError means that the row is no sale, as a total is not.
    """
    agencies, unclear = _agencies(cells.get("agency", ""))
    notes = list(unclear)
    staff: dict[str, list[Party]] = {name: [] for name in agencies}
    for name, agent in _agents(cells, tuple(agencies), notes).items():
        if employer := _employer(name, agent, tuple(agencies)):
            staff[employer].append(agent)
        else:
            cause = "does not say which agency is theirs" if agencies else "names no agency"
            notes.append(problem("agent", name, f"is left out, since the row {cause}"))
    if any(len(agents) > MAX_AGENTS for agents in staff.values()):
        notes.append(f"only the first {MAX_AGENTS} agents are read")
    found = [(agency, tuple(staff[name][:MAX_AGENTS])) for name, agency in agencies.items()]
    return found, tuple(notes)


@lru_cache(maxsize=32_768)
def _agencies(text: str) -> tuple[Mapping[str, Party], Notes]:
    """By name."""
    if not text.strip("?-. ") or people.is_nobody(text):
        return {}, ()
    parts = firms.joint(needed("agency", text, people.agency_name))
    names: dict[str, str] = {}
    for part in parts:
        if not people.is_nobody(part):
            names.setdefault(words(part), needed("agency", part, people.agency_name))
    unclear = filter(firms.is_unclear, names.values())
    notes = tuple(problem("agency", name, "may be two, and is read as one") for name in unclear)
    return {name: Party({"name": name}) for name in names.values()}, notes


def _agents(
    cells: Mapping[str, str], agencies: tuple[str, ...], notes: list[str]
) -> dict[str, Party]:
    """By name, so that one who is named twice counts once."""
    agents: dict[str, Party] = {}
    each = ([cells.get(field, "") for field in fields] for fields in _FIELDS_OF_EACH)
    for own in filter(any, each):
        full, first, last, *_ = own
        named, left_out = _named(*own)
        written = full or f"{first} {last}".strip()
        if written and any(firms.is_the_firm(written, agency) for agency in agencies):
            notes.append(problem("agent", written, "is the agency's name, not a person's"))
            continue
        notes += left_out
        for name, agent in named.items():
            if len(named) > 1 and any(firms.is_the_firm(name, agency) for agency in agencies):
                notes.append(problem("agent", name, "is the agency's name, not a person's"))
            else:
                agents.setdefault(name, agent)
    return agents


def _employer(name: str, agent: Party, agencies: tuple[str, ...]) -> str | None:
    """Of joint agencies, the one that bears the agent's name or hosts their email."""
    if len(agencies) > 1:
        host, _ = website_of(agent.fields)
        named = (each for each in agencies if firms.is_named_for(each, name))
        agencies = tuple({*named, *(each for each in agencies if firms.owns_host(each, host))})
    return agencies[0] if len(agencies) == 1 else None


@lru_cache(maxsize=65_536)
def _named(*cells: str) -> tuple[Mapping[str, Party], Notes]:
    """The people in one agent's cells, by name."""
    full, first, last, phone, mobile, email = cells
    try:
        names = people.names(full, first, last)
    except ValueError as error:
        return {}, (f"agent's {error}",)
    notes: list[str] = []
    phones = people.one_phone_each({"phone": phone, "mobile": mobile}, notes)
    contacts = {
        "phone": optional("agent's phone", phones.get("phone"), people.phone, notes),
        "mobile": optional("agent's mobile", phones.get("mobile"), people.phone, notes),
        "email": optional("agent's email", email, people.email, notes),
    }
    if len(names) != 1 and any(contacts.values()):
        notes.append("a phone or an email is not beside the name of one agent")
        contacts = {}
    agents = {}
    for first, last in names:
        fields = {"first_name": first, "last_name": last, **contacts}
        agents[f"{first} {last}".strip()] = Party({k: v for k, v in fields.items() if v})
    return agents, tuple(notes)
