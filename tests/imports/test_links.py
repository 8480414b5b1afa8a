"""Records from several sources, as pages."""

import pytest

from ari_common.model.commands.content import Pin
from ari_common.model.commands.core import Correct, Erase, Hide, Merge, Override, Split
from ari_common.model.events.answers import CommandRejected
from tests.imports.samples import AGENTS, PARTNER_AGENTS, SALES, id_of, names, page_of, pages
from tests.support.rig import BONDI


def sources_of(page):
    return [credit["source"] for credit in page["attributions"]]


def redirects(rig):
    return {redirect["from"]: redirect["to"] for redirect in rig.read("redirects")}


@pytest.fixture
async def harvested(rig, load):
    """Domain's office and its first agent were imported before, with a sale of theirs."""
    await rig.start_sandbox(agencies=2, agents=2, listings=0)
    rig.set(depth="sales", sales_until=rig.clock().date())
    agency = rig.agencies()[0]
    agent = agency.agents[0]
    agent.mobile = "0491 570 006"
    sale = rig.world.add_sale(agency.id, [agent.id])
    office = f"{agency.name} Pty Ltd,Bondi,NSW,2026"
    await load(
        "agents",
        [
            "Name,Mobile,Twitter,Agency,Suburb,State,Postcode",
            f"{agent.name},+61491570006,https://x.example/a,{office}",
        ],
    )
    return agency, agent, sale


async def test_a_harvest_takes_over_the_pages_and_removing_it_gives_them_back(rig, harvested):
    agency, agent, _ = harvested
    before, old = pages(rig), {s: rig.read(s)[0]["slug"] for s in ("agents", "agencies")}

    await rig.run()

    assert (len(rig.ids("agencies")), len(rig.ids("agents"))) == (2, 4)
    page = rig.page("agents", agent.id)
    assert (page["source"], page["twitter_url"]) == ("domain", "https://x.example/a")
    assert sources_of(page) == ["domain", "own"]
    assert redirects(rig)[f"/agents/{old['agents']}"] == f"/agents/{page['slug']}"
    assert redirects(rig)[f"/agencies/{old['agencies']}"].endswith(f"-{agency.id}")
    await rig.export(source_order="own")
    assert rig.page("agencies", agency.id)["name"] == f"{agency.name} Pty Ltd"
    await rig.cli("sources", "remove", "domain", "--yes", source_order="own")
    assert {n: d for n, d in pages(rig).items() if n.startswith("agen")} == {
        n: d for n, d in before.items() if n.startswith("agen")
    }


async def test_a_page_stays_at_domain_s_id_without_domain_s_fields_once_they_are_too_old(
    rig, load, harvested
):
    _, agent, _ = harvested
    await rig.run()
    rig.next_day(10)
    await load("agents", AGENTS[::3])

    await rig.export(max_age_days=5, export_max_loss=1)

    page = rig.page("agents", agent.id)
    assert (sources_of(page), page["photo_url"], page["figures"]["sales"]) == (["own"], None, None)


async def test_an_erased_person_is_kept_out_under_a_new_id_from_domain(rig, harvested):
    _, agent, _ = harvested
    await rig.order(Erase(agent=rig.read("agents")[0]["id"]))

    await rig.run()

    assert str(agent.id) not in rig.ids("agents")
    assert len(rig.ids("agents")) == 3
    assert "570 006" not in await rig.everything_stored()


async def test_one_sale_from_two_sources_counts_once_and_either_can_hide_its_price(rig, load):
    await load("sales", SALES)
    theirs = [
        SALES[0],
        "1 Elm Street,Bondi,NSW,,08/02/2030,1000000,Sold,Wattle Realty,Zebedee Quillon",
        "2 Elm Street,Bondi,NSW,,02/02/2030,undisclosed,Sold,Wattle Realty,Zebedee Quillon",
        "3 Elm Street,Bondi,NSW,,03/02/2030,,Sold,Wattle Realty,Mara Lindqvist",
        "1/3 Elm Street,Bondi,NSW,,03/02/2030,500000,Sold,Wattle Realty,Mara Lindqvist",
    ]

    await load("sales", theirs, source="partner")

    totals = [
        (page["figures"]["sales"], page["figures"]["total_value"])
        for page in (
            page_of(rig, "suburbs", "Bondi"),
            page_of(rig, "agencies", "Wattle Realty"),
            page_of(rig, "agents", "Zebedee Quillon"),
        )
    ]
    assert totals == [(4, 5_500_000), (4, 5_500_000), (2, 1_000_000)]


async def test_an_operator_settles_pairs_for_good(rig, load, two_sources):
    [pair] = (await rig.cli("duplicates", "--json")).json
    maras = pair["first"]["id"], pair["second"]["id"]
    assert (pair["reasons"], pair["doubts"]) == (["a like name", "one agency"], ["other mobiles"])
    assert "one mobile" in (await rig.cli("explain", "agent", two_sources[1])).out

    await rig.cli("merge", "agent", *maras)
    await rig.cli("split", "agent", two_sources[1])
    await load(
        "agents", [row.replace("Director", "Owner") for row in PARTNER_AGENTS], source="partner"
    )

    assert names(rig, "agents") == [
        "Mara Lindqvist",
        "Omar Tavita",
        "Zeb Quillon",
        "Zebedee Quillon",
    ]
    assert (await rig.cli("duplicates", "--json")).json == []
    await rig.order(Merge(kind="agent", ids=tuple(two_sources)))
    await rig.export()
    assert len(rig.ids("agents")) == 3
    assert isinstance(
        await rig.order(Split(kind="agent", id=id_of(rig, "agents", "Omar Tavita"))),
        CommandRejected,
    )
    await rig.assert_a_rebuild_agrees(sizes=(1, 1000))


async def test_orders_follow_the_records(rig, load, two_sources):
    older, newer = two_sources
    await rig.order(Correct(agent=newer, fields={"last_name": "Quill", "mobile": ""}))
    await rig.order(Pin(agent=newer, text="His own words."))
    await rig.export()
    page = rig.page("agents", older)
    assert (page["name"], page["mobile"], page["content"]["text"]) == (
        "Zeb Quill",
        None,
        "His own words.",
    )

    await rig.order(Hide(agent=older))
    await load(
        "agents", ["Name,Agency,Email", "Zebedee Quill,Elsewhere,zq@example.com"], source="third"
    )
    assert not any("Quill" in name for name in names(rig, "agents"))
    await rig.cli("sources", "remove", "own", "--yes")
    assert not any("Quill" in name for name in names(rig, "agents"))


async def test_a_correction_is_compared_with_no_new_import(rig, two_sources):
    first, second = (page["id"] for page in rig.read("agents") if page["name"] == "Mara Lindqvist")

    for id in (first, second):
        await rig.order(Correct(agent=id, fields={"mobile": "0491 570 313"}))
    await rig.export()

    assert names(rig, "agents").count("Mara Lindqvist") == 1


async def test_a_link_outlasts_a_new_mobile(rig, load, two_sources):
    await load(
        "agents",
        [row.replace("+61491570006", "0491 570 313") for row in PARTNER_AGENTS],
        source="partner",
    )

    assert rig.page("agents", two_sources[0])["mobile"] == "0491 570 313"
    assert two_sources[1] not in rig.ids("agents")


async def test_an_erasure_reaches_every_record_and_a_nickname(rig, load, two_sources):
    await rig.order(Erase(agent=two_sources[1]))
    mara = next(a["id"] for a in rig.read("agents") if a["name"] == "Mara Lindqvist")
    again = [
        "Name,Agency,Mobile",
        "Zebedee Quillon,Wattle Realty P/L,",
        "Zeb Quillon,New,0491570006",
    ]

    report = await load("agents", again, source="third")

    assert report.erased == 2
    assert "quillon" not in (await rig.everything_stored()).lower()
    assert "may be the same person" in (await rig.order(Erase(agent=mara))).message
    await rig.export()
    await rig.assert_a_rebuild_agrees()


async def test_an_agent_on_two_rosters_keeps_one_main_agency_and_is_listed_at_both(rig):
    await rig.start_sandbox(agencies=2, agents=2)
    first, second = rig.agencies(BONDI)
    second.agents.append(agent := first.agents[1])
    await rig.run()
    page = rig.page("agents", agent.id)

    for agency in (first, second, first):
        rig.next_day()
        await rig.order(Override(agency=agency.id))
        await rig.run()
        assert rig.page("agents", agent.id)["agency"] == page["agency"]

    assert {page["agency"]["id"], page["other_agencies"][0]["id"]} == rig.ids("agencies")
    for id in rig.ids("agencies"):
        assert str(agent.id) in [member["id"] for member in rig.page("agencies", id)["agents"]]
