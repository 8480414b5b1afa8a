"""What is past a stated size is refused by name, and without being read to its end."""

import asyncio
from datetime import UTC, datetime

import pytest

from ari_common.errors import AriError
from ari_common.model import commands
from ari_common.model.commands.registry import COMMANDS
from ari_common.model.events.work import Call, RunEnded
from ari_common.runtime.http import LARGEST_REPLY, Client
from ari_common.runtime.log import TooLarge
from ari_common.runtime.outcomes import Unsuccessful
from ari_sources import seeds
from ari_sources.domain.transport import exchange
from ari_sources.files.reading import ReadOptions

NOW = datetime(2030, 1, 1, tzinfo=UTC)


async def test_an_endless_reply_is_dropped_at_the_limit():
    sent, hung_up = 0, asyncio.Event()

    async def gush(reader, writer):
        nonlocal sent
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        try:
            while True:
                writer.write(bytes(2**20))
                sent += 2**20
                await writer.drain()
        except ConnectionError:
            hung_up.set()

    server = await asyncio.start_server(gush, "127.0.0.1", 0)
    url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    async with server, Client(60) as http:
        with pytest.raises(Unsuccessful) as refusal:
            await exchange(http, Call(endpoint="/", verdict="trouble"), "GET", url)
        await hung_up.wait()

    assert refusal.value.outcome.reason == "the reply is larger than 20,000,000 bytes"
    assert sent < 3 * LARGEST_REPLY


def test_a_command_may_reach_the_limit_but_not_pass_it():
    largest = b'{"budget": "domain"}'.ljust(commands.LARGEST_COMMAND)

    assert commands.parse(COMMANDS, "pause", largest).budget == "domain"
    with pytest.raises(commands.Rejected, match="larger than 256,000 bytes"):
        commands.parse(COMMANDS, "pause", largest + b" ")


def test_a_command_nested_too_deep_is_rejected():
    with pytest.raises(commands.Rejected, match="not JSON"):
        commands.parse(COMMANDS, "correct", b'{"agent": 1, "fields": {"a": ' + b"[" * 200_000)


async def test_an_event_too_large_for_nats_is_refused_and_the_connection_lives(rig):
    async with rig.session() as context:
        before = await context.log.last_seq()
        with pytest.raises(TooLarge, match="the limit is 1,000,000"):
            await context.log.append(RunEnded(at=NOW, run="x" * 2**20, status="error"))

        assert await context.log.append(RunEnded(at=NOW, run="x", status="error")) == before + 1


def test_a_seed_file_too_large_for_memory_is_refused_unread(tmp_path):
    with (tmp_path / "seed.json").open("wb") as sparse:
        sparse.truncate(2**40)

    with pytest.raises(AriError, match="larger than 100,000,000 bytes"):
        seeds.read(tmp_path / "seed.json", ReadOptions())
