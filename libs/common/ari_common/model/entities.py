"""All that has been said about one agent or agency, and which of it counts.

Each field takes the best value that is not empty. A source's newer statement replaces its older
one whole, so a value that the source no longer gives goes away.
"""

from datetime import date, datetime
from functools import lru_cache

from msgspec import Struct, structs

from ari_common.model.events.imports import History
from ari_common.model.events.work import Json
from ari_common.model.sources import CORRECTION
from ari_common.text import slugify

# Domain gives the other fields on both endpoints.
_ONLY_FROM_AGENT_ENDPOINT = ("job_position", "domain_profile_url")

# The slots of what a file lists, and of what it only mentions.
LISTED, MENTIONED = "listed", "mentioned"


class Statement(Struct, frozen=True, omit_defaults=True):
    """What one source last said. `order` decides which of its statements is the last.

    A file has said the same ever since the event `unchanged_since`.
    """

    source: str
    fields: Json
    at: datetime
    event: int
    order: int
    endpoint: str | None = None
    agency: str | None = None
    office: str | None = None
    suburbs: list[str] = []
    is_retired: bool = False
    key: str | None = None
    as_of: datetime | None = None
    history: History = {}
    unchanged_since: int = 0


class Entity(Struct, kw_only=True, omit_defaults=True):
    """A statement replaces the one in its slot, such as "search" or "correction phone".

    `since` is the event that first gave it a page, or else its tombstone. A file has listed it
    without a break from `listed_from`. `blanked` has every value that a blanked field has had.
    """

    id: str
    statements: dict[str, Statement] = {}
    hidden: bool = False
    hidden_order: int = 0
    slugs: list[str] = []
    since: int = 0
    listed_from: datetime | None = None
    blanked: dict[str, list[str]] = {}

    @property
    def imported(self) -> Statement | None:
        """The best of what files have said, which decides whether the record is retired."""
        return self.statements.get(LISTED) or self.statements.get(MENTIONED)

    def add(self, slot: str, statement: Statement) -> None:
        known = self.statements.get(slot)
        if known is None or known.order <= statement.order:
            self.statements[slot] = statement

    def corrections(self) -> dict[str, Statement]:
        """The last order about each field. One that withdrew a correction has no `fields`."""
        return {
            slot.removeprefix(correction_slot("")): said
            for slot, said in self.statements.items()
            if said.source == CORRECTION
        }

    def ranked(self) -> list[Statement]:
        """The statements that count, best first."""
        return [*self.corrections().values(), *self._ranked_sources()]

    def merged(self) -> Json:
        return merge(self.ranked())

    def _ranked_sources(self) -> list[Statement]:
        raise NotImplementedError

    def _said(self, *slots: str) -> list[Statement]:
        return [self.statements[slot] for slot in slots if slot in self.statements]

    def _from_files(self) -> list[Statement]:
        return [
            said
            for said in self._said(LISTED, MENTIONED)
            if said is self.imported or not said.is_retired
        ]


class Agency(Entity, kw_only=True):
    """`roster_token` paid for the last word on whether it is open and who works there.

    With `has_unnamed_sales`, an agent whom no sale names may still have made some.
    """

    roster: list[str] = []
    roster_token: int = 0
    closed: bool = False
    account_type: str | None = None
    listings_at: datetime | None = None
    listings_are_bare: bool = False
    has_unnamed_sales: bool = False
    has_feed: bool = False

    def _ranked_sources(self) -> list[Statement]:
        return (self._said("agency") or self._from_files()) + self._said("search")


class Stint(Struct, kw_only=True, omit_defaults=True):
    """A time on one agency's roster, from the token that first showed it to the latest.

    It `is_new` if that roster had been seen without them before, which suggests a move.
    """

    agency: str
    first_token: int
    last_token: int
    first_seen: date
    missed: date | None = None
    is_new: bool = False


class Agent(Entity, kw_only=True):
    """Once `erased`, only what the tombstone says is left."""

    stints: list[Stint] = []
    erased: bool = False
    fingerprints: list[str] = []
    last_agency: str | None = None
    erased_with: list[str] = []
    erased_at: datetime | None = None
    erasure_reason: str | None = None
    spared: list[str] | None = None
    suspected: list[str] = []
    follows: str | None = None

    @property
    def current_stint(self) -> Stint | None:
        """Of several, the one that began last. A refresh moves no beginning, so it is stable."""
        if len(self.stints) == 1:
            return None if self.stints[0].missed else self.stints[0]
        return max(self.ongoing, key=lambda s: (not self._is_guest(s), s.first_token), default=None)

    @property
    def ongoing(self) -> list[Stint]:
        return [stint for stint in self.stints if self.end_of(stint) is None]

    def end_of(self, stint: Stint) -> date | None:
        """When the roster dropped them or another took them on, whichever we saw first.

        So a move shows at once, whichever of the two rosters is fetched first.
        """
        moves = [
            later.first_seen
            for later in self.stints
            if later.is_new and later.first_token > stint.last_token and not self._is_guest(later)
        ]
        return min(filter(None, [stint.missed, *moves]), default=None)

    def has_returned_to(self, stint: Stint) -> bool:
        """Asked when its roster shows them again: have they come back, or are they on both?"""
        later = [other for other in self.stints if other.first_token > stint.last_token]
        has_left = self.end_of(stint) is not None and not self._is_guest(stint)
        return has_left and all(other.missed for other in later)

    def _is_guest(self, stint: Stint) -> bool:
        """On this roster, though the entry itself names another agency."""
        entry = self.statements.get(roster_slot(stint.agency))
        return entry is not None and entry.agency not in (None, stint.agency)

    def _ranked_sources(self) -> list[Statement]:
        if not self.stints:
            return self._said("agent") + self._from_files()
        stint = self.current_stint or self.stints[-1]
        roster = self._said(roster_slot(stint.agency))
        direct = [said for said in self._said("agent") if said.agency in (None, stint.agency)]
        if direct and roster and direct[0].order < roster[0].order:
            own = {k: v for k, v in direct[0].fields.items() if k in _ONLY_FROM_AGENT_ENDPOINT}
            direct = [structs.replace(direct[0], fields=own)]
        return direct + roster


def merge(ranked: list[Statement]) -> Json:
    fields: Json = {}
    for statement in reversed(ranked):
        fields |= statement.fields
    # Only a correction can be an empty string, which blanks the field.
    return {name: value for name, value in fields.items() if value != ""}


def roster_slot(agency: str) -> str:
    return f"roster {agency}"


def correction_slot(field: str) -> str:
    return f"correction {field}"


def name_in(fields: Json) -> str | None:
    """Of an agency, or of an agent."""
    return " ".join(filter(None, map(fields.get, ("name", "first_name", "last_name")))) or None


@lru_cache(maxsize=32_768)
def slug_of(name: str, id: str) -> str:
    """The id keeps namesakes apart. Other scripts are spelt in Latin letters where they can be."""
    apostrophes = [("'", ""), ("\N{RIGHT SINGLE QUOTATION MARK}", "")]
    words = slugify(name, max_length=80, word_boundary=True, replacements=apostrophes)
    return f"{words}-{id}" if words else id
