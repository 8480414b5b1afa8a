"""Listings as columns, which is how an import compares, logs and loads a million of them.

A list is its items with commas between. Null stands for an empty one, and for false.
"""

from collections.abc import Iterable
from typing import Any

import polars as pl
from msgspec import structs

from ari_common.frames import frame_of, with_all
from ari_common.model.profiles import Listing

# Of a sale that names none.
NO_AGENCY = ""

# For text that repeats, which then takes four bytes a row.
Label = pl.Categorical()

FIELDS: dict[str, Any] = {
    "id": pl.String,
    "status": Label,
    "listing_type": Label,
    "channel": Label,
    "agent_ids": Label,
    "property_type": Label,
    "address": pl.String,
    "suburb": Label,
    "state": Label,
    "postcode": Label,
    "bedrooms": pl.Float64,
    "bathrooms": pl.Float64,
    "carspaces": pl.Float64,
    "land_area_sqm": pl.Float64,
    "list_price": pl.Int64,
    "sold_price": pl.Int64,
    "listed_date": pl.Date,
    "sold_date": pl.Date,
    "hides_price": pl.Boolean,
    "conjunction_ids": Label,
    "hidden_home": Label,
}
"""Those of `Listing`, in its order."""

COLUMNS: dict[str, Any] = {
    "agency_id": Label,
    **FIELDS,
    "is_joint": pl.Boolean,
    "doubts": Label,
    "history": pl.String,
}
"""A sale that `is_joint` has a row for each of its agencies. One with `doubts` waits for review.

A feed's listing has a `history`, which is its `Heard` as JSON.
"""

KEY = ["agency_id", "id"]

_LISTS = ("agent_ids", "conjunction_ids", "hidden_home")


def is_residential() -> pl.Expr:
    return pl.col("channel").fill_null("residential") == "residential"


def price_level() -> pl.Expr:
    """The logarithm of a home's price. A house's is halved, to be comparable with the units'."""
    price = pl.col("sold_price") / pl.when(pl.col("property_type") == "House").then(2).otherwise(1)
    return pl.when(is_residential()).then(price).log()


def columns_of(listings: Iterable[Listing], **more: Iterable[Any]) -> pl.DataFrame:
    """`more` has the values of other columns, in the same order."""
    as_given = FIELDS | dict.fromkeys(_LISTS, pl.Object)
    frame = frame_of(list(map(structs.astuple, listings)), as_given)
    frame = frame.with_columns(
        *(pl.Series(name, map(as_list, frame[name].to_list()), Label) for name in _LISTS),
        *(pl.Series(name, list(values), COLUMNS.get(name)) for name, values in more.items()),
        hides_price=pl.when("hides_price").then(True),
    )
    return with_all(frame, COLUMNS)


def listing_in(row: dict[str, Any]) -> Listing:
    fields = {name: row[name] for name in FIELDS if row.get(name) is not None}
    lists = {name: tuple(fields[name].split(",")) for name in _LISTS if name in fields}
    fields |= lists | {"hidden_home": tuple(map(int, lists.get("hidden_home", ())))}
    return Listing(**{"id": "", **fields})


def as_list(items: Iterable[object]) -> str | None:
    return ",".join(map(str, items)) or None


def as_csv(listings: pl.DataFrame) -> str:
    return listings.drop(set(listings.columns) - COLUMNS.keys()).write_csv()


def from_csv(text: str) -> pl.DataFrame:
    """With only the columns that it has."""
    names = text[: text.index("\n")].split(",")
    return pl.read_csv(text.encode(), schema={name: COLUMNS[name] for name in names})
