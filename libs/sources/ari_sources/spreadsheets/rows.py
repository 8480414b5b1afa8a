"""What both readers do with the rows of a table."""

from collections.abc import Callable, Collection, Iterator

import polars as pl

from ari_sources.files import Table
from ari_sources.files.columns import frames_of
from ari_sources.files.reading import BadRow, Entry

Values = dict[str, str]
"""A row's cells by field. A field that the file has no column for is absent."""

OVERFLOWS = "more cells than the header has; quote any value with a comma in it"


def cells_of(table: Table, prose: Collection[str] = ()) -> Iterator[pl.DataFrame]:
    return frames_of(table, prose, [*_parts_of_names(table.columns)])


def entries(
    table: Table, read: Callable[[int, Values], Entry], prose: Collection[str] = ()
) -> Iterator[Entry | BadRow]:
    """`read` refuses a row by raising ValueError."""
    for values in (row for part in cells_of(table, prose) for row in part.iter_rows(named=True)):
        line, overflows = values.pop("line"), values.pop("overflows")
        try:
            yield BadRow(line, OVERFLOWS) if overflows else read(line, values)
        except ValueError as error:
            yield BadRow(line, str(error))


def _parts_of_names(fields: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each field for a first or last name, with one that may hold the rest of that name."""
    for last in fields:
        if last.endswith("last_name"):
            owner = last.removesuffix("last_name")
            first, full = f"{owner}first_name", owner.removesuffix("_") or "name"
            yield from ((last, first), (last, full), (first, last))
