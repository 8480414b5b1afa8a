"""An invented county's permits, as a CSV file."""

import csv
import random
from datetime import date, timedelta
from itertools import product
from pathlib import Path

HEADINGS = (
    "Permit Number,Permit Type,Status,Issue Date,Site Address,City,Zip,Parcel Number,"
    "Work Description,Job Value,Owner Name,Contractor Name,ContractorLicNum"
)
STREETS = 3000
TOWNS = ("Heron", "Egret Point", "Sandpiper", "Tern Harbor", "Port Ibis", "Curlew")
STATUSES = ("Issued", "Finaled", "Finaled", "Closed - Complete", "Expired", "In Review", "Void")
WORK = (
    ("Roofing", "Tear off and reroof {} sq with shingles"),
    ("Mechanical", "Replace AC unit and air handler, model {}, no ductwork"),
    ("Pool/Spa", "New {} sq ft pool and screen enclosure"),
    ("Electrical", "Install roof mounted solar panels, {} watts"),
    ("Plumbing", "Change out water heater, serial {}"),
    ("Building", "Remodel kitchen and bath, {} sq ft. Electrical by others"),
    ("Building", "New single family residence of {} sq ft with garage"),
    ("Fence", "Put up {} ft of vinyl fence with two gates"),
)
REMARKS = ("", "", " per plan {}", ". See approval {}", " at rear of lot {}")

_STARTS = "Ash Bel Cor Dun El Fair Glen Har Kings Lin Mar Nor Oak Pem Red Stan Thorn Wil"
_ENDS = "bury by croft dale field ford gate ham hurst land ley mont ridge ton well wood"
_NAMES = [start + end for start, end in product(_STARTS.split(), _ENDS.split())]
_GIVEN = ("Ada", "Alex", "Bram", "Cora", "Dev", "Eli", "Fay", "Gus", "Hana", "Ida", "Jo", "Kit")
_KINDS = ("St", "Ave", "Dr", "Rd", "Ln", "Ct", "Blvd", "Way", "Circle", "Terrace")
_TRADES = ("Roofing Inc", "Builders LLC", "Electric Co", "Plumbing", "Pools", "Air Conditioning")


def write_permits(path: Path, count: int) -> None:
    """In no order. A parcel has about five permits, a contractor 200, and a street 70 parcels."""
    chance = random.Random(1)
    streets = [_street(chance) for _ in range(min(STREETS, count // 350 + 1))]
    parcels = [_parcel(chance, streets, n) for n in range(count // 5 + 1)]
    firms = [
        (f"{chance.choice(_NAMES)} {chance.choice(_TRADES)}", f"CBC{n + 1_250_000}")
        for n in range(count // 200 + 1)
    ]
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(HEADINGS.split(","))
        for number in range(1, count + 1):
            *place, owner = chance.choice(parcels)
            issued = date(2015, 1, 1) + timedelta(chance.randrange(3650))
            type, work = chance.choice(WORK)
            figures = chance.randrange(10, 5000), chance.randrange(1, 100_000)
            rows.writerow(
                [
                    *(f"B-{number}", type, chance.choice(STATUSES), f"{issued:%m/%d/%Y}", *place),
                    (work + chance.choice(REMARKS)).format(*figures),
                    *(f"${chance.randrange(500, 90_000):,}", owner, *chance.choice(firms)),
                ]
            )


def _street(chance: random.Random) -> tuple[str, str, int]:
    name = chance.choice(_NAMES) if chance.random() < 0.85 else f"{chance.randrange(4, 20)}th"
    side, town = chance.choice(["", "", "", "N ", "SW "]), chance.randrange(len(TOWNS))
    return f"{side}{name} {chance.choice(_KINDS)}", TOWNS[town], 33901 + town


def _parcel(chance: random.Random, streets: list[tuple[str, str, int]], n: int) -> list[object]:
    street, town, zip = chance.choice(streets)
    unit = f" Unit {chance.randrange(1, 400)}" if chance.random() < 0.08 else ""
    owner = f"{chance.choice(_GIVEN)} {chance.choice('ABCDEFGHJKLM')} {chance.choice(_NAMES)}"
    return [f"{chance.randrange(1, 5000)} {street}{unit}", town, zip, 10**11 + n, owner]
