"""Frames that took long to work out, kept on disk under a key for all that went into them.

A memo only saves time. Any may be lost, or left by a build that failed, and results are the same.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import polars as pl

from ari_common.durability import replacing
from ari_common.model.facts import fingerprint
from ari_common.runtime.code_version import code_version


@dataclass(frozen=True)
class Memos:
    """One process at a time may use a `folder`. With none, nothing is kept."""

    folder: Path | None = None

    def recall(self, name: str, key: object) -> pl.DataFrame | None:
        if self.folder:
            with suppress(FileNotFoundError, pl.exceptions.PolarsError):
                with (path := self._path(name)).open("rb") as file:
                    said = pl.read_parquet_metadata(file)
                if said.get("key") == _digest(key):
                    categories = dict.fromkeys(said["categories"].split(), pl.Categorical())
                    return pl.scan_parquet(path, glob=False).cast(categories).collect()  # type: ignore[arg-type]
        return None

    def note(self, name: str, key: object, frame: pl.DataFrame) -> None:
        """As plain text, so that a search of the disk shows that an erased name has gone."""
        if self.folder:
            categories = " ".join(c for c, type in frame.schema.items() if type == pl.Categorical)
            said = {"key": _digest(key), "categories": categories}
            with replacing(self._path(name)) as draft, draft.open("wb") as file:
                plain = frame.lazy().cast({pl.Categorical: pl.String})
                plain.sink_parquet(
                    file, compression="uncompressed", statistics=False, metadata=said
                )

    def forget(self, *names: str) -> None:
        for name in names if self.folder else ():
            self._path(name).unlink(missing_ok=True)

    def _path(self, name: str) -> Path:
        assert self.folder
        return self.folder / f"{name}.parquet"


def _digest(key: object) -> str:
    return fingerprint([_code(), key])


@cache
def _code() -> tuple[str, str]:
    """Each version of Polars hashes in its own way."""
    return code_version("ari_common"), pl.__version__
