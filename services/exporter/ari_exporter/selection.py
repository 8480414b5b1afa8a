"""Which pages the settings let out."""

from typing import get_args

from ari_common import pages
from ari_common.model.facts import key_of
from ari_common.model.format import Tier
from ari_common.pages.scope import agents_at, in_scope
from ari_common.pages.texts import PageTexts
from ari_common.runtime.database import Connection, named_sql
from ari_common.runtime.settings import Settings

SQL = named_sql(__package__, "queries.sql")

# The ids in each section.
Selection = dict[str, set[str]]

_TIERS: tuple[str, ...] = get_args(Tier)


async def select(connection: Connection, settings: Settings, texts: PageTexts) -> Selection:
    """An agent goes only with their agency."""
    selection = await in_scope(connection, settings)
    if held := await _below_tier(connection, settings, texts, "agencies"):
        selection["agencies"] -= held
        selection["agents"] = await agents_at(connection, selection["agencies"])
    for section in ("agents", "suburbs"):
        selection[section] -= await _below_tier(connection, settings, texts, section)
    return selection


async def _below_tier(
    connection: Connection, settings: Settings, texts: PageTexts, section: str
) -> set[str]:
    below: set[str] = set()
    if too_low := _TIERS[: _TIERS.index(settings.export.min_tier)]:
        # A pinned page is never upgraded, so it would be held back for ever.
        pinned = set(await connection.fetchval(SQL["pinned"]))
        async for batch in pages.read(connection, settings, section):
            unpinned = [page for page in batch if key_of(page) not in pinned]
            await texts.add_to(connection, unpinned)
            below.update(page.id for page in unpinned if page.content.tier in too_low)
    return below
