"""nginx with the deployed configuration, moved to a folder and a port of the test's own."""

import asyncio
import socket
from contextlib import suppress

import aiohttp

from tests.deploy.manifests import ROOT, program
from tests.support.waiting import eventually


def put(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(" " * 1000)


async def test_the_site_and_the_export_are_served_compressed_and_with_their_types(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    conf = (ROOT / "deploy/k8s/base/nginx.conf").read_text().replace("0.0.0.0:8080", host)
    conf = conf.replace("/tmp/", f"{tmp_path}/").replace("/export/", f"{tmp_path}/")
    (tmp_path / "nginx.conf").write_text(f"master_process off;\n{conf}")
    for name in ("agents/jo/index.html", "404.html", "search.js", "sitemap.xml", ".ari-site"):
        put(tmp_path / "site" / name)
    put(tmp_path / "current/agents/jo.json")

    async def served(path):
        with suppress(aiohttp.ClientConnectionError):
            async with aiohttp.request("GET", f"http://{host}{path}") as reply:
                assert reply.headers["Content-Encoding"] == "gzip"
                return reply.status, reply.url.path, reply.content_type

    command = [program("nginx"), "-e", "stderr", "-c", tmp_path / "nginx.conf"]
    nginx = await asyncio.create_subprocess_exec(*command)
    try:
        await eventually(lambda: served("/404.html"))
        assert await served("/agents/jo") == (200, "/agents/jo/", "text/html")
        assert await served("/agents/jo.json") == (200, "/agents/jo.json", "application/json")
        assert await served("/sitemap.xml") == (200, "/sitemap.xml", "application/xml")
        assert await served("/search.js") == (200, "/search.js", "text/javascript")
        for path in ("/agents/", "/agents/sam/", "/.ari-site"):
            assert await served(path) == (404, path, "text/html")
    finally:
        nginx.kill()
        await nginx.wait()
