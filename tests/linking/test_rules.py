import re
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ari_common.model.addresses import street_of
from ari_common.model.clusters import Clusters
from ari_processor.linking.judging import Earlier
from tests.linking.population import SOURCES, Population, pairs_in, true_pairs
from tests.linking.records import Said, judged

PHONE, MOBILE, OTHER_MOBILE = "02 5550 1234", "0491 570 006", "0491 570 156"
BONDI = {"suburb": "Bondi", "state": "NSW"}
MANLY = {"suburb": "Manly", "state": "NSW"}
HERE = {"latitude": -33.89, "longitude": 151.27}


def relations(changes):
    return {judgement.first + judgement.second: judgement.relation for judgement in changes}


def agent(id, name, agency="x", source=None, **fields):
    first, last = re.fullmatch(r"(.+?) (\S+(?: Jr)?)", name).groups()
    return Said(
        id, source or id, 0, {"first_name": first, "last_name": last, **fields}, agency=agency
    )


def of_agents(*agents, earlier=None):
    return relations(judged([], agents, ({}, earlier or {}))[1][1])


@pytest.mark.parametrize(
    ("one", "other", "theirs", "ours", "relation"),
    [
        ("Raine & Horne Bondi", "Bondi Raine and Horne Pty Ltd", BONDI, BONDI, "same"),
        (
            "L.J. Hooker Bondi",
            "LJ Hooker",
            BONDI | {"phone": PHONE},
            {"phone": "+61255501234"},
            "same",
        ),
        ("Wattle Realty", "Wattle Property Group", HERE, HERE | {"latitude": -33.8902}, "same"),
        (
            "Wattle Realty",
            "Wattle",
            BONDI | {"street_address": "Shop 2, 15-17 High St"},
            BONDI | {"street_address": "17 High Street"},
            "same",
        ),
        ("Wattle Realty", "Wattle Property", BONDI, BONDI, "unsure"),
        ("Ray White", "Ray White", BONDI, BONDI, "unsure"),
        ("Ray White", "Ray White", BONDI | {"phone": PHONE}, MANLY | {"phone": PHONE}, "unsure"),
        (
            "Ray White",
            "Ray White Bondi",
            {"phone": "1300 555 000"},
            BONDI | {"phone": "1300555000"},
            "unsure",
        ),
        (
            "McGrath",
            "McGrath",
            BONDI | HERE | {"street_address": "15 High St"},
            BONDI | HERE | {"street_address": "19 High St"},
            "unsure",
        ),
        (
            "Ray White Bondi",
            "Ray White Manly",
            BONDI | {"phone": PHONE},
            MANLY | {"phone": PHONE},
            None,
        ),
        ("McGrath Bondi", "McGrath Bondi East", BONDI | HERE, BONDI | HERE, None),
        ("Bondi Realty", "Bondi Property Group", BONDI | HERE, BONDI | HERE, None),
        (
            "Wattle Realty",
            "Wattle Realty",
            BONDI | {"website": "https://w.example"},
            MANLY | {"website": "https://w.example"},
            None,
        ),
    ],
)
def test_two_agencies(one, other, theirs, ours, relation):
    records = [Said("a", "a", 0, theirs | {"name": one}), Said("b", "b", 0, ours | {"name": other})]

    assert relations(judged(records, [])[0][1]).get("ab") == relation


@pytest.mark.parametrize(
    ("one", "other", "relation"),
    [
        (agent("a", "Pat O'Brien"), agent("b", "PAT OBRIEN"), "same"),
        (agent("a", "Robert Lee"), agent("b", "Rob Lee"), "same"),
        (agent("a", "Wei (Kevin) Chen"), agent("b", "Kevin Chen"), "same"),
        (
            agent("a", "Robert Lee", mobile=MOBILE),
            agent("b", "Bob Lee", "y", phone="+61491570006"),
            "same",
        ),
        (
            agent("a", "Jo Lee", email="jo@w.example"),
            agent("b", "Jo Lee-Park", "y", email="JO@w.example"),
            "same",
        ),
        (agent("a", "John Lee"), agent("b", "Jack Lee"), "same"),
        (agent("a", "Thi Lan Nguyen"), agent("b", "Thi L Nguyen"), "same"),
        (agent("a", "Thi Lan Nguyen"), agent("b", "Thi Hoa Nguyen"), None),
        (agent("a", "John Lee"), agent("b", "John Lee Jr"), "unsure"),
        (
            agent("a", "John Lee", mobile=MOBILE),
            agent("b", "John Lee", mobile=OTHER_MOBILE),
            "unsure",
        ),
        (agent("a", "Jo Lee", mobile=MOBILE), agent("b", "Jo Park", mobile=MOBILE), "same"),
        (
            agent("a", "Jo Lee", email="jo@w.example"),
            agent("b", "Jo Park", email="jo@w.example"),
            "unsure",
        ),
        (agent("a", "Mrs R. Lee"), agent("b", "Mr Ronald Lee"), "unsure"),
        (agent("a", "Jo Lee"), agent("b", "Jo Lee", "y"), "unsure"),
        (agent("a", "Jo Lee", mobile=MOBILE), agent("b", "Jo Lee", "y", mobile=OTHER_MOBILE), None),
        (agent("a", "Jo Lee", phone=PHONE), agent("b", "Jo Lee", "y", phone=PHONE), "unsure"),
        (
            agent("a", "Jo Lee", email="info@w.example"),
            agent("b", "Jo Lee", "y", email="info@w.example"),
            "unsure",
        ),
        (agent("a", "Paul Lee", mobile=MOBILE), agent("b", "Paula Lee", mobile=MOBILE), "unsure"),
        (agent("a", "Paul Lee"), agent("b", "Paula Lee"), None),
        (
            agent("a", "Jo Lee", source="domain", mobile=MOBILE),
            agent("b", "Jo Lee", source="domain", mobile=MOBILE),
            None,
        ),
    ],
)
def test_two_agents(one, other, relation):
    assert of_agents(one, other).get("ab") == relation


def test_a_record_that_fits_two_people_joins_neither():
    parent, child = (
        agent(id, "John Lee", source="domain", mobile=m)
        for id, m in [("a", MOBILE), ("b", OTHER_MOBILE)]
    )

    assert of_agents(parent, child, agent("c", "John Lee")) == {"ac": "unsure", "bc": "unsure"}
    assert of_agents(parent, child, agent("c", "John Lee", mobile=MOBILE))["ac"] == "same"


def test_no_chain_joins_what_an_operator_has_parted():
    records = [agent(id, "Jo Lee", mobile=MOBILE) for id in "abc"]
    parted = {("a", "b"): Earlier("different", seq=1, is_ordered=True)}

    assert of_agents(*records, earlier=parted) == {"ac": "unsure", "bc": "unsure"}


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("Unit 2, 15 St Kilda Rd, Bondi NSW 2026", "2/15 st kilda road", True),
        ("Shop 2 Westfield, 500 Oxford St", "2/500 Oxford Street", True),
        ("2/15 High St", "3/15 High St", False),
        ("15A High St", "15 High St", False),
        ("Lot 5 High St", "5 High St", False),
        ("15 High St", "15 High Rd", False),
    ],
)
def test_two_addresses(one, other, is_same):
    assert (street_of(one) == street_of(other)) == is_same


def test_an_invented_population_is_linked_rightly():
    population = Population(suburbs=100, seed=1)

    results = judged(population.agencies, population.agents)

    for records, (pages, _) in zip((population.agencies, population.agents), results, strict=True):
        made, true = pairs_in(pages), true_pairs(records)
        assert len(made & true) > 0.995 * len(made)
        assert len(made & true) > 0.85 * len(true)


@settings(max_examples=10)
@given(st.integers())
def test_the_order_of_imports_changes_no_judgement(seed):
    population = Population(suburbs=5, seed=seed)

    outcomes = [after_importing(population, order) for order in permutations(SOURCES)]

    assert all(outcome == outcomes[0] for outcome in outcomes)
    assert list(Clusters(pair for pair, old in outcomes[0][1].items() if old.relation == "same"))


def after_importing(population, order):
    earlier = {}, {}
    for count in range(1, len(order) + 1):
        records = (population.agencies, population.agents)
        known = ([said for said in some if said.source in order[:count]] for some in records)
        for stored, (_, changes) in zip(earlier, judged(*known, earlier), strict=True):
            for j in changes:
                stored[j.first, j.second] = Earlier(j.relation, 1, False, j.reasons, j.doubts)
                if j.relation is None:
                    del stored[j.first, j.second]
    return earlier
