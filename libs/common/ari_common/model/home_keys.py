"""The keys of `keys.keys_of_home`, for whole columns of addresses."""

from zlib import crc32

import polars as pl

from ari_common.frames import each_distinct
from ari_common.model.addresses import street_of
from ari_common.model.keys import DOOR, HOME, numbers_of
from ari_common.model.listing_columns import Label
from ari_common.model.places import suburb_id

# Most addresses are a door and then a street, neither of which bears on how the other is read.
_HALVES = (
    r"^(?<door>(?i:(?:unit|u|apt|flat|lot) ?)?[0-9]+[A-Za-z]?(?:(?:/|-|, | )[0-9]+[A-Za-z]?)*) "
    r"(?<street>[A-Za-z]{2,}(?: [A-Za-z]+)*)$"
)
_BEARS_ON_THE_DOOR = r"(?i)floor"
_DOOR_PARTS = dict.fromkeys(("name", "lot", "number", "first", "last"), Label)


def halves(address: pl.Expr) -> list[pl.Expr]:
    """A million addresses have only thousands of each half. An unusual one is all door."""
    parts = pl.when(~address.str.contains(_BEARS_ON_THE_DOOR)).then(address)
    street = parts.str.extract(_HALVES, 2)
    door = address.str.head(-street.str.len_chars().cast(pl.Int64) - 1)
    return [pl.coalesce(door, address).alias("door"), street.alias("street")]


def home_keys(listings: pl.DataFrame) -> pl.DataFrame:
    """The `door`, `home` and `other_home` of each."""
    parts = listings.select("suburb", "state", *halves(pl.col("address")))
    parts = parts.with_columns(is_whole=pl.col("street").is_null())
    parts = each_distinct(parts, ["door", "is_whole"], _door, _DOOR_PARTS)
    parts = each_distinct(parts, ["street"], _street, {"street": Label})
    parts = each_distinct(parts, ["suburb", "state"], _place, {"place": Label})
    name = pl.when("is_whole").then("name").otherwise("street").cast(pl.String)
    texts = parts.select(
        door=pl.format(DOOR, "place", "number", name, "lot"),
        home=pl.format(HOME, "place", "first", name.str.head(1)),
        other_home=pl.format(HOME, "place", "last", name.str.head(1)),
    )
    return pl.DataFrame(map(keys_of, texts))


def keys_of(texts: pl.Series) -> pl.Series:
    """`key_of` each."""
    given = texts.is_not_null().arg_true()
    sums = pl.Series(list(map(crc32, texts.drop_nulls().cast(pl.Binary).to_list())), dtype=pl.Int64)
    return pl.Series(texts.name, dtype=pl.Int64).clear(len(texts)).scatter(given, sums - 2**31)


def _door(door: str | None, is_whole: bool) -> tuple[str | None, ...]:
    if not (street := street_of(door if is_whole else f"{door} Any Street")):
        return (None,) * len(_DOOR_PARTS)
    return (street.name, street.lot, *numbers_of(street), None)[: len(_DOOR_PARTS)]


def _street(text: str | None) -> tuple[str | None]:
    street = street_of(text and f"1 {text}")
    return (street.name if street else None,)


def _place(suburb: str | None, state: str | None) -> tuple[str | None]:
    return (suburb_id(suburb, state, None) if suburb and state else None,)
