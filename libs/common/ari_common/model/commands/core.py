"""Orders about work, budgets and pages."""

from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta

from ari_common.model.commands import Command, Id, Number, Words
from ari_common.model.events import Event
from ari_common.model.events.directory import AgentCommandExplained

URGENT = 1000


class AboutAgent(Command, frozen=True, kw_only=True):
    """Words about an agent go on that agent's subject, where an erasure reaches them."""

    agent: Id | None = None

    def _explained(self, **fields: Any) -> Event:
        if self.agent:
            return AgentCommandExplained(agent=str(self.agent), **fields)
        return super()._explained(**fields)


class Override(AboutAgent, frozen=True, kw_only=True):
    suburb: Words | None = None
    state: Words | None = None
    postcode: Words | int | None = None
    agency: Number | Words | None = None
    priority: Annotated[int, Meta(ge=0, le=10**9)] = URGENT
    expires_at: Annotated[datetime, Meta(tz=True)] | None = None

    def __post_init__(self) -> None:
        self._require_one_of("suburb", "agency", "agent")


class Unlist(Command, frozen=True, kw_only=True):
    """Takes suburbs off the list: all of them, or none if any is not understood."""

    suburbs: Annotated[list[Words], Meta(min_length=1, max_length=1000)]


class Cancel(Command, frozen=True, kw_only=True):
    override: Number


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


class PageCommand(AboutAgent, frozen=True, kw_only=True):
    agency: Id | None = None

    def __post_init__(self) -> None:
        self._require_one_of("agent", "agency")

    @property
    def target(self) -> tuple[str, str]:
        """The page's kind and id."""
        return ("agent", str(self.agent)) if self.agent else ("agency", str(self.agency))


class Correct(PageCommand, frozen=True, kw_only=True):
    fields: Annotated[dict[str, Any], Meta(min_length=1)]


class Hide(PageCommand, frozen=True, kw_only=True):
    pass


class Unhide(PageCommand, frozen=True, kw_only=True):
    pass


class Erase(AboutAgent, frozen=True, kw_only=True):
    agent: Id


class SaleCommand(Command, frozen=True, kw_only=True):
    sale: Number | Words

    def explanation(self, at: datetime, received: datetime) -> list[Event]:
        """None here: the words may name the sale's agent, whom only its handler can look up."""
        return []


class Exclude(SaleCommand, frozen=True, kw_only=True):
    pass


class Include(SaleCommand, frozen=True, kw_only=True):
    pass


class Undo(Command, frozen=True, kw_only=True):
    """Takes back an import, which must be its source's newest."""

    id: Number | Words


class SalesVerdict(Command, frozen=True, kw_only=True):
    """On sales that wait for review: on all of them, or on none if any is not known."""

    sales: Annotated[list[Number | Words], Meta(min_length=1, max_length=1000)]

    def explanation(self, at: datetime, received: datetime) -> list[Event]:
        """None is kept: the words may name an agent, where an erasure could not reach them."""
        return []


class Believe(SalesVerdict, frozen=True, kw_only=True):
    pass


class Disbelieve(SalesVerdict, frozen=True, kw_only=True):
    pass


class LinkCommand(Command, frozen=True, kw_only=True):
    kind: Literal["agent", "agency", "sale"]

    @property
    def record_kind(self) -> str:
        return "listing" if self.kind == "sale" else self.kind

    def __post_init__(self) -> None:
        if self.reason or self.requester:
            raise ValueError("give no reason or requester, since an erasure could not reach them")


class Merge(LinkCommand, frozen=True, kw_only=True):
    ids: Annotated[tuple[Number | Words, ...], Meta(min_length=2, max_length=100)]


class Split(LinkCommand, frozen=True, kw_only=True):
    """Parts a record from all that it is or may be linked to, or only from the page `other`."""

    id: Number | Words
    other: Number | Words | None = None


OWNERS: dict[type[Command], str] = {
    Override: "discovery",
    Probe: "discovery",
    Unlist: "discovery",
    Cancel: "quota",
    Retry: "quota",
    Skip: "quota",
    Pause: "quota",
    Resume: "quota",
    Correct: "processor",
    Hide: "processor",
    Unhide: "processor",
    Erase: "processor",
    Exclude: "processor",
    Include: "processor",
    Merge: "processor",
    Split: "processor",
    Undo: "processor",
    Believe: "processor",
    Disbelieve: "processor",
}
