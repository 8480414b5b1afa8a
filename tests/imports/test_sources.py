"""Orders and commands treat a record of any source alike."""

import pytest

from ari_common.model.commands.content import Pin
from ari_common.model.commands.core import Correct, Erase, Hide
from tests.imports.samples import AGENTS, SALES, id_of, names, page_of, pages
from tests.support.rig import RYDE


@pytest.fixture
async def imported(rig, load):
    rig.set(export_max_loss=1)
    await load("agents", AGENTS)
    await load("sales", SALES)


async def test_orders_hold_through_another_import_a_backup_and_a_rebuild(rig, load, imported):
    mara, omar = (id_of(rig, "agents", name) for name in ("Mara Lindqvist", "Omar Tavita"))
    await rig.order(Correct(agent=mara, fields={"job_position": "Auctioneer"}))
    await rig.order(Pin(agent=mara, text="She knows Bondi."))
    await rig.order(Hide(agent=omar))
    await load("agents", [row.replace("example.com", "example.org") for row in AGENTS])
    before = pages(rig)

    await rig.cli("backup", "backup.zip")
    await rig.servers.wipe()
    await rig.cli("restore", "backup.zip", "--yes")

    assert pages(rig) == before
    assert names(rig, "agents") == ["Mara Lindqvist", "Zebedee Quillon"]
    assert "She knows Bondi." in str(rig.page("agents", mara))
    assert [row["id"] for row in (await rig.cli("find", "ml@example.org", "--json")).json] == [mara]
    fields = (await rig.cli("explain", "agent", mara, "--json")).json["fields"]
    assert fields["job_position"]["chosen"]["source"] == "correction"
    assert fields["email"]["chosen"]["source"] == "own"


async def test_an_erased_person_stays_out_and_a_namesake_does_not(rig, load, imported):
    await rig.order(Erase(agent=id_of(rig, "agents", "Zebedee Quillon")))
    moved = "Zebedee Quillon,Gum Tree Sales,+61 491 570 006,,Ryde,NSW,2112"

    reports = [
        await load("agents", AGENTS),
        await load("sales", SALES),
        await load("agents", [AGENTS[0], moved], source="partner"),
    ]

    assert [report.erased for report in reports] == [1, 1, 1]
    assert "quillon" not in (await rig.everything_stored()).lower()
    assert page_of(rig, "agencies", "Wattle Realty")["figures"]["sales"] == 3
    namesake = "Zebedee Quillon,Far Away,0491 570 110,,Dubbo,NSW,2830"
    await load("agents", [AGENTS[0], namesake], source="third")
    assert "Zebedee Quillon" in names(rig, "agents")


async def test_each_page_credits_its_own_source_and_purge_takes_only_domain(rig, load, imported):
    own = pages(rig)
    await rig.start_sandbox([RYDE], agencies=1, agents=1)
    await rig.run()
    credits = {
        tuple(credit["source"] for credit in rig.page("agencies", id)["attributions"]): id
        for id in rig.ids("agencies")
    }
    assert credits.keys() == {("own",), ("domain",)}
    assert credits["domain",].isdigit()

    await rig.cli("purge", "--yes")

    assert pages(rig) == own


async def test_removing_a_source_leaves_the_pages_of_the_others(rig, load, imported):
    own = pages(rig)
    theirs = [AGENTS[0], "Ines Okafor,Gum Tree Sales,0491 570 158,,Ryde,NSW,2112"]
    await load("agents", theirs, source="partner", credit={"text": "Partner Pty Ltd"})
    listed = (await rig.cli("sources", "--json")).json
    assert [(s["name"], s["agents"], s["listings"]) for s in listed] == [
        ("own", 3, 4),
        ("partner", 1, 0),
    ]
    assert page_of(rig, "agents", "Ines Okafor")["attributions"][0]["text"] == "Partner Pty Ltd"

    assert "partner" in (await rig.cli("sources", "remove", "typo", "--yes", code=1)).err
    await rig.cli("sources", "remove", "partner", "--yes")

    assert pages(rig) == own
    assert "okafor" not in (await rig.everything_stored()).lower()


async def test_with_no_key_a_run_needs_only_something_to_do(rig, load):
    refusal = (await rig.cli("run", code=1)).err
    assert "ari import" in refusal
    assert "ARI_DOMAIN_API_KEY" in refusal
    await load("sales", SALES)

    run, doctor = await rig.cli("run"), await rig.cli("doctor")

    assert (run.out + run.err).count("not set up") == 1
    assert "problem" not in doctor.out
