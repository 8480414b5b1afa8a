"""Read-only access to Postgres, and SQL kept in `.sql` files."""

import asyncio
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from importlib import resources
from typing import TYPE_CHECKING, Any, TypeVar

import asyncpg
import msgspec

from ari_common.errors import AriError
from ari_common.secrets import Secret, redact

if TYPE_CHECKING:
    Connection = asyncpg.Connection[asyncpg.Record]
else:
    Connection = asyncpg.Connection

T = TypeVar("T")

SCHEMA = "ari"
LOADED_CHANNEL = "ari_loaded"
_IDLE_CONNECTIONS = 3


def named_sql(package: str, file: str) -> dict[str, str]:
    """The statements of a file, each of which follows a line `-- name: ...`."""
    text = resources.files(package).joinpath(file).read_text(encoding="utf-8")
    _, *parts = re.split(r"^-- name: (\w+)\n", text, flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


async def connect(url: Secret, **session: str) -> Connection:
    session = {"search_path": SCHEMA, "timezone": "UTC", "jit": "off"} | session
    try:
        connection: Connection = await asyncpg.connect(
            url.reveal(), timeout=10, server_settings=session
        )
    except (
        ValueError,
        asyncpg.InvalidAuthorizationSpecificationError,
        asyncpg.InvalidCatalogNameError,
    ) as error:
        raise AriError(redact(f"Cannot use Postgres ({error}). Check ARI_DATABASE_*.")) from None
    await connection.set_type_codec(
        "jsonb",
        schema="pg_catalog",
        format="binary",
        # The binary form is the JSON text behind a version byte.
        encoder=lambda value: b"\x01" + msgspec.json.encode(value),
        decoder=lambda data: msgspec.json.decode(data[1:]),
    )
    return connection


async def fetch(connection: Connection, row_type: type[T], query: str, *args: Any) -> list[T]:
    rows = await connection.fetch(query, *args)
    return [msgspec.convert(dict(row), row_type, str_keys=True) for row in rows]


class Database:
    """Its sessions carry the run's id, which is how a live run is told from a crashed one."""

    def __init__(self, url: Secret, run: str, settings: Mapping[str, str]) -> None:
        self._url = url
        self._session = {
            "application_name": f"ari {run}",
            "default_transaction_read_only": "on",
            **{f"ari.{name}": value for name, value in settings.items()},
        }
        self._idle: list[Connection] = []
        self._listener: Connection | None = None
        self._listening = asyncio.Lock()
        self._loaded = asyncio.Event()

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[Connection]:
        """One consistent view of the tables, which a rebuild cannot swap away."""
        async with (
            self.connection() as connection,
            connection.transaction(isolation="repeatable_read"),
        ):
            # Before any query, so that the snapshot is taken after a swap we had to wait for.
            await connection.execute("lock table checkpoint in access share mode")
            yield connection

    async def checkpoint(self, log_id: str) -> int:
        """How much of that log is in the tables."""
        async with self.connection() as connection:
            try:
                query = "select seq from checkpoint where log_id = $1"
                return int(await connection.fetchval(query, log_id) or 0)
            except asyncpg.UndefinedTableError:
                return 0

    async def wait_beyond(self, log_id: str, seq: int) -> int:
        """The checkpoint, as soon as it is past `seq` or half a second is up."""
        await self.stay_connected()
        loaded = self._loaded
        if (checkpoint := await self.checkpoint(log_id)) > seq:
            return checkpoint
        with suppress(TimeoutError):
            async with asyncio.timeout(0.5):
                await loaded.wait()
        return await self.checkpoint(log_id)

    async def wait_for(self, log_id: str, seq: int) -> None:
        while await self.wait_beyond(log_id, seq - 1) < seq:
            pass

    async def ping(self) -> None:
        async with self.connection() as connection:
            await connection.execute("select")

    async def next_commit(self) -> None:
        """Or a moment, since the commit may have been just before."""
        await self.stay_connected()
        with suppress(TimeoutError):
            async with asyncio.timeout(0.05):
                await self._loaded.wait()

    async def stay_connected(self) -> None:
        async with self._listening:
            if self._listener is None or self._listener.is_closed():
                self._listener = await connect(self._url, **self._session)
                await self._listener.add_listener(LOADED_CHANNEL, self._wake_waiters)

    async def close(self) -> None:
        for connection in filter(None, [*self._idle, self._listener]):
            with suppress(
                OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError
            ):
                await connection.close(timeout=2)

    def _wake_waiters(self, *_: object) -> None:
        self._loaded.set()
        self._loaded = asyncio.Event()

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[Connection]:
        """Not asyncpg's pool, which spends a round trip on every release."""
        self._idle = [connection for connection in self._idle if not connection.is_closed()]
        connection = self._idle.pop() if self._idle else await connect(self._url, **self._session)
        try:
            yield connection
        except BaseException:
            connection.terminate()
            raise
        if len(self._idle) < _IDLE_CONNECTIONS:
            self._idle.append(connection)
        else:
            await connection.close()
