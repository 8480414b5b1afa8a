"""The one way to make anything: again where its fingerprint has moved, and otherwise not at all.

A memo has a row for each thing that was last made, by the fingerprint of all that went into it. It
only saves time. Any memo may be lost, or left from a build that failed, and the result is the same.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl

from ari_common.durability import replacing
from ari_common.frames import Schema, frame_of
from ari_common.model.facts import fingerprint
from ari_common.nesting import KEY
from ari_common.processes import side_by_side
from ari_common.runtime.code_version import code_version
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
    """Without a folder of `memos`, it makes everything. `check` may raise, to stop it."""

    memos: Path | None = None
    watcher: Watcher = field(default_factory=Watcher)
    check: Callable[[], None] = lambda: None

    def make(self, recipe: Recipe, wanted: pl.DataFrame) -> pl.DataFrame:
        """`wanted` has each `_key` and its `fingerprint`, and gains what the recipe gives."""
        salt = pl.lit(int(fingerprint([_code(), recipe.shared]), 16), pl.UInt64)
        wanted = wanted.with_columns(pl.col("fingerprint") ^ salt)
        schema = {"fingerprint": pl.UInt64, **recipe.gives}
        memo = self._recall(recipe.name, schema)
        known = recipe.still_good(memo).join(wanted, "fingerprint", "semi")
        missing = wanted.join(known, "fingerprint", "anti", maintain_order="left")
        is_news = missing.height or known.height < memo.height
        del memo
        new = missing.select("fingerprint").hstack(self._made(recipe, missing[KEY]))
        known = pl.concat([known, new])
        if is_news:
            self._note(recipe.name, known)
        made = wanted.join(known, "fingerprint", maintain_order="left", validate="1:1")
        return made.drop("fingerprint")

    def forget(self, *names: str) -> None:
        for name in names if self.memos else ():
            self._path(name).unlink(missing_ok=True)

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
        return pl.concat([frame_of([], recipe.gives), *parts], rechunk=True)

    def _recall(self, name: str, schema: Schema) -> pl.DataFrame:
        if self.memos:
            with suppress(FileNotFoundError, pl.exceptions.PolarsError):
                memo = pl.scan_parquet(self._path(name), glob=False)
                return memo.select(pl.col(c).cast(type) for c, type in schema.items()).collect()
        return frame_of([], schema)

    def _note(self, name: str, made: pl.DataFrame) -> None:
        """As plain text, so that a search of the disk shows that an erased name has gone."""
        if self.memos:
            with replacing(self._path(name)) as draft, draft.open("wb") as file:
                plain = made.lazy().cast({pl.Categorical: pl.String})
                plain.sink_parquet(file, compression="uncompressed", statistics=False)

    def _path(self, name: str) -> Path:
        assert self.memos
        return self.memos / f"{name}.parquet"


@cache
def _code() -> tuple[str, str]:
    return code_version(__package__, "ari_common"), pl.__version__
