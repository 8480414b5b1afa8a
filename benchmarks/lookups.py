"""Every command and dashboard page that an operator waits for."""

import shutil
import socket
import time
from pathlib import Path

import httpx2

from ari_monitor.pages import LISTS
from benchmarks.measuring import cost_of, largest_cost_of, median_cost, median_of, report, stop
from benchmarks.scale import serve_until_ready
from tests.support.rig import Rig

EXAMPLES = Path(__file__).parents[1] / "examples"
PAGES = ("/", "/held-text", "/metrics", *(f"/{name.replace('_', '-')}" for name in LISTS))


async def of_the_example(rig: Rig) -> None:
    await rig.start_again()
    shutil.rmtree(rig.settings().home / "site")
    for kind in ("agents", "sales"):
        await rig.cli("import", kind, EXAMPLES / f"{kind}.csv")
    await measure(rig, "The example")


async def measure(rig: Rig, title: str) -> None:
    agent = rig.read("agents")[0]
    for args in (
        ["status"],
        ["find", agent["name"]],
        ["explain", "agent", agent["id"]],
        ["review"],
    ):
        cost = await median_cost(lambda args=args: cost_of(rig, *args))
        report(f"{title}: `ari {args[0]}`", cost.seconds, "s", under=1)
    for command, file in (("dump", "all.sqlite"), ("backup", "all.zip")):
        cost = await largest_cost_of(rig, command, path := rig.folder / file)
        report(f"`ari {command}`, in {cost.megabytes:.0f} MB", cost.seconds, "s")
        path.unlink()
    await _of_the_dashboard(rig)


async def _of_the_dashboard(rig: Rig) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    child, _ = await serve_until_ready(rig, "monitor", monitor_port=port)

    async def seconds(path: str) -> float:
        started = time.perf_counter()
        (await http.get(f"http://127.0.0.1:{port}{path}", timeout=60)).raise_for_status()
        return time.perf_counter() - started

    async with httpx2.AsyncClient(trust_env=False) as http:
        for path in PAGES:
            report(f"Dashboard `{path}`", await median_of(lambda p=path: seconds(p)), "s", under=1)
    await stop(child)
