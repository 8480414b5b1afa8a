"""Reads a file of curated agencies and agents. docs/directory.md gives the format."""

import json
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from ari_common.errors import AriError
from ari_common.model.entities import name_in
from ari_common.model.events import Event
from ari_common.model.events.directory import AgencySeeded, AgentSeeded, SuburbsListed
from ari_common.model.events.work import Json
from ari_common.model.places import Gazetteer, Suburb
from ari_common.model.profiles import AgencyProfile, AgentProfile
from ari_processor.fields import BadField, Profile, cleaned
from ari_sources.domain.fields import as_id

LARGEST_FILE = 100_000_000
_SUBURBS_PER_EVENT = 500


class SeedFile(Struct, forbid_unknown_fields=True):
    agencies: list[Json] = []
    agents: list[Json] = []


class Seeds(Struct):
    suburbs: dict[str, Suburb] = {}
    agencies: dict[int, AgencySeeded] = {}
    agents: dict[int, AgentSeeded] = {}

    def events(self, now: datetime) -> Iterator[Event]:
        suburbs = list(self.suburbs.values())
        for start in range(0, len(suburbs), _SUBURBS_PER_EVENT):
            part = suburbs[start : start + _SUBURBS_PER_EVENT]
            yield SuburbsListed(at=now, origin="seed", suburbs=part)
        yield from self.agencies.values()
        yield from self.agents.values()


def read_seeds(path: Path, now: datetime, known: Iterable[Suburb] = ()) -> Seeds:
    """All or nothing: the first problem stops it, before anything is stored."""
    file, seeds = _decoded(path), Seeds()
    gazetteer = Gazetteer(known)
    where = ""
    try:
        for number, entry in enumerate(file.agencies, 1):
            where = f"agency {number}"
            agents = _objects(entry.pop("agents", None), "agents")
            agency = _add_agency(seeds, entry, now, gazetteer)
            for position, agent in enumerate(agents, 1):
                where = f"agent {position} of agency {number}"
                _add_agent(seeds, agent | {"agency_id": agency}, now)
        for number, entry in enumerate(file.agents, 1):
            where = f"agent {number}"
            _add_agent(seeds, entry, now)
    except BadField as problem:
        raise AriError(f"{path}, {where}: {problem}. Nothing was loaded.") from None
    return seeds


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


def _add_agency(seeds: Seeds, entry: Json, now: datetime, gazetteer: Gazetteer) -> int:
    id = _new_id(entry, seeds.agencies)
    served = _objects(entry.pop("suburbs", None), "suburbs")
    profile = _profile(AgencyProfile, entry)
    places = [_suburb(place) for place in served]
    if profile.suburb and profile.state:
        places.append(Suburb(profile.suburb, profile.state, profile.postcode))
    suburbs = {suburb.id: suburb for suburb in map(gazetteer.as_known, places)}
    seeds.suburbs |= suburbs
    seeds.agencies[id] = AgencySeeded(at=now, agency=id, profile=profile, suburbs=list(suburbs))
    return id


def _add_agent(seeds: Seeds, entry: Json, now: datetime) -> None:
    id, agency = _new_id(entry, seeds.agents), as_id(entry.pop("agency_id", None))
    if agency is None or agency not in seeds.agencies:
        raise BadField("agency_id must be the id of an agency in this file")
    profile = _profile(AgentProfile, entry)
    seeds.agents[id] = AgentSeeded(at=now, agent=id, agency=agency, profile=profile)


def _new_id(entry: Json, taken: dict[int, Any]) -> int:
    id = as_id(entry.pop("id", None))
    if id is None:
        raise BadField(
            "id must be Domain's number for it, in plain digits, so that a harvest can supersede it"
        )
    if id in taken:
        raise BadField(f"the id {id} is used twice")
    return id


def _profile(kind: type[Profile], entry: Json) -> Profile:
    fields = {name: value for name, value in cleaned(kind, entry).items() if value != ""}
    if not name_in(fields):
        raise BadField("it has no name")
    return kind(**fields)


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
