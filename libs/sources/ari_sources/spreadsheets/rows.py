"""What both readers do with the rows of a table."""

from collections.abc import Callable, Collection, Iterator

from ari_common.model.reading import BadRow, Entry
from ari_common.tabular import Table

Values = dict[str, str]
"""A row's cells by field. A field that the file has no column for is absent."""


def entries(
    table: Table, read: Callable[[int, Values], Entry], prose: Collection[str] = ()
) -> Iterator[Entry | BadRow]:
    """`read` refuses a row by raising ValueError."""
    for line, values, overflows in table.values(prose):
        if overflows:
            yield BadRow(line, "more cells than the header has; quote any value with a comma in it")
            continue
        try:
            yield read(line, values)
        except ValueError as error:
            yield BadRow(line, str(error))
