"""The web application. It answers GET alone, and changes nothing."""

import asyncio
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from ari_common import text
from ari_common.runtime.service import SERVER_ERRORS, Context
from ari_monitor import metrics, pages
from ari_monitor.cached_counts import CachedCounts
from ari_monitor.detector import Detector, is_first_start
from ari_monitor.health import before_any_data
from ari_monitor.observation import is_readable
from ari_monitor.rendering import render

_PATIENCE = 20
_LOOPBACK = ("127.0.0.1", "::1", "localhost")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src data:; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Routes:
    def __init__(self, context: Context, detector: Detector) -> None:
        self._context = context
        self._detector = detector
        self._cached = CachedCounts(context.settings)
        # However many tabs are open, the harvest keeps most of Postgres.
        self._turns = asyncio.Semaphore(2)

    def application(self) -> web.Application:
        app = web.Application(middlewares=[self._guard])
        app.router.add_get("/", self._overview)
        app.router.add_get("/metrics", self._metrics)
        app.router.add_get("/style.css", self._style)
        app.router.add_get("/held-text", self._held_text)
        for name in pages.LISTS:
            app.router.add_get("/" + name.replace("_", "-"), self._listing, name=name)
        return app

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        # A web page could otherwise read a loopback server, by pointing its own name at it.
        if self._context.settings.monitor.host in _LOOPBACK and request.url.host not in _LOOPBACK:
            raise web.HTTPMisdirectedRequest(text="Use localhost, or set ARI_MONITOR_HOST.")
        try:
            async with asyncio.timeout(_PATIENCE):
                reply = await handler(request)
        except SERVER_ERRORS as error:
            reply = await self._without_tables(error)
        reply.headers.update(_HEADERS)
        return reply

    async def _without_tables(self, error: BaseException) -> web.Response:
        log, settings = self._context.log, self._context.settings
        server = "Postgres" if await is_readable(log) else "NATS"
        if server == "Postgres" and await is_first_start(log, error):
            summary = before_any_data(has_domain=settings.domain_is_set_up)
            return self._page("first_start", summary=summary)
        reply = self._page("unavailable", server=server, problem=type(error).__name__)
        reply.set_status(503)
        return reply

    async def _overview(self, _: web.Request) -> web.Response:
        if not await is_readable(self._context.log):
            raise ConnectionError
        async with self._turns:
            shown = await pages.overview(self._context, self._detector, self._cached)
        return self._page("overview", **shown)

    async def _listing(self, request: web.Request) -> web.Response:
        name, page = request.match_info.route.name or "", _page_number(request)
        words = text.one_line(request.query.get("q", ""))
        async with self._turns:
            return self._page(name, **await pages.listing(self._context, name, page, words))

    async def _held_text(self, request: web.Request) -> web.Response:
        async with self._turns:
            shown = await pages.held_text(self._context, _page_number(request))
        return self._page("held_text", **shown)

    async def _metrics(self, _: web.Request) -> web.Response:
        body = await metrics.scrape(self._context, self._detector, self._cached)
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

    async def _style(self, _: web.Request) -> web.Response:
        return web.Response(text=render("style.css"), content_type="text/css")

    def _page(self, name: str, **values: Any) -> web.Response:
        now, settings = self._context.clock(), self._context.settings
        page = render(f"{name}.html", here=name, now=now, settings=settings, **values)
        return web.Response(text=page, content_type="text/html")


def _page_number(request: web.Request) -> int:
    page = request.query.get("page", "1")
    if not (page.isdecimal() and len(page) < 9 and int(page) > 0):
        raise web.HTTPBadRequest(text="page must be a number, from 1.")
    return int(page)
