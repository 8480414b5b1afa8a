"""The size of Australia: rebuild, restart, status and memory."""

import asyncio
import socket
import time

import httpx2

from ari.services import SERVICES
from ari_processor.backups import rewriting
from ari_processor.backups.archive import writing
from benchmarks.measuring import (
    Cost,
    cost_of,
    median_cost,
    median_of,
    megabytes_of,
    report,
    stop,
)
from benchmarks.nation import Nation
from tests.support.rig import Rig, own_rig
from tests.support.waiting import eventually

AUSTRALIA = 15_000


async def load_nation(rig: Rig, suburbs: int) -> None:
    await rig.start_again()
    settings = rig.settings()
    settings.home.mkdir(exist_ok=True)
    with writing(rewriting.staged_path(settings)) as archive:
        for envelope in Nation(suburbs).envelopes():
            archive.add(envelope)
    async with rig.session() as context:
        await rewriting.install_staged(context.log, settings, lambda *_: None)


async def rebuild(rig: Rig, suburbs: int) -> Cost:
    await load_nation(rig, suburbs)
    return await median_cost(lambda: cost_of(rig, "rebuild"))


async def serve_until_ready(
    rig: Rig, name: str, **settings
) -> tuple[asyncio.subprocess.Process, float]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    started, child = (
        time.perf_counter(),
        await rig.spawn("serve", name, health_port=port, **settings),
    )

    async def ready() -> bool:
        try:
            return (await http.get(f"http://127.0.0.1:{port}/readyz")).is_success
        except httpx2.ConnectError:
            return False

    async with httpx2.AsyncClient(trust_env=False) as http:
        await eventually(ready, seconds=300)
    return child, time.perf_counter() - started


async def quota_restart(rig: Rig) -> float:
    child, seconds = await serve_until_ready(rig, "quota")
    await stop(child)
    return seconds


async def memory_of(rig: Rig, name: str) -> float:
    """The most that it takes in its first five seconds at work."""
    child, _ = await serve_until_ready(rig, name)
    peak = 0.0
    for _ in range(50):
        peak = max(peak, megabytes_of(child.pid))
        await asyncio.sleep(0.1)
    await stop(child)
    return peak


async def main() -> None:
    async with own_rig() as rig:
        await rig.start_sandbox([])
        rig.set(depth="sales")
        tenth, whole = await rebuild(rig, AUSTRALIA // 10), await rebuild(rig, AUSTRALIA)
        report("Rebuild of Australia", whole.seconds, "s", under=90)
        report("Rebuild: memory", whole.megabytes, "MB", under=300)
        report("Rebuild: ten times the data", whole.seconds / tenth.seconds, "times", under=12)
        await rig.cli("export")
        report("quota ready, with no snapshot", await quota_restart(rig), "s")
        report(
            "quota ready after a restart", await median_of(lambda: quota_restart(rig)), "s", under=3
        )
        for args, limit in ((["status"], 1), (["--help"], 0.3)):
            cost = await median_cost(lambda args=args: cost_of(rig, *args))
            report(f"`ari {args[0]}`", cost.seconds, "s", under=limit)
        for name in SERVICES:
            report(f"{name} at rest: memory", await memory_of(rig, name), "MB", under=300)
