"""`ari review`, and what becomes of a held sale in the weeks after."""

import asyncio
import json
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from ari import reviewing
from ari.main import ari as program
from ari_common.errors import AriError
from ari_common.model.commands import Command
from ari_common.model.commands.core import Erase, Hide, Merge
from ari_common.runtime.telemetry import configure_logging
from tests.imports.samples import id_of, names, page_of, pages

HEADER = "Address,Suburb,State,Postcode,Date,Price,Type,Agency,Agent"


def row(number, price=1_200_000, suburb="Thornbury", day="03/02/2030"):
    return f"{number} Larch St,{suburb},VIC,3071,{day},{price},House,Tern Realty,Ines Okafor"


USUAL = [HEADER, *(row(number) for number in range(1, 5))]
DEAR, LATE, SLIP = row(11, 120_000_000), row(12, day="03/02/2031"), row(13, suburb="Thornbery")


@pytest.fixture
def ari(rig):
    """Gives a command in this process, which saves the time that one takes to start."""

    async def ari(line, *, code=0, answer=None):
        result = await asyncio.to_thread(CliRunner().invoke, program, line, answer, rig.env, False)
        assert result.exit_code == code, result.output
        return json.loads(result.stdout) if "--json" in line and not code else result.output

    rig.set(export_max_loss=1)
    yield ari
    configure_logging("error")


async def waiting(ari, filters=""):
    return {i["sale"]["address"]: i["id"] for i in await ari(f"review {filters} --json")}


async def dumped(rig, ari, *words):
    file = rig.folder / "all.db"
    await ari(f"dump {file}")
    with closing(sqlite3.connect(file)) as database:
        return [word for word in words if any(word in line for line in database.iterdump())]


async def test_a_held_sale_counts_nowhere_until_it_is_accepted(rig, load, ari):
    await load("sales", USUAL)
    before = pages(rig)
    await load("sales", [*USUAL, DEAR, LATE, SLIP])
    assert pages(rig) == before
    assert await dumped(rig, ari, "Thornbery", "11 Larch") == []

    shown = await ari("review")
    assert "$120,000,000, where the usual is about $1,200,000" in shown
    assert "Thornbery, which is one letter from Thornbury" in shown
    assert "2031-02-03, which was in the future" in shown
    assert [*await waiting(ari, "--doubt suburb --source own")] == ["13 Larch St"]
    assert await waiting(ari, "--source other") == {}

    assert "Accept 3 sales?" in await ari("review accept --all", answer="n", code=1)
    await ari("review --doubt date accept --all --yes", code=2)
    assert "Accepted 3 sales" in await ari("review accept --all", answer="y")
    accepted = pages(rig)
    assert names(rig, "suburbs") == ["Thornbery", "Thornbury"]
    assert await dumped(rig, ari, "Thornbery", "11 Larch") == ["Thornbery", "11 Larch"]
    for section, name in ("agents", "Ines Okafor"), ("agencies", "Tern Realty"):
        assert page_of(rig, section, name)["figures"]["sales"] == 6

    assert (await load("sales", [*USUAL, DEAR, LATE, SLIP])).id is None
    assert (await waiting(ari), pages(rig)) == ({}, accepted)
    await rig.assert_a_rebuild_agrees((1, 1000))


async def test_a_rejected_sale_stays_out_until_it_is_mended_or_accepted(rig, load, ari):
    await load("sales", [*USUAL, DEAR, LATE, SLIP])
    ids, before = await waiting(ari), pages(rig)
    with pytest.raises(AriError, match="Nothing waits with the id p0, so nothing was settled"):
        await ari(f"review reject {ids['11 Larch St']} p0")
    await ari(f"review reject {' '.join(ids.values())}")

    assert (await load("sales", [*USUAL, DEAR, LATE, SLIP])).id is None
    assert (await waiting(ari), pages(rig)) == ({}, before)
    assert await waiting(ari, "--rejected") == ids

    await load("sales", [HEADER, row(11), row(12)])
    await ari(f"review accept {ids['13 Larch St']}")
    assert page_of(rig, "agents", "Ines Okafor")["figures"]["sales"] == 7
    assert [*await waiting(ari, "--rejected")] == ["12 Larch St"]
    await rig.assert_a_rebuild_agrees((1, 1000))


async def test_a_mended_date_or_suburb_is_another_sale_and_a_new_price_is_judged_anew(
    rig, load, ari
):
    await load("sales", [*USUAL, DEAR, LATE, SLIP, row(14, 30_000)])
    await ari(f"review accept {(await waiting(ari))['14 Larch St']}")

    mended = [*USUAL, row(11), row(12), row(13), row(14, 40_000)]
    await load("sales", mended)
    assert sorted(await waiting(ari)) == ["12 Larch St", "13 Larch St", "14 Larch St"]
    await load("sales", mended, replace=True)
    assert [*await waiting(ari)] == ["14 Larch St"]
    assert page_of(rig, "agents", "Ines Okafor")["figures"]["sales"] == 7
    await rig.assert_a_rebuild_agrees()


async def test_an_undo_does_not_bring_back_a_value_as_if_it_were_believed(rig, load, ari):
    await load("sales", [*USUAL, DEAR])
    before = pages(rig)
    second = await load("sales", [*USUAL, row(11, 15_000_000)])
    await ari("review accept --all --yes")

    await ari(f"imports undo {second.id} --yes")

    assert ([*await waiting(ari)], pages(rig)) == (["11 Larch St"], before)


async def test_a_sale_that_is_held_brings_nobody_a_page(rig, load, ari):
    await load("sales", USUAL)
    before = pages(rig)
    await load("sales", [HEADER, SLIP.replace("Tern Realty,Ines Okafor", "Auk Homes,Bo Vance")])
    assert pages(rig) == before

    await ari("review accept --all --yes")
    assert page_of(rig, "agents", "Bo Vance")["figures"]["sales"] == 1
    assert "Auk Homes" in names(rig, "agencies")


def staff(*people):
    rows = (f"Tern Realty,Thornbury,VIC,{name},0491 570 {end}" for name, end in people)
    return ["Agency,Suburb,State,Name,Mobile", *rows]


async def test_a_record_that_is_kept_back_is_settled_only_by_its_id(rig, load, ari):
    everyone = "Ines Okafor", "Piet Marlow", "Sunita Greaves", "Teo Halloran"
    ines, piet, sunita, teo = everyone
    await load("agents", staff(*zip(everyone, ("006", "156", "157", "158"), strict=True)))
    await load("agents", staff(*zip(everyone, ("159", "110", "313", "737"), strict=True)), "crm")
    ids = {item["pair"]["first"]["name"]: item["id"] for item in await ari("review --json")}
    own = await rig.query("select name, id from agents where source = 'own'")
    own = dict(map(dict.values, own))
    await rig.order(Hide(agent=own[piet]))
    await rig.order(Erase(agent=own[sunita]))
    await rig.order(Erase(agent=own[teo]))

    assert "Leaving 3 pairs" in await ari("review accept --all --yes")
    assert "nothing to reject" in await ari("review reject --all --yes")
    assert names(rig, "agents") == [ines]
    left = await ari("review --json")
    assert {item["id"]: item["kind"] for item in left} == {
        ids[name]: "kept-back" for name in everyone[1:]
    }

    assert f"Erase {teo}" in await ari(f"review accept {ids[teo]}", answer="n", code=1)
    await ari(f"review accept {ids[teo]} {ids[piet]} --yes")
    await ari(f"review reject {ids[sunita]}")
    assert names(rig, "agents") == [ines, sunita]
    assert await ari("review --json") == []
    assert "Halloran" not in await rig.everything_stored()


async def test_a_bulk_accept_does_not_join_two_people_through_a_third(rig, load, ari):
    await load("agents", staff(("Joanna Pell", "006"), ("Jasper Pell", "156")))
    await load("sales", [HEADER, row(1).replace("Ines Okafor", "J. Pell")])

    assert "Leaving 2 pairs" in await ari("review accept --all --yes")
    assert names(rig, "agents") == ["Jasper Pell", "Joanna Pell"]


async def test_an_order_that_is_refused_does_not_keep_the_others_from_the_export(
    rig, load, ari, monkeypatch
):
    await load("sales", [*USUAL, SLIP])
    orders_for, agent = reviewing.orders_for, id_of(rig, "agents", "Ines Okafor")

    def with_a_bad_one(items, accept) -> list[Command]:
        return [Merge(kind="agent", ids=(agent, "404")), *orders_for(items, accept=accept)]

    monkeypatch.setattr(reviewing, "orders_for", with_a_bad_one)
    with pytest.raises(AriError, match="no agent with the id 404"):
        await ari("review accept --all --yes")
    assert "Thornbery" in names(rig, "suburbs")


def test_an_order_has_at_most_a_thousand_sales():
    items = [reviewing.Item(id=str(n), kind="sale", sale=object()) for n in range(2001)]

    orders = reviewing.orders_for(items, accept=True)

    assert [len(order.sales) for order in orders] == [1000, 1000, 1]
