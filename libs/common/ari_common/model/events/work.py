"""Work, the tokens that pay for it, and runs. These hold ids, never a person's details."""

from datetime import datetime, time
from typing import Any, Literal

from msgspec import Struct

from ari_common.model.events import Event, subject_of

Json = dict[str, Any]
State = Literal["pending", "in_progress", "retry", "complete", "skipped", "failed", "abandoned"]
RunStatus = Literal["completed", "interrupted", "error"]

# What one call shows of its source as a whole:
#   ok        it works, and so do the credentials
#   refused   it works, but not for this item
#   trouble   it may be down: a 5xx, a timeout, an unreadable reply
#   denied    it will not take these credentials
#   exhausted its quota is spent
#   doubted   it answered, and is not believed yet. With `resume_at`, it is taken to be down
#   misconfigured  nothing: our own settings are at fault, until the service starts again
Verdict = Literal["ok", "refused", "trouble", "denied", "exhausted", "doubted", "misconfigured"]

TOKEN_SUBJECTS = "ari.events.budget.*"


def work_subject(key: str) -> str:
    return subject_of("work", *key.split(":", 1))


class Request(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Asks for work. Asking again while it is open can only raise its priority.

    `revision` is a position in the log: work last begun before it is reopened.
    `cost` is the most that one call can cost, in millionths of a dollar.
    """

    kind: str
    id: str
    service: str
    budget: str
    priority: float
    args: Json = {}
    revision: int = 0
    cost: int = 0

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.id}"


class Limits(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """None means no such limit. A window is a day that ends at `resets_at`, in UTC.

    With `backs_off`, trouble halves the concurrency, and it creeps back. With `probes_on_start`,
    a new process ends the wait between probes, which suits a source whose failures cost nothing.
    """

    calls: int | None = None
    money: int | None = None
    per_minute: int | None = None
    concurrency: int | None = None
    spacing_seconds: float = 0
    reserve: int = 0
    resets_at: time = time(0)
    backs_off: bool = False
    probes_on_start: bool = False


class Call(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How a source answered. `remaining` is its own count of this window's calls left."""

    endpoint: str
    verdict: Verdict
    status: int | None = None
    sent: bool = True
    remaining: int | None = None
    resume_at: datetime | None = None
    cost: int = 0


class WorkRequested(Event, frozen=True, kw_only=True):
    requests: list[Request]

    @property
    def subject(self) -> str:
        return subject_of("requests")


class BudgetEvent(Event, frozen=True, kw_only=True):
    budget: str

    @property
    def subject(self) -> str:
        return subject_of("budget", self.budget)


class BudgetSet(BudgetEvent, frozen=True, kw_only=True):
    limits: Limits


class SpendCarried(BudgetEvent, frozen=True, kw_only=True):
    """After a restore or purge: what had been spent in the window of `at`. None: nobody knows."""

    calls: int | None
    money: int = 0


class TokenIssued(BudgetEvent, frozen=True, kw_only=True):
    """The ledger entry and the dispatch in one. A token is known by this event's sequence."""

    key: str
    kind: str
    service: str
    args: Json
    priority: float
    work_seq: int
    claim_by: datetime
    dies_at: datetime
    cursor: Json | None = None
    attempts: int = 0
    cost: int = 0
    probe: bool = False
    costs_attempt: bool = True


class TokenEvent(Event, frozen=True, kw_only=True):
    """Appended conditionally on the work's own subject, so that one of two rivals wins."""

    key: str
    budget: str
    token: int

    @property
    def subject(self) -> str:
        return work_subject(self.key)


class TokenClaimed(TokenEvent, frozen=True, kw_only=True):
    run: str
    until: datetime


class LeaseRenewed(TokenEvent, frozen=True, kw_only=True):
    until: datetime


class TokenLapsed(TokenEvent, frozen=True, kw_only=True):
    """Nobody claimed it, so no call was made and it is refunded."""


class LeaseExpired(TokenEvent, frozen=True, kw_only=True):
    """Its worker went silent. The call may have been made, so it stays spent."""

    state: State
    attempts: int
    reason: str


class WorkSettled(TokenEvent, frozen=True, kw_only=True):
    """The outcome of one token, with all that follows from it."""

    run: str
    state: State
    attempts: int = 0
    reason: str | None = None
    retry_at: datetime | None = None
    call: Call | None = None
    cursor: Json | None = None
    follow_ups: list[Request] = []


class RunEvent(Event, frozen=True, kw_only=True):
    run: str

    @property
    def subject(self) -> str:
        return subject_of("runs")


class RunStarted(RunEvent, frozen=True, kw_only=True):
    """`budgets` are those whose credentials this process holds, which may be new ones."""

    command: str
    services: list[str]
    budgets: list[str]
    settings: Json


class RunEnded(RunEvent, frozen=True, kw_only=True):
    status: RunStatus
    reason: str | None = None
