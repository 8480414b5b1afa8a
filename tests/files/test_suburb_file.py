import csv
import io
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from ari_common.errors import AriError
from ari_common.model.places import STATES, Suburb
from ari_sources.domain.first_suburbs import built_in
from ari_sources.suburbs.lists import SuburbFile, read_suburbs

NATIONAL_LIST = Path(__file__).resolve().parents[3] / "shared/data/suburbs/australia.csv"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("lists") / "suburbs.csv"

    def read(*lines):
        path.write_bytes("\n".join(lines).encode())
        return read_suburbs(path)

    return read


def test_reads_every_column(read):
    file = read(
        "Place Name;STATE_NAME;Zip;Domain Suburb ID;Population;search_volume;Median Price ($);"
        "long;lat",
        "WATTLE\xa0 FLAT;northern territory;812.0;77;4 100;1,300;$2,450,000;130,875;-12.38",
    )
    assert file.suburbs == [
        Suburb("Wattle Flat", "NT", "0812", 77, 4100, 1300, 2_450_000, -12.38, 130.875)
    ]


def test_ignores_lookalike_columns_and_zero_coordinates(read):
    file = read("id,name,locality,state,median_income,lat,lng", "9,Sam,Gumvale,vic,52000,0,0.0")
    assert file.suburbs == [Suburb("Gumvale", "VIC")]


@pytest.mark.parametrize(
    ("written", "volume"),
    [("1.3K", 1300), ("<10", 5), ("< 10", 5), ("0\u201310", 5), ("100 - 1K", 550), ("1M+", 10**6)],
)
def test_a_search_volume_may_be_inexact(read, written, volume):
    file = read("Suburb,State,Volume", f"Gumvale,VIC,{written}")
    assert file.suburbs == [Suburb("Gumvale", "VIC", search_volume=volume)]


def test_a_name_that_only_sounds_postal_is_a_suburb(read):
    names = ["Box Hill", "Joes Box", "Noarlunga Centre", "Bell Post Hill", "Mailors Flat"]
    assert len(read("suburb,state", *(f"{name},VIC" for name in names)).suburbs) == len(names)


def test_takes_the_first_usable_state(read):
    file = read("suburb,state,state_code,state_name", "Gumvale,,02,Tasmania", "Elmby,WA,SA,")
    assert [suburb.state for suburb in file.suburbs] == ["TAS", "WA"]


@pytest.mark.parametrize(
    "name", ["McMahons Point", "O'Connor", "Brighton-Le-Sands", "St Ives", "Miner's Rest"]
)
@pytest.mark.parametrize("case", [str.upper, str.lower, str])
def test_restores_the_case_of_names(read, name, case):
    assert read("suburb,state", f"{case(name)},NSW").suburbs == [Suburb(name, "NSW")]


def test_keeps_mixed_case_as_written(read):
    assert read("suburb,state", "Run-o-Waters,NSW").suburbs[0].name == "Run-o-Waters"


def test_the_most_populous_repeat_counts_and_the_others_fill_its_blanks(read):
    file = read(
        "suburb,state,postcode,population,search volume",
        "MT GUM,NSW,2999,150,40",
        "Mount Gum,NSW,2998,,",
        "Mount Gum,NSW,2999,6000,",
    )
    merged = Suburb("Mount Gum", "NSW", "2999", population=6000, search_volume=40)
    assert file == SuburbFile([merged, Suburb("Mount Gum", "NSW", "2998")], 1, [])


@pytest.mark.parametrize(
    ("column", "row", "reason"),
    [
        ("postcode", ",NSW,2999", "no suburb name"),
        ("postcode", "2999,NSW,Elmby", "suburb '2999' is not a name"),
        ("postcode", "Elmby,Otago,", "'Elmby' has no usable state ('Otago')"),
        ("postcode", "Elmby,NSW,90210", "postcode '90210' is not an Australian postcode"),
        ("postcode", "Elmby,NSW,26", "postcode '26' is not an Australian postcode"),
        ("population", "Elmby,NSW,1.300", "population '1.300' could be thousands"),
        ("population", "Elmby,NSW,-4", "population '-4' is not a whole number"),
        ("population", "Elmby,NSW,4.5", "population '4.5' is not a whole number"),
        ("population", "Elmby,NSW,1,300", "more cells than the header"),
        ("median price", "Elmby,NSW,2.45", "median price '2.45' is too low"),
        ("domain_id", "Elmby,NSW,1.2E+07", "Domain id '1.2E+07' is not an id"),
        ("lat", "Elmby,NSW,151.2", "latitude '151.2' is not between -90 and 90"),
        ("lng", "Elmby,NSW,1e999", "longitude '1e999' is not between"),
        ("volume", "Elmby,NSW,<lots", "search volume '<lots' is not a number"),
        ("volume", "Elmby,NSW,-4", "search volume '-4' is not a whole number"),
        ("type", "Elmby,NSW,Post Office Boxes", "is a mail address"),
        ("category", "Elmby,NSW,LVR", "is a mail address"),
        *[
            ("postcode", f"Elmby,NSW,{postcode}", "not a suburb, going by its postcode")
            for postcode in (200, 909, 1001, 1999, 5800, 6849, 7999, 8001, 9726)
        ],
        *[
            ("postcode", f"Elmby {ending},NSW,2999", "not a suburb, going by its name")
            for ending in ("DC", "Bc", "M.C.", "MSC", "Mail Centre", "PO Boxes", "Private Boxes")
        ],
    ],
)
def test_an_unusable_row_is_reported_and_the_rest_are_read(read, column, row, reason):
    file = read(f"suburb,state,{column}", row, "Gumvale,VIC,")
    [unusable] = file.unusable
    assert unusable.line == 2
    assert reason in unusable.reason
    assert file.suburbs == [Suburb("Gumvale", "VIC")]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["suburb,postcode", "Elmby,2999"], "line 1: no state column"),
        (["suburb,state"], "no suburbs below its header"),
        (["suburb,state", "Elmby,Otago"], "no usable row. Line 2: 'Elmby' has no usable state"),
    ],
)
def test_refuses_a_file_that_gives_no_suburb(read, lines, message):
    with pytest.raises(AriError, match=message):
        read(*lines)


SUBURBS = st.builds(
    Suburb,
    name=st.sampled_from(["Gumvale", "McAdam Park", "O'Dea", "Café Creek", "Elm-On-Sea"]),
    state=st.sampled_from(sorted(STATES)),
    postcode=(st.integers(800, 899) | st.integers(2000, 5799)).map("{:04}".format),
    population=st.integers(0, 2**63 - 1),
)


@seed(1)
@settings(max_examples=60, deadline=None, database=None)
@given(
    suburbs=st.lists(SUBURBS, min_size=1, max_size=5, unique_by=lambda suburb: suburb.id),
    delimiter=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    case=st.sampled_from([str, str.upper, str.lower]),
    title=st.sampled_from(["", "\ufeff", "Suburbs, by state\r\n\r\n"]),
)
def test_any_way_of_saving_gives_the_same_suburbs(read, suburbs, delimiter, quoting, case, title):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, quoting=quoting)
    writer.writerow(["Locality", "State", "Post Code", "Population"])
    writer.writerows(
        [s.name, STATES[s.state], int(s.postcode), f"{s.population:,}"] for s in suburbs
    )
    assert read(title + case(text.getvalue())) == SuburbFile(suburbs, 0, [])


def test_the_built_in_list_is_ready_to_use():
    suburbs = built_in()
    assert len(suburbs) == 62
    assert {"bondi-nsw-2026", "richmond-nsw-2753"} <= {suburb.id for suburb in suburbs}
    assert all(suburb.postcode and suburb.population for suburb in suburbs)


@pytest.mark.skipif(not NATIONAL_LIST.exists(), reason="no national list beside the repository")
def test_reads_the_national_list():
    file = read_suburbs(NATIONAL_LIST)
    suburbs = {suburb.id: suburb for suburb in file.suburbs}
    assert (len(suburbs), file.repeats, len(file.unusable)) == (15_280, 1, 5)
    assert suburbs["green-point-nsw-2251"].population == 6405
    assert sum(suburb.postcode.startswith("0") for suburb in file.suburbs) == 313
    assert {suburb.id for suburb in built_in()} <= suburbs.keys()
