"""One visitor's requests to one portal: paced, counted, and kept to its host."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Mapping
from contextlib import AsyncExitStack
from typing import Any

import httpx2

from ari_common.errors import AriError
from ari_common.runtime import http
from ari_common.runtime.tracing import span
from ari_common.secrets import REDACTED, Secret
from ari_permits.portals.errors import Blocked, PortalError, TimedOut, Transient, UnknownPage
from ari_permits.portals.refusals import check_destination, check_reply
from ari_permits.portals.robots import Robots, robots_url
from ari_permits.portals.trace import Pace, RawPage, Trace

LARGEST_OPERATION = 200_000_000
MOST_REQUESTS = 1_000
MOST_REDIRECTS = 5


class Shared:
    """What outlives a session. An adapter may leave things in `kept`, to be closed by `exits`."""

    def __init__(
        self,
        user_agent: str,
        proxy: Secret | None,
        timeout: float,
        socrata_token: Secret | None = None,
    ) -> None:
        self.user_agent = user_agent
        self.proxy = proxy
        self.timeout = timeout
        self.socrata_token = socrata_token
        self.robots = Robots(user_agent)
        self.http = http.Client(timeout, transport=_transport(proxy))
        self.locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self.kept: dict[str, Any] = {}
        self.exits = AsyncExitStack()
        self.exits.push_async_callback(self.http.aclose)

    def session(self, base_url: str, pace: Pace) -> "Session":
        return Session(self, base_url, pace)

    async def close(self) -> None:
        await self.exits.aclose()


def _transport(proxy: Secret | None) -> httpx2.AsyncHTTPTransport:
    """Portals are reached through this proxy or none, whatever the environment names."""
    try:
        return httpx2.AsyncHTTPTransport(proxy=proxy.reveal() if proxy else None)
    except (ValueError, httpx2.InvalidURL, ImportError):  # Their text may quote the password.
        raise AriError(
            "ARI_PERMITS_PROXIES has an address that cannot be used. Write each as "
            "http://user:password@host:port, with the password percent-encoded."
        ) from None


class Session:
    """Has cookies of its own, since a portal remembers one search and one record a visitor."""

    def __init__(self, shared: Shared, base_url: str, pace: Pace) -> None:
        self.shared = shared
        self.trace = Trace()
        self.cookies = httpx2.Cookies()
        self._base_url = base_url
        self._pace = pace
        self._concealed: list[str] = []

    async def get(self, name: str, url: str, headers: Mapping[str, str] | None = None) -> RawPage:
        return self._page(name, *await self.send("GET", url, headers))

    async def post(self, name: str, url: str, headers: Mapping[str, str], **body: Any) -> RawPage:
        """The body is `data` for a form, or `json`."""
        return self._page(name, *await self.send("POST", url, headers, **body))

    async def send(
        self, method: str, url: str, headers: Mapping[str, str] | None, **body: Any
    ) -> tuple[httpx2.Response, str, str]:
        """The reply, with its address after redirects and its text. Only a refusal is kept."""
        await self._check_allowed(url)
        request = self._request(method, url, headers, **body)
        reply, url, text = await self._follow(request, ask_robots=True)
        try:
            check_reply(reply.status_code, reply.headers, text)
        except PortalError:
            self.keep("refusal", url, text)
            raise
        return reply, url, text

    def keep(self, name: str, url: str, body: str) -> RawPage:
        for token in self._concealed:
            url, body = url.replace(token, REDACTED), body.replace(token, REDACTED)
        self.trace.pages.append(page := RawPage(name, url, body))
        return page

    def conceal(self, token: str) -> None:
        """Keep a session's token out of its pages, both those kept already and those to come."""
        if token in self._concealed:
            return
        self._concealed.append(token)
        kept, self.trace.pages = self.trace.pages, []
        for page in kept:
            self.keep(page.name, page.url, page.body)

    def _page(self, name: str, reply: httpx2.Response, url: str, body: str) -> RawPage:
        page = self.keep(name, url, body)
        if reply.status_code != 200:
            raise UnknownPage(f"HTTP {reply.status_code} from {url.partition('?')[0]}")
        return page

    async def _check_allowed(self, url: str) -> None:
        check_destination(self._base_url, url)
        async with self.shared.locks[robots_url(url)]:
            if not self.shared.robots.knows(url):
                self.shared.robots.learn(url, await self._read_robots(robots_url(url)))
        if not self.shared.robots.allows(url):
            raise Blocked("robots", f"robots.txt forbids {url.partition('?')[0]}")

    async def _take_turn(self) -> None:
        """Wait until one more request may be sent, and count it."""
        if self.trace.requests >= MOST_REQUESTS or self.trace.bytes > LARGEST_OPERATION:
            raise UnknownPage(
                f"no end after {self.trace.requests:,} requests and {self.trace.bytes:,} bytes"
            )
        await self._pace()
        self.trace.requests += 1

    async def _read_robots(self, url: str) -> str:
        """As in RFC 9309, a file that is not to be had allows all, and a server error nothing."""
        try:
            reply, _, body = await self._follow(self._request("GET", url), ask_robots=False)
        except (Blocked, UnknownPage):  # Sites send unknown paths to a login or a home page.
            return ""
        if reply.status_code == 429 or reply.status_code >= 500:
            check_reply(reply.status_code, reply.headers, body)
        return body if reply.status_code == 200 else ""

    async def _follow(
        self, request: httpx2.Request, ask_robots: bool
    ) -> tuple[httpx2.Response, str, str]:
        for _ in range(MOST_REDIRECTS + 1):
            await self._take_turn()
            with span("portal request", method=request.method) as traced:
                reply, body = await self._exchange(request)
                traced.set_attribute("status", reply.status_code)
            if not reply.has_redirect_location:
                return reply, str(request.url), body
            request = self._redirected(request, reply)
            check_destination(self._base_url, str(request.url))
            if ask_robots:
                await self._check_allowed(str(request.url))
        raise UnknownPage("the portal redirects in a circle")

    def _redirected(self, request: httpx2.Request, reply: httpx2.Response) -> httpx2.Request:
        try:
            url = str(request.url.join(reply.headers["location"]))
        except (httpx2.InvalidURL, ValueError):
            raise UnknownPage("the portal redirects to a malformed address") from None
        headers = {name: value for name, value in request.headers.items() if name != "cookie"}
        if reply.status_code in (307, 308):
            return self._request(request.method, url, headers, content=request.content)
        return self._request("GET", url, {k: v for k, v in headers.items() if k == "referer"})

    def _request(
        self, method: str, url: str, headers: Mapping[str, str] | None = None, **body: Any
    ) -> httpx2.Request:
        ours = {"user-agent": self.shared.user_agent, "accept": "*/*", "accept-encoding": "gzip"}
        try:
            return httpx2.Request(
                method, url, headers={**ours, **(headers or {})}, cookies=self.cookies, **body
            )
        except (httpx2.InvalidURL, ValueError):
            raise UnknownPage("the portal points to a malformed address") from None

    async def _exchange(self, request: httpx2.Request) -> tuple[httpx2.Response, str]:
        started = time.monotonic()
        try:
            reply = await self.shared.http.send(request)
        except http.TimedOut as error:
            raise TimedOut(str(error)) from None
        except http.TooLarge as error:
            raise UnknownPage(str(error)) from None
        except http.BadAddress:
            raise UnknownPage("the portal points to a malformed address") from None
        except http.RequestFailed as error:
            if isinstance(error, http.ProxyWantsLogin) and self.shared.proxy:
                raise AriError(f"Check ARI_PERMITS_PROXIES: {error}.") from None
            raise Transient(str(error)) from None
        finally:
            self.trace.seconds += time.monotonic() - started
        self.trace.bytes += len(reply.content)
        self.cookies.extract_cookies(reply)
        text = reply.content.decode(reply.encoding or "utf-8", "replace")
        return reply, text.removeprefix("\ufeff")
