"""The connection to NATS, and the streams that ARI keeps there."""

import asyncio
import re
import ssl
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any, TypeVar
from urllib.parse import urlsplit

import nats.errors
import structlog
from nats.aio.client import Client
from nats.js import JetStreamContext
from nats.js.api import RawStreamMsg, StreamConfig
from nats.js.errors import APIError, NoStreamResponseError, NotFoundError, ServiceUnavailableError

from ari_common.errors import AriError
from ari_common.model.events import ALL_SUBJECTS
from ari_common.runtime.settings import Settings
from ari_common.secrets import redact

T = TypeVar("T")
logger = structlog.get_logger()

LOG_STREAM = "ARI"
COMMAND_STREAM = "ARI_COMMANDS"
COMMAND_PREFIX = "ari.commands."
STREAM_SUBJECTS = {LOG_STREAM: ALL_SUBJECTS, COMMAND_STREAM: COMMAND_PREFIX + ">"}

PATIENCE_SECONDS = 60
# None of these says whether the server acted on the request.
UNANSWERED = (
    TimeoutError,
    NoStreamResponseError,
    ServiceUnavailableError,
    nats.errors.NoRespondersError,
    nats.errors.OutboundBufferLimitError,
)
_STORE_FAILED = 10077
# The server's limit on what it stores, the account's, and either one when a stream is created.
_NO_ROOM = (10023, 10002, 10047)


class Broker(Client):
    """`refused` is set when the server denies us a subject, which otherwise looks like silence."""

    def __init__(self, replicas: int) -> None:
        super().__init__()
        self.replicas = replicas
        self.refused = asyncio.Event()


@asynccontextmanager
async def connect(settings: Settings, *, wait: float | None) -> AsyncIterator[Broker]:
    """Waits `wait` seconds for a first connection, or for ever; then reconnects without limit."""
    client, problems = Broker(settings.nats_replicas), deque[Exception](maxlen=1)

    async def note(problem: Exception) -> None:
        problems.append(problem)
        if "permissions violation" in str(problem).lower():
            client.refused.set()
        if client.is_connected or client.is_reconnecting or wait is None:
            logger.warning("NATS connection problem", problem=repr(problem))

    try:
        async with asyncio.timeout(wait):
            await client.connect(
                **_address(settings),
                name="ari",
                error_cb=note,
                max_reconnect_attempts=-1,
                reconnect_time_wait=1,
                ping_interval=5,
            )
    except (OSError, nats.errors.Error) as error:
        cause = problems[0] if problems else error
        raise AriError(redact(f"Cannot connect to NATS ({cause}). Check ARI_NATS_*.")) from None
    try:
        yield client
    finally:
        with suppress(OSError, nats.errors.Error):
            await client.close()


def _address(settings: Settings) -> dict[str, Any]:
    assert settings.nats_url
    servers = [url.strip() for url in settings.nats_url.reveal().split(",")]
    options: dict[str, Any] = {"servers": servers}
    if settings.nats_user:
        options["user"] = settings.nats_user
        options["password"] = settings.nats_password and settings.nats_password.reveal()
    if prefix := inbox_prefix(settings):
        options["inbox_prefix"] = prefix
    if settings.nats_ca_file or settings.nats_cert_file:
        options["tls"] = ssl.create_default_context(cafile=settings.nats_ca_file)
    if settings.nats_cert_file:
        options["tls"].load_cert_chain(settings.nats_cert_file, settings.nats_key_file)
    return options


def inbox_prefix(settings: Settings) -> str | None:
    """An inbox of its own, so that a user can be allowed its replies and nobody else's."""
    assert settings.nats_url
    first = settings.nats_url.reveal().split(",")[0].strip()
    user = settings.nats_user or urlsplit(first).username
    return "_INBOX_" + re.sub(r"[^\w-]", "_", user) if user else None


def client_variables(settings: Settings) -> dict[str, str]:
    """What the `nats` command reads to connect as we do."""
    values = {
        "NATS_URL": settings.nats_url and settings.nats_url.reveal(),
        "NATS_USER": settings.nats_user,
        "NATS_PASSWORD": settings.nats_password and settings.nats_password.reveal(),
        "NATS_CA": settings.nats_ca_file,
        "NATS_CERT": settings.nats_cert_file,
        "NATS_KEY": settings.nats_key_file,
    }
    return {name: str(value) for name, value in values.items() if value}


def stream_config(name: str, replicas: int) -> StreamConfig:
    """A server before 2.12 ignores `allow_atomic`. It has not been tried on a cluster."""
    return StreamConfig(
        name=name,
        subjects=[STREAM_SUBJECTS[name]],
        num_replicas=replicas,
        allow_atomic=(name == LOG_STREAM and replicas == 1) or None,
    )


async def ensure_stream(jetstream: JetStreamContext, name: str, replicas: int) -> None:
    try:
        await jetstream.stream_info(name)
    except NotFoundError:
        await jetstream.add_stream(stream_config(name, replicas))


async def stored(
    jetstream: JetStreamContext, stream: str, subject: str | None = None, seq: int | None = None
) -> RawStreamMsg | None:
    """The message at `seq`, or the last on `subject`, or given both, the next one from there.

    Only the stream's leader answers this. A consumer may read from a node that is behind.
    """
    get = partial(jetstream.get_msg, stream, seq, subject, next=bool(subject and seq))
    try:
        return await until_answered(get)
    except NotFoundError:
        return None


def is_full(error: BaseException) -> bool:
    """Whether the server or a stream is at a limit on what it stores."""
    code = error.err_code if isinstance(error, APIError) else None
    # A store that is closing has the same code as a stream that is full.
    return code in _NO_ROOM or (code == _STORE_FAILED and "exceeded" in str(error))


async def until_answered(request: Callable[[], Awaitable[T]]) -> T:
    """Repeats a request through a short outage. It must be safe to make twice."""
    give_up = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return await request()
        except UNANSWERED as error:
            if is_full(error) or time.monotonic() > give_up:
                raise
            await asyncio.sleep(0.2)
