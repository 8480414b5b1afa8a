"""One pass over the directory, to see what each page needs."""

from collections.abc import AsyncIterator
from datetime import datetime
from typing import NamedTuple

import msgspec

from ari_common import pages
from ari_common.errors import AriError
from ari_common.model.events.content import page_key
from ari_common.model.facts import key_of
from ari_common.model.format import Page
from ari_common.pages.scope import in_scope
from ari_common.runtime.database import Connection, fetch, named_sql
from ari_common.runtime.ledger.budget import Budget
from ari_common.runtime.settings import Settings
from ari_enricher.needs import Known, Need, NeedFinder, TextStatus, agency_of
from ari_sources.domain.calls import VALUE_OF_NO_PLACE

SQL = named_sql(__package__, "queries.sql")


class Entry(NamedTuple):
    """An `awaited` page has calls to Domain coming that will change its facts."""

    page: Page
    status: TextStatus
    awaited: bool
    needs: list[tuple[Need, Known | None]]


async def awaited_pages(connection: Connection, settings: Settings) -> frozenset[str]:
    """An agent is also awaited when their agency is."""
    rows = await connection.fetch(SQL["awaited"], settings.depth != "roster")
    return frozenset(row["page"] for row in rows)


async def model_budget(connection: Connection, now: datetime) -> Budget | None:
    stored = await connection.fetchval(SQL["budget"])
    return msgspec.convert(stored, Budget, str_keys=True).as_of(now) if stored else None


async def _exported(connection: Connection, settings: Settings) -> dict[str, set[str]]:
    try:
        return await in_scope(connection, settings)
    except AriError:
        # The export fails in the same way, and says why. The harvest must go on meanwhile.
        return {section: set() for section in pages.SECTIONS}


async def survey(
    connection: Connection, settings: Settings, finder: NeedFinder
) -> AsyncIterator[list[Entry]]:
    """A page that the export leaves out is passed over, unless its text has been ordered."""
    awaited = await awaited_pages(connection, settings)
    exported = await _exported(connection, settings)
    values = {row["page"]: row["value"] for row in await connection.fetch(SQL["values"])}

    def assess(page: Page, status: TextStatus) -> tuple[bool, list[Need]]:
        agency = agency_of(page)
        place = page_key("agency", agency) if agency else status.page
        needs = finder.needs(page, status, values.get(place) or VALUE_OF_NO_PLACE)
        return not awaited.isdisjoint((place, status.page)), list(needs)

    async for section, batch in pages.read(connection, settings):
        by_key = {key_of(page): page for page in batch}
        text_statuses = await fetch(connection, TextStatus, SQL["text_statuses"], list(by_key))
        wanted = (
            s for s in text_statuses if s.is_ordered or by_key[s.page].id in exported[section]
        )
        assessed = [(s, *assess(by_key[s.page], s)) for s in wanted]
        keys = [need.key for _, _, needs in assessed for need in needs]
        work = {known.key: known for known in await fetch(connection, Known, SQL["work"], keys)}
        yield [
            Entry(by_key[s.page], s, waits, [(need, work.get(need.key)) for need in needs])
            for s, waits, needs in assessed
        ]
