"""One request to a model, never repeated or redirected: each would be a call without a token."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import httpx2
import msgspec
from msgspec import Meta, Struct

from ari_common.clock import Clock
from ari_common.errors import AriError
from ari_common.model.events.work import Call, Json
from ari_common.runtime import http
from ari_common.runtime.outcomes import Outcome, Unsuccessful
from ari_common.runtime.settings.model import ModelSettings
from ari_enricher import models
from ari_enricher.providers import verdicts

if TYPE_CHECKING:
    from ari_enricher.providers.anthropic_batches import Batches

T = TypeVar("T")
Body = TypeVar("Body")
# Any other count would hide spending from the cap, or be too large for the tables.
Count = Annotated[int, Meta(ge=0, le=10**9)]

LARGEST_REPLY = 5_000_000


class Citation(Struct, frozen=True):
    """Words that the provider, and not the model, copied from a page that its search returned."""

    url: str
    title: str
    quote: str


class Reply(Struct, frozen=True, kw_only=True):
    """`defect` says why the text cannot be used. Token counts are None if they were not given.

    `cache_writes` are among the input. `paused_turn` is all of a turn that the provider paused,
    which `search` can take up again.
    """

    text: str
    defect: str | None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_writes: int = 0
    searches: int = 0
    citations: list[Citation] = []
    paused_turn: list[Json] = []


async def body_of(request: AbstractAsyncContextManager[Any]) -> bytes:
    async with request as response:
        return bytes(await response.read())


def decoder(kind: type[T]) -> Callable[[bytes], T]:
    return lambda body: msgspec.json.decode(body, type=kind)


class Provider(ABC):
    """`worst_case` is what a call is taken to have cost when its reply is lost."""

    endpoint: str
    status_error: type[Exception]
    connection_error: type[Exception]
    batches: "Batches | None" = None

    def __init__(self, settings: ModelSettings, clock: Clock) -> None:
        self.settings = settings
        self.model = models.name(settings)
        self._clock = clock
        self.http = http.Client(settings.timeout, largest=LARGEST_REPLY)

    @abstractmethod
    async def write(self, system: str, prompt: str, schema: Json, worst_case: int) -> Reply: ...

    async def search(
        self, prompt: str, most_searches: int, worst_case: int, paused_turn: Sequence[Json] = ()
    ) -> Reply:
        raise AriError("This provider has no web search.")

    async def close(self) -> None:
        await self.http.aclose()

    async def exchange(
        self, body: Awaitable[Body], decode: Callable[[Body], T], worst_case: int
    ) -> T:
        """The SDKs build their replies unchecked, so the body is decoded here, and strictly."""
        lost = Call(endpoint=self.endpoint, verdict="trouble", cost=worst_case)
        try:
            return decode(await body)
        except self.status_error as error:
            refusal: httpx2.Response = error.response  # type: ignore[attr-defined]
            raise Unsuccessful(verdicts.failure(refusal, self.endpoint, self._clock())) from None
        except (self.connection_error, http.RequestFailed) as error:
            cause = error.__cause__ if isinstance(error, self.connection_error) else error
            raise Unsuccessful(verdicts.no_reply(cause, lost)) from None
        except (ValueError, RecursionError):
            reason = "the reply is not this API's JSON"
            raise Unsuccessful(Outcome("unreadable", lost, reason)) from None
