"""Whatever was killed, and whenever, the next command gets a working server."""

import json
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from ari import embedded
from tests.embedded.helpers import alive, command, orphan, sql, use, wait_until, write


def test_an_orphan_is_adopted_and_then_stopped(name, home):
    pid = orphan(name, home)
    with use(name, home) as url:
        assert embedded.pid(home, name) == pid
        assert write(url) == 1
    assert not alive(pid)


def test_an_orphan_holds_none_of_its_starters_pipes(name, home):
    with command(name, home) as other:
        assert other.stdout.readline() == "in\n"
        other.kill()
        assert other.stdout.read() == ""


@pytest.mark.parametrize("step", ["_server.Server._comes_up", "_server._end"])
def test_a_command_killed_while_starting_or_stopping_leaves_no_second_server(name, home, step):
    die = "lambda *_, **__: os.kill(os.getpid(), 9)"
    prelude = f"embedded._server.Server._join = lambda _: None; embedded.{step} = {die}"
    with command(name, home, prelude) as other:
        pass
    assert other.returncode == -signal.SIGKILL
    server = embedded._SERVERS[name](home, print)
    strays = [process.pid for process in psutil.process_iter() if server._owns(process)]
    assert strays
    with use(name, home) as url:
        assert not any(map(alive, strays))
        assert write(url) == 1


def test_a_command_killed_during_initdb_leaves_nothing_in_the_way(tmp_path):
    with command("postgres", tmp_path) as other:
        wait_until(lambda: list(tmp_path.glob("postgres/data.draft-*/global/pg_control")))
        other.kill()
    with use("postgres", tmp_path) as url:
        assert write(url) == 1


def test_a_killed_server_is_replaced_by_the_next_to_arrive(name, home):
    with use(name, home) as url:
        write(url)
        os.kill(embedded.pid(home, name), signal.SIGKILL)
        with use(name, home) as again:
            assert again == url
            assert write(url) == 2


@pytest.mark.parametrize("kill", [False, True])
def test_a_restart_keeps_the_address_and_the_data(name, home, kill):
    with use(name, home) as url:
        write(url)
        before = embedded.pid(home, name)
        embedded.restart(home, name, kill=kill)
        after = embedded.pid(home, name)
        assert not alive(before)
        assert write(url) == 2
    assert not alive(after)


def test_a_busy_worker_does_not_outlive_a_killed_postgres(home):
    busy = "DO $$ BEGIN LOOP END LOOP; END $$"
    with ThreadPoolExecutor() as pool, use("postgres", home) as url:
        pool.submit(sql, url, busy)
        find = "SELECT pid FROM pg_stat_activity WHERE query LIKE 'DO %'"
        worker = wait_until(lambda: sql(url, find))
        embedded.restart(home, "postgres", kill=True)
        assert not alive(worker)
        assert write(url) == 1


def test_a_reused_pid_is_neither_adopted_nor_signalled(name, home):
    with use(name, home):
        record = json.loads((home / name / "server.json").read_text())
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        (home / name / "server.json").write_text(json.dumps(record | {"pid": bystander.pid}))
        if name == "postgres":
            (home / "postgres/data/postmaster.pid").write_text(f"{bystander.pid}\nready\n")
        with use(name, home) as url:
            assert write(url) == 1
        assert bystander.poll() is None


def test_a_damaged_record_does_not_hide_an_orphan(name, home):
    pid = orphan(name, home)
    (home / name / "server.json").write_text("{")
    with use(name, home) as url:
        assert not alive(pid)
        assert write(url) == 1
