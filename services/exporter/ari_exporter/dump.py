"""The directory as SQLite or CSV. It is made from the export's pages, so it shows no more."""

import sqlite3
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from ari_common import pages
from ari_common.errors import AriError
from ari_common.inventory import Inventory, followed, make_folder, writing_in
from ari_common.memos import Memos
from ari_common.model.format import Page
from ari_common.pages.directory import PAGES_AT_A_TIME
from ari_common.runtime.database import Connection
from ari_common.runtime.service import Context
from ari_common.runtime.settings.export import ExportSettings
from ari_exporter import guard, provenance, releases
from ari_exporter.edition import Edition
from ari_exporter.flattening import Table, tables_of
from ari_exporter.making import Maker
from ari_exporter.sections import SECTIONS
from ari_exporter.sections.section import Held
from ari_exporter.threads import Caller, in_thread
from ari_exporter.versions import version_of
from ari_exporter.watching import Watcher
from ari_sources.files.writing import csv_writer

_TABLES = {section: tables_of(section) for section in pages.SECTIONS}
_ALL_TABLES = [table for tables in _TABLES.values() for table in tables]
# Where a SQLite file's header counts the transactions that have changed it.
_CHANGE_COUNTER = slice(24, 28)

# Drafts the files of one format from the database, and returns their names.
_Format = Callable[[Path, Inventory, Path], list[str]]


class Dump(msgspec.Struct):
    """`rows` counts those of each table."""

    files: list[Path]
    rows: dict[str, int]


async def require_fit_to_dump(context: Context, connection: Connection) -> None:
    """A dump is passed on as an export is, so it is refused whenever the export would be."""
    guard.require_own_folder(context)
    await guard.require_compared(connection)
    last = releases.current(context.settings.exports.resolve())
    if last and last.stamp != (await version_of(connection, context.settings)).stamp:
        selection = (await Edition.read(connection, context.settings, Maker())).selection
        made = await provenance.fresh(context, connection)
        try:
            await guard.Comparison(context, connection, last, selection).checked(made)
        except AriError as error:
            raise AriError(f"Nothing is dumped while the export is refused. {error}") from None


async def dump(
    context: Context, connection: Connection, target: Path, watcher: Watcher | None = None
) -> Dump:
    """Each file appears whole or not at all. `connection` must be in a snapshot."""
    draft = _format_of(target)
    if draft is _to_folder:
        make_folder(target)
    elif draft is not _to_files_beside:
        target = followed(target)
    maker = Maker(Memos(), watcher or Watcher(), Caller().stop_if_cancelled)
    edition = await Edition.read(connection, context.settings, maker)
    return await in_thread(_write, edition, maker, draft, target)


def _write(edition: Edition, maker: Maker, draft: _Format, target: Path) -> Dump:
    try:
        with writing_in(target if draft is _to_folder else target.parent) as files:
            path = files.scratch / "dump.sqlite"
            with closing(sqlite3.connect(path)) as database, database:
                rows = _fill(database, edition, maker)
            return Dump([files.folder / name for name in draft(path, files, target)], rows)
    except sqlite3.Error as error:
        raise AriError(f"Cannot write {target}: {error}.") from None


def _format_of(target: Path) -> _Format:
    match "" if target.is_dir() else target.suffix.lower():
        case ".sqlite" | ".sqlite3" | ".db":
            return _to_sqlite
        case ".zip":
            return _to_zip
        case ".csv":
            return _to_files_beside
        case "":
            return _to_folder
    raise AriError(f"{target} should end in .sqlite, .db, .csv or .zip, or be a folder.")


def _fill(database: sqlite3.Connection, edition: Edition, maker: Maker) -> dict[str, int]:
    counts = {table.name: 0 for table in _ALL_TABLES}
    for table in _ALL_TABLES:
        _create(database, table)
    for section, tables in _TABLES.items():
        ids = pl.Series(sorted(edition.selection[section]), dtype=pl.String)
        flat = partial(_flat, section, edition.held, edition.directory.shared.settings.export)
        tasks = (partial(flat, some) for some in edition.pages(section, ids))
        for batch in maker.run(section, tasks, len(ids), PAGES_AT_A_TIME):
            for table, *each in zip(tables, *batch, strict=True):
                counts[table.name] += _insert(database, table, chain.from_iterable(each))
    return counts


def _flat(
    section: str, held: Held, settings: ExportSettings, some: Callable[[], list[Page]]
) -> list[list[list[Any]]]:
    """For each page, its rows in each table."""
    for page in (batch := some()):
        SECTIONS[section].finish(page, held, settings)
    return [[list(t.rows(page)) for t in _TABLES[section]] for page in msgspec.to_builtins(batch)]


def _create(database: sqlite3.Connection, table: Table) -> None:
    columns = ", ".join(f'"{name}" {kind}' for name, kind in table.columns.items())
    database.execute(f"create table {table.name} ({columns}, primary key ({', '.join(table.key)}))")


def _insert(database: sqlite3.Connection, table: Table, rows: Iterable[Any]) -> int:
    marks = ", ".join("?" * len(table.columns))
    return database.executemany(f"insert into {table.name} values ({marks})", rows).rowcount


def _csv_files(path: Path) -> Iterator[Path]:
    """Beside the database."""
    with closing(sqlite3.connect(path)) as database:
        for table in _ALL_TABLES:
            rows = database.execute(f"select * from {table.name} order by {', '.join(table.key)}")
            csv_path = path.with_name(f"{table.name}.csv")
            with csv_writer(csv_path, table.columns) as write:
                write(rows)
            yield csv_path


def _to_sqlite(path: Path, files: Inventory, target: Path) -> list[str]:
    files.adopt(target.name, _is_untouched_dump)
    return [_drafted(path, files, target.name)]


def _to_zip(path: Path, files: Inventory, target: Path) -> list[str]:
    with zipfile.ZipFile(files.draft(target.name), "w", zipfile.ZIP_DEFLATED) as archive:
        for file in _csv_files(path):
            archive.write(file, file.name)
    return [target.name]


def _to_files_beside(path: Path, files: Inventory, target: Path) -> list[str]:
    return [
        _drafted(file, files, f"{target.stem}-{file.stem}{target.suffix}")
        for file in _csv_files(path)
    ]


def _to_folder(path: Path, files: Inventory, _: Path) -> list[str]:
    return [_drafted(file, files, file.name) for file in _csv_files(path)]


def _drafted(file: Path, files: Inventory, name: str) -> str:
    file.replace(files.draft(name))
    return name


def _is_untouched_dump(path: Path) -> bool:
    """A dump has had one transaction to make each of its tables, and one to fill them."""
    with path.open("rb") as file:
        changes = int.from_bytes(file.read(_CHANGE_COUNTER.stop)[_CHANGE_COUNTER])
    read_only = f"{path.resolve().as_uri()}?immutable=1"
    with suppress(sqlite3.Error), closing(sqlite3.connect(read_only, uri=True)) as database:
        found = database.execute("select name from sqlite_master where sql is not null").fetchall()
        return found == [(table.name,) for table in _ALL_TABLES] and changes == len(found) + 1
    return False
