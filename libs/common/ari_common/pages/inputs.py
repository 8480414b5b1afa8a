"""All that each page is made from, as one row with the rows that it lists. See `assembly`."""

import polars as pl
from polars import col

from ari_common.nesting import KEY, Rows
from ari_common.pages.counts import Counted, Counts
from ari_common.pages.tables import Market, Records

_REF = ("id", "slug", "name")
_OWN = (*_REF, "profile", "source", "updated_on", "has_figures", "knows_stock")
_CARD = (*_REF, "has_figures", "knows_stock", "card_changed_on")
_POST = pl.Struct({"agency": pl.String, "first_seen": pl.String, "until": pl.String})


class Inputs:
    def __init__(self, market: Market, counts: Counts, records: Records) -> None:
        self._market, self._counts, self._records = market, counts, records
        self._agency_refs = Rows.by("id", records.agencies.select(_REF))
        self._sales = self._sales_as_shown()
        self._served = (
            records.agents.select("id", row_id=col("serves").str.split(" "))
            .explode("row_id")
            .cast({"row_id": pl.Categorical})
            .join(market.suburb_rows.select(row_id="id", suburb_id="page_id"), "row_id")
            .select("id", "suburb_id")
            .unique()
        )
        self._elsewhere = records.shared_agents.join(
            records.agents.select("agency_id", agent_id="id"), ["agent_id", "agency_id"], "anti"
        )

    def _sales_as_shown(self) -> Rows:
        """A sale names those of its sellers who have a page, and do not hide their sales."""
        sales = self._counts.sales.select(
            *("address", "suburb", "property_type", "bedrooms", "price"),
            id="sale",
            date="sold_date",
            _key="row",
            _agency="agency_id",
            _team="team",
        )
        named = self._records.agents.filter(~col("hides_sales")).select(*_REF, agent_id="id")
        sellers = self._counts.teams.join(named, "agent_id", maintain_order="left")
        return (
            Rows(sales)
            .with_one("agency", self._agency_refs, on="_agency")
            .with_all("agents", Rows(sellers.select(*_REF, "position", _key="team")), on="_team")
        )

    def sections(self) -> dict[str, Rows]:
        return {"agents": self._agents(), "agencies": self._agencies(), "suburbs": self._suburbs()}

    def _with_figures(self, pages: pl.DataFrame, counted: Counted) -> Rows:
        recent = Rows(counted.recent_sales.select(_key="owner", _row="row"))
        rows = Rows.by("id", pages).with_one("figures", Rows(counted.figures))
        return rows.with_all("recent_sales", recent.with_one("sale", self._sales, on="_row"))

    def _agents(self) -> Rows:
        records, work = self._records, self._work_of_agents()
        offices = records.agencies.select(
            agency_id="id", office_suburb="suburb", office_source="source", card="card_changed_on"
        )
        main_suburbs = work.unique(KEY, keep="first").select(id=KEY, _main_suburb="id")
        agents = records.agents.filter(col("agency_id").is_in(offices["agency_id"].implode()))
        agents = agents.hstack(
            [*_beside(agents, offices, "agency_id"), *_beside(agents, main_suburbs)]
        )
        agents = _dated(agents, self._counts.agents.changes).select(
            *(*_OWN, "office_suburb", "_main_suburb"),
            sources=pl.concat_str(_words("sources"), "office_source", separator=" "),
            lastmod=pl.max_horizontal("changed_on", "card"),
            _agency="agency_id",
        )
        others = self._elsewhere.select(_key="agent_id", id="agency_id")
        served = self._served.select(_key="id", id="suburb_id")
        served = served.join(records.suburbs.select("id", "name", slug="id"), "id").sort("id")
        market = ("sales", "priced_sales", "median_price", "houses", "units")
        return (
            self._with_figures(agents, self._counts.agents)
            .with_one("agency", self._agency_refs, on="_agency")
            .with_all(
                "agencies", Rows(others.join(records.agencies.select(_REF), "id").sort("slug"))
            )
            .with_all("history", Rows(self._posts()))
            .with_all("suburbs", Rows(work))
            .with_all("served", Rows(served))
            .with_one(
                "market", Rows(self._counts.suburbs.figures.select(KEY, *market)), on="_main_suburb"
            )
        )

    def _work_of_agents(self) -> pl.DataFrame:
        """In each suburb, the busiest first."""
        counts = "sales", "current_listings", "current_rentals"
        return (
            self._counts.agents_locally.rename({"suburb_id": "id"})
            .join(self._market.suburb_pages.select("id", "name"), "id", "left")
            .join(self._records.suburbs.select("id", slug="id"), "id", "left")
            .select(
                "id", "slug", "state", *counts, name=pl.coalesce("name", "suburb"), _key="owner"
            )
            .sort(pl.sum_horizontal(counts), "sales", "id", descending=[True, True, False])
        )

    def _posts(self) -> pl.DataFrame:
        """The history that Domain gave, or else the one that lists have shown."""
        records = self._records
        history = pl.coalesce("history", "history_right").str.json_decode(pl.List(_POST))
        published = records.agencies.select(agency_id="id", agency_slug="slug", agency_name="name")
        return (
            records.agents.select("id", "history")
            .join(records.careers, "id", "left")
            .select(_key="id", post=history)
            .explode("post")
            .unnest("post")
            .with_columns(id=col("agency").cast(pl.Categorical))
            .with_columns(position=pl.int_range(pl.len()).over(KEY))
            .join(records.employers, "id")
            .join(published, "agency_id", "left")
            .select(
                *(KEY, "position", "agency_id", "agency_slug", "first_seen", "until"),
                agency_name=pl.coalesce("agency_name", "name"),
            )
            .sort("position")
        )

    def _agencies(self) -> Rows:
        records = self._records
        posts = [
            records.agents.select("id", "agency_id"),
            self._elsewhere.rename({"agent_id": "id"}),
        ]
        people = records.agents.select(*_REF, "job_position", "photo_url", "sources")
        team = pl.concat(posts).join(people, "id").sort("slug")
        agencies = _dated(
            records.agencies,
            self._counts.agencies.changes,
            records.team_changes,
            records.area_changes.select("agency_id", "changed_on"),
        )
        sources = _sources(agencies.select("id", "sources"), team.select("agency_id", "sources"))
        agencies = agencies.select(*_OWN, lastmod="changed_on").join(sources, "id")
        members = team.select(*_REF, "job_position", "photo_url", _key="agency_id")
        suburbs = (
            records.areas.rename({"suburb_id": "id", "is_primary": "is_primary_office"})
            .join(self._market.suburb_pages, "id")
            .select(
                "id", "name", "state", "is_primary_office", "sales", slug="id", _key="agency_id"
            )
            .sort("is_primary_office", "sales", "id", descending=[True, True, False])
        )
        return (
            self._with_figures(agencies, self._counts.agencies)
            .with_all("agents", Rows(members))
            .with_all("suburbs", Rows(suburbs))
        )

    def _suburbs(self) -> Rows:
        records, counted = self._records, self._counts.suburbs
        agencies, agents = self._agencies_by_suburb(), self._agents_by_suburb()
        areas = records.area_changes.join(records.team_changes, "agency_id", "left").select(
            "suburb_id", changed_on=pl.max_horizontal(col("^.*changed_on.*$"))
        )
        cards = (listed.select("suburb_id", "card_changed_on") for listed in (agencies, agents))
        known = agencies.group_by(id="suburb_id").agg(
            col("has_figures", "knows_stock").any(), col("updated_on").max()
        )
        sources = _sources(
            records.suburbs.select("id", "census_source"),
            agencies.select("suburb_id", "sources"),
            agents.select("suburb_id", "source"),
            self._counts.sources,
        )
        suburbs = (
            _dated(records.suburbs, counted.changes, areas, *cards)
            .rename({"changed_on": "lastmod"})
            .join(known, "id", "left")
            .join(sources, "id", "left")
        )
        return (
            self._with_figures(suburbs, counted)
            .with_all("agencies", _ranked(agencies))
            .with_all("agents", _ranked(agents, "agency_id", "hides_sales", "lead_sales"))
        )

    def _agencies_by_suburb(self) -> pl.DataFrame:
        """Those that work there, and any other that sold there."""
        records = self._records
        areas = records.areas.select("suburb_id", "is_primary", id="agency_id")
        local = self._counts.agencies_locally
        listed = _with_local_figures([areas], local).join(
            records.agencies.select(*_CARD, "sources", "updated_on"), "id"
        )
        return listed.join(areas, ["suburb_id", "id"], "left")

    def _agents_by_suburb(self) -> pl.DataFrame:
        """The teams of those agencies, whoever says that they serve it, and whoever sold there.

        One who names their suburbs goes with their agency only to where its office is.
        """
        areas = self._records.areas.drop("sales")
        agents = self._records.agents.select(*_CARD, "agency_id", "hides_sales", "serves", "source")
        teams = areas.filter("lists_team").join(
            agents.select("id", "agency_id", "serves"), "agency_id"
        )
        teams = teams.filter(col("serves").is_null() | col("is_primary"))
        listed = _with_local_figures([teams, self._served], self._counts.agents_locally).join(
            agents, "id"
        )
        return listed.join(areas, ["suburb_id", "agency_id"], "left")


def _with_local_figures(listed: list[pl.DataFrame], local: pl.DataFrame) -> pl.DataFrame:
    place, local = ["suburb_id", "id"], local.rename({"owner": "id"}).drop("suburb", "state")
    places = pl.concat(some[place] for some in (*listed, local.filter(col("sales") > 0))).unique()
    counts = col("sales", "lead_sales", "current_listings")
    return places.join(local, place, "left").with_columns(counts.fill_null(0))


def _ranked(listed: pl.DataFrame, *more: str) -> Rows:
    entries = listed.select(
        *(*_REF, "sales", "total_value", *more),
        pl.when("knows_stock").then("current_listings"),
        known="has_figures",
        is_primary_office=col("is_primary").fill_null(False),
        _key="suburb_id",
    )
    return Rows(entries)


def _dated(pages: pl.DataFrame, *changes: pl.DataFrame) -> pl.DataFrame:
    """With `changed_on` moved to the last of `changes`, each of which has ids and days."""
    days = _stacked(pages.select("id", "changed_on"), *changes).group_by("id").max()
    return pages.with_columns(_beside(pages, days))


def _beside(pages: pl.DataFrame, more: pl.DataFrame, on: str = "id") -> pl.DataFrame:
    """Its other columns, in the pages' order. A join would copy all of theirs too."""
    return pages.select(on).join(more, on, "left", maintain_order="left").drop(on)


def _sources(*named: pl.DataFrame) -> pl.DataFrame:
    """Each page's, between spaces. Each frame has ids, and names likewise."""
    texts = (frame.cast({frame.columns[1]: pl.String}) for frame in named)
    each = _stacked(pl.DataFrame(schema={"id": pl.Categorical, "sources": pl.String}), *texts)
    each = each.drop_nulls().unique().with_columns(col("sources").str.split(" ")).explode("sources")
    return each.group_by("id").agg("sources").with_columns(_in_order(col("sources")))


def _words(column: str) -> pl.Expr:
    """Postgres joins a page's sources up in no fixed order."""
    return _in_order(col(column).str.split(" "))


def _in_order(words: pl.Expr) -> pl.Expr:
    return words.list.unique().list.sort().list.join(" ")


def _stacked(first: pl.DataFrame, *others: pl.DataFrame) -> pl.DataFrame:
    """Under the first one's names."""
    renamed = (
        other.rename(dict(zip(other.columns, first.columns, strict=True))) for other in others
    )
    return pl.concat([first, *renamed])
