"""What a feed's messages say of each listing, given all that it has said before."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from functools import reduce
from operator import attrgetter

import msgspec
import polars as pl

from ari_common.frames import each_distinct, frame_of, with_all
from ari_common.model.heard import Heard
from ari_common.model.ids import digest_of
from ari_common.model.listing_columns import COLUMNS, Label
from ari_processor.importing import feeds
from ari_processor.importing.places import Place, Places, rows_by_place
from ari_processor.importing.staging import Staged, Where
from ari_processor.importing.variants import Variant, Variants
from ari_sources.files.reading import ListingUpdates, Party

_LISTINGS_AT_A_TIME = 10_000
_MESSAGES = {
    "line": pl.Int64,
    **dict.fromkeys(("file", "office"), Label),
    **dict.fromkeys(("key", "at", "fields"), pl.String),
    **dict.fromkeys(("suburb", "state", "postcode", *feeds.AGENTS), Label),
}
_NOBODY = "null"

_encode = msgspec.json.Encoder(order="sorted").encode
_decode_heard = msgspec.json.Decoder(Heard).decode
_decode_party = msgspec.json.Decoder(Party).decode


class Messages:
    def __init__(self, staged: Staged, variants: Variants) -> None:
        rows = pl.concat([frame_of([], _MESSAGES), *_frames_of(staged)], rechunk=True)
        source, keys = staged.report.source, rows.select("office", "key").iter_rows()
        self.ids = pl.Series("id", [digest_of(source, *key) for key in keys], pl.String)
        self._rows = rows.with_columns(self.ids)
        firsts = rows.group_by("office", maintain_order=True).agg(pl.first("file", "line"))
        self._offices = {code: variants.office(code, Where(*at)) for code, *at in firsts.rows()}
        self._agents = dict(self._variants_of(variants))

    @property
    def places(self) -> Counter[Place]:
        return rows_by_place(self._rows)

    def listings(self, known: pl.DataFrame, places: Places) -> pl.DataFrame:
        """The variants must have their ids. `is_restated` says that a listing's history is new."""

        def spelt(name: str | None, state: str | None) -> tuple[str | None]:
            return (places.spelling(name, state) if name and state else name,)

        given = self._heard().group_by("id", maintain_order=True)
        rows = given.agg("heard", pl.last("agency_id", "file", "line")).join(
            known.select("id", stored="history"), "id", "left", maintain_order="left"
        )
        parts = rows.iter_slices(_LISTINGS_AT_A_TIME) if rows.height else [rows]
        rows = pl.concat(map(_folded, parts))
        return each_distinct(rows, ["suburb", "state"], spelt, {"suburb": Label})

    def _variants_of(self, variants: Variants) -> Iterator[tuple[tuple[str, str], Variant]]:
        rows = self._rows.with_row_index().with_columns(time=pl.col("at").str.to_datetime("%+"))
        kept = ["index", "office", "file", "line", "at", "time"]
        named = rows.unpivot(list(feeds.AGENTS), index=kept).filter(pl.col("value") != _NOBODY)
        uses = (
            named.sort("index", maintain_order=True)
            .group_by("office", "value", maintain_order=True)
            .agg(pl.first("file", "line"), pl.col("at").get(pl.col("time").arg_max()), pl.len())
        )
        for code, party, file, line, at, count in uses.iter_rows():
            use = Where(file, line), datetime.fromisoformat(at), count
            yield (code, party), variants.of(_decode_party(party), self._offices[code], *use)

    def _heard(self) -> pl.DataFrame:
        """Each message as the JSON of a `Heard`, with ids for its office and its agents."""

        def agent(code: str, party: str | None) -> tuple[str | None]:
            return (f'"{self._agents[code, party].id}"' if party and party != _NOBODY else party,)

        def office(code: str) -> tuple[str]:
            return (self._offices[code].id,)

        rows = each_distinct(self._rows, ["office"], office, {"agency_id": Label})
        for name in feeds.AGENTS:
            rows = each_distinct(rows, ["office", name], agent, {name: pl.String})
        agents = (f',"{name}":' + pl.col(name) for name in feeds.AGENTS)
        values = pl.col("fields").str.strip_suffix("}"), *agents
        parts = pl.lit('{"values":'), *values, pl.lit('},"at":"'), "at", pl.lit('"}')
        heard = pl.concat_str(parts, ignore_nulls=True)
        return rows.select("id", "agency_id", "file", "line", heard=heard)


def _frames_of(staged: Staged) -> Iterator[pl.DataFrame]:
    for name, updates in staged.each(ListingUpdates):
        yield frame_of(updates.rows, _MESSAGES).with_columns(pl.col("file").fill_null(name))


def _folded(rows: pl.DataFrame) -> pl.DataFrame:
    """A listing's first message is all that has been heard of it, so it needs no folding."""
    is_several = rows["stored"].is_not_null() | (rows["heard"].list.len() > 1)
    several = rows.filter(is_several).select("stored", "heard").iter_rows()
    folded = frame_of(
        [_fold(*row) for row in several], {"history": pl.String, "is_new": pl.Boolean}
    )
    rows = rows.with_columns(history=pl.col("heard").list.first(), is_restated=True)
    at = is_several.arg_true()
    rows = rows.with_columns(
        rows["history"].scatter(at, folded["history"]),
        rows["is_restated"].scatter(at, folded["is_new"]),
    )
    listings = feeds.listings_in(rows["history"]).with_columns(rows)
    return with_all(listings, COLUMNS).select(*COLUMNS, "file", "line", "is_restated")


def _fold(stored: str | None, messages: list[str]) -> tuple[str, bool]:
    """In order of time, or a value might be dropped as hidden before the message that shows it."""
    given = sorted(map(_decode_heard, messages), key=attrgetter("at"))
    first, *rest = [_decode_heard(stored), *given] if stored else given
    heard = reduce(feeds.updated, rest, first)
    return _encode(heard).decode(), not stored or heard != first
