"""The bucket, on a real S3-compatible server."""

import asyncio
import os
import secrets
import socket
from contextlib import suppress

import aiohttp
import pytest

from ari_common.model.commands.core import Erase
from tests.deploy.manifests import program
from tests.export.helpers import BASE_URL, files_under, mentions
from tests.support.waiting import eventually

TYPES = {
    "sitemap.xml": "application/xml",
    "agents.json": "application/json",
    "index.html": "text/html; charset=utf-8",
    "site.css": "text/css; charset=utf-8",
    "search.js": "text/javascript; charset=utf-8",
    "icon.svg": "image/svg+xml",
    "logo.png": "image/png",
}


@pytest.fixture
async def minio(tmp_path, monkeypatch):
    """The address of a MinIO of our own, whose credentials are in the environment."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        host, password = f"127.0.0.1:{free.getsockname()[1]}", secrets.token_hex()
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "ari")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", password)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "MINIO_ROOT_USER": "ari"}
    env |= {"MINIO_ROOT_PASSWORD": password, "MINIO_BROWSER": "off", "MINIO_UPDATE": "off"}
    command = [program("minio"), "server", "--quiet", "--address", host, tmp_path / "minio"]

    async def is_ready():
        with suppress(aiohttp.ClientConnectionError):
            async with aiohttp.request("GET", f"http://{host}/minio/health/cluster") as reply:
                return reply.ok

    server = await asyncio.create_subprocess_exec(*command, env=env)
    try:
        await eventually(is_ready)
        yield f"http://{host}"
    finally:
        server.kill()
        await server.wait()


async def test_an_erasure_reaches_the_bucket_and_the_site_in_it(rig, minio):
    client = pytest.importorskip("boto3").session.Session().client("s3", endpoint_url=minio)
    client.create_bucket(Bucket="site")
    rig.set(export_base_url=BASE_URL, export_bucket="s3://site", export_bucket_endpoint=minio)
    await rig.start_sandbox(agencies=1)
    agent = rig.agencies()[0].agents[1]
    agent.last_name = "Zanzibar"

    def stored():
        keys = (found["Key"] for found in client.list_objects_v2(Bucket="site")["Contents"])
        keys = (key for key in keys if not key.startswith(".ari-"))
        return {key: client.get_object(Bucket="site", Key=key)["Body"].read() for key in keys}

    await rig.run(site_in_bucket=True)
    assert any(key.endswith(".html") for key in mentions(stored(), agent))

    (site := rig.settings().exports / "site").joinpath("logo.png").write_bytes(b"Mine")
    await rig.order(Erase(agent=agent.id))
    await rig.export(site_in_bucket=True)

    pages = {path: data for path, data in files_under(site).items() if path[0] != "."}
    assert stored() == rig.files() | pages
    assert mentions(stored(), agent) == []
    assert {
        key: client.head_object(Bucket="site", Key=key)["ContentType"] for key in TYPES
    } == TYPES

    await rig.export()
    assert [key for key in stored() if key.endswith("index.html")] == ["search/index.html"]
