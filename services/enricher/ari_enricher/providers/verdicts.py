"""What a provider's errors mean for the work and for the budget."""

import re
from datetime import datetime, timedelta

import httpx2
from msgspec import structs

from ari_common.model.events.work import Call, Verdict
from ari_common.runtime import http
from ari_common.runtime.outcomes import Outcome

_SPEND_CAP = re.compile(
    r"spend[ _]limit|usage limits?|credit balance|insufficient_quota|billing_", re.IGNORECASE
)
# Only an error's code is recorded. Its message may quote the prompt, and so a person.
_CODE = re.compile(r'"(?:type|code|error_code)":\s*"((?!error")[a-z0-9_]{1,60})"')
_ADVICE = {
    401: "Check ARI_MODEL_API_KEY.",
    403: "Check what ARI_MODEL_API_KEY is allowed to use.",
    404: "Check ARI_MODEL_NAME and ARI_MODEL_URL.",
}
_LONGEST_WAIT = 86_400


def failure(reply: httpx2.Response, endpoint: str, now: datetime) -> Outcome:
    """Providers do not charge for errors."""
    status, body = reply.status_code, reply.text
    codes = ", ".join(dict.fromkeys(_CODE.findall(body)))
    problem = f"HTTP {status}" + (f" ({codes})" if codes else "")

    def call(verdict: Verdict, resume_at: datetime | None = None) -> Call:
        return Call(endpoint=endpoint, verdict=verdict, status=status, resume_at=resume_at)

    if status == 402 or (status in (400, 429) and _SPEND_CAP.search(body)):
        reason = f"The model's provider says that its spend cap is reached: {problem}."
        return Outcome("blocked", call("exhausted"), reason)
    if status in _ADVICE:
        reason = f"The model's provider refused: {problem}. {_ADVICE[status]}"
        return Outcome("blocked", call("denied"), reason)
    if status >= 500 or status in (408, 409, 429):
        return Outcome("transient", call("trouble", _retry_at(reply, now)), problem)
    # If it refuses every request, that soon counts as an outage.
    return Outcome("unreadable", call("trouble"), problem)


def no_reply(error: BaseException | None, lost: Call) -> Outcome:
    """A request that was sent may have been charged for, though its reply never came."""
    if not isinstance(error, http.RequestFailed):
        return Outcome("transient", lost, f"no reply: {type(error).__name__}")
    if isinstance(error, http.TooLarge):
        return Outcome("unreadable", lost, str(error))
    unsent = isinstance(error, http.Unreachable | http.BadAddress)
    return Outcome("transient", structs.replace(lost, cost=0) if unsent else lost, str(error))


def _retry_at(reply: httpx2.Response, now: datetime) -> datetime | None:
    seconds = re.fullmatch(r"([0-9]{1,9})(\.\d+)?", reply.headers.get("retry-after", ""))
    return now + timedelta(seconds=min(float(seconds[0]), _LONGEST_WAIT)) if seconds else None
