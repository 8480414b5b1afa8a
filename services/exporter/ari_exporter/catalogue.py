"""What one release holds, in a SQLite file beside it.

The indexes are written from it, so they need neither every page in memory nor every page made
again. It is no part of the export.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from ari_common.runtime.database import named_sql

_SQL = named_sql(__package__, "catalogue.sql")


class Card(NamedTuple):
    """One page. `agency` is the agency that it is, or works at."""

    section: str
    id: str
    slug: str
    md5: str
    agency: str | None
    lastmod: str | None
    indexable: bool
    attributed: bool
    entry: bytes
    search: bytes
    former_slugs: str
    tier: str


class Origin(NamedTuple):
    """How far the log had got, and a digest of all else that the pages depend on."""

    basis: str
    seq: int


class Catalogue:
    """Threads may take turns with it."""

    def __init__(self, path: Path) -> None:
        is_new = not path.exists()
        self._db = sqlite3.connect(path, check_same_thread=False)
        # A draft that fails is thrown away whole, so there is nothing to roll back.
        self._db.executescript("pragma journal_mode = off; pragma synchronous = off")
        # A page that is forgotten may be of someone who is erased later.
        self._db.execute("pragma secure_delete = on")
        if is_new:
            self._db.executescript(_SQL["create"])

    def close(self) -> None:
        self._db.close()

    def seal(self, origin: Origin) -> None:
        self._db.execute("update origin set basis = ?, seq = ?", origin)
        self._db.commit()

    def add_pages(self, cards: Iterable[Card]) -> None:
        self._db.executemany(_SQL["add_page"], cards)

    def add_files(self, md5_by_path: Iterable[tuple[str, str]]) -> None:
        self._db.executemany("insert or replace into other_files values (?, ?)", md5_by_path)

    def forget_pages(self, section_and_id: Iterable[tuple[str, str]]) -> None:
        self._db.executemany("delete from pages where section = ? and id = ?", section_and_id)

    def forget_indexes(self) -> None:
        self._db.executescript(_SQL["forget_indexes"])

    def forget_parcels(self) -> None:
        self._db.execute("delete from other_files where path glob 'parcels[./]*'")

    @property
    def origin(self) -> Origin:
        return Origin(*self._db.execute("select * from origin").fetchone())

    @property
    def has_attribution(self) -> bool:
        return bool(self._db.execute("select 1 from pages where attributed").fetchone())

    @property
    def file_count(self) -> int:
        query = "select (select count(*) from pages) + (select count(*) from other_files)"
        return int(self._db.execute(query).fetchone()[0])

    @property
    def tiers(self) -> dict[str, int]:
        return dict(self._db.execute("select tier, count(*) from pages group by 1 order by 1"))

    def count(self, section: str) -> int:
        query = "select count(*) from pages where section = ?"
        return int(self._db.execute(query, [section]).fetchone()[0])

    def files(self) -> Iterator[tuple[str, str]]:
        """Each path and its MD5, in order."""
        return self._db.execute("select * from files order by path")

    def parcel_files(self) -> Iterator[tuple[str, str]]:
        return self._db.execute("select * from other_files where path glob 'parcels[./]*'")

    def pages(self, section: str) -> Iterator[tuple[str, str, str | None]]:
        """The id, slug and agency of each."""
        return self._db.execute("select id, slug, agency from pages where section = ?", [section])

    def lines(self, section: str, of: Literal["entry", "search"]) -> Iterator[bytes]:
        query = f"select {of} from pages where section = ? order by slug"
        return (line for (line,) in self._db.execute(query, [section]))

    def addresses(self, section: str) -> Iterator[tuple[str, str | None]]:
        """The slug and lastmod of each indexable page."""
        return self._db.execute(_SQL["addresses"], [section])

    def former_slugs(self) -> dict[tuple[str, str], list[str]]:
        """By section and present slug."""
        rows = self._db.execute(_SQL["renamed"])
        return {(section, slug): former.split() for section, slug, former in rows}
