"""Rows with rows inside them, kept as flat frames until some are wanted.

All that goes into a row's JSON goes into its fingerprint. So whatever is made from that JSON alone
need only be made again when the fingerprint moves, and nothing has to track what depends on what.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from io import BytesIO
from typing import NamedTuple

import polars as pl
from polars import col

# Columns that begin with an underscore only join rows up. They are in no JSON and no fingerprint.
KEY = "_key"
_SHOWN = col("^[^_].*$")
_BATCHES_AT_A_TIME = 16


class _Part(NamedTuple):
    name: str
    rows: "Rows"
    on: str
    is_list: bool


@dataclass(frozen=True, eq=False)
class Rows:
    """Each has a `_key`, by which another row takes it in, or it is asked for."""

    frame: pl.DataFrame
    parts: tuple[_Part, ...] = ()

    @classmethod
    def by(cls, key: str, frame: pl.DataFrame) -> "Rows":
        return cls(frame.with_columns(col(key).alias(KEY)))

    @property
    def keys(self) -> pl.Series:
        return self.frame[KEY]

    def with_one(self, name: str, rows: "Rows", on: str = KEY) -> "Rows":
        """The field is null where no row has that key."""
        return replace(self, parts=(*self.parts, _Part(name, rows, on, is_list=False)))

    def with_all(self, name: str, rows: "Rows", on: str = KEY) -> "Rows":
        """The list keeps their order, which must follow from what they show."""
        return replace(self, parts=(*self.parts, _Part(name, rows, on, is_list=True)))

    def as_json(self, keys: pl.Series, at_a_time: int) -> Iterator[tuple[pl.Series, bytes]]:
        """Some of `keys`, in their order, and a line of JSON for each."""
        for some in keys.alias(KEY).to_frame().iter_slices(_BATCHES_AT_A_TIME * at_a_time):
            nested = some.join(self._nested(some[KEY]), KEY, maintain_order="left")
            for batch in nested.iter_slices(at_a_time):
                batch.select(_SHOWN).write_ndjson(lines := BytesIO())
                yield batch[KEY], lines.getvalue()

    def _nested(self, keys: pl.Series) -> pl.DataFrame:
        frame = self.frame.filter(col(KEY).is_in(keys.unique().implode()))
        for name, rows, on, is_list in self.parts:
            inner = rows._nested(frame[on]).select(KEY, pl.struct(_SHOWN).alias(name))
            frame = _joined(frame, inner.group_by(KEY).agg(name) if is_list else inner, on)
            if is_list:
                frame = frame.with_columns(col(name).fill_null([]))
        return frame


class Fingerprints:
    """Of rows that may share parts. `also` gives more to take in, for a frame's rows."""

    def __init__(self, also: Callable[[pl.DataFrame], list[pl.Expr]] = lambda _: []) -> None:
        self._also = also
        self._known: dict[Rows, pl.DataFrame] = {}

    def of(self, rows: Rows) -> pl.DataFrame:
        """Each `_key` with its `fingerprint`, which holds for this version of Polars."""
        if rows not in self._known:
            joins = rows.frame.select({KEY, *(part.on for part in rows.parts)})
            inner = [self._of_part(joins, part) for part in rows.parts]
            own = rows.frame.select(_SHOWN, *self._also(rows.frame))
            columns = [*map(_hashed, own), *inner]
            all = pl.DataFrame({str(n): column for n, column in enumerate(columns)})
            self._known[rows] = pl.DataFrame({KEY: rows.keys, "fingerprint": all.hash_rows()})
        return self._known[rows]

    def _of_part(self, joins: pl.DataFrame, part: _Part) -> pl.Series:
        inner = self.of(part.rows)
        if part.is_list:
            # Hashed again, since a row's hash is linear enough in its columns for sums to agree.
            inner = inner.with_columns(col("fingerprint").hash()).group_by(KEY).sum()
        return _joined(joins.select(part.on), inner, part.on)["fingerprint"]


def fingerprint_of(frame: pl.DataFrame) -> int:
    """Of all its rows, in whatever order."""
    return int(pl.DataFrame(list(map(_hashed, frame))).hash_rows().hash().sum())


def _hashed(column: pl.Series) -> pl.Series:
    """A category's number depends on what the process read first, and its text does not."""
    return (column.cast(pl.String) if column.dtype == pl.Categorical else column).hash()


def _joined(frame: pl.DataFrame, inner: pl.DataFrame, on: str) -> pl.DataFrame:
    return frame.join(inner, left_on=on, right_on=KEY, how="left", maintain_order="left")
