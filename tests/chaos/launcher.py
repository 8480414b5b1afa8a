"""Runs `ari serve NAME` in a child, with traps laid in the gaps and the round's clock.

The product has no test hooks, so the child is patched from outside before it starts.
"""

import functools
import inspect
import multiprocessing
import os
import pkgutil
import signal
import sys
import threading
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from ari.main import main


class Gap(NamedTuple):
    """The moment just after `function` of `service` returns."""

    service: str
    function: str


GAPS = {
    "token issued but not read back": Gap("quota", "ari_quota.service:Quota._append"),
    "token claimed but no call": Gap("processor", "ari_common.runtime.worker:Job.claim"),
    "call made but nothing stored": Gap("processor", "ari_common.runtime.worker:Worker._handle"),
    "facts stored but not settled": Gap(
        "processor", "ari_common.runtime.worker:Worker._under_lease"
    ),
    "command answered but not erased": Gap(
        "processor", "ari_common.runtime.command_consumer:CommandConsumer._answer_once"
    ),
    "checkpoint moved but no rows": Gap("loader", "ari_loader.batches:_advance"),
    "rows committed but not acknowledged": Gap("loader", "ari_loader.batches:commit"),
    "files half written": Gap("exporter", "ari_exporter.writer:_Writer.add_pages"),
    "files written but not swapped": Gap("exporter", "ari_exporter.writer:_Writer.complete"),
}


def serve(name, env, output, traps, days, sabotage):
    sys.stdout = sys.stderr = os.fdopen(os.dup(output.fileno()), "w", buffering=1)
    os.environ.clear()
    os.environ.update(env)
    os.chdir(traps.parent)
    threading.Thread(target=_end_with_the_round, daemon=True).start()
    _follow_the_clock(days)
    # So that a round need not wait half a minute after each full disk.
    wrap("ari_exporter.service:_AFTER_FAILURE", lambda _: 1)
    if sabotage:
        sabotage()
    for gap, (service, function) in GAPS.items():
        if service == name:
            wrap(function, functools.partial(_with_trap, traps / gap))
    sys.argv = ["ari", "serve", name]
    main()


def wrap(target, change):
    module, _, path = target.partition(":")
    parents, _, name = path.rpartition(".")
    owner = pkgutil.resolve_name(f"{module}:{parents}")
    setattr(owner, name, change(getattr(owner, name)))


def _with_trap(trap, function):
    def plain(*args, **kwargs):
        result = function(*args, **kwargs)
        _spring(trap)
        return result

    async def awaited(*args, **kwargs):
        result = await function(*args, **kwargs)
        _spring(trap)
        return result

    return awaited if inspect.iscoroutinefunction(function) else plain


def _spring(trap: Path):
    """A trap is a file. Whichever replica renames it to its own pid takes the signal."""
    for number in (signal.SIGKILL, signal.SIGSTOP):
        with suppress(FileNotFoundError):
            trap.with_suffix(f".{number.name}").rename(trap.with_suffix(f".{os.getpid()}"))
            os.kill(os.getpid(), number)


def _end_with_the_round():
    multiprocessing.parent_process().join()
    os._exit(1)


def _follow_the_clock(days):
    class Shifted:
        @staticmethod
        def now(zone):
            return datetime.now(zone) + timedelta(days=days.value)

    wrap("ari_common.clock:datetime", lambda _: Shifted)
