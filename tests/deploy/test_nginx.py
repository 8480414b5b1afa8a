"""nginx with the deployed configuration, moved to a folder and a port of the test's own."""

import asyncio
import socket
from contextlib import suppress

import aiohttp

from tests.deploy.manifests import ROOT, program
from tests.support.waiting import eventually


async def test_each_file_is_served_compressed_and_with_its_own_type(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    conf = (ROOT / "deploy/k8s/base/nginx.conf").read_text().replace("0.0.0.0:8080", host)
    conf = conf.replace("/tmp/", f"{tmp_path}/").replace("/export/current", str(tmp_path))
    (tmp_path / "nginx.conf").write_text(f"master_process off;\n{conf}")

    async def served(name):
        (tmp_path / name).write_text(" " * 1000)
        with suppress(aiohttp.ClientConnectionError):
            async with aiohttp.request("GET", f"http://{host}/{name}") as reply:
                return reply.content_type, reply.headers.get("Content-Encoding")

    command = [program("nginx"), "-e", "stderr", "-c", tmp_path / "nginx.conf"]
    nginx = await asyncio.create_subprocess_exec(*command)
    try:
        assert await eventually(lambda: served("agents.json")) == ("application/json", "gzip")
        assert await served("sitemap.xml") == ("application/xml", "gzip")
    finally:
        nginx.kill()
        await nginx.wait()
