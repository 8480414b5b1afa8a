import asyncio
from dataclasses import dataclass, field
from email import message_from_bytes, policy

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from ari_monitor.detector import Detector
from ari_monitor.server import WebServer


@dataclass
class Webhook:
    """Stands in for Slack. Only what it answers with 200 counts as received."""

    status: int = 200
    tries: int = 0
    received: list = field(default_factory=list)

    @property
    def texts(self):
        return [message["text"] for message in self.received]

    @property
    def titles(self):
        return [text.splitlines()[0].removeprefix("ARI: ") for text in self.texts]

    async def take(self, request):
        self.tries += 1
        if self.status == 200:
            self.received.append(await request.json())
        return web.Response(status=self.status, text=f"a reply about {request.url}")


@pytest.fixture
async def webhook(rig):
    hook, app = Webhook(), web.Application()
    app.router.add_post("/hooks/T0-secret-part", hook.take)
    server = await rig.enter(TestServer(app))
    rig.set(monitor_webhook_url=server.make_url("/hooks/T0-secret-part"))
    return hook


@pytest.fixture
async def mailbox(rig):
    """The mail that a bare SMTP server, with no TLS, has taken."""
    mail = []

    async def converse(reader, writer):
        writer.write(b"220 ready\r\n")
        while (line := (await reader.readline()).upper()) and not line.startswith(b"QUIT"):
            if line.startswith(b"DATA"):
                writer.write(b"354 go on\r\n")
                data = await reader.readuntil(b"\r\n.\r\n")
                mail.append(message_from_bytes(data[:-3], policy=policy.default))
            writer.write(b"250 ok\r\n")
        writer.write(b"221 bye\r\n")
        writer.close()

    server = await rig.enter(await asyncio.start_server(converse, "127.0.0.1", 0))
    rig.set(
        monitor_smtp_url=f"smtp://127.0.0.1:{server.sockets[0].getsockname()[1]}",
        monitor_mail_to="ops@example.com, oncall@example.com",
    )
    return mail


@pytest.fixture
def dashboard(rig):
    """Starts monitor's web server, and gives its address."""

    async def start(**settings):
        context = await rig.enter(rig.session(monitor_port=0, **settings))
        server = WebServer(context, Detector(context))
        context.resources.push_async_callback(server.close)
        await server.listen()
        return server.url

    return start
