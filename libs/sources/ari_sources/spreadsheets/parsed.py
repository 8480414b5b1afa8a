"""Reads a table by the column, and keeps what went wrong with each row."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import polars as pl

from ari_common.frames import Schema, each_distinct, with_all
from ari_common.model.listing_columns import Label
from ari_sources.files.reading import BadRow
from ari_sources.spreadsheets.rows import OVERFLOWS

# Takes a list to add notes to and then the cells, with None for a column that the file lacks.
Parser = Callable[..., tuple[Any, ...]]


class Parsed:
    """A parser refuses a row by raising ValueError. A row's first `problem` is the one it keeps."""

    def __init__(self, parts: Iterable[pl.DataFrame]) -> None:
        self.frame = pl.concat(parts, rechunk=True).with_columns(
            problem=pl.when("overflows").then(pl.lit(OVERFLOWS, Label)), notes=pl.lit(None, Label)
        )

    def read(self, inputs: Sequence[str], parse: Parser, outputs: Schema) -> None:
        nothing = (None,) * len(outputs)

        def outcome(*cells: Any) -> tuple[Any, ...]:
            notes: list[str] = []
            try:
                return *parse(notes, *cells), None, "\n".join(notes) or None
            except ValueError as error:
                return *nothing, str(error), None

        frame = with_all(self.frame, dict.fromkeys(inputs, Label))
        frame = each_distinct(frame, inputs, outcome, {**outputs, "cause": Label, "more": Label})
        if frame["more"].null_count() < frame.height:
            notes = pl.concat_str("notes", "more", separator="\n", ignore_nulls=True)
            frame = frame.with_columns(notes=pl.when(notes != "").then(notes).cast(Label))
        self.frame = frame.with_columns(problem=pl.coalesce("problem", "cause"))

    @property
    def sound(self) -> pl.DataFrame:
        return self.frame.filter(pl.col("problem").is_null())

    def bad_rows(self) -> Iterator[BadRow]:
        bad = self.frame.select("line", "problem").drop_nulls()
        return (BadRow(line, problem) for line, problem in bad.iter_rows())
