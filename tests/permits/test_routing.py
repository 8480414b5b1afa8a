import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from ari_common.errors import AriError
from ari_common.model.permits.names import safe_name
from ari_permits import jobs
from ari_permits.catalog import read_catalog
from ari_permits.parcel_file import ParcelRow, read_parcels
from ari_permits.routing import Router

CATALOG = """
county: Heron County
eligibility: {usage_types: [Commercial, Light Industrial]}
portals:
  main: {vendor: Accela, base_url: "http://127.0.0.1/A", agency: A, parcel_format: {segments: [4]}}
  town: {vendor: maintstar, base_url: "http://127.0.0.1/town"}
  other: {vendor: cityview, anything: goes}
jurisdictions:
  - {name: County, portal: main, codes: [00], cities: [Sandpiper, Shared]}
  - {name: Town, portal: town, codes: [010], cities: [Tern]}
  - {name: Key, portal: other, cities: [Osprey Key, Shared]}
"""
NOW = datetime(2026, 1, 1, tzinfo=UTC)


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


@pytest.fixture
def catalog(write):
    return lambda text=CATALOG: read_catalog(write("catalog.yaml", text))


@pytest.mark.parametrize(
    ("row", "state", "jurisdiction"),
    [
        ({"code": "0", "city": "Tern"}, "routed", "County"),
        ({"code": "10", "address": "1 Main St"}, "routed", "Town"),
        ({"city": " SANDPIPER"}, "routed", "County"),
        ({"code": "77", "city": "Sandpiper"}, "unrouted", ""),
        ({"city": "Shared"}, "unrouted", ""),
        ({}, "unrouted", ""),
        ({"code": "77", "city": "Osprey Key"}, "unsupported", "Key"),
        ({"city": "Tern"}, "unsupported", "Town"),
        ({"city": "Tern", "address": "Main St"}, "unsupported", "Town"),
        ({"city": "Tern", "address": "0 Main St"}, "unsupported", "Town"),
        ({"city": "Tern", "address": "12 Oak St & Elm St"}, "unsupported", "Town"),
        ({"city": "Tern", "address": "Apt 3, 12 Oak St"}, "routed", "Town"),
        ({"city": "Tern", "number": "B-1"}, "routed", "Town"),
        ({"city": "Sandpiper", "parcel": "123"}, "malformed", "County"),
        ({"city": "Sandpiper", "parcel": "8.46E+15"}, "malformed", ""),
        ({"city": "Sandpiper", "eligible": "perhaps"}, "malformed", ""),
    ],
)
def test_a_row_is_routed_by_its_code_and_else_by_its_city(catalog, row, state, jurisdiction):
    target = Router(catalog()).route(ParcelRow(1, **{"parcel": "12-34"} | row))
    assert (target.state, target.jurisdiction) == (state, jurisdiction)


def test_a_fallback_takes_what_is_unmatched_and_a_parcel_id_may_hold_the_code(catalog):
    router = Router(catalog(CATALOG + "fallback: County\ncode_digits: 2"))
    assert router.route(ParcelRow(1, "7734", city="Nowhere")).jurisdiction == "County"
    assert router.route(ParcelRow(1, "1034", address="1 Main St")).jurisdiction == "Town"


def test_a_catalog_may_ask_for_searches_by_address_and_write_a_bare_fraction(catalog):
    extra = "agency: A, search_by: address, limits: {spacing_seconds: .5}"
    edited = catalog(CATALOG.replace("agency: A", extra))
    target = Router(edited).route(ParcelRow(1, parcel="123456", code="00", address="1 Elm St"))
    assert (target.state, target.address) == ("routed", "1 Elm St")
    assert edited.entries()["County"].limits.spacing_seconds == 0.5


def test_csv_and_json_lines_give_the_same_targets(catalog, write):
    table = """Parcel ID;Situs City;Usage Type;Eligible
00-01;Sandpiper;light-industrial;
0001;Sandpiper;Commercial;
0002;Sandpiper;Residential;
0003;Sandpiper;Residential;TRUE
0004;Sandpiper;Commercial;no
;Sandpiper;Commercial;
"""
    lines = """{"parcelId": "00-01", "city": "Sandpiper", "usage": "light-industrial"}
{"parcelId": "0001", "city": "Sandpiper", "usage": "Commercial", "eligible": null}
{"parcelId": "0002", "city": "Sandpiper", "usage": "Residential"}
{"parcelId": "0003", "city": "Sandpiper", "usage": "Residential", "eligible": true}
{"parcelId": "0004", "city": "Sandpiper", "usage": "Commercial", "eligible": false}
{"parcelId": "0005", "ci
"""
    for path in (write("a.csv", table), write("a.jsonl", lines)):
        router = Router(catalog())
        found = [(target.state, target.search) for target in router.targets(read_parcels(path))]
        assert found == [
            ("routed", "portal-heron-main/0001"),
            ("routed", "portal-heron-main/0003"),
            ("malformed", ""),
        ]
        assert router.ineligible == 2


def test_an_index_belongs_to_its_policy_even_when_the_same_parcels_are_chosen(catalog, write):
    path = write("a.csv", "parcel,city,usage\n0001,Sandpiper,Commercial\n")
    policies = ["Commercial, Light Industrial", "light industrial, COMMERCIAL", "Commercial"]
    first, respelt, other = (
        jobs.of_file(catalog(CATALOG.replace(policies[0], policy)), path, "utf-8", 0, NOW).start
        for policy in policies
    )
    assert (first.index, first.policy) == (respelt.index, respelt.policy)
    assert first.index != other.index
    assert first.policy != other.policy


def test_a_file_with_nothing_to_fetch_is_refused(catalog, write):
    with pytest.raises(AriError, match=r"1 not eligible, 1 malformed\. Line 3: a spreadsheet"):
        jobs.of_file(catalog(), write("a.csv", "parcel\n0001\n1E+11\n"), "utf-8", 0, NOW)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("portal: town", "portal: twon", "twon is not listed under portals"),
        ("1/town", "1/a/", "listed twice"),
        ("agency: A", "agncy: A", "unknown field `agncy`"),
        ("agency: A", "agency: A, limits: {concurrency: 0}", "concurrency"),
        ("  town:", "  main:", "main is given twice"),
        ("vendor: maintstar, ", "", "needs a vendor"),
        ("county: Heron County", "county: [", "cannot be read as YAML"),
        ("county: Heron County", "county: !!bool x", "cannot be read as YAML"),
        ("  other: {vendor: cityview, anything: goes}", "  other:", "other needs a vendor"),
        ("  other:", "  Other_Co:", "the key 'Other_Co'"),
        ("1/town", "1/town/index.html", "root, with no page"),
    ],
)
def test_a_faulty_catalog_is_refused_with_the_cause(catalog, old, new, message):
    with pytest.raises(AriError, match=message):
        catalog(CATALOG.replace(old, new))


@pytest.mark.parametrize(
    ("entry", "why"),
    [
        ("energov", "no base_url"),
        ("EnerGov, base_url: 'https://example.org/apps/selfservice#/home'", "no page"),
        ("energov, base_url: 'https://example.org/building'", "end in /selfservice"),
        ("energov, base_url: 'https://example.org/selfservice', note: later", "`note`"),
        ("arcgis, url: 'https://example.org/maps'", "arcgis|no base_url"),
        ("socrata", "socrata|no base_url"),
    ],
)
def test_an_entry_that_only_marked_a_vendor_as_unsupported_still_loads(catalog, entry, why):
    router = Router(catalog(CATALOG.replace("cityview, anything: goes", entry)))
    target = router.route(ParcelRow(1, "1234", city="Osprey Key"))
    assert target.state == "unsupported"
    assert re.search(why, target.reason)


@pytest.mark.parametrize(
    "text",
    [
        "county: Ibis\nstate: GA\npermits: [{jurisdiction: Reed, vendor: Some portal}]",
        "county: {name: Ibis, fips: '00001'}\nsources: [{key: permits, base_urls: []}]",
    ],
)
def test_a_list_of_sources_is_named_with_what_to_write_instead(catalog, text):
    with pytest.raises(AriError, match=r"sources\.yaml.*under `portals`"):
        catalog(text)


@pytest.mark.parametrize("name", ["lee", "hillsborough", "palm-beach", "pinellas"])
def test_the_example_catalogs_are_valid(name):
    path = Path(__file__).parents[2] / "examples" / "catalogs" / f"{name}.yaml"
    assert set(read_catalog(path).why_unsupported().values()) <= {"the catalog names no portal"}
    assert "NOT TRIED LIVE" in path.read_text()


def test_safe_names_are_distinct_and_stay_in_their_folder():
    names = [safe_name(text) for text in ["AB1", "ab1", "A/B1", "A-B1", "../..", "", "É" * 300]]
    assert len(set(names)) == len(names)
    assert all(name.replace("-", "").isalnum() and len(name) < 80 for name in names)
