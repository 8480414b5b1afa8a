"""Puts every permit on its page, by the rules of `places` and `joining`."""

from collections.abc import Collection, Iterator, Mapping
from functools import partial
from itertools import groupby
from typing import NamedTuple

import msgspec
import polars as pl
from polars import col

from ari_common.frames import each_distinct, frame_of
from ari_common.model.format import Redirect
from ari_common.model.permits.contacts import REMOVED
from ari_common.model.permits.format import Contractor
from ari_common.model.permits.names import bare_parcel, shown_parcel_key
from ari_exporter.files import as_line
from ari_exporter.permits import contractors, joining, places
from ari_exporter.permits.joining import Sighting
from ari_exporter.permits.places import Place
from ari_exporter.permits.summaries import site_in

PLACE = ["section", "county", "key"]
_PLACED = {"section": pl.Categorical, "key": pl.String, "is_own": pl.Boolean}
_GIVEN = ["county", "portal", "shown_parcel", "site"]

_contractors_in = msgspec.json.Decoder(list[Contractor]).decode


class Placed(NamedTuple):
    """A permit's `row` comes with each place that shows it. It counts where it `is_first`."""

    permits: pl.DataFrame
    moves: list[Redirect]


def placed(
    permits: pl.DataFrame,
    asked_for: pl.DataFrame,
    searched: pl.DataFrame,
    exact: Collection[str],
) -> Placed:
    """Some were `asked_for` by parcels that were `searched`. `exact` portals heed punctuation."""
    permits = permits.select("permit", *_GIVEN).with_row_index("row")
    keys: dict[tuple[str, str], list[str]] = {}
    for county, key in searched.select("county", "key").iter_rows():
        keys.setdefault((county, bare_parcel(key)), []).append(key)
    others = permits.join(asked_for, "permit", "anti")
    others = each_distinct(others, _GIVEN, partial(_place_shown, keys, exact), _PLACED)
    others = others.with_columns(key=pl.coalesce("key", "permit"), is_first=True)
    columns = ["row", *PLACE, "is_first", "is_own", "portal", "site"]
    all = pl.concat([others[columns], _as_asked_for(permits.join(asked_for, "permit"))[columns]])
    return _with_addresses_joined(all)


def _place_shown(
    searched: Mapping[tuple[str, str], list[str]],
    exact: Collection[str],
    county: str,
    portal: str,
    shown: str | None,
    site: str | None,
) -> tuple[str, str | None, bool]:
    if shown and REMOVED not in shown and (bare := shown_parcel_key(shown)):
        alike = searched.get((county, bare), [])
        key = places.parcel_for(shown, alike, keeps_punctuation=portal in exact)
        return "parcels", key, places.is_own(Place("parcels", county, key), shown)
    if site:
        return "addresses", places.address_key(site_in(site), portal), True
    return "permits", None, True


def _as_asked_for(permits: pl.DataFrame) -> pl.DataFrame:
    """One that several parcels' searches found counts on the parcel that it shows."""

    def compare(shown: str | None, key: str) -> tuple[bool, bool]:
        is_other = bare_parcel(key) != bare_parcel(shown or "")
        return is_other, places.is_own(Place("parcels", "", key), shown)

    found = {"is_other": pl.Boolean, "is_own": pl.Boolean}
    permits = each_distinct(permits, ["shown_parcel", "key"], compare, found).sort(
        "is_other", "key"
    )
    section = pl.lit("parcels", pl.Categorical)
    return permits.with_columns(section=section, is_first=col("row").is_first_distinct())


def _with_addresses_joined(permits: pl.DataFrame) -> Placed:
    moves = list(_moves(permits))
    schema = {"county": pl.Categorical, "key": pl.String, "to": pl.Categorical, "at": pl.String}
    rows = [(county, old.address, *new.place(county)[::2]) for county, old, new in moves]
    moved = frame_of(rows, schema).with_columns(section=pl.lit("addresses", pl.Categorical))
    permits = permits.join(moved, PLACE, "left").select(
        *("row", "county", "is_first"),
        section=pl.coalesce("to", "section"),
        key=pl.coalesce("at", "key"),
    )
    return Placed(permits, [Redirect(_path(c, old), _path(c, new)) for c, old, new in moves])


def _moves(permits: pl.DataFrame) -> Iterator[tuple[str, Sighting, Sighting]]:
    """Only where a street address has more than one sighting, and one has no parcel."""
    parcel = pl.when(col("section") == "parcels").then("key").otherwise(pl.lit(""))
    seen = permits.filter("is_own", col("site").is_not_null())
    seen = seen.select("county", "site", "portal", parcel=parcel).unique()
    parts = col("site").cast(pl.String).str.json_decode(pl.List(pl.String)).list
    seen = seen.with_columns(line=parts.get(0), unit=parts.get(1))
    street = "county", "line", "unit"
    seen = seen.filter(((pl.len() > 1) & (col("parcel") == "").any()).over(street))
    rows = seen.sort(street).select(*street, "site", "portal", "parcel").iter_rows()
    for (county, *_), group in groupby(rows, lambda row: row[:3]):
        sightings = sorted(Sighting(site_in(row[3]), *row[4:]) for row in group)
        yield from ((county, old, new) for old, new in joining.moves(sightings))


def _path(county: str, seen: Sighting) -> str:
    place = seen.place(county)
    return f"/{place.section}/{places.slug_of(place, places.label_of(seen.site))}"


def with_slugs(permits: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Gives `contractors` their slugs. With them come the `slug` and `contractor` in each list."""
    uses = permits.group_by("portal", "contractors").len().iter_rows()
    usual = contractors.usual_words(
        (portal, contractor, count)
        for portal, named, count in uses
        for contractor in _contractors_in(named)
    )
    businesses: dict[tuple[str, str], str] = {}

    def slugged(county: str, portal: str, named: str) -> tuple[str]:
        for contractor in (each := _contractors_in(named)):
            contractor.slug = contractors.slug_of(contractor, county, portal, usual)
        named = as_line(each)
        businesses.update({(named, c.slug): as_line(c) for c in each if c.slug})
        return (named,)

    given = ["county", "portal", "contractors"]
    permits = each_distinct(permits, given, slugged, {"contractors": pl.Categorical})
    schema = dict.fromkeys(("contractors", "slug", "contractor"), pl.Categorical)
    return permits, frame_of([(*key, one) for key, one in businesses.items()], schema)
