"""The files that one path stands for: itself, or the members of a folder or a zip."""

import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from msgspec import Struct

from ari_common.errors import AriError

MAX_MEMBERS = 100_000
MAX_EXPANSION = 200
"""How many times its packed size a zip may grow, once it is beyond SMALL_BYTES."""
SMALL_BYTES = 10_000_000

_DAMAGED = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError)
_HAS_PASSWORD = 0x1


class Wanted(Struct, frozen=True):
    """Members are read if their whole name matches `names`. An error calls them `described`."""

    names: re.Pattern[str]
    described: str
    max_bytes: int


class Member(Struct, frozen=True):
    """`name` is its path in the folder or zip, or None for a lone file. Errors use `label`."""

    name: str | None
    label: str
    size: int
    opener: Callable[[], IO[bytes]]

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with _explained(self.label), self.opener() as file:
            yield file


def members(path: Path, wanted: Wanted) -> Iterator[Member]:
    """In the order of their names. Open each before asking for the next.

    The limits are checked at once, by declared sizes: zipfile gives no more than is declared.
    """
    count = size = 0
    for count, member in enumerate(_members(path, wanted), 1):
        size += member.size
        if count > MAX_MEMBERS:
            raise _too_many(path)
        if size > wanted.max_bytes:
            raise AriError(
                f"{path} holds more than {wanted.max_bytes // 10**6:,} MB. Split it into parts."
            )
    if not count:
        raise AriError(f"{path} holds no {wanted.described}.")
    return _members(path, wanted)


def files_in(path: Path, suffixes: tuple[str, ...]) -> list[tuple[Path, str]]:
    """Each with its name in the folder, in order. With no `suffixes`, a folder is one thing."""
    if not (suffixes and path.is_dir()):
        return [(path, path.name)]
    if not (names := names_in(path, suffixes)):
        raise AriError(f"{path} holds no {suffixes[0]} file.")
    if len(names) > MAX_MEMBERS:
        raise _too_many(path)
    return [(path / name, name) for name in names]


def names_in(folder: Path, suffixes: tuple[str, ...]) -> list[str]:
    with _explained(str(folder)):
        found = (name for name in _names_under(folder, "") if name.lower().endswith(suffixes))
        return sorted(found, key=in_order)


def _members(path: Path, wanted: Wanted) -> Iterator[Member]:
    with _explained(str(path)):
        if path.is_dir():
            yield from _in_folder(path, wanted)
        elif path.exists() and not path.is_file():
            raise AriError(f"{path} is a pipe or a device. Save its contents as a file.")
        elif _is_zip(path):
            yield from _in_zip(path, "", wanted)
        else:
            yield _on_disk(path, None)


def _in_folder(folder: Path, wanted: Wanted) -> Iterator[Member]:
    for name in sorted(_names_under(folder, ""), key=in_order):
        if name.lower().endswith(".zip"):
            yield from _in_zip(folder / name, f"{name}/", wanted)
        elif wanted.names.fullmatch(PurePosixPath(name).name):
            yield _on_disk(folder / name, name)


def _names_under(folder: Path, prefix: str) -> Iterator[str]:
    """Not rglob, which passes over a folder that it may not read without a word."""
    for path in folder.iterdir():
        if is_litter(path.name):
            continue
        if path.is_file():
            yield prefix + path.name
        elif path.is_dir() and not path.is_symlink():
            yield from _names_under(path, f"{prefix}{path.name}/")


def _in_zip(path: Path, prefix: str, wanted: Wanted) -> Iterator[Member]:
    with _explained(str(path)), zipfile.ZipFile(path) as archive:
        if len(archive.filelist) > MAX_MEMBERS:
            raise _too_many(path)
        parts = [(name, part) for name, part in _parts(archive) if _is_wanted(path, name, wanted)]
        _check_parts(path, [part for _, part in parts])
        for name, part in parts:
            opener = partial(archive.open, part)
            yield Member(prefix + name, f"{path}/{name}", part.file_size, opener)


def _parts(archive: zipfile.ZipFile) -> list[tuple[str, zipfile.ZipInfo]]:
    # Some Windows programs write their own separator.
    parts = ((part.filename.replace("\\", "/"), part) for part in archive.filelist)
    files = (pair for pair in parts if not pair[0].endswith("/") and not is_litter(pair[0]))
    return sorted(files, key=lambda pair: in_order(pair[0]))


def _is_wanted(path: Path, name: str, wanted: Wanted) -> bool:
    if name.lower().endswith(".zip"):
        raise AriError(f"{path} holds another zip, {name}. Unpack it, and import the folder.")
    return bool(wanted.names.fullmatch(PurePosixPath(name).name))


def _check_parts(path: Path, parts: list[zipfile.ZipInfo]) -> None:
    if any(part.flag_bits & _HAS_PASSWORD for part in parts):
        raise AriError(f"{path} has a password. Unpack it, and import the folder.")
    if sum(part.file_size for part in parts) > max(
        SMALL_BYTES, MAX_EXPANSION * path.stat().st_size
    ):
        raise AriError(
            f"{path} unpacks to over {MAX_EXPANSION} times its size. "
            "If you trust it, unpack it and import the folder."
        )


def _on_disk(path: Path, name: str | None) -> Member:
    return Member(name, str(path), path.stat().st_size, lambda: path.open("rb"))


def _is_zip(path: Path) -> bool:
    with path.open("rb") as file:
        signature = file.read(4)
    if signature.startswith(b"\x1f\x8b"):
        raise AriError(f"{path} is packed with gzip. Unpack it first.")
    return signature == b"PK\x03\x04" or path.suffix.lower() == ".zip"


def is_litter(name: str) -> bool:
    """What macOS and Office leave beside a file, under much the same name."""
    return any(part.startswith((".", "__MACOSX", "~$")) for part in PurePosixPath(name).parts)


def in_order(name: str) -> tuple[str, str]:
    """Puts "feed-9" before "feed-10"."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(30), name.casefold()), name


def _too_many(path: Path) -> AriError:
    return AriError(f"{path} holds more than {MAX_MEMBERS:,} files. Split it into parts.")


@contextmanager
def _explained(label: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise AriError(f"Cannot read {label}: {error.strerror or error}.") from error
    except _DAMAGED as error:
        raise AriError(
            f"{label}: the zip is cut off, damaged or packed in an unusual way. "
            "Fetch it again, or unpack it and import the folder."
        ) from error
