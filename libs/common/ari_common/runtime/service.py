"""A service is a few loops. This keeps them going, and stops them in good order."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NoReturn, TypeVar

import asyncpg
import nats.errors
import structlog

from ari_common.clock import Clock
from ari_common.errors import AriError
from ari_common.runtime.broker import is_full
from ari_common.runtime.database import Connection, Database
from ari_common.runtime.log import Log
from ari_common.runtime.settings import Settings
from ari_common.runtime.tracing import current_service
from ari_common.secrets import redact

T = TypeVar("T")
logger = structlog.get_logger()

# What a server that is starting, restarting or out of reach looks like from here.
SERVER_ERRORS = (
    OSError,
    nats.errors.Error,
    asyncpg.PostgresError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
)
# Among those, these are the fault of the data, and would happen again.
_REFUSED_BY_POSTGRES = (
    asyncpg.CardinalityViolationError,
    asyncpg.DataError,
    asyncpg.IntegrityConstraintViolationError,
    asyncpg.ProgramLimitExceededError,
)


def is_outage(error: BaseException) -> bool:
    """Whether the same request may work later."""
    return isinstance(error, SERVER_ERRORS) and not isinstance(error, _REFUSED_BY_POSTGRES)


def explained(error: BaseException) -> str:
    """A server's error, for the operator."""
    if is_full(error):
        return (
            f"NATS refused a write, because it is full ({error}). What it holds is safe. Raise "
            "the server's max_file_store, or the account's or the stream's limit, and try again."
        )
    if isinstance(error, TimeoutError):
        server = "NATS" if isinstance(error, nats.errors.Error) else "A server"
        return f"{server} did not answer in time. Check that it is up, and that its disk has room."
    return redact(f"{type(error).__name__}: {error}")


@dataclass(frozen=True)
class Context:
    """All that a service is given. `resources` is closed after its loops have stopped."""

    settings: Settings
    clock: Clock
    log: Log
    database: Database
    run: str
    resources: AsyncExitStack
    _shared: dict[object, Any] = field(default_factory=dict, init=False)

    def shared(self, make: Callable[["Context"], T]) -> T:
        """One for all the services in this process."""
        if make not in self._shared:
            self._shared[make] = make(self)
        made: T = self._shared[make]
        return made

    @asynccontextmanager
    async def current_tables(self) -> AsyncIterator[Connection]:
        """A snapshot that holds everything now in the log."""
        await self.database.wait_for(self.log.id, await self.log.last_seq())
        async with self.database.snapshot() as connection:
            yield connection


class Loop:
    """One duty of a service. Any step may be cancelled, or die with the process, at no loss."""

    # Its first word is the service's name.
    name: str
    stepped_at: float | None = None
    is_failing = False

    @property
    def is_ready(self) -> bool:
        return self.stepped_at is not None and not self.is_failing

    async def step(self) -> None:
        """Does the next piece of work, after waiting about a second at most for there to be one."""
        raise NotImplementedError

    async def is_done(self, last_seq: int) -> bool:
        """Whether it has nothing more to do for as long as the log ends at `last_seq`."""
        raise NotImplementedError

    async def drain(self) -> None:
        """Finishes what its steps left running."""

    async def close(self) -> None:
        """Lets go of what it holds on the servers."""


async def despite_outages(
    name: str, action: Callable[[], Awaitable[T]], *, patience: float | None
) -> T:
    """Tries until the servers answer, for `patience` seconds or for ever.

    A refusal ends any patience at once. A service outlasts it, so that its other loops go on.
    """
    started, pause = time.monotonic(), 0.1
    while True:
        try:
            return await action()
        except SERVER_ERRORS as error:
            if patience is not None and (is_full(error) or not is_outage(error)):
                raise AriError(f"{name} stopped. {explained(error)}") from error
            if patience is not None and time.monotonic() - started > patience:
                raise AriError(
                    f"{name} gave up after {patience:g} s. {explained(error)}"
                ) from error
            report = logger.error if is_full(error) else logger.warning
            report("trying again", loop=name, problem=explained(error))
            await asyncio.sleep(pause)
            pause = min(pause * 2, 5)


async def run_until(
    loops: Sequence[Loop], finish: Callable[[], Awaitable[T]], *, patience: float | None
) -> T:
    """Runs the loops until `finish` returns. An error in one loop ends all, and is raised."""
    async with _running(loops, patience) as tasks:
        return await first_of(finish(), *tasks)


@asynccontextmanager
async def _running(
    loops: Sequence[Loop], patience: float | None
) -> AsyncIterator[list[asyncio.Task[NoReturn]]]:
    async def step(loop: Loop) -> None:
        loop.stepped_at = time.monotonic()
        try:
            await loop.step()
        except SERVER_ERRORS:
            loop.is_failing = True
            raise
        loop.is_failing = False

    async def keep_stepping(loop: Loop) -> NoReturn:
        current_service.set(loop.name.split()[0])
        while True:
            await despite_outages(loop.name, partial(step, loop), patience=patience)

    tasks = [asyncio.create_task(keep_stepping(loop), name=loop.name) for loop in loops]
    try:
        yield tasks
    finally:
        await cancel(tasks)
        await asyncio.gather(*(loop.drain() for loop in loops))
        await asyncio.gather(*(loop.close() for loop in loops))


async def first_of(*awaitables: Awaitable[T]) -> T:
    tasks = [asyncio.ensure_future(awaitable) for awaitable in awaitables]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        return done.pop().result()
    finally:
        await cancel(tasks)


async def cancel(tasks: Sequence[asyncio.Future[T]]) -> None:
    # More than once if need be: nats-py swallows a cancellation that arrives during a flush.
    while running := [task for task in tasks if not task.done()]:
        for task in running:
            task.cancel()
        await asyncio.wait(running, timeout=0.5)
    await asyncio.gather(*tasks, return_exceptions=True)
