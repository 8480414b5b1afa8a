"""What a portal's failure means for the work, and for the portal's budget."""

from datetime import datetime, timedelta

from ari_common.model.events.work import Call
from ari_common.runtime.outcomes import Outcome
from ari_permits.portals import Blocked, PortalError, Transient, UnknownPage

# After a 429 that does not say how long to wait.
COOL_OFF_SECONDS = 15


def outcome_of(error: PortalError, endpoint: str, portal: str, now: datetime) -> Outcome:
    match error:
        case Blocked():
            return denial(endpoint, portal, f"{error}. ARI does not work around that")
        case Transient(status=429):
            wait = COOL_OFF_SECONDS if error.retry_after is None else max(error.retry_after, 1)
            resume_at = now + timedelta(seconds=wait)
            call = Call(endpoint=endpoint, verdict="exhausted", status=429, resume_at=resume_at)
            return Outcome("blocked", call, str(error))
        case Transient():
            asked = now + timedelta(seconds=error.retry_after) if error.retry_after else None
            call = Call(endpoint=endpoint, verdict="trouble", status=error.status, resume_at=asked)
            return Outcome("transient", call, str(error))
        case UnknownPage():
            # Often a maintenance page, so it gets as many tries as any transient failure.
            return Outcome("transient", Call(endpoint=endpoint, verdict="trouble"), str(error))
    # Without a request there is no news of the portal, good or bad.
    refusal = Call(endpoint=endpoint, verdict="refused") if error.trace.requests else None
    return Outcome("failed", refusal, str(error))


def denial(endpoint: str, portal: str, why: str) -> Outcome:
    reason = f"{why}. When it is put right: `ari resume {portal}`"
    return Outcome("blocked", Call(endpoint=endpoint, verdict="denied"), reason)


def stops_everyone(outcome: Outcome) -> bool:
    call = outcome.call
    return call is not None and (call.verdict == "denied" or call.resume_at is not None)
