"""What each page of the dashboard shows."""

from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime
from functools import partial
from typing import Any

from ari_common.pages import review
from ari_common.runtime.database import Connection
from ari_common.runtime.ledger.budget import WINDOW, Budget
from ari_common.runtime.service import Context
from ari_monitor import charts, totals
from ari_monitor.cached_counts import CachedCounts
from ari_monitor.detector import Detector
from ari_monitor.health import summarise
from ari_monitor.sql import SQL, Row, rows
from ari_sources.domain import calls

PAGE_SIZE = 50
# Each is a route, a query and a template.
LISTS = ("suburbs", "overrides", "dead_letters", "alerts", "permit_jobs", "duplicates")
_PREVIEWED = ("overrides", "dead_letters", "alerts", "permit_jobs")

# Gives at most so many rows, after skipping so many.
Read = Callable[[int, int], Awaitable[Sequence[Any]]]


async def overview(context: Context, detector: Detector, cached: CachedCounts) -> dict[str, Any]:
    observation = await detector.observe()
    problems, now = detector.problems, observation.now
    async with context.database.snapshot() as connection:
        counts = (await cached.totals(connection, now)).as_exported(observation.export)
        shown = {name: await rows(connection, name, 4, 0) for name in _PREVIEWED}
        if observation.domain:
            shown |= await _domain_panels(connection, cached, observation.domain.budget, now)
    summary = summarise(observation, problems, counts)
    return shown | {"observation": observation, "summary": summary, "totals": counts}


async def _domain_panels(
    connection: Connection, cached: CachedCounts, budget: Budget, now: datetime
) -> dict[str, Any]:
    start = budget.window_end - WINDOW
    steps = [(at, made) for at, made in await connection.fetch(SQL["burn"], start)]
    spent = await totals.spending(connection, start)
    return {
        "budget": budget,
        "burn": charts.burn(steps, budget, now),
        "spending": [row for row in spent if row.budget == calls.BUDGET],
        "fetched": await totals.fetched(connection, start),
        "schedule": await cached.schedule(connection, budget, now),
        "suburbs": await rows(connection, "suburbs", 7, 0, ""),
    }


async def listing(context: Context, name: str, page: int, words: str) -> dict[str, Any]:
    filters = [words] if name == "suburbs" else []
    async with context.database.snapshot() as connection:
        shown = await _paged(page, lambda most, skip: rows(connection, name, most, skip, *filters))
        if name == "dead_letters":
            keys = [row["key"] for row in shown["rows"]]
            _add_history(shown["rows"], await rows(connection, "history", keys))
    return shown | {"q": words}


async def held_text(context: Context, page: int) -> dict[str, Any]:
    async with context.database.snapshot() as connection:
        shown = await _paged(page, partial(review.held_texts, connection, context.settings))
    return shown | {"q": ""}


async def _paged(page: int, read: Read) -> dict[str, Any]:
    """One more row than a page holds is fetched, to learn whether there is another page."""
    found = await read(PAGE_SIZE + 1, PAGE_SIZE * (page - 1))
    if page > 1 and not found:
        return await _paged(await _last_page(read, empty=page), read)
    return {"rows": found[:PAGE_SIZE], "page": page, "more": len(found) > PAGE_SIZE}


async def _last_page(read: Read, *, empty: int) -> int:
    """By doubling and then halving, since no list keeps a count."""
    last = 1
    while empty - last > 1:
        tried = min(2 * last, (last + empty) // 2)
        last, empty = (tried, empty) if await read(1, PAGE_SIZE * (tried - 1)) else (last, tried)
    return last


def _add_history(letters: list[Row], history: list[Row]) -> None:
    for letter in letters:
        letter["history"] = [call for call in history if call["key"] == letter["key"]]
