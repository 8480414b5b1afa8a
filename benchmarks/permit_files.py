"""A million permits from a CSV file to the export."""

import csv
import random
from datetime import date, timedelta
from pathlib import Path

from benchmarks.measuring import cost_of, report
from tests.support.rig import own_rig

PERMITS = 1_000_000
HEADINGS = (
    "Permit Number,Permit Type,Status,Issue Date,Site Address,City,Parcel Number,"
    "Work Description,Job Value,Owner Name,Contractor Name,ContractorLicNum"
)
STREETS = ("Oak Ave", "N Palm Dr", "SW 5th St", "Harbor View Blvd", "Egret Ln")
WORK = ("Reroof with shingles", "Replace AC unit", "New pool and screen", "Install solar panels")


def write_permits(path: Path, count: int) -> None:
    """Invented, and in no order. A parcel has about five permits, and a contractor 200."""
    chance = random.Random(1)
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(HEADINGS.split(","))
        for number in range(1, count + 1):
            parcel, firm = chance.randrange(count // 5), chance.randrange(count // 200)
            house, street = divmod(parcel, len(STREETS))
            issued = date(2015, 1, 1) + timedelta(chance.randrange(3650))
            rows.writerow(
                [
                    *(f"B-{number}", "Building", chance.choice(["Issued", "Finaled"])),
                    *(f"{issued:%m/%d/%Y}", f"{house + 1} {STREETS[street]}", "Heron"),
                    *(10**11 + parcel, chance.choice(WORK), f"${chance.randrange(500, 90_000):,}"),
                    *("Alex Example", f"Builders {firm} LLC", f"CBC{firm:07}"),
                ]
            )


async def main() -> None:
    async with own_rig() as rig:
        write_permits(path := rig.folder / "permits.csv", PERMITS)
        cost = await cost_of(rig, "permits", "import", path, "--county", "Heron")
        [stored] = await rig.query("select count(*) from permits")
        assert stored["count"] == PERMITS
    report("A million permits, imported and exported", cost.seconds, "s")
    report("Memory of that import", cost.megabytes, "MB", under=300)
