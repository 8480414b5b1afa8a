"""Reads a file of curated agencies and agents. docs/reference/directory.md gives the format."""

import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from ari_common.errors import AriError
from ari_common.model.entities import name_in
from ari_common.model.events.work import Json
from ari_common.model.fields import BadField, Profile, cleaned, field_names
from ari_common.model.ids import domain_number
from ari_common.model.places import Suburb
from ari_common.model.profiles import AgencyProfile, AgentProfile
from ari_common.model.sources import SEED
from ari_sources.files.reading import Entry, FileReader, Party, Reading, ReadOptions

LARGEST_FILE = 100_000_000


class SeedFile(Struct, forbid_unknown_fields=True):
    agencies: list[Json] = []
    agents: list[Json] = []


def read(path: Path, _: ReadOptions) -> Reading:
    """All or nothing: the first problem stops it."""
    file, where = _decoded(path), ""
    agencies: dict[str, Party] = {}
    agents: dict[str, Entry] = {}
    try:
        for number, entry in enumerate(file.agencies, 1):
            where = f"agency {number}"
            team, id = _objects(entry.pop("agents", None), "agents"), _new_id(entry, agencies)
            served = tuple(map(_suburb, _objects(entry.pop("suburbs", None), "suburbs")))
            agencies[id] = Party(_fields(AgencyProfile, entry), served, id)
            for position, agent in enumerate(team, 1):
                where = f"agent {position} of agency {number}"
                _add_agent(agent | {"agency_id": id}, agencies, agents)
        for number, entry in enumerate(file.agents, 1):
            where = f"agent {number}"
            _add_agent(entry, agencies, agents)
    except BadField as problem:
        raise AriError(f"{path}, {where}: {problem}. Nothing was loaded.") from None
    return Reading(iter([*(Entry(0, agency) for agency in agencies.values()), *agents.values()]))


READER = FileReader(
    summary="Curated agencies and agents.", read=read, lists=("agency", "agent"), source=SEED
)


def _decoded(path: Path) -> SeedFile:
    if path.stat().st_size > LARGEST_FILE:
        raise AriError(f"{path} is larger than {LARGEST_FILE:,} bytes. Split it.")
    try:
        file = msgspec.convert(json.loads(path.read_text(encoding="utf-8-sig")), SeedFile)
    except UnicodeDecodeError:
        raise AriError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise AriError(f'{path} is not of the form {{"agencies": [...]}}: {error}.') from None
    if not file.agencies:
        raise AriError(f"{path} lists no agencies.")
    return file


def _add_agent(entry: Json, agencies: dict[str, Party], agents: dict[str, Entry]) -> None:
    id = _new_id(entry, agents)
    if (agency := agencies.get(str(domain_number(entry.pop("agency_id", None))))) is None:
        raise BadField("agency_id must be the id of an agency in this file")
    agents[id] = Entry(0, agency, (Party(_fields(AgentProfile, entry), id=id),))


def _new_id(entry: Json, taken: Collection[str]) -> str:
    if (id := domain_number(entry.pop("id", None))) is None:
        raise BadField(
            "id must be Domain's number for it, in plain digits, so that a harvest can supersede it"
        )
    if str(id) in taken:
        raise BadField(f"the id {id} is used twice")
    return str(id)


def _fields(kind: type[Profile], entry: Json) -> Json:
    """A seed replaces the one before it whole, so every field that it lacks is blank."""
    given = {name: value for name, value in cleaned(kind, entry).items() if value is not None}
    if not name_in(given):
        raise BadField("it has no name")
    return dict.fromkeys(field_names(kind), "") | given


def _suburb(entry: Json) -> Suburb:
    place = cleaned(AgencyProfile, entry)
    if not (place.get("name") and place.get("state")):
        raise BadField("each of its suburbs needs a name and a state")
    return Suburb(place["name"], place["state"], place.get("postcode") or None)


def _objects(value: Any, name: str) -> list[Json]:
    try:
        return msgspec.convert(value or [], list[Json])
    except msgspec.ValidationError:
        raise BadField(f"{name} must be a list of objects") from None
