"""The next release. It begins as links to the files of the current one, so few are written."""

import os
import shutil
import uuid
from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import polars as pl
from msgspec import structs

from ari_common.durability import sync
from ari_common.model import format
from ari_common.model.format import Manifest
from ari_exporter import checksums, releases
from ari_exporter.checksums import MANIFEST
from ari_exporter.files import File, as_json, put
from ari_exporter.making import Maker, Recipe
from ari_exporter.provenance import Provenance
from ari_exporter.releases import PRIVATE, Release

# Links to files of the current release and nothing else, which the next draft need not make.
_SPARE = f"{PRIVATE}/spare"
FILE = {"path": pl.String, "md5": pl.String}


class Draft(Release):
    """`inherited` are the checksums of the files that it began with, and `kept` those that stay."""

    def __init__(self, root: Path, lineage: str, stamp: str, provenance: Provenance) -> None:
        super().__init__(root / PRIVATE / f"{lineage}.{stamp}.{uuid.uuid4().hex[:8]}")
        self._root = root
        self._provenance = provenance
        self._last = releases.current(root)
        self.inherited: dict[str, str] = {}
        self.kept: dict[str, str] = {}

    def begin(self, *, checking: bool = False) -> None:
        """With `checking` it reads every file, and so inherits no damage unawares."""
        there = checksums.inodes(self._last.path) if self._last else {}
        if self._last:
            listed = (checksums.found if checking else checksums.of)(self._last.path)
            self.inherited = {path: md5 for path, md5 in listed.items() if path in there}
        # It is what marks a release as finished, so it comes last.
        self.inherited.pop(MANIFEST, None)
        ready = self._recycle(there)
        for folder in {*format.PAGES, *(path.rpartition("/")[0] for path in self.inherited)}:
            (self.path / folder).mkdir(parents=True, exist_ok=True)
        for path in self.inherited.keys() - ready:
            self._link(path)

    def _recycle(self, current: dict[str, int]) -> set[str]:
        """Takes over the spare or an older release, and gives the files that it shares."""
        with suppress(FileNotFoundError):
            (self._root / _SPARE).rename(self.path)
            return _strip(self.path, current, self.inherited.keys())
        for older in releases.older(self._root):
            if listed := checksums.recorded(older.path):
                older.give_up_to(self.path)
                return _strip(self.path, current, _alike(listed, self.inherited))
        return set()

    def _link(self, path: str) -> None:
        assert self._last
        old, new = f"{self._last.path}/{path}", f"{self.path}/{path}"
        try:
            os.link(old, new)
        except OSError:  # Some volumes have no links.
            shutil.copy2(old, new)
            sync([new])

    def make(self, maker: Maker, recipe: Recipe, wanted: pl.DataFrame) -> pl.DataFrame:
        """For a recipe that writes a file here for each key, and gives its `path` and `md5`."""
        return self.keep(maker.make(replace(recipe, still_good=self.having), wanted))

    def having(self, files: pl.DataFrame) -> pl.DataFrame:
        """Those that it began with."""
        inherited = [self.inherited.get(path) for path in files["path"].to_list()]
        return files.filter(pl.col("md5") == pl.Series(inherited, dtype=pl.String))

    def keep(self, files: pl.DataFrame) -> pl.DataFrame:
        self.kept.update(zip(files["path"].to_list(), files["md5"].to_list(), strict=True))
        return files

    def write(self, files: Iterable[File]) -> None:
        self.kept.update((path, put(str(self.path), path, data)) for path, data in files)

    def complete(self, manifest: Manifest) -> None:
        """All that it wrote is on the disk when this returns."""
        _remove(self.path, self.inherited.keys() - self.kept.keys())
        for folder in self.path.iterdir():
            if folder.name not in format.PAGES:
                with suppress(OSError):  # It is a file, or has some.
                    folder.rmdir()
        listing = checksums.listing(self.kept)
        for record, data in zip(self.records, (self._provenance.encoded(), listing), strict=True):
            record.parent.mkdir(exist_ok=True)
            record.write_bytes(data)
        if self._last:
            self._link(MANIFEST)
        self.write(
            [(MANIFEST, as_json(structs.replace(manifest, digest=checksums.digest(listing))))]
        )
        written = (f"{self.path}/{path}" for path, _ in self.kept.items() - self.inherited.items())
        folders = (each for each in self.path.iterdir() if each.is_dir())
        sync([*written, *self.records, *folders, self.path, self.path.parent])

    def swap_in(self) -> None:
        link = self._root / PRIVATE / "next"
        link.unlink(missing_ok=True)
        link.symlink_to(self.path.relative_to(self._root))
        link.replace(self._root / "current")
        # Or a power cut could bring back a link to a release that has since been changed.
        sync([self._root])
        if self._last and self._last.lineage != self.lineage:
            self._last.give_up_to(rest := self.path.with_suffix(".rest"))
            _strip(rest, checksums.inodes(self.path), _alike(self.inherited, self.kept))
            rest.rename(self._root / _SPARE)
        # Otherwise the one before stays for readers who are half-way through it.
        releases.prune(self._root, self.lineage, keep=self._last.path.name if self._last else "")


def _alike(one: Mapping[str, str], other: Mapping[str, str]) -> set[str]:
    return {path for path, md5 in one.items() if other.get(path) == md5}


def _strip(folder: Path, current: dict[str, int], alike: Container[str]) -> set[str]:
    """To the files that it shares. Some volumes make inodes up, and a mended file has a new one."""
    own = checksums.inodes(folder)
    shared = {path for path, inode in own.items() if current.get(path) == inode and path in alike}
    _remove(folder, own.keys() - shared)
    return shared


def _remove(folder: Path, paths: Iterable[str]) -> None:
    for path in paths:
        os.unlink(f"{folder}/{path}")
