"""Turns rows into sheets. For a large export a second process does, while this one writes files."""

import asyncio
from collections import deque
from collections.abc import AsyncIterable, AsyncIterator, Callable, Coroutine
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from typing import NamedTuple

from ari_common import pages
from ari_common.pages.assembly import Row
from ari_common.pages.texts import PageTexts, Stored
from ari_common.runtime.service import cancel
from ari_common.runtime.settings import Settings
from ari_exporter.second_process import SecondProcess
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
    texts: PageTexts
    selection: Selection

    def sheets(self, batch: Batch) -> list[Sheet]:
        made = pages.assemble(batch.section, batch.rows, self.settings)
        self.texts.add_from(batch.stored, made)
        former_slugs = (row.get("former_slugs", []) for row in batch.rows)
        paired = zip(made, former_slugs, strict=True)
        return selected_sheets(batch.section, paired, self.selection, self.settings.export)


class Pressing:
    """Keeps the press a little ahead of whoever takes its sheets."""

    def __init__(self, work: Callable[[Batch], Coroutine[None, None, list[Sheet]]]) -> None:
        self._work = work
        self._coming: deque[asyncio.Task[list[Sheet]]] = deque()

    async def each(self, batches: AsyncIterable[Batch]) -> AsyncIterator[list[Sheet]]:
        async for batch in batches:
            self._coming.append(asyncio.create_task(self._work(batch)))
            if len(self._coming) > _BATCHES_AHEAD:
                yield await self._coming.popleft()
        while self._coming:
            yield await self._coming.popleft()

    async def aclose(self) -> None:
        await cancel(self._coming)


@asynccontextmanager
async def running(press: Press, page_count: int) -> AsyncIterator[Pressing]:
    if page_count < PAGES_WORTH_A_PROCESS:
        async with aclosing(Pressing(lambda batch: in_thread(press.sheets, batch))) as pressing:
            yield pressing
        return
    async with (
        aclosing(SecondProcess(press.sheets)) as sheets,
        aclosing(Pressing(sheets)) as pressing,
    ):
        yield pressing
