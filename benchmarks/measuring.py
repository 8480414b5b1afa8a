"""What the benchmarks share: servers of their own, timed child processes, and a results table."""

import asyncio
import os
import statistics
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import psutil

from tests.support.rig import Rig

REPEATS = int(os.environ.get("REPEATS", "3"))


class Cost(NamedTuple):
    seconds: float
    megabytes: float


async def median_of(measure: Callable[[], Awaitable[float]]) -> float:
    return statistics.median([await measure() for _ in range(REPEATS)])


async def median_cost(measure: Callable[[], Awaitable[Cost]]) -> Cost:
    return median_of_costs([await measure() for _ in range(REPEATS)])


def median_of_costs(costs: Sequence[Cost]) -> Cost:
    return Cost(statistics.median(c.seconds for c in costs), max(c.megabytes for c in costs))


async def cost_of(rig: Rig, *args: object, **settings: object) -> Cost:
    """Of one `ari` command, from its start to its exit."""
    return await cost_of_child(await rig.spawn(*args, **settings))


async def cost_of_child(child: asyncio.subprocess.Process) -> Cost:
    started, peak = time.perf_counter(), 0.0
    while child.returncode is None:
        peak = max(peak, megabytes_of(child.pid))
        with suppress(TimeoutError):
            await asyncio.wait_for(child.wait(), 0.1)
    assert child.returncode == 0
    return Cost(time.perf_counter() - started, peak)


async def largest_cost_of(rig: Rig, *args: object) -> Cost:
    """Likewise, but memory is of the largest process, be it a worker or a server's."""
    servers, started = processes_in(rig.servers.home), time.perf_counter()
    child, peak, processes = await rig.spawn(*args), 0.0, []
    for look in count():
        # Seldom, since to list children takes time from what is measured.
        if look % 10 == 0:
            with suppress(psutil.Error):
                parents = [psutil.Process(child.pid), *servers]
                processes = [each for one in parents for each in (one, *one.children())]
        peak = max(peak, largest_of(processes))
        with suppress(TimeoutError):
            await asyncio.wait_for(child.wait(), 0.05)
            break
    assert child.returncode == 0, rig.output_of(child).err
    return Cost(time.perf_counter() - started, peak)


def processes_in(home: Path) -> list[psutil.Process]:
    """The rig's own servers."""
    postgres = int((home / "postgres/data/postmaster.pid").read_text().split()[0])
    nats = (p for p in psutil.process_iter(["cwd"]) if p.info["cwd"] == str(home / "nats"))
    return [psutil.Process(postgres), *nats]


def largest_of(processes: Sequence[psutil.Process]) -> float:
    sizes = [0]
    for process in processes:
        with suppress(psutil.Error):
            sizes.append(process.memory_info().rss)
    return max(sizes) / 1e6


async def stop(*children: asyncio.subprocess.Process) -> None:
    for child in children:
        child.terminate()
    await asyncio.gather(*(child.wait() for child in children))


def megabytes_of(pid: int) -> float:
    """Of a process and its children."""
    try:
        parent = psutil.Process(pid)
        return sum(p.memory_info().rss for p in [parent, *parent.children(recursive=True)]) / 1e6
    except psutil.Error:
        return 0


def report(measure: str, value: float, unit: str, *, under: float = 0, least: float = 0) -> None:
    """One row of a Markdown table."""
    target = f"under {under:.4g}" if under else f"at least {least:g}" if least else ""
    missed = value >= under if under else value < least
    shown = f"{value:,.0f}" if value >= 100 else f"{value:.4g}" if unit == "%" else f"{value:.3g}"
    print(f"| {measure} | {shown} {unit} | {target}{', **missed**' * missed} |", flush=True)
