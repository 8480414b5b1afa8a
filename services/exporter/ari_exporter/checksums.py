"""The MD5 of each file of a release, by which the next release, a site and a bucket know it."""

import hashlib
import os
from collections import ChainMap
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import msgspec

from ari_common.model.format import Manifest

MANIFEST = "manifest.json"
_READERS = 4


def md5(data: bytes) -> str:
    return hashlib.md5(data, usedforsecurity=False).hexdigest()


def read_file(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read()


def listing(checksums: Mapping[str, str]) -> bytes:
    return "".join(f"{path} {checksums[path]}\n" for path in sorted(checksums)).encode()


def digest(listing: bytes) -> str:
    """The manifest's, of every other file."""
    return hashlib.sha256(listing).hexdigest()


def listing_of(release: Path) -> Path:
    return release.parent / "checksums" / release.name


def recorded(release: Path) -> dict[str, str] | None:
    """As it was written, unless that list is lost or is not the one that its manifest means."""
    with suppress(OSError, msgspec.DecodeError):
        manifest, listed = (release / MANIFEST).read_bytes(), listing_of(release).read_bytes()
        if msgspec.json.decode(manifest, type=Manifest).digest == digest(listed):
            words = listed.decode().split()
            return dict(zip(words[::2], words[1::2], strict=True)) | {MANIFEST: md5(manifest)}
    return None


def found(release: Path) -> dict[str, str]:
    """As it now is, which takes reading it all."""
    paths = list(inodes(release))

    def some(start: int) -> dict[str, str]:
        return {path: md5(read_file(f"{release}/{path}")) for path in paths[start::_READERS]}

    with ThreadPoolExecutor(_READERS) as readers:
        return dict(ChainMap(*readers.map(some, range(_READERS))))


def of(release: Path) -> dict[str, str]:
    return recorded(release) or found(release)


def inodes(folder: Path, within: str = "") -> dict[str, int]:
    """Of each plain file in it, by its path."""
    files = {}
    with os.scandir(folder / within) as entries:
        for entry in entries:
            if entry.is_file(follow_symlinks=False):
                files[within + entry.name] = entry.inode()
            elif entry.is_dir(follow_symlinks=False):
                files |= inodes(folder, f"{within}{entry.name}/")
    return files
