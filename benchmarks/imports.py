"""A million sales from a CSV file to the tables, beside dlt's merge of the same file."""

import asyncio
import csv
import random
import sys
import time
from datetime import date, timedelta
from pathlib import Path

from benchmarks.measuring import Cost, cost_of_child, median_cost, report
from benchmarks.nation import Nation
from tests.support.rig import Rig, own_rig

SALES = 1_000_000
SALES_AN_AGENCY, AGENTS_AN_AGENCY = 200, 8
HEADINGS = "Address,Suburb,State,Postcode,Date,Price,Type,Bedrooms,Result,Agency,Agent"


def write_sales(path: Path, count: int) -> None:
    """Invented, and in no order. Each agency sells in three suburbs."""
    chance, suburbs = random.Random(1), Nation(count // SALES_AN_AGENCY).suburbs
    today = date.today()  # noqa: DTZ011
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(HEADINGS.split(","))
        for number in range(count):
            office = chance.randrange(len(suburbs))
            suburb = suburbs[office - chance.randrange(3)]
            surname = suburbs[office - chance.randrange(AGENTS_AN_AGENCY)].name.split()[0]
            rows.writerow(
                [
                    *(f"{number} Example Street", suburb.name, suburb.state, suburb.postcode),
                    f"{today - timedelta(days=chance.randrange(700)):%d/%m/%Y}",
                    f"${chance.randrange(400, 4000) * 1000:,}",
                    *(chance.choice(["House", "Unit"]), chance.randint(1, 5), "Sold"),
                    *(f"Realty {suburbs[office].name}", f"Alex {surname}"),
                ]
            )


async def with_ari(rig: Rig, path: Path) -> Cost:
    """The report is printed once the tables are level, so the export after it is not timed."""
    await rig.start_again()
    started, child = time.perf_counter(), await rig.spawn("import", "sales", path, "--json")
    whole = asyncio.ensure_future(cost_of_child(child))
    while not (rig.output_of(child).out or whole.done()):
        await asyncio.sleep(0.05)
    seconds = time.perf_counter() - started
    megabytes = (await whole).megabytes
    [stored] = await rig.query("select count(*) from listings")
    assert stored["count"] == rig.output_of(child).json["rows"]
    return Cost(seconds, megabytes)


async def with_dlt(rig: Rig, path: Path) -> Cost:
    arguments = path, rig.servers.database_url, rig.folder / "dlt"
    command = sys.executable, "-m", "benchmarks.dlt_merge", *arguments
    return await cost_of_child(await asyncio.create_subprocess_exec(*command))


async def main() -> None:
    async with own_rig() as rig:
        path = rig.folder / "sales.csv"
        write_sales(path, SALES // 10)
        tenth = await median_cost(lambda: with_ari(rig, path))
        write_sales(path, SALES)
        ours = await median_cost(lambda: with_ari(rig, path))
        theirs = await median_cost(lambda: with_dlt(rig, path))
    report("A million sales, imported and projected", ours.seconds, "s")
    report("dlt's merge of the same file", theirs.seconds, "s")
    report("The import against dlt", ours.seconds / theirs.seconds, "times", under=1)
    report("Import: memory", ours.megabytes, "MB", under=300)
    report("Import: ten times the rows", ours.seconds / tenth.seconds, "times", under=12)
