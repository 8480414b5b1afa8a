"""What is public of each permit, as a row. Taking names out is slow, so it is done once."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import msgspec
import polars as pl

from ari_common.model.permits.format import Permit
from ari_exporter.files import as_line
from ari_exporter.permits import search
from ari_exporter.permits.public import Site, public_permit

# `site`, `tags`, `contractors` and `rest` are JSON.
SUMMARY = {
    "number": pl.String,
    "type": pl.Categorical,
    "status": pl.Categorical,
    "shown_parcel": pl.String,
    "tags": pl.Categorical,
    "contractors": pl.Categorical,
    "rest": pl.String,
    "site": pl.Categorical,
    "day": pl.Date,
    "term": pl.String,
}
_PLAIN = ("number", "type", "status", "shown_parcel")
_LISTS = ("tags", "contractors")
_REST = [name for name in Permit.__struct_fields__ if name not in (*SUMMARY, "portal")]
# With its `portal`, these make a permit again.
FIELDS = (*_PLAIN, *_LISTS, "rest")

site_in = msgspec.json.Decoder(Site).decode


def summaries(rows: Sequence[Mapping[str, Any]], labels: Collection[str]) -> list[tuple[Any, ...]]:
    return [_summary(*public_permit(row, labels)) for row in rows]


def _summary(permit: Permit, site: Site | None) -> tuple[Any, ...]:
    return (
        *(getattr(permit, name) for name in _PLAIN),
        *(as_line(getattr(permit, name)) for name in _LISTS),
        as_line([getattr(permit, name) for name in _REST]),
        site and as_line(site),
        permit.day,
        next(iter(search.number_terms(permit.number)), None),
    )


def permit_in(row: Mapping[str, Any]) -> Permit:
    fields = dict(zip(_REST, msgspec.json.decode(row["rest"]), strict=True))
    fields |= {name: msgspec.json.decode(row[name]) for name in _LISTS}
    return msgspec.convert({**row, **fields}, Permit)
