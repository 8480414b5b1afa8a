"""Which pages the settings let out."""

from collections.abc import Iterable, Sequence
from typing import get_args

from ari_common import pages
from ari_common.errors import AriError
from ari_common.model.facts import key_of
from ari_common.model.format import Tier
from ari_common.model.places import name_key
from ari_common.pages.assembly import is_complete
from ari_common.pages.texts import PageTexts
from ari_common.runtime.database import Connection, named_sql
from ari_common.runtime.settings import Settings

SQL = named_sql(__package__, "queries.sql")

# The ids in each section.
Selection = dict[str, set[str]]

_TIERS: tuple[str, ...] = get_args(Tier)


async def select(connection: Connection, settings: Settings, texts: PageTexts) -> Selection:
    """An agency goes with any of its suburbs, and an agent only with their agency."""
    suburbs = await _chosen_suburbs(connection, settings)
    # An agency may be known in no suburb, and yet have an address in the state.
    is_by_suburb = settings.export.suburbs or settings.export.complete_only
    whole_states = [] if is_by_suburb else settings.exported_states
    agencies = set(await connection.fetchval(SQL["agencies_in"], suburbs, whole_states))
    agencies -= await _below_tier(connection, settings, texts, "agencies")
    agents = set(await connection.fetchval(SQL["agents_at"], agencies))
    agents -= await _below_tier(connection, settings, texts, "agents")
    places = set(await connection.fetchval(SQL["suburbs_among"], suburbs))
    places -= await _below_tier(connection, settings, texts, "suburbs")
    return {"agents": agents, "agencies": agencies, "suburbs": places}


async def _chosen_suburbs(connection: Connection, settings: Settings) -> list[str] | None:
    chosen = None
    if names := settings.export.suburbs:
        chosen = _suburbs_named(names, await connection.fetch(SQL["suburb_names"]))
    if states := settings.exported_states:
        chosen = await connection.fetchval(SQL["suburbs_in_states"], states, chosen)
    if settings.export.complete_only:
        progress = await connection.fetch(SQL["progress"], chosen)
        chosen = [row["id"] for row in progress if is_complete(dict(row), settings)]
    return chosen


def _suburbs_named(names: Sequence[str], known: Sequence[Iterable[str]]) -> list[str]:
    """By name, by name and state, or by slug."""
    ids: dict[str, list[str]] = {}
    for id, *spellings in known:
        for spelling in (id, *spellings):
            ids.setdefault(spelling, []).append(id)
    # A log with no suburbs yet has nothing to publish, and no way to tell a slip from a name.
    if known and (unknown := [name for name in names if name_key(name) not in ids]):
        raise AriError(
            f"ARI_EXPORT_SUBURBS has {unknown[0]!r}, which is not in the list of suburbs. "
            "Give a name such as Bondi, or a slug such as bondi-nsw-2026."
        )
    return [id for name in names for id in ids.get(name_key(name), [])]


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
