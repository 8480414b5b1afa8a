"""All that the listings say of the pages, which needs none of the pages' own records."""

from typing import NamedTuple

import polars as pl

from ari_common.model.format import Period
from ari_common.nesting import KEY
from ari_common.pages import figures, listings

_OF_A_SALE = (
    *("row", "sale", "sold_date", "address", "suburb", "property_type", "bedrooms", "price"),
    *("agency_id", "team"),
)


class Counted(NamedTuple):
    """What the listings say of each page of one section."""

    figures: pl.DataFrame
    recent_sales: pl.DataFrame
    changes: pl.DataFrame


class Counts(NamedTuple):
    """`sales` are by their `row`, and the rest by their `owner`."""

    sales: pl.DataFrame
    teams: pl.DataFrame
    agents: Counted
    agencies: Counted
    suburbs: Counted
    agents_locally: pl.DataFrame
    agencies_locally: pl.DataFrame
    sources: pl.DataFrame

    @classmethod
    def of(cls, judged: pl.DataFrame, people: pl.DataFrame, period: Period | None) -> "Counts":
        judged = judged.with_row_index("row")
        teams = listings.teams(judged, people)
        agents, agencies, suburbs = credits = (
            listings.of_agents(judged, teams),
            listings.of_agencies(judged),
            listings.of_suburbs(judged),
        )
        of_agents, of_agencies, of_suburbs = (
            Counted(
                figures.figures(some, judged, period).rename({"owner": KEY}),
                figures.recent_sales(some, judged),
                figures.last_changes(some, judged),
            )
            for some in credits
        )
        return cls(
            *(
                judged.head(int(judged["is_sold"].sum())).select(_OF_A_SALE),
                teams,
                of_agents,
                of_agencies,
                of_suburbs,
            ),
            figures.local_figures(agents, judged),
            figures.local_figures(agencies, judged),
            figures.sources(suburbs, judged),
        )
