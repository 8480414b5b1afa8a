"""Finds the servers' programs: the system's if installed, else a copy fetched once."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from ari.embedded._account import Account
from ari.embedded._files import locked, scratch_for, tail
from ari_common.errors import AriError

Say = Callable[[str], None]

_OLDEST_NATS = (2, 9)
_OLDEST_POSTGRES = (14, 0)
# Debian installs both servers outside an ordinary user's PATH.
_DEBIAN_NATS = Path("/usr/sbin/nats-server")
_DEBIAN_POSTGRES = Path("/usr/lib/postgresql")
_NSS_WRAPPER = "usr/lib/*-linux-*/libnss_wrapper.so"
# The system's hooks would tidy and refresh the system's caches, which are not ours to touch.
_APT_CONFIG = """\
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
Acquire::Languages "none";
"""


@dataclass(frozen=True)
class Program:
    path: Path
    version: tuple[int, int]


def find_nats(say: Say) -> Program:
    account = Account.own()
    if program := _first_usable(_installed_nats(), account, _OLDEST_NATS):
        return program
    cure = f"Install it with `{_nats_install_command()}`, or set ARI_NATS_URL."
    folder = _cache(account) / "nats-server"
    if not folder.exists() and not (shutil.which("apt-get") and shutil.which("dpkg-deb")):
        raise AriError(f"nats-server 2.9 or later is not installed. {cure}")
    _fetch_once(folder, _unpack_debian, say, cure)
    return _fetched(folder, "**/*bin/nats-server", account, _OLDEST_NATS, cure)


def find_postgres(account: Account, say: Say) -> Program:
    if program := _first_usable(_installed_postgres(), account, _OLDEST_POSTGRES):
        return program
    cure = f"Install it with `{_postgres_install_command()}`, or set ARI_DATABASE_URL."
    folder = _cache(account) / "postgres"
    _fetch_once(folder, _unpack_conda_postgres, say, cure)
    return _fetched(folder, "bin/postgres", account, _OLDEST_POSTGRES, cure)


def find_nss_wrapper(account: Account, say: Say) -> Path:
    """Samba's library that shows a program a passwd file of our choosing."""
    if installed := next(Path("/").glob(_NSS_WRAPPER), None):
        return installed
    cure = f"Postgres needs user {account.uid} to have a name: add it to /etc/passwd."
    folder = _cache(account) / "libnss-wrapper"
    _fetch_once(folder, _unpack_debian, say, cure)
    return next(folder.glob(_NSS_WRAPPER))


def _installed_nats() -> list[Path]:
    return [*_on_path("nats-server"), _DEBIAN_NATS]


def _installed_postgres() -> list[Path]:
    debian = sorted(_DEBIAN_POSTGRES.glob("[1-9][0-9]/bin/postgres"), reverse=True)
    paths = [path.resolve() for path in [*_on_path("postgres"), *debian]]
    return [path for path in paths if path.with_name("initdb").exists()]


def _on_path(name: str) -> list[Path]:
    return [Path(found).absolute()] if (found := shutil.which(name)) else []


def _first_usable(
    paths: Iterable[Path], account: Account, oldest: tuple[int, int]
) -> Program | None:
    """Asking as `account` also passes over programs that only root can reach."""
    for path in paths:
        with suppress(OSError, subprocess.CalledProcessError):
            found = re.search(rb"(\d+)(?:\.(\d+))?", account.run(path, "--version"))
            if found and (version := (int(found[1]), int(found[2] or 0))) >= oldest:
                return Program(path, version)
    return None


def _fetched(
    folder: Path, pattern: str, account: Account, oldest: tuple[int, int], cure: str
) -> Program:
    if program := _first_usable(folder.glob(pattern), account, oldest):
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


def _fetch_once(folder: Path, unpack: Callable[[Path, Path], None], say: Say, cure: str) -> None:
    """Have `unpack(scratch, folder)` fill scratch/ready, which then becomes the folder."""
    if folder.exists():
        return
    try:
        with suppress(FileExistsError):
            folder.parent.mkdir(parents=True)
            folder.parent.chmod(0o755)
        with locked(folder.with_suffix(".lock")):
            if not folder.exists():
                say(f"Fetching {folder.name} (once)")
                with scratch_for(folder) as scratch:
                    unpack(scratch, folder)
                    os.sync()  # Or a power cut could leave empty files that pass for complete.
                    (scratch / "ready").rename(folder)
    except subprocess.CalledProcessError as error:
        raise AriError(f"Could not fetch {folder.name}:\n{tail(error.output)}\n{cure}") from None
    except OSError as error:
        raise AriError(f"Could not fetch {folder.name}: {error}. {cure}") from error


def _unpack_debian(scratch: Path, folder: Path) -> None:
    """Unpack the package that `folder` is named after. Apt's state is private: no root needed."""
    (scratch / "lists/partial").mkdir(parents=True)
    (scratch / "cache").mkdir()
    (scratch / "apt.conf").write_text(_APT_CONFIG)
    private = ("-o", f"Dir::State::Lists={scratch}/lists", "-o", f"Dir::Cache={scratch}/cache")
    apt = ("apt-get", "-q", "-c", "apt.conf", *private)
    # One broken source fails the update, though another may well have the package.
    update = _run(scratch, *apt, "update", check=False)
    try:
        _run(scratch, *apt, "download", folder.name)
    except subprocess.CalledProcessError as error:
        error.output = update + error.output
        raise
    _run(scratch, "dpkg-deb", "--extract", *scratch.glob("*.deb"), "ready")


def _unpack_conda_postgres(scratch: Path, folder: Path) -> None:
    # A process of its own has its own umask and event loop, and keeps rattler's bulk out of ours.
    _run(scratch, sys.executable, "-P", Path(__file__).with_name("_conda.py"), scratch, folder)


def _run(scratch: Path, *command: str | Path, check: bool = True) -> bytes:
    return subprocess.run(
        command,
        cwd=scratch,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        umask=0o022,
        check=check,
    ).stdout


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
