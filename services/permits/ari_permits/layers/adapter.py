"""Searches a layer. A vendor says how to describe it, count its rows and page through them."""

import re
import time
from abc import abstractmethod
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from datetime import date
from math import ceil
from typing import ClassVar, Generic, NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from ari_common.model.events.permits import Survey
from ari_common.model.permits.records import Permit
from ari_common.text import one_line
from ari_permits.layers.conditions import ALL, FIRST_BELIEVED, NOTHING, condition, wanted
from ari_permits.layers.mapping import (
    Column,
    FieldMap,
    Row,
    by_number,
    contact_columns,
    map_fields,
    propose,
)
from ari_permits.portals.adapter import (
    Adapter,
    ByAddress,
    ByDates,
    ByNumber,
    ByNumbers,
    ByParcel,
    Listing,
    Query,
)
from ari_permits.portals.errors import Transient, UnknownPage, Unsearchable
from ari_permits.portals.session import Session
from ari_permits.portals.trace import RawPage
from ari_permits.portals.values import same_number
from ari_sources.permits.values import read_date

# This bounds a session's memory, and what one late row costs to find.
ROWS_A_SESSION = 10_000
DESCRIPTION_SECONDS = 3600

# Names go into conditions unquoted.
_PLAIN_NAME = re.compile(r"[^\W\d][\w.]*|_\w+")
_PERSONAL = ("owner", "applicant", "contractor", "description")

Shape = TypeVar("Shape")


class Description(Struct, frozen=True, kw_only=True, omit_defaults=True):
    columns: list[Column]
    page_size: int


Layer = TypeVar("Layer", bound=Description)


class Page(NamedTuple):
    """`after` is where the next page starts, or None if this is the last."""

    rows: list[Row]
    after: int | None


class LayerAdapter(Adapter, Generic[Layer]):
    searches = frozenset({ByParcel, ByNumber, ByNumbers, ByAddress, ByDates})
    is_layer = True
    months_a_window = 12

    description: ClassVar[type[Description]]
    chosen: dict[str, str]

    @abstractmethod
    async def describe(self, session: Session) -> Layer: ...

    @abstractmethod
    def between(self, layer: Layer, column: Column, first: date, last: date) -> str: ...

    @abstractmethod
    async def count(self, session: Session, layer: Layer, where: str) -> int: ...

    @abstractmethod
    def pages(
        self, session: Session, layer: Layer, where: str, after: int | None
    ) -> AsyncGenerator[Page]:
        """Each row once, even if others come and go meanwhile. Their replies are named `rows`."""

    @abstractmethod
    async def first_row(self, session: Session, layer: Layer, where: str, order: str) -> Row | None:
        """None if there is none, or if the layer cannot be sorted."""

    @abstractmethod
    def rows_of(self, layer: Layer, page: RawPage) -> list[Row]: ...

    async def search(self, session: Session, query: Query) -> Listing:
        try:
            return await self._search(session, await self._described(session), query)
        except UnknownPage:  # Its columns may have changed.
            session.shared.kept.pop(self._key, None)
            raise

    async def _search(self, session: Session, layer: Layer, query: Query) -> Listing:
        fields = map_fields(layer.columns, self.chosen)
        if fields.problems:
            problems = "; ".join(fields.problems)
            raise Unsearchable(f"{problems}. `ari permits probe` proposes options.fields")
        if isinstance(query, ByParcel):
            query = ByParcel(self.portal.parcel_format.write(query.parcel))
        _check_names(fields)
        where = condition(query, fields, lambda *days: self.between(layer, *days))
        if where == NOTHING:
            return Listing(rows=0)
        if isinstance(query, ByDates):
            return await self._window(session, layer, fields, query, where)
        listing = await self._read(session, layer, fields, query, where)
        found_none = isinstance(query, ByNumbers) and not listing.rows
        if found_none and not await self.count(session, layer, ALL):
            raise Transient("the layer has no rows at all, as while its publisher reloads it")
        return listing

    async def fetch(self, session: Session, hit: Permit) -> None:
        await self.search(session, ByNumber(hit.number))

    def extract(self, hit: Permit, pages: Sequence[RawPage]) -> Permit:
        for kept in (page for page in pages if page.name == "columns"):
            layer: Layer = decode(kept, self.description)  # type: ignore[assignment]
            fields = map_fields(layer.columns, self.chosen)
            rows = (r for page in pages if page.name == "rows" for r in self.rows_of(layer, page))
            for permit in by_number(filter(None, map(fields.read, rows))):
                if same_number(permit.number, hit.number):
                    return permit
        return hit

    async def survey(self, session: Session, today: date) -> Survey:
        layer = await self._described(session, afresh=True)
        fields, guessed = propose(layer.columns, self.chosen)
        rows = await self.count(session, layer, ALL)
        days, example = await self._extremes(session, layer, fields, today)
        names = {field: column.name for field, column in fields.columns.items()}
        rest = [column.name for column in layer.columns if column.name not in names.values()]
        contacts = [name for pair in contact_columns(rest) for name in pair]
        # Each past year, each month of this one, and the rows with no date.
        windows = (today.year - days[0].year + today.month if days else 0) + 1
        return Survey(
            fields=names | {field: "" for field, name in self.chosen.items() if not name},
            guessed=guessed,
            examples={
                field: one_line(example[name], 60)
                for field, name in names.items()
                if example.get(name) and not field.startswith(_PERSONAL)
            },
            contacts=list(map(one_line, contacts)),
            unmapped=[one_line(name) for name in rest if name not in contacts],
            problems=[one_line(p) for p in map_fields(layer.columns, self.chosen).problems],
            rows=rows,
            by_date=bool(fields.dates),
            oldest=days[0] if days else None,
            newest=days[-1] if days else None,
            requests=ceil(rows / layer.page_size) + 2 * (windows + 2 * rows // ROWS_A_SESSION),
        )

    async def _extremes(
        self, session: Session, layer: Layer, fields: FieldMap, today: date
    ) -> tuple[list[date], Row]:
        """The first and last day of each date up to today, in order, and a recent row."""
        _check_names(fields)
        days: list[date] = []
        example: Row = {}
        for column in fields.dates:
            where = self.between(layer, column, FIRST_BELIEVED, today)
            for direction in ("ASC", "DESC"):
                row = await self.first_row(session, layer, where, f"{column.name} {direction}")
                if row and (day := read_date(row.get(column.name, ""))):
                    days.append(day)
                    example = row
        return sorted(days), example

    async def _window(
        self, session: Session, layer: Layer, fields: FieldMap, query: ByDates, where: str
    ) -> Listing:
        total = await self.count(session, layer, where)
        if total == query.known_rows:
            return Listing(total=total, unchanged=True)
        if total > ROWS_A_SESSION and not query.to_the_end:
            return Listing(total=total, rows=0, complete=False)
        if not total:
            return Listing(total=0, rows=0)
        listing = await self._read(session, layer, fields, query, where)
        seen = query.rows_before + (listing.rows or 0)
        is_short = listing.complete and seen < total
        # Rows may have been deleted since the first count.
        if is_short and seen < (total := await self.count(session, layer, where)):
            raise Transient(f"the layer counts {total:,} rows, and gave {seen:,}")
        return msgspec.structs.replace(listing, total=total)

    async def _read(
        self, session: Session, layer: Layer, fields: FieldMap, query: Query, where: str
    ) -> Listing:
        found: list[Permit | None] = []
        after = query.after if isinstance(query, ByDates) else None
        async with aclosing(self.pages(session, layer, where, after)) as pages:
            async for rows, after in pages:
                found += map(fields.read, rows)
                if after is not None and len(found) >= ROWS_A_SESSION:
                    break
            else:
                after = None
        if found:
            session.keep("columns", self.portal.base_url, msgspec.json.encode(layer).decode())
        listing = Listing(
            permits=tuple(filter(None, found)),
            rows=len(found),
            unnumbered=found.count(None),
            complete=after is None,
            after=after,
        )
        listing = wanted(query, listing)
        return msgspec.structs.replace(listing, permits=by_number(listing.permits))

    @property
    def _key(self) -> str:
        return f"layer {self.portal.base_url}"

    async def _described(self, session: Session, *, afresh: bool = False) -> Layer:
        key, kept = self._key, session.shared.kept
        async with session.shared.locks[key]:
            if afresh or key not in kept or time.monotonic() > kept[key][0]:
                kept[key] = time.monotonic() + DESCRIPTION_SECONDS, await self.describe(session)
        layer: Layer = kept[key][1]
        return layer


def decode(page: RawPage, shape: type[Shape]) -> Shape:
    try:
        return msgspec.json.decode(page.body, type=shape)
    except (msgspec.DecodeError, RecursionError):
        raise UnknownPage(
            f"the reply does not have a layer's {page.name}; check base_url"
        ) from None


def _check_names(fields: FieldMap) -> None:
    for column in fields.columns.values():
        if not _PLAIN_NAME.fullmatch(column.name):
            raise UnknownPage(f"the layer has a column called {column.name!r}")
