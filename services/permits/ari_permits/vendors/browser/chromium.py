"""A browser tab that runs a portal's scripts, but has no network of its own.

Each request that a page makes is sent by the operation's `Session`. So it is paced, counted,
checked against robots.txt and signed with our User-Agent, exactly as for any other vendor.
"""

import asyncio
import shutil
from contextlib import AsyncExitStack, suppress
from typing import Self

import httpx2
from playwright.async_api import Browser, Error, Frame, Page, Request, Route, async_playwright

from ari_common.errors import AriError
from ari_permits.portals.errors import Blocked, TimedOut, Transient, UnknownPage
from ari_permits.portals.refusals import check_destination, is_same_site
from ari_permits.portals.session import Session, Shared
from ari_permits.portals.trace import RawPage

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
_FLAGS = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--disable-gpu",
    "--disable-software-rasterizer",
)
_NEEDED = ("document", "script", "xhr", "fetch")
_OURS_TO_SET = ("user-agent", "cookie", "host", "accept-encoding", "content-length", "sec-ch-ua")


def find_browser() -> str | None:
    return next(filter(None, map(shutil.which, _PROGRAMS)), None)


class _Errand:
    """One page's load, until it has made the call that we want."""

    def __init__(self, session: Session, call: str | None) -> None:
        self.session = session
        self.call = call
        self.result: RawPage | Exception | None = None
        self.stirred = asyncio.Event()

    def end(self, result: RawPage | Exception) -> None:
        self.result = self.result or result
        self.stirred.set()

    def inspect(self, request: Request, reply: httpx2.Response, body: str) -> None:
        kind = request.resource_type
        wanted = kind in ("xhr", "fetch") and self.call and self.call in request.url
        if reply.status_code != 200 and (wanted or kind == "document"):
            self.end(UnknownPage(f"HTTP {reply.status_code} from {reply.url.path}"))
        elif wanted:
            self.end(self.session.keep("list", request.url, body))


class Tab:
    """Keeps one portal's cookies and storage from parcel to parcel, until something fails."""

    def __init__(self, shared: Shared, base_url: str) -> None:
        self._shared = shared
        self._base_url = base_url
        self._one_errand = asyncio.Lock()
        self._one_request = asyncio.Lock()
        self._exits = AsyncExitStack()
        self._browser: Browser | None = None
        self._page: Page | None = None
        self._errand: _Errand | None = None
        self._cookies = httpx2.Cookies()
        self._scripts: dict[str, tuple[httpx2.Response, str]] = {}
        self._relays: set[asyncio.Task[object]] = set()

    @classmethod
    def of(cls, shared: Shared, base_url: str) -> Self:
        if base_url not in shared.kept:
            shared.kept[base_url] = cls(shared, base_url)
            shared.exits.push_async_callback(shared.kept[base_url].close)
        tab: Self = shared.kept[base_url]
        return tab

    async def capture(self, session: Session, start: str | None, url: str, call: str) -> RawPage:
        """Open `url`, and give the reply to the request whose address contains `call`."""
        async with self._one_errand:
            try:
                if self._page is None:
                    self._page = await self._new_page()
                    if start:
                        await self._run(self._page, _Errand(session, None), start)
                reply = await self._run(self._page, _Errand(session, call), url)
                if reply is None:
                    raise TimedOut(f"the page never called {call}; check data_call")
                return reply
            except BaseException as error:
                await self._end_session()  # It may have lapsed. The next errand starts anew.
                if isinstance(error, Error):
                    raise Transient(f"the browser failed: {error.message}") from None
                raise

    async def close(self) -> None:
        self._browser = self._page = None
        with suppress(Error):
            await self._exits.aclose()

    async def _end_session(self) -> None:
        page, self._page = self._page, None
        self._cookies.clear()
        self._scripts.clear()
        if page:
            with suppress(Error):
                await page.close()

    async def _new_page(self) -> Page:
        if not (self._browser and self._browser.is_connected()):
            await self.close()
            self._browser = await self._launch()
        agent = self._shared.user_agent
        page = await self._browser.new_page(user_agent=agent, service_workers="block")
        await page.route("**/*", self._relay)
        page.on("framenavigated", self._notice_login)
        return page

    async def _launch(self) -> Browser:
        playwright = await self._exits.enter_async_context(async_playwright())
        try:
            browser = await playwright.chromium.launch(executable_path=find_browser(), args=_FLAGS)
        except Error as error:
            cause = error.message.partition("\n")[0]
            raise AriError(f"Cannot start Chromium. Install it on the PATH. ({cause})") from None
        self._exits.push_async_callback(browser.close)
        return browser

    async def _run(self, page: Page, errand: _Errand, url: str) -> RawPage | None:
        await page.goto("about:blank")  # The last parcel's page must not answer for this one.
        self._errand = errand
        loading = asyncio.create_task(_load(page, url, errand))
        try:
            await self._wait(errand, loading)
        finally:
            self._errand = None
            # A request still under way would outlive the operation that it was paced for.
            tasks = [loading, *self._relays]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        if isinstance(errand.result, Exception):
            raise errand.result
        return errand.result

    async def _wait(self, errand: _Errand, loading: asyncio.Task[None]) -> None:
        """Time spent waiting for our turn is not the portal's, so only silence times out."""
        while errand.result is None and (errand.call or not loading.done()):
            errand.stirred.clear()
            try:
                await asyncio.wait_for(errand.stirred.wait(), self._shared.timeout)
            except TimeoutError:
                if not self._relays:
                    return

    def _notice_login(self, frame: Frame) -> None:
        if self._errand and frame.parent_frame is None:
            try:
                check_destination(self._base_url, frame.url)
            except Blocked as error:
                self._errand.end(error)
            except UnknownPage:
                pass

    async def _relay(self, route: Route) -> None:
        errand, request = self._errand, route.request
        needed = request.resource_type in _NEEDED and is_same_site(self._base_url, request.url)
        if errand and needed:
            task = asyncio.create_task(self._answer(route, errand))
            self._relays.add(task)
            await asyncio.wait([task])
            self._relays.discard(task)
            errand.stirred.set()
            if not task.cancelled():
                if not isinstance(error := task.exception(), Exception):
                    return
                errand.end(error)
        with suppress(Error):
            await route.abort()

    async def _answer(self, route: Route, errand: _Errand) -> None:
        request = route.request
        async with self._one_request:
            if errand.result:
                return
            reply, body = self._scripts.get(request.url) or await self._send(route, errand.session)
            errand.inspect(request, reply, body)
        if request.resource_type == "script" and reply.status_code == 200:
            self._scripts[request.url] = (reply, body)
        kind = reply.headers.get("content-type", "text/html").partition(";")[0] + ";charset=utf-8"
        await route.fulfill(status=reply.status_code, content_type=kind, body=body)

    async def _send(self, route: Route, session: Session) -> tuple[httpx2.Response, str]:
        request = route.request
        headers = {k: v for k, v in request.headers.items() if not k.startswith(_OURS_TO_SET)}
        session.cookies = self._cookies
        reply, _, body = await session.send(
            request.method, request.url, headers, content=request.post_data_buffer
        )
        # Scripts copy some cookies into headers, as Angular does with its token against forgery.
        await request.frame.page.context.add_cookies(
            [
                {"name": c.name, "value": c.value or "", "url": _root(request.url)}
                for c in self._cookies.jar
            ]
        )
        return reply, body


async def _load(page: Page, url: str, errand: _Errand) -> None:
    try:
        await page.goto(url, wait_until="commit" if errand.call else "networkidle", timeout=0)
    except Error as error:
        errand.end(error)
    errand.stirred.set()


def _root(url: str) -> str:
    return str(httpx2.URL(url).join("/"))
