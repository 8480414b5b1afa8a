"""The orders that an operator can give, as they are written on `ari.commands.<name>`."""

from datetime import datetime
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

LARGEST_COMMAND = 256_000
URGENT = 1000

Id = Annotated[int, Meta(gt=0, le=2**63 - 1)]
Words = Annotated[str, Meta(max_length=500)]


class Rejected(Exception):
    """The reason is kept in the log, so it must quote nothing that could identify a person."""

    def __init__(self, reason: str, candidates: list[str] | None = None) -> None:
        super().__init__(reason)
        self.candidates = candidates or []


class Command(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    reason: Words | None = None
    requester: Words | None = None

    def _require_one_of(self, *fields: str) -> None:
        if sum(getattr(self, field) is not None for field in fields) != 1:
            raise ValueError(f"give exactly one of {', '.join(fields)}")


class Override(Command, frozen=True, kw_only=True):
    suburb: Words | None = None
    state: Words | None = None
    postcode: Words | int | None = None
    agency: Id | Words | None = None
    agent: Id | None = None
    priority: Annotated[int, Meta(ge=0, le=10**9)] = URGENT
    expires_at: Annotated[datetime, Meta(tz=True)] | None = None

    def __post_init__(self) -> None:
        self._require_one_of("suburb", "agency", "agent")


class Cancel(Command, frozen=True, kw_only=True):
    override: Id


class Probe(Command, frozen=True, kw_only=True):
    """Spends a few calls to learn what the key can do."""


class WorkFilter(Command, frozen=True, kw_only=True):
    """Chooses the work that matches every field given. `all` says that none is meant to be."""

    keys: list[Words] = []
    kind: Words | None = None
    state: Literal["pending", "retry", "skipped", "failed", "abandoned"] | None = None
    matching: Words | None = None
    all: bool = False

    def __post_init__(self) -> None:
        if not (self.keys or self.kind or self.state or self.matching or self.all):
            raise ValueError("say which work: give keys, kind, state or matching, or else all")


class Retry(WorkFilter, frozen=True, kw_only=True):
    pass


class Skip(WorkFilter, frozen=True, kw_only=True):
    pass


class Pause(Command, frozen=True, kw_only=True):
    budget: Words


class Resume(Command, frozen=True, kw_only=True):
    budget: Words


class PageCommand(Command, frozen=True, kw_only=True):
    agent: Id | None = None
    agency: Id | None = None

    def __post_init__(self) -> None:
        self._require_one_of("agent", "agency")


class Correct(PageCommand, frozen=True, kw_only=True):
    fields: Annotated[dict[str, Any], Meta(min_length=1)]


class Hide(PageCommand, frozen=True, kw_only=True):
    pass


class Unhide(PageCommand, frozen=True, kw_only=True):
    pass


class Erase(Command, frozen=True, kw_only=True):
    agent: Id


OWNERS: dict[type[Command], str] = {
    Override: "discovery",
    Probe: "discovery",
    Cancel: "quota",
    Retry: "quota",
    Skip: "quota",
    Pause: "quota",
    Resume: "quota",
    Correct: "processor",
    Hide: "processor",
    Unhide: "processor",
    Erase: "processor",
}
OWNER_OF_THE_UNKNOWN = "quota"


def name_of(kind: type[Command]) -> str:
    return kind.__name__.lower()


COMMANDS = {name_of(kind): kind for kind in OWNERS}


def owner_of(name: str) -> str:
    return OWNERS[COMMANDS[name]] if name in COMMANDS else OWNER_OF_THE_UNKNOWN


def parse(name: str, body: bytes) -> Command:
    if name not in COMMANDS:
        raise Rejected("There is no such command.", sorted(COMMANDS))
    if len(body) > LARGEST_COMMAND:
        raise Rejected(f"The command is larger than {LARGEST_COMMAND:,} bytes.")
    kind = COMMANDS[name]
    try:
        return msgspec.json.decode(
            body.decode("utf-8-sig").strip() or "{}", type=kind, strict=False
        )
    except msgspec.ValidationError as error:
        fields = ", ".join(kind.__struct_fields__)
        raise Rejected(f"The command is malformed: {error}. Its fields are {fields}.") from None
    except (ValueError, RecursionError) as error:
        raise Rejected(f"The command is not JSON: {error}.") from None
