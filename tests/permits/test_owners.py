"""An owner is planted wherever a vendor or a file can carry one, and is found nowhere public."""

import csv
import re
from datetime import date

import pytest

from ari_exporter.site.building import build
from ari_exporter.site.rendering import Site
from ari_permits.portals import VENDORS
from ari_permits.vendors.browser.chromium import find_browser
from tests.export.helpers import files_under
from tests.permits.heron import YEAR
from tests.permits.portals.test_contract import SITES

NAME, PHONE, EMAIL = "ZELPHA QUORNDALE", "(239) 555-0163", "hearthside@example.org"
NOTE = f"Reroof for {NAME.title()}, call {PHONE} or write to {EMAIL}"
SEARCHED_BY_DATE = ("accela", "arcgis", "energov", "socrata")
PLANTED = {"name": "zelpha|quorndale", "phone": r"555\W{0,3}0163", "email": "hearthside"}
STORED = "select portal, string_agg(concat(listed, detail), ' ') as text from permits group by 1"


def planted_in(text):
    return {part for part, pattern in PLANTED.items() if re.search(pattern, text, re.IGNORECASE)}


async def assert_stored_and_not_public(rig):
    stored = {row["portal"]: planted_in(row["text"]) for row in await rig.query(STORED)}
    assert stored == dict.fromkeys(stored, PLANTED.keys())
    await assert_not_public(rig)


async def assert_not_public(rig):
    site, blds = rig.folder / "site", rig.folder / "blds.csv"
    build(Site(rig.current, None), site)
    await rig.cli("permits", "dump", "--format", "blds", "--out", blds)
    public = rig.files() | files_under(site) | {blds.name: blds.read_bytes()}
    texts = {path: data.decode(errors="replace") for path, data in public.items()}

    assert [path for path, text in texts.items() if planted_in(path + text)] == []
    for suffix in (".json", ".html", ".csv"):
        assert any("Reroof for [removed]" in t for p, t in texts.items() if p.endswith(suffix))


async def test_no_vendor_publishes_an_owner(heron):
    if not find_browser():
        pytest.skip("Chromium is not on the PATH")
    facts = {"owner": NAME, "owner_phone": PHONE, "owner_email": EMAIL, "description": NOTE}
    for n, vendor in enumerate(VENDORS, 1):
        portal = await heron.open(SITES[vendor][0], parcels=1, permits=0, code=f"{n}0", city=vendor)
        county = portal.county
        county.add(county.parcel(0).id, date(2024, 3, 1), **facts)
        county.add(county.parcel(0).id, date(2024, 4, 1), **facts, contractor=NAME, license="")
    await heron.harvest()
    for county in (x.county for x in heron.portals if x.county.city in SEARCHED_BY_DATE):
        county.add(county.parcel(0).id, date(2024, 5, 1), **facts)
    await heron.backfill(*YEAR.values(), details=False)

    assert await heron.statuses() == heron.true_statuses
    await assert_stored_and_not_public(heron.rig)


async def test_no_column_of_a_file_publishes_an_owner(rig):
    surname_first = ", ".join(reversed(NAME.split()))
    personal = {
        "Owner Name": surname_first,
        "Owner Phone": PHONE,
        "Owner Email": EMAIL,
        "Applicant": NAME,
        "contact_1_type": "OWNER AS GENERAL CONTRACTOR",
        "contact_1_name": NAME,
        "ContractorFullName": NAME,
        "ContractorPhone": PHONE,
        "ContractorEmail": EMAIL,
        "Contractor Name": NAME,
        "Link": f"https://permits.example.org/find?owner={NAME.replace(' ', '+')}",
    }
    free = ["Description", "Permit Type", "Status", "ContractorLicNum", "ContractorTrade"]
    free += ["Subdivision", "Proposed Use", "Project Name", "Notes", "X7", "Valuation", NAME]
    places = [
        {"Parcel": "77015", "Address": f"5 Main St ({NAME})"},
        {"Parcel": "", "Address": f"6 Main St {PHONE}", "Contractor Name": "Gull Roofing LLC"},
        {"Parcel": NAME, "Address": NOTE, "Contractor Name": f"Gull Roofing LLC {EMAIL}"},
    ]
    rows = [
        {"Permit Number": f"B-{n}"} | personal | dict.fromkeys(free, NOTE) | place
        for n, place in enumerate(places, 1)
    ]
    with (table := rig.folder / "permits.csv").open("w", newline="") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])

    await rig.cli("permits", "import", table, "--county", "Heron")

    assert rig.read("counties")[0]["permit_count"] == len(rows)
    await assert_stored_and_not_public(rig)


async def test_an_owner_stays_out_once_a_later_file_lacks_the_column(rig):
    # Only the record can say that a street address or a licensed builder has an owner's name.
    columns = "Permit Number,Description,Address,Contractor Name,ContractorLicNum"
    row = f"B-1,{NOTE.split(',')[0]},5 Main St {NAME},{NAME},CGC1500001"
    table = rig.folder / "permits.csv"
    for heading, value in ("Owner Name", NAME), ("Status", "Issued"), ("Status", "Finaled"):
        table.write_text(f"{columns},{heading}\n{row},{value}\n")
        await rig.cli("permits", "import", table, "--county", "Heron")

    assert rig.read("counties")[0]["newest_permits"][0]["status"] == "Finaled"
    await assert_not_public(rig)
