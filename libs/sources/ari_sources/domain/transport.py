"""One HTTP request, never repeated and never redirected: each would be a call without a token."""

import asyncio
from typing import Any

import httpx2

from ari_common.model.events.work import Call
from ari_common.runtime.outcomes import Outcome, Unsuccessful
from ari_sources.domain.verdicts import Reply

LARGEST_REPLY = 20_000_000


async def exchange(
    http: httpx2.AsyncClient, if_it_fails: Call, method: str, url: str, **options: Any
) -> Reply:
    body = bytearray()
    try:
        # The client's own timeout is for each read, which a slow drip would never reach.
        async with asyncio.timeout(http.timeout.read), http.stream(method, url, **options) as reply:
            async for chunk in reply.aiter_bytes():
                body += chunk
                if len(body) > LARGEST_REPLY:
                    reason = f"the reply is larger than {LARGEST_REPLY:,} bytes"
                    raise Unsuccessful(Outcome("unreadable", if_it_fails, reason))
    except (httpx2.HTTPError, TimeoutError) as error:
        reason = f"no reply: {type(error).__name__} {error}"
        raise Unsuccessful(Outcome("transient", if_it_fails, reason)) from None
    return Reply(reply.status_code, dict(reply.headers), bytes(body))
