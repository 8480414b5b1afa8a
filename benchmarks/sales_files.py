"""Invented sales, as a CSV file or a workbook."""

import csv
import random
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from openpyxl import Workbook

from benchmarks.nation import Nation

SALES_AN_AGENCY, AGENTS_AN_AGENCY, STREETS_A_SUBURB = 200, 8, 60
HEADINGS = "Address,Suburb,State,Postcode,Date,Price,Type,Bedrooms,Result,Agency,Agent"
STREET_TYPES = ("Street", "St", "Road", "Rd", "Avenue", "Ave", "Crescent", "Pde", "Court", "Drive")
UNITS = ("{unit}/{house}", "{unit}/{house}", "Unit {unit}, {house}", "{unit}/{house}-{end}")


def sales(count: int, agencies: int, days: range = range(7, 700)) -> Iterator[list[object]]:
    """In no order, and that many `days` ago. Each agency sells in three suburbs."""
    chance, suburbs = random.Random(days.start), Nation(agencies).suburbs
    today = date.today()  # noqa: DTZ011
    for _ in range(count):
        office = chance.randrange(agencies)
        suburb = suburbs[place := office - chance.randrange(3)]
        surname = suburbs[office - chance.randrange(AGENTS_AN_AGENCY)].name.split()[0]
        street = (place * 37 + chance.randrange(STREETS_A_SUBURB) * 83) % agencies
        name = suburbs[street].name.split()[1]
        house, is_unit = chance.randint(1, 300), chance.random() < 0.35
        door = chance.choice(UNITS) if is_unit else "{house}" + "A" * (chance.random() < 0.05)
        door = door.format(unit=chance.randint(1, 40), house=house, end=house + 2)
        yield [
            f"{door} {name} {STREET_TYPES[(street + place) % len(STREET_TYPES)]}",
            *(suburb.name, suburb.state, suburb.postcode),
            f"{today - timedelta(days=chance.choice(days)):%d/%m/%Y}",
            f"${chance.randrange(800, 8000) * 500:,}",
            *("Unit" if is_unit else "House", chance.randint(1, 5), "Sold"),
            *(f"Realty {suburbs[office].name}", f"Alex {surname}"),
        ]


def write_csv(stem: Path, rows: Iterator[list[object]]) -> Path:
    with (path := stem.with_suffix(".csv")).open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(HEADINGS.split(","))
        writer.writerows(rows)
    return path


def write_workbook(stem: Path, rows: Iterator[list[object]]) -> Path:
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in (HEADINGS.split(","), *rows):
        sheet.append(row)
    book.save(path := stem.with_suffix(".xlsx"))
    return path
