"""What all the portals share: a county, switches for trouble, and measures of their visitors."""

import asyncio
import secrets
import time
from abc import abstractmethod
from collections import OrderedDict
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler

from ari_sandbox import control
from ari_sandbox.portals.county import County
from ari_sandbox.standin import Admission, StandIn

MOST_SESSIONS = 5_000

State = TypeVar("State")


@dataclass(kw_only=True, eq=False)
class Portal(StandIn):
    """Every switch may be set at any time.

    `robots` is the text of robots.txt, if there is one. `block` refuses every other request.
    `broken` has the numbers of permits whose own page is an error. `latency` is the seconds that
    each reply takes: set some, or requests will hardly ever overlap.

    `most_concurrent` and `request_times` (as `time.monotonic`) cover robots.txt too, as does
    `requests`. `faults.add(Fault(...))` works as on any stand-in.
    """

    county: County = field(default_factory=County)
    robots: str | None = None
    block: Literal["forbidden", "banned", "challenge", "login"] | None = None
    broken: set[str] = field(default_factory=set)
    latency: float = 0
    most_concurrent: int = field(default=0, init=False)
    request_times: list[float] = field(default_factory=list, init=False, repr=False)
    user_agents: set[str] = field(default_factory=set, init=False)
    _in_flight: int = field(default=0, init=False)

    @property
    @abstractmethod
    def catalog_entry(self) -> dict[str, Any]:
        """What a catalog must say of this portal, while it is serving."""

    @abstractmethod
    def pages(self) -> list[web.RouteDef]: ...

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/robots.txt", self._robots), *self.pages()]

    def admit(self, request: web.Request) -> Admission:
        if self.block is None or request.path == "/robots.txt":
            return Admission()
        refusals = {
            "forbidden": html("<h1>Access denied</h1>", 403),
            "banned": html("<h1>Error 1015</h1> You are being rate limited", 429),
            "challenge": html("<title>Just a moment...</title>", 403),
            "login": redirect("/Login.aspx"),
        }
        return Admission(refusals[self.block])

    async def _robots(self, request: web.Request) -> web.Response:
        return web.Response(text=self.robots or "", status=404 if self.robots is None else 200)

    @web.middleware
    async def _intercept(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path.startswith(control.PREFIX):
            return await handler(request)
        self.request_times.append(time.monotonic())
        self.user_agents.add(request.headers.get("User-Agent", ""))
        self._in_flight += 1
        self.most_concurrent = max(self.most_concurrent, self._in_flight)
        try:
            await asyncio.sleep(self.latency)
            return await super()._intercept(request, handler)
        finally:
            self._in_flight -= 1


class Sessions(Generic[State]):
    """Visitors' state, by cookie. The oldest are forgotten, as on a real server."""

    def __init__(self, *cookies: str) -> None:
        self._cookies = cookies
        self._states: OrderedDict[str, State] = OrderedDict()

    def of(self, request: web.Request) -> State | None:
        values = {request.cookies.get(name, "") for name in self._cookies}
        return self._states.get(values.pop()) if len(values) == 1 else None

    def start(self, state: State, reply: web.Response) -> None:
        key = secrets.token_hex(8)
        self._states[key] = state
        for name in self._cookies:
            reply.set_cookie(name, key, httponly=True)
        if len(self._states) > MOST_SESSIONS:
            self._states.popitem(last=False)


def html(markup: str, status: int = 200) -> web.Response:
    return web.Response(text=markup, status=status, content_type="text/html")


def redirect(location: str) -> web.Response:
    return web.Response(status=302, headers={"Location": location})


async def posted(request: web.Request) -> dict[str, str]:
    return {name: str(value) for name, value in (await request.post()).items()}
