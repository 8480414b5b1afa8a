"""Unpacks Debian's packages without installing them. Apt's state is private: no root needed."""

import platform
import shutil
import subprocess
from pathlib import Path

from ari.embedded._files import run_in

KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")

# The system's hooks would tidy and refresh the system's caches, which are not ours to touch.
_APT_CONFIG = """\
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
APT::Default-Release "";
Acquire::Languages "none";
"""


def is_available() -> bool:
    return bool(shutil.which("apt-get") and shutil.which("dpkg-deb"))


def later_suites() -> list[str]:
    """Those that may have a later build than this machine's own, the newest first."""
    return ["testing", "stable"] if KEYRING.exists() else []


def unpack(package: str, work: Path, suite: str | None = None) -> Path:
    """From the machine's own sources, or from another suite of Debian's on the same mirrors."""
    for name in ("lists/partial", "cache", "parts"):
        (work / name).mkdir(parents=True)
    (work / "apt.conf").write_text(_APT_CONFIG)
    places = {"Dir::State::Lists": "lists", "Dir::Cache": "cache"}
    if suite:
        lines = (f"deb [signed-by={KEYRING}] {url} {suite} main\n" for url in _mirrors(work))
        (work / "sources.list").write_text("".join(lines))
        places |= {"Dir::Etc::SourceList": "sources.list", "Dir::Etc::SourceParts": "parts"}
    apt = ["apt-get", "-q", "-c", "apt.conf", *(f"-o{k}={work / v}" for k, v in places.items())]
    # One broken source fails the update, though another may well have the package.
    update = run_in(work, *apt, "update", check=False)
    try:
        run_in(work, *apt, "download", package)
    except subprocess.CalledProcessError as error:
        error.output = update + error.output
        raise
    run_in(work, "dpkg-deb", "--extract", *work.glob("*.deb"), "files")
    return work / "files"


def _mirrors(work: Path) -> list[str]:
    """Where this machine gets its own suite. Debian's keys rule out any that is not Debian's."""
    own = (platform.freedesktop_os_release().get("VERSION_CODENAME"), "stable", "oldstable")
    query = ("indextargets", "--no-release-info", "--format", "$(RELEASE) $(REPO_URI)")
    listed = run_in(work, "apt-get", *query, "Component: main").decode().splitlines()
    sources = (line.partition(" ") for line in listed)
    return sorted({url for suite, _, url in sources if suite in own})
