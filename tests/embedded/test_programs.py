"""Where the programs come from, and what is said when they cannot be had."""

import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ari.embedded import _debian, _programs
from ari_common.errors import AriError
from tests.embedded.helpers import downloads, script, use, write

# Each suite is tried in a folder of its name.
_APT = """
case "$*" in
  indextargets*) echo stable file:/mirror ;;
  *download*) [ -d "{}/${{PWD##*/}}" ] || {{ echo E: Unable to locate package; exit 100; }}
    : > nats-server.deb ;;
esac
"""


@pytest.fixture
def bare(tmp_path, monkeypatch):
    """A machine with an empty cache and no programs but those put in the returned folder."""
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr(_programs, "_DEBIAN_NATS", tmp_path / "none")
    monkeypatch.setattr(_programs, "_cache", lambda _: tmp_path / "cache")
    return tmp_path / "bin"


@pytest.fixture
def apt(bare, tmp_path, monkeypatch):
    """Stand-ins for Debian's tools. `apt(suite, version)` offers a server that knows no more."""

    def offer(suite, version):
        script(tmp_path / suite / "usr/sbin/nats-server", f"echo nats-server: v{version}")

    monkeypatch.setattr(_debian, "KEYRING", script(tmp_path / "keyring", ""))
    monkeypatch.setattr("platform.freedesktop_os_release", dict)
    script(bare / "dpkg-deb", f'/bin/cp -R "{tmp_path}/${{PWD##*/}}" files')
    script(bare / "apt-get", _APT.format(tmp_path))
    offer("own", "2.9.10")
    offer("testing", "2.15.1")
    return offer


def test_the_newest_server_that_is_here_is_preferred(bare, apt):
    installed = script(bare / "nats-server", "echo nats-server: v2.10.3")
    assert _programs.find_nats(print) == _programs.Program(installed, (2, 10))
    assert _programs.find_nats(print, (2, 11)).version == (2, 15)
    assert _programs.find_nats(print).version == (2, 15)


def test_a_server_that_cannot_sync_each_write_is_passed_over(bare, apt, tmp_path):
    script(bare / "nats-server", "echo nats-server: v2.9.10")
    script(tmp_path / "cache/nats-server/usr/sbin/nats-server", "echo nats-server: v2.9.10")
    assert _programs.find_nats(print).version == (2, 15)


def test_a_later_build_that_does_not_run_here_gives_way_to_the_next(apt, tmp_path):
    script(tmp_path / "testing/usr/sbin/nats-server", "echo GLIBC_2.99 not found; exit 1")
    apt("stable", "2.10.27")
    assert _programs.find_nats(print).version == (2, 10)


def test_rivals_fetch_once(apt):
    notices = []
    with ThreadPoolExecutor(4) as pool:
        programs = set(pool.map(_programs.find_nats, [notices.append] * 4))
    assert len(programs) == 1
    assert notices == ["Fetching nats-server (once)"]


def test_a_failed_fetch_is_explained_and_tried_afresh(apt, tmp_path):
    shutil.rmtree(tmp_path / "testing")
    with pytest.raises(AriError, match=r"(?s)Unable to locate package.*Install it with"):
        _programs.find_nats(print)
    apt("stable", "2.9.25")
    apt("testing", "2.9.25")
    with pytest.raises(AriError, match=r"apt has no 2.10 or later.*Install it with"):
        _programs.find_nats(print)
    apt("own", "2.10.7")
    (tmp_path / "cache/nats-server-2.10+.draft-killed").mkdir()
    assert _programs.find_nats(print).version == (2, 10)
    assert not list(tmp_path.glob("cache/*draft*"))


def test_without_apt_the_message_gives_the_install_command(bare):
    with pytest.raises(AriError, match=r"not installed. Install it with `\w+ install"):
        _programs.find_nats(print)


def test_a_failed_start_quotes_the_server(bare, tmp_path):
    script(bare / "nats-server", "echo nats-server: v2.10.0")
    with pytest.raises(AriError, match=r"(?s)did not start.*v2.10.0"), use("nats", tmp_path):
        pass


@downloads
def test_postgres_is_fetched_from_conda_forge(tmp_path, monkeypatch, request):
    top = Path(tempfile.mkdtemp())
    request.addfinalizer(lambda: shutil.rmtree(top))
    top.chmod(0o755)
    monkeypatch.setattr(_programs, "_cache", lambda _: top / "cache")
    monkeypatch.setattr(_programs, "_installed_postgres", list)
    notices = []
    with use("postgres", tmp_path, notices.append) as url:
        assert write(url) == 1
    assert notices[0] == "Fetching postgres (once)"
