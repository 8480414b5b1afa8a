"""The figures, from listings that have been judged."""

from datetime import date

import polars as pl

from ari_common.model.format import Period
from ari_common.pages import figures

PERIOD = Period(date(2029, 7, 1), date(2030, 6, 30), fixed=True)


def figures_of(*sales):
    """Each is its day, price and kind of home."""
    schema = {"sold_date": pl.Date, "price": pl.Int64, "dwelling": pl.String}
    listings = pl.DataFrame(sales, schema, orient="row").with_row_index("row")
    listings = listings.with_columns(
        **dict.fromkeys(("counts", "is_sold"), True),
        **dict.fromkeys(("for_sale", "for_rent"), False),
        days_on_market=pl.lit(None, pl.Int64),
        property_type="dwelling",
    )
    credits = listings.select("row", owner=pl.lit("jo"), is_lead=pl.col("row") > 0)
    return figures.figures(credits, listings, PERIOD).row(0, named=True)


def test_an_average_needs_three_prices_and_a_half_goes_up():
    houses = [(PERIOD.first, price, "house") for price in (100, 102, 103)]

    found = figures_of(*houses, (PERIOD.last, 105, "unit"), (PERIOD.last, None, "unit"))

    assert (found["median_price"], found["mean_price"], found["total_value"]) == (103, 103, 410)
    assert (found["sales"], found["priced_sales"], found["joint_sales"]) == (5, 4, 1)
    assert found["houses"] == {"sales": 3, "priced_sales": 3, "median_price": 102}
    assert found["units"] == {"sales": 2, "priced_sales": 1, "median_price": None}


def test_what_no_sale_tells_is_not_known_and_quarters_begin_with_the_period():
    days = date(2029, 9, 30), date(2029, 10, 1), date(2030, 4, 1), PERIOD.last

    found = figures_of(*((day, None, None) for day in days))

    assert (found["total_value"], found["houses"], found["units"]) == (None, None, None)
    assert found["sales_by_quarter"] == [1, 1, 0, 2]
