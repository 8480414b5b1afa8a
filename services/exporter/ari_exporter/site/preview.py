"""Serves the site straight from the export, so that a reload shows the newest one."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import unquote

from aiohttp import web

from ari_common.errors import AriError
from ari_exporter.files import content_type
from ari_exporter.site.release import release_in
from ari_exporter.site.rendering import Site


@asynccontextmanager
async def previewing(export: Path, title: str | None, port: int) -> AsyncIterator[str]:
    """Listens on loopback until the block ends, yielding the address."""
    site = Site(export, title)

    async def answer(request: web.BaseRequest) -> web.Response:
        nonlocal site
        try:
            if release_in(export) != site.release.folder:
                site = Site(export, title)
            return _reply(site, request)
        except AriError as error:
            return web.Response(status=500, text=str(error))

    runner = web.ServerRunner(web.Server(answer, access_log=None), shutdown_timeout=0.1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, "127.0.0.1", port).start()
        except OSError as error:
            raise AriError(f"Cannot listen on port {port} ({error}). Try --port.") from None
        yield f"http://127.0.0.1:{runner.addresses[0][1]}{site.release.base_path}/"
    finally:
        await runner.cleanup()


def _reply(site: Site, request: web.BaseRequest) -> web.Response:
    base = site.release.base_path
    is_under_base = f"{request.path}/".startswith(f"{unquote(base)}/")
    address = request.path.removeprefix(unquote(base)) if is_under_base else request.path
    if target := site.release.redirects.get(address.removesuffix("index.html").rstrip("/")):
        return _redirect(301, f"{base}{target}/", request)
    if not (found := _find(site, address)):
        return web.Response(status=404, body=site.file("404.html"), content_type="text/html")
    proper, path, data = found
    if request.path != unquote(base) + proper:
        return _redirect(302, base + proper, request)
    return web.Response(body=data, headers={"Content-Type": content_type(path)})


def _find(site: Site, address: str) -> tuple[str, str, bytes] | None:
    """The address with any slash that it lacks, its file's path, and the file."""
    for proper in (address, f"{address}/"):
        path = proper[1:] + ("index.html" if proper.endswith("/") else "")
        if (data := site.file(path)) is not None:
            return proper, path, data
    return None


def _redirect(status: int, address: str, request: web.BaseRequest) -> web.Response:
    query = request.rel_url.raw_query_string
    # A browser would remember a 301, and the next export or the next site on this port may differ.
    headers = {"Location": address + (query and f"?{query}"), "Cache-Control": "no-store"}
    return web.Response(status=status, headers=headers)
