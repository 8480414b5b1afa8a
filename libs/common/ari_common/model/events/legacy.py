"""Puts an event of version 0.1.0 into today's shape. No other code knows the old shapes.

Ids were Domain's numbers, and seeds had events of their own.
"""

from typing import Any

from ari_common.model.sources import SEED

_ID_FIELDS = {"agency", "agent", "employer", "roster", "principal_id", "id", "agent_ids"}
_NESTED = {"profile", "sightings", "listings", "fields"}
_SEEDS = {"AgencySeeded": "AgencyImported", "AgentSeeded": "AgentImported"}


def upgraded(event: dict[str, Any]) -> dict[str, Any]:
    if event.get("type") == "SuburbsListed" and event.get("origin") == SEED:
        return event | {"type": "SuburbsImported", "source": SEED}
    if renamed := _SEEDS.get(str(event.get("type"))):
        event |= {"type": renamed, "source": SEED}
    _ids_to_text(event)
    return event


def _ids_to_text(value: Any) -> None:
    for part in value if isinstance(value, list) else [value]:
        if isinstance(part, dict):
            for name in _ID_FIELDS & part.keys():
                part[name] = _as_text(part[name])
            for name in _NESTED & part.keys():
                _ids_to_text(part[name])


def _as_text(id: Any) -> Any:
    if isinstance(id, list):
        return list(map(_as_text, id))
    return str(id) if type(id) is int else id
