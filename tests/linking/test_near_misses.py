"""Records that have much in common, and are of two things all the same."""

import tomllib
from datetime import UTC, datetime
from pathlib import Path

import pytest

from ari_common.model.addresses import street_of
from ari_processor.linking.merges import Merged, sides
from tests.linking.examples import (
    MOBILE,
    agency,
    agency_in_sales,
    agent,
    agent_in_sales,
    listed,
    relation,
)
from tests.linking.records import judged, relation_of

THORNBURY = {"suburb": "Thornbury", "state": "VIC"}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Mandeep Singh", "Sandeep Singh"),
        ("Kevin Zhang", "Kevin Chang"),
        ("Tim Walsh", "Tom Walsh"),
    ],
)
def test_colleagues_one_letter_apart(one, other):
    assert relation(judged([], [agent("a", one), agent_in_sales("b", other)])[1], *"ab") == "unsure"


def test_two_of_one_given_name_whom_sales_give_the_office_s_mobile():
    both = [agent_in_sales(n, f"David {n}", mobile=MOBILE) for n in ("Chen", "Wilson")]

    assert relation(judged([], both)[1], "Chen", "Wilson") is None


def test_a_placeholder_is_nobody_s_mobile():
    both = [agent(n, f"Benedict {n}", n, n, mobile="0400 000 000") for n in ("Chen", "Wilson")]

    assert relation(judged([], both)[1], "Chen", "Wilson") is None


@pytest.mark.parametrize(
    ("one", "other"),
    [("Raine", "Caine"), ("Walsh Real Estate", "Welsh Property"), ("Morton", "Norton")],
)
def test_firms_one_letter_apart(one, other):
    both = [agency("a", one, **THORNBURY), agency_in_sales("b", other)]

    assert relation(judged(both, [])[0], *"ab") != "same"


def test_a_team_that_founds_a_firm_takes_nothing_of_the_old_one():
    old = agency("a", "Kestrel Realty", **THORNBURY)
    new = agency("b", "Nova Property", standing=listed(1), **THORNBURY)
    team = ["Imogen Farrow", "Callum Dreyer", "Priya Venkat"]
    people = [agent(f"{at}{n}", name, at) for at in "ab" for n, name in enumerate(team)]

    assert relation(judged([old, new], people)[0], *"ab") == "unsure"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("2-15 Birch St", "4-15 Birch St"),
        ("Front 7 Birch St", "Rear 7 Birch St"),
        ("AG/5 Birch St", "BG/5 Birch St"),
        ("Level 2, 9 Birch St", "Level 3, 9 Birch St"),
        ("12 Park St", "12 Park Rd"),
    ],
)
def test_two_homes(one, other):
    ours, theirs = street_of(one), street_of(other)

    assert not (ours.unit == theirs.unit and ours.is_building_of(theirs))


@pytest.mark.parametrize(
    ("id", "other", "ours"), [("a", "b", "ac"), ("b", None, "b"), ("a", None, "ab")]
)
def test_a_split_undoes_one_merge_of_two(id, other, ours):
    first, second = (datetime(2030, 1, day, tzinfo=UTC) for day in (1, 2))
    merged = [Merged(*"ab", first, True), Merged(*"ac", second, True), Merged(*"bc", second, False)]

    assert sides(id, other, merged) == [{*ours}, {*"abc"} - {*ours}]


@pytest.mark.parametrize(("other", "pages"), [(None, ["a", "b", "c"]), ("b", ["ac", "b"])])
def test_a_split_undoes_all_of_a_merge_of_three_unless_it_names_one(other, pages):
    merged = [Merged(*pair, datetime(2030, 1, 1, tzinfo=UTC), True) for pair in ("ab", "ac", "bc")]

    assert sides("a", other, merged) == [*map(set, pages)]


@pytest.mark.parametrize("kind", ["agencies", "agents"])
def test_no_false_practice_pair_is_linked(kind):
    pairs = tomllib.loads(Path(__file__).with_name("practice_pairs.toml").read_text())[kind]

    wrong = [p["why"] for p in pairs if not p["same"] and relation_of(kind, p) == "same"]

    assert wrong == []
