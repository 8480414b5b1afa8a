"""The permits of a file, one for each number, wherever its rows stand."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile

import msgspec

from ari_common.errors import AriError
from ari_common.model.permits.records import Permit
from ari_sources.files import open_table
from ari_sources.files.header import column_key
from ari_sources.files.reading import BadRow, PermitRows, Reading, ReadOptions, Row
from ari_sources.permits.columns import merged
from ari_sources.permits.grouping import Groups
from ari_sources.permits.table import PermitTable, layout
from ari_sources.permits.values import DATES

_PERMITS_A_BATCH = 2000
_MOST_ROWS_A_PERMIT = 1000
_MOST_BYTES_A_PERMIT = 500_000  # With the others of its event, it must fit the log.
_CAUSES_SHOWN = 5
_ONE_VALUE_ONLY = ("address", "parcel", "status", *DATES)
_decode = msgspec.json.Decoder(Permit).decode


def read_permits(path: Path, options: ReadOptions) -> Reading:
    """A file is read to its end, and may be refused, before its first permit is given.

    Until then a batch has only notes. `columns` and `unread` are filled at the same point.
    """
    table = PermitTable(open_table(path, layout(options.columns), options.encoding, prose=True))
    columns: dict[str, str] = {}
    unread: list[str] = []

    def rows() -> Iterator[Row]:
        try:
            with TemporaryFile() as file:
                yield from _gather(path, table, groups := Groups(file))
                _check_house_numbers(path, table, options)
                columns.update(table.columns)
                unread.extend(table.unread)
                yield PermitRows(0, [], tuple(table.doubts.notes()))
                yield from _permits(groups)
        except OSError as error:
            raise AriError(
                f"Cannot set aside the rows of {path}: {error.strerror}. TMPDIR names the folder."
            ) from None

    return Reading(rows(), columns, unread)


def _gather(path: Path, table: PermitTable, groups: Groups) -> Iterator[Row]:
    bad: list[BadRow] = []
    for batch in table.batches():
        groups.add(batch.permits, batch.lines)
        bad = (bad + batch.bad)[:_CAUSES_SHOWN]
        yield from batch.bad
        if batch.notes:
            yield PermitRows(0, [], tuple(f"line {line}: {note}" for line, note in batch.notes))
    # A search that found nothing is saved as a header alone.
    if bad and not groups.lines:
        causes = "".join(f"\n  line {row.line}: {row.reason}" for row in bad)
        raise AriError(
            f"{path} has no row that can be used, so nothing was loaded.{causes}\n"
            "If the numbers are in another column, name it with --column number=HEADER."
        )


def _check_house_numbers(path: Path, table: PermitTable, options: ReadOptions) -> None:
    is_chosen = column_key("house_number") in map(column_key, options.columns)
    if not is_chosen and (headings := table.doubts.unread_house_numbers):
        raise AriError(
            f"{path}: most streets have no house number, and {' or '.join(map(repr, headings))} "
            "seems to hold it, so nothing was loaded. Name the column with "
            "--column house_number=HEADER, or give --column house_number= if there is none."
        )


def _permits(groups: Groups) -> Iterator[Row]:
    found = iter(groups)
    while some := list(islice(found, _PERMITS_A_BATCH)):
        count, permits, notes = 0, [], list[str]()
        for number, rows in some:
            for row in rows[_MOST_ROWS_A_PERMIT:]:
                yield BadRow(groups.lines[row], f"{number!r} has over {_MOST_ROWS_A_PERMIT:,} rows")
            del rows[_MOST_ROWS_A_PERMIT:]
            if permit := _permit(groups, rows, notes):
                count += len(rows)
                permits.append(permit)
            else:
                reason = f"{number!r} has too much text to store"
                yield from (BadRow(groups.lines[row], reason) for row in rows)
        yield PermitRows(count, permits, tuple(notes))


def _permit(groups: Groups, rows: list[int], notes: list[str]) -> Permit | None:
    """None if it is too large. Otherwise it notes each row that disagrees with an earlier one."""
    if len(rows) == 1:
        encoded = groups.read(rows[0])
        return _decode(encoded) if len(encoded) <= _MOST_BYTES_A_PERMIT else None
    permit = merged(parts := [_decode(groups.read(row)) for row in rows])
    if len(msgspec.json.encode(permit)) > _MOST_BYTES_A_PERMIT:
        return None
    for row, part in zip(rows, parts, strict=True):
        if lost := _differences(part, permit):
            line = groups.lines[row]
            notes.append(f"line {line}: {permit.number!r} keeps the {lost} of an earlier row")
    return permit


def _differences(row: Permit, permit: Permit) -> str:
    return " and ".join(
        part for part in _ONE_VALUE_ONLY if getattr(row, part) not in (None, getattr(permit, part))
    )
