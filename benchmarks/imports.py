"""Files of each kind, from the command's start to the tables, beside dlt's merge of the sales."""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable, Sequence
from itertools import count
from pathlib import Path

import psutil

from benchmarks.feed_files import OFFICES, write_feed
from benchmarks.measuring import (
    REPEATS,
    Cost,
    cost_of_child,
    largest_of,
    median_cost,
    median_of_costs,
    processes_in,
    report,
)
from benchmarks.permit_files import write_permits
from benchmarks.sales_files import SALES_AN_AGENCY, sales, write_csv, write_workbook
from tests.support.rig import Rig, own_rig

SALES = PERMITS = 1_000_000
WEEK, LISTINGS, WORKBOOK_ROWS = 10_000, 100_000, 200_000


async def to_the_tables(rig: Rig, *args: object) -> Cost:
    """The command is ended there, before it links and exports. Memory is of any one process."""
    before = len(await rig.query("select from imports"))
    servers = processes_in(rig.servers.home)
    async with rig.session() as context:
        started, child = time.perf_counter(), await rig.spawn(*args)
        peak, looks, processes = 0.0, count(), []
        while len(await imports_in(context)) == before:
            assert child.returncode is None, rig.output_of(child).err
            # Seldom, since to list children takes time from what is measured.
            if next(looks) % 20 == 0:
                parents = [psutil.Process(child.pid), *servers]
                processes = [each for one in parents for each in (one, *one.children())]
            peak = max(peak, largest_of(processes))
            await context.database.next_commit()
        seconds = time.perf_counter() - started
    child.kill()
    await child.wait()
    return Cost(seconds, peak)


async def imports_in(context) -> Sequence[object]:
    async with context.database.connection() as connection:
        return await connection.fetch("select from imports")


async def from_nothing(rig: Rig, table: str, rows: int, *args: object) -> Cost:
    await rig.start_again()
    await rig.cli("sources")
    cost = await to_the_tables(rig, *args)
    [stored] = await rig.query(f"select count(*) from {table}")
    # By chance, a few invented sales have one address and one day.
    assert 0.999 * rows < stored["count"] <= rows
    return cost


async def with_dlt(rig: Rig, path: Path) -> Cost:
    arguments = path, rig.servers.database_url, rig.folder / "dlt"
    command = sys.executable, "-m", "benchmarks.dlt_merge", *arguments
    child = await asyncio.create_subprocess_exec(*command, stderr=asyncio.subprocess.DEVNULL)
    return await cost_of_child(child)


def of_sales(rig: Rig, rows: int, write=write_csv) -> Callable[[], Awaitable[Cost]]:
    path = write(rig.folder / f"sales-{rows}", sales(rows, rows // SALES_AN_AGENCY))
    return lambda: from_nothing(rig, "listings", rows, "import", "sales", path)


async def main() -> None:
    async with own_rig() as rig:
        tenth = await median_cost(of_sales(rig, SALES // 10))
        million, path = of_sales(rig, SALES), rig.folder / f"sales-{SALES}.csv"
        week = write_csv(rig.folder / "week", sales(WEEK, SALES // SALES_AN_AGENCY, range(7)))
        runs = [
            (
                await with_dlt(rig, path),
                await million(),
                await to_the_tables(rig, "import", "sales", week),
            )
            for _ in range(REPEATS)
        ]
        theirs, ours, weekly = map(median_of_costs, zip(*runs, strict=True))
        report("A million sales", ours.seconds, "s")
        report("dlt's merge of the same file", theirs.seconds, "s")
        report("ARI against dlt", ours.seconds / theirs.seconds, "times", under=1.5)
        report("Ten times the rows", ours.seconds / tenth.seconds, "times", under=12)
        report("Memory of the largest process", ours.megabytes, "MB", under=1000)
        report("Then a week's 10,000", weekly.seconds, "s", under=ours.seconds / 10)
        for name, rows, measure in other_kinds(rig):
            cost = await median_cost(measure)
            report(name, cost.seconds, "s", under=3 * ours.seconds / SALES * rows)
            report(f"{name}: memory", cost.megabytes, "MB", under=1000)


def other_kinds(rig: Rig):
    yield "A workbook of 200,000 sales", WORKBOOK_ROWS, of_sales(rig, WORKBOOK_ROWS, write_workbook)
    (folder := rig.folder / "feed").mkdir()
    write_feed(folder, LISTINGS)
    names = [flag for pair in OFFICES.items() for flag in ("--agency", "=".join(pair))]
    feed = "listings", LISTINGS, "import", "listings", folder, *names
    yield "A feed of 100,000 listings", LISTINGS, lambda: from_nothing(rig, *feed)
    write_permits(path := rig.folder / "permits.csv", PERMITS)
    permits = "permits", PERMITS, "permits", "import", path, "--county", "Heron"
    yield "A million permits", PERMITS, lambda: from_nothing(rig, *permits)
