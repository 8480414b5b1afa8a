"""Tells a home that has been moved, which publishes as before, from a copy, which must not."""

from contextlib import suppress
from pathlib import Path

from msgspec import Struct


class Home(Struct, frozen=True):
    """A move keeps the `inode`, and a restore in place keeps the `path`."""

    path: str = ""
    inode: int = 0

    @classmethod
    def at(cls, folder: Path) -> "Home":
        with suppress(OSError):
            return cls(str(folder.resolve()), folder.stat().st_ino)
        return cls(str(folder.resolve()))

    def is_copy_of(self, other: "Home") -> bool:
        """Homes with no log of their own share one, and so all speak for it."""
        is_another = bool(other.path) and self.path != other.path and self.inode != other.inode
        return is_another and Path(self.path, "nats").is_dir()

    def place_of(self, path: str, was: "Home") -> Path:
        """Where something now is, that the home `was` had at that path."""
        if not Path(path).is_relative_to(was.path):
            return Path(path)
        here = self.path / Path(path).relative_to(was.path)
        return here if here.exists() else Path(path)
