"""What a probe's findings mean for the settings."""

from collections.abc import Iterator
from typing import Literal

import msgspec
from msgspec import Struct

from ari_common.runtime.database import Connection
from ari_common.runtime.settings import Settings
from ari_discovery.planner import SQL
from ari_discovery.probe import REQUEST, Findings

Level = Literal["ok", "note", "problem"]


class Check(Struct):
    level: Level
    subject: str
    finding: str
    setting: str | None = None


async def probe_result(connection: Connection) -> Findings | str:
    """What it found, or why it did not finish."""
    [(state, reason, findings)] = await connection.fetch(SQL["probe"], REQUEST.key)
    if state == "complete":
        return msgspec.convert(findings, Findings)
    return str(reason or "The budget allows no call now.")


def conclusions(found: Findings, settings: Settings) -> Iterator[Check]:
    yield from _about_discovery(found)
    yield from _about_depth(found, settings)
    for limit, ours, name in (
        (found.daily_limit, settings.domain_daily_limit, "ARI_DOMAIN_DAILY_LIMIT"),
        (found.per_minute, settings.domain_per_minute, "ARI_DOMAIN_PER_MINUTE"),
    ):
        if limit is not None and limit != ours:
            yield Check(
                "note", "quota", f"Domain allows {limit:,}, not {ours:,}.", f"{name}={limit}"
            )
    if found.failures_count is not None:
        counts = "counts" if found.failures_count else "does not count"
        yield Check("ok", "quota", f"Domain {counts} a failed call. ARI counts every one.")


def _about_discovery(found: Findings) -> Iterator[Check]:
    if found.id_suits_search:
        yield Check("ok", "locator", "It answers, and its ids work in agency search.")
    else:
        why = found.problems.get("locate") or "Its ids do not work in agency search."
        yield Check(
            "note", "locator", why.split(". ")[0].rstrip(".") + ".", "ARI_DOMAIN_LOCATOR=false"
        )
    if misspelt := found.misspelt_gives or found.problems.get("misspelt"):
        yield Check("ok", "locator", f"For a misspelt suburb: {misspelt}.")
    if found.page_size is not None:
        total = "no total" if found.all_agencies is None else f"{found.all_agencies:,} in all"
        yield Check(
            "ok", "search", f"Listing every agency gives {found.page_size} a page, {total}."
        )


def _about_depth(found: Findings, settings: Settings) -> Iterator[Check]:
    if found.access_level:
        yield Check("ok", "agencies", f"Rosters come at the {found.access_level} access level.")
    else:
        why = found.problems.get("agency") or found.problems.get("search") or "none had agents"
        yield Check("problem", "agencies", f"No roster could be read: {why}.")
    if found.sold_details and found.contacts_match:
        yield Check(
            "ok", "listings", "They have sale details, and their contacts match the roster."
        )
    elif "listings" in found.problems or found.sold_details is not None:
        setting = None if settings.depth == "roster" else "ARI_DEPTH=roster"
        yield Check("note", "listings", "They give no sales that can be tied to agents.", setting)
