"""The HTTP client, with one rule for timeouts, size limits and redaction.

A request is never repeated and never redirected: each would be a call without a token.
"""

import asyncio
import logging
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager
from typing import Any

import httpx2

from ari_common.secrets import Secret, redact

LARGEST_REPLY = 20_000_000

# quota decides how much runs at once.
_NO_LIMITS = httpx2.Limits(max_connections=None, max_keepalive_connections=None)
_NEVER_CONNECTED = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError)
_PROXY_LOGIN = "a proxy asks for another user or password (HTTP 407)"

# It logs each URL whole, and a webhook's is a secret. ANTHROPIC_LOG would turn it on.
logging.getLogger("httpx2").disabled = True


class RequestFailed(Exception):
    """Its message is fit for the log: it quotes no path, header or reply."""


class BadAddress(RequestFailed):
    pass


class Unreachable(RequestFailed):
    """The request was never sent."""


class ProxyWantsLogin(Unreachable):
    pass


class TimedOut(RequestFailed):
    pass


class TooLarge(RequestFailed):
    pass


class Client(httpx2.AsyncClient):
    """Gives a whole reply within `seconds`, or raises `RequestFailed`.

    `largest` counts bytes after decompression. Without a `transport`, the environment's proxy
    settings apply.
    """

    def __init__(
        self,
        seconds: float,
        *,
        largest: int = LARGEST_REPLY,
        headers: dict[str, str] | None = None,
        transport: httpx2.AsyncBaseTransport | None = None,
    ) -> None:
        super().__init__(timeout=None, limits=_NO_LIMITS, headers=headers, transport=transport)
        self._seconds = seconds
        self._largest = largest

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        """Every request passes through here, including those of an SDK that is given the client."""
        async with self.open(request, **options) as (reply, _):
            return await self._whole(reply)

    async def send_for_lines(
        self, request: httpx2.Request, take: Callable[[bytes], None], *, most: int
    ) -> httpx2.Response:
        """Hands a success to `take` as it comes, with the limits of time and size for each line.

        A line that is too long is handed over empty. Any other reply comes back whole.
        """
        async with self.open(request) as (reply, deadline):
            if not reply.is_success:
                return await self._whole(reply)
            async with aclosing(_lines(reply.aiter_bytes(), self._largest)) as lines:
                async for line in lines:
                    if (most := most - 1) < 0:
                        raise TooLarge("the reply has too many lines")
                    take(line)
                    deadline.reschedule(asyncio.get_running_loop().time() + self._seconds)
            return reply

    @asynccontextmanager
    async def open(
        self, request: httpx2.Request, **options: Any
    ) -> AsyncIterator[tuple[httpx2.Response, asyncio.Timeout]]:
        """The reply with its body unread, and the time limit, which runs until the block ends."""
        options |= {"stream": True, "follow_redirects": False}
        try:
            _check_address(request.url)
            # httpx's own timeout is for each read, which a slow drip would never reach.
            async with (
                asyncio.timeout(self._seconds) as deadline,
                aclosing(await super().send(request, **options)) as reply,
            ):
                if reply.status_code == 407:
                    raise ProxyWantsLogin(_PROXY_LOGIN)
                yield reply, deadline
        except TimeoutError:
            raise TimedOut(f"no reply within {self._seconds:g} s") from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise _failure(error) from None

    async def _whole(self, reply: httpx2.Response) -> httpx2.Response:
        body = bytearray()
        async for chunk in reply.aiter_bytes():
            body += chunk
            if len(body) > self._largest:
                raise TooLarge(f"the reply is larger than {self._largest:,} bytes")
        # Or the body would be decompressed a second time.
        reply.headers.pop("content-encoding", None)
        return httpx2.Response(
            reply.status_code, headers=reply.headers, content=bytes(body), request=reply.request
        )


async def call_webhook(url: Secret, seconds: float, **content: Any) -> int:
    """Posts, and gives the status. The reply's body is left unread, so it cannot fail the call."""
    try:
        async with (
            Client(seconds) as client,
            client.open(client.build_request("POST", url.reveal(), **content)) as (reply, _),
        ):
            return reply.status_code
    except Unreachable:
        # The cause may name the host, which here is part of the secret.
        raise Unreachable("no connection") from None
    except (httpx2.InvalidURL, ValueError, ImportError) as error:  # The last two: a bad proxy.
        raise _failure(error) from None


async def _lines(chunks: AsyncIterator[bytes], longest: int) -> AsyncGenerator[bytes]:
    """Those that are not blank. No more of a line is held than shows that it is too long."""
    line = bytearray()
    async for chunk in chunks:
        for piece in chunk.splitlines(keepends=True):
            line += piece[: longest + 1 - len(line)]
            if piece.endswith(b"\n"):
                if line.strip():
                    yield bytes(line) if len(line) <= longest else b""
                line.clear()
    if line.strip():
        yield bytes(line) if len(line) <= longest else b""


def _check_address(url: httpx2.URL) -> None:
    if url.scheme not in ("http", "https") or not url.host or not 0 <= (url.port or 0) < 2**16:
        raise httpx2.InvalidURL("not an http(s) address")


def _failure(error: Exception) -> RequestFailed:
    """An error's own text may quote a URL or a header, unless it is about connecting."""
    if isinstance(error, httpx2.InvalidURL):
        return BadAddress("not an http(s) address")
    if isinstance(error, httpx2.ProxyError) and str(error).startswith("407"):
        return ProxyWantsLogin(_PROXY_LOGIN)
    if isinstance(error, _NEVER_CONNECTED):
        return Unreachable(redact(f"no reply: {type(error).__name__} ({error})"))
    return RequestFailed(f"no reply: {type(error).__name__}")
