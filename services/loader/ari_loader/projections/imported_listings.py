"""Listings from files. What they add up to moves by what changes, so a week costs a week's work."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from operator import or_
from typing import NamedTuple

import msgspec
import polars as pl

from ari_common.frames import frame_of, with_all
from ari_common.model.events import Envelope
from ari_common.model.events.imports import (
    History,
    ImportFinished,
    ListingRowsImported,
    ListingsImported,
    SalesReviewed,
)
from ari_common.model.heard import Heard
from ari_common.model.listing_columns import COLUMNS, KEY, columns_of, from_csv
from ari_common.runtime.database import Connection, named_sql
from ari_loader.projections import directory, totals
from ari_loader.projections.changes import day_of
from ari_loader.projections.listing_rows import as_copied, copy_in, keys_in, rows_of
from ari_loader.projections.totals import Totals
from ari_loader.sharing import side_by_side

SQL = named_sql(__package__, "imported_listings.sql")

_PARTS_AHEAD = 3


class _Part(NamedTuple):
    keys: pl.DataFrame
    csv: bytes
    stocks: dict[str, directory.Stock]


class ImportedListings:
    """Those of one import."""

    def __init__(self, finished: ImportFinished, seq: int) -> None:
        self._finished, self._seq = finished, seq
        self._totals = Totals()
        self._agencies: dict[str, directory.Stock] = {}
        self._ids: list[pl.Series] = []
        self._is_by_agency = False

    async def add(self, connection: Connection, parts: AsyncIterator[list[Envelope]]) -> None:
        """Postgres copies one part in while the next are being made."""
        making: deque[Future[_Part | None]] = deque()
        with ThreadPoolExecutor(1) as maker:
            async for envelopes in parts:
                making.append(maker.submit(self._part_of, envelopes))
                await self._retire(connection, envelopes)
                if len(making) > _PARTS_AHEAD:
                    await self._store(connection, await asyncio.wrap_future(making.popleft()))
            while making:
                await self._store(connection, await asyncio.wrap_future(making.popleft()))

    async def finish(self, connection: Connection) -> None:
        """Once the import's agencies are in."""
        await side_by_side(
            connection,
            partial(directory.note_listings, stocks=self._agencies, finished=self._finished),
            partial(self._totals.store, source=self._finished.source, seq=self._seq),
            self._contest,
        )

    async def _contest(self, connection: Connection) -> None:
        def repeated() -> list[str]:
            ids = pl.concat([pl.Series(dtype=pl.String), *self._ids])
            return ids.filter(ids.is_duplicated()).to_list()

        if self._is_by_agency:
            await connection.execute(SQL["contest_all"], self._finished.source)
        else:
            await connection.execute(SQL["contest"], await asyncio.to_thread(repeated))

    def _part_of(self, envelopes: Sequence[Envelope]) -> _Part | None:
        if not (given := [rows for envelope in envelopes for rows in _rows_in(envelope)]):
            return None
        listings = with_all(pl.concat(given, how="diagonal", rechunk=True), COLUMNS)
        # An event may be in the log twice.
        if listings["id"].n_unique() < listings.height:
            listings = listings.unique(KEY, keep="last", maintain_order=True)
        rows = rows_of(listings, self._finished.source)
        rows = rows.with_columns(changed_on=day_of(self._finished))
        self._totals.add(rows)
        # A copy of the ids, which lets go of the part's other text.
        keys = rows.select("agency_id", pl.col("id") + "")
        return _Part(keys, as_copied(rows), _stocks_in(rows))

    async def _store(self, connection: Connection, part: _Part | None) -> None:
        if part is None:
            return
        # Only an agency that has listings can have these, which spares a first import the search.
        stocked = {*await connection.fetchval(SQL["stocked"], [*part.stocks]), *self._agencies}
        again = part.keys.filter(pl.col("agency_id").is_in([*stocked & part.stocks.keys()]))
        self._totals.take_away(await connection.fetch(SQL["drop"], *keys_in(again)))
        await copy_in(connection, part.csv)
        self._ids.append(part.keys["id"])
        for id, stock in part.stocks.items():
            self._agencies[id] = directory.Stock(*map(or_, stock, self._agencies.get(id, stock)))

    async def _retire(self, connection: Connection, envelopes: Sequence[Envelope]) -> None:
        for envelope in envelopes:
            self._is_by_agency |= isinstance(envelope.event, ListingsImported)
            if keys := list(zip(*_retired_by(envelope), strict=True)):
                stamp = day_of(self._finished), envelope.seq
                self._totals.take_away(await connection.fetch(SQL["retire"], *keys, *stamp))


def _stocks_in(rows: pl.DataFrame) -> dict[str, directory.Stock]:
    is_unnamed = pl.col("status").is_in(["sold", "held"]) & pl.col("agent_ids").is_null()
    found = rows.group_by("agency_id").agg(pl.col("history").is_not_null().any(), is_unnamed.any())
    return {id: directory.Stock(*stock) for id, *stock in found.iter_rows()}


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


def _as_json(history: History | None) -> str | None:
    return msgspec.json.encode(Heard.of(history), order="sorted").decode() if history else None
