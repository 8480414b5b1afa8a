"""The keys of `keys.keys_of_home`, for whole columns of addresses."""

from functools import lru_cache
from zlib import crc32

import polars as pl

from ari_common.frames import each_distinct
from ari_common.model.addresses import street_of
from ari_common.model.keys import DOOR, HOME, numbers_of
from ari_common.model.listing_columns import Label
from ari_common.model.places import suburb_id

# Most addresses are a door and then a street, neither of which bears on how the other is read.
_STREET = r" [A-Za-z]{2,}(?: [A-Za-z]+)*$"
_USUAL = (
    rf"^(?i:(?:unit|u|apt|flat|lot) ?)?[0-9]+[A-Za-z]?(?:(?:/|-|, | )[0-9]+[A-Za-z]?)*{_STREET}"
)
_BEARS_ON_THE_DOOR = r"(?i)floor"
_DOOR_PARTS = dict.fromkeys(("name", "lot", "number", "first", "last"), Label)


def with_halves(frame: pl.DataFrame) -> pl.DataFrame:
    """The `door` and `street` of each `address`: a million have only thousands of each.

    An unusual address is all door.
    """
    address = pl.col("address")
    is_usual = address.str.contains(_USUAL) & ~address.str.contains(_BEARS_ON_THE_DOOR)
    # A usual address is ASCII, so the place of a byte is that of a character.
    street = address.str.slice(address.str.find(_STREET))
    frame = frame.with_columns(street=pl.when(is_usual).then(street))
    door = address.str.strip_suffix(pl.col("street"))
    return frame.with_columns(door=pl.coalesce(door, address))


def home_keys(listings: pl.DataFrame) -> pl.DataFrame:
    """The `door`, `home` and `other_home` of each."""
    parts = with_halves(listings.select("suburb", "state", "address"))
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
    return pl.DataFrame(map(_keys_of, texts))


def _keys_of(texts: pl.Series) -> pl.Series:
    """`key_of` each."""
    given = texts.is_not_null().arg_true()
    sums = pl.Series(list(map(crc32, texts.drop_nulls().cast(pl.Binary).to_list())), dtype=pl.Int64)
    return pl.Series(texts.name, dtype=pl.Int64).clear(len(texts)).scatter(given, sums - 2**31)


@lru_cache(maxsize=65_536)
def _door(door: str | None, is_whole: bool) -> tuple[str | None, ...]:
    if not (street := street_of(door if is_whole else f"{door} Any Street")):
        return (None,) * len(_DOOR_PARTS)
    return (street.name, street.lot, *numbers_of(street), None)[: len(_DOOR_PARTS)]


@lru_cache(maxsize=131_072)
def _street(text: str | None) -> tuple[str | None]:
    street = street_of(text and f"1{text}")
    return (street.name if street else None,)


def _place(suburb: str | None, state: str | None) -> tuple[str | None]:
    return (suburb_id(suburb, state, None) if suburb and state else None,)
