"""G7 reaches what is on no page: killed imports, retired records and older versions."""

import asyncio
import zipfile
from contextlib import suppress
from uuid import uuid4

import pytest

from ari_common.model.commands.core import Erase, Split
from ari_common.model.events.directory import AgentErased
from ari_common.model.events.imports import AgencyImported, AgentImported, ImportFinished
from ari_common.model.events.links import RecordsCompared
from ari_common.model.ids import digest_of
from ari_common.model.profiles import AgencyProfile, AgentProfile
from ari_common.model.sources import Credit
from ari_common.runtime.broker import LOG_STREAM
from ari_common.runtime.log import Log
from tests.imports.killing import kill_after
from tests.imports.samples import AGENTS, id_of, names

HEADER, ZEB, *OTHERS = AGENTS
TRACES = ("quillon", "570 006", "zq@example")


def zeb(agency, mobile=""):
    return f"Zebedee Quillon,{agency},{mobile},,Bondi,NSW,2026"


@pytest.fixture
def half_load(load, monkeypatch):
    """An import that stops with its records in the log, and then awaits `meanwhile` or dies."""

    async def die():
        raise InterruptedError

    async def half_load(rows, meanwhile=die, **options):
        append = Log.append

        async def hesitate(log, event):
            if isinstance(event, ImportFinished):
                await meanwhile()
            return await append(log, event)

        with monkeypatch.context() as patch, suppress(InterruptedError):
            patch.setattr(Log, "append", hesitate)
            await load("agents", [HEADER, *rows], **options)

    return half_load


async def erase(rig, id=None):
    answer = await rig.order(Erase(agent=id or id_of(rig, "agents", "Zebedee Quillon")))
    await rig.export()
    return answer.message


async def traces(rig):
    """In a new backup, the log, the tables, the export, the store's bytes and the home's zips."""
    await rig.cli("backup", "new.zip")
    files = [*rig.servers.home.rglob("*.blk")] if rig.servers.home else []
    stored = [(await rig.everything_stored()).encode()]
    for path in files:
        with suppress(FileNotFoundError):  # The server removes a block that has emptied.
            stored.append(path.read_bytes())
    stored += [row["data"] for row in await rig.query("select data from pending_records")]
    for path in [rig.folder / "new.zip", *rig.settings().home.glob("*.zip*")]:
        stored.append(zipfile.ZipFile(path).read("log.jsonl"))
    return [trace for trace in TRACES if trace.encode() in b"".join(stored).lower()]


async def test_killed_imports_lose_the_person_and_keep_no_namesake_out(rig, load, half_load):
    await load("agents", AGENTS)
    namesake = zeb("Far Away", "0491 570 110")
    await half_load([ZEB, namesake, *OTHERS], source="gazette")
    await half_load([zeb("Wattle Realty", "0491 570 313")])
    rig.next_day(2)
    await load("agents", [HEADER, *OTHERS], source="partner")

    message = await erase(rig)

    assert "2 records of that name from imports that never finished" in message
    assert await traces(rig) == []
    await rig.assert_a_rebuild_agrees()
    report = await load("agents", [HEADER, namesake, zeb("New", "0491 570 313")], source="gazette")
    assert (report.erased, report.records["agent"].new) == (1, 1)


async def test_an_import_that_is_killed_after_the_erasure_leaves_nothing(rig, load, half_load):
    await load("agents", AGENTS)
    await erase(rig)

    await half_load([zeb("Wattle Realty P/L", "0491 570 313")], source="gazette")

    assert await traces(rig) == []


async def test_a_killed_import_from_0_2_0_may_have_a_person_before_their_agency(rig, load):
    await load("agents", AGENTS)
    await erase(rig)
    agency = "r00000000000007"
    person, _ = imported(rig, "r00000000000008", agency, "0491 570 313")
    stamp = {"at": person.at, "source": person.source, "import_id": person.import_id}

    await rig.append(person)
    await rig.append(AgencyImported(**stamp, agency=agency, profile=AgencyProfile("Wattle Realty")))

    assert await traces(rig) == []


async def test_an_import_appends_no_person_before_their_agency(rig, load, monkeypatch):
    append = Log.append_in_bulk

    async def fail_on_agencies(log, events):
        if any(isinstance(event, AgencyImported) for event in events):
            await append(log, [event for event in events if isinstance(event, AgentImported)])
            raise InterruptedError
        await append(log, events)

    monkeypatch.setattr(Log, "append_in_bulk", fail_on_agencies)
    with pytest.raises(InterruptedError):
        await load("agents", AGENTS)

    assert await rig.events(AgentImported) == []


async def test_an_import_that_is_running_meanwhile_brings_nobody_back(rig, load, half_load):
    await load("agents", AGENTS)
    order, erasing = Erase(agent=id_of(rig, "agents", "Zebedee Quillon")), []

    async def meanwhile():
        erasing.append(asyncio.create_task(rig.order(order)))
        await rig.until(
            "select from pg_locks where locktype = 'advisory' and not granted"
            " union select from agents where status = 'erased'"
        )

    await half_load([ZEB, *OTHERS], meanwhile, source="gazette")
    await erasing[0]
    await rig.export()

    assert await traces(rig) == []
    assert names(rig, "agents") == ["Mara Lindqvist", "Omar Tavita"]


async def test_the_record_from_before_a_move_goes(rig, load):
    await load("agents", [HEADER, zeb("Wattle Realty"), *OTHERS])
    await load("agents", [HEADER, zeb("Tern Property"), *OTHERS], replace=True)

    await erase(rig)

    assert await traces(rig) == []
    assert (await load("agents", [HEADER, zeb("Wattle Realty")])).erased == 1


@pytest.mark.parametrize(
    ("agency", "place", "weeks_apart"),
    [
        ("Tern Property", "Bondi,NSW,2026", True),
        ("Tern Property", "Subiaco,WA,6008", False),
        ("Wattle Realty", "Subiaco,WA,6008", True),
    ],
    ids=["long gone", "another state", "an office of the same name"],
)
async def test_a_retired_namesake_is_not_taken_for_a_move(rig, load, agency, place, weeks_apart):
    await load("agents", [HEADER, f"Zebedee Quillon,{agency},,,{place}", *OTHERS])
    namesake = id_of(rig, "agents", "Zebedee Quillon")
    if weeks_apart:
        await load("agents", [HEADER, *OTHERS], replace=True)
    await load("agents", AGENTS, replace=True)

    assert (f"are not erased: {namesake}." in await erase(rig)) == ("NSW" in place)

    assert await rig.query("select id from agents where name like 'Zeb%'") == [{"id": namesake}]


@pytest.mark.parametrize(
    ("before", "after"),
    [(["Far Away", "Old Firm"], []), (["Old Firm"], ["Tern Property"])],
    ids=["two left", "two came"],
)
async def test_no_move_is_inferred_among_several_of_one_name(rig, load, before, after):
    await load("agents", [HEADER, *map(zeb, before), *OTHERS])
    await load("agents", [*AGENTS, *map(zeb, after)], replace=True)
    await load("agents", AGENTS, replace=True)
    [own] = await rig.query("select id from agents where name like 'Zeb%' and profile ? 'mobile'")

    assert "are not erased" in await erase(rig, own["id"])

    assert len(await rig.query("select from agents where name like 'Zeb%'")) == len(before + after)


async def test_a_retired_record_with_an_older_mobile_of_theirs_goes(rig, load):
    await load("agents", [HEADER, zeb("Old Firm", "0491 570 006"), *OTHERS], source="partner")
    await load("agents", [HEADER, *OTHERS], source="partner", replace=True)
    await load("agents", [HEADER, zeb("Wattle Realty", "0491 570 313")])
    await rig.append(
        *imported(rig, id_of(rig, "agents", "Zebedee Quillon"), await wattle(rig), "0491 570 006")
    )
    await load("agents", [HEADER, zeb("Wattle Realty", "0491 570 313")])

    assert "Also erased, as earlier records of theirs" in await erase(rig)

    assert await traces(rig) == []


async def test_retired_namesakes_are_named_and_stay_through_later_erasures(rig, load):
    mine = zeb("Wattle Realty", "0491 570 006")
    await load("agents", [HEADER, mine, zeb("Far Away"), *OTHERS])
    await load("agents", [HEADER, zeb("Wattle Realty")], source="partner")
    own, *namesakes = [
        row["id"]
        for row in await rig.query(
            "select id from agents where name like 'Zeb%' order by not profile ? 'mobile', source"
        )
    ]
    await rig.order(Split(kind="agent", id=own))
    await load("agents", [HEADER, mine, *OTHERS], replace=True)
    await load("agents", [HEADER, *OTHERS], source="partner", replace=True)

    message = await erase(rig, own)
    await erase(rig, id_of(rig, "agents", "Omar Tavita"))

    assert namesakes[0] in message.partition("are not erased")[2]
    left = await rig.query("select id from agents where name like 'Zeb%' order by source")
    assert [row["id"] for row in left] == namesakes


async def wattle(rig):
    [row] = await rig.query("select id from agencies where name ~ 'Wattle' and source = 'own'")
    return row["id"]


def imported(rig, id, agency, mobile, name="Zebedee Quillon"):
    first, last = name.split()
    profile = AgentProfile(first_name=first, last_name=last, mobile=mobile)
    stamp = {"at": rig.clock(), "source": "own", "import_id": uuid4().hex}
    return [
        AgentImported(**stamp, agent=id, agency=agency, profile=profile),
        ImportFinished(**stamp, kind="agents", credit=Credit("Ours"), records={}),
    ]


ZEBEDEE, INES = ("0491 570 006", "Zebedee Quillon"), ("0491 570 313", "Ines Okafor")


@pytest.mark.parametrize(
    "holders", [(ZEBEDEE, INES), (INES, ZEBEDEE, INES)], ids=["was", "between"]
)
async def test_a_record_that_is_now_someone_else_s_loses_only_its_older_versions(
    rig, load, holders
):
    await load("agents", AGENTS)
    desk, agency = "r00000000000007", await wattle(rig)
    for holder in holders:
        await rig.append(*imported(rig, desk, agency, *holder))
        rig.next_day()
    await rig.export()

    await erase(rig)

    assert await traces(rig) == []
    assert rig.page("agents", desk)["name"] == "Ines Okafor"
    await rig.assert_a_rebuild_agrees()


async def test_erasing_the_later_holder_of_a_record_does_not_keep_out_the_earlier(rig, load):
    await load("agents", AGENTS)
    desk, agency = "r00000000000007", await wattle(rig)
    await rig.append(*imported(rig, desk, agency, "0491 570 110", "Ines Okafor"))
    await rig.append(*imported(rig, desk, agency, "0491 570 313", "Pia Marsh"))

    await erase(rig, desk)

    report = await load("agents", [HEADER, "Ines Okafor,Wattle Realty,0491 570 110,,,,"])
    assert report.erased == 0


@pytest.mark.parametrize("row", [ZEB, zeb("Wattle Realty")], ids=["mobile", "no contacts"])
async def test_a_restore_brings_back_no_record_that_the_erasure_never_saw(
    rig, load, half_load, row
):
    await load("agents", [HEADER, row], source="partner")
    await half_load([ZEB], source="gazette")
    elsewhere = "Zebedee Quillon,Wattle Realty,,,Subiaco,WA,6008"
    await load("agents", [HEADER, *OTHERS, zeb("Far Away", "0491 570 110")], source="third")
    await load("agents", [HEADER, elsewhere], source="western")
    await rig.cli("backup", "old.zip")
    await rig.cli("sources", "remove", "partner", "--yes")
    await rig.cli("sources", "remove", "gazette", "--yes")
    await rig.cli("sources", "remove", "western", "--yes")
    await load("agents", AGENTS)
    [row] = await rig.query("select id from agents where source = 'own' and name like 'Zeb%'")
    await erase(rig, row["id"])

    await rig.cli("restore", "old.zip", "--yes")

    assert await traces(rig) == ["quillon"]
    namesakes = await rig.query("select source from agents where name like 'Zeb%' order by 1")
    assert namesakes == [{"source": "third"}, {"source": "western"}]


@pytest.mark.parametrize(
    ("step", "is_repeated"),
    [
        ("ari_common.runtime.log:Log.append", True),
        ("ari_processor.erasure.tombstones.erase", True),
        ("ari_processor.erasure.tombstones.erase", False),
    ],
)
async def test_a_killed_erasure_is_finished_by_another_or_by_a_backup(
    rig, load, half_load, step, is_repeated
):
    await load("agents", [HEADER, zeb("Old Firm"), *OTHERS])
    await load("agents", AGENTS, replace=True)
    await half_load([ZEB], source="gazette")
    command = ("erase", "agent", id_of(rig, "agents", "Zebedee Quillon"), "--yes")
    await kill_after(rig, step, *command)

    if is_repeated:
        await rig.cli(*command)
    else:
        await rig.cli("backup", "first.zip")
        assert b"Quillon" not in zipfile.ZipFile(rig.folder / "first.zip").read("log.jsonl")
        await rig.export()

    assert await traces(rig) == []


async def test_an_id_that_domain_gave_to_a_colleague_keeps_nothing_of_the_person(rig):
    await rig.start_sandbox(agencies=1, agents=2, listings=0)
    rig.set(depth="full")
    first, second = rig.agencies()[0].agents
    first.first_name, first.last_name = "Zebedee", "Quillon"
    await rig.run()
    for agent, name in [(first, "Ines Okafor"), (second, "Zebedee Quillon")]:
        agent.first_name, agent.last_name = name.split()
    rig.next_day(91)
    await rig.run()

    await erase(rig, second.id)

    assert await traces(rig) == []
    assert names(rig, "agents") == ["Ines Okafor"]
    await rig.assert_a_rebuild_agrees()


async def test_what_an_earlier_version_left_behind_goes_unasked(rig, load, half_load):
    await load("agents", [HEADER, ZEB, *OTHERS])
    id = id_of(rig, "agents", "Zebedee Quillon")
    relative = "Zara Vale,Wattle Realty,0491 570 313,,Bondi,NSW,2026"
    await load("agents", [HEADER, zeb("Old Firm", "0491 570 006"), relative], source="partner")
    await load("agents", [HEADER, *OTHERS], source="partner", replace=True)
    await half_load([ZEB], source="gazette")
    await rig.cli("backup", "old.zip")
    for name in ("next-log.zip", "before-purge.zip", ".next-log.zip.part"):
        (rig.settings().home / name).write_bytes((rig.folder / "old.zip").read_bytes())
    forms = {
        "+61491570006": ("zebedee quillon", "z quillon"),
        "+61491570313": ("zane vale", "z vale"),
    }
    prints = [digest_of(name, mobile) for mobile, names in forms.items() for name in names]
    async with rig.session() as context:
        tombstone = AgentErased(at=rig.clock(), agent=id, fingerprints=prints)
        first = await context.log.last(tombstone.subject)
        seq = await context.log.append(tombstone)
        await context.log.append(RecordsCompared(at=rig.clock(), through=seq))
        await context.log.jetstream.delete_msg(LOG_STREAM, first.seq)

    await rig.cli("export")

    assert await traces(rig) == []
    assert await rig.query("select from agents where name = 'Zara Vale'")
