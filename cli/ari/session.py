"""Connects one command to its servers, which are embedded unless the settings name others."""

import asyncio
import uuid
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager

import click
import structlog
from msgspec import structs

from ari import embedded, unfinished
from ari.reports import SQL
from ari_common.clock import Clock, system_clock
from ari_common.errors import AriError
from ari_common.model.events.decoding import decode
from ari_common.runtime import broker
from ari_common.runtime.broker import Broker
from ari_common.runtime.database import Database
from ari_common.runtime.log import Log
from ari_common.runtime.service import Context, cancel, despite_outages, first_of
from ari_common.runtime.settings import Settings
from ari_common.secrets import Secret

logger = structlog.get_logger()

CONNECT_PATIENCE = 3
_LOOK_AFTER_SERVERS_EVERY = 2


@asynccontextmanager
async def servers(settings: Settings) -> AsyncIterator[Settings]:
    """The settings with every URL filled in, for as long as the embedded servers are held."""
    with ExitStack() as held:
        complete = _join_embedded(settings, held)
        keeper = asyncio.create_task(_revive_embedded(settings))
        try:
            yield complete
        finally:
            await cancel([keeper])


@asynccontextmanager
async def session(
    settings: Settings, clock: Clock = system_clock, *, patience: float | None = CONNECT_PATIENCE
) -> AsyncIterator[Context]:
    """Waits `patience` seconds for servers that are not up yet, or for ever."""
    async with AsyncExitStack() as resources:
        settings = await resources.enter_async_context(servers(settings))
        client = await resources.enter_async_context(broker.connect(settings, wait=patience))
        database = database_for(settings, run := uuid.uuid4().hex[:12])
        resources.push_async_callback(database.close)
        log = await _open_log(client, settings, clock, patience and broker.PATIENCE_SECONDS)
        await despite_outages("Connecting to Postgres", database.stay_connected, patience=patience)
        if not log.is_accessible:
            async with database.snapshot() as connection:
                log.id = await connection.fetchval(SQL["log_id"])
        async with unfinished.reminding(log, settings):
            yield Context(settings, clock, log, database, run, resources)


def database_for(settings: Settings, run: str) -> Database:
    read_url = settings.database_read_url or settings.database_url
    assert read_url
    return Database(read_url, run, settings.for_views)


async def _open_log(
    client: Broker, settings: Settings, clock: Clock, patience: float | None
) -> Log:
    async def refused() -> Log:
        await client.refused.wait()
        return Log(client, decode)

    async def opened() -> Log:
        await unfinished.require_installed(Log(client, decode), settings)
        return await Log.open(client, decode, clock)

    opening = despite_outages("Opening the log", opened, patience=patience)
    return await first_of(opening, refused())


def _join_embedded(settings: Settings, held: ExitStack) -> Settings:
    def say(notice: str) -> None:
        click.echo(notice, err=True)

    if settings.nats_url is None:
        url = held.enter_context(embedded.nats(settings.home, say))
        settings = structs.replace(settings, nats_url=Secret(url))
    if settings.database_url is None and settings.database_read_url is None:
        urls = held.enter_context(embedded.postgres(settings.home, say))
        settings = structs.replace(
            settings, database_url=Secret(urls.writer), database_read_url=Secret(urls.reader)
        )
    return settings


async def _revive_embedded(settings: Settings) -> None:
    """Joining a server starts it if it has died, or has given up on the disk."""

    def rejoin() -> None:
        with ExitStack() as held:
            _join_embedded(settings, held)
        # nats-server would only fall silent.
        if settings.nats_url is None and not embedded.has_room(settings.home):
            raise AriError(f"The disk that holds {settings.home} is full. Free some space.")

    reported = None
    while True:
        await asyncio.sleep(_LOOK_AFTER_SERVERS_EVERY)
        try:
            await asyncio.to_thread(rejoin)
            reported = None
        except (AriError, OSError) as error:
            if str(error) != reported:
                logger.error("an embedded server cannot work", problem=str(error))
            reported = str(error)
