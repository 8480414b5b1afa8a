"""`/healthz` and `/readyz`, for a process that is meant to stay up."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from aiohttp import web

from ari_common.errors import AriError
from ari_common.runtime.service import SERVER_ERRORS, Context, Loop
from ari_common.runtime.settings import Settings

# Far longer than the longest step, which is an export.
STUCK_AFTER_SECONDS = 900
_PROBE_SECONDS = 2


@dataclass
class Health:
    """Filled in once the servers have been reached."""

    context: Context | None = None
    loops: Sequence[Loop] = ()

    async def fatal_problems(self) -> list[str]:
        """What only a restart can cure. A server that is down is not such a thing."""
        if self.context and self.context.log.client.is_closed:
            return ["NATS has closed for good"]
        return [f"{loop.name} is stuck" for loop in self.loops if _is_stuck(loop)]

    async def reasons_not_ready(self) -> list[str]:
        """What keeps it from its work just now."""
        if self.context is None:
            return ["waiting for NATS and Postgres"]
        servers = {"NATS": self.context.log.last_seq, "Postgres": self.context.database.ping}
        silent = [
            f"{name} does not answer" for name, ask in servers.items() if not await _answers(ask)
        ]
        return silent + [f"{loop.name} is not ready" for loop in self.loops if not loop.is_ready]


@asynccontextmanager
async def serving(health: Health, settings: Settings) -> AsyncIterator[None]:
    app = web.Application()
    app.router.add_get("/healthz", _route(health.fatal_problems))
    app.router.add_get("/readyz", _route(health.reasons_not_ready))
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, settings.health_host, settings.health_port).start()
        except OSError as error:
            raise AriError(f"Cannot listen on ARI_HEALTH_PORT: {error}") from None
        yield
    finally:
        await runner.cleanup()


def _is_stuck(loop: Loop) -> bool:
    """One that is still getting ready may be replaying the log, and a restart would begin again."""
    if loop.stepped_at is None or not (loop.is_ready or loop.is_failing):
        return False
    return time.monotonic() - loop.stepped_at > STUCK_AFTER_SECONDS


def _route(
    problems: Callable[[], Awaitable[list[str]]],
) -> Callable[[web.Request], Awaitable[web.Response]]:
    async def respond(_: web.Request) -> web.Response:
        found = await problems()
        return web.Response(status=503 if found else 200, text="\n".join(found or ["ok"]) + "\n")

    return respond


async def _answers(ask: Callable[[], Awaitable[object]]) -> bool:
    try:
        async with asyncio.timeout(_PROBE_SECONDS):
            await ask()
    except (*SERVER_ERRORS, AriError):
        return False
    return True
