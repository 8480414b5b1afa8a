"""The faults. Each strikes, waits for proof that it did, and then lets things heal."""

import asyncio
import errno
import os
import resource
import signal
import subprocess
from collections.abc import Callable
from contextlib import contextmanager, suppress
from functools import partial
from typing import NamedTuple

import psutil

from ari import embedded
from ari.services import SERVICES
from ari_common.runtime.broker import LOG_STREAM
from ari_sandbox import faults as sandbox
from tests.chaos.launcher import GAPS
from tests.chaos.text import PROVIDER
from tests.support.waiting import eventually

LEASE_SECONDS = 2
SIGNALS = (signal.SIGKILL, signal.SIGSTOP)
_ERROR_PAGE = {"status": 200, "body": b"<html>Back soon</html>"}
_AT_THE_PORTALS = {
    "error page": _ERROR_PAGE,
    "429": {"status": 429, "headers": {"Retry-After": "1"}},
    "dropped connection": {"reset": True},
}
_AT_THE_MODEL = {"error page": "proxy_page", "503": "overloaded", "dropped connection": "reset"}


class Fault(NamedTuple):
    """A day has at most one fault for each `target`, so that none hides another."""

    name: str
    target: str
    strike: Callable


def catalogue(nodes):
    faults = [
        Fault("full disk", "exporter", _fill_the_disk),
        Fault("error page", "domain", _serve_an_error_page),
        Fault("Postgres restarted", "servers", partial(_restart_postgres, False)),
        Fault("Postgres killed", "servers", partial(_restart_postgres, True)),
    ]
    faults += [
        Fault(f"{name} at the portals", "portals", partial(_upset_the_portals, mishap))
        for name, mishap in _AT_THE_PORTALS.items()
    ]
    faults += [
        Fault(f"{name} at the model", "model", partial(_upset_the_model, mishap))
        for name, mishap in _AT_THE_MODEL.items()
    ]
    if nodes == 1:
        faults += [
            Fault("NATS restarted", "servers", partial(_lose_node, signal.SIGINT, True)),
            Fault("NATS killed", "servers", partial(_lose_node, signal.SIGKILL, True)),
        ]
    else:
        faults += [
            Fault("NATS leader lost", "servers", partial(_lose_node, signal.SIGKILL, True)),
            Fault("NATS follower lost", "servers", partial(_lose_node, signal.SIGKILL, False)),
        ]
    for number in SIGNALS:
        faults += [
            Fault(f"{number.name} {name}", name, partial(_signal, name, number))
            for name in SERVICES
        ]
        faults += [
            Fault(f"{number.name} with {gap}", service, partial(_trap, gap, number))
            for gap, (service, *_) in GAPS.items()
        ]
    return {fault.name: fault for fault in faults}


async def _signal(name, number, round):
    await round.mid_harvest(name)
    child = round.chance.choice(await eventually(lambda: round.fleet.replicas(name)))
    os.kill(child.pid, number)
    await _recover(round, child, number)


async def _trap(gap, number, round):
    await recover_from_trap(round, lay_trap(round, gap, number), number)


def lay_trap(round, gap, number):
    trap = round.fleet.traps / f"{gap}.{number.name}"
    trap.touch()
    return trap


async def recover_from_trap(round, trap, number):
    await eventually(lambda: not trap.exists(), round.patience)
    [sprung] = round.fleet.traps.glob(f"{trap.stem}.*")
    sprung.unlink()
    await _recover(round, round.fleet.with_pid(int(sprung.suffix[1:])), number)


async def _recover(round, child, number):
    if number == signal.SIGKILL:
        await eventually(lambda: child.exitcode == -number)
        round.reader.look()
        round.fleet.start(child.name)
    else:
        await eventually(lambda: psutil.Process(child.pid).status() == psutil.STATUS_STOPPED)
        round.reader.look()
        await asyncio.sleep(1.25 * LEASE_SECONDS)
        os.kill(child.pid, signal.SIGCONT)
        round.days_with_a_freeze[child.name].add(round.rig.sandbox.clock().date())


async def _restart_postgres(kill, round):
    await round.mid_harvest()
    home = round.rig.servers.home
    before = embedded.pid(home, "postgres")
    await asyncio.to_thread(embedded.restart, home, "postgres", kill=kill)
    assert embedded.pid(home, "postgres") not in (before, None)


async def _lose_node(number, is_leader, round):
    """A cluster has to finish the day's harvest before it gets its node back."""
    nodes, leader = round.brokers.nodes, None
    if len(nodes) > 1:
        leader = (await round.context.log.jetstream.stream_info(LOG_STREAM)).cluster.leader
    name = next(name for name in nodes if leader is None or (name == leader) == is_leader)
    await round.mid_harvest()
    nodes[name].send_signal(number)
    await eventually(lambda: nodes[name].poll() is not None)
    if len(nodes) > 1:
        await eventually(round.is_day_over, round.patience)
    await round.brokers.start(name)


async def _serve_an_error_page(round):
    page = sandbox.Fault(path="^/v1/agencies", **_ERROR_PAGE)
    round.inject(page)
    await eventually(lambda: page.fired, round.patience)


async def _upset_the_portals(mishap, round):
    """One of each portal's first few requests, which are the day's searches."""
    laid = [
        portal.faults.add(
            sandbox.Fault(path="^/(?!robots)", skip=round.chance.randint(0, 3), **mishap)
        )
        for portal in round.workloads["permits"].stand_ins.values()
    ]
    await eventually(lambda: all(fault.fired for fault in laid), round.patience)


async def _upset_the_model(mishap, round):
    fault = round.workloads["enricher"].model.fail(PROVIDER, mishap)
    await eventually(lambda: fault.fired, round.patience)


async def _fill_the_disk(round):
    [exporter] = round.fleet.replicas("exporter")
    failures = round.fleet.output("exporter").count("export failed")
    with _no_room(round.rig.settings().exports, exporter.pid):
        await eventually(
            lambda: round.fleet.output("exporter").count("export failed") > failures, round.patience
        )
        round.reader.look()


@contextmanager
def small_disk(folder):
    """Makes the folder a tmpfs, if this user may mount one."""
    folder.mkdir()
    with suppress(FileNotFoundError):
        mount = ["mount", "-t", "tmpfs", "-o", "size=48m", "tmpfs", folder]
        subprocess.run(mount, capture_output=True)
    try:
        yield
    finally:
        if folder.is_mount():
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def _no_room(folder, pid):
    """ENOSPC on our own tmpfs. Without one, EFBIG from a limit on the writer's file size."""
    if not folder.is_mount():
        limits = resource.prlimit(pid, resource.RLIMIT_FSIZE)
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (100, limits[1]))
        yield
        resource.prlimit(pid, resource.RLIMIT_FSIZE, limits)
        return
    with (folder / "ballast").open("wb", buffering=0) as ballast:
        try:
            while True:
                ballast.write(bytes(2**20))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
    yield
    (folder / "ballast").unlink()
