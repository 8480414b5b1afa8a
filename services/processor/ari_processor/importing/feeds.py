"""Folds a feed's messages into a listing or an agent by their times, in any order of arrival."""

from datetime import datetime

import polars as pl
from msgspec.structs import replace

from ari_common.model.events.imports import History
from ari_common.model.events.work import Json
from ari_common.model.heard import Heard
from ari_common.model.keys import keys_of_home
from ari_common.model.listing_columns import FIELDS
from ari_sources.files.reading import AGENT_POSITIONS

AGENTS = tuple(f"agent {position}" for position in AGENT_POSITIONS)

_HOME = ("address", "suburb", "state")
_PRIVATE = "is_private"
_HIDDEN_BY = {
    "hides_price": ("sold_price", "list_price"),
    "hides_list_price": ("list_price",),
    "hides_address": ("address",),
    "hides_suburb": ("address", "suburb", "state", "postcode"),
}
_AS_JSON = {
    **{name: type if type.is_numeric() else pl.String for name, type in FIELDS.items()},
    **dict.fromkeys(AGENTS, pl.String),
    "hides_price": pl.Boolean,
    "hidden_home": pl.List(pl.Int64),
}


def updated(old: Heard, message: Heard) -> Heard:
    """A value is not kept while it is hidden."""
    new = old.told(message.at, message.values)
    hidden = (name for flag in filter(new.values.get, _HIDDEN_BY) for name in _HIDDEN_BY[flag])
    new = replace(new, values=new.values | dict.fromkeys(new.values.keys() & hidden))
    if new.values.get("address", "") is None:
        giver = message if "address" in message.values else old
        new = _with_home(new, old.values, old.time_of("address"))
        new = _with_home(new, old.values | message.values, giver.time_of("address"))
    return new


def _with_home(heard: Heard, shown: Json, at: datetime) -> Heard:
    """An address that one message showed and another hides leaves its checksums."""
    home = heard.time_of("hidden_home") < at and keys_of_home(*map(shown.get, _HOME))
    return heard.told(at, {"hidden_home": [*home]}) if home else heard


def listings_in(heard: pl.Series) -> pl.DataFrame:
    """From each `Heard` as JSON: the `FIELDS`, with no id."""
    said = heard.str.json_decode(pl.Struct({"values": pl.Struct(_AS_JSON)})).struct["values"]
    is_sold, is_rent = pl.col("status") == "sold", pl.col("listing_type").eq_missing("rent")
    agents = pl.concat_list(AGENTS).list.drop_nulls().list.unique(maintain_order=True)
    home = pl.col("hidden_home").cast(pl.List(pl.String)).list.join(",")
    return (
        said.struct.unnest()
        .with_columns(
            pl.when(is_sold & ~is_rent).then(pl.col("sold_price", "sold_date")),
            status=pl.when(is_sold & is_rent).then(pl.lit("leased")).otherwise("status"),
            agent_ids=agents.list.join(",").replace("", None),
            hides_price=pl.when("hides_price").then(True),
            hidden_home=pl.when(pl.col("address").is_null()).then(home),
        )
        .with_columns(pl.col("listed_date", "sold_date").str.to_date("%F"))
        .select(pl.col(name).cast(type) for name, type in FIELDS.items())
    )


def agent_updated(history: History, at: datetime, fields: Json, is_private: bool | None) -> History:
    said = fields if is_private is None else fields | {_PRIVATE: is_private}
    return Heard.of(history).told(at, said).history


def agent_of(history: History) -> tuple[Json, bool]:
    """Their fields, and whether they are private."""
    fields = {name: value for name, (_, value) in history.items() if value}
    return fields, fields.pop(_PRIVATE, False)
