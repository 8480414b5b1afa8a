"""Writes in a folder that may hold the operator's files, and replaces only what ARI wrote.

The folder's inventory lists each file that ARI put there with the SHA-256 of its bytes, as
`sha256sum` would. A file is ARI's for as long as it has those bytes. The inventory is kept in the
folder and not in the home, so it holds for a copy of the folder, and for any home or container.
"""

# ruff: noqa: PTH105, PTH123 -- A Path for each of half a million files is slow.

import fcntl
import hashlib
import os
import re
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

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
        self.digests: dict[str, set[str]] = {}
        with suppress(FileNotFoundError):
            for digest, listed in _LINE.findall(self._file.read_text("utf-8", "replace")):
                if not listed.startswith("/") and ".." not in listed.split("/"):
                    self.digests.setdefault(listed, set()).add(digest)

    def is_theirs(self, name: str) -> bool:
        """Whether something is there that ARI did not write, or that has since been changed."""
        return not self._is_ours(name, self._digest_of(name))

    def draft(self, name: str) -> Path:
        """Where to write the file that is to have this name."""
        return Path(self._drafts.setdefault(name, f"{self.scratch}/{len(self._drafts)}"))

    def offer(self, name: str, data: bytes) -> bool:
        """Drafts it if it differs from what is there, unless that is the operator's."""
        found, digest = self._digest_of(name), hashlib.sha256(data).hexdigest()
        if found == digest:
            self.digests[name] = {digest}
        elif self._is_ours(name, found):
            self.draft(name).write_bytes(data)
        else:
            return False
        return True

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
        drafted = {name: _digest(draft) for name, draft in self._drafts.items()}
        self._require_ours(drafted)
        if drafted:
            for name, digest in drafted.items():
                self.digests.setdefault(name, set()).add(digest)
            # Listed first, so that wherever this is killed, old and new files are both ARI's.
            self._save()
        for name, draft in self._drafts.items():
            (target := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            os.replace(draft, target)
            self.digests[name] = {drafted[name]}
        self.digests = {n: d for n, d in self.digests.items() if os.path.lexists(self._path(n))}
        self._save()

    def _require_ours(self, drafted: dict[str, str]) -> None:
        found = ((name, self._digest_of(name)) for name in drafted)
        # A file that already has the very bytes loses nothing, whoever wrote it.
        theirs = [n for n, now in found if now != drafted[n] and not self._is_ours(n, now)]
        if theirs:
            is_edited = all(name in self.digests for name in theirs)
            why = "has changed since ARI wrote it" if is_edited else "ARI has no record of writing"
            raise AriError(
                f"This would replace what {why}: {a_few(map(self.folder.joinpath, theirs))}. "
                "Nothing has been written. Move that away, or write somewhere else."
            )

    def _is_ours(self, name: str, found: str | None) -> bool:
        if found is None:
            return not os.path.lexists(self._path(name))
        known = self.digests.get(name)
        return bool(known and (found in known or found == _NO_BYTES or ANY_BYTES in known))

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
            with open(draft := self.scratch / self._file.name, "wb") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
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


def _is_plain_file(path: str) -> bool:
    try:
        return stat.S_ISREG(os.lstat(path).st_mode)
    except (FileNotFoundError, NotADirectoryError):
        return False


def _digest(path: str) -> str:
    with open(path, "rb", buffering=0) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
