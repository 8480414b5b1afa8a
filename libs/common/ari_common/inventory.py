"""Writes in a folder that may hold the operator's files, and replaces only what ARI wrote.

The folder's inventory lists each file that ARI put there with the SHA-256 of its bytes, as
`sha256sum` would. A file is ARI's for as long as it has those bytes. The inventory is kept in the
folder and not in the home, so it holds for a copy of the folder, and for any home or container.
"""

import fcntl
import hashlib
import os
import re
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ari_common.durability import sync
from ari_common.errors import AriError

NAME = ".ari-files"
_DRAFTS = ".ari-drafts"
_LINE = re.compile(r"(?:([0-9a-f]{64})  )?(.+)")
# A file that is listed with no digest is ARI's whatever it holds.
ANY_BYTES = ""
# What a power cut leaves of a file that was not yet on disk.
_NO_BYTES = hashlib.sha256().hexdigest()
_NAMES_SHOWN = 3


class Inventory:
    """Names are paths within the folder. A name has two digests while its file is replaced."""

    def __init__(self, folder: Path, name: str) -> None:
        self.folder, self.scratch = folder, folder / _DRAFTS
        self._file = folder / name
        self._drafts: dict[str, str] = {}
        self._offered: dict[str, str] = {}
        self._present: set[str] = set()
        self.digests: dict[str, set[str]] = {}
        with suppress(FileNotFoundError):
            for digest, listed in _LINE.findall(self._file.read_text("utf-8", "replace")):
                if not listed.startswith("/") and ".." not in listed.split("/"):
                    self.digests.setdefault(listed, set()).add(digest)

    def is_theirs(self, name: str) -> bool:
        """Whether something is there that ARI did not write, or that has since been changed."""
        if not os.path.lexists(path := self._path(name)):
            return False
        known = self.digests.get(name, set())
        if not (known and _is_plain_file(path)):
            return True
        return ANY_BYTES not in known and _digest(path) not in {*known, _NO_BYTES}

    def draft(self, name: str) -> Path:
        """Where to write the file that is to have this name."""
        return Path(self._drafts.setdefault(name, f"{self.scratch}/{len(self._drafts)}"))

    def offer(self, name: str, draft: str, digest: str) -> bool:
        """Takes a file in `scratch` as the draft for a name, unless that is the operator's."""
        if is_free := not self.is_theirs(name):
            self._drafts[name], self._offered[name] = draft, digest
        return is_free

    def confirm(self, name: str, digest: str) -> None:
        """Lists a file that is known to have the very bytes that ARI would write."""
        self.digests[name] = {digest}
        self._present.add(name)

    def adopt(self, name: str, is_untouched: Callable[[Path], bool]) -> None:
        """Lists a file that is not listed, if it can show that it is as ARI wrote it."""
        found = None if name in self.digests else self._digest_of(name)
        if found and is_untouched(self.folder / name):
            self.digests[name] = {found}

    def remove(self, name: str) -> None:
        """Unless it is the operator's."""
        if self.is_theirs(name):
            return
        with suppress(FileNotFoundError, NotADirectoryError):
            (self.folder / name).unlink()
        if "/" in name:
            with suppress(OSError):  # Its folder holds something else too.
                (self.folder / name).parent.rmdir()

    def publish(self) -> None:
        """Moves every draft into place, or none if one would replace a file of the operator's."""
        drafted = {n: _digest(draft) for n, draft in self._drafts.items() if n not in self._offered}
        self._require_ours(drafted)
        if drafted := drafted | self._offered:
            for name, digest in drafted.items():
                self.digests.setdefault(name, set()).add(digest)
            sync(self._drafts.values())
            # Listed first, so that wherever this is killed, old and new files are both ARI's.
            self._save()
        for name, draft in self._drafts.items():
            _move(draft, self._path(name))
            self.confirm(name, drafted[name])
        for name in self.digests.keys() - self._present:
            if not os.path.lexists(self._path(name)):
                del self.digests[name]
        self._save()

    def _require_ours(self, drafted: dict[str, str]) -> None:
        # A file that already has the very bytes loses nothing, whoever wrote it.
        theirs = [n for n in drafted if self.is_theirs(n) and self._digest_of(n) != drafted[n]]
        if theirs:
            is_edited = all(name in self.digests for name in theirs)
            why = "has changed since ARI wrote it" if is_edited else "ARI has no record of writing"
            raise AriError(
                f"This would replace what {why}: {a_few(map(self.folder.joinpath, theirs))}. "
                "Nothing has been written. Move that away, or write somewhere else."
            )

    def _digest_of(self, name: str) -> str | None:
        """Only of a plain file, since ARI makes no links."""
        path = self._path(name)
        return _digest(path) if _is_plain_file(path) else None

    def _path(self, name: str) -> str:
        return f"{self.folder}/{name}"

    def _save(self) -> None:
        text = "".join(
            f"{digest}  {name}\n" if digest else f"{name}\n"
            for name, digests in sorted(self.digests.items())
            for digest in sorted(digests)
        ).encode()
        if not self._file.exists() or self._file.read_bytes() != text:
            (draft := self.scratch / self._file.name).write_bytes(text)
            sync([draft])
            draft.replace(self._file)


@contextmanager
def writing_in(folder: Path, name: str = NAME) -> Iterator[Inventory]:
    """Publishes the drafts at the end. One writer has the folder at a time, and others wait."""
    if not folder.is_dir():
        raise AriError(f"There is no folder {folder}.")
    try:
        with _held(folder / _DRAFTS):
            inventory = Inventory(folder, name)
            yield inventory
            inventory.publish()
    except (ConnectionError, TimeoutError):
        raise
    except OSError as error:
        raise AriError(f"Cannot write in {folder}: {error}.") from None


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise AriError(f"Cannot make the folder {folder}: {error.strerror}.") from None


def followed(path: Path) -> Path:
    """A link that the operator names stays, and the file that it leads to is written."""
    return Path(os.path.realpath(path)) if path.is_symlink() else path


def a_few(names: Iterable[object]) -> str:
    shown = sorted(map(str, names))
    more = len(shown) - _NAMES_SHOWN
    return ", ".join(shown[:_NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")


@contextmanager
def _held(scratch: Path) -> Iterator[None]:
    """Makes and locks a folder, empties it of what a killed writer left, and removes it after."""
    while (lock := _lock_on(scratch)) is None:
        pass  # The writer before us removed it as it left.
    try:
        for abandoned in scratch.iterdir():
            abandoned.unlink()
        yield
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        os.close(lock)


def _lock_on(scratch: Path) -> int | None:
    with suppress(FileExistsError):
        scratch.mkdir(mode=0o700)
    with ExitStack() as undo, suppress(FileNotFoundError):
        lock = os.open(scratch, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        undo.callback(os.close, lock)
        fcntl.flock(lock, fcntl.LOCK_EX)
        if os.path.samestat(os.fstat(lock), scratch.stat()):
            undo.pop_all()
            return lock
    return None


def _move(draft: str, path: str) -> None:
    try:
        os.replace(draft, path)
    except FileNotFoundError:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        os.replace(draft, path)


def _is_plain_file(path: str) -> bool:
    try:
        return stat.S_ISREG(os.lstat(path).st_mode)
    except (FileNotFoundError, NotADirectoryError):
        return False


def _digest(path: str) -> str:
    with open(path, "rb", buffering=0) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
