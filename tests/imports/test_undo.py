"""`ari imports undo`, and the guard on an import that would retire much."""

import os
import re
from pathlib import Path

import pytest

from ari_common.errors import AriError
from ari_common.model.commands.core import Correct, Erase, Exclude, Hide, Merge, Undo
from ari_common.model.events.answers import CommandApplied, CommandRejected
from ari_processor.backups import rewriting
from ari_processor.importing.history import list_imports
from tests.chaos.round import surname
from tests.imports.every_kind import KINDS, SUFFIXES, Town, place
from tests.imports.samples import AGENTS, PARTNER_AGENTS, SALES, id_of, names, page_of, pages
from tests.imports.test_identity_properties import changes_by_a_full_comparison
from tests.released import observing
from tests.support.rig import BONDI
from tests.support.waiting import eventually

SEQUENCES = int(os.environ.get("UNDO_SEQUENCES", "1"))
FIRST_SEED = int(os.environ.get("UNDO_SEED", "0"))
PHONE = {"phone": "(02) 5550 9999"}


async def order(rig, command):
    answer = await rig.order(command)
    assert isinstance(answer, CommandApplied), answer


async def undo(rig, id):
    await order(rig, Undo(id=id))
    await rig.export()


async def history(rig):
    async with rig.session() as context, context.current_tables() as connection:
        return await list_imports(connection)


def differences(rig, before):
    now = pages(rig)
    return {n: (before.get(n), now.get(n)) for n, _ in sorted(before.items() ^ now.items())[:3]}


def options_for(kind, town):
    random = town.random
    if kind == "permits":
        return {"county": "heron"}
    if kind in ("suburbs", "traffic"):
        return {}
    options = {"replace": random.random() < 0.4, "force": True}
    if kind in ("agents", "sales", "listings"):
        options["source"] = random.choice(["own", "partner"])
    return options | ({"offices": town.codes} if kind == "listings" else {})


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + SEQUENCES))
async def test_any_import_and_its_undo_leave_the_pages_as_they_were(rig, load, seed):
    town, made = Town(seed), []
    kinds = [*KINDS[:-1], *town.random.choices(KINDS[1:4], k=1)]
    town.random.shuffle(kinds)
    kinds.insert(max(kinds.index("agents") + 1, town.random.randrange(len(kinds))), "traffic")
    await rig.export()

    async def undo_the_last():
        kind, id, before = made.pop()
        await undo(rig, id)
        assert not differences(rig, before), f"{kind}, after {[kind for kind, *_ in made]}"
        assert await changes_by_a_full_comparison(rig) == {}

    for kind in kinds:
        before, path = pages(rig), rig.folder / f"{kind}{SUFFIXES[kind]}"
        town.published = [n.removesuffix(".json") for n in before if n.startswith("agents/")]
        if kind == "traffic" and not town.published:
            continue
        rig.next_day()
        town.change()
        path.write_bytes(town.file(kind))
        if id := (await load(kind, path, **options_for(kind, town))).id:
            made.append((kind, id, before))
        if made and town.random.random() < 0.15:
            await undo_the_last()
    await rig.assert_a_rebuild_agrees(sizes=[23])
    while made:
        await undo_the_last()

    assert await rig.query("select * from quarantine") == []
    await rig.assert_a_rebuild_agrees()


async def test_an_undo_leaves_other_sources_and_all_orders_and_outlasts_a_restore(rig, load):
    first = await load("agents", [*AGENTS, "Ida Quenby,Banksia Homes,0491 570 313,,Manly,NSW,2095"])
    wattle = id_of(rig, "agencies", "Wattle Realty")
    await load("sales", SALES, "paper")
    new = ["Una Yarrow", "Sol Ferreira"]
    newcomers = [f"{name},Hakea Homes,,,Ryde,NSW,2112" for name in new]
    slip = await load("agents", [AGENTS[0], *AGENTS[2:], *newcomers], replace=True)
    await load("agents", [*PARTNER_AGENTS, "Lena Brandt,Karri Homes,,,Ryde,NSW"], "partner")
    [sale] = await rig.query("select id from listings where address like '4 %'")
    maras = [entry["id"] for entry in rig.read("agents") if entry["name"] == "Mara Lindqvist"]
    [ida] = await rig.query("select id from agents where name = 'Ida Quenby'")
    await order(rig, Erase(agent=ida["id"]))
    await order(rig, Hide(agent=id_of(rig, "agents", "Omar Tavita")))
    await order(rig, Correct(agency=wattle, fields=PHONE))
    await order(rig, Merge(kind="agent", ids=tuple(maras)))
    await order(rig, Exclude(sale=sale["id"]))
    async with rig.session() as context:
        await rewriting.back_up(context.log, rig.folder / "old.zip", lambda *_: None, None)

    too_old = await rig.order(Undo(id=first.id))
    assert isinstance(too_old, CommandRejected)
    assert too_old.candidates == [slip.id]
    await undo(rig, slip.id)

    assert names(rig, "agents") == ["Lena Brandt", "Mara Lindqvist", "Zeb Quillon"]
    assert rig.page("agencies", wattle)["phone"] == PHONE["phone"]
    assert page_of(rig, "agencies", "Banksia Homes")["figures"]["sales"] == 0
    assert page_of(rig, "agents", "Zeb Quillon")["figures"]["sales"] == 2
    assert "Quenby" not in await rig.everything_stored()
    undone = pages(rig)

    await rig.cli("restore", "old.zip", "--yes")
    assert not differences(rig, undone)
    assert [one.id for one in await history(rig) if one.undone_at] == [slip.id]

    await load("agents", [AGENTS[0], newcomers[0]], "partner")
    await order(rig, Erase(agent=id_of(rig, "agents", "Una Yarrow")))
    await rig.export()
    assert "Yarrow" not in await rig.everything_stored()

    await load("agents", [AGENTS[0], *AGENTS[2:], *newcomers], replace=True)
    assert [name for name in names(rig, "agents") if name in new] == ["Sol Ferreira"]


async def test_someone_hidden_through_a_record_that_is_undone_stays_hidden(rig, load):
    first = await load("agents", AGENTS)
    await order(rig, Hide(agent=id_of(rig, "agents", "Zebedee Quillon")))
    await order(rig, Correct(agent=id_of(rig, "agents", "Omar Tavita"), fields={"mobile": ""}))
    omar = "Omar Tavita,Banksia Homes,0491 570 157,,Manly,NSW"
    mara = id_of(rig, "agents", "Mara Lindqvist")
    await load("agents", [*PARTNER_AGENTS[:2], omar, "Mara Brandt,Karri Homes,,,Ryde,NSW"], "paper")
    await order(rig, Merge(kind="agent", ids=(mara, id_of(rig, "agents", "Mara Brandt"))))

    await undo(rig, first.id)

    assert names(rig, "agents") == ["Mara Brandt", "Omar Tavita"]
    assert page_of(rig, "agents", "Omar Tavita")["mobile"] is None
    assert await rig.query("select * from quarantine") == []


def many(kind, count):
    firms = [f"{surname(n)} Realty" for n in range(count)]
    if kind == "places":
        return [place(n + 1, firm) for n, firm in enumerate(firms)]
    if kind == "agents":
        rows = (f"Ann {surname(-n)},{firm},,,Ryde,NSW,2112" for n, firm in enumerate(firms, 1))
        return [AGENTS[0], *rows]
    sold = "Ryde,NSW,2112,01/02/2030,900000,Sold,Wattle Realty,Mara Lindqvist"
    return [SALES[0], *(f"{n + 1} Elm St,{sold}" for n in range(count))]


async def test_a_short_file_replaces_only_by_force_and_large_undos_are_exported(rig, load):
    for kind in ("places", "agents", "sales"):
        await load(kind, many(kind, 15), kind)
        whole, events = pages(rig), len(await rig.envelopes())
        with pytest.raises(AriError, match=r"would retire 12 of 15 .* with --force"):
            await load(kind, many(kind, 3), kind, replace=True)
        assert len(await rig.envelopes()) == events
        await load(kind, many(kind, 3), kind, replace=True, force=True)
        assert pages(rig) != whole

    few, agents = pages(rig), await load("agents", many("agents", 40), "agents")
    more, sales = pages(rig), await load("sales", many("sales", 40), "sales")
    await undo(rig, sales.id)
    assert not differences(rig, more)
    async with rig.up():
        await order(rig, Undo(id=agents.id))
        await eventually(lambda: len(rig.ids("agents")) == 4)
    assert not differences(rig, few)


async def test_undoing_a_list_of_suburbs_ends_their_harvest(rig, load):
    """What is already in the backlog is finished, as after `ari suburbs remove`."""
    await rig.start_sandbox(agencies=4)
    rows = ["Manly,NSW,2095,90000", "Ryde,NSW,2112,80000", "Epping,NSW,2121,100"]
    listed = await load("suburbs", ["Suburb,State,Postcode,Population", *rows])
    await rig.run(most_calls=6)
    assert len(rig.ids("agents")) >= 10

    await undo(rig, listed.id)
    assert not (await rig.run()).problem
    calls = len(rig.urls)
    rig.next_day(200)
    await rig.run()

    wanted = {str(agency.id) for agency in rig.agencies(BONDI)}
    assert set(re.findall(r"/agencies/(\d+)", str(rig.urls[calls:]))) == wanted
    assert (rig.ids("agencies"), names(rig, "suburbs")) == (wanted, ["Bondi"])
    assert "Epping" not in str(rig.urls)
    assert await rig.query("select * from quarantine") == []


async def test_an_import_of_the_last_release_is_listed_and_can_be_undone(rig):
    await observing.install_log(rig, Path(observing.__file__).parent / "0.2.0" / "files.zip")
    await rig.export()
    before, [newest, *_] = pages(rig), await history(rig)

    await undo(rig, newest.id)

    assert pages(rig) != before
    assert await rig.query("select * from quarantine") == []
    assert f"{newest.kind}, {newest.source}, undone" in (await rig.cli("imports")).out
