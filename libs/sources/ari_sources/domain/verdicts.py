"""What each status and header from Domain means for the work and for the budget."""

import json
import re
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from msgspec import Struct, structs

from ari_common.model.events.work import Call
from ari_common.runtime.outcomes import Outcome
from ari_sources.domain.bodies import Unreadable
from ari_sources.domain.fields import Fields

PERMANENT = (400, 404, 422)
BAD_KEY_ADVICE = "Check ARI_DOMAIN_API_KEY, or ARI_DOMAIN_CLIENT_ID and ARI_DOMAIN_CLIENT_SECRET."
NO_PACKAGE_ADVICE = (
    "Add the Agents & Listings package to the key's project in Domain's developer portal. "
    "If it refuses only listings, set ARI_DEPTH=roster."
)

_WHOLE_PROJECT = re.compile(r"project|package|scope|environment|key|token", re.IGNORECASE)
# A 429 that names no period is a daily one if it asks for a longer wait than this.
_LONGEST_BRIEF_WAIT = 120
_LONGEST_WAIT = 32 * 86_400


class Reply(Struct, frozen=True):
    """`headers` have lower-case names."""

    status: int
    headers: Mapping[str, str]
    body: bytes

    def json(self) -> Any:
        if not self.body.strip():
            raise Unreadable("the reply is empty")
        try:
            # Not strict, so that a raw NUL or line break inside one bio does not lose the roster.
            return json.loads(self.body, strict=False)
        except (ValueError, RecursionError):
            raise Unreadable("the reply is not JSON") from None

    def fields(self) -> Fields:
        try:
            return Fields(self.json())
        except Unreadable:
            return Fields(None)

    def count(self, header: str) -> int | None:
        return Fields(dict(self.headers)).count(header)

    def problem(self) -> str:
        """Only the fields meant for this are quoted: any other body could hold anything."""
        said = [self.headers.get("x-domain-security-reason")]
        body = self.fields()
        said += [body.text(name) for name in ("title", "detail", "message", "error")]
        words = "; ".join(dict.fromkeys(filter(None, said)))[:200]
        return f"HTTP {self.status}" + (f" ({words})" if words else "")


def failure(reply: Reply, call: Call, now: datetime) -> Outcome:
    """The outcome of a reply that is not a success."""
    problem = reply.problem()
    if reply.status == 401:
        return denied(call, f"Domain refused the credentials: {problem}. {BAD_KEY_ADVICE}")
    if reply.status == 403 and _WHOLE_PROJECT.search(problem):
        return denied(call, f"Domain refused {call.endpoint}: {problem}. {NO_PACKAGE_ADVICE}")
    if reply.status == 429:
        return _rate_limited(reply, call, now)
    if reply.status in PERMANENT:
        return Outcome("failed", structs.replace(call, verdict="refused"), problem)
    if reply.status >= 500 or reply.status == 408:
        return Outcome("transient", structs.replace(call, verdict="trouble"), problem)
    return unreadable(call, problem)


def unreadable(call: Call, reason: str) -> Outcome:
    return Outcome("unreadable", structs.replace(call, verdict="trouble"), reason)


def denied(call: Call, reason: str) -> Outcome:
    return Outcome("blocked", structs.replace(call, verdict="denied"), reason)


def locator_spent(call: Call, reset: datetime) -> Outcome:
    """The locator has a quota of its own, so its work waits and the budget goes on."""
    refused = structs.replace(call, verdict="refused", resume_at=None)
    reason = "Domain says that the address locator's quota is spent (HTTP 429)"
    return Outcome("blocked", refused, reason, retry_at=call.resume_at or reset)


def _rate_limited(reply: Reply, call: Call, now: datetime) -> Outcome:
    period = reply.headers.get("x-quota-exceeded", "").lower()
    wait = reply.count("retry-after")
    resume_at = None if wait is None else now + timedelta(seconds=min(max(wait, 1), _LONGEST_WAIT))
    none_left = reply.count("x-quota-perday-remaining") == 0
    spent = period not in ("minute", "second") and (
        bool(period) or none_left or (wait or 0) > _LONGEST_BRIEF_WAIT
    )
    if spent:
        call = structs.replace(call, verdict="exhausted", resume_at=resume_at)
        return Outcome("blocked", call, "Domain says that the key's quota is spent (HTTP 429)")
    call = structs.replace(call, verdict="trouble", resume_at=resume_at)
    return Outcome("transient", call, "Domain asks for a slower pace (HTTP 429)")
