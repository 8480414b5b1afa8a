"""What the home holds while the log is rewritten: copies of the log, and a note of each job.

A job is noted before it begins and until its export is done, so that one that was killed is known.
"""

import fcntl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from ari_common.model.events import LogCreated
from ari_common.runtime.settings import Settings


class Job(Struct, frozen=True):
    """`command` is as the operator would type it, and replaces the log whose id is `log`."""

    command: str
    log: str

    def is_installed_in(self, log: LogCreated) -> bool:
        return self.log in log.succeeds

    @property
    def reminder(self) -> str:
        return f"`{self.command}` has not finished"


def staged_path(settings: Settings) -> Path:
    return settings.home / "next-log.zip"


def copy_path(settings: Settings) -> Path:
    return settings.home / "before-purge.zip"


def jobs(settings: Settings) -> list[Job]:
    """Oldest first."""
    with suppress(FileNotFoundError, NotADirectoryError, msgspec.DecodeError):
        return msgspec.json.decode(_path(settings).read_bytes(), type=list[Job])
    return []


def note(settings: Settings, unfinished: Sequence[Job]) -> None:
    if unfinished:
        draft = _path(settings).with_suffix(".part")
        draft.write_bytes(msgspec.json.encode(unfinished))
        draft.replace(_path(settings))
    else:
        _path(settings).unlink(missing_ok=True)


@contextmanager
def locked(settings: Settings) -> Iterator[bool]:
    """Whether this has the lock, which it has unless a job is running. A kill releases it."""
    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _path(settings).with_suffix(".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            is_ours = False
        else:
            is_ours = True
        yield is_ours


def discard_copies(settings: Settings) -> None:
    """Only while the log is whole. They hold everyone who has been erased since they were made."""
    for path in _copies(settings):
        path.unlink(missing_ok=True)


def discard_copies_unless_in_use(settings: Settings) -> None:
    if _copies(settings):
        with locked(settings) as is_ours:
            if is_ours:
                discard_copies(settings)


def _copies(settings: Settings) -> list[Path]:
    """With their drafts."""
    names = staged_path(settings).name, copy_path(settings).name
    return [
        path for name in names for glob in (name, f".{name}*") for path in settings.home.glob(glob)
    ]


def _path(settings: Settings) -> Path:
    return settings.home / "rewriting.json"
