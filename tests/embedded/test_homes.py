"""Homes may be anywhere, belong to anyone, and be copied, moved or deleted."""

import os
import shutil
import stat
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest

from ari import embedded
from ari_common.errors import AriError
from tests.embedded.helpers import alive, command, downloads, orphan, port, use, write

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
NOBODY, NAMELESS = 65534, 54321


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("umask", [0o077, 0o000])
def test_an_awkward_home_in_a_closed_folder_works_and_keeps_its_secrets(
    name, umask, tmp_path, monkeypatch, request
):
    tmp_path.chmod(0o700)
    monkeypatch.chdir(tmp_path)
    previous = os.umask(umask)
    request.addfinalizer(lambda: os.umask(previous))
    home = Path("""Zoë's "家" $HOME \\ [1]""")
    with use(name, home) as url:
        assert write(url) == 1
        password = urlsplit(url).password
        assert password not in " ".join(psutil.Process(embedded.pid(home, name)).cmdline())
    assert mode(tmp_path) == mode(home) == mode(home / name) == 0o700
    assert {mode(path) for path in (home / name).iterdir() if path.is_file()} == {0o600}
    assert password not in (home / name / "server.log").read_text(errors="replace")


def test_a_server_inherits_no_keys(home, monkeypatch):
    monkeypatch.setenv("ARI_DOMAIN_API_KEY", "secret")
    with use("nats", home):
        assert "ARI_DOMAIN_API_KEY" not in psutil.Process(embedded.pid(home, "nats")).environ()


def test_a_link_to_a_home_shares_its_server(home):
    link = home.with_name("link")
    link.symlink_to(home)
    with use("nats", home) as url, use("nats", link) as same:
        assert same == url


def test_a_copy_gets_a_server_of_its_own(name, home):
    with use(name, home) as original:
        write(original)
        copy = shutil.copytree(home, home.with_name("copy"))
        with use(name, copy) as url:
            assert port(url) != port(original)
            assert write(url) == 2
        assert write(original) == 2


def test_a_moved_home_replaces_the_orphan_that_was_using_its_files(name, home):
    pid = orphan(name, home)
    with use(name, home.rename(home.with_name("moved"))) as url:
        assert not alive(pid)
        assert write(url) == 1


def test_a_home_moved_while_in_use_is_refused_until_its_user_leaves(name, home):
    with use(name, home):
        pid = embedded.pid(home, name)
        moved = home.rename(home.with_name("moved"))
        with pytest.raises(AriError, match="was moved"), use(name, moved):
            pass
        assert alive(pid)
    assert not alive(pid)


def test_deleting_a_home_in_use_leaves_no_server(name, home):
    with use(name, home):
        pid = embedded.pid(home, name)
        shutil.rmtree(home)
    assert not alive(pid)


def test_a_home_that_cannot_be_made_is_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(AriError, match="set ARI_HOME"), use("nats", tmp_path / "file"):
        pass


@as_root
def test_root_keeps_out_of_another_users_home(home):
    os.chown(home / "postgres", NOBODY, NOBODY)
    with pytest.raises(AriError, match="Run ari as that user"), use("postgres", home):
        pass


@as_root
@pytest.mark.skipif(not embedded._programs._installed_postgres(), reason="would download Postgres")
@pytest.mark.parametrize("uid", [NOBODY, pytest.param(NAMELESS, marks=downloads)])
def test_an_ordinary_user_runs_postgres_as_itself(uid, monkeypatch):
    # The interpreter may live where the user cannot read, so it first loads all it will need.
    become = f"import encodings.idna; os.setgid({uid}); os.setuid({uid})"
    with tempfile.TemporaryDirectory() as home:
        os.chown(home, uid, uid)
        monkeypatch.setenv("XDG_CACHE_HOME", f"{home}/a cache")
        with command("postgres", home, become) as other:
            assert other.stdout.readline() == "in\n"
            assert Path(home, "postgres/data").stat().st_uid == uid
        assert other.returncode == 0
