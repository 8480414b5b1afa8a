"""Keeps the web server listening."""

import asyncio
from typing import TYPE_CHECKING

import structlog

from ari_common.runtime.service import Context, Loop
from ari_monitor.detector import Detector

if TYPE_CHECKING:
    from aiohttp import web

logger = structlog.get_logger()


class WebServer(Loop):
    """If it cannot have its port it says so once, and keeps trying while the harvest goes on."""

    name = "monitor dashboard"

    def __init__(self, context: Context, detector: Detector) -> None:
        self.url: str | None = None
        self._context = context
        self._detector = detector
        self._runner: web.AppRunner | None = None
        self._has_complained = False

    @property
    def is_ready(self) -> bool:
        return super().is_ready and self.url is not None

    async def step(self) -> None:
        if self.url is None:
            await self.listen()
        await asyncio.sleep(1)

    async def is_done(self, last_seq: int) -> bool:
        return True

    async def close(self) -> None:
        if self._runner:
            await self._runner.cleanup()

    async def listen(self) -> None:
        from aiohttp import web

        from ari_monitor.routes import Routes

        host, port = self._context.settings.monitor.host, self._context.settings.monitor.port
        if self._runner is None:
            app = Routes(self._context, self._detector).application()
            self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
            await self._runner.setup()
        site = web.TCPSite(self._runner, host, port)
        try:
            await site.start()
        except (OSError, UnicodeError) as error:
            await site.stop()
            if not self._has_complained:
                advice = "set ARI_MONITOR_HOST or ARI_MONITOR_PORT"
                logger.error("the dashboard cannot listen", problem=str(error), advice=advice)
            self._has_complained = True
            return
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self._runner.addresses[0][1]}"
        logger.info("dashboard listening", url=self.url)
