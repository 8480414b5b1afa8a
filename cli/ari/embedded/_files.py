"""Locks and writes that leave nothing half done, wherever the process is killed."""

import fcntl
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


def open_private(path: Path) -> BinaryIO:
    """Open for appending a file that only its owner may read."""
    return os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "ab")


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold an exclusive lock, which the kernel releases if this process dies."""
    with open_private(path) as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        try:
            yield
        finally:
            # Closing would not be enough while a forked child has a copy of the descriptor.
            fcntl.flock(file, fcntl.LOCK_UN)


def write_private(path: Path, text: str) -> None:
    """Replace a file in one step. The caller holds a lock."""
    draft = path.with_name(f"{path.name}.draft")
    draft.unlink(missing_ok=True)
    with open_private(draft) as file:
        file.write(text.encode())
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


@contextmanager
def scratch_for(target: Path) -> Iterator[Path]:
    """A folder beside `target` in which to prepare it. The caller holds a lock.

    Each attempt has a new name, because a killed attempt's helper may still be writing to the old.
    """
    prefix = f"{target.name}.draft-"
    for abandoned in target.parent.glob(f"{prefix}*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    scratch = Path(tempfile.mkdtemp(prefix=prefix, dir=target.parent))
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def has_room(folder: Path) -> bool:
    return shutil.disk_usage(folder).free >= 2**20


def run_in(scratch: Path, *command: str | Path, check: bool = True) -> bytes:
    """Run a program whose files any user may read, and return its output."""
    return subprocess.run(
        command,
        cwd=scratch,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        umask=0o022,
        check=check,
    ).stdout


def tail(output: bytes) -> str:
    """The last lines of a program's output, indented for quoting."""
    lines = output[-4000:].decode(errors="replace").strip().splitlines()
    return "\n".join(f"    {line}" for line in lines[-12:] or ["(nothing)"])
