import json
import zipfile

import pytest

from ari_common.errors import AriError
from ari_sources.files.reading import BadRow, Entry, LeftOut, ReadOptions
from ari_sources.places import READERS, geojson

ENMORE = {"type": "Point", "coordinates": [151.17, -33.9]}
AUCKLAND = {"type": "Point", "coordinates": [174.76, -36.85]}
ADDRESS = {"freeform": "8 Gum St", "locality": "ENMORE", "postcode": "2042", "country": "AU"}


def feature(properties, geometry=ENMORE, **others):
    return {"type": "Feature", "geometry": geometry, "properties": properties, **others}


def overture(name="Banksia Realty", **properties):
    usual = {"taxonomy": {"primary": "real_estate_agent"}, "addresses": [ADDRESS]}
    return feature({"names": {"primary": name}} | usual | properties, id="g1")


def osm(geometry=ENMORE, **tags):
    usual = {"@id": "way/7", "office": "estate_agent", "name": "Banksia Realty"}
    return feature(usual | tags, geometry)


def collection(*features, **options):
    return json.dumps({"features": features, "type": "FeatureCollection"}, **options)


def reading_of(path):
    return READERS["places"].read(path, ReadOptions())


@pytest.fixture
def read(tmp_path):
    def read(text):
        path = tmp_path / "places.geojson"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return reading_of(path)

    return read


@pytest.fixture
def one(read):
    return lambda place: next(read(collection(place)).rows)


def test_an_overture_place_is_an_agency(read):
    place = overture(phones=["n/a", "+61255501234"], emails=["Hi@Example.com"], websites=[""])
    reading = read(collection(place))
    [entry] = reading.rows

    assert (reading.source, entry.agency.key, len(entry.notes)) == ("overture", "g1", 1)
    assert entry.agency.fields == {
        "name": "Banksia Realty",
        "phone": "(02) 5550 1234",
        "email": "hi@example.com",
        "website": "",
        "street_address": "8 Gum St",
        "suburb": "Enmore",
        "state": "NSW",
        "postcode": "2042",
        "latitude": -33.9,
        "longitude": 151.17,
    }


@pytest.mark.parametrize(
    "text",
    [
        collection(overture(), overture(), indent=2).replace("\n", "\r\n"),
        "\ufeff" + collection(overture(), overture()),
        f"{json.dumps(overture())}\n\n{json.dumps(overture(), sort_keys=True)}",
        f"\x1e{json.dumps(overture(), sort_keys=True)}\n" * 2,
    ],
    ids=["indented", "bom", "lines", "sequence"],
)
def test_every_layout_gives_the_same(read, one, text):
    expected = one(overture()).agency

    assert [row.agency for row in read(text).rows] == [expected] * 2


@pytest.mark.parametrize(
    ("place", "reason"),
    [
        (overture(taxonomy={"primary": "property_management"}), "not a real-estate agency"),
        (overture(taxonomy={"primary": "real_estate_service"}), "not a real-estate agency"),
        (overture(addresses=[{"country": "NZ"}]), "not in Australia"),
        (overture(operating_status="temporarily_closed"), "closed"),
        (overture(confidence=0.49), "a confidence under 0.5"),
        (overture(confidence=0), "a confidence under 0.5"),
        (osm(office="lawyer"), "not a real-estate agency"),
        (osm(AUCKLAND), "not in Australia"),
        (osm(None, **{"addr:state": "WA", "addr:postcode": "98101"}), "not in Australia"),
        (osm(end_date="2025-01-01"), "closed"),
    ],
)
def test_what_is_left_out_says_why(one, place, reason):
    assert one(place).reason == reason


@pytest.mark.parametrize("confidence", [0.5, 1, None])
def test_a_likely_or_unrated_place_is_kept_with_its_iso_state(one, confidence):
    entry = one(overture(confidence=confidence, addresses=[{"region": "AU-NSW"}]))

    assert (entry.agency.fields["state"], entry.notes) == ("NSW", ())


@pytest.mark.parametrize("confidence", ["high", 21])
def test_a_confidence_that_cannot_be_read_skips_the_place(one, confidence):
    assert "confidence" in one(overture(confidence=confidence)).reason


@pytest.mark.parametrize(
    ("name", "contacts"),
    [
        ("Pat Nguyen - Ray White Enmore", {}),
        ("Pat Nguyen | Banksia Realty", {}),
        ("Pat Nguyen Real Estate Agent", {}),
        ("Pat Nguyen", {"phones": ["0491570156"]}),
        ("Pat Nguyen", {"websites": ["https://banksia.example/pat"]}),
        ("Pat Nguyen Harcourts Enmore", {"phones": ["0491570156"]}),
        ("McGrath - Pat Nguyen", {"emails": ["pat.nguyen@example.com"]}),
    ],
)
def test_a_person_is_not_an_agency(one, name, contacts):
    assert one(overture(name, **contacts)) == LeftOut(1, "an individual agent", key="g1")


@pytest.mark.parametrize(
    ("name", "contacts"),
    [
        ("Ray White - Dulwich Hill", {"emails": ["dulwichhill@example.com"]}),
        ("Pat Nguyen Real Estate", {"phones": ["0491570156"]}),
        ("Nguyen Park - Enmore", {"websites": ["nguyenpark.example"], "phones": ["0255501234"]}),
        ("Nguyen Park | Estate Agents", {}),
        ("Nguyen & Park", {"phones": ["0491570156"]}),
        ("Barry Plant", {"phones": ["0491570156"]}),
    ],
)
def test_a_firm_may_have_a_persons_name(one, name, contacts):
    assert isinstance(one(overture(name, **contacts)), Entry)


@pytest.mark.parametrize(("postcode", "suburb"), [("2042", ""), ("2000", "Sydney")])
def test_a_city_is_the_suburb_only_at_its_centre(one, postcode, suburb):
    place = overture(addresses=[ADDRESS | {"locality": "Sydney", "postcode": postcode}])

    assert one(place).agency.fields["suburb"] == suburb


def test_a_building_on_openstreetmap_has_a_centre(read):
    ring = [[151.0, -33.0], [151.2, -33.0], [151.2, -33.2], [151.0, -33.0]]
    tags = {"addr:unit": "2", "addr:housenumber": "8", "addr:street": "Gum Street"}
    reading = read(collection(osm({"type": "Polygon", "coordinates": [ring]}, **tags)))
    agency = next(reading.rows).agency

    assert (reading.source, reading.credit.licence, agency.key) == ("osm", "ODbL 1.0", "way/7")
    assert (agency.fields["longitude"], agency.fields["latitude"]) == (151.1, -33.1)
    assert agency.fields["street_address"] == "2/8 Gum Street"


def test_coordinates_may_be_text(one):
    assert one(osm({"type": "Point", "coordinates": ["151.17", "-33.9"]})) == one(osm())


def test_a_run_of_all_the_places_is_read_from_its_zip(tmp_path):
    tags = {"@spider": "harcourts", "brand": "Harcourts", "branch": "Enmore", "ref": 4}
    tags |= {"addr:full": "8 Gum St, Enmore NSW 2042", "addr:country": "AU"}
    with zipfile.ZipFile(tmp_path / "run.zip", "w") as archive:
        archive.writestr("output/blank.geojson", "")
        archive.writestr("output/harcourts.geojson", collection(feature(tags, None)))
    reading = reading_of(tmp_path / "run.zip")
    [entry] = reading.rows

    assert (reading.source, entry.file) == ("alltheplaces", "output/harcourts.geojson")
    assert entry.agency.key == "harcourts/4"
    assert {"Harcourts Enmore", "8 Gum St", "Enmore", "NSW"} <= set(entry.agency.fields.values())


def test_a_bad_place_spoils_only_itself(read):
    places = (overture(""), overture(phones=7), 7, overture())
    rows = read("\n".join(map(json.dumps, places))).rows

    assert [(type(row), row.line) for row in rows] == [
        (BadRow, 1),
        (BadRow, 2),
        (BadRow, 3),
        (Entry, 4),
    ]


def test_brackets_in_a_long_text_are_no_nesting(one):
    assert one(osm(note='[{"\\' * 40_000)) == one(osm())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has no places"),
        (collection(), "has no places"),
        (collection(overture(), indent=1)[:-40], r"line \d\d: the file is cut off"),
        (json.dumps(overture()) + '\n{"type": "Fea', "line 2: the file is cut off"),
        (json.dumps(overture()) + "\n{oops}\n", "line 2: this is not valid JSON"),
        ("[1]", "not GeoJSON"),
        ('{"elements": []}', "not GeoJSON"),
        (collection(feature({"name": "Banksia"})), "licence is not known"),
        (collection(overture(), osm()), "licences differ"),
        (collection(overture()).encode("utf-16"), "--encoding"),
        (collection(overture("a" * 300_000)), "one feature is larger"),
        ('{"features": [' + '["]\\"]",\n' * 60, "line 49: values are nested"),
        ('{"' + "k" * 70_000 + '"\n: 1}', "a key is longer"),
    ],
    ids=range(13),
)
def test_a_broken_file_is_named(read, monkeypatch, text, cause):
    monkeypatch.setattr(geojson, "MAX_FEATURE_LENGTH", 100_000)

    with pytest.raises(AriError, match=rf"places\.geojson.*{cause}"):
        list(read(text).rows)


def test_the_overture_sample_has_two_agencies_and_a_person(outside_data):
    rows = list(reading_of(outside_data / "open/overture/lane-cove-2026-04.geojson").rows)

    assert [row.line for row in rows if isinstance(row, Entry)] == [7, 8]
    assert (len(rows), rows[1].reason) == (8, "an individual agent")


def test_the_all_the_places_sample_has_no_agency(outside_data):
    rows = reading_of(outside_data / "open/alltheplaces/output.zip").rows

    assert [row.reason for row in rows] == ["not a real-estate agency"] * 10
