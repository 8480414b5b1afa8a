import asyncio

import pytest

from ari_common.errors import AriError
from ari_common.model.events.imports import ImportFinished, ListingRowsImported
from tests.imports.samples import AGENTS, SALES, names, page_of, pages
from tests.support.waiting import eventually


@pytest.mark.quick
async def test_someone_met_in_a_sale_is_the_person_in_the_agents_file(rig, load):
    report = await load("sales", SALES)
    met = rig.ids("agents"), rig.ids("agencies")
    later = await load("agents", AGENTS)

    assert (later.records["agent"].new, later.records["agent"].changed) == (0, 3)
    assert (report.rows, report.not_sales, report.sales.in_period) == (5, 1, 4)
    assert (rig.ids("agents"), rig.ids("agencies")) == met
    agent = page_of(rig, "agents", "Zebedee Quillon")
    assert (agent["mobile"], agent["figures"]["sales"]) == ("0491 570 006", 2)
    assert agent["figures"]["period"] == {"from": "2029-07-01", "to": "2030-06-30", "fixed": True}
    assert rig.read("suburbs/bondi-nsw-2026")["figures"]["median_price"] == 2_000_000
    assert b"domain.com" not in b"".join(pages(rig).values())


async def test_importing_again_in_any_order_appends_nothing_and_changes_no_byte(rig, load):
    await load("agents", AGENTS)
    await load("sales", SALES)
    before = len(await rig.envelopes()), rig.files()

    for kind, (heading, *rows) in [("agents", AGENTS), ("sales", SALES)]:
        await load(kind, [heading, *reversed(rows)])

    assert (len(await rig.envelopes()), rig.files()) == before


async def test_the_order_of_rows_and_files_changes_no_page(rig, load):
    await load("agents", AGENTS)
    await load("sales", SALES)
    expected = pages(rig)
    await rig.start_again()

    for kind, (heading, *rows) in [("sales", SALES), ("agents", AGENTS)]:
        await load(kind, [heading, *reversed(rows)])

    assert pages(rig) == expected


async def test_a_blank_clears_a_field_and_a_missing_column_keeps_it(rig, load):
    rig.set(export_emails=True)
    await load("agents", AGENTS)

    report = await load("agents", ["Name,Agency,Mobile", "Zebedee Quillon,Wattle Realty,"])

    agent = page_of(rig, "agents", "Zebedee Quillon")
    assert (agent["mobile"], agent["email"]) == (None, "zq@example.com")
    assert report.records["agent"].changed == 1


async def test_replace_retires_what_is_absent_unless_a_row_was_skipped(rig, load):
    rig.set(export_max_loss=1)
    await load("agents", AGENTS)

    doubtful = await load("agents", [*AGENTS[:3], "Omar Tavita,,,,,,"], replace=True)
    assert (doubtful.skipped.count, len(rig.ids("agents"))) == (1, 3)
    await load("agents", AGENTS[:3], replace=True)

    assert names(rig, "agents") == ["Mara Lindqvist", "Zebedee Quillon"]
    assert names(rig, "agencies") == ["Wattle Realty"]


async def test_a_later_row_corrects_or_takes_back_a_sale(rig, load):
    await load("sales", SALES)
    moved = SALES[1].replace("Wattle Realty,Zebedee Quillon", "Banksia Homes,Omar Tavita")

    await load("sales", [SALES[0], moved, SALES[3].replace("Sold", "Withdrawn")])

    assert page_of(rig, "agencies", "Wattle Realty")["figures"]["sales"] == 1
    assert page_of(rig, "agencies", "Banksia Homes")["figures"]["sales"] == 2


async def test_two_offices_of_one_name_have_a_page_each(rig, load):
    await load("agents", [row.replace("Banksia Homes", "Wattle Realty") for row in AGENTS])

    assert names(rig, "agencies") == ["Wattle Realty", "Wattle Realty"]


async def test_a_dry_run_or_a_file_that_fails_part_way_stores_nothing(rig, load):
    report = await load("sales", SALES, dry_run=True)
    with pytest.raises(AriError, match="line 7"):
        await load("sales", [*SALES, '"6 Elm St,Manly'])

    assert report.records["listing"].new == 4
    assert len(await rig.envelopes()) == 1


async def test_a_killed_import_publishes_nothing_and_running_it_again_finishes_it(rig, load):
    await load("agents", AGENTS)
    before = pages(rig)
    many = (f"{n} Elm St,Ryde,NSW,2112,01/02/2030,,Sold,Office {n % 2000}," for n in range(6000))
    (path := rig.folder / "many.csv").write_text("\n".join([SALES[0], *many]))
    async with rig.session() as context:
        start, child = await context.log.last_seq(), await rig.spawn("import", "sales", path)

        async def has_begun():
            return await context.log.last_seq() > start

        await eventually(has_begun)
    child.kill()
    await child.wait()
    assert len(await rig.events(ImportFinished)) == 1

    await rig.export()
    assert pages(rig) == before
    await load("sales", path)
    assert rig.read("suburbs/ryde-nsw-2112")["figures"]["sales"] == 6000


async def test_two_imports_at_once_take_turns(rig, load):
    (path := rig.folder / "sales.csv").write_text("\n".join(SALES))

    await asyncio.gather(*(rig.cli("import", "sales", path) for _ in range(2)))

    assert len(await rig.events(ListingRowsImported)) == 1


async def test_sales_outside_the_period_name_the_setting(rig):
    (path := rig.folder / "sales.csv").write_text("\n".join(SALES).replace("2030", "2025"))

    done = await rig.cli("import", "sales", path, sales_until="2020-01-01")

    assert "ARI_SALES_UNTIL=2025-02-04" in " ".join(done.out.split())
    assert "ari site" in done.out


async def test_melbourne_s_auction_results(rig, outside_data):
    rig.set(sales_until="2017-09-30")
    file = outside_data / "open/sales/melbourne-2016-17.csv"

    report = (await rig.cli("import", "sales", file, "--column", "agency=SellerG", "--json")).json

    sales = report["sales"]
    assert (report["rows"], sales["count"], sales["in_period"]) == (7448, 5847, 3834)
    assert report["repeats"] == 7448 - report["not_sales"] - 5847
    reservoir = page_of(rig, "suburbs", "Reservoir")
    assert (reservoir["figures"]["sales"], reservoir["figures"]["median_price"]) == (96, 652_000)
    assert (reservoir["agencies"][0]["name"], reservoir["agencies"][0]["sales"]) == ("Nelson", 20)


async def test_an_office_that_moves_or_gains_a_namesake_keeps_its_people(rig, load):
    await load("agents", AGENTS)
    await load("sales", SALES)
    people = rig.ids("agents")
    moved = [row.replace("Bondi,NSW,2026", "Ryde,NSW,2112") for row in AGENTS]

    await load("agents", [*moved])
    assert (rig.ids("agents"), len(rig.ids("agencies"))) == (people, 2)
    await load("agents", [*moved, "Ines Okafor,Wattle Realty,,,Epping,NSW,2121"])
    await load("sales", SALES)

    assert (len(rig.ids("agents") - people), len(rig.ids("agencies"))) == (1, 3)
    assert page_of(rig, "agents", "Zebedee Quillon")["figures"]["sales"] == 2


async def test_the_newest_sale_gives_an_agent_s_details(rig, load):
    def sale(day, mobile):
        return [f"{SALES[0]},Agent mobile", f"{SALES[1].replace('01/02', day)},{mobile}"]

    for day, mobile in [("02/02", "0491570006"), ("02/02", "0491570156"), ("01/02", "0491570157")]:
        await load("sales", sale(day, mobile))

    assert page_of(rig, "agents", "Zebedee Quillon")["mobile"] == "0491 570 156"


async def test_rows_of_one_sale_count_once_and_any_of_them_can_hide_its_price(rig, load):
    again = SALES[1].replace("1 Elm St", "1 Elm Street").replace("1000000,Sold", ",SN")

    await load("sales", [*SALES[:2], again])

    figures = page_of(rig, "suburbs", "Bondi")["figures"]
    assert (figures["sales"], figures["total_value"]) == (1, None)


async def test_an_offices_mail_address_is_no_suburb(rig, load):
    rows = ["Gum Co,Belconnen DC,ACT,2617,", "Ash Co,Sydney South,NSW,1235,Ryde"]

    await load("agents", ["Agency,Suburb,State,Postcode,Suburbs served", *rows])

    assert names(rig, "suburbs") == ["Ryde"]
    assert page_of(rig, "agencies", "Gum Co")["suburb"] == "Belconnen DC"
