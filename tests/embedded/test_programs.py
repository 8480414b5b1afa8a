"""Where the programs come from, and what is said when they cannot be had."""

import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ari.embedded import _programs
from ari_common.errors import AriError
from tests.embedded.helpers import downloads, script, use, write


@pytest.fixture
def bare(tmp_path, monkeypatch):
    """A machine with an empty cache and no programs but those put in the returned folder."""
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr(_programs, "_DEBIAN_NATS", tmp_path / "none")
    monkeypatch.setattr(_programs, "_cache", lambda _: tmp_path / "cache")
    return tmp_path / "bin"


@pytest.fixture
def apt(bare, tmp_path):
    """Stand-ins for Debian's tools, which deliver a nats-server that only knows its version."""
    script(tmp_path / "package/usr/sbin/nats-server", "echo nats-server: v2.9.10")
    script(bare / "dpkg-deb", f"/bin/cp -R '{tmp_path}/package' ready")
    return script(bare / "apt-get", ": > nats-server.deb")


def test_an_installed_server_is_preferred(bare, apt):
    installed = script(bare / "nats-server", "echo nats-server: v2.11.3")
    assert _programs.find_nats(print) == _programs.Program(installed, (2, 11))


def test_a_server_that_is_too_old_is_passed_over(bare, apt):
    script(bare / "nats-server", "echo nats-server: v2.1.0")
    assert _programs.find_nats(print).version == (2, 9)


def test_rivals_fetch_once(apt):
    notices = []
    with ThreadPoolExecutor(4) as pool:
        programs = set(pool.map(_programs.find_nats, [notices.append] * 4))
    assert len(programs) == 1
    assert notices == ["Fetching nats-server (once)"]


def test_a_failed_fetch_is_explained_and_tried_afresh(apt, tmp_path):
    script(apt, "echo E: Unable to locate package; exit 100")
    with pytest.raises(AriError, match=r"(?s)Unable to locate package.*Install it with"):
        _programs.find_nats(print)
    script(apt, ": > nats-server.deb")
    (tmp_path / "cache/nats-server.draft-killed").mkdir()
    assert _programs.find_nats(print).version == (2, 9)
    assert not list(tmp_path.glob("cache/*draft*"))


def test_without_apt_the_message_gives_the_install_command(bare):
    with pytest.raises(AriError, match=r"not installed. Install it with `\w+ install"):
        _programs.find_nats(print)


@pytest.mark.parametrize(("version", "syncs"), [("2.9.10", False), ("2.10.0", True)])
def test_nats_syncs_every_write_where_it_can(bare, tmp_path, version, syncs):
    script(bare / "nats-server", f"echo nats-server: v{version}")
    with pytest.raises(AriError, match=rf"(?s)did not start.*v{version}"), use("nats", tmp_path):
        pass
    assert ("sync_interval: always" in (tmp_path / "nats/server.conf").read_text()) == syncs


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
