"""Clients for either server, and other commands that use one."""

import asyncio
import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import asyncpg
import nats
import psutil
import pytest

from ari import embedded

downloads = pytest.mark.skipif(
    not os.getenv("ARI_TEST_DOWNLOADS"), reason="set ARI_TEST_DOWNLOADS=1"
)

_COMMAND = """
import os, pathlib, signal, sys
from ari import embedded
# A shell has its background jobs ignore Ctrl-C, and their children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
{prelude}
with getattr(embedded, sys.argv[1])(pathlib.Path(sys.argv[2])):
    try:
        print("in", flush=True)
        sys.stdin.read()
    except KeyboardInterrupt:
        print("interrupted", flush=True)
        sys.stdin.read()
"""


@contextmanager
def use(name, home, say=print):
    """Use a server, and give the URL to write with."""
    with getattr(embedded, name)(home, say) as address:
        yield address if name == "nats" else address.writer


@contextmanager
def command(name, home, prelude=""):
    """Another process, which says "in" once it has the server and leaves with the block."""
    with subprocess.Popen(
        [sys.executable, "-c", _COMMAND.format(prelude=prelude), name, home],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        yield process


def orphan(name, home):
    """Leave a server behind by killing the command that started it, and give its pid."""
    with command(name, home) as other:
        assert other.stdout.readline() == "in\n"
        other.kill()
    return embedded.pid(home, name)


def write(url):
    """Store one more item, and return how many the server now holds."""
    if url.startswith("nats"):
        return asyncio.run(_publish(url))
    sql(url, "CREATE TABLE IF NOT EXISTS items (id int)")
    sql(url, "INSERT INTO items VALUES (1)")
    return sql(url, "SELECT count(*) FROM items")


async def _publish(url):
    async with await nats.connect(url, allow_reconnect=False) as client:
        await client.jetstream().add_stream(name="ITEMS", subjects=["items"])
        return (await client.jetstream().publish("items", b"1")).seq


def sql(url, statement):
    async def fetch():
        connection = await asyncpg.connect(url)
        try:
            return await connection.fetchval(statement)
        finally:
            await connection.close()

    return asyncio.run(fetch())


def port(url):
    return urlsplit(url).port


def alive(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.002)
    return result


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path
