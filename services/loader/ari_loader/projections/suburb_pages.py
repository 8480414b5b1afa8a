"""One page for each suburb, however many ways its sources give it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime

from msgspec import Struct

from ari_common.clock import DAWN_OF_TIME
from ari_common.model.namesakes import Namesake, oldest, suburbs_among
from ari_common.model.sources import SEED
from ari_common.runtime.database import Connection
from ari_loader.sql import SQL
from ari_loader.table import Table

# Where a suburb was named, from the least say to the most.
AUTHORITY = ("records", SEED, "built-in", "imported")

_LISTED_FIELDS = (
    *("name", "origin", "domain_id", "population", "search_volume", "median_price"),
    *("latitude", "longitude"),
)


class Described(Struct, kw_only=True):
    id: str
    name: str
    name_key: str
    state: str
    origin: str
    postcode: str | None = None
    domain_id: int | None = None
    population: int | None = None
    search_volume: int | None = None
    median_price: int | None = None
    latitude: float | None = None
    longitude: float | None = None
    searched_at: datetime | None = None
    removed_at: datetime | None = None
    changed_on: date | None = None


class SuburbRow(Described, kw_only=True):
    page_id: str = ""
    records: int = 0
    sale_records: int = 0
    named_by: list[str] = []
    published_since: int | None = None
    listed_at: datetime | None = None
    locator_refused_at: datetime | None = None

    @property
    def shown(self) -> tuple[object, ...]:
        return self.name, self.population, self.latitude, self.longitude

    @property
    def namesake(self) -> Namesake:
        north, east = self.latitude, self.longitude
        return Namesake(
            self.postcode,
            self.state,
            authority=max(AUTHORITY.index(self.origin) - AUTHORITY.index(SEED), 0),
            population=self.population or 0,
            records=self.records,
            sales=self.sale_records,
            is_searched=self.searched_at is not None,
            position=(north, east) if north and east else None,
            since=self.published_since,
        )


class SuburbPage(Described, kw_only=True):
    harvest_id: str


SUBURBS = Table("suburbs", SuburbRow, "id")
_PAGES = Table("suburb_pages", SuburbPage, "id")


def by_suburb(rows: Iterable[SuburbRow]) -> Iterator[list[SuburbRow]]:
    """The rows of each suburb, the best first."""
    places: dict[tuple[str, str], dict[Namesake, SuburbRow]] = defaultdict(dict)
    for row in rows:
        places[row.name_key, row.state][row.namesake] = row
    for place in places.values():
        for suburb in suburbs_among(place):
            yield [place[namesake] for namesake in suburb]


async def store(connection: Connection, rows: list[SuburbRow]) -> None:
    """`rows` must be all that have their names."""
    pages = []
    for suburb in by_suburb(rows):
        pages.append(page := _page_of(suburb))
        for row in suburb:
            row.page_id = page.id
    if rows:
        await SUBURBS.store(connection, rows)
        await connection.execute(SQL["drop_suburb_pages"], {row.name_key for row in rows})
        await _PAGES.store(connection, pages, loaded=())


async def follow_records(connection: Connection, seq: int) -> None:
    """At the end of the import at `seq`, when it is known how many records give each postcode."""
    names = await connection.fetchval(SQL["count_suburb_records"])
    rows = await SUBURBS.load(connection, names, "name_key")
    for suburb in by_suburb(rows):
        if any(row.named_by for row in suburb):
            suburb[0].published_since = suburb[0].published_since or seq
    await store(connection, rows)


def _page_of(rows: list[SuburbRow]) -> SuburbPage:
    """A field takes the value of the list with most say, and then of the newest."""
    best, namesakes = rows[0], [row.namesake for row in rows]
    lists = sorted(rows, key=_say, reverse=True)
    fields = {
        name: value
        for row in reversed(lists)
        for name in _LISTED_FIELDS
        if (value := getattr(row, name)) is not None
    }
    removals = [row.removed_at for row in rows if row.removed_at]
    return SuburbPage(
        id=rows[namesakes.index(oldest(namesakes))].id,
        harvest_id=min(rows, key=lambda row: (not row.searched_at, bool(row.removed_at))).id,
        name_key=best.name_key,
        state=best.state,
        postcode=best.postcode,
        searched_at=max(filter(None, (row.searched_at for row in rows)), default=None),
        removed_at=max(removals) if len(removals) == len(rows) else None,
        changed_on=max(filter(None, (row.changed_on for row in rows)), default=None),
        **fields,
    )


def _say(row: SuburbRow) -> tuple[int, datetime]:
    return AUTHORITY.index(row.origin), row.listed_at or DAWN_OF_TIME
