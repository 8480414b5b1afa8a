"""Python functions over columns. Most values repeat, so each is worked on only once."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import polars as pl

Schema = Mapping[str, Any]

# This bounds the Python objects that are alive at once.
_VALUES_AT_A_TIME = 20_000


def each_distinct(
    frame: pl.DataFrame,
    inputs: Sequence[str],
    function: Callable[..., tuple[Any, ...]],
    outputs: Schema,
) -> pl.DataFrame:
    """The frame with the `outputs` that the function gives for each row's `inputs`."""
    given = frame.select(pl.col(name).alias(f"given {n}") for n, name in enumerate(inputs))
    distinct = given.unique(maintain_order=True)
    parts = (
        frame_of(list(map(function, *(column.to_list() for column in part))), outputs)
        for part in distinct.iter_slices(_VALUES_AT_A_TIME)
    )
    results = distinct.hstack(pl.concat([frame_of([], outputs), *parts]))
    joined = given.join(results, given.columns, "left", nulls_equal=True, maintain_order="left")
    return frame.with_columns(joined.select(list(outputs)))


def frame_of(rows: Sequence[Iterable[Any]], schema: Schema) -> pl.DataFrame:
    columns = zip(*rows, strict=False) if rows else [()] * len(schema)
    return pl.DataFrame(
        pl.Series(name, values, dtype)
        for (name, dtype), values in zip(schema.items(), columns, strict=False)
    )


def with_all(frame: pl.DataFrame, schema: Schema) -> pl.DataFrame:
    """A column that it lacks is null."""
    absent = (name for name in schema if name not in frame.columns)
    return frame.with_columns(pl.lit(None, schema[name]).alias(name) for name in absent)


def without_blank_columns(frame: pl.DataFrame) -> pl.DataFrame:
    return pl.DataFrame(column for column in frame if column.null_count() < frame.height)
