"""The connection to NATS, and the streams that ARI keeps there."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import TypeVar

import nats.errors
import structlog
from nats.aio.client import Client
from nats.js import JetStreamContext
from nats.js.api import StreamConfig
from nats.js.errors import NoStreamResponseError, NotFoundError, ServiceUnavailableError

from ari_common.errors import AriError
from ari_common.events.base import ALL_SUBJECTS
from ari_common.secrets import Secret, redact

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


@asynccontextmanager
async def connect(url: Secret, *, wait: float | None) -> AsyncIterator[Client]:
    """Waits `wait` seconds for a first connection, or for ever; then reconnects without limit."""
    client = Client()
    problems: asyncio.Queue[Exception] = asyncio.Queue(maxsize=1)

    async def note(problem: Exception) -> None:
        if client.is_connected or client.is_reconnecting or wait is None:
            logger.warning("NATS connection problem", problem=repr(problem))
        with suppress(asyncio.QueueFull):
            problems.put_nowait(problem)

    try:
        async with asyncio.timeout(wait):
            await client.connect(
                url.reveal().split(","),
                name="ari",
                error_cb=note,
                max_reconnect_attempts=-1,
                reconnect_time_wait=1,
                ping_interval=5,
            )
    except (OSError, nats.errors.Error) as error:
        cause = error if problems.empty() else problems.get_nowait()
        raise AriError(redact(f"Cannot connect to NATS ({cause}). Check ARI_NATS_URL.")) from None
    try:
        yield client
    finally:
        with suppress(OSError, nats.errors.Error):
            await client.close()


async def ensure_stream(jetstream: JetStreamContext, name: str) -> None:
    try:
        await jetstream.stream_info(name)
    except NotFoundError:
        await jetstream.add_stream(StreamConfig(name=name, subjects=[STREAM_SUBJECTS[name]]))


async def until_answered(request: Callable[[], Awaitable[T]]) -> T:
    """Repeats a request through a short outage. It must be safe to make twice."""
    give_up = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return await request()
        except UNANSWERED:
            if time.monotonic() > give_up:
                raise
            await asyncio.sleep(0.2)
