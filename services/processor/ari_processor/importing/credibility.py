"""Which sales have a value that is legal but hard to believe, and so wait for review."""

from collections.abc import Iterable, Mapping
from datetime import date
from math import log

import polars as pl

from ari_common.frames import each_distinct
from ari_common.model.listing_columns import Label, is_residential, price_level
from ari_common.model.places import place_of, suburb_id
from ari_processor.importing.places import Place

# A slip of one zero is ten times, from a price that may itself be a little under the usual.
MOST_TIMES_THE_USUAL = 8
# For a suburb with too few prices to go by.
HIGHEST_BELIEVED = 100_000_000
FEWEST_PRICES = 3

_VALUES = {"date": "sold_date", "price": "sold_price", "suburb": "suburb"}


def usual_prices(totals: Iterable[tuple[str, int, int]]) -> dict[str, float]:
    """By suburb, whatever its postcode: the mean `price_level`. `totals` are `suburb_totals`."""
    sums: dict[str, tuple[int, int]] = {}
    for id, priced, thousandths in totals:
        count, total = sums.get(place := place_of(id), (0, 0))
        sums[place] = count + priced, total + thousandths
    return {place: total / n / 1000 for place, (n, total) in sums.items() if n >= FEWEST_PRICES}


def with_doubts(
    rows: pl.DataFrame,
    current: pl.DataFrame,
    usual: Mapping[str, float],
    slips: set[Place],
    last_day: date,
) -> pl.DataFrame:
    """A value that the source has given before stays as it was: believed, or in doubt."""

    def about(name: str | None, state: str | None, postcode: str | None) -> tuple[object, ...]:
        place = name and state and suburb_id(name, state, None)
        return place, usual.get(place or ""), (name, state, postcode) in slips

    facts = {"place": Label, "usual": pl.Float64, "is_slip": pl.Boolean}
    sales = each_distinct(rows, ["suburb", "state", "postcode"], about, facts)
    before = current.unique("id").select(
        "id", pl.col(*_VALUES.values(), "doubts").name.prefix("old_")
    )
    sales = sales.join(before, "id", "left", maintain_order="left")
    found = {
        "date": pl.col("sold_date") > last_day,
        "price": _is_price_unlikely(),
        "suburb": pl.col("is_slip"),
    }
    doubts = (
        pl.when(pl.col("status") == "sold", _in_doubt(name, is_odd)).then(pl.lit(name))
        for name, is_odd in found.items()
    )
    listed = sales.select(pl.concat_str(doubts, separator=",", ignore_nulls=True)).to_series()
    return rows.with_columns(doubts=listed.replace("", None).cast(Label))


def _in_doubt(name: str, is_odd: pl.Expr) -> pl.Expr:
    was_doubted = pl.col("old_doubts").cast(pl.String).str.contains(name, literal=True)
    is_as_before = pl.col(_VALUES[name]) == pl.col(f"old_{_VALUES[name]}")
    return pl.when(is_as_before).then(was_doubted).otherwise(is_odd)


def _is_price_unlikely() -> pl.Expr:
    level = price_level()
    has_peers = pl.col("place").is_not_null() & (level.count().over("place") >= FEWEST_PRICES)
    usual = pl.coalesce("usual", pl.when(has_peers).then(level.median().over("place")))
    is_far = (level - usual).abs() > log(MOST_TIMES_THE_USUAL)
    return is_far.fill_null(is_residential() & (pl.col("sold_price") > HIGHEST_BELIEVED))
