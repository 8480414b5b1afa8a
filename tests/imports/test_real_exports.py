"""Sales with no agency or with two, and those that are no homes."""

from tests.imports.samples import names, page_of

HEADINGS = "Address,Suburb,State,Date,Price,Type,Agency,Agent"


def sale(number, agency, suburb="Bondi", price=1_000_000, kind="House", agent=""):
    return f"{number} Elm St,{suburb},NSW,01/02/2030,{price},{kind},{agency},{agent}"


def sales_of(rig, section):
    return {name: page_of(rig, section, name)["figures"]["sales"] for name in names(rig, section)}


async def test_a_sale_with_no_agency_counts_for_its_suburb_alone(rig, load):
    rows = sale(1, "Ash Co"), sale(2, ""), sale(3, "Private sale", "Manly"), sale(4, "")
    report = await load("sales", [HEADINGS, *rows, sale(5, "", kind="Industrial")])

    assert (report.without_agency, report.commercial) == (3, 1)
    assert sales_of(rig, "suburbs") == {"Bondi": 3, "Manly": 1}
    assert sales_of(rig, "agencies") == {"Ash Co": 1}
    assert page_of(rig, "suburbs", "Manly")["recent_sales"][0]["agency"] is None

    # One gains its agency, one is repeated without it, and another source knows whose a third was.
    await load("sales", [HEADINGS, sale(2, "Ash Co"), sale(1, "")])
    await load("sales", [HEADINGS, sale(4, "Ash Co"), sale(2, "")], source="partner")

    assert sales_of(rig, "suburbs") == {"Bondi": 3, "Manly": 1}
    assert sales_of(rig, "agencies") == {"Ash Co": 3}
    assert page_of(rig, "suburbs", "Bondi")["recent_sales"][0]["agency"]["name"] == "Ash Co"
    await rig.cli("site", "--out", "site")
    assert "3 Elm St" in (rig.folder / "site/suburbs/manly-nsw/index.html").read_text()
    await rig.assert_a_rebuild_agrees(sizes=(2,))


async def test_a_joint_sale_counts_for_both_agencies_and_makes_them_no_closer(rig, load):
    await load("sales", [HEADINGS, *(sale(n, "Ashgrove/Birchley") for n in range(1, 9))])

    assert sales_of(rig, "agencies") == {"Ashgrove": 8, "Birchley": 8}
    assert sales_of(rig, "suburbs") == {"Bondi": 8}
    assert await rig.query("select from duplicates(null, 0)") == []


async def test_a_week_that_says_nothing_new_of_anyone_logs_only_its_sales(rig, load):
    await load("sales", [HEADINGS, sale(1, "Ash Co", agent="Pat Lee")])
    before = len(await rig.envelopes())

    later = sale(2, "Ash Co", agent="Pat Lee").replace("01/02", "08/02")
    await load("sales", [HEADINGS, later, sale(1, "Ash Co", price="see note")])

    kinds = {type(envelope.event).__name__ for envelope in (await rig.envelopes())[before:]}
    assert kinds == {"ListingRowsImported", "FilesRead", "ImportFinished", "RecordsCompared"}
    assert page_of(rig, "agents", "Pat Lee")["figures"]["total_value"] == 2_000_000


async def test_an_agent_stays_with_a_sale_only_at_their_own_agency(rig, load):
    await load("sales", [HEADINGS, *(sale(n, "Ashgrove", agent="Pat Lee") for n in (1, 2, 3))])

    later = sale(1, "Birchley"), sale(2, "Ashgrove/Birchley"), sale(3, "Private sale")
    await load("sales", [HEADINGS, *later])

    assert sales_of(rig, "agents") == {"Pat Lee": 1}
    assert sales_of(rig, "agencies") == {"Ashgrove": 1, "Birchley": 2}


async def test_what_one_report_hides_is_hidden_though_none_names_an_agency(rig, load):
    await load("sales", [HEADINGS, sale(1, "")])

    hiding = f"{HEADINGS},Hide address", f"{sale(1, '', price='undisclosed')},yes"
    await load("sales", list(hiding), source="partner")

    [shown] = page_of(rig, "suburbs", "Bondi")["recent_sales"]
    assert (shown["address"], shown["price"]) == (None, None)
