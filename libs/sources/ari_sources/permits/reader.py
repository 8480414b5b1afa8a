"""The permits of a file, one for each number, wherever its rows stand."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import msgspec

from ari_common.errors import AriError
from ari_common.model.permits.records import Permit
from ari_sources.files import open_table
from ari_sources.files.reading import BadRow, PermitRows, Reading, ReadOptions, Row
from ari_sources.permits.columns import merged
from ari_sources.permits.table import PermitTable, layout
from ari_sources.permits.values import DATES

_PERMITS_A_BATCH = 5000
_MOST_ROWS_A_PERMIT = 1000
_MOST_BYTES_A_PERMIT = 500_000  # With the others of its event, it must fit the log.
_ONE_VALUE_ONLY = ("address", "parcel", "status", *DATES)
_decode = msgspec.json.Decoder(Permit).decode


def read_permits(path: Path, options: ReadOptions) -> Reading:
    """A file that is refused gives no permit first. `columns` and `unread` are whole at the end."""
    table = PermitTable(open_table(path, layout(options.columns), options.encoding, prose=True))
    columns: dict[str, str] = {}
    unread: list[str] = []

    def rows() -> Iterator[Row]:
        yield from _rows(path, table)
        columns.update(table.report.columns)
        unread.extend(table.report.unread)

    return Reading(rows(), columns, unread)


def _rows(path: Path, table: PermitTable) -> Iterator[Row]:
    groups: defaultdict[str, list[tuple[int, bytes]]] = defaultdict(list)
    bad: list[BadRow] = []
    for row in table.rows():
        if isinstance(row, BadRow):
            bad.append(row)
        else:
            groups[row[1].number].append((row[0], msgspec.json.encode(row[1])))
    if bad and not groups:
        causes = "".join(f"\n  line {row.line}: {row.reason}" for row in bad[:5])
        raise AriError(
            f"{path} has no row that can be used, so nothing was loaded.{causes}\n"
            "If the numbers are in another column, name it with --column number=HEADER."
        )
    yield from bad
    count, permits, notes = 0, list[Permit](), table.notes
    for number in sorted(groups):
        rows = [(line, _decode(row)) for line, row in groups[number][:_MOST_ROWS_A_PERMIT]]
        for line, _ in groups[number][_MOST_ROWS_A_PERMIT:]:
            yield BadRow(line, f"{number!r} has over {_MOST_ROWS_A_PERMIT:,} rows")
        permit = merged([row for _, row in rows])
        if len(msgspec.json.encode(permit)) > _MOST_BYTES_A_PERMIT:
            yield from (BadRow(line, f"{number!r} has too much text to store") for line, _ in rows)
            continue
        for line, later in rows[1:]:
            if parts := _differences(later, permit):
                notes.append(f"line {line}: {number!r} keeps the {parts} of an earlier row")
        count += len(rows)
        permits.append(permit)
        if len(permits) == _PERMITS_A_BATCH:
            yield PermitRows(count, permits, tuple(notes))
            count, permits, notes = 0, [], []
    yield PermitRows(count, permits, tuple(notes))


def _differences(row: Permit, permit: Permit) -> str:
    return " and ".join(
        part for part in _ONE_VALUE_ONLY if getattr(row, part) not in (None, getattr(permit, part))
    )
