"""One transaction for several tasks, so that one computes while Postgres works for another."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, cast

from asyncpg import InFailedSQLTransactionError

from ari_common.runtime.database import Connection


class _InTurns:
    def __init__(self, connection: Connection) -> None:
        self._connection, self._turn = connection, asyncio.Lock()

    def __getattr__(self, name: str) -> Callable[..., Awaitable[Any]]:
        async def in_turn(*args: Any, **kwargs: Any) -> Any:
            async with self._turn:
                return await getattr(self._connection, name)(*args, **kwargs)

        return in_turn


async def side_by_side(
    connection: Connection, *tasks: Callable[[Connection], Awaitable[None]]
) -> None:
    """They must write to different tables. Each runs to its end, so none is cut off in a query."""
    shared = cast(Connection, _InTurns(connection))
    ends = await asyncio.gather(*(task(shared) for task in tasks), return_exceptions=True)
    errors = [end for end in ends if isinstance(end, BaseException)]
    # The other tasks fail too once the transaction has, and that says nothing of the cause.
    if errors:
        raise min(errors, key=lambda error: isinstance(error, InFailedSQLTransactionError))
