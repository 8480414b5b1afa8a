"""The files that an entry of `[[imports]]` names, and whether each is whole yet."""

import glob
import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from ari_common.errors import AriError
from ari_sources.files.members import in_order, is_litter, names_in

# What programs call a file until they have written all of it.
_UNFINISHED = (".part", ".partial", ".filepart", ".tmp", ".temp", ".crdownload", ".download")


class Mark(NamedTuple):
    """It moves with any write to a file, or to a folder that is read as one thing."""

    size: int
    modified: float
    changed: float


def files_named(pattern: str, suffixes: tuple[str, ...]) -> list[Path]:
    """In the order of their names. A missing folder is an error, as a volume may not be mounted."""
    path = Path(pattern)
    if path.exists() or not glob.has_magic(pattern):
        folder, found = path.parent, [path] if path.exists() else []
    else:
        folder = next(parent for parent in path.parents if not glob.has_magic(str(parent)))
        matches = map(Path, sorted(glob.glob(pattern, recursive=True), key=in_order))  # noqa: PTH207
        found = [match for match in matches if not _is_passed_over(match)]
    if not (found or (glob.has_magic(pattern) and os.access(folder, os.R_OK | os.X_OK))):
        raise AriError(f"{pattern} is not there, or cannot be read.")
    files = (file.resolve() for each in found for file in _within(each, suffixes))
    return list(dict.fromkeys(files))


def mark_of(path: Path) -> Mark | None:
    """None if it has gone."""
    with suppress(OSError):
        stats = [each.stat() for each in (path, *(path.rglob("*") if path.is_dir() else ()))]
        times = max(s.st_mtime for s in stats), max(s.st_ctime for s in stats)
        return Mark(sum(stat.st_size for stat in stats), *times)
    return None


def has_gone(path: Path) -> bool:
    """If its folder is not here either, it may be on another machine."""
    return path.parent.is_dir() and not path.exists()


def being_written(paths: Collection[Path]) -> set[Path]:
    """As far as this machine shows. A writer that has stalled leaves no other sign."""
    processes = psutil.process_iter(["open_files"]) if paths else ()
    opened = (file for process in processes for file in process.info["open_files"] or ())
    written = [Path(file.path) for file in opened if getattr(file, "mode", "r") != "r"]
    return {each for file in written for each in (file, *file.parents)}.intersection(paths)


def _within(path: Path, suffixes: tuple[str, ...]) -> list[Path]:
    """With no `suffixes` a folder is one thing, once there is anything in it."""
    if not path.is_dir():
        return [path]
    if suffixes:
        return [path / name for name in names_in(path, suffixes)]
    return [path] if names_in(path, ("",)) else []


def _is_passed_over(path: Path) -> bool:
    return is_litter(path.name) or path.name.lower().endswith(_UNFINISHED)
