"""The export folder. `current` is a link to one whole release, and is replaced in one step."""

# ruff: noqa: PTH123 -- A Path for each of half a million files would double the time.

import asyncio
import fcntl
import hashlib
import os
import shutil
import uuid
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from ari_common import pages
from ari_common.errors import AriError
from ari_common.model import format
from ari_common.model.format import AgentEntry, Manifest
from ari_exporter.provenance import SHORT_ID, Provenance

T = TypeVar("T")

PRIVATE = ".releases"

# A path in a release, and its bytes.
File = tuple[str, bytes]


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
        self._provenance_path = path.parent / "provenance" / path.name

    @property
    def provenance(self) -> Provenance:
        """A power cut may lose or spoil it. The name still gives the log."""
        try:
            return msgspec.json.decode(self._provenance_path.read_bytes(), type=Provenance)
        except (FileNotFoundError, msgspec.DecodeError):
            return Provenance(log=self.lineage[:SHORT_ID])

    @property
    def manifest(self) -> Manifest:
        return self.read("manifest.json", Manifest)

    @property
    def is_finished(self) -> bool:
        return (self.path / "manifest.json").exists()

    def read(self, name: str, kind: type[T]) -> T:
        return msgspec.json.decode((self.path / name).read_bytes(), type=kind)

    def pages(self) -> Iterator[Published]:
        for section in pages.SECTIONS:
            for entry in self.read(f"{section}.json", format.SCHEMAS[section]):
                own = entry.id if section == "agencies" else None
                agency = entry.agency.id if isinstance(entry, AgentEntry) else own
                yield Published(section, entry.id, entry.slug, agency)

    def files(self) -> Iterator[tuple[str, str]]:
        """Each path in order, with the MD5 that a bucket would know it by."""
        top = len(f"{self.path}/")
        found = (
            f"{folder}/{name}"[top:] for folder, _, names in os.walk(self.path) for name in names
        )
        for name in sorted(found):
            yield name, hashlib.md5(_read(f"{self.path}/{name}"), usedforsecurity=False).hexdigest()

    def remove(self) -> None:
        """Unless it is the current one."""
        if self.path.is_file():  # Such as 0.1.0's database, which may name an erased person.
            self.path.unlink()
        elif self.path.exists() and self.path != (self.path.parents[1] / "current").resolve():
            self._provenance_path.unlink(missing_ok=True)
            shutil.rmtree(self.path)


class Draft(Release):
    def __init__(self, root: Path, lineage: str, stamp: str, provenance: Provenance) -> None:
        super().__init__(root / PRIVATE / f"{lineage}.{stamp}.{uuid.uuid4().hex[:8]}")
        self._root = root
        self._provenance = provenance
        self._current = (root / "current").resolve()
        self._folders: set[str] = set()

    def write(self, files: Iterable[File]) -> None:
        """A file that has not changed is linked, so it keeps its time and takes no more room."""
        for name, data in files:
            self._make_folder(name.rpartition("/")[0])
            old, new = f"{self._current}/{name}", f"{self.path}/{name}"
            with suppress(OSError):  # There may be no such file, and some volumes have no links.
                if _read(old) == data:
                    os.link(old, new)
                    continue
            with open(new, "wb") as file:
                file.write(data)

    def swap_in(self) -> None:
        for section in format.PAGES:
            self._make_folder(section)
        self._provenance_path.parent.mkdir(exist_ok=True)
        self._provenance_path.write_bytes(msgspec.json.encode(self._provenance))
        link = self._root / PRIVATE / "next"
        link.unlink(missing_ok=True)
        link.symlink_to(self.path.relative_to(self._root))
        link.replace(self._root / "current")
        # The one before stays for readers who are half-way through it.
        prune(self._root, self.lineage, keep=self._current.name)

    def _make_folder(self, name: str) -> None:
        if name not in self._folders:
            (self.path / name).mkdir(parents=True, exist_ok=True)
            self._folders.add(name)


def as_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=1) + b"\n"


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read()


def current(root: Path) -> Release | None:
    path = (root / "current").resolve()
    return next((r for r in _all(root) if r.path == path and r.is_finished), None)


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
