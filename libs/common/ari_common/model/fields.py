"""Checks the field values that an operator gives, in a correction or a seed file."""

import re
from typing import Any, TypeVar

import msgspec

from ari_common import text
from ari_common.model.events.work import Json
from ari_common.model.ids import is_id
from ari_common.model.places import state_code
from ari_common.model.profiles import OPT_OUT_FIELDS, AgencyProfile, AgentProfile

Profile = TypeVar("Profile", AgentProfile, AgencyProfile)

_PROSE = ("profile_text", "description")


class BadField(ValueError):
    """Names the field and never its value, which may be personal."""


def field_names(kind: type[Profile]) -> list[str]:
    return [name for name in kind.__struct_fields__ if name not in OPT_OUT_FIELDS]


def cleaned(kind: type[Profile], given: Json) -> Json:
    """None and the empty string pass through, since they mean something in a correction."""
    types = {field.name: field.type for field in msgspec.structs.fields(kind)}
    if unknown := sorted(given.keys() - field_names(kind)):
        raise BadField(f"there is no field called {text.one_line(unknown[0], 40)}")
    return {name: _cleaned(name, value, types[name]) for name, value in given.items()}


def _cleaned(name: str, value: Any, wanted: Any) -> Any:
    if value is None or (isinstance(value, str) and not value.strip()):
        return value and ""
    if name == "principal_id" and type(value) is int:
        value = str(value)
    if name == "postcode" and isinstance(value, int | str):
        value = str(value).strip().zfill(4)
    try:
        value = msgspec.convert(value, wanted, strict=False)
    except msgspec.ValidationError as error:
        raise BadField(f"{name}: {error}") from None
    if isinstance(value, str):
        return _cleaned_text(name, value)
    if not abs(value) < 2**63:
        raise BadField(f"{name} is out of range")
    return value


def _cleaned_text(name: str, value: str) -> str:
    if name in _PROSE:
        return text.prose(value)
    if name.endswith("_url") or name == "website":
        if url := text.web_url(value):
            return url
        raise BadField(f"{name} must be an http or https address")
    if name == "email" and not re.fullmatch(r"\s*[^@\s]+@[^@\s]+\s*", value):
        raise BadField("email must be one address")
    if name == "principal_id" and not is_id(value.strip()):
        raise BadField("principal_id must be an agent's id")
    if name == "state":
        if code := state_code(value):
            return code
        raise BadField("state must be an Australian state or territory")
    return text.one_line(value)
