"""What the rows of a table say of each sale, given all that their source has said before."""

from collections import Counter
from collections.abc import Iterator
from datetime import date

import msgspec
import polars as pl

from ari_common.frames import each_distinct, frame_of, with_all
from ari_common.model.home_keys import home_keys
from ari_common.model.listing_columns import (
    COLUMNS,
    FIELDS,
    KEY,
    NO_AGENCY,
    Label,
    as_list,
    listing_in,
)
from ari_processor.importing.identity import sale_ids
from ari_processor.importing.places import Place, Places, rows_by_place
from ari_processor.importing.report import Report
from ari_processor.importing.staging import Staged, Where
from ari_processor.importing.variants import Variant, Variants
from ari_sources.files.reading import Sales, Seller

_SELLERS = {"sellers": pl.Int64, "agency_id": Label, "agent_ids": Label, "is_joint": pl.Boolean}


class SaleRows:
    """A row that did not sell brings nobody a page. It only takes back a known sale."""

    def __init__(self, staged: Staged, variants: Variants, last_day: date) -> None:
        self._report, self._replace = staged.report, staged.request.replace
        sellers: list[list[Seller]] = []
        tables = []
        for file, sales in staged.each(Sales):
            shifted = pl.col("sellers") + len(sellers)
            tables.append(sales.rows.with_columns(shifted, file=pl.lit(file, Label)))
            sellers += map(list, sales.sellers)
        rows = with_all(pl.concat(tables), FIELDS)
        leads = pl.Series([some[0][0].fields["name"] if some else "" for some in sellers])
        self.ids = sale_ids(staged.report.source, rows, leads.gather(rows["sellers"]))
        self._rows = rows.with_columns(id=self.ids).filter(pl.col("status") == "sold")
        self._report.not_sales = rows.height - self._rows.height
        self._variants = dict(self._variants_of(sellers, variants, last_day))

    @property
    def places(self) -> Counter[Place]:
        return rows_by_place(self._rows)

    def listings(self, known: pl.DataFrame, places: Places) -> pl.DataFrame:
        """One for each sale and agency. The variants must have their ids."""
        credits = frame_of([*self._credits()], _SELLERS)
        rows = self._rows.drop("agent_ids").join(credits, "sellers", "left", maintain_order="left")
        rows = _hiding(rows, known)
        rows = each_distinct(
            rows, ["suburb", "state"], lambda *place: (places.spelling(*place),), {"suburb": Label}
        )
        current = known.filter(pl.col("is_retired").not_())
        rows = _with_gaps_filled(rows, current.clear() if self._replace else current)
        return _fullest(with_all(rows, COLUMNS).select(*COLUMNS, "file", "line"), self._report)

    def _variants_of(
        self, sellers: list[list[Seller]], variants: Variants, last_day: date
    ) -> Iterator[tuple[int, list[list[Variant]]]]:
        # A date that is yet to come must not outrank every later sale.
        newest = pl.when(pl.col("sold_date") <= last_day).then("sold_date").max()
        uses = self._rows.group_by("sellers", maintain_order=True).agg(
            pl.first("file", "line"), newest, pl.len()
        )
        for n, file, line, day, rows in uses.iter_rows():
            yield n, [variants.of_seller(one, Where(file, line), day, rows) for one in sellers[n]]

    def _credits(self) -> Iterator[tuple[int, str, str | None, bool | None]]:
        for n, sellers in self._variants.items():
            if not sellers:
                yield n, NO_AGENCY, None, None
            for agency, *agents in sellers:
                # The lead agent's variant, if there is one, says best which office it was.
                office = next(iter(agents), agency).agency_id
                ids = as_list(dict.fromkeys(agent.id for agent in agents))
                yield n, office, ids, len(sellers) > 1 or None


def _hiding(rows: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """What any row hides, and what the source hid before and no row now shows, under any agency."""
    price, address = (_hidden(rows, known, f"{thing}_is_hidden") for thing in ("price", "address"))
    rows = rows.with_columns(
        sold_price=pl.when(~price).then("sold_price"),
        hides_price=pl.when(price).then(True),
        price_is_unread=pl.col("price_is_unread") & ~price,
    )
    homes = home_keys(rows.filter(address)).select(
        pl.concat_str(pl.all(), separator=",", ignore_nulls=True)
    )
    keys = pl.Series(dtype=pl.String).clear(rows.height)
    keys = keys.scatter(rows.select(address).to_series().arg_true(), homes.to_series())
    return rows.with_columns(
        address=pl.when(~address).then("address"), hidden_home=keys.replace("", None).cast(Label)
    )


def _hidden(rows: pl.DataFrame, known: pl.DataFrame, column: str) -> pl.Expr:
    def ids(frame: pl.DataFrame, condition: pl.Expr) -> pl.Expr:
        return pl.col("id").is_in(frame.filter(condition)["id"].implode())

    hides, is_current = pl.col(column), pl.col("is_retired").not_()
    # A sale that moved to another agency left a retired row behind, which no longer speaks for it.
    once = known.filter(ids(known, hides))
    before = ids(once, hides & is_current) | (ids(once, hides) & ~ids(once, is_current))
    return ids(rows, hides) | (before & ~ids(rows, ~hides))


def _with_gaps_filled(rows: pl.DataFrame, current: pl.DataFrame) -> pl.DataFrame:
    """A row that names no agency or agent, or has a price that cannot be read, clears nothing."""
    is_unclaimed = (pl.col("agency_id") == NO_AGENCY) & ~pl.col("is_private")
    if (unclaimed := rows.filter(is_unclaimed)).height:
        named = rows.filter(~is_unclaimed).select("id", "agency_id", "agent_ids", "is_joint")
        earlier = current.select(named.columns).join(named, "id", "anti")
        sellers = pl.concat([named, earlier]).unique(KEY, maintain_order=True)
        found = unclaimed.drop(named.columns[1:]).join(sellers, "id", "left")
        found = found.with_columns(pl.col("agency_id").fill_null(NO_AGENCY))
        rows = pl.concat([rows.filter(~is_unclaimed), found.select(rows.columns)])
    # An agent stays only with their own agency.
    rows = _filled(rows, current, "agent_ids", pl.col("agent_ids").is_null(), KEY)
    return _filled(rows, current, "sold_price", pl.col("price_is_unread"), ["id"])


def _filled(
    rows: pl.DataFrame, current: pl.DataFrame, column: str, is_gap: pl.Expr, on: list[str]
) -> pl.DataFrame:
    wanted = current.join(rows.filter(is_gap), on, "semi").drop_nulls(column)
    if not wanted.height:
        return rows
    old = wanted.sort(KEY).unique(on, keep="first").select(*on, old=column)
    filled = pl.when(is_gap).then("old").otherwise(column).alias(column)
    return rows.join(old, on, "left").with_columns(filled).drop("old")


def _fullest(rows: pl.DataFrame, report: Report) -> pl.DataFrame:
    """Of the rows about one sale at one agency."""
    is_repeated = rows["id"].is_duplicated()
    repeated = rows.filter(is_repeated).sort("file", "line")
    kept = repeated.unique(["agency_id", *FIELDS], keep="first", maintain_order=True)
    differing = kept.with_row_index().filter(pl.struct(KEY).is_duplicated())
    best: dict[tuple[str, str], Where] = {}
    dropped = []
    for row in sorted(differing.iter_rows(named=True), key=_fullness, reverse=True):
        here = Where(row["file"], row["line"])
        if (where := best.setdefault((row["agency_id"], row["id"]), here)) is not here:
            report.notes.add(f"{here}: {where} gives this sale otherwise, and was used")
            dropped.append(row["index"])
    kept = kept.filter(pl.int_range(pl.len()).is_in(dropped).not_())
    report.repeats += repeated.n_unique(["file", "line"]) - kept.n_unique(["file", "line"])
    return pl.concat([rows.filter(~is_repeated), kept], rechunk=True) if kept.height else rows


def _fullness(row: dict[str, object]) -> tuple[int, bytes]:
    return len(text := msgspec.json.encode(listing_in(row))), text
