"""The export and the site beside Hugo: from nothing, after one change, and after none.

`LOGS=sales,nation,permits` chooses what is published, and `SIZE=0.2` takes a fifth of each.
Look-ups are timed on the sales.
"""

import asyncio
import csv
import os
import shutil
import time
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from ari.catching_up import link_records
from ari.importing import store
from ari_processor.importing.readers import READERS
from ari_processor.importing.request import Request
from ari_processor.importing.staging import Staged
from benchmarks import hugo_site, lookups
from benchmarks.measuring import Cost, cost_of_child, largest_cost_of, median_cost, report
from benchmarks.permit_files import write_permits
from benchmarks.sales_files import SALES_AN_AGENCY, sales, write_csv
from benchmarks.scale import AUSTRALIA, load_nation
from tests.support.rig import Rig, own_rig

MILLION = 1_000_000
SIZE = float(os.environ.get("SIZE", "1"))


async def imported(rig: Rig, kind: str, path, **options) -> None:
    await rig.start_again()
    staged = Staged(READERS[kind], Request(kind=kind, **options))
    staged.read([path])
    async with rig.session() as context:
        await store(context, staged)


async def load_sales(rig: Rig, share: float) -> None:
    rows = int(MILLION * share)
    await imported(
        rig, "sales", write_csv(rig.folder / "sales", sales(rows, rows // SALES_AN_AGENCY))
    )


async def load_harvest(rig: Rig, share: float) -> None:
    await load_nation(rig, int(AUSTRALIA * share))
    async with rig.session() as context:
        await link_records(context)


async def load_permits(rig: Rig, share: float) -> None:
    write_permits(path := rig.folder / "permits.csv", int(MILLION * share))
    await imported(rig, "permits", path, county="heron")


def orders(rig: Rig):
    """Each run is about someone else."""
    agents = (entry["id"] for entry in rig.read("agents")[::1000])
    yield "`ari correct`", lambda: ("correct", "agent", next(agents), "job_position=Director")
    yield "`ari erase`", lambda: ("erase", "agent", next(agents), "--yes")


def new_statuses(rig: Rig):
    with (rig.folder / "permits.csv").open(newline="") as file:
        rows = csv.reader(file)
        headings, some = next(rows), [next(rows) for _ in range(100)]

    def one_import():
        number, type, _, *rest = some.pop()
        with (path := rig.folder / "one.csv").open("w", newline="") as file:
            csv.writer(file).writerows([headings, [number, type, "Revoked", *rest]])
        return "permits", "import", path, "--county", "Heron"

    yield "An import of one permit", one_import


class Log(NamedTuple):
    title: str
    load: Callable[[Rig, float], Awaitable[None]]
    changes: Callable


LOGS = {
    "sales": Log("A million sales", load_sales, orders),
    "nation": Log("The national log", load_harvest, orders),
    "permits": Log("A million permits", load_permits, new_statuses),
}


async def from_nothing(rig: Rig, log: Log, share: float) -> tuple[Cost, Cost]:
    """The JSON, and then the HTML. Neither waits for the disk to take what came before."""
    await log.load(rig, share)
    shutil.rmtree(rig.settings().home / "site", ignore_errors=True)
    os.sync()
    return await largest_cost_of(rig, "export"), await largest_cost_of(rig, "site")


async def with_hugo(rig: Rig) -> float:
    (work := rig.folder / f"hugo-{time.time_ns()}").mkdir()
    command = hugo_site.command(rig.current, work)
    child = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.DEVNULL)
    seconds = (await cost_of_child(child)).seconds
    shutil.rmtree(work)
    os.sync()
    return seconds


async def measure(rig: Rig, log: Log) -> None:
    tenth = sum(cost.seconds for cost in await from_nothing(rig, log, SIZE / 10))
    json, html = await from_nothing(rig, log, SIZE)
    both = Cost(json.seconds + html.seconds, max(json.megabytes, html.megabytes))
    costs = [("JSON and HTML from nothing", both, 1), ("The HTML alone", html, 0.5)]
    costs.append(
        ("`ari site` again", await median_cost(lambda: largest_cost_of(rig, "site")), 0.05)
    )
    for name, command in log.changes(rig):
        cost = await median_cost(lambda command=command: largest_cost_of(rig, *command()))
        costs.append((name, cost, 0.1))
    for name, cost, _ in costs:
        report(f"{log.title}: {name}", cost.seconds, "s")
    report("Ten times the data", both.seconds / tenth, "times", under=12)
    report("The largest process", max(cost.megabytes for _, cost, _ in costs), "MB", under=1000)
    report("Hugo", hugo := await with_hugo(rig), "s")
    for name, cost, share in costs:
        report(name, cost.seconds / hugo, "of Hugo's time", under=share)


async def main() -> None:
    for name in os.environ.get("LOGS", ",".join(LOGS)).split(","):
        async with own_rig() as rig:
            rig.set(export_base_url="https://agents.example")
            await measure(rig, LOGS[name])
            if name == "sales":
                await lookups.measure(rig, "The million")
                await lookups.of_the_example(rig)
