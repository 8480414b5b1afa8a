"""Permits in order: on each place's page, each contractor's, in the search and in the lists."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

import msgspec
import polars as pl
from msgspec import structs
from polars import col

from ari_common.frames import with_all
from ari_common.model.format import Redirect
from ari_common.model.permits import format
from ari_common.model.permits.format import ContractorEntry, County, Mention
from ari_common.nesting import KEY, Rows
from ari_exporter import indexes
from ari_exporter.files import File, as_json, as_line
from ari_exporter.permits import search, summaries
from ari_exporter.permits.placing import PLACE

_IN_A_SUMMARY = 12
_OF_PLACES = ("parcels", "addresses", "permits")
_MENTION = Mention.__struct_fields__
_TERM = {
    "term": pl.String,
    "kind": pl.Categorical,
    "path": pl.Categorical,
    "name": pl.String,
    "type": pl.Categorical,
    "detail": pl.Categorical,
}
# A page's path on the site, from that of its file.
_PATH = ("/" + col("path").str.strip_suffix(".json")).cast(pl.Categorical)


def in_order(
    permits: pl.DataFrame, placed: pl.DataFrame, searched: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Every place with its number as `_key`, and the permits of each in turn, newest first."""
    searched = searched.with_columns(section=pl.lit("parcels", pl.Categorical))
    places = pl.concat([placed[PLACE], searched[PLACE]]).unique().sort(PLACE).with_row_index(KEY)
    placed = (
        placed.hstack(permits.select("day", "permit")[placed["row"]])
        .join(places, PLACE)
        .select(KEY, "day", "permit", "row", "is_first")
        .sort(KEY, "day", "permit", descending=[False, True, False], nulls_last=True)
    )
    return places.join(searched, PLACE, "left", maintain_order="left"), placed.drop("day", "permit")


def of_places(permits: pl.DataFrame, places: pl.DataFrame, placed: pl.DataFrame) -> Rows:
    shown = permits.select("portal", "site", *summaries.FIELDS).with_row_index(KEY)
    position = pl.int_range(pl.len(), dtype=pl.UInt32).over(KEY)
    each = Rows(placed.select(KEY, position=position, _row="row"))
    return Rows(places).with_all("permits", each.with_one("permit", Rows(shown), on="_row"))


def mentions(permits: pl.DataFrame, places: pl.DataFrame, placed: pl.DataFrame) -> pl.DataFrame:
    """Each permit once, in the order of its place's page."""
    listed = (some["wheres"].str.json_decode(pl.List(pl.String)) for some in places.iter_slices())
    each = (some.filter(some.list.len() > 0).explode().cast(pl.Categorical) for some in listed)
    wheres = pl.concat(each).forward_fill()
    paths = places.select(_PATH).to_series().gather(placed[KEY])
    first = placed.with_columns(place=wheres, path=paths).filter("is_first")
    return permits[first["row"]].hstack(first.select("place", "path"))


def of_contractors(mentions: pl.DataFrame, businesses: pl.DataFrame) -> Rows:
    """Each with its jobs, newest first."""
    order = "day", pl.concat_str(col("portal").cast(pl.String), "number", separator="/")
    newest = pl.arg_sort_by(order, descending=[True, False], nulls_last=True, maintain_order=True)
    jobs = mentions.select(col("contractors").gather(newest), _row=newest)
    jobs = jobs.join(businesses, "contractors", maintain_order="left")
    shown = mentions.select(*_MENTION, "county", "portal", "tags").with_row_index(KEY)
    each = Rows(
        jobs.select(
            "contractor",
            "_row",
            position=pl.int_range(pl.len(), dtype=pl.UInt32).over("slug"),
            _key="slug",
        )
    ).with_one("permit", Rows(shown), "_row")
    return Rows.by("slug", jobs.select(col("slug").unique()).sort("slug")).with_all("jobs", each)


def of_shards(places: pl.DataFrame, firms: pl.DataFrame, mentions: pl.DataFrame) -> Rows:
    of_permits = mentions.filter(col("term").is_not_null()).select(
        "term", "path", "type", kind=pl.lit("Permit"), name="number", detail="place"
    )
    of_pages = (_terms_of(some) for pages in (places, firms) for some in pages.iter_slices())
    each = (with_all(some, _TERM) for some in chain(of_pages, [of_permits]))
    terms = pl.concat(some.select(col(c).cast(type) for c, type in _TERM.items()) for some in each)
    terms = terms.filter(terms.hash_rows().is_first_distinct()).sort(list(_TERM))
    words = (term for some in terms.iter_slices() for term in some["term"].to_list())
    terms = terms.with_columns(pl.Series(KEY, search.shard_numbers(words), pl.UInt32))
    return Rows(terms.select(col(KEY).unique().sort())).with_all("terms", Rows(terms))


def _terms_of(pages: pl.DataFrame) -> pl.DataFrame:
    terms = col("terms").str.json_decode(pl.List(pl.List(pl.String)))
    parts = enumerate(("term", "kind", "name", "detail"))
    each = pages.select(terms, path=_PATH).explode("terms").drop_nulls()
    return each.select("path", **{name: col("terms").list.get(n) for n, name in parts})


def files(
    places: pl.DataFrame, firms: pl.DataFrame, mentions: pl.DataFrame, moves: list[Redirect]
) -> Iterator[File]:
    yield format.COUNTIES, as_json(_counties(places, firms, mentions))
    yield "parcels.json", _array(places.filter(section="parcels")["entry"])
    yield "contractors.json", _array(firms["entry"])
    yield "addresses.json", _array(pl.Series(map(as_line, moves), dtype=pl.String))
    for section in format.PAGES:
        pages = firms if section == "contractors" else places.filter(section=section)
        urls = pages.select("url", day=pl.lit("")).drop_nulls()
        for number, some in enumerate(urls.iter_slices(indexes.URLS_IN_A_SITEMAP), 1):
            yield indexes.sitemap(section, number, some.iter_rows())


def _array(lines: pl.Series) -> bytes:
    return indexes.array(lines) if len(lines) else b"[]\n"


def _counties(places: pl.DataFrame, firms: pl.DataFrame, mentions: pl.DataFrame) -> list[County]:
    busiest: dict[str, list[ContractorEntry]] = defaultdict(list)
    for entry, counts in firms.select("entry", "counts").iter_rows():
        whole = msgspec.json.decode(entry, type=ContractorEntry)
        for county, count in msgspec.json.decode(counts).items():
            busiest[county].append(structs.replace(whole, permit_count=count))
    counties = []
    for id in sorted(places["county"].unique()):
        sections = places.filter(county=id)["section"]
        permits = mentions.select(*_MENTION, "county").filter(county=id).drop("county")
        order = pl.arg_sort_by("day", descending=True, nulls_last=True, maintain_order=True)
        newest = permits[permits.select(order.head(_IN_A_SUMMARY)).to_series()]
        parcels, addresses, unplaced = (int((sections == name).sum()) for name in _OF_PLACES)
        most = sorted(busiest[id], key=lambda entry: -entry.permit_count)[:_IN_A_SUMMARY]
        listed = [Mention(*row) for row in newest.iter_rows()]
        counties.append(County(id, permits.height, parcels, addresses, unplaced, listed, most))
    return counties
