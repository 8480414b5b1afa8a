"""The one way to make anything: again where its fingerprint has moved, and otherwise not at all.

A recipe's memo has a row for each thing that it last made, by the fingerprint of what went into it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from ari_common.frames import Schema, frame_of
from ari_common.memos import Memos
from ari_common.nesting import KEY
from ari_common.processes import side_by_side
from ari_exporter.versions import CODE
from ari_exporter.watching import Watcher

# It gives a row for each of some keys, and may be sent to another process.
Task = Callable[[], Sequence[Iterable[Any]]]

# Fewer are done sooner than a process starts.
_TASKS_A_PROCESS = 4


@dataclass(frozen=True)
class Recipe:
    """`tasks` make the things of some keys in that order, `at_a_time` to a task.

    `shared` is all else that they are made from. `still_good` picks the rows of a memo to trust.
    """

    name: str
    gives: Schema
    tasks: Callable[[pl.Series], Iterable[Task]]
    at_a_time: int
    shared: object = None
    still_good: Callable[[pl.DataFrame], pl.DataFrame] = lambda memo: memo


@dataclass(frozen=True)
class Maker:
    """`check` may raise, to stop it."""

    memos: Memos = field(default_factory=Memos)
    watcher: Watcher = field(default_factory=Watcher)
    check: Callable[[], None] = lambda: None

    def make(self, recipe: Recipe, wanted: pl.DataFrame) -> pl.DataFrame:
        """`wanted` has each `_key` and its `fingerprint`, and gains what the recipe gives."""
        key = CODE, recipe.shared
        if (known := self.memos.recall(recipe.name, key)) is None:
            self.memos.forget(recipe.name)
            known = frame_of([], {"fingerprint": pl.UInt64, **recipe.gives})
        noted, known = known.height, recipe.still_good(known)
        known = known.filter(pl.col("fingerprint").is_in(wanted["fingerprint"].implode()))
        missing = wanted.filter(~pl.col("fingerprint").is_in(known["fingerprint"].implode()))
        if missing.height or known.height < noted:
            new = self._made(recipe, missing[KEY]).insert_column(0, missing["fingerprint"])
            self.memos.note(recipe.name, key, known := pl.concat([known, new]))
            del new
        return wanted.drop("fingerprint").hstack(_in_order(known, wanted["fingerprint"]))

    def run(
        self, what: str, tasks: Iterable[Task], total: int, at_a_time: int
    ) -> Iterator[Sequence[Iterable[Any]]]:
        """The rows of each task in turn, from as many cores as `total` rows are worth."""
        processes = min(pl.thread_pool_size(), total // (_TASKS_A_PROCESS * at_a_time))
        done = 0
        with closing(side_by_side(tasks, processes)) as results:
            for rows in results:
                self.check()
                self.watcher.progress(what, done := done + len(rows), total)
                yield rows

    def _made(self, recipe: Recipe, keys: pl.Series) -> pl.DataFrame:
        tasks = recipe.tasks(keys) if len(keys) else ()
        results = self.run(recipe.name.partition(".")[0], tasks, len(keys), recipe.at_a_time)
        parts = (frame_of(rows, recipe.gives) for rows in results)
        return pl.concat([frame_of([], recipe.gives), *parts])


def in_batches(keys: pl.Series, at_a_time: int) -> Iterator[list[str]]:
    return (some.to_series().to_list() for some in keys.to_frame().iter_slices(at_a_time))


def _in_order(known: pl.DataFrame, fingerprints: pl.Series) -> list[pl.Series]:
    """It empties `known` a column at a time, so that a large one is never there twice."""
    rows = known.drop_in_place("fingerprint").to_frame().with_row_index()
    rows = fingerprints.to_frame().join(rows, "fingerprint", maintain_order="left", validate="1:1")
    return [known.drop_in_place(name).rechunk().gather(rows["index"]) for name in known.columns]
