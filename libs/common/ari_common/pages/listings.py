"""Which listings count, what each may show, and whom it counts for."""

from datetime import date, timedelta

import polars as pl
from polars import col

from ari_common.model.format import Period
from ari_common.model.sources import DOMAIN
from ari_common.pages.tables import Market

# A feed need not say when a listing ends.
LIVE_WITHOUT_WORD = timedelta(days=180)
_UNPRICED = 10_000
# Each join copies what it is given, so they are judged this many at a time.
_MANY = 100_000


def judged(reports: pl.DataFrame, market: Market) -> pl.DataFrame:
    """What may be shown of each. Sales of the period come first, with the newest at the top.

    `listing` is the same for every report of one, and the best has the lowest `precedence`. One
    that no longer `counts` is here for the day on which that `changed_on` its pages.
    """
    places = _places(reports, market)
    parts = [
        _shown(some, market, places) for some in (reports.clear(), *reports.iter_slices(_MANY))
    ]
    sales = pl.concat(part.filter("is_sold") for part in parts)
    sales = sales.sort("sold_date", "sale", descending=[True, False])
    return pl.concat([sales, *(part.filter(~col("is_sold")) for part in parts)])


def _shown(reports: pl.DataFrame, market: Market, places: pl.DataFrame) -> pl.DataFrame:
    ruled = (
        reports.join(market.offices, "office_id")
        .join(market.rulings, "report", "left")
        .join(places, "suburb_id", "left")
        .with_columns(
            is_sold=_is_sold(market.period),
            is_live=_is_live(market.today),
            is_hidden=_is_price_hidden(),
        )
    )
    counts, sale = col("is_sold") | col("is_live"), pl.coalesce("sale", "report")
    return ruled.select(
        *("office_id", "team", "source", "is_withheld", "is_sold", "suburb", "state"),
        pl.when("is_sold").then(col("sold_date", "property_type", "dwelling", "bedrooms")),
        listing=sale.hash(),
        sale=pl.when("is_sold").then(sale),
        twin=pl.when(col("sale").is_not_null()).then("report"),
        agency_id=_seller(),
        suburb_id="place_id",
        counts=counts,
        for_sale=col("is_live") & col("listing_type").eq_missing("sale"),
        for_rent=col("is_live") & col("listing_type").eq_missing("rent"),
        price=pl.when(counts & ~col("is_hidden")).then("sold_price"),
        address=pl.when(col("is_sold") & ~_flag("is_address_hidden")).then("address"),
        days_on_market=pl.when(counts).then("days_on_market"),
        precedence=_precedence().cast(pl.Int32),
        changed_on=pl.max_horizontal("changed_on", _passed_out_on(market.period)),
    )


def _flag(ruling: str) -> pl.Expr:
    return col(ruling).fill_null(False)


def _is_sold(period: Period | None) -> pl.Expr:
    if period is None:
        return pl.lit(False)
    # Sydney is a day ahead of UTC for part of each day, so a sale may be dated tomorrow.
    last = period.last + timedelta(days=not period.fixed)
    is_sale = (col("status") == "sold") & (col("listing_type") == "sale") & ~_flag("is_excluded")
    return (is_sale & col("sold_date").is_between(period.first, last)).fill_null(False)


def _is_live(today: date | None) -> pl.Expr:
    is_silent = col("heard_on") < (today - LIVE_WITHOUT_WORD if today else date.min)
    is_over = _flag("is_sold_elsewhere") | is_silent.fill_null(False)
    return (col("status") == "live") & col("is_trading") & ~is_over


def _is_price_hidden() -> pl.Expr:
    """Domain does not say whether a missing price is hidden or unknown."""
    may_be = (col("source") == DOMAIN) & col("sold_price").is_null()
    return col("hides_price") | col("hides_prices") | _flag("is_price_hidden") | may_be


def _precedence() -> pl.Expr:
    """A report that hides the price, then those with one by their sources, then the rest."""
    priced = 2 * col("rank") + _flag("is_set_aside")
    usual = pl.when(col("sold_price").is_null()).then(_UNPRICED + col("rank")).otherwise(priced)
    return pl.when("is_hidden").then(0).otherwise(usual)


def _seller() -> pl.Expr:
    """When files give one sale to several agencies, it is the claimant's unless it was joint."""
    yields = (col("source") != DOMAIN) & ~col("is_joint") & (col("office_id") != "")
    return pl.coalesce(pl.when(yields).then("claimant_id"), "agency_id")


def _passed_out_on(period: Period | None) -> pl.Expr:
    is_past = col("sold_date") < (period.first if period else date.min)
    return pl.when(is_past).then(col("sold_date").dt.offset_by("12mo"))


def _places(reports: pl.DataFrame, market: Market) -> pl.DataFrame:
    """The page of each suburb that a listing gives. One with no postcode takes any of its name."""
    uncoded = market.suburb_pages.filter(col("postcode").is_null())
    return (
        reports.select(col("suburb_id").unique().drop_nulls())
        .with_columns(name=col("suburb_id").cast(pl.String).str.head(-5).cast(pl.Categorical))
        .join(market.suburb_rows, left_on="suburb_id", right_on="id", how="left")
        .join(uncoded.select(name="id", namesake="id"), "name", "left")
        .select("suburb_id", place_id=pl.coalesce("page_id", "namesake", "suburb_id"))
    )


def teams(listings: pl.DataFrame, people: pl.DataFrame) -> pl.DataFrame:
    """The agents of each `team` that a listing names, with their `position` in it from 0."""
    named = col("team").cast(pl.String).str.strip_chars("{}").str.split(",")
    return (
        listings.select(col("team").unique())
        .select("team", person_id=named, lead=named.list.first())
        .explode("person_id")
        .with_columns(
            col("person_id").cast(pl.Categorical),
            is_lead=col("person_id") == col("lead"),
            position=pl.int_range(pl.len()).over("team"),
        )
        .join(people.with_columns(col("hides_sales").any().over("agent_id")), "person_id")
        .sort("position")
    )


def of_agencies(listings: pl.DataFrame) -> pl.DataFrame:
    """A hidden agency's listings count only for their suburbs, whose markets have not changed."""
    shown = listings.select("row", "is_withheld", owner="agency_id").filter(~col("is_withheld"))
    return _once(shown.with_columns(is_lead=True), listings)


def of_suburbs(listings: pl.DataFrame) -> pl.DataFrame:
    return _once(listings.select("row", owner="suburb_id", is_lead=True).drop_nulls(), listings)


def of_agents(listings: pl.DataFrame, teams: pl.DataFrame) -> pl.DataFrame:
    """An agent keeps their sales when they move, but not their stock."""
    is_there = col("employer_id").eq_missing(col("office_id"))
    is_theirs = pl.when("is_sold").then(~col("hides_sales")).otherwise(is_there | ~col("counts"))
    named = (
        listings.select("row", "team", "office_id", "is_sold", "counts", "is_withheld")
        .join(teams, "team", maintain_order="left")
        .filter(is_theirs & ~col("is_withheld"))
    )
    return _once(named.select("row", "is_lead", owner="agent_id"), listings)


def _once(credits: pl.DataFrame, listings: pl.DataFrame) -> pl.DataFrame:
    """Each `owner` with the `row` of the best report of each listing, in the listings' order."""
    credits = credits.select("owner", "row", "is_lead")
    sale = listings["listing"].gather(credits["row"])
    # Few are reported twice, so only those are sorted.
    is_repeated = (sale ^ credits["owner"].to_physical().hash()).is_duplicated()
    if (repeats := credits.filter(is_repeated)).is_empty():
        return credits
    best_first = [~col("is_sold"), ~col("counts"), ~col("is_lead"), "precedence", "price"]
    best = (
        repeats.hstack(listings[repeats["row"]].drop("row"))
        .sort(*best_first, "office_id", "twin", nulls_last=True)
        .unique(["owner", "listing"], keep="first")
    )
    return credits.filter(~is_repeated).merge_sorted(
        best.select(credits.columns).sort("row"), "row"
    )
