"""Listings from files. What they add up to moves by what changes, so a week costs a week's work."""

import asyncio
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec
import polars as pl

from ari_common.frames import frame_of
from ari_common.model.events import Envelope
from ari_common.model.events.imports import (
    ImportFinished,
    ListingRowsImported,
    ListingsImported,
    SalesReviewed,
)
from ari_common.model.listing_columns import KEY, columns_of, from_csv
from ari_common.runtime.database import Connection, named_sql
from ari_loader.projections import directory, totals
from ari_loader.projections.changes import day_of
from ari_loader.projections.listing_rows import as_copied, copy_in, keys_in, rows_of
from ari_loader.projections.totals import Totals

SQL = named_sql(__package__, "imported_listings.sql")


class _Part(NamedTuple):
    rows: pl.DataFrame
    csv: bytes


class ImportedListings:
    """Those of one import, in parts. Postgres copies one part in while the next is being made."""

    def __init__(self, connection: Connection, finished: ImportFinished, seq: int) -> None:
        self._connection, self._finished, self._seq = connection, finished, seq
        self._totals = Totals()
        self._waiting: _Part | None = None
        self._agencies: dict[str, directory.Stock] = {}
        self._sold: list[pl.DataFrame] = []
        self._is_by_agency = False

    async def add(self, envelopes: Sequence[Envelope]) -> None:
        making = asyncio.ensure_future(asyncio.to_thread(self._part_of, envelopes))
        await self._store_waiting()
        self._waiting = await making
        for envelope in envelopes:
            self._is_by_agency |= isinstance(envelope.event, ListingsImported)
            if retired := list(_retired_by(envelope)):
                stamp = day_of(self._finished), envelope.seq
                keys = zip(*retired, strict=True)
                self._totals.take_away(await self._connection.fetch(SQL["retire"], *keys, *stamp))

    async def finish(self) -> None:
        await self._store_waiting()
        connection, source = self._connection, self._finished.source
        if self._is_by_agency:
            await connection.execute(SQL["contest_all"], source)
        elif self._sold:
            ids = pl.concat(self._sold)["id"]
            await connection.execute(SQL["contest"], ids.filter(ids.is_duplicated()).to_list())
        await directory.note_listings(connection, self._agencies, self._finished)
        await self._totals.store(connection, source, self._seq)

    def _part_of(self, envelopes: Sequence[Envelope]) -> _Part | None:
        if not (given := [rows for envelope in envelopes for rows in _rows_in(envelope)]):
            return None
        # An event may be in the log twice.
        listings = pl.concat(given).unique(KEY, keep="last", maintain_order=True)
        rows = rows_of(listings, self._finished.source)
        rows = rows.with_columns(changed_on=day_of(self._finished))
        return _Part(rows, as_copied(rows))

    async def _store_waiting(self) -> None:
        if (part := self._waiting) is None:
            return
        connection, rows, self._waiting = self._connection, part.rows, None
        # Only an agency that has listings can have these, which spares a first import the search.
        agencies = rows["agency_id"].unique().to_list()
        stocked = [*await connection.fetchval(SQL["stocked"], agencies), *self._agencies]
        if keys := keys_in(rows.filter(pl.col("agency_id").cast(pl.String).is_in(stocked))):
            self._totals.take_away(await connection.fetch(SQL["drop"], *keys))
        await copy_in(connection, part.csv)
        self._totals.add(rows)
        self._sold.append(rows.filter(pl.col("status") != "withdrawn").select("id"))
        self._note_agencies(rows)

    def _note_agencies(self, rows: pl.DataFrame) -> None:
        is_unnamed = pl.col("status").is_in(["sold", "held"]) & pl.col("agent_ids").is_null()
        found = rows.group_by("agency_id").agg(
            pl.col("history").is_not_null().any(), is_unnamed.any()
        )
        for id, has_feed, has_unnamed in found.iter_rows():
            before = self._agencies.get(id, directory.Stock(False, False))
            self._agencies[id] = directory.Stock(
                has_feed or before.has_feed, has_unnamed or before.has_unnamed_sales
            )


async def project(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    for envelope in envelopes:
        if isinstance(order := envelope.event, SalesReviewed):
            await _review(connection, order, envelope.seq)


async def _review(connection: Connection, order: SalesReviewed, seq: int) -> None:
    if not order.accepted:
        await connection.execute(SQL["reject"], order.listings)
        return
    accepted = await connection.fetch(
        SQL["accept"], order.listings, day_of(order), seq, order.digests
    )
    for source in sorted({row["source"] for row in accepted}):
        added = Totals()
        added.add(frame_of([row for row in accepted if row["source"] == source], totals.COUNTED))
        await added.store(connection, source, seq)
        await totals.follow(connection, source, day_of(order), seq)


def _rows_in(envelope: Envelope) -> Iterator[pl.DataFrame]:
    match event := envelope.event:
        case ListingRowsImported() if event.rows:
            rows = from_csv(event.rows)
        case ListingsImported() if listings := event.listings:
            histories = (_as_json(event.histories.get(listing.id)) for listing in listings)
            rows = columns_of(listings, agency_id=[event.agency] * len(listings), history=histories)
        case _:
            return
    yield rows.with_columns(last_event=pl.lit(envelope.seq, pl.Int64))


def _retired_by(envelope: Envelope) -> Iterator[tuple[str, str]]:
    match event := envelope.event:
        case ListingRowsImported():
            yield from ((agency, id) for agency, ids in event.retired.items() for id in ids)
        case ListingsImported():
            yield from ((event.agency, id) for id in event.retired)


def _as_json(history: dict[str, tuple[datetime, object]] | None) -> str | None:
    return msgspec.json.encode(history).decode() if history else None
