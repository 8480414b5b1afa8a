"""All that has been said about one agent or agency, and which of it counts.

Each field takes the best value that is not empty. A source's newer statement replaces its older
one whole, so a value that the source no longer gives goes away.
"""

from datetime import date, datetime
from functools import lru_cache
from typing import Literal

from msgspec import Struct, structs

from ari_common.model.events.work import Json
from ari_common.text import slugify

Source = Literal["correction", "agent", "agency", "roster", "research", "search", "seed"]

# Domain gives the other fields on both endpoints.
_ONLY_FROM_AGENT_ENDPOINT = ("job_position", "domain_profile_url")


class Statement(Struct, frozen=True, omit_defaults=True):
    """What one source last said. `order` decides which of its statements is the last."""

    source: Source
    fields: Json
    at: datetime
    event: int
    order: int
    agency: int | None = None


class Entity(Struct, kw_only=True, omit_defaults=True):
    id: int
    statements: dict[str, Statement] = {}
    hidden: bool = False
    hidden_order: int = 0
    slugs: list[str] = []

    def hear(self, slot: str, statement: Statement) -> None:
        known = self.statements.get(slot)
        if known is None or known.order <= statement.order:
            self.statements[slot] = statement

    def ranked(self) -> list[Statement]:
        """The statements that count, best first."""
        corrections = [said for said in self.statements.values() if said.source == "correction"]
        return corrections + self._ranked_sources()

    def merged(self) -> Json:
        return merge(self.ranked())

    def _ranked_sources(self) -> list[Statement]:
        raise NotImplementedError

    def _said(self, *slots: str) -> list[Statement]:
        return [self.statements[slot] for slot in slots if slot in self.statements]


class Agency(Entity, kw_only=True):
    """`roster_token` paid for the last word on whether it is open and who works there."""

    roster: list[int] = []
    roster_token: int = 0
    closed: bool = False
    listings_at: datetime | None = None
    listings_are_bare: bool = False

    def _ranked_sources(self) -> list[Statement]:
        fetched = "agency" in self.statements
        return self._said("agency", "search") if fetched else self._said("seed", "search")


class Stint(Struct, kw_only=True, omit_defaults=True):
    """A time on one agency's roster, from the token that first showed it to the latest."""

    agency: int
    first_token: int
    last_token: int
    first_seen: date
    missed: date | None = None


class Agent(Entity, kw_only=True):
    stints: list[Stint] = []
    erased: bool = False

    @property
    def current_stint(self) -> Stint | None:
        if len(self.stints) == 1:
            return None if self.stints[0].missed else self.stints[0]
        ongoing = [stint for stint in self.stints if self.end_of(stint) is None]
        return max(ongoing, key=lambda s: (not self._is_guest(s), s.first_token), default=None)

    def end_of(self, stint: Stint) -> date | None:
        """When the roster dropped them or another took them on, whichever we saw first.

        So a move shows at once, whichever of the two rosters is fetched first.
        """
        moves = [
            later.first_seen
            for later in self.stints
            if later.first_token > stint.last_token and not self._is_guest(later)
        ]
        return min(filter(None, [stint.missed, *moves]), default=None)

    def has_returned_to(self, stint: Stint) -> bool:
        """Asked when its roster shows them again: had they moved away meanwhile?"""
        return self.end_of(stint) is not None and not self._is_guest(stint)

    def _is_guest(self, stint: Stint) -> bool:
        """On this roster, though the entry itself names another agency."""
        entry = self.statements.get(roster_slot(stint.agency))
        return entry is not None and entry.agency not in (None, stint.agency)

    def _ranked_sources(self) -> list[Statement]:
        if not self.stints:
            return self._said("agent", "research", "seed")
        stint = self.current_stint or self.stints[-1]
        roster = self._said(roster_slot(stint.agency))
        direct = [said for said in self._said("agent") if said.agency in (None, stint.agency)]
        if direct and roster and direct[0].order < roster[0].order:
            own = {k: v for k, v in direct[0].fields.items() if k in _ONLY_FROM_AGENT_ENDPOINT}
            direct = [structs.replace(direct[0], fields=own)]
        return direct + roster + self._said("research")


def merge(ranked: list[Statement]) -> Json:
    fields: Json = {}
    for statement in reversed(ranked):
        fields |= statement.fields
    # Only a correction can be an empty string, which blanks the field.
    return {name: value for name, value in fields.items() if value != ""}


def roster_slot(agency: int) -> str:
    return f"roster {agency}"


def name_in(fields: Json) -> str | None:
    """Of an agency, or of an agent."""
    return " ".join(filter(None, map(fields.get, ("name", "first_name", "last_name")))) or None


@lru_cache(maxsize=4096)
def slug_of(name: str, id: int) -> str:
    """The id keeps namesakes apart. Other scripts are spelt in Latin letters where they can be."""
    apostrophes = [("'", ""), ("\N{RIGHT SINGLE QUOTATION MARK}", "")]
    words = slugify(name, max_length=80, word_boundary=True, replacements=apostrophes)
    return f"{words}-{id}" if words else str(id)
