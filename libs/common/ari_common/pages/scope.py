"""Which pages the export's settings let out, whatever their text."""

from collections.abc import Iterable, Sequence

from ari_common.errors import AriError
from ari_common.model.places import name_key
from ari_common.pages.assembly import is_complete
from ari_common.runtime.database import Connection, named_sql
from ari_common.runtime.settings import Settings

SQL = named_sql(__package__, "scope.sql")


async def in_scope(connection: Connection, settings: Settings) -> dict[str, set[str]]:
    """The ids in each section. An agency takes its agents with it."""
    ids = await places_in_scope(connection, settings)
    return ids | {"agents": set(await connection.fetchval(SQL["agents_at"], ids["agencies"]))}


def is_limited(settings: Settings) -> bool:
    export = settings.export
    return bool(export.suburbs or export.complete_only or settings.exported_states)


async def places_in_scope(connection: Connection, settings: Settings) -> dict[str, set[str]]:
    """The ids of agencies and of suburbs. An agency goes with any of its suburbs."""
    suburbs = await _chosen_suburbs(connection, settings)
    # An agency may be known in no suburb, and yet have an address in the state.
    is_by_suburb = settings.export.suburbs or settings.export.complete_only
    whole_states = [] if is_by_suburb else settings.exported_states
    agencies = set(await connection.fetchval(SQL["agencies_in"], suburbs, whole_states))
    places = set(await connection.fetchval(SQL["suburbs_among"], suburbs))
    return {"agencies": agencies, "suburbs": places}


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
