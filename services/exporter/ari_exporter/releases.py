"""The export folder. `current` is a link to one whole release, and is replaced in one step."""

import asyncio
import fcntl
import filecmp
import hashlib
import os
import shutil
import uuid
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path

import msgspec

from ari_common.errors import AriError
from ari_common.model.format import Manifest
from ari_exporter.catalogue import Catalogue, Origin

PRIVATE = ".releases"


class Release:
    """Its folder is named `<lineage>.<stamp>.<random>`.

    `stamp` stands for all that its bytes depend on. `lineage` changes when something must be
    gone from older releases too: with an erasure, a purge or a restore.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.catalogue_path = path.with_name(f"{path.name}.sqlite")
        self.lineage, self.stamp, _ = path.name.split(".")

    @property
    def manifest(self) -> Manifest:
        return msgspec.json.decode((self.path / "manifest.json").read_bytes(), type=Manifest)

    def catalogue(self) -> closing[Catalogue]:
        return closing(Catalogue(self.catalogue_path))

    def is_finished(self) -> bool:
        return self.catalogue_path.exists() and (self.path / "manifest.json").exists()

    def is_whole(self) -> bool:
        with self.catalogue() as catalogue:
            return catalogue.file_count == sum(len(files) for *_, files in os.walk(self.path))

    def remove(self) -> None:
        self.catalogue_path.unlink(missing_ok=True)
        if self.path.exists():
            shutil.rmtree(self.path)


class Draft(Release):
    """Until it is published, its folder has only the files that differ from the current ones."""

    def __init__(self, root: Path, lineage: str, stamp: str) -> None:
        super().__init__(root / PRIVATE / f"{lineage}.{stamp}.{uuid.uuid4().hex[:8]}")
        self._root = root
        self._current = (root / "current").resolve()
        self._has_current = self._current.exists()
        self._folders: set[str] = set()
        self._written = 0

    def write(self, name: str, data: bytes) -> None:
        if not (self._has_current and _holds(f"{self._current}/{name}", data)):
            _create(self._place_for(name), data)

    def write_large(self, name: str, parts: Iterable[bytes]) -> str:
        """Returns its MD5."""
        md5, new, old = hashlib.md5(usedforsecurity=False), self.path / name, self._current / name
        with Path(self._place_for(name)).open("wb") as file:
            for part in parts:
                md5.update(part)
                file.write(part)
        if old.exists() and filecmp.cmp(old, new, shallow=False):
            new.unlink()
        return md5.hexdigest()

    def publish(self, catalogue: Catalogue, origin: Origin, folders: Iterable[str]) -> None:
        catalogue.seal(origin)
        self._complete(catalogue)
        for folder in folders:
            (self.path / folder).mkdir(exist_ok=True)
        link = self._root / PRIVATE / "next"
        link.unlink(missing_ok=True)
        link.symlink_to(self.path.relative_to(self._root))
        link.replace(self._root / "current")
        # The one before stays for readers who are half-way through it.
        prune(self._root, self.lineage, keep=self._current.name)

    def _place_for(self, name: str) -> str:
        if (folder := name.rpartition("/")[0]) not in self._folders:
            (self.path / folder).mkdir(parents=True, exist_ok=True)
            self._folders.add(folder)
        self._written += 1
        return f"{self.path}/{name}"

    def _complete(self, catalogue: Catalogue) -> None:
        """Links the unchanged files, so that they keep their times and take no more room.

        The release that is about to be pruned has nearly all of those links, and is reused.
        """
        wanted: dict[str, set[str]] = {}
        for path, _ in catalogue.files():
            folder, _, name = path.rpartition("/")
            wanted.setdefault(folder, set()).add(name)
        changes = self.path
        spare = next((r for r in _all(self._root) if r.path not in (changes, self._current)), None)
        if spare and spare.path.exists() and self._written < catalogue.file_count / 2:
            changes = self.path.rename(f"{self.path}-changes")
            spare.path.rename(self.path)
        for folder in sorted({*wanted, *_folders_in(self.path)}, reverse=True):
            sources = changes / folder, self._current / folder
            _fill_folder(self.path / folder, wanted.get(folder, set()), *sources)


def _fill_folder(folder: Path, names: set[str], changes: Path, current: Path) -> None:
    """Looks at the files one by one, as a list of half a million inodes would be too large."""
    folder.mkdir(parents=True, exist_ok=True)
    is_reused = folder != changes
    changed = {file.name for file in os.scandir(changes)} if is_reused and changes.is_dir() else ()

    def source_of(name: str) -> str:
        return f"{changes if name in changed else current}/{name}"

    for file in os.scandir(folder):
        if file.name in names and (not is_reused or _is_link_to(file, source_of(file.name))):
            names.remove(file.name)
        elif not file.is_dir():
            Path(file).unlink()
    for name in names:
        try:
            os.link(source_of(name), f"{folder}/{name}")
        except OSError:  # Some volumes have no hard links.
            shutil.copy2(source_of(name), f"{folder}/{name}")
    with suppress(OSError):  # It goes only if it is empty.
        folder.rmdir()


def _is_link_to(file: os.DirEntry[str], source: str) -> bool:
    return file.inode() == os.lstat(source).st_ino


def _folders_in(top: Path) -> list[str]:
    return [folder[len(str(top)) + 1 :] for folder, *_ in os.walk(top)]


# These two run once for each page, where `open` would make twice the system calls.


def _holds(path: str, data: bytes) -> bool:
    try:
        file = os.open(path, os.O_RDONLY)
    except FileNotFoundError:
        return False
    try:
        return os.read(file, len(data) + 1) == data
    finally:
        os.close(file)


def _create(path: str, data: bytes) -> None:
    file = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666)
    try:
        while data:
            data = data[os.write(file, data) :]
    finally:
        os.close(file)


def current(root: Path) -> Release | None:
    path = (root / "current").resolve()
    return next((r for r in _all(root) if r.path == path and r.is_finished()), None)


def prune(root: Path, lineage: str, *, keep: str | None = None) -> None:
    """Removes drafts and other lineages, and with `keep` all else. Never the current release."""
    in_use = (root / "current").resolve()
    for release in _all(root):
        is_wanted = release.lineage == lineage and keep in (None, release.path.name)
        if release.path != in_use and not (is_wanted and release.is_finished()):
            release.remove()


def _all(root: Path) -> list[Release]:
    """With whatever a crash left of any."""
    names = {path.name.removesuffix(".sqlite") for path in (root / PRIVATE).glob("*.*.*")}
    return [Release(root / PRIVATE / name) for name in sorted(names) if name.count(".") == 2]


@asynccontextmanager
async def locked(root: Path) -> AsyncIterator[None]:
    if (root / "current").exists() and not (root / "current").is_symlink():
        raise AriError(f"{root / 'current'} is in the way: ARI keeps a link there. Move it.")
    (root / PRIVATE).mkdir(parents=True, exist_ok=True)
    with (root / PRIVATE / "lock").open("w") as lock:
        while True:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                await asyncio.sleep(0.1)
        yield
