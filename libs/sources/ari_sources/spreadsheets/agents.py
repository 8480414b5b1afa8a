"""A file with one agent, or one agency, to a row."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from ari_common.errors import AriError
from ari_common.model.events.work import Json
from ari_common.text import prose
from ari_sources.files import Layout, Table, open_table, people, places
from ari_sources.files.reading import Entry, Party, Reading, ReadOptions
from ari_sources.files.values import needed, optional, problem, words
from ari_sources.spreadsheets import headings
from ari_sources.spreadsheets.rows import Values, entries

Fields = Mapping[str, tuple[str, Callable[[str], str]]]
"""For each of the file's fields, the profile's field that it fills and how it is read."""

_NAME_FIELDS = ("name", "first_name", "last_name")
_OF_PEOPLE = re.compile(r"name|agent|person|staff|consultant|mobile", re.IGNORECASE)
_PERSON: Fields = {
    "position": ("job_position", people.position),
    "phone": ("phone", people.phone),
    "mobile": ("mobile", people.phone),
    "email": ("email", people.email),
    "bio": ("profile_text", prose),
    "photo": ("photo_url", people.link),
    "website": ("website_url", people.link),
    "linkedin": ("linkedin_url", people.link),
    "facebook": ("facebook_url", people.link),
    "twitter": ("twitter_url", people.link),
    "video": ("video_url", people.link),
}
_OFFICE: Fields = {
    "office_phone": ("phone", people.phone),
    "office_email": ("email", people.email),
    "office_website": ("website", people.link),
    "logo": ("logo_url", people.link),
    "address": ("street_address", places.street_address),
}
_OFFICE_ALONE: Fields = {
    **_OFFICE,
    "phone": ("phone", people.phone),
    "mobile": ("phone", people.phone),
    "email": ("email", people.email),
    "website": ("website", people.link),
    "bio": ("description", prose),
}


def read_agents(path: Path, options: ReadOptions) -> Reading:
    read = partial(_entry, places.default_state(options.state))
    table = open_table(path, Layout(headings.AGENTS, ["agency"], options.columns), options.encoding)
    if "name" not in options.columns:
        _check_for_unread_names(table)
    return Reading(entries(table, read, prose=("bio", "suburbs")), table.columns, table.unread)


def _check_for_unread_names(table: Table) -> None:
    """Without their names, people would pass for agencies and lend them their own contacts."""
    fields = table.columns
    if fields.keys() & _NAME_FIELDS:
        return
    if fields.keys() & {"position", "mobile"} or any(map(_OF_PEOPLE.search, table.unread)):
        raise AriError(
            f"{table.source} seems to list people, but has no name column. "
            f"{table.header.described} Say which to read with --column name=HEADER, "
            "or use --column name= if every row is an agency."
        )


def _entry(default_state: str | None, line: int, values: Values) -> Entry:
    notes: list[str] = []
    agency: Json = {"name": needed("agency", values["agency"], people.agency_name)}
    person = _person(values)
    cells = _one_phone_each(values, notes)
    agency |= _office(cells, _OFFICE if person else _OFFICE_ALONE, default_state, notes)
    served = None
    if "suburbs" in values:
        state = agency.get("state") or default_state
        served = places.suburbs_served(values["suburbs"], state, notes)
    if person:
        agent = Party(person | _profile(cells, _PERSON, notes), served)
        return Entry(line, Party(agency), (agent,), notes=tuple(notes))
    if values.get("position"):
        raise ValueError("a position, but no name")
    names = [values[field] for field in _NAME_FIELDS if field in values]
    if values.get("mobile") and names and words(names[0]) != words(values["agency"]):
        raise ValueError("a mobile, but no name; an office's own number goes under Office phone")
    unused = (field for field in _PERSON if field not in _OFFICE_ALONE and values.get(field))
    notes += (f"{field} is for a person, and the row names none" for field in unused)
    return Entry(line, Party(agency, served), notes=tuple(notes))


def _one_phone_each(values: Values, notes: list[str]) -> Values:
    cells = {field: text for field, text in values.items() if field not in ("phone", "mobile")}
    if text := values.get("office_phone"):
        cells["office_phone"], *others = _landline_first(text, notes)
        notes += (problem("office phone", other, "is a second number") for other in others)
    return cells | people.one_phone_each(values, notes)


def _landline_first(text: str, notes: list[str]) -> list[str]:
    numbers = people.one_phone_each({"phone": text}, notes)
    return [numbers[kind] for kind in ("phone", "mobile") if kind in numbers]


def _person(values: Values) -> Json:
    """Empty if the row is the agency's own."""
    cells = [values.get(field, "") for field in _NAME_FIELDS]
    if words(cells[0]) == words(values["agency"]) and not any(cells[1:]):
        return {}
    names = people.names(*cells)
    if len(names) > 1:
        raise ValueError(f"name {cells[0] or cells[1]!r} is several people; give each a row")
    return {"first_name": names[0][0], "last_name": names[0][1]} if names else {}


def _office(values: Values, fields: Fields, default_state: str | None, notes: list[str]) -> Json:
    street, suburb = places.split_address(values.get("address", ""), values.get("suburb", ""))
    place = places.place(suburb, values.get("state", ""), values.get("postcode", ""), default_state)
    notes += place.notes
    office = _profile(
        values | {"address": street} if "address" in values else values, fields, notes
    )
    for field in ("suburb", "state", "postcode"):
        if (value := getattr(place, field)) or values.get(field) == "":
            office[field] = value or ""
    return office


def _profile(values: Values, fields: Fields, notes: list[str]) -> Json:
    """A value that cannot be read is absent, so that it clears nothing."""
    profile: Json = {}
    for field, (target, read) in fields.items():
        if field not in values:
            continue
        label = field.replace("_", " ")
        value = values[field] and optional(label, values[field], read, notes)
        if value is None:
            continue
        if not profile.get(target):
            profile[target] = value
        elif value not in ("", profile[target]):
            notes.append(f"{label} is left out, since the agency has another {target}")
    return profile
