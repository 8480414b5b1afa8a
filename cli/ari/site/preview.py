"""Serves the site straight from the export, so that a reload shows the newest one."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import urlsplit

from aiohttp import web

from ari.site.rendering import Site, release_in
from ari_common.errors import AriError


@asynccontextmanager
async def previewing(export: Path, title: str, port: int) -> AsyncIterator[str]:
    """Listens on loopback until the block ends, yielding the address."""
    site = Site(export, title)

    async def answer(request: web.BaseRequest) -> web.Response:
        nonlocal site
        if release_in(export) != site.release:
            site = Site(export, title)
        return _reply(site, request.path)

    runner = web.ServerRunner(web.Server(answer, access_log=None), shutdown_timeout=0.1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, "127.0.0.1", port).start()
        except OSError as error:
            raise AriError(f"Cannot listen on port {port} ({error}). Try --port.") from None
        yield f"http://127.0.0.1:{runner.addresses[0][1]}/"
    finally:
        await runner.cleanup()


def _reply(site: Site, address: str) -> web.Response:
    address = address.removeprefix(urlsplit(site.manifest.base_url or "").path + "/")
    path = address.removeprefix("/")
    if path == "" or path.endswith("/"):
        path += "index.html"
    if (data := site.file(path)) is not None:
        kind = mimetypes.guess_type(path)[0] or "text/plain"
        return web.Response(body=data, content_type=kind, charset="utf-8")
    if site.file(f"{path}/index.html") is not None:
        return web.Response(status=302, headers={"Location": f"/{path}/"})
    return web.Response(status=404, body=site.file("404.html"), content_type="text/html")
