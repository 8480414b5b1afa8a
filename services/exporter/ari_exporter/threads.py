"""Work on the export folder, off the event loop."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_IN_A_BATCH = 250


async def in_thread(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """If cancelled it still waits for the thread, which must not outlive the folder's lock."""
    running = asyncio.ensure_future(asyncio.to_thread(work, *args, **kwargs))
    try:
        return await asyncio.shield(running)
    finally:
        while not running.done():
            with suppress(asyncio.CancelledError):
                await asyncio.wait([running])


async def in_batches(items: Iterator[T]) -> AsyncIterator[list[T]]:
    while batch := await in_thread(lambda: list(islice(items, _IN_A_BATCH))):
        yield batch
