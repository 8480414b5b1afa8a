"""Which record speaks for a linked page. Only news changes that, and never the order of appends."""

import asyncio
from functools import partial

import pytest

from ari_common.model.commands.core import Correct, Hide, Merge, Override, Split, Unhide
from ari_common.model.events.directory import AgencyCorrected, AgentCorrected
from ari_common.runtime.log import Log
from ari_sandbox.faults import Fault
from tests.imports.samples import AGENTS, PARTNER_AGENTS, SALES, names, page_of
from tests.support.waiting import eventually

OFFICES = {"W": "Wattle Realty"}


def feed(*listings):
    """Each is a sale of 1 Elm Street: its id, its day of February and its agent's first name."""
    message = """<residential modTime="2030-03-{1:02}-10:00:00" status="sold">
    <agentID>W</agentID><uniqueID>{0}</uniqueID>
    <listingAgent id="1"><name>{2} Quillon</name><email>zq@example.com</email></listingAgent>
    <address><streetNumber>1</streetNumber><street>Elm Street</street><suburb>Bondi</suburb>
    <state>NSW</state><postcode>2026</postcode></address>
    <soldDetails><soldPrice>1000000</soldPrice><soldDate>2030-02-{1:02}</soldDate></soldDetails>
    </residential>"""
    return ["<propertyList>", *(message.format(*one) for one in listings), "</propertyList>"]


@pytest.fixture
async def maras(rig, two_sources):
    """Two records that are not linked, the older first."""
    rows = await rig.query("select id from agents where name ~ 'Mara' order by since")
    return tuple(row["id"] for row in rows)


@pytest.mark.parametrize(
    ("kind", "section", "event"),
    [("agent", "agents", AgentCorrected), ("agency", "agencies", AgencyCorrected)],
)
async def test_a_correction_makes_no_record_the_newest(rig, two_sources, kind, section, event):
    [link] = await rig.query("select * from links where kind = $1 and id <> page_id", kind)
    name = rig.page(section, link["page_id"])["name"]

    for id in (link["id"], link["page_id"]):
        now = rig.clock()
        await rig.append(event(at=now, received=now, fields={"email": ""}, **{kind: id}))
    await rig.export()

    assert rig.page(section, link["page_id"])["name"] == name


async def test_a_row_of_sales_makes_no_record_the_newest_and_a_change_does(rig, load, two_sources):
    await load("sales", SALES[:2])
    assert rig.page("agents", two_sources[0])["name"] == "Zeb Quillon"
    assert "Wattle Realty Pty Ltd" in names(rig, "agencies")

    row = "Zebedee Quillon,Wattle Realty,0491 570 006,Owner,Bondi,NSW"
    await load("agents", [PARTNER_AGENTS[0], row])
    assert rig.page("agents", two_sources[0])["name"] == "Zebedee Quillon"


async def test_with_no_list_the_commonest_name_in_full_is_shown(rig, load):
    async def sell(*given_names):
        rows = (
            SALES[1].replace("1 Elm", f"{n} Elm").replace("Zebedee", name)
            for n, name in enumerate(given_names, 1)
        )
        await load("sales", [SALES[0], *rows])
        return names(rig, "agents")

    assert await sell("Z.", "Z.", "Zebede") == ["Zebede Quillon"]
    assert await sell("Z.", "Z.", "Zebede", "Zebedee", "Zebedee", "Zebdee") == ["Zebedee Quillon"]


async def test_two_of_domain_s_offices_do_not_take_turns_once_merged(rig):
    await rig.start_sandbox(agencies=2, agents=1, listings=0)
    rig.set(export_max_loss=1)
    first, second = rig.agencies()
    await rig.run()
    await rig.order(Merge(kind="agency", ids=(first.id, second.id)))

    for agency in (first, second):
        await rig.order(Override(agency=agency.id))
        await rig.run()
        assert names(rig, "agencies") == [first.name]


async def test_of_corrections_made_before_a_link_the_last_of_each_field_wins(rig, maras):
    own, partner = maras
    for id, fields in [
        (own, {"job_position": "Clerk"}),
        (partner, {"job_position": "Owner", "mobile": "0491 570 313", "last_name": "Lind"}),
        (own, {"mobile": "", "last_name": "Lindquist"}),
    ]:
        await rig.order(Correct(agent=id, fields=fields))

    await rig.order(Merge(kind="agent", ids=maras))
    await rig.order(Correct(agent=own, fields={"email": "mara@example.com"}))
    await rig.export()

    page = page_of(rig, "agents", "Mara Lindquist")
    assert (page["job_position"], page["mobile"]) == ("Owner", None)
    fields = (await rig.cli("explain", "agent", own, "--json")).json["fields"]
    chosen = [fields[name]["chosen"]["value"] for name in ("job_position", "last_name")]
    assert chosen == ["Owner", "Lindquist"]


@pytest.mark.parametrize(
    ("order", "undo"),
    [
        (partial(Correct, fields={"mobile": ""}), partial(Correct, fields={"mobile": None})),
        (Hide, Unhide),
    ],
    ids=["blank", "hide"],
)
async def test_the_linker_does_not_reverse_an_undo_that_is_half_way(
    rig, load, two_sources, monkeypatch, order, undo
):
    await rig.order(order(agent=two_sources[0]))
    held, append_all = [], Log.append_all

    async def all_but_the_first(log, events):
        held.append(events[0])
        await append_all(log, events[1:])

    with monkeypatch.context() as patch:
        patch.setattr(Log, "append_all", all_but_the_first)
        await rig.order(undo(agent=two_sources[0]))
    await load("agents", AGENTS, source="third")
    await rig.append(*held)
    await rig.export()

    assert rig.page("agents", two_sources[0])["mobile"] == "0491 570 006"


async def test_an_undo_from_before_a_link_lets_nothing_out(rig, maras):
    own, partner = maras
    await rig.order(Hide(agent=own))
    await rig.order(Correct(agent=own, fields={"mobile": ""}))
    await rig.order(Unhide(agent=partner))
    await rig.order(Correct(agent=partner, fields={"mobile": None}))
    await rig.order(Merge(kind="agent", ids=maras))
    await rig.export()

    await rig.cli("sources", "remove", "own", "--yes")

    assert names(rig, "agents") == ["Zeb Quillon"]
    await rig.order(Unhide(agent=partner))
    await rig.export()
    assert rig.page("agents", partner)["mobile"] is None


async def test_a_link_replaces_no_order_that_a_record_already_has(rig, maras):
    for id, mobile, reason in zip(maras, ("0491 570 313", ""), ("Asked", "Twice"), strict=True):
        await rig.order(Hide(agent=id, reason=reason))
        await rig.order(Correct(agent=id, fields={"mobile": mobile}))
    edits = (await rig.cli("edits", "--json")).json

    await rig.order(Merge(kind="agent", ids=maras))
    await rig.export()
    await rig.order(Split(kind="agent", id=maras[1]))

    assert (await rig.cli("edits", "--json")).json == edits


async def test_a_sale_that_was_sent_twice_has_one_date_whichever_came_first(rig, load):
    sales, dates = [("L1", 1, "Zeb"), ("L2", 20, "Zeb")], []
    for order in (sales, sales[::-1]):
        await rig.start_again()
        for sale in order:
            await load("listings", feed(sale), offices=OFFICES)
        dates += [sale["date"] for sale in page_of(rig, "suburbs", "Bondi")["recent_sales"]]

    assert dates == ["2030-02-01"] * 2


async def test_an_agent_s_history_does_not_follow_the_order_of_replies(rig):
    sandbox = await rig.start_sandbox(agencies=2, agents=1, listings=0)
    first, second = rig.agencies()
    second.agents.append(agent := first.agents[0])
    slow = sandbox.faults.add(Fault(path=f"/{first.id}$", gate=asyncio.Event()))

    running = asyncio.create_task(rig.run())
    await eventually(lambda: slow.fired)
    await rig.until("select from agents where history <> '[]'")
    slow.gate.set()
    await running

    asked = await rig.query("select key from calls where kind = 'agency' order by token")
    history = rig.page("agents", agent.id)["agency_history"]
    assert [f"agency:{post['agency_id']}" for post in history] == [row["key"] for row in asked]
