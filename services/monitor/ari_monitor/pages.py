"""What each page of the dashboard shows."""

from typing import Any

from ari_common.directory import calls
from ari_common.ledger.budget import WINDOW
from ari_common.service import Context
from ari_monitor import charts, totals
from ari_monitor.health import verdict
from ari_monitor.sql import SQL, Row, rows
from ari_monitor.tallies import Tallies
from ari_monitor.watch import Watch

PAGE_SIZE = 50
# Each is a route, a query and a template.
LISTS = ("suburbs", "overrides", "dead_letters", "alerts", "permit_jobs")


async def overview(context: Context, watch: Watch, tallies: Tallies) -> dict[str, Any]:
    situation = await watch.look()
    troubles, now, budget = watch.troubles, situation.now, situation.domain
    start = budget.window_end - WINDOW
    async with context.database.snapshot() as connection:
        counts = await tallies.totals(connection, now)
        steps = [(at, made) for at, made in await connection.fetch(SQL["burn"], start)]
        spent = await totals.spending(connection, start)
        return {
            "situation": situation,
            "verdict": verdict(situation, troubles, counts),
            "totals": counts,
            "burn": charts.burn(steps, budget, now),
            "spending": [row for row in spent if row.budget == calls.BUDGET],
            "fetched": await totals.fetched(connection, start),
            "outlook": await tallies.outlook(connection, budget, now),
            "suburbs": await rows(connection, "suburbs", 7, 0, ""),
        } | {name: await rows(connection, name, 4, 0) for name in LISTS if name != "suburbs"}


async def listing(context: Context, name: str, page: int, words: str) -> dict[str, Any]:
    """One more row than a page holds is fetched, to learn whether there is another page."""
    filters = [words] if name == "suburbs" else []
    async with context.database.snapshot() as connection:
        found = await rows(connection, name, PAGE_SIZE + 1, PAGE_SIZE * (page - 1), *filters)
        if name == "dead_letters":
            _add_history(found, await rows(connection, "history", [row["key"] for row in found]))
    return {"rows": found[:PAGE_SIZE], "page": page, "more": len(found) > PAGE_SIZE, "q": words}


def _add_history(letters: list[Row], history: list[Row]) -> None:
    for letter in letters:
        letter["history"] = [call for call in history if call["key"] == letter["key"]]
