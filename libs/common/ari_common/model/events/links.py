"""Which records are about one thing. These events hold ids and fixed phrases, and no values."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from ari_common.model.events import Event, subject_of

# `related` records are two things, of which one says something of the other: a brand and one of its
# offices, or a listing and the sale that ended it.
Relation = Literal["same", "different", "unsure", "related"]

# A kind of judgement in which `first` no longer speaks for its page, because of `second`.
SET_ASIDE = "set aside"


class Judgement(Struct, frozen=True, omit_defaults=True, gc=False):
    """`first` sorts before `second`. With no `relation`, an earlier judgement is withdrawn."""

    first: str
    second: str
    relation: Relation | None = None
    reasons: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()


class RecordsJudged(Event, frozen=True, kw_only=True):
    """The records come from `sources`. An operator's order was `received`, and beats any rule."""

    changes_export = True

    kind: str
    sources: tuple[str, ...]
    judgements: list[Judgement]
    received: datetime | None = None

    @property
    def subject(self) -> str:
        return subject_of("links")


class RecordsCompared(Event, frozen=True, kw_only=True):
    """The rules have judged all that the log said up to the event `through`.

    `basis` names those rules and that log. Under any other, every record is compared again.
    """

    through: int
    basis: str = ""

    @property
    def subject(self) -> str:
        return subject_of("links")
