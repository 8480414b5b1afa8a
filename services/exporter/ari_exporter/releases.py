"""The export folder. `current` is a link to one whole release, and is replaced in one step."""

import fcntl
import hashlib
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ari_common.errors import AriError

_RELEASES = ".releases"


class Release:
    """Its folder is named `<lineage>.<stamp>.<random>`.

    `stamp` stands for all that its bytes depend on. `lineage` changes when something must be
    gone from older releases too: with an erasure, a purge or a restore.
    """

    def __init__(self, root: Path, lineage: str, stamp: str) -> None:
        self.path = root / _RELEASES / f"{lineage}.{stamp}.{uuid.uuid4().hex[:8]}"
        self._root = root
        self._lineage = lineage
        self._digest = hashlib.sha256()
        self._folders: set[Path] = set()

    @property
    def digest(self) -> str:
        return self._digest.hexdigest()

    def write(self, files: Iterable[tuple[str, bytes]]) -> None:
        """A file that has not changed is linked, so it keeps its time and takes no more room."""
        for name, data in files:
            self._digest.update(f"{name} {len(data)}\n".encode() + data)
            old, new = self._root / "current" / name, self.path / name
            if new.parent not in self._folders:
                new.parent.mkdir(parents=True, exist_ok=True)
                self._folders.add(new.parent)
            with suppress(OSError):
                if old.read_bytes() == data:
                    new.hardlink_to(old)
                    continue
            new.write_bytes(data)

    def publish(self) -> None:
        link = self._root / _RELEASES / "next"
        link.unlink(missing_ok=True)
        link.symlink_to(self.path.relative_to(self._root))
        previous = _current(self._root)
        link.replace(self._root / "current")
        # The one before stays for readers who are half-way through it.
        prune(self._root, keep=previous if previous.startswith(f"{self._lineage}.") else "")


def is_current(root: Path, lineage: str, stamp: str) -> bool:
    published = (root / "current" / "manifest.json").exists()
    return published and _current(root).startswith(f"{lineage}.{stamp}.")


def prune(root: Path, *, keep: str) -> None:
    """Removes every release but the current one and `keep`."""
    for release in (root / _RELEASES).iterdir():
        if release.is_dir() and release.name not in (_current(root), keep):
            shutil.rmtree(release)


def prune_other_lineages(root: Path, lineage: str) -> None:
    """For after a crash between a swap and its pruning."""
    for release in (root / _RELEASES).iterdir():
        if release.is_dir() and not release.name.startswith(f"{lineage}."):
            shutil.rmtree(release)


@contextmanager
def try_lock(root: Path) -> Iterator[bool]:
    if (root / "current").exists() and not (root / "current").is_symlink():
        raise AriError(f"{root / 'current'} is in the way: ARI keeps a link there. Move it.")
    (root / _RELEASES).mkdir(parents=True, exist_ok=True)
    with (root / _RELEASES / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            yield False
        else:
            yield True


def _current(root: Path) -> str:
    return (root / "current").resolve().name
