"""Each figure that a page shows. docs/reference/directory.md says the same in words.

`credits` have an `owner`, the `row` of a listing that counts for them, and whether they `is_lead`.
"""

from itertools import pairwise

import polars as pl
from polars import col

from ari_common.model.format import Period

RECENT_SALES = 50
# An average of fewer says little, and is left null.
FEWEST_TO_AVERAGE = 3

_KINDS = ("house", "unit")


def figures(credits: pl.DataFrame, listings: pl.DataFrame, period: Period | None) -> pl.DataFrame:
    """For each owner of a listing that counts."""
    is_sold, starts = col("is_sold"), _quarters(period)
    facts = listings.filter("counts").select(
        *("row", "is_sold", "for_sale", "for_rent", "price", "days_on_market"),
        is_typed=is_sold & col("property_type").is_not_null(),
        **{kind: is_sold & col("dwelling").eq_missing(kind) for kind in _KINDS},
        **{f"quarter {n}": is_sold & is_in for n, is_in in enumerate(starts)},
    )
    facts = facts.with_columns(pl.when(k).then("price").alias(f"{k} price") for k in _KINDS)
    totals = (
        credits.join(facts, "row")
        .with_columns(col("is_lead") & is_sold)
        .group_by("owner")
        .agg(
            col("is_typed").any(),
            col(*_KINDS, "^quarter .$").sum(),
            col("price", "^.* price$", "days_on_market").count().name.prefix("count of "),
            col("price", "^.* price$", "days_on_market").median().name.prefix("median "),
            total_value=col("price").sum(),
            sales=is_sold.sum(),
            lead_sales=col("is_lead").sum(),
            current_listings=col("for_sale").sum(),
            current_rentals=col("for_rent").sum(),
        )
    )
    return totals.select(
        *("owner", "sales", "lead_sales", "current_listings", "current_rentals"),
        joint_sales=col("sales") - col("lead_sales"),
        priced_sales="count of price",
        total_value=pl.when(col("count of price") > 0).then("total_value"),
        mean_price=_average(col("total_value") / col("count of price"), "price"),
        median_price=_median("price"),
        median_days_on_market=_median("days_on_market"),
        houses=_segment("house"),
        units=_segment("unit"),
        sales_by_quarter=pl.concat_list(col("^quarter .$")),
    )


def _quarters(period: Period | None) -> list[pl.Expr]:
    """Whether a sale of the period is in each. The last may have a day more."""
    first = pl.lit(period and period.first, pl.Date)
    is_from = [col("sold_date") >= first.dt.offset_by(f"{months}mo") for months in (0, 3, 6, 9)]
    return [*(this & ~next for this, next in pairwise(is_from)), is_from[-1]]


def _average(value: pl.Expr, of: str) -> pl.Expr:
    whole = value.round(mode="half_away_from_zero").cast(pl.Int64, strict=False)
    return pl.when(col(f"count of {of}") >= FEWEST_TO_AVERAGE).then(whole)


def _median(of: str) -> pl.Expr:
    return _average(col(f"median {of}"), of)


def _segment(kind: str) -> pl.Expr:
    """Not known where there are sales and none has a type."""
    price = f"{kind} price"
    known = pl.struct(sales=kind, priced_sales=f"count of {price}", median_price=_median(price))
    return pl.when(col("is_typed") | (col("sales") == 0)).then(known)


def local_figures(credits: pl.DataFrame, listings: pl.DataFrame) -> pl.DataFrame:
    """For each owner in each suburb, with its name and state as the listings give them."""
    facts = listings.filter(col("counts") & col("suburb_id").is_not_null()).select(
        *("row", "suburb_id", "is_sold", "for_sale", "for_rent", "price"),
        col("suburb", "state").cast(pl.String),
    )
    return (
        credits.join(facts, "row")
        .with_columns(col("is_lead") & col("is_sold"))
        .group_by("owner", "suburb_id")
        .agg(
            col("suburb", "state").min(),
            sales=col("is_sold").sum(),
            lead_sales=col("is_lead").sum(),
            total_value=col("price").sum(),
            priced_sales=col("price").count(),
            current_listings=col("for_sale").sum(),
            current_rentals=col("for_rent").sum(),
        )
        .with_columns(pl.when(col("priced_sales") > 0).then("total_value"))
    )


def recent_sales(credits: pl.DataFrame, listings: pl.DataFrame) -> pl.DataFrame:
    """The rows of each owner's newest. `listings` begin with their sales, in that order."""
    sold = credits.filter(col("row") < listings["is_sold"].sum()).select("owner", "row")
    return sold.filter(pl.int_range(pl.len()).over("owner") < RECENT_SALES)


def last_changes(credits: pl.DataFrame, listings: pl.DataFrame) -> pl.DataFrame:
    changes = credits.select("owner", listings["changed_on"].gather(credits["row"]))
    return changes.group_by("owner").agg(col("changed_on").max())


def sources(credits: pl.DataFrame, listings: pl.DataFrame) -> pl.DataFrame:
    """Each owner with each `source` of a listing that counts."""
    facts = listings.select("source", "counts")[credits["row"]]
    return credits.select("owner").hstack(facts).filter("counts").unique().drop("counts")
