"""Decides which calls a page needs, how much each matters, and whether to ask for it now."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

import msgspec
from msgspec import Struct

from ari_common.model.events.work import Json, Request
from ari_common.model.facts import Facts, facts_of, fingerprint, identity_of, kind_of, sources_of
from ari_common.model.format import AgencyPage, AgentPage, Page
from ari_common.pages.templating import Templates
from ari_common.runtime.ledger.work import DEAD, OPEN
from ari_enricher.money import BUDGET

SERVICE = "enricher"
# A round is one pass of the work: two paid attempts, if both replies are rejected.
MOST_ROUNDS = 3
BETWEEN_ROUNDS = timedelta(days=1)

_WEIGHTS = {"suburb": 1.0, "agency": 0.9, "agent": 0.8}
_RESEARCH_WEIGHT = 0.5
_ANY_TRAFFIC = 10
_ORDERED = 1e15


class TextStatus(Struct, frozen=True):
    """What the tables hold about one page. `written_by` is a token, and `batched_on` a basis."""

    page: str
    pinned: bool = False
    written_by: int | None = None
    facts_fingerprint: str | None = None
    prompt_version: str | None = None
    rewrite_ordered: int = 0
    researched_as: str | None = None
    clicks: int = 0
    impressions: int = 0
    batched_on: str | None = None
    is_in_batch: bool = False

    @property
    def is_ordered(self) -> bool:
        return self.rewrite_ordered > (self.written_by or 0)


class Args(Struct, frozen=True):
    """`basis` is a digest of all that the call is made from. Rounds are counted for each basis.

    `despite_batches` marks a call that was asked for while batches were on.
    """

    page: str
    basis: str
    round: int = 1
    despite_batches: bool = False


class Need(Struct, frozen=True):
    """A call that is wanted. It holds a person's details, so it is never written anywhere."""

    kind: Literal["text", "research"]
    page: str
    prompt: str
    facts: Facts
    basis: str
    priority: float
    agent: str | None
    agency: str | None
    sources: tuple[str, ...]

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.page}"

    @property
    def is_ordered(self) -> bool:
        return self.priority == _ORDERED


class Known(Struct, frozen=True):
    """Work that has been asked for before. A revision beyond `position` is a new one."""

    key: str
    state: str
    args: Json
    cost: int
    priority: float
    held: bool
    updated_at: datetime
    position: int


@dataclass(frozen=True)
class NeedFinder:
    templates: Templates
    model: str
    research: bool

    def needs(self, page: Page, status: TextStatus, value: float) -> Iterator[Need]:
        kind, facts = kind_of(page), facts_of(page)
        about = (page.id if kind == "agent" else None, agency_of(page), sources_of(page))
        rank = priority(status, _WEIGHTS[kind] * value, facts["sales"] or 0)
        made_from = (fingerprint(facts), self.templates.prompt_version(kind))
        is_current = made_from == (status.facts_fingerprint, status.prompt_version)
        if not status.pinned and (status.is_ordered or not is_current):
            basis = fingerprint([*made_from, self.model, status.rewrite_ordered])
            urgency = _ORDERED if status.is_ordered else rank
            yield Need("text", status.page, kind, facts, basis, urgency, *about)
        if self.research and isinstance(page, AgentPage) and can_be_researched(page):
            who, identity = {"name": page.name, "agency": page.agency.name}, identity_of(page)
            rank *= _RESEARCH_WEIGHT
            if status.researched_as != identity:
                yield Need("research", status.page, "research", who, identity, rank, *about)


def agency_of(page: Page) -> str | None:
    if isinstance(page, AgentPage):
        return page.agency.id
    return page.id if isinstance(page, AgencyPage) else None


def can_be_researched(agent: AgentPage) -> bool:
    """One word cannot tell a person from others."""
    return " " in agent.name


def priority(status: TextStatus, value: float, sales: int) -> float:
    """Clicks, then impressions. Below any page that has either, its value and then its sales."""
    if status.clicks or status.impressions:
        return _ANY_TRAFFIC + status.clicks + status.impressions / (status.impressions + 100)
    return round(value * (1 + 0.1 * sales / (sales + 10)), 9)


def next_round(need: Need, known: Known | None, now: datetime) -> int | None:
    """None if the need must wait: for tomorrow, or for other facts, prompt or model."""
    if known and known.held:
        return None
    if known is None or known.args["basis"] != need.basis:
        return 1
    last: int = known.args["round"]
    if known.state not in DEAD:
        return last
    # Abandoned work never got a reply, which is no fault of the page's.
    following = last + (known.state == "failed")
    rested = now - known.updated_at >= BETWEEN_ROUNDS
    return following if rested and following <= MOST_ROUNDS else None


def request(need: Need, asked: Args, known: Known | None, cost: int) -> Request | None:
    """None if it is open already, just as it would be asked for."""
    args = msgspec.to_builtins(asked)
    is_open = known and known.state in OPEN and (known.args, known.cost) == (args, cost)
    if known and is_open and known.priority >= need.priority:
        return None
    return Request(
        kind=need.kind,
        id=need.page,
        service=SERVICE,
        budget=BUDGET,
        priority=need.priority,
        args=args,
        revision=known.position + 1 if known and not is_open else 0,
        cost=cost,
    )
