"""The first user starts a server, the rest join it, and the last stops it."""

import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from ari import embedded
from ari.embedded import _server
from tests.embedded.helpers import alive, command, port, use, write


def test_data_and_address_outlive_the_server(name, home):
    with use(name, home) as first:
        pid = embedded.pid(home, name)
        assert write(first) == 1
    assert not alive(pid)
    assert embedded.pid(home, name) is None
    with use(name, home) as second:
        assert second == first
        assert write(second) == 2


def test_the_server_stays_until_its_last_user_leaves(name, home):
    with ExitStack() as ours:
        with command(name, home) as starter:
            assert starter.stdout.readline() == "in\n"
            pid = embedded.pid(home, name)
            url = ours.enter_context(use(name, home))
        assert embedded.pid(home, name) == pid
        assert write(url) == 1
    assert not alive(pid)


def test_users_who_come_and_go_together_always_find_a_server(name, home):
    def visit(_):
        with use(name, home) as url:
            return write(url)

    visit(None)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(visit, range(15)))
    assert visit(None) == 17
    assert embedded.pid(home, name) is None


def test_an_error_in_the_block_stops_the_server_and_is_not_disguised(home):
    with pytest.raises(FileNotFoundError), use("nats", home):
        (home / "missing").read_text()
    assert embedded.pid(home, "nats") is None


def test_ctrl_c_reaches_the_command_but_not_the_server(name, home):
    with command(name, home) as other:
        assert other.stdout.readline() == "in\n"
        pid = embedded.pid(home, name)
        assert os.getsid(pid) == pid
        os.killpg(other.pid, signal.SIGINT)
        assert other.stdout.readline() == "interrupted\n"
        with use(name, home) as url:
            assert write(url) == 1
            assert embedded.pid(home, name) == pid


def test_a_taken_port_is_given_up(name, home):
    with use(name, home) as first:
        pass
    with socket.create_server(("127.0.0.1", port(first))), use(name, home) as second:
        assert port(second) != port(first)
        assert write(second) == 1


def test_a_port_taken_at_the_last_moment_is_given_up(name, home, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as rival:
        ports = iter([rival.getsockname()[1], _server._free_port()])
        monkeypatch.setattr(_server, "_free_port", lambda: next(ports))
        with use(name, home) as url:
            assert write(url) == 1


def test_joining_imports_nothing_heavy(name, home):
    code = (
        "import pathlib, sys; from ari import embedded\n"
        f"with embedded.{name}(pathlib.Path(sys.argv[1])): print(*sys.modules)"
    )
    with use(name, home):
        modules = subprocess.check_output([sys.executable, "-c", code, home], text=True).split()
    assert not {"asyncio", "asyncpg", "nats", "rattler"} & set(modules)
