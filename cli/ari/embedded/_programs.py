"""Finds the servers' programs: the system's if installed, else a copy fetched once."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import platformdirs

from ari.embedded import _debian
from ari.embedded._account import Account
from ari.embedded._files import locked, run_in, scratch_for, tail
from ari_common.errors import AriError

Say = Callable[[str], None]
Version = tuple[int, int]

# The first that can put a write on disk before it acknowledges it.
_OLDEST_NATS = (2, 10)
_OLDEST_POSTGRES = (14, 0)
# Debian installs both servers outside an ordinary user's PATH.
_DEBIAN_NATS = Path("/usr/sbin/nats-server")
_DEBIAN_POSTGRES = Path("/usr/lib/postgresql")
_NATS_IN_PACKAGE = "usr/*bin/nats-server"
_NSS_WRAPPER = "usr/lib/*-linux-*/libnss_wrapper.so"


@dataclass(frozen=True)
class Program:
    path: Path
    version: Version


def find_nats(say: Say, oldest: Version = _OLDEST_NATS) -> Program:
    """The newest that is here, since an older server may not open what a newer one has stored."""
    account, number = Account.own(), "{}.{}".format(*oldest)
    fetched = _cache(account).glob(f"nats-server*/{_NATS_IN_PACKAGE}")
    if found := [*_usable([*_on_path("nats-server"), _DEBIAN_NATS, *fetched], account, oldest)]:
        return max(found, key=lambda program: program.version)
    cure = f"Install it with `{_nats_install_command()}`, or set ARI_NATS_URL."
    if not _debian.is_available():
        raise AriError(f"nats-server {number} or later is not installed. {cure}")
    folder = _cache(account) / f"nats-server-{number}+"
    _fetch_once(folder, "nats-server", partial(_unpack_nats, oldest), say, cure)
    return _fetched(folder, _NATS_IN_PACKAGE, account, oldest, cure)


def find_postgres(account: Account, say: Say) -> Program:
    if program := next(_usable(_installed_postgres(), account, _OLDEST_POSTGRES), None):
        return program
    cure = f"Install it with `{_postgres_install_command()}`, or set ARI_DATABASE_URL."
    folder = _cache(account) / "postgres"
    _fetch_once(folder, folder.name, partial(_unpack_conda_postgres, folder), say, cure)
    return _fetched(folder, "bin/postgres", account, _OLDEST_POSTGRES, cure)


def find_nss_wrapper(account: Account, say: Say) -> Path:
    """Samba's library that shows a program a passwd file of our choosing."""
    if installed := next(Path("/").glob(_NSS_WRAPPER), None):
        return installed
    cure = f"Postgres needs user {account.uid} to have a name: add it to /etc/passwd."
    folder = _cache(account) / "libnss-wrapper"
    _fetch_once(folder, folder.name, partial(_debian.unpack, folder.name), say, cure)
    return next(folder.glob(_NSS_WRAPPER))


def _installed_postgres() -> list[Path]:
    debian = sorted(_DEBIAN_POSTGRES.glob("[1-9][0-9]/bin/postgres"), reverse=True)
    paths = [path.resolve() for path in [*_on_path("postgres"), *debian]]
    return [path for path in paths if path.with_name("initdb").exists()]


def _on_path(name: str) -> list[Path]:
    return [Path(found).absolute()] if (found := shutil.which(name)) else []


def _usable(paths: Iterable[Path], account: Account, oldest: Version) -> Iterator[Program]:
    """Asking as `account` also passes over programs that only root can reach."""
    for path in paths:
        with suppress(OSError, subprocess.CalledProcessError):
            found = re.search(rb"(\d+)(?:\.(\d+))?", account.run(path, "--version"))
            if found and (version := (int(found[1]), int(found[2] or 0))) >= oldest:
                yield Program(path, version)


def _fetched(folder: Path, pattern: str, account: Account, oldest: Version, cure: str) -> Program:
    if program := next(_usable(folder.glob(pattern), account, oldest), None):
        return program
    raise AriError(
        f"The {folder.name} in {folder} is too old, or user {account.uid} cannot run it. "
        f"{cure} To fetch it again, delete that folder."
    )


def _cache(account: Account) -> Path:
    """Root's own cache is closed to a borrowed account, so that gets the machine's."""
    if account.borrowed:
        return platformdirs.site_cache_path("ari")
    return platformdirs.user_cache_path("ari")


def _fetch_once(
    folder: Path, name: str, unpack: Callable[[Path], Path], say: Say, cure: str
) -> None:
    """`unpack(scratch)` gives the part of scratch that then becomes the folder."""
    if folder.exists():
        return
    try:
        with suppress(FileExistsError):
            folder.parent.mkdir(parents=True)
            folder.parent.chmod(0o755)
        with locked(folder.with_name(f"{name}.lock")):
            if not folder.exists():
                say(f"Fetching {name} (once)")
                with scratch_for(folder) as scratch:
                    ready = unpack(scratch)
                    os.sync()  # Or a power cut could leave empty files that pass for complete.
                    ready.rename(folder)
    except subprocess.CalledProcessError as error:
        raise AriError(f"Could not fetch {name}:\n{tail(error.output)}\n{cure}") from None
    except (OSError, AriError) as error:
        raise AriError(f"Could not fetch {name}: {error}. {cure}") from error


def _unpack_nats(oldest: Version, scratch: Path) -> Path:
    """A later suite may lack it, or build it for a later C library, so each is tried in turn."""
    failure: Exception = AriError("apt has no {}.{} or later that runs here".format(*oldest))
    for suite in (*_debian.later_suites(), None):
        try:
            files = _debian.unpack("nats-server", scratch / (suite or "own"), suite)
        except subprocess.CalledProcessError as error:
            failure = error
        else:
            if any(_usable(files.glob(_NATS_IN_PACKAGE), Account.own(), oldest)):
                return files
    raise failure


def _unpack_conda_postgres(folder: Path, scratch: Path) -> Path:
    # A process of its own has its own umask and event loop, and keeps rattler's bulk out of ours.
    run_in(scratch, sys.executable, "-P", Path(__file__).with_name("_conda.py"), scratch, folder)
    return scratch / "ready"


def _nats_install_command() -> str:
    if sys.platform == "darwin":
        return "brew install nats-server"
    return "go install github.com/nats-io/nats-server/v2@latest"


def _postgres_install_command() -> str:
    if sys.platform == "darwin":
        return "brew install postgresql"
    if shutil.which("apt-get"):
        return "sudo apt-get install postgresql"
    return "conda install -c conda-forge postgresql"
