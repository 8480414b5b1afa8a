"""A table as columns of tidy text."""

from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from operator import itemgetter

import polars as pl

from ari_common.frames import each_distinct, frame_of
from ari_sources.files.table import NO_VALUE, Table, clean

_ROWS_AT_A_TIME = 50_000
# It is in no cell, since control characters are dropped as a table is read.
_BETWEEN_CELLS = "\x1f"
_ROW = {"line": pl.Int64, "cells": pl.String, "overflows": pl.Boolean}
_MAY_BE_NAMES = {"na", "nan", "null", "none"}
_UNTIDY = rf'[^ -~]|^ | $|  |^="|^(?i:{"|".join(NO_VALUE)})$'


def frames_of(
    table: Table, prose: Collection[str] = (), names: Collection[tuple[str, str]] = ()
) -> Iterator[pl.DataFrame]:
    """Each row's `line`, whether it `overflows`, and a value for each of the table's `columns`.

    Fields in `prose` keep their line breaks. Each pair in `names` is a field that holds part of
    a person's name, and one that holds the rest. The last frame is empty.
    """
    # Polars tidies one part while Python parses the next.
    with ThreadPoolExecutor(1) as tidier:
        made = (tidier.submit(_frame, table, rows, prose, names) for rows in _as_written(table))
        part = next(made)
        for following in made:
            yield part.result()
            part = following
        yield part.result()


def _as_written(table: Table) -> Iterator[list[tuple[int, str, bool]]]:
    """A row goes to Polars as one text, which is several times quicker than a cell at a time."""
    rows, wanted = table.padded(), itemgetter(*table.best.values(), 0)
    while True:
        some = islice(rows, _ROWS_AT_A_TIME)
        yield (joined := [(n, _BETWEEN_CELLS.join(wanted(row)), more) for n, row, more in some])
        if not joined:
            return


def _frame(
    table: Table,
    rows: list[tuple[int, str, bool]],
    prose: Collection[str],
    names: Collection[tuple[str, str]],
) -> pl.DataFrame:
    fields = list(table.best)
    split = pl.col("cells").str.split_exact(_BETWEEN_CELLS, len(fields) - 1)
    written = frame_of(rows, _ROW).with_columns(split.struct.rename_fields(fields)).unnest("cells")
    cells = written.with_columns(_tidied(written[name], name in prose) for name in fields)
    for part, rest in names:
        if part in fields and rest in fields:
            both = cells.select(part, rest).with_columns(written=written[part])
            named = each_distinct(both, both.columns, _as_name, {part: pl.String})
            cells = cells.with_columns(named[part])
    return cells


def _tidied(column: pl.Series, is_prose: bool) -> pl.Series:
    odd = column.filter(column.str.contains(_UNTIDY)).unique()
    tidy = {cell: (clean(cell) and cell) if is_prose else clean(cell) for cell in odd}
    return column.replace(tidy) if tidy else column


def _as_name(value: str, rest: str, written: str) -> tuple[str]:
    """Jo Null and MIN NA are people. Beside Cher, NULL is a database's word for nothing."""
    word = written.strip()
    if value or not rest or word.lower() not in _MAY_BE_NAMES:
        return (value,)
    is_alike = (word.isupper() and rest.isupper()) or (word.islower() and rest.islower())
    return (word if is_alike or word.istitle() else "",)
