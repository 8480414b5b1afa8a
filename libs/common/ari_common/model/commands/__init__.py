"""What every command has, and how one is read from `ari.commands.<name>`."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, structs

from ari_common import text
from ari_common.model import ids
from ari_common.model.events import Event
from ari_common.model.events.answers import CommandExplained

LARGEST_COMMAND = 256_000
# Well inside what Python and Postgres can both hold, in any zone.
_YEARS = range(1900, 9000)
_FREE_TEXT = ("reason", "requester", "text")

Number = Annotated[int, Meta(gt=0, le=2**63 - 1)]
Id = Number | Annotated[str, Meta(pattern=rf"^({ids.PATTERN})\Z")]
Words = Annotated[str, Meta(max_length=500)]


class Rejected(Exception):
    """The reason is kept in the log, so it must quote nothing that could identify a person."""

    def __init__(self, reason: str, candidates: list[str] | None = None) -> None:
        super().__init__(reason)
        self.candidates = candidates or []


class Command(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    reason: Words | None = None
    requester: Words | None = None

    def explanation(self, at: datetime, received: datetime) -> list[Event]:
        """The operator's own words, if there are any."""
        words = {"reason": self.reason, "requester": self.requester}
        given = {name: text.reason(said) for name, said in words.items() if said}
        return [self._explained(at=at, received=received, **given)] if given else []

    def _explained(self, **fields: Any) -> Event:
        return CommandExplained(**fields)

    def _require_one_of(self, *fields: str) -> None:
        if sum(getattr(self, field) is not None for field in fields) != 1:
            raise ValueError(f"give exactly one of {', '.join(fields)}")


def name_of(kind: type[Command]) -> str:
    return kind.__name__.lower()


def parse(kinds: Mapping[str, type[Command]], name: str, body: bytes) -> Command:
    if name not in kinds:
        raise Rejected("There is no such command.", sorted(kinds))
    if len(body) > LARGEST_COMMAND:
        raise Rejected(f"The command is larger than {LARGEST_COMMAND:,} bytes.")
    command = _decoded(kinds[name], body)
    fields = structs.asdict(command)
    for field, value in fields.items():
        _require_storable(field, value)
    # Postgres takes no zone that is 16 hours or more from UTC.
    times = {name: at.astimezone(UTC) for name, at in fields.items() if isinstance(at, datetime)}
    return structs.replace(command, **times)


def _require_storable(field: str, value: object) -> None:
    """Free text is cleaned where it is used. Names and times go to Postgres as they are."""
    match value:
        case str() if "\0" in value and field not in _FREE_TEXT:
            raise Rejected(f"The command is malformed: {field} has a NUL character.")
        case datetime() if value.year not in _YEARS:
            years = f"{_YEARS[0]} to {_YEARS[-1]}"
            raise Rejected(f"The command is malformed: {field} is outside the years {years}.")
        case list() | tuple():
            for item in value:
                _require_storable(field, item)


def _decoded(kind: type[Command], body: bytes) -> Command:
    try:
        return msgspec.json.decode(
            body.decode("utf-8-sig").strip() or "{}", type=kind, strict=False
        )
    except msgspec.ValidationError as error:
        fields = ", ".join(kind.__struct_fields__)
        raise Rejected(f"The command is malformed: {error}. Its fields are {fields}.") from None
    except (ValueError, RecursionError) as error:
        raise Rejected(f"The command is not JSON: {error}.") from None
