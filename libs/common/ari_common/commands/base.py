"""What every command has."""

from typing import Annotated

from msgspec import Meta, Struct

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
