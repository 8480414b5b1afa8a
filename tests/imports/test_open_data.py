import json

from ari_common.model.places import Census, Suburb
from ari_common.model.sources import Credit
from ari_processor.importing.readers import READERS
from ari_sources.files.reading import FileReader, Reading, SuburbCensus
from tests.imports.samples import AGENTS, names, page_of, pages


def sources_of(page):
    return [credit["source"] for credit in page["attributions"]]


async def test_a_map_fills_gaps_in_own_data_and_leaves_no_trace_when_removed(rig, load):
    tags = {"office": "estate_agent", "name": "Wattle Realty Pty Ltd", "phone": "+61 2 5550 1234"}
    place = {"addr:suburb": "Bondi", "addr:state": "NSW", "addr:postcode": "2026", "@id": "node/1"}
    point = {"type": "Point", "coordinates": [151.27, -33.89]}
    feature = {"type": "Feature", "id": "node/1", "geometry": point, "properties": tags | place}
    await load("agents", AGENTS)
    own = pages(rig)

    report = await load("places", [json.dumps(feature)])

    page = page_of(rig, "agencies", "Wattle Realty")
    assert (report.source, len(rig.ids("agencies"))) == ("osm", 2)
    assert (page["phone"], sources_of(page)) == ("(02) 5550 1234", ["osm", "own"])
    assert sources_of(page_of(rig, "agents", "Mara Lindqvist")) == ["own"]
    await rig.cli("sources", "remove", "osm", "--yes")
    assert pages(rig) == own


def overture(id, name, **properties):
    address = {"locality": "Bondi", "region": "AU-NSW", "postcode": "2026", "country": "AU"}
    usual = {"taxonomy": {"primary": "real_estate_agent"}, "addresses": [address]}
    properties |= usual | {"names": {"primary": name}}
    return json.dumps({"type": "Feature", "id": id, "properties": properties})


async def test_a_stored_place_goes_when_a_file_doubts_or_closes_it_and_can_return(rig, load):
    known = [overture(name, f"{name} Realty") for name in ("Banksia", "Hakea", "Wattle")]
    await load("places", known)
    before, later = pages(rig), rig.folder / "later.geojson"
    later.write_text(
        overture("Banksia", "Banksia Realty", confidence=0.21)
        + overture("Hakea", "Hakea Realty", operating_status="permanently_closed")
    )

    report = await load("places", later)

    assert names(rig, "agencies") == ["Wattle Realty"]
    assert report.left_out == {"a confidence under 0.5": 1, "closed": 1}
    assert "Banksia Realty is left out, with a confidence of 0.21" in report.notes.first[0]
    assert [r.records["agency"].retired for r in (report, await load("places", later))] == [2, 0]
    await rig.cli("import", "places", later, "--min-confidence", "0.2")
    assert names(rig, "agencies") == ["Banksia Realty", "Wattle Realty"]
    await load("places", known)
    assert pages(rig).keys() == before.keys()


async def test_the_census_reaches_a_suburb_that_comes_later_but_not_a_namesake(
    rig, load, monkeypatch
):
    rows = [
        SuburbCensus(
            1, Suburb("Bondi", "NSW"), None, Census(2021, 10_411, 34, median_rent_weekly=750)
        ),
        *(SuburbCensus(2, Suburb("Manly", "NSW"), place, Census(2021, 900)) for place in "AB"),
    ]
    reading = Reading(iter(rows), credit=Credit("From the 2021 Census"))
    reader = FileReader(summary="", read=lambda *_: reading, lists=("census",), source="abs")
    monkeypatch.setitem(READERS, "census", reader)

    report = await load("census", [""])
    await load("agents", AGENTS)

    bondi, manly = (page_of(rig, "suburbs", name) for name in ("Bondi", "Manly"))
    assert (bondi["population"], sources_of(bondi)) == (10_411, ["abs", "own"])
    assert (
        "2021 Census, Bondi had 10,411 residents, with a median age of 34."
        in bondi["content"]["text"]
    )
    assert (manly["census"], sources_of(manly), sum(report.left_out.values())) == (None, ["own"], 2)


async def test_the_real_samples_make_one_directory(rig, load, outside_data):
    folder = outside_data / "open"
    await load("places", folder / "overture/lane-cove-2026-04.geojson")
    await load("census", folder / "census/2021_GCP_SAL_for_NSW_short-header.zip")
    rig.set(sales_until="2009-06-30")
    for name in ("sequence-1-new", "sequence-2-price", "sequence-3-sold"):
        await load("listings", folder / f"reaxml/{name}.xml", offices={"XNWXNW": "Feed Realty"})

    assert len(names(rig, "agencies")) == 3
    assert len(await rig.query("select from duplicates(null, 0)")) == 1
    assert page_of(rig, "agencies", "Feed Realty")["figures"]["total_value"] == 580_000
    assert [credit["source"] for credit in rig.read("manifest")["attributions"]] == [
        "abs",
        "overture",
        "own",
    ]
