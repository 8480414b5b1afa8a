"""Which page shows a permit, and which permits are one contractor's."""

from datetime import date

import pytest

from ari_common.model.events.permits import PermitsListed
from ari_common.model.format import PAGES
from ari_common.model.permits.records import Contractor, People, Permit
from ari_exporter import bucket
from ari_exporter.permits import contractors
from ari_exporter.permits.files import _of_permits
from ari_exporter.permits.joining import Sighting, moves
from ari_exporter.permits.places import parcel_for
from ari_exporter.permits.public import Site
from ari_exporter.permits.search import address_terms
from tests.export.helpers import BASE_URL, pages
from tests.permits.heron import Heron


def listed(rig, *permits, county="heron", portal="imported"):
    portal = f"portal-{county}-{portal}"
    return PermitsListed(at=rig.clock(), portal=portal, token=0, county=county, permits=[*permits])


def numbers(rig, section):
    found = [page for path, page in pages(rig).items() if path.startswith(f"{section}/")]
    return sorted(sorted(permit["number"] for permit in page["permits"]) for page in found)


async def test_an_imported_permit_joins_its_parcel_or_its_address_or_stands_alone(rig):
    heron = Heron(rig)
    [harvested] = (await heron.open(parcels=2, permits=1)).county.all_permits()
    await heron.harvest()
    owner = People(owner="Pat Invented")
    await rig.append(
        listed(
            rig,
            Permit(number="P1", parcel="10-0000-000000", fields={"Wind": "140", "Notes": "Dog"}),
            Permit(number="P2", parcel="77-01.5", address="9 Tern Way", type="Reroof"),
            Permit(number="P3", parcel="77015", status="Closed", completed=date(2024, 5, 6)),
            Permit(number="A1", parcel="TBD", address="5 Main Street, Osprey, FL 33001"),
            Permit(number="A2", address="5 MAIN ST (Pat Invented), OSPREY FL 33001", people=owner),
            Permit(number="A3", address="5 Main St, Egret, FL 33001"),
            Permit(number="A4", address="5 Main St Apt 2, Osprey, FL 33001"),
            Permit(number="A5", address="5 Main St"),
            Permit(number="../U1", address="Main St & Tern Way"),
        ),
        listed(rig, Permit(number="A6", address="5 Main St"), portal="egret"),
    )

    await rig.export(export_permit_fields=("wind",))

    assert numbers(rig, "parcels") == [[], [harvested.number, "P1"], ["P2", "P3"]]
    assert numbers(rig, "addresses") == [["A1", "A2"], ["A3"], ["A4"], ["A5"], ["A6"]]
    assert numbers(rig, "permits") == [["../U1"]]
    assert not any(b"invented" in data.lower() for data in rig.files().values())
    searched, empty, shown = (rig.read(f"parcels/{entry['slug']}") for entry in rig.read("parcels"))
    assert searched["permits"][1]["fields"] == {"Wind": "140"}
    assert [(s["name"], s["on"]) for s in empty["searched_in"]] == [
        ("Sandpiper", empty["searched_on"])
    ]
    assert (shown["address"], shown["searched_on"], shown["searched_in"]) == (
        "9 Tern Way",
        None,
        [],
    )
    roof, closed = shown["permits"]
    assert (roof["normal_type"], roof["tags"]) == ("Roof", ["roofing"])
    assert (closed["normal_status"], closed["completed"]) == ("Permit Finaled", "2024-05-06")
    [county] = rig.read("counties")
    assert (county["permit_count"], county["unplaced_count"]) == (11, 1)


async def test_a_search_tells_apart_the_pages_of_one_street_address(rig):
    await rig.append(
        listed(
            rig,
            Permit(number="0", address="5 Main St", parcel="772"),
            Permit(number="1", address="5 Main St", parcel="771"),
            Permit(number="2", address="5 Main St"),
            Permit(number="3", address="5 Main St, Egret, FL"),
        )
    )

    await rig.export()

    [(_, shard)] = rig.read("permit-search")["shards"]
    terms = rig.read(f"permit-search/{shard}")
    assert sorted((term, *shown) for term, _, _, *shown in terms if term.startswith("5 ")) == [
        ("5 main street egret", "5 Main St, Egret", "1 permit · No parcel given"),
        ("5 main street heron", "5 Main St, Heron", "1 permit · No parcel given"),
        ("5 main street heron", "5 Main St, Heron", "1 permit · Parcel 771"),
        ("5 main street heron", "5 Main St, Heron", "1 permit · Parcel 772"),
    ]


@pytest.mark.parametrize(
    ("seen", "moved"),
    [
        # Each is a city, a ZIP code, a portal and a parcel.
        ("Osprey,1,a, Osprey,1,b,77", {0: 1}),
        ("Osprey,,a, ,1,a, ,,a, Osprey,1,a,77", {0: 3, 1: 3, 2: 3}),
        ("Osprey,1,a, ,,a,77", {0: 1}),
        (",,a, Osprey,,a, Osprey,1,b,", {0: 2, 1: 2}),
        ("Osprey,,a, Osprey,1,a, Osprey,1,a,77 Osprey,1,a,78", {}),
        ("Osprey,1,a, Osprey,1,a,77 Egret,2,a,78 ,,a,", {0: 1}),
        ("Osprey,1,a, Osprey,1,a,77 ,,b,78", {}),
        ("Osprey,1,a, Egret,1,a, ,,a,77", {}),
        ("Osprey,,a, Osprey,1,a,77 Osprey,2,a,", {}),
        (",,a, Osprey,1,b,77", {}),
        (",,a, ,,b,77", {}),
    ],
)
def test_an_address_joins_the_only_place_that_fits(seen, moved):
    parts = (text.split(",") for text in seen.split())
    found = [Sighting(Site("5 MAIN ST", "", city, zip), *rest) for city, zip, *rest in parts]

    for order in (found, found[::-1]):
        assert {found.index(old): found.index(new) for old, new in moves(order)} == moved


@pytest.mark.parametrize(
    ("number", "houses"), [("30-34", "30 32 34"), ("37-12", ""), ("12-17", ""), ("2-900", "")]
)
def test_a_short_range_is_found_by_each_of_its_houses(number, houses):
    assert address_terms(f"{number} TERN WAY", "")[1:-1] == [
        f"{house} tern way" for house in houses.split()
    ]


@pytest.mark.parametrize(
    ("shown", "searched", "matters", "key"),
    [
        ("1-23", [], False, "123"),
        ("1.23", [], True, "1-23"),
        ("1-23", ["123"], False, "123"),
        ("1.23", ["1-23", "12-3"], False, "1-23"),
        ("123", ["1-23"], False, "1-23"),
        ("12-3", ["1-23"], False, "12-3"),
        ("123", ["1-23", "12-3"], False, "123"),
    ],
)
def test_punctuation_parts_two_parcels_only_where_it_matters(shown, searched, matters, key):
    assert parcel_for(shown, searched, keeps_punctuation=matters) == key


async def test_a_licence_joins_a_business_s_permits_and_never_strangers(rig, monkeypatch):
    def by(number, name, licence=None):
        return Permit(number=number, contractors=(Contractor(name=name, license_number=licence),))

    monkeypatch.setattr(contractors, "PERMITS_LISTED", 3)
    await rig.append(
        listed(
            rig,
            by("A1", "Gull Roofing LLC", "CCC1300001"),
            by("A2", "GULL ROOFING, INC.", "ccc 1300001"),
            by("A3", "G R Services", "CCC-1300001"),
            by("B1", "Tern Pools", "N/A"),
            by("B2", "TERN POOLS, L.L.C."),
            by("C1", "Wren Solar", "N/A"),
            by("D1", "Ibis Plumbing", "101"),
            by("E1", "Ibis Electric", "101"),
            by("F1", "Kite Homes", "BL-20417"),
            by("X1", "Lee Madeup", "EC1300002"),
            *(by(f"G{n}", f"{n}Day Signs", "ZZ55501") for n in range(4)),
        ),
        listed(
            rig,
            by("A4", "Gull Roofing LLC", "CCC1300001"),
            by("H1", "Lark Homes", "BL-20417"),
            by("I1", "Ibis Plumbing", "101"),
            county="egret",
        ),
    )

    await rig.export()

    alone = ["C1", "D1", "E1", "F1", "G0", "G1", "G2", "G3", "H1", "I1"]
    assert numbers(rig, "contractors") == [["A1", "A2", "A4"], ["B1", "B2"], *([n] for n in alone)]
    gull = rig.read("contractors/gull-ccc1300001")
    assert (gull["permit_count"], gull["counties"]) == (4, ["egret", "heron"])


async def test_withdrawals_and_the_bucket_know_every_file_about_permits(rig):
    gull = Contractor(name="Gull Roofing LLC")
    places = [{"parcel": "77015"}, {"address": "5 Main St"}, {}]
    permits = (Permit(number=f"P{n}", contractors=(gull,), **p) for n, p in enumerate(places))
    await rig.append(listed(rig, *permits))
    await rig.export(export_base_url=BASE_URL)
    before, lists = rig.files(), (*PAGES, "manifest", "redirects", "search")
    others = {"sitemap.xml", *(f"{name}.json" for name in lists)}

    assert set(_of_permits(before)) == {
        name for name in before if not name.startswith("schema/") and name not in others
    }
    assert b"/sitemap-addresses-1.xml" in before["sitemap.xml"]
    assert bucket.plan([], dict.fromkeys(before, "")).deletions == sorted(before)
