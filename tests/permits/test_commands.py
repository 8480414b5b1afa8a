import json
from datetime import date

from ari_permits.portals import VENDORS


async def test_probe_refusal_lookup_harvest_and_dump_as_an_operator_types_them(heron):
    rig, portal = heron.rig, await heron.open(parcels=3, permits=4)
    county, catalog = portal.county, heron.catalog
    busy, empty = county.parcel(0), county.parcel(2)

    probe = await rig.cli("permits", "probe", catalog, "--parcel", empty.id, code=1)
    assert "known to have permits" in probe.err
    probe = await rig.cli("permits", "probe", catalog, "--parcel", busy.id, empty.id, "--json")
    assert probe.json["portals"][0]["permits"] == len(county.by_parcel(busy.id))
    assert probe.json["estimate"]["requests"] > 100_000
    assert json.loads((rig.folder / probe.json["saved_to"]).read_text()) == probe.json

    many = rig.folder / "many.csv"
    many.write_text("parcel,city\n" + "".join(f"{n},Sandpiper\n" for n in range(500)))
    heron.write_catalog({"spacing_seconds": 600})
    assert "--yes" in (await rig.cli("permits", "harvest", catalog, many, code=1)).err
    heron.write_catalog()

    await heron.start()
    found = (await rig.cli("permits", "parcel", catalog, county.parcel(1).id, "--json")).json
    assert {p["number"] for p in found["permits"]} == {
        p.number for p in county.by_parcel(county.parcel(1).id)
    }
    assert not await rig.query("select from calls where kind = 'parcel'")

    job = (await rig.cli("permits", "harvest", catalog, heron.parcels, "--json")).json
    assert (job["totals"]["done"], job["totals"]["permits"]) == (3, 4)
    files = (await rig.cli("permits", "dump", job["job"], "--json")).json["files"]
    assert (files["permit-lists"], files["extracted"], files["status"]) == (3, 4, 3)
    assert files["raw"] == len(list((rig.folder / job["job"] / "raw").rglob("*.txt"))) > 4
    status = rig.folder / job["job"] / "status" / f"heron-accela_{empty.id}.json"
    assert json.loads(status.read_text()).items() >= {"state": "done", "permits": 0}.items()
    status.write_text("My notes")
    assert status.name in (await rig.cli("permits", "dump", job["job"], code=1)).err
    assert status.read_text() == "My notes"


async def test_the_demo_shows_every_outcome(rig):
    shown = (await rig.cli("demo", "--permits", "--json")).json

    totals = shown["harvest"]["totals"]
    assert (totals["unrouted"], totals["unsupported"], totals["malformed"]) == (1, 1, 1)
    assert totals["done"] == totals["eligible"] - 2
    assert shown["layers"]["layers"][0]["survey"]["fields"]["number"] == "PERM_NO"
    pages = [json.loads(page.read_text()) for page in (rig.folder / shown["export"]).iterdir()]
    assert sum(bool(page["searched_on"]) for page in pages) == totals["done"]
    portals = {permit["portal"].rpartition("-")[2] for page in pages for permit in page["permits"]}
    assert portals == VENDORS.keys() - {"browser"}


async def test_a_reader_of_the_tables_can_fetch_a_parcel_and_gets_no_contact_details(heron):
    rig, county = heron.rig, (await heron.open(parcels=1, permits=1)).county
    parcel, said = county.parcel(0).id, "Reroof 12-345-678. Call {} or {}."
    written = said.format("(239) 555-0142", "pat@example.org")
    county.add(parcel, date(2024, 12, 31), description=written)

    async with rig.up("loader"):
        del rig.env["ARI_DATABASE_URL"]
        found = (await rig.cli("permits", "parcel", heron.catalog, parcel, "--json")).json

    assert said.format("[removed]", "[removed]") in [p["description"] for p in found["permits"]]
