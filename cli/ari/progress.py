"""Live progress on standard error."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

import click
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from ari.reports import SQL
from ari_common.runtime.service import SERVER_ERRORS, Context, cancel
from ari_exporter.watching import Watcher
from ari_sources.domain import forecast


def _display() -> Progress:
    console = Console(stderr=True)
    return Progress(
        TextColumn("{task.description}"),
        BarColumn(bar_width=24),
        MofNCompleteColumn(),
        TextColumn("{task.fields[note]}", markup=False),
        TimeElapsedColumn(),
        console=console,
        disable=not console.is_terminal,
        redirect_stdout=False,
        transient=True,
    )


@contextmanager
def showing(description: str) -> Iterator[Callable[[int, int | None], None]]:
    """Gives a function to call with how much is done, and of how much if that is known."""
    with _display() as display:
        task = display.add_task(description, total=None, note="")
        yield lambda done, total: display.update(task, completed=done, total=total)


class _Publishing(Watcher):
    def __init__(self, display: Progress) -> None:
        self._display, self._task = display, display.add_task("Reading", total=None, note="")

    def progress(self, what: str, done: int, total: int) -> None:
        self._display.update(self._task, description=what.capitalize(), completed=done, total=total)

    def warn(self, problem: str) -> None:
        click.echo(f"Warning: {problem}", err=True)


@contextmanager
def publishing() -> Iterator[Watcher]:
    with _display() as display:
        yield _Publishing(display)


@asynccontextmanager
async def showing_calls(context: Context, most_calls: int | None) -> AsyncIterator[None]:
    with _display() as display:
        task = display.add_task("Calls", total=None, note="")

        async def update() -> None:
            now = context.clock()
            async with context.database.snapshot() as connection:
                budget = await forecast.domain_budget(connection, context.settings, now)
                by_budget = await connection.fetch(SQL["calls_of_run"], context.run)
                [found] = await connection.fetch(SQL["harvested"])
            made = sum(count for name, count in by_budget if name == budget.name)
            total = made + max((budget.calls_left or 0) - budget.reserved(now), 0)
            note = "{agents:,} agents, {agencies:,} agencies, {suburbs:,} suburbs".format(**found)
            if pause := budget.health.pause(now):
                note = f"paused: {pause.reason}"[:60]
            display.update(task, completed=made, total=min(total, most_calls or total), note=note)

        async def keep_updating() -> None:
            while not display.disable:
                with suppress(*SERVER_ERRORS):
                    await update()
                await asyncio.sleep(0.25)

        updating = asyncio.create_task(keep_updating())
        try:
            yield
        finally:
            await cancel([updating])
