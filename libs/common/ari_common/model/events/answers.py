"""Each operator's command gets exactly one answer, which also carries its effect on the work."""

from datetime import datetime

from ari_common.model.events import Event, subject_of
from ari_common.model.events.work import Request


def answer_subject(command: int) -> str:
    return subject_of("command", command)


class Answer(Event, frozen=True, kw_only=True):
    """`command` is the command's sequence in its own stream, and `name` ends its subject.

    `received`, the server's time for it, tells it apart if that stream ever starts again from 1.
    """

    command: int
    received: datetime
    name: str
    message: str

    @property
    def subject(self) -> str:
        return answer_subject(self.command)


class CommandRejected(Answer, frozen=True, kw_only=True):
    candidates: list[str] = []


class CommandApplied(Answer, frozen=True, kw_only=True):
    """Its effect is in the facts appended just before."""


class OverrideAccepted(Answer, frozen=True, kw_only=True):
    """The override is known by this event's sequence."""

    target: str
    requests: list[Request]
    priority: int
    estimated_calls: int
    estimated_finish: datetime | None = None
    expires_at: datetime | None = None


class OverrideCancelled(Answer, frozen=True, kw_only=True):
    override: int


class WorkRetried(Answer, frozen=True, kw_only=True):
    keys: list[str]


class WorkSkipped(Answer, frozen=True, kw_only=True):
    keys: list[str]


class BudgetPaused(Answer, frozen=True, kw_only=True):
    budget: str


class BudgetResumed(Answer, frozen=True, kw_only=True):
    budget: str


class OverrideExpired(Event, frozen=True, kw_only=True):
    override: int

    @property
    def subject(self) -> str:
        return subject_of("overrides")


class CommandExplained(Event, frozen=True, kw_only=True):
    """An operator's own words, kept apart from the answer so that an erasure can remove them."""

    received: datetime
    reason: str | None = None
    requester: str | None = None

    @property
    def subject(self) -> str:
        return subject_of("explanations")
