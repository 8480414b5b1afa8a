"""What a handler makes of one call, and what that means for its work."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct

from ari_common import text
from ari_common.model.events import Event
from ari_common.model.events.work import Call, Json, Request, State, TokenIssued, WorkSettled

# complete    done; `cursor` is kept for the next pass
# more        another call is needed, with `cursor`
# skipped     there was nothing to do
# failed      it can never work
# transient   it may work later
# unreadable  it answered with nonsense
# blocked     the budget is at fault and not the item, which loses no attempt; it waits for
#             `retry_at`, if there is one
Result = Literal["complete", "more", "skipped", "failed", "transient", "unreadable", "blocked"]

RETRY_SECONDS = (1, 2, 4, 300, 900)
MOST_ATTEMPTS = len(RETRY_SECONDS) + 1
# Nonsense that comes twice will come a third time, and every try is a call.
MOST_UNREADABLE_ATTEMPTS = 2
JITTER = 0.2


class Outcome(Struct, frozen=True):
    result: Result
    call: Call | None = None
    reason: str | None = None
    facts: Sequence[Event] = ()
    follow_ups: Sequence[Request] = ()
    cursor: Json | None = None
    retry_at: datetime | None = None


class Unsuccessful(Exception):
    """Ends a handler early with this outcome."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


def misconfigured(endpoint: str, reason: str) -> Outcome:
    """Pauses the budget until the service next starts, perhaps with better settings."""
    return Outcome("blocked", Call(endpoint=endpoint, verdict="misconfigured", sent=False), reason)


def settle(
    token: int, issued: TokenIssued, outcome: Outcome, *, run: str, now: datetime, chance: float
) -> WorkSettled:
    """`chance`, from 0 to 1, sets the jitter."""
    state, attempts = _next_state(outcome.result, issued)
    retry_at = outcome.retry_at
    if retry_at:
        state = "retry"
    elif state == "retry":
        wait = RETRY_SECONDS[max(attempts, 1) - 1] * (1 + JITTER * chance)
        retry_at = now + timedelta(seconds=wait)
    return WorkSettled(
        at=now,
        key=issued.key,
        budget=issued.budget,
        token=token,
        run=run,
        state=state,
        attempts=attempts,
        reason=outcome.reason and text.reason(outcome.reason),
        retry_at=retry_at,
        call=outcome.call,
        cursor=outcome.cursor,
        follow_ups=list(outcome.follow_ups),
    )


def _next_state(result: Result, issued: TokenIssued) -> tuple[State, int]:
    attempts = issued.attempts + 1
    match result:
        case "complete" | "skipped":
            return result, 0
        case "more":
            return "pending", 0
        case "blocked":
            return "pending", issued.attempts
        case "failed":
            return "failed", attempts
        case _ if not issued.costs_attempt:
            return "retry", issued.attempts
        case "unreadable":
            return ("retry" if attempts < MOST_UNREADABLE_ATTEMPTS else "failed"), attempts
        case _:
            return ("retry" if attempts < MOST_ATTEMPTS else "abandoned"), attempts
