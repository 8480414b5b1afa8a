"""What every stand-in does: serve HTTP, keep a record, and fail when told to."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from urllib.parse import unquote_plus

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from ari_sandbox import control
from ari_sandbox.faults import Fault, Faults
from ari_sandbox.record import Call
from ari_sandbox.replies import problem

Clock = Callable[[], datetime]

# A request held at a gate may never finish, so shutdown cannot afford to wait for it.
SHUTDOWN_SECONDS = 0.05


def system_clock() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True)
class Admission:
    """The verdict on a call as it arrives."""

    refusal: web.Response | None = None
    headers: dict[str, str] = field(default_factory=dict)


@dataclass(kw_only=True, eq=False)
class StandIn(ABC):
    clock: Clock = system_clock
    url: str = field(default="", init=False)
    requests: list[Call] = field(default_factory=list, init=False, repr=False)
    faults: Faults = field(default_factory=Faults, init=False, repr=False)

    @abstractmethod
    def routes(self) -> list[web.RouteDef]: ...

    def is_call(self, request: web.Request) -> bool:
        """Whether the request is recorded and has to be admitted."""
        return True

    def admit(self, request: web.Request) -> Admission:
        """Check and charge a call. This precedes any fault, so a faulty call is paid for."""
        return Admission()

    @asynccontextmanager
    async def serving(self, port: int = 0, host: str = "127.0.0.1") -> AsyncIterator[str]:
        """Listen until the block ends, yielding the base URL. Port 0 takes any free port."""
        app = web.Application(middlewares=[self._intercept])
        app.add_routes(self.routes() + control.Control(self.requests, self.faults).routes())
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=SHUTDOWN_SECONDS)
        await runner.setup()
        try:
            await web.TCPSite(runner, host, port).start()
            authority = f"[{host}]" if ":" in host else host
            self.url = f"http://{authority}:{runner.addresses[0][1]}"
            yield self.url
        finally:
            await runner.cleanup()

    @web.middleware
    async def _intercept(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path.startswith(control.PREFIX):
            return await handler(request)
        body = await request.read()
        call = Call(request.method, unquote_plus(request.raw_path), body, self.clock())
        admission = Admission()
        if self.is_call(request):
            self.requests.append(call)
            admission = self.admit(request)
        fault = self.faults.strike(call.url) or Fault()
        await _hold(fault)
        if fault.reset:
            return _reset(request)
        reply = await _answer(request, handler, admission, fault)
        reply.headers.update(admission.headers)
        reply.headers.update(fault.headers)
        call.status = reply.status
        return reply


async def _hold(fault: Fault) -> None:
    if fault.gate:
        await fault.gate.wait()
    if fault.delay:
        await asyncio.sleep(fault.delay)


def _reset(request: web.Request) -> web.Response:
    if request.transport:
        request.transport.abort()
    return web.Response()  # aiohttp insists on a reply, though it has nowhere to send it.


async def _answer(
    request: web.Request, handler: Handler, admission: Admission, fault: Fault
) -> web.StreamResponse:
    if fault.replaces_reply:
        return web.Response(status=fault.status or 200, body=fault.body)
    if admission.refusal is not None:
        return admission.refusal
    try:
        reply = await handler(request)
    except web.HTTPException as error:
        return problem(error.status, error.reason, error.text or "")
    if fault.rewrite and isinstance(reply, web.Response) and isinstance(reply.body, bytes):
        reply.body = msgspec.json.encode(fault.rewrite(msgspec.json.decode(reply.body)))
    return reply
