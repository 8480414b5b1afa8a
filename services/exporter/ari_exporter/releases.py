"""The export folder. `current` is a link to one whole release, and is replaced in one step."""

import asyncio
import fcntl
import os
import shutil
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from ari_common import pages
from ari_common.errors import AriError
from ari_common.model import format
from ari_common.model.format import AgentEntry, Manifest
from ari_exporter.checksums import MANIFEST, listing_of
from ari_exporter.provenance import SHORT_ID, Provenance

T = TypeVar("T")

PRIVATE = ".releases"
MEMOS = f"{PRIVATE}/memos"


class Published(NamedTuple):
    """A page of a release. `agency` is its own id for an agency, and None for a suburb."""

    section: str
    id: str
    slug: str
    agency: str | None


class Release:
    """Its folder is named `<lineage>.<stamp>.<random>`.

    `stamp` stands for all that its bytes depend on. `lineage` changes when something must be
    gone from older releases too: with an erasure, a purge or a restore.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lineage, self.stamp, *_ = path.name.split(".")
        self.records = path.parent / "provenance" / path.name, listing_of(path)

    @property
    def provenance(self) -> Provenance:
        """A power cut may lose or spoil it. The name still gives the log."""
        try:
            return msgspec.json.decode(self.records[0].read_bytes(), type=Provenance)
        except (FileNotFoundError, msgspec.DecodeError):
            return Provenance(log=self.lineage[:SHORT_ID])

    @property
    def manifest(self) -> Manifest:
        return self.read(MANIFEST, Manifest)

    @property
    def is_finished(self) -> bool:
        return (self.path / MANIFEST).exists()

    def read(self, name: str, kind: type[T]) -> T:
        return msgspec.json.decode((self.path / name).read_bytes(), type=kind)

    def pages(self) -> Iterator[Published]:
        for section in pages.SECTIONS:
            for entry in self.read(f"{section}.json", format.SCHEMAS[section]):
                own = entry.id if section == "agencies" else None
                agency = entry.agency.id if isinstance(entry, AgentEntry) else own
                yield Published(section, entry.id, entry.slug, agency)

    def remove(self) -> None:
        """Unless it is the current one."""
        if self.path.is_file():  # Such as 0.1.0's database, which may name an erased person.
            self.path.unlink()
        elif self.path.exists() and self.path != (self.path.parents[1] / "current").resolve():
            self._forget()
            shutil.rmtree(self.path)

    def give_up_to(self, draft: Path) -> None:
        self._forget()
        self.path.rename(draft)

    def _forget(self) -> None:
        for file in (self.path / MANIFEST, *self.records):
            file.unlink(missing_ok=True)


def current(root: Path) -> Release | None:
    path = (root / "current").resolve()
    return next((r for r in _all(root) if r.path == path and r.is_finished), None)


def older(root: Path) -> list[Release]:
    path = (root / "current").resolve()
    return [release for release in _all(root) if release.path != path and release.path.is_dir()]


def prune(root: Path, lineage: str, *, keep: str | None = None) -> None:
    """Removes drafts and other lineages, and with `keep` all else. Never the current release."""
    for release in _all(root):
        is_wanted = release.lineage == lineage and keep in (None, release.path.name)
        if not (is_wanted and release.is_finished):
            release.remove()


def _all(root: Path) -> list[Release]:
    """With whatever a crash left of any."""
    return [Release(path) for path in sorted((root / PRIVATE).glob("*.*.*"))]


def _require_own_names(root: Path) -> None:
    """Other tools keep a link called `current` too, and folders of releases."""
    link, private = root / "current", root / PRIVATE
    if os.path.lexists(link) and link.resolve().parent != private.resolve():
        raise AriError(f"{link} is in the way: ARI keeps a link of its own there. Move it.")
    if _all(root) and not (private / "lock").exists():
        raise AriError(f"{private} is in the way: ARI keeps its releases there. Move it.")


@asynccontextmanager
async def locked(root: Path) -> AsyncIterator[None]:
    _require_own_names(root)
    (root / PRIVATE).mkdir(parents=True, exist_ok=True)
    with (root / PRIVATE / "lock").open("w") as lock:
        while True:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                await asyncio.sleep(0.1)
        yield
