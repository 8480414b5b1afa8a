"""Turns rows into sheets. For a large export a second process does, while this one writes files."""

import asyncio
import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import AsyncIterable, AsyncIterator, Callable
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from typing import NamedTuple

from ari_common import pages
from ari_common.content.ladder import Ladder, Stored
from ari_common.errors import AriError
from ari_common.pages.assembly import Row
from ari_common.service import cancel
from ari_common.settings import Settings
from ari_exporter.selection import Selection
from ari_exporter.sheets import Sheet, selected_sheets
from ari_exporter.threads import in_thread

# Fewer are made in about the time that a process takes to start.
PAGES_WORTH_A_PROCESS = 10_000
_BATCHES_AHEAD = 2


class Batch(NamedTuple):
    section: str
    rows: list[Row]
    stored: dict[str, Stored]


@dataclass(frozen=True)
class Press:
    settings: Settings
    ladder: Ladder
    selection: Selection

    def sheets(self, batch: Batch) -> list[Sheet]:
        made = pages.assemble(batch.section, batch.rows, self.settings)
        self.ladder.dress_from(batch.stored, made)
        former_slugs = (row.get("former_slugs", []) for row in batch.rows)
        paired = zip(made, former_slugs, strict=True)
        return selected_sheets(batch.section, paired, self.selection, self.settings.export)


class Pressing:
    """Keeps the press a little ahead of whoever takes its sheets."""

    def __init__(self, executor: Executor | None, work: Callable[[Batch], list[Sheet]]) -> None:
        self._executor = executor
        self._work = work
        self._coming: deque[asyncio.Future[list[Sheet]]] = deque()

    async def each(self, batches: AsyncIterable[Batch]) -> AsyncIterator[list[Sheet]]:
        loop = asyncio.get_running_loop()
        async for batch in batches:
            self._coming.append(loop.run_in_executor(self._executor, self._work, batch))
            if len(self._coming) > _BATCHES_AHEAD:
                yield await self._coming.popleft()
        while self._coming:
            yield await self._coming.popleft()

    async def aclose(self) -> None:
        await cancel(self._coming)


@asynccontextmanager
async def running(press: Press, page_count: int) -> AsyncIterator[Pressing]:
    if page_count < PAGES_WORTH_A_PROCESS:
        async with aclosing(Pressing(None, press.sheets)) as pressing:
            yield pressing
        return
    # Not forked, or it would share the folder's lock and the connections.
    process = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        # Not as an argument of the start, which hangs if the process dies while reading a long one.
        await asyncio.wrap_future(process.submit(_install, press))
        async with aclosing(Pressing(process, _sheets)) as pressing:
            yield pressing
    except BrokenExecutor:
        raise AriError("The export's second process was killed. The last export stands.") from None
    finally:
        await in_thread(process.shutdown, cancel_futures=True)


# The rest runs in the second process, which touches no file and no server.

_press: Press


def _install(press: Press) -> None:
    global _press
    _press = press
    gc.freeze()


def _follow_parent() -> None:
    # Ctrl-C reaches both processes, and it is for the first to end this one.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _sheets(batch: Batch) -> list[Sheet]:
    return _press.sheets(batch)
