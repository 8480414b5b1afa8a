"""The listings of an import that are new, changed or taken back."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from ari_common.frames import without_blank_columns
from ari_common.model.events.imports import ListingRowsImported, Tally
from ari_common.model.events.work import Json
from ari_common.model.listing_columns import COLUMNS, FIELDS, KEY, as_csv
from ari_common.runtime.database import Connection, named_sql

SQL = named_sql(__package__, "queries.sql")

_USUAL_BYTES, _BYTES_AN_EVENT = 600_000, 900_000
_ROWS_AN_EVENT = 4000
_ROWS_AT_A_TIME = 50_000
_BYTES_AT_A_TIME = 16_000_000
# Beyond this, to read all of a source's listings is quicker than to name those wanted.
_MOST_IDS_TO_NAME = 100_000
_STORED: dict[str, Any] = COLUMNS | {"is_retired": pl.Boolean}
_KEPT = (*KEY, "agent_ids", "is_joint", "sold_date", "sold_price", "suburb", "doubts", "history")


async def known_listings(
    connection: Connection, source: str, is_feed: bool, ids: pl.Series | None
) -> pl.DataFrame:
    """At least those with these ids, or all, with as much of each as a comparison needs."""
    wanted = ids.to_list() if ids is not None and len(ids) <= _MOST_IDS_TO_NAME else None
    parts, data = [_reduced(pl.DataFrame(schema=_STORED))], bytearray()

    async def take(rows: bytes, at_least: int = _BYTES_AT_A_TIME) -> None:
        data.extend(rows)
        if len(data) >= at_least:
            parts.append(_reduced(pl.read_csv(bytes(data), has_header=False, schema=_STORED)))
            data.clear()

    await connection.copy_from_query(
        SQL["listings"], source, is_feed, wanted, output=take, format="csv"
    )
    await take(b"", 1)
    return pl.concat(parts)


def _reduced(stored: pl.DataFrame) -> pl.DataFrame:
    return stored.select(
        *_KEPT,
        "is_retired",
        gist=_gists(stored),
        price_is_hidden=pl.col("hides_price").is_not_null(),
        # A sale's id is made from its address, so one that a row gives and this lacks was hidden.
        address_is_hidden=pl.col("address").is_null(),
    )


def _gists(listings: pl.DataFrame) -> pl.Series:
    """They are never stored, so they need only be the same within one process."""
    parts = listings.select(*FIELDS, "is_joint").iter_slices(_ROWS_AT_A_TIME)
    return pl.concat([pl.Series(dtype=pl.UInt64), *(part.hash_rows() for part in parts)])


class Changes:
    """What an import says of a listing replaces all that its source said before.

    `ids` are those that it speaks of, or None if it speaks of all.
    """

    def __init__(self, given: pl.DataFrame, current: pl.DataFrame, ids: pl.Series | None) -> None:
        old = given.select(KEY).join(
            current.select(*KEY, "gist"), KEY, "left", maintain_order="left"
        )
        is_same = (_gists(given) == old["gist"]).fill_null(False)
        is_news = ~is_same | given["is_restated"] if "is_restated" in given.columns else ~is_same
        spoken_of = current if ids is None else current.filter(pl.col("id").is_in(ids.implode()))
        self._retired = spoken_of.select(KEY).join(given.select(KEY), KEY, "anti").sort(KEY)
        # Under every agency, so that the loader sees which sales are contested.
        if is_same.any():
            is_news = given["id"].is_in(given["id"].filter(is_news).implode())
        self._given, self._is_news = given, is_news
        new, same = old["gist"].null_count(), int(is_same.sum())
        self.tally = Tally(new, given.height - new - same, same, self._retired.height)
        self.lost = self._retired.join(given.select("id"), "id", "anti")["id"].n_unique()

    def events(self, stamp: Json) -> Iterator[ListingRowsImported]:
        """By agency, which is the order of the table's index."""
        given = without_blank_columns(self._given)
        keys = self._given.select(KEY).with_row_index().filter(self._is_news)
        order = keys.sort(pl.col("agency_id").cast(pl.String), "id")["index"]
        size = _rows_an_event(given)
        for start in range(0, len(order), size):
            for rows in _as_csv(given[order.slice(start, size)]):
                yield ListingRowsImported(**stamp, rows=rows)
        for part in self._retired.iter_slices(_ROWS_AN_EVENT):
            by_agency = part.group_by("agency_id", maintain_order=True).agg("id")
            yield ListingRowsImported(**stamp, retired=dict(by_agency.iter_rows()))


def _rows_an_event(rows: pl.DataFrame) -> int:
    """A guess from the first hundred, since an event that is too large is written twice."""
    sample = rows.head(100)
    return max(1, min(_ROWS_AN_EVENT, _USUAL_BYTES * sample.height // (len(as_csv(sample)) + 1)))


def _as_csv(rows: pl.DataFrame) -> Iterator[str]:
    """In as many parts as the log needs, where each quotation mark gains a backslash."""
    text = as_csv(rows)
    parts = (len(text.encode()) + text.count('"') + text.count("\\")) // _BYTES_AN_EVENT + 1
    if parts == 1 or rows.height == 1:
        yield text
        return
    for part in rows.iter_slices(-(-rows.height // (parts + 1))):
        yield from _as_csv(part)
