"""A table as columns of tidy text."""

from collections.abc import Collection, Iterable
from itertools import islice

import polars as pl

from ari_common.frames import each_distinct
from ari_sources.files.table import NO_VALUE, Table, clean

_ROWS_AT_A_TIME = 2000
_MAY_BE_NAMES = {"na", "nan", "null", "none"}
_UNTIDY = r'[^ -~]|^ | $|  |^="'


def columns_of(
    table: Table, prose: Collection[str] = (), names: Iterable[tuple[str, str]] = ()
) -> pl.DataFrame:
    """Each row's `line`, whether it `overflows`, and a value for each of the table's `columns`.

    Fields in `prose` keep their line breaks. Each pair in `names` is a field that holds part of
    a person's name, and one that holds the rest.
    """
    written = _as_written(table)
    cells = written.with_columns(_tidied(written[field], field in prose) for field in table.best)
    for part, rest in names:
        if {part, rest} <= table.best.keys():
            both = cells.select(part, rest).with_columns(written=written[part])
            named = each_distinct(both, both.columns, _as_name, {part: pl.String})
            cells = cells.with_columns(named[part])
    return cells


def _as_written(table: Table) -> pl.DataFrame:
    best, rows = table.best, table.padded()
    schema = {"line": pl.Int64, "overflows": pl.Boolean, **dict.fromkeys(best, pl.String)}
    parts = [pl.DataFrame(schema=schema)]
    while some := list(islice(rows, _ROWS_AT_A_TIME)):
        lines, cells, overflows = zip(*some, strict=True)
        columns = list(zip(*cells, strict=False))
        values = lines, overflows, *(columns[i] for i in best.values())
        parts.append(pl.DataFrame(dict(zip(schema, values, strict=True)), schema))
    return pl.concat(parts, rechunk=True)


def _tidied(column: pl.Series, is_prose: bool) -> pl.Series:
    values = column.unique()
    odd = values.filter(values.str.contains(_UNTIDY) | values.str.to_lowercase().is_in(NO_VALUE))
    tidy = {cell: (clean(cell) and cell) if is_prose else clean(cell) for cell in odd}
    return column.replace(tidy) if tidy else column


def _as_name(value: str, rest: str, written: str) -> tuple[str]:
    """Jo Null and MIN NA are people. Beside Cher, NULL is a database's word for nothing."""
    word = written.strip()
    if value or not rest or word.lower() not in _MAY_BE_NAMES:
        return (value,)
    is_alike = (word.isupper() and rest.isupper()) or (word.islower() and rest.islower())
    return (word if is_alike or word.istitle() else "",)
