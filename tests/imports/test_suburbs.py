"""A suburb is one page, with its postcode, in any order of imports."""

import random
from itertools import permutations

import pytest

from ari_common.model.commands.core import Unlist
from ari_common.model.events.imports import SuburbsImported
from ari_common.model.namesakes import Namesake, suburbs_among
from ari_common.model.places import Suburb
from tests.support.rig import BONDI

SALES = "Address,Suburb,State,Postcode,Date,Price,Agency,Agent"
OFFICES = "Name,Agency,Suburb,State,Postcode,Suburbs served"


def given(postcode, records=1, **more):
    return Namesake(postcode, "NSW", records=records, **more)


def listed(postcode, **more):
    return given(postcode, 0, authority=2, **more)


@pytest.mark.parametrize(
    ("namesakes", "expected"),
    [
        ([given(None, 9), given("2026")], ["2026 None"]),
        ([given("2150", 2), given("2124"), given("1740", 9)], ["2150 2124 1740"]),
        ([given("2026", 3), given("2062"), given("2926"), given("3026")], ["2026 2062 2926 3026"]),
        ([given("2124"), given("2150", sales=1)], ["2150 2124"]),
        ([listed("2026"), given("2062", 2)], ["2026 2062"]),
        ([listed("2124"), listed("2150")._replace(records=1)], ["2150 2124"]),
        ([given("2250"), given("2650")], ["2250", "2650"]),
        ([given("2305", 9), given("2350", 3)], ["2305", "2350"]),
        ([listed("2305"), listed("2350")], ["2305", "2350"]),
        (
            [listed("2330", position=(-32, 151)), listed("2340", position=(-31, 151))],
            ["2330", "2340"],
        ),
        ([given("2250"), given("2630"), given(None)], ["2250", "2630", "None"]),
        ([listed("2250"), given("2630"), given(None)], ["2250", "2630 None"]),
        ([given("2250"), given("2630", since=7), given(None, 0, since=3)], ["2250", "2630 None"]),
    ],
)
def test_which_postcodes_are_one_suburb_in_any_order(namesakes, expected):
    for order in permutations(namesakes):
        assert [" ".join(str(x.postcode) for x in one) for one in suburbs_among(order)] == expected


def sale(number, suburb, postcode):
    return f"{number} Elm St,{suburb},NSW,{postcode},01/02/2030,900000,Gum Co,Mara Lindqvist"


def suburbs(rig):
    pages = (rig.page("suburbs", id) for id in rig.ids("suburbs"))
    return sorted((p["name"], p["postcode"], p["figures"]["sales"]) for p in pages)


def redirects(rig):
    return {x["from"]: x["to"] for x in rig.read("redirects")}


async def test_every_order_gives_the_same_suburbs_and_loses_no_address(rig, load):
    """Each suburb meets the four steps in an order of its own."""
    orders = {f"Elm{chr(97 + n) * 2}": order for n, order in enumerate(permutations("nsol"))}
    rng, published = random.Random(1), set()
    for turn in range(4):
        now = {step: [name for name in orders if orders[name][turn] == step] for step in "nsol"}
        rows = [sale(1, name, "") for name in now["n"]]
        postcodes = list(enumerate(("2150", "2150", "2150", "2105"), 2))
        rows += [sale(number, name, code) for name in now["s"] for number, code in postcodes]
        rows.append(sale(turn + 1, "Springfield", ("2250", "2630")[turn % 2]))
        rng.shuffle(rows)
        await rig.list_suburbs(*(Suburb(name, "NSW") for name in now["l"]))
        await load("sales", [SALES, *rows], source=f"source-{turn % 2}")
        offices = (f"Omar Tavita,{name} Homes,{name},NSW,2124,{name}" for name in now["o"])
        await load("agents", [OFFICES, *offices])
        assert len(rig.ids("suburbs")) == len({(name, code) for name, code, _ in suburbs(rig)})
        assert published <= rig.ids("suburbs")
        published = rig.ids("suburbs")

    springfields = [("Springfield", "2250", 2), ("Springfield", "2630", 2)]
    assert suburbs(rig) == [(name, "2150", 5) for name in orders] + springfields
    agents = [rig.page("agents", id) for id in rig.ids("agents")]
    assert {s["slug"] for a in agents for s in a["suburbs"] + a["suburbs_served"]} == published
    await rig.assert_a_rebuild_agrees(sizes=(3, 1000))


async def test_two_pages_that_become_one_redirect(rig, load):
    await load("sales", [SALES, sale(1, "Bondi", "2026"), sale(2, "Bondi", "2526")])
    assert len(rig.ids("suburbs")) == 2

    await load("sales", [SALES, sale(3, "Bondi", "2026")])

    assert suburbs(rig) == [("Bondi", "2026", 3)]
    assert redirects(rig) == {"/suburbs/bondi-nsw-2526": "/suburbs/bondi-nsw-2026"}


async def test_of_two_pages_that_an_older_release_made_the_first_stays(rig, load):
    for postcode in ("2124", "2150"):
        suburb = Suburb("Parramatta", "NSW", postcode)
        await rig.append(SuburbsImported(at=rig.clock(), source="own", suburbs=[suburb]))

    await load("sales", [SALES, sale(1, "Parramatta", "2150")])

    assert suburbs(rig) == [("Parramatta", "2150", 1)]
    assert redirects(rig) == {"/suburbs/parramatta-nsw-2150": "/suburbs/parramatta-nsw-2124"}


async def test_an_address_outlasts_the_source_that_gave_it(rig, load):
    await load("sales", [SALES, sale(1, "Bondi", ""), sale(1, "Manly", "2095")], source="partner")
    await load("sales", [SALES, sale(2, "Bondi", "2026"), sale(2, "Manly", "")])
    assert rig.ids("suburbs") == {"bondi-nsw", "manly-nsw-2095"}

    await rig.cli("sources", "remove", "partner", "--yes")

    assert suburbs(rig) == [("Bondi", "2026", 1), ("Manly", "2095", 1)]
    assert rig.ids("suburbs") == {"bondi-nsw", "manly-nsw-2095"}


async def test_a_removed_suburb_stays_out_under_any_postcode_until_it_is_listed(rig, load):
    await load("sales", [SALES, sale(1, "Bondi", ""), sale(2, "Bondi", "2026")])
    await rig.order(Unlist(suburbs=["Bondi 2026"]))
    await load("sales", [SALES, sale(3, "Bondi", "2027")])
    assert suburbs(rig) == []

    await rig.list_suburbs(Suburb("Bondi", "NSW"))
    await rig.export()

    assert suburbs(rig) == [("Bondi", "2026", 3)]
    await rig.assert_a_rebuild_agrees(sizes=(1, 1000))


async def test_a_suburb_takes_domains_postcode_and_is_searched_for_once(rig):
    await rig.start_sandbox([BONDI], agencies=1, agents=1)
    await rig.start_again()
    await rig.list_suburbs(Suburb("Bondi", "NSW"))
    await rig.run()
    assert rig.page("suburbs", "bondi-nsw")["postcode"] == "2026"

    await rig.list_suburbs(BONDI)

    assert (await rig.run()).calls == 0
    page = rig.page("suburbs", "bondi-nsw")
    assert (page["population"], page["harvest"]) == (BONDI.population, "complete")
