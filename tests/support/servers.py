"""Real servers for the tests: embedded ones, or containers with ARI_TEST_SERVERS=containers."""

import os
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import asyncpg
import nats

from ari import embedded


@dataclass
class Servers:
    """`home` is that of the embedded servers, and None for containers."""

    nats_url: str
    database_url: str
    database_read_url: str
    home: Path | None = None

    async def wipe(self):
        client = await nats.connect(self.nats_url)
        for stream in await client.jetstream().streams_info():
            await client.jetstream().delete_stream(stream.config.name)
        await client.close()
        await self.wipe_postgres()

    async def wipe_postgres(self):
        connection = await asyncpg.connect(self.database_url)
        await connection.execute("drop schema if exists ari, ari_next cascade")
        await connection.close()


@contextmanager
def started(home):
    if os.environ.get("ARI_TEST_SERVERS") == "containers":
        with _containers() as servers:
            yield servers
    else:
        with embedded.nats(home) as nats_url, embedded.postgres(home) as urls:
            yield Servers(nats_url, urls.writer, urls.reader, home)


@contextmanager
def _containers():
    from testcontainers.nats import NatsContainer
    from testcontainers.postgres import PostgresContainer

    with (
        NatsContainer("nats:2").with_command("--jetstream") as broker,
        PostgresContainer("postgres:18", driver=None) as database,
    ):
        url = database.get_connection_url()
        yield Servers(broker.nats_uri(), url, url)
