"""What arrives after the first import, and what an operator does about it."""

import re
from datetime import timedelta

import pytest

from ari_common.model.commands.core import Correct, Erase, Hide, Merge, Split
from ari_common.model.events.answers import CommandApplied
from ari_processor.importing.report import DOUBTED, ERASED, HIDDEN
from tests.imports.samples import id_of, names, page_of, pages

KESTREL, OSPREY = "Kestrel Realty", "Osprey Homes"
IMOGEN, CALLUM, PRIYA, HUGO = "Imogen Farrow", "Callum Dreyer", "Priya Venkat", "Hugo Stanmore"
MOBILES = {
    IMOGEN: "0491 570 737",
    CALLUM: "0491 571 266",
    PRIYA: "0491 571 491",
    HUGO: "0491 571 804",
}
SHOPS = {KESTREL: "03 5550 4100,12 Larch Street", OSPREY: "03 5550 4200,80 Fir Road"}
TEAMS = {IMOGEN: KESTREL, CALLUM: KESTREL, PRIYA: OSPREY, HUGO: OSPREY}


def roster(*posts):
    """Each post is a name and an office."""
    rows = (f"{n},{at},{MOBILES[n]},{SHOPS[at]},Thornbury,VIC,3071" for n, at in posts)
    return ["Name,Agency,Mobile,Office phone,Office address,Suburb,State,Postcode", *rows]


def sale(address, agent=IMOGEN, agency=KESTREL, day="02/03/2030", price=900_000):
    return f"{address},Thornbury,VIC,3071,{day},{price},{agency},{agent}"


def sales(*rows):
    return ["Address,Suburb,State,Postcode,Date,Price,Agency,Agent", *rows]


def figure(rig, section, name, of="sales"):
    return page_of(rig, section, name)["figures"][of]


def counts(rig, section):
    return sorted(
        (entry["name"], rig.page(section, entry["id"])["figures"]["sales"])
        for entry in rig.read(section)
    )


def published(rig):
    return b"\n".join(pages(rig).values()).decode()


async def order(rig, command):
    answer = await rig.order(command)
    assert isinstance(answer, CommandApplied), answer
    await rig.export()


@pytest.fixture(autouse=True)
def _pages_may_go(rig):
    rig.set(export_max_loss=1)


@pytest.fixture
async def first_week(load):
    """Imogen has two sales, and the others one each."""
    await load("agents", roster(*TEAMS.items()))
    posts = enumerate([(IMOGEN, KESTREL), *TEAMS.items()], 1)
    await load("sales", sales(*(sale(f"{n} Alder St", *post) for n, post in posts)))


@pytest.mark.usefixtures("first_week")
@pytest.mark.parametrize(("command", "why"), [(Erase, ERASED), (Hide, HIDDEN)])
async def test_respelt_sales_bring_nobody_back_and_count_for_the_agency(rig, load, command, why):
    await rig.order(command(agent=id_of(rig, "agents", IMOGEN)))
    respelt = sales(
        sale("1 Birch St", IMOGEN, "Kestrel Real Estate"),
        sale("2 Birch St", "I. Farrow"),
        sale("3 Birch St", "Imogen Farow", "Kestrel Realty Thornbury"),
        sale("4 Birch St", CALLUM, "Kestrel Realty Pty Ltd"),
    )

    report = await load("sales", respelt)

    assert counts(rig, "agents") == [(CALLUM, 2), (HUGO, 1), (PRIYA, 1)]
    assert counts(rig, "agencies") == [(KESTREL, 7), (OSPREY, 2)]
    kept_back = sorted((record.where[-1], record.why) for record in report.kept_back)
    assert kept_back == [("2", why), ("3", why), ("4", why)]
    text = await rig.everything_stored() if command is Erase else published(rig)
    assert not re.search("imogen|farr?ow", text, re.IGNORECASE)


async def test_a_sale_s_spelling_renames_nobody(rig, load):
    await load("agents", roster(*TEAMS.items()))
    before = rig.read("agents"), rig.read("agencies")
    respelt = sales(
        sale("1 Birch St", "Cal Dreyer", "KESTREL REALTY PTY LTD"),
        sale("2 Birch St", "IMOGEN FARROW", "kestrel realty"),
    )

    await load("sales", respelt)

    for section, entries in zip(("agents", "agencies"), before, strict=True):
        assert {(e["name"], e["slug"]) for e in rig.read(section)} == {
            (e["name"], e["slug"]) for e in entries
        }
    assert figure(rig, "agencies", KESTREL) == 2


async def test_a_mended_date_or_price_makes_no_second_sale(rig, load):
    await load("sales", sales(sale("1 Alder St"), sale("2 Alder St")))

    await load(
        "sales", sales(sale("1 Alder St", day="04/03/2030"), sale("2 Alder Street", price=950_000))
    )

    figures = page_of(rig, "agents", IMOGEN)["figures"]
    assert (figures["sales"], figures["total_value"]) == (2, 1_850_000)


@pytest.mark.usefixtures("first_week")
async def test_a_rebranded_office_keeps_its_sales_and_its_address_redirects(rig, load):
    old = page_of(rig, "agencies", OSPREY)
    rebranded = [row.replace(OSPREY, "Plover Property") for row in roster(*TEAMS.items())]

    await load("agents", rebranded, replace=True)

    assert counts(rig, "agencies") == [(KESTREL, 3), ("Plover Property", 2)]
    new, priya = page_of(rig, "agencies", "Plover Property"), page_of(rig, "agents", PRIYA)
    redirects = {redirect["from"]: redirect["to"] for redirect in rig.read("redirects")}
    assert redirects[f"/agencies/{old['slug']}"] == f"/agencies/{new['slug']}"
    assert (priya["agency"]["id"], priya["figures"]["sales"]) == (new["id"], 1)
    assert not any(post["until"] for post in priya["agency_history"])


def career(rig, name):
    """Their agencies now, and each post with whether it has ended."""
    page = page_of(rig, "agents", name)
    posts = {(post["agency_name"], bool(post["until"])) for post in page["agency_history"]}
    return [agency["name"] for agency in (page["agency"], *page["other_agencies"])], posts


def team(rig, agency):
    return sorted(member["name"] for member in page_of(rig, "agencies", agency)["agents"])


@pytest.mark.usefixtures("first_week")
@pytest.mark.parametrize("replace", [True, False])
async def test_a_move_and_a_move_back_keep_one_page_with_a_history(rig, load, replace):
    id = id_of(rig, "agents", IMOGEN)

    for new, old in ((OSPREY, KESTREL), (KESTREL, OSPREY)):
        await load("agents", roster(*(TEAMS | {IMOGEN: new}).items()), replace=replace)

        assert career(rig, IMOGEN) == ([new], {(old, True), (new, False)})
        assert (id_of(rig, "agents", IMOGEN), figure(rig, "agents", IMOGEN)) == (id, 2)
        assert (IMOGEN in team(rig, new), IMOGEN in team(rig, old)) == (True, False)
        assert counts(rig, "agencies") == [(KESTREL, 3), (OSPREY, 2)]


async def test_one_file_that_lists_a_person_at_two_offices_keeps_both(rig, load):
    await load("agents", roster(*TEAMS.items()))

    await load("agents", roster(*TEAMS.items(), (IMOGEN, OSPREY)))

    agencies, posts = career(rig, IMOGEN)
    assert sorted(agencies) == [KESTREL, OSPREY]
    assert not any(has_ended for _, has_ended in posts)
    assert (team(rig, KESTREL), team(rig, OSPREY)) == ([CALLUM, IMOGEN], [HUGO, IMOGEN, PRIYA])


async def test_a_feed_s_listing_that_is_stale_or_sold_is_not_for_sale(rig, load):
    today = rig.clock().date()
    rig.set(sales_until=today)

    def listing(number, days_ago):
        heard = today - timedelta(days_ago)
        return (
            f'<residential modTime="{heard}-10:00:00" status="current"><agentID>KES</agentID>'
            f'<uniqueID>L{number}</uniqueID><listingAgent id="1"><name>{IMOGEN}</name>'
            f"</listingAgent><address><streetNumber>{number}</streetNumber>"
            "<street>Alder Street</street><suburb>Thornbury</suburb><state>VIC</state>"
            "<postcode>3071</postcode></address></residential>"
        )

    feed = ["<propertyList>", listing(1, 400), listing(2, 20), listing(3, 20), "</propertyList>"]

    await load("listings", feed, offices={"KES": KESTREL})
    assert figure(rig, "agents", IMOGEN, "current_listings") == 2

    await load("sales", sales(sale("2 Alder St", PRIYA, OSPREY, f"{today:%d/%m/%Y}")), "partner")
    assert figure(rig, "agents", IMOGEN, "current_listings") == 1
    assert figure(rig, "agencies", KESTREL, "current_listings") == 1


async def test_a_file_that_repeats_its_sales_counts_each_once_and_says_so(rig, load):
    weekly = (sale("1 Alder St", day=f"{day:02}/03/2030") for day in (2, 9, 16))
    units = (sale(f"{unit}/9 Birch St", price=500_000) for unit in ("U2", "Unit 2"))

    report = await load("sales", sales(*weekly, *units))

    assert (report.sales.count, report.sales.in_period, report.repeats) == (2, 2, 3)
    figures = page_of(rig, "suburbs", "Thornbury")["figures"]
    assert (figures["sales"], figures["total_value"]) == (2, 1_400_000)


async def test_a_file_s_spellings_of_an_office_make_one_page(rig, load):
    posts = [
        (IMOGEN, KESTREL),
        (IMOGEN, "Kestrel Realty - Darebin"),
        (PRIYA, "Osprey Darebin"),
        (PRIYA, "Osprey Darebin - DAREBIN CITY"),
        (HUGO, "ONE/ROOF Northside"),
        (HUGO, "ONEROOF Northside"),
    ]

    await load("sales", sales(*(sale(f"{n} Alder St", *post) for n, post in enumerate(posts, 1))))

    assert counts(rig, "agents") == [(HUGO, 2), (IMOGEN, 2), (PRIYA, 2)]
    assert [count for _, count in counts(rig, "agencies")] == [2, 2, 2]


async def test_a_list_that_gives_no_suburb_joins_the_sales_of_its_staff(rig, load):
    await load("sales", sales(sale("1 Alder St"), sale("2 Alder St", CALLUM)), "one")
    rows = (f"{name},{KESTREL},{MOBILES[name]},VIC" for name in (IMOGEN, CALLUM))

    await load("agents", ["Name,Agency,Mobile,State", *rows], "two")

    assert counts(rig, "agencies") == [(KESTREL, 2)]
    assert counts(rig, "agents") == [(CALLUM, 1), (IMOGEN, 1)]


async def test_a_brand_s_sales_from_two_sources_are_on_one_page(rig, load):
    rows = sales(*(sale(f"{n} Alder St", "", "Ray White") for n in (1, 2)))

    for source in ("one", "two"):
        await load("sales", rows, source)

    assert counts(rig, "agencies") == [("Ray White", 2)]


async def test_a_blanked_mobile_stays_out_of_every_field_and_every_plausible_page(rig, load):
    await load("agents", roster(*TEAMS.items()))
    await rig.order(Correct(agent=id_of(rig, "agents", IMOGEN), fields={"mobile": ""}))
    theirs = [
        "Name,Agency,Phone,Position,Bio,Suburb,State",
        f"{IMOGEN},{KESTREL},+61 491 570 737,Director,Ring me on 0491-570-737.,Thornbury,VIC",
    ]
    relative = [theirs[0], "Isaac Farrow,Plover,0491570737,Partner,Text (0491) 570737,Kew,VIC"]

    await load("agents", theirs, "partner")
    await load("agents", relative, "third")

    assert page_of(rig, "agents", IMOGEN)["job_position"] == "Director"
    assert page_of(rig, "agents", "Isaac Farrow")["job_position"] == "Partner"
    assert not re.search(r"491\W*570\W*737", published(rig))


async def test_a_blanked_mobile_stays_off_their_office_s_page(rig, load):
    await load("agents", roster(*TEAMS.items()))
    await rig.order(Correct(agent=id_of(rig, "agents", IMOGEN), fields={"mobile": ""}))

    await load(
        "agents", [row.replace("03 5550 4100", MOBILES[IMOGEN]) for row in roster(*TEAMS.items())]
    )

    assert not re.search(r"491\W*570\W*737", published(rig))


async def test_a_hidden_person_s_plausible_match_is_kept_back_until_it_is_split(rig, load):
    await load("agents", roster(*TEAMS.items()))
    await rig.order(Hide(agent=id_of(rig, "agents", IMOGEN)))

    report = await load("sales", sales(sale("1 Birch St", IMOGEN, OSPREY)), "partner")

    [kept_back] = report.kept_back
    assert (kept_back.why, names(rig, "agents")) == (DOUBTED, [CALLUM, HUGO, PRIYA])
    await order(rig, Split(kind="agent", id=kept_back.id))
    page = page_of(rig, "agents", IMOGEN)
    assert (page["id"], page["agency"]["name"], page["mobile"]) == (kept_back.id, OSPREY, None)


async def test_a_row_wrongly_kept_out_as_erased_is_let_in_by_a_split(rig, load):
    await load("agents", roster(*TEAMS.items()))
    await rig.order(Erase(agent=id_of(rig, "agents", IMOGEN)))
    rows = sales(sale("1 Birch St", "Imogen Furrow"))
    [kept_back] = (await load("sales", rows)).kept_back
    assert kept_back.why == ERASED

    await order(rig, Split(kind="agent", id=kept_back.id))
    report = await load("sales", rows)

    assert (report.kept_back, figure(rig, "agents", "Imogen Furrow")) == ([], 1)
    await load("sales", sales(sale("2 Birch St")), "third")
    assert "Farrow" not in await rig.everything_stored()
    assert figure(rig, "agents", "Imogen Furrow") == 1
    await rig.assert_a_rebuild_agrees(sizes=(1, 1000))


async def test_pairs_are_listed_with_their_values_and_two_sales_can_be_merged_and_split(rig, load):
    await load("sales", sales(sale("1 Alder St")))
    theirs = sale("1 Alder St", day="09/03/2030", price=990_000), sale("2 Fir St", IMOGEN, OSPREY)
    await load("sales", sales(*theirs), "partner")
    before = pages(rig)

    pairs = (await rig.cli("duplicates", "--json")).json

    agent, pair = sorted(pairs, key=lambda pair: pair["kind"])
    assert (agent["kind"], agent["agree"]["last_name"]) == ("agent", "Farrow")
    assert sorted(agent["differ"]["agency"]) == [KESTREL, OSPREY]
    assert (pair["kind"], pair["agree"]["address"]) == ("sale", "1 Alder St")
    assert {name: sorted(values) for name, values in pair["differ"].items()} == {
        "date": ["2030-03-02", "2030-03-09"],
        "price": [900_000, 990_000],
    }
    ids = pair["first"]["id"], pair["second"]["id"]
    await order(rig, Merge(kind="sale", ids=ids))
    assert figure(rig, "suburbs", "Thornbury") == 2
    await order(rig, Split(kind="sale", id=ids[0]))
    assert pages(rig) == before
    assert await rig.query("select kind from duplicates(null, 0)") == [{"kind": "agent"}]


async def test_a_merge_takes_three_ids(rig, load):
    posts = enumerate(TEAMS.items(), 1)
    await load("sales", sales(*(sale(f"{n} Alder St", *post) for n, post in posts)))
    ids = [id_of(rig, "agents", name) for name in (IMOGEN, CALLUM, PRIYA)]

    await rig.cli("merge", "agent", *ids)
    await rig.export()

    assert sorted(count for _, count in counts(rig, "agents")) == [1, 3]
    assert len(rig.read("redirects")) >= 2


async def test_rivals_that_sell_in_one_block_and_colleagues_on_one_sale_stay_two(rig, load):
    units = [(KESTREL, 3), (KESTREL, 4), (KESTREL, 5), (OSPREY, 11), (OSPREY, 12), (OSPREY, 13)]
    rows = [sale(f"{unit}/20 Alder St", "", agency) for agency, unit in units]

    await load("sales", sales(*rows, sale("1 Birch St", "Rajesh Patel & Ramesh Patel")))

    assert counts(rig, "agencies") == [(KESTREL, 4), (OSPREY, 3)]
    assert names(rig, "agents") == ["Rajesh Patel", "Ramesh Patel"]


async def test_a_file_for_each_office_does_not_move_someone_who_is_at_both(rig, load):
    for office in (KESTREL, OSPREY, KESTREL):
        await load("agents", roster((IMOGEN, office)))

    page = page_of(rig, "agents", IMOGEN)
    assert (len(page["other_agencies"]), page["agency_history"]) == (1, [])


async def test_older_sales_do_not_move_an_agent_back(rig, load):
    for agency, day in [(OSPREY, "02/03/2030"), (KESTREL, "02/08/2029")]:
        heading, row = sales(sale("1 Birch St", agency=agency, day=day))
        await load("sales", [f"{heading},Agent mobile", f"{row},{MOBILES[IMOGEN]}"])

    assert page_of(rig, "agents", IMOGEN)["agency"]["name"] == OSPREY


async def test_a_typo_in_a_street_or_an_office_makes_no_second_sale(rig, load):
    await load("sales", sales(sale("1 Banksia St")))

    await load("sales", sales(sale("1 Bnaksia St", agency="Kestrel Raelty", price="")), "gazette")

    assert counts(rig, "agencies") == [(KESTREL, 1)]


async def test_a_repeated_sale_that_names_no_agent_keeps_its_own(rig, load):
    await load("sales", sales(sale("1 Birch St")))

    await load("sales", sales(sale("1 Birch St", "")))

    assert figure(rig, "agents", IMOGEN) == 1


async def test_one_file_s_two_offices_of_one_name_and_suburb_are_two(rig, load):
    rows = (f"{KESTREL},{door},Thornbury,VIC" for door in ("12 Larch Street", "80 Fir Road"))

    await load("agents", ["Agency,Address,Suburb,State", *rows])

    assert names(rig, "agencies") == [KESTREL, KESTREL]


async def test_a_phone_that_one_office_gives_up_is_no_longer_a_switchboard(rig, load):
    heading = "Name,Agency,Office phone,Suburb,State"
    egret, plover = f"{HUGO},Egret Realty,03 5550 4300,Kew,VIC", f"{PRIYA},Plover,{{}},Mildura,VIC"
    await load("agents", [heading, egret, plover.format("03 5550 4300")])
    await load("agents", [heading, f"{CALLUM},Egret Partners,03 5550 4300,Kew,VIC"], "partner")
    assert len(names(rig, "agencies")) == 3

    await load("agents", [heading, egret, plover.format("03 5550 4400")])

    assert len(names(rig, "agencies")) == 2


async def test_a_page_takes_a_list_s_full_name_over_another_s_initial(rig, load):
    heading, row = roster((IMOGEN, KESTREL))
    await load("agents", [heading, row])
    await load("agents", [heading, row.replace("Imogen", "I.")], "partner")

    assert names(rig, "agents") == [IMOGEN]
