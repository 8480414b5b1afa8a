"""The directory as SQLite or CSV. It is made from the export's pages, so it shows no more."""

import sqlite3
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from ari_common import pages
from ari_common.errors import AriError
from ari_common.inventory import Inventory, followed, make_folder, writing_in
from ari_common.model.events.work import Json
from ari_common.pages.texts import PageTexts
from ari_common.runtime.database import Connection
from ari_common.runtime.settings import Settings
from ari_exporter.flattening import Table, tables_of
from ari_exporter.sections import SECTIONS
from ari_exporter.selection import select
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


async def dump(connection: Connection, settings: Settings, target: Path) -> Dump:
    """Each file appears whole or not at all. `connection` must be in a snapshot."""
    draft = _format_of(target)
    if draft is _to_folder:
        make_folder(target)
    elif draft is not _to_files_beside:
        target = followed(target)
    try:
        with writing_in(target if draft is _to_folder else target.parent) as files:
            path = files.scratch / "dump.sqlite"
            with closing(sqlite3.connect(path)) as database, database:
                rows = await _fill(database, connection, settings)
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


async def _fill(
    database: sqlite3.Connection, connection: Connection, settings: Settings
) -> dict[str, int]:
    texts, rows = PageTexts(settings), {table.name: 0 for table in _ALL_TABLES}
    selection = await select(connection, settings, texts)
    for table in _ALL_TABLES:
        _create(database, table)
    for section, tables in _TABLES.items():
        async for batch in pages.read(connection, settings, section):
            selected = [page for page in batch if page.id in selection[section]]
            await texts.add_to(connection, selected)
            for page in selected:
                SECTIONS[section].finish(page, selection, settings.export)
            records = msgspec.to_builtins(selected)
            for table in tables:
                rows[table.name] += _insert(database, table, records)
    return rows


def _create(database: sqlite3.Connection, table: Table) -> None:
    columns = ", ".join(f'"{name}" {kind}' for name, kind in table.columns.items())
    database.execute(f"create table {table.name} ({columns}, primary key ({', '.join(table.key)}))")


def _insert(database: sqlite3.Connection, table: Table, records: Sequence[Json]) -> int:
    rows = [row for record in records for row in table.rows(record)]
    marks = ", ".join("?" * len(table.columns))
    database.executemany(f"insert into {table.name} values ({marks})", rows)
    return len(rows)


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
