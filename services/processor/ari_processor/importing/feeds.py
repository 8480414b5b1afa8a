"""Folds a feed's messages into a listing or an agent by their times, in any order of arrival."""

from collections.abc import Mapping
from datetime import datetime

import msgspec

from ari_common.clock import DAWN_OF_TIME
from ari_common.model.events.imports import History
from ari_common.model.events.work import Json
from ari_common.model.keys import keys_of_home
from ari_common.model.profiles import Listing

_AGENT = "agent "
_HOME = ("address", "suburb", "state")
_PRIVATE = "is_private"
_HIDDEN_BY = {
    "hides_price": ("sold_price", "list_price"),
    "hides_list_price": ("list_price",),
    "hides_address": ("address",),
    "hides_suburb": ("address", "suburb", "state", "postcode"),
}


def updated(
    history: History, at: datetime, fields: Json, agents: Mapping[int, str | None] = {}
) -> History:
    """A later arrival wins a tie. A value is not kept while it is hidden."""
    said = fields | {f"{_AGENT}{position}": id for position, id in agents.items()}
    newer = {
        name: (at, v) for name, v in said.items() if name not in history or history[name][0] <= at
    }
    merged = history | newer
    for flag, names in _HIDDEN_BY.items():
        if flag in merged and merged[flag][1]:
            merged |= {name: (merged[name][0], None) for name in names if name in merged}
    if "address" in merged and merged["address"][1] is None:
        for version in history, history | {name: (at, value) for name, value in fields.items()}:
            merged |= _hidden_home(version, merged)
    return merged


def _hidden_home(version: History, merged: History) -> History:
    """An address that one message showed and another hides leaves its checksums."""
    address, suburb, state = (version.get(name, (DAWN_OF_TIME, None)) for name in _HOME)
    home = keys_of_home(address[1], suburb[1], state[1])
    is_newest = "hidden_home" not in merged or merged["hidden_home"][0] < address[0]
    return {"hidden_home": (address[0], [*home])} if home and is_newest else {}


def listing_of(id: str, history: History) -> Listing:
    fields = {name: value for name, (_, value) in sorted(history.items()) if value is not None}
    agents = dict.fromkeys(id for name, id in fields.items() if name.startswith(_AGENT))
    if fields["status"] == "sold" and fields.get("listing_type") == "rent":
        fields["status"] = "leased"
    if "address" in fields:
        fields.pop("hidden_home", None)
    if fields["status"] != "sold":
        fields |= {"sold_price": None, "sold_date": None}
    return msgspec.convert(fields | {"id": id, "agent_ids": [*agents]}, Listing)


def agent_updated(history: History, at: datetime, fields: Json, is_private: bool | None) -> History:
    return updated(history, at, fields if is_private is None else fields | {_PRIVATE: is_private})


def agent_of(history: History) -> tuple[Json, bool]:
    """Their fields, and whether they are private."""
    fields = {name: value for name, (_, value) in history.items() if value}
    return fields, fields.pop(_PRIVATE, False)
