"""The rule that every HTTP request keeps to."""

import asyncio
import gzip
import logging
from contextlib import asynccontextmanager, suppress

import pytest

from ari_common.runtime import http
from ari_common.secrets import Secret

OK = b"HTTP/1.1 200 OK\r\n"


@asynccontextmanager
async def serving(reply, *, drips=False):
    async def answer(reader, writer):
        with suppress(ConnectionError):
            await reader.readuntil(b"\r\n\r\n")
            writer.write(reply)
            while drips:
                writer.write(b".")
                await writer.drain()
                await asyncio.sleep(0.01)
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/hidden-path"


async def test_the_time_limit_is_for_the_whole_reply():
    async with serving(OK + b"\r\n", drips=True) as url, http.Client(0.2) as client:
        with pytest.raises(http.TimedOut, match=r"no reply within 0\.2 s"):
            await client.get(url)


async def test_lines_are_limited_one_by_one_and_in_number():
    lines = []
    body = b"first\n\n" + b"x" * 200_000 + b"\nlast"
    async with serving(OK + b"\r\n" + body) as url, http.Client(5, largest=6) as client:
        await client.send_for_lines(client.build_request("GET", url), lines.append, most=3)
        with pytest.raises(http.TooLarge):
            await client.send_for_lines(client.build_request("GET", url), len, most=2)
    assert lines == [b"first\n", b"", b"last"]


async def test_the_size_limit_counts_what_a_reply_unpacks_to():
    packed = OK + b"content-encoding: gzip\r\n\r\n" + gzip.compress(bytes(1000))
    async with serving(packed) as url:
        async with http.Client(30, largest=1000) as client:
            assert (await client.get(url)).content == bytes(1000)
        async with http.Client(30, largest=999) as client:
            with pytest.raises(http.TooLarge, match="larger than 999 bytes"):
                await client.get(url)


async def test_a_redirect_is_not_followed_even_on_request():
    moved = b"HTTP/1.1 307 Moved\r\nlocation: /elsewhere\r\n\r\n"
    async with serving(moved) as url, http.Client(30) as client:
        assert (await client.get(url, follow_redirects=True)).status_code == 307


async def test_a_failure_quotes_no_header():
    async with serving(OK + b"hidden words\r\n\r\n") as url, http.Client(30) as client:
        with pytest.raises(http.RequestFailed, match=r"^no reply: RemoteProtocolError$"):
            await client.get(url)


async def test_a_webhook_is_judged_by_its_status_and_its_address_is_never_told(caplog):
    caplog.set_level(logging.INFO, "httpx2")
    async with serving(OK + b"\r\n", drips=True) as url:
        assert await http.call_webhook(Secret(url), 30) == 200
    with pytest.raises(http.Unreachable, match=r"^no connection$"):
        await http.call_webhook(Secret(url), 30)

    assert "hidden-path" not in caplog.text


@pytest.mark.parametrize("url", ["T0/hidden-path", "http:///hidden-path", "http://127.0.0.1:x"])
async def test_a_malformed_address_is_refused_and_not_quoted(url):
    with pytest.raises(http.BadAddress, match=r"^not an http\(s\) address$"):
        await http.call_webhook(Secret(url), 30)
