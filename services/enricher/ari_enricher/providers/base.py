"""One request to a model, never repeated or redirected: each would be a call without a token."""

import asyncio
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from typing import Annotated, Any, TypeVar
from urllib.request import getproxies

import httpx2
import msgspec
from aiohttp import ClientError
from msgspec import Meta, Struct

from ari_common.clock import Clock
from ari_common.errors import AriError
from ari_common.model.events.work import Call, Json
from ari_common.runtime.outcomes import Outcome, Unsuccessful
from ari_common.runtime.settings.model import ModelSettings
from ari_enricher.providers import verdicts

T = TypeVar("T")
# Any other count would hide spending from the cap, or be too large for the tables.
Count = Annotated[int, Meta(ge=0, le=10**9)]

LARGEST_REPLY = 5_000_000
DEFAULT_ANTHROPIC_MODEL = "claude-haiku-4-5"


class Citation(Struct, frozen=True):
    """Words that the provider, and not the model, copied from a page that its search returned."""

    url: str
    title: str
    quote: str


class Reply(Struct, frozen=True, kw_only=True):
    """`defect` says why the text cannot be used. Token counts are None if they were not given.

    `paused_turn` is all of a turn that the provider paused, which `search` can take up again.
    """

    text: str
    defect: str | None
    input_tokens: int | None = None
    output_tokens: int | None = None
    searches: int = 0
    citations: list[Citation] = []
    paused_turn: list[Json] = []


def model_name(settings: ModelSettings) -> str:
    if settings.provider == "openai" and not settings.name:
        raise AriError("Set ARI_MODEL_NAME to the model that the endpoint is to use.")
    return settings.name or DEFAULT_ANTHROPIC_MODEL


class Provider(ABC):
    """`worst_case` is what a call is taken to have cost when its reply is lost."""

    endpoint: str
    status_error: type[Exception]
    connection_error: type[Exception]
    aiohttp_client: type[httpx2.AsyncClient]

    def __init__(self, settings: ModelSettings, clock: Clock) -> None:
        self.settings = settings
        self.model = model_name(settings)
        self._clock = clock
        # quota sets the limit. Given None, aiohttp would set its own.
        limits = httpx2.Limits(
            max_connections=sys.maxsize, max_keepalive_connections=settings.concurrency
        )
        # aiohttp spends less time on a request, but cannot use a URL's password or every proxy.
        is_direct = not getproxies() and "@" not in (settings.url or "")
        client = self.aiohttp_client if is_direct else httpx2.AsyncClient
        self.http = client(limits=limits, timeout=settings.timeout, follow_redirects=False)

    @abstractmethod
    async def write(self, system: str, prompt: str, schema: Json, worst_case: int) -> Reply: ...

    async def search(
        self, prompt: str, most_searches: int, worst_case: int, paused_turn: Sequence[Json] = ()
    ) -> Reply:
        raise AriError("This provider has no web search.")

    async def close(self) -> None:
        await self.http.aclose()

    async def exchange(
        self, request: AbstractAsyncContextManager[Any], kind: type[T], worst_case: int
    ) -> T:
        """The SDKs build their replies unchecked, so the body is decoded here, and strictly."""
        lost = Call(endpoint=self.endpoint, verdict="trouble", cost=worst_case)
        try:
            # The SDKs' own timeout is for each read, which a slow drip would never reach.
            async with asyncio.timeout(self.settings.timeout), request as response:
                return msgspec.json.decode(await _body(response), type=kind)
        except self.status_error as error:
            refusal: httpx2.Response = error.response  # type: ignore[attr-defined]
            raise Unsuccessful(verdicts.failure(refusal, self.endpoint, self._clock())) from None
        except (self.connection_error, httpx2.HTTPError, ClientError, TimeoutError) as error:
            cause = error.__cause__ if isinstance(error, self.connection_error) else error
            raise Unsuccessful(verdicts.silence(cause, lost)) from None
        except (ValueError, RecursionError):
            reason = f"the reply is not this API's JSON, or is over {LARGEST_REPLY:,} bytes"
            raise Unsuccessful(Outcome("unreadable", lost, reason)) from None


async def _body(response: Any) -> bytearray:
    body = bytearray()
    async for chunk in response.iter_bytes():
        body += chunk
        if len(body) > LARGEST_REPLY:
            raise ValueError
    return body
