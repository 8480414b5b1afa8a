"""Leaving a sale out, the list of edits, and what an erasure says and keeps."""

from ari_common.model.commands.content import Pin
from ari_common.model.commands.core import Correct, Erase, Exclude, Hide, Include, Unhide
from ari_common.model.events.answers import CommandRejected
from ari_processor.edits import standing_edits
from ari_processor.sales import find_sales
from tests.imports.samples import AGENTS, SALES, id_of, page_of
from tests.support.rig import BONDI

THEIRS = [SALES[0], SALES[2].replace("Elm St", "Elm Street")]


async def report(rig, read, *args):
    async with rig.session() as context, context.database.snapshot() as connection:
        return await read(connection, *args)


def totals(rig):
    pages = [("agents", "Zebedee Quillon"), ("agencies", "Wattle Realty"), ("suburbs", "Bondi")]
    return [page_of(rig, *page)["figures"]["total_value"] // 10**6 for page in pages]


async def test_a_sale_stays_out_whoever_reports_it_until_it_is_put_back(rig, load):
    await load("sales", SALES)
    [sale] = (await rig.cli("sales", "list", "2", "elm", "--json")).json
    rig.next_day(2)

    await rig.order(Exclude(sale=sale["id"], reason="Zebedee says it fell through"))
    await rig.export()

    assert totals(rig) == [1, 5, 5]
    assert page_of(rig, "suburbs", "Bondi")["lastmod"] == str(rig.clock().date())
    listed = page_of(rig, "suburbs", "Bondi")["recent_sales"]
    assert [entry["address"] for entry in listed] == ["3 Elm St", "1 Elm St"]
    await load("sales", [line.replace("2000000", "3000000") for line in SALES], replace=True)
    await load("sales", [row.replace("2000000", "3000000") for row in THEIRS], source="partner")
    assert totals(rig) == [1, 5, 5]
    assert [s["excluded"] for s in await report(rig, find_sales, "2 Elm", 9)] == [True, True]
    [edit] = await report(rig, standing_edits, [])
    assert (edit["kind"], edit["reason"]) == ("sale", "Zebedee says it fell through")
    [theirs] = await rig.query("select id from listings where source = 'partner'")
    await rig.order(Include(sale=theirs["id"]))
    await rig.export()
    assert page_of(rig, "suburbs", "Bondi")["figures"]["sales"] == 3
    assert await report(rig, standing_edits, []) == []
    for order in (Include(sale=sale["id"]), Exclude(sale="nothing\0")):
        assert isinstance(await rig.order(order), CommandRejected)
    await rig.order(Erase(agent=id_of(rig, "agents", "Zebedee Quillon")))
    await rig.export()
    assert "Zebedee" not in await rig.everything_stored()


async def test_a_sale_from_domain_stays_out_after_another_harvest(rig):
    await rig.start_sandbox(agencies=1, agents=1, listings=0)
    [agency] = rig.agencies()
    wrong, _ = (rig.world.add_sale(agency.id, [agency.agents[0].id]) for _ in range(2))
    rig.set(depth="sales")
    await rig.run()

    await rig.order(Exclude(sale=wrong.id))
    rig.next_day(91)

    assert (await rig.run()).calls == 4
    assert rig.page("agencies", agency.id)["figures"]["sales"] == 1


async def test_each_edit_in_force_is_listed_once_with_its_date_and_reason(rig, load):
    await load("agents", AGENTS)
    await load("agents", AGENTS, source="partner")
    zeb, mara, omar = (id_of(rig, "agents", row.split(",")[0]) for row in AGENTS[1:])
    banksia = id_of(rig, "agencies", "Banksia Homes")
    for order in [
        Correct(agent=mara, fields={"job_position": "Clerk", "email": ""}, reason="First"),
        Correct(agent=mara, fields={"job_position": "Director", "email": None}, reason="Promoted"),
        Hide(agent=omar),
        Unhide(agent=omar),
        Hide(agency=banksia, reason="Dispute"),
        Hide(agent=zeb, reason="Quillon is away"),
        Erase(agent=zeb, reason="Zeb asked, ticket 88", requester="Zebedee Quillon"),
    ]:
        await rig.order(order)

    edits = (await rig.cli("edits", "--json")).json

    assert [(e["edit"], e["name"], e["value"], e["reason"]) for e in edits] == [
        ("erasure", None, None, "… asked, ticket 88"),
        ("hide", "Banksia Homes", None, "Dispute"),
        ("correction", "Mara Lindqvist", "Director", "Promoted"),
    ]
    assert all(edit["at"] for edit in edits)
    await rig.export()
    stored = await rig.everything_stored()
    assert [word for word in ("Zeb", "Quillon") if word in stored] == []


async def test_an_erasure_gives_the_ids_of_other_pages_that_name_the_person(rig, load):
    await load("agents", AGENTS)
    zeb, mara, omar = (id_of(rig, "agents", row.split(",")[0]) for row in AGENTS[1:])
    banksia = id_of(rig, "agencies", "Banksia Homes")
    await rig.order(Correct(agent=zeb, fields={"profile_text": "I am Zebedee Quillon."}))
    await rig.order(Correct(agent=mara, fields={"profile_text": "Zebedee's right hand."}))
    await rig.order(Correct(agent=omar, fields={"profile_text": "My cat is called Zebedee."}))
    await rig.order(Correct(agency=banksia, fields={"description": "Founded by Zebedee Quillon."}))
    await rig.order(Pin(suburb=BONDI.id, text="Ask for zebedee quillon."))

    answer = await rig.order(Erase(agent=zeb))

    assert answer.message.endswith(
        f"may still name them: agency {banksia} (description), agent {mara} (profile_text), "
        f"suburb {BONDI.id} (pinned text)."
    )
