"""Work on the export folder, off the event loop."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


async def in_thread(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """If cancelled it still waits for the thread, which must not outlive the folder's lock."""
    running = asyncio.ensure_future(asyncio.to_thread(work, *args, **kwargs))
    try:
        return await asyncio.shield(running)
    finally:
        while not running.done():
            with suppress(asyncio.CancelledError):
                await asyncio.wait([running])


class Caller:
    """The task that makes this, as a thread that works for it sees it."""

    def __init__(self) -> None:
        task = asyncio.current_task()
        assert task
        self._task, self._cancellations = task, task.cancelling()

    def ask(self, query: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(query, self._task.get_loop()).result()

    def stop_if_cancelled(self) -> None:
        if self._task.cancelling() > self._cancellations:
            raise CancelledError
