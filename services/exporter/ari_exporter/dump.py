"""The directory as SQLite or CSV. It is made from the export's pages, so it shows no more."""

import sqlite3
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from ari_common import pages
from ari_common.errors import AriError
from ari_common.model.events.work import Json
from ari_common.pages.texts import PageTexts
from ari_common.runtime.database import Connection
from ari_common.runtime.settings import Settings
from ari_common.tabular.writing import csv_writer
from ari_exporter.flattening import Table, tables_of
from ari_exporter.sections import SECTIONS
from ari_exporter.selection import select

_TABLES = {section: tables_of(section) for section in pages.SECTIONS}
_ALL_TABLES = [table for tables in _TABLES.values() for table in tables]


class Dump(msgspec.Struct):
    """`rows` counts those of each table."""

    files: list[Path]
    rows: dict[str, int]


async def dump(connection: Connection, settings: Settings, target: Path) -> Dump:
    """Each file appears whole or not at all. `connection` must be in a snapshot."""
    deliver = _format_of(target)
    try:
        with TemporaryDirectory(prefix=".ari-dump-", dir=_beside(target)) as scratch:
            path = Path(scratch, "dump.sqlite")
            with closing(sqlite3.connect(path)) as database, database:
                rows = await _fill(database, connection, settings)
            return Dump(deliver(path, target), rows)
    except (ConnectionError, TimeoutError):
        raise
    except (OSError, sqlite3.Error) as error:
        raise AriError(f"Cannot write {target}: {getattr(error, 'strerror', error)}.") from None


def _format_of(target: Path) -> Callable[[Path, Path], list[Path]]:
    match "" if target.is_dir() else target.suffix.lower():
        case ".sqlite" | ".sqlite3" | ".db":
            return lambda path, target: [path.replace(target)]
        case ".zip":
            return _to_zip
        case ".csv":
            return _to_files_beside
        case "":
            return _to_folder
    raise AriError(f"{target} should end in .sqlite, .db, .csv or .zip, or be a folder.")


def _beside(target: Path) -> Path:
    """On the same volume, so that a file can be moved into place."""
    return target if target.is_dir() else target.parent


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


def _to_zip(path: Path, target: Path) -> list[Path]:
    with zipfile.ZipFile(packed := path.with_suffix(".zip"), "w", zipfile.ZIP_DEFLATED) as archive:
        for file in _csv_files(path):
            archive.write(file, file.name)
    return [packed.replace(target)]


def _to_files_beside(path: Path, target: Path) -> list[Path]:
    return [
        file.replace(target.with_stem(f"{target.stem}-{file.stem}")) for file in _csv_files(path)
    ]


def _to_folder(path: Path, target: Path) -> list[Path]:
    target.mkdir(exist_ok=True)
    return [file.replace(target / file.name) for file in _csv_files(path)]
