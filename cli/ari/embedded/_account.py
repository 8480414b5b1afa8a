"""The user that a server's programs run as, and what they inherit."""

import os
import pwd
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

_NOBODY = 65534
# Leaves out API keys, and the PG* variables that would redirect Postgres's programs.
_INHERITED = ("HOME", "LD_LIBRARY_PATH", "PATH")


@dataclass(frozen=True)
class Account:
    uid: int
    gid: int

    @classmethod
    def own(cls) -> Self:
        return cls(os.geteuid(), os.getegid())

    @classmethod
    def unprivileged(cls) -> Self:
        """Our own account, unless that is root's."""
        if os.geteuid() != 0:
            return cls.own()
        with suppress(KeyError):
            entry = pwd.getpwnam("postgres")
            return cls(entry.pw_uid, entry.pw_gid)
        return cls(_NOBODY, _NOBODY)

    @property
    def borrowed(self) -> bool:
        return self.uid != os.geteuid()

    @property
    def nameless(self) -> bool:
        with suppress(KeyError):
            pwd.getpwuid(self.uid)
            return False
        return True

    def spawn(
        self, *command: str | Path, env: dict[str, str] | None = None, **options: Any
    ) -> subprocess.Popen[bytes]:
        """Start a program out of reach of the terminal's Ctrl-C."""
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        if self.borrowed:
            options |= {"user": self.uid, "group": self.gid, "extra_groups": []}
        return subprocess.Popen(
            command,
            env=inherited | (env or {}),
            stderr=subprocess.STDOUT,
            start_new_session=True,
            umask=0o077,
            **{"cwd": "/", "stdin": subprocess.DEVNULL, **options},
        )

    def run(self, *command: str | Path, feed: str = "", **options: Any) -> bytes:
        """Run a program to its end and return its output, or raise `CalledProcessError`."""
        pipe = subprocess.PIPE
        with self.spawn(*command, stdin=pipe, stdout=pipe, **options) as process:
            output, _ = process.communicate(feed.encode())
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command, output)
        return output

    def take(self, folder: Path) -> None:
        """Become the owner of one of ARI's folders and all that is in it."""
        if not self.borrowed or folder.stat().st_uid == self.uid:
            return
        # The folder itself comes last, so that an interrupted change is noticed and repeated.
        for path in [*folder.rglob("*"), folder]:
            os.lchown(path, self.uid, self.gid)
