"""Frames that took long to work out, kept on disk under a key for all that went into them.

A memo only saves time. Any may be lost, or left by a build that failed, and results are the same.
"""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import polars as pl

from ari_common.model.facts import fingerprint
from ari_common.runtime.code_version import code_version


@dataclass(frozen=True)
class Memos:
    """One process at a time may use a `folder`. With none, nothing is kept."""

    folder: Path | None = None

    def recall(self, name: str, key: object) -> pl.DataFrame | None:
        if not self.folder:
            return None
        path, seal = self._paths(name)
        with suppress(OSError):
            said = seal.read_text(errors="replace")
            if said.startswith(_digest(key)) and said.endswith(_checksum(path)):
                with path.open("rb") as file:
                    categories = pl.read_parquet_metadata(file)["categories"].split()
                memo = pl.scan_parquet(path, glob=False)
                return memo.with_columns(pl.col(categories).cast(pl.Categorical)).collect()
        return None

    def note(self, name: str, key: object, frame: pl.DataFrame) -> None:
        """As plain text, so that a search of the disk shows that an erased name has gone."""
        if not self.folder:
            return
        self.forget(name)
        path, seal = self._paths(name)
        categories = " ".join(c for c, type in frame.schema.items() if type == pl.Categorical)
        said = {"categories": categories}
        try:
            self.folder.mkdir(exist_ok=True)
            with path.open("wb") as file:
                plain = frame.lazy().cast({pl.Categorical: pl.String})
                plain.sink_parquet(
                    file, compression="uncompressed", statistics=False, metadata=said
                )
            seal.write_text(f"{_digest(key)} {_checksum(path)}")
        except (OSError, pl.exceptions.PolarsError):  # Such as a full disk.
            self.forget(name)

    def forget(self, *names: str) -> None:
        for name in names if self.folder else ():
            for path in self._paths(name):
                path.unlink(missing_ok=True)

    def _paths(self, name: str) -> tuple[Path, Path]:
        """The second has the key and a checksum, so a memo that is cut or damaged is not used."""
        assert self.folder
        return self.folder / f"{name}.parquet", self.folder / f"{name}.seal"


def _digest(key: object) -> str:
    return fingerprint([_code(), key])


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def _code() -> tuple[str, str]:
    """Each version of Polars hashes in its own way."""
    return code_version("ari_common"), pl.__version__
