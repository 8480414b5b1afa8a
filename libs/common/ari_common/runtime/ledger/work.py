"""One piece of work, and how events move it between states."""

from datetime import datetime

from msgspec import Struct

from ari_common.model.events.work import Json, LeaseExpired, Request, State, WorkSettled

OPEN = frozenset({"pending", "in_progress", "retry"})
DEAD = frozenset({"failed", "abandoned"})


class Work(Struct, kw_only=True):
    """Work that needs several calls (pages) goes back to `pending` with a `cursor` after each.

    One trip from first call to last is a pass, and `began` is the token that started it.
    `bookmark` is the cursor that the last complete pass left for the next one.
    `cause` is the span that asked for this pass, and `trace` that of its first token.
    """

    key: str
    kind: str
    service: str
    budget: str
    args: Json
    priority: float
    cost: int
    revision: int
    updated_at: datetime
    state: State = "pending"
    attempts: int = 0
    retry_at: datetime | None = None
    reason: str | None = None
    began: int = 0
    cursor: Json | None = None
    bookmark: Json | None = None
    held: bool = False
    seq: int = 0
    cause: str | None = None
    trace: str | None = None

    @classmethod
    def of(cls, request: Request, at: datetime, trace: str | None) -> "Work":
        return cls(
            key=request.key,
            kind=request.kind,
            service=request.service,
            budget=request.budget,
            args=request.args,
            priority=request.priority,
            cost=request.cost,
            revision=request.revision,
            updated_at=at,
            cause=trace,
        )

    def request_again(self, request: Request, at: datetime, trace: str | None) -> None:
        newer = request.revision > max(self.revision, self.began)
        if newer:
            self.revision, self.args, self.cost = request.revision, request.args, request.cost
        if self.state in OPEN:
            self.priority = max(self.priority, request.priority)
        elif newer and not self.held:
            self.service, self.budget = request.service, request.budget
            self.priority, self.cause = request.priority, trace
            self._start_over(at)

    def start(self, token: int, at: datetime, trace: str | None) -> None:
        self.trace = self.trace or trace
        if self.cursor is None:
            self.began = token
        self._become("in_progress", at, self.reason)

    def release(self, at: datetime) -> None:
        self._become("pending", at, self.reason)

    def expire(self, event: LeaseExpired) -> None:
        self.attempts = event.attempts
        self._become(event.state, event.at, event.reason)

    def settle(self, event: WorkSettled) -> None:
        self.attempts = event.attempts
        self._become(event.state, event.at, event.reason, event.retry_at)
        if event.state == "complete":
            self.cursor, self.bookmark, self.held = None, event.cursor, False
        elif event.cursor is not None:
            self.cursor = event.cursor
        if self.state not in OPEN and self.revision > self.began:
            self._start_over(event.at)

    def retry(self, at: datetime) -> None:
        self.held = False
        if self.state not in ("in_progress", "complete"):
            self.attempts = 0
            self._become("pending", at)

    def skip(self, at: datetime) -> None:
        """It is `held`: only an operator's retry or override brings it back.

        A call in flight goes on, and if that completes the work there is nothing left to skip.
        """
        self.held = self.state != "complete"
        if self.state not in ("in_progress", "complete"):
            self._become("skipped", at, "skipped by an operator")

    def _start_over(self, at: datetime) -> None:
        self.cursor, self.attempts, self.trace = None, 0, None
        self._become("pending", at)

    def _become(
        self,
        state: State,
        at: datetime,
        reason: str | None = None,
        retry_at: datetime | None = None,
    ) -> None:
        if self.held and state in ("pending", "retry"):
            state, reason, retry_at = "skipped", "skipped by an operator", None
        self.state, self.updated_at, self.reason, self.retry_at = state, at, reason, retry_at
