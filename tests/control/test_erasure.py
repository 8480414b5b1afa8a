"""G7, and the commands that rewrite the log."""

import re
import zipfile

import pytest

from ari_common.model.commands.core import Correct, Erase, Override
from ari_common.model.events import content, directory
from ari_common.model.events.directory import AgentErased
from ari_common.model.events.imports import AgentImported
from ari_common.model.profiles import AgentProfile
from ari_common.runtime.blobs import Blobs
from ari_processor.backups import rewriting
from ari_processor.backups.archive import Archive
from tests.support.rig import BONDI, MANLY

TRACES = ("quillon", "zebedee", "0491 000 111")


@pytest.fixture
async def person(rig):
    """A principal, published at full depth."""
    await rig.start_sandbox(agencies=2, agents=2)
    agency = rig.agencies()[0]
    agent = agency.agents[0]
    agent.first_name, agent.last_name, agent.mobile = "Zebedee", "Quillon", "0491 000 111"
    agency.principal_name, agency.description = agent.name, "An agency."
    rig.set(depth="full")
    await rig.run()
    return agent


async def traces(rig):
    stored = (await rig.everything_stored()).lower()
    return [trace for trace in TRACES if trace in stored]


async def test_an_erased_person_is_gone_everywhere_and_stays_gone(rig, person):
    await rig.order(
        Correct(agent=person.id, fields={"last_name": "Quillon-Smith"}, reason="Zebedee wed")
    )
    await rig.order(Override(agent=person.id, requester="Zebedee Quillon"))
    await rig.publish(f"ari.events.agent.{person.id}", '{"type": "Zebedee"}')
    await rig.run()
    assert await traces(rig) == list(TRACES)
    await rig.cli("erase", "agent", person.id, code=1)

    await rig.cli("erase", "agent", person.id, "--yes")

    assert await traces(rig) == []
    assert len(rig.ids("agents")) == 3
    if rig.servers.home:
        on_disk = [
            path for path in rig.servers.home.rglob("*.blk") if b"Quillon" in path.read_bytes()
        ]
        assert on_disk == []
    await rig.order(Override(suburb="Bondi"))
    calls = len(rig.urls)
    await rig.run()
    await rig.cli("rebuild")
    assert await traces(rig) == []
    assert f"/v1/agents/{person.id}" not in rig.urls[calls:]


def each_personal_event(id, agency, now):
    about, profile = {"at": now, "agent": id}, AgentProfile(first_name="Zebedee")
    fetched, ordered = about | {"token": 10**6}, about | {"received": now}
    basis = {"facts_fingerprint": "", "relies_on": [], "relied_fingerprint": ""}
    writing = content.Writing(text="Zebedee sells.", model="m", prompt_version="1", **basis)
    return [
        directory.AgentListed(**fetched, agency=agency, profile=profile),
        directory.AgentFetched(**fetched, profile=profile),
        directory.AgentCorrected(**ordered, fields={"mobile": ""}),
        directory.AgentHidden(**ordered, hidden=True),
        directory.AgentCommandExplained(**ordered, reason="Zebedee asked"),
        AgentImported(**about, source="own", agency=agency, profile=profile),
        content.AgentTextWritten(**fetched, writing=writing),
        content.AgentTextHeld(**fetched, writing=writing, unsupported=[], sources=()),
        content.AgentTextRejected(**about, digest="0"),
        content.AgentTextPinned(**ordered, pinned=None),
        content.AgentResearched(**fetched, identity="", findings=[]),
    ]


async def test_no_table_remembers_an_event_that_an_erasure_has_deleted(rig, person):
    newest = each_personal_event(str(person.id), str(rig.agencies()[0].id), rig.clock())
    assert {AgentErased, *map(type, newest)} == set(directory.Personal.__subclasses__())
    await rig.append(*newest)
    await rig.export()
    assert await rig.query("select from quarantine") == []

    await rig.order(Erase(agent=person.id))
    await rig.export()

    await rig.assert_a_rebuild_agrees()


async def test_an_erasure_resumes_after_a_crash(rig, person):
    await rig.publish("ari.commands.erase", f'{{"agent": {person.id}}}')
    await rig.append(AgentErased(at=rig.clock(), agent=person.id))

    await rig.run()

    assert await traces(rig) == []


async def test_an_older_backup_brings_nobody_back_and_cannot_overspend(rig, person):
    async with rig.session() as context:
        await Blobs(context.log).put("raw/a b", b"kept")
    await rig.cli("backup", "old.zip")
    await rig.cli("erase", "agent", person.id, "--yes")
    await rig.list_suburbs(MANLY)
    rig.set(domain_daily_limit=len(rig.urls) + 4)
    await rig.run()
    spent = len(rig.urls)

    await rig.cli("restore", "old.zip", "--yes")

    assert await traces(rig) == []
    assert (rig.ids("suburbs"), len(rig.ids("agents"))) == ({BONDI.id}, 3)
    await rig.list_suburbs(MANLY)
    await rig.run()
    assert len(rig.urls) == spent
    rig.next_day()
    assert (await rig.run()).status.quarantined == 0
    assert len(rig.ids("suburbs")) == 2
    async with rig.session() as context:
        assert await Blobs(context.log).get("raw/a b") == b"kept"


async def test_a_backup_restores_onto_empty_servers_with_the_same_export(rig, person):
    await rig.cli("backup", "all.zip")
    before, spent = rig.files(), len(rig.urls)
    await rig.servers.wipe()
    rig.set(export_dir=rig.folder / "elsewhere")
    await rig.run(most_calls=0)

    budget = (await rig.cli("restore", "all.zip", "--yes", "--json")).json["budgets"]["domain"]

    assert rig.files() == before
    assert (budget["spent"], budget["pause"]["cause"]) == (spent, "waiting")


async def test_a_restore_that_cannot_be_done_changes_nothing(rig, person):
    await rig.cli("backup", "good.zip")
    with zipfile.ZipFile(rig.folder / "good.zip") as good:
        middle = good.getinfo("log.jsonl").compress_size // 2
    data = (rig.folder / "good.zip").read_bytes()
    (rig.folder / "bad.zip").write_bytes(data[:middle] + bytes(9) + data[middle + 9 :])
    before = await rig.envelopes()

    assert "not a whole ARI backup" in (await rig.cli("restore", "bad.zip", "--yes", code=1)).err
    async with rig.session():
        assert "Stop them" in (await rig.cli("restore", "good.zip", "--yes", code=1)).err

    assert await rig.envelopes() == before


async def test_an_interrupted_restore_stops_everything_until_it_is_run_again(rig, person):
    await rig.cli("backup", "all.zip")

    def crash(*_):
        raise InterruptedError

    async with rig.session() as context:
        await rewriting.stage_restore(context, Archive(rig.folder / "all.zip"), lambda *_: None)
        with pytest.raises(InterruptedError):
            await rewriting.install_staged(context.log, context.settings, crash)

    assert "run it again" in (await rig.cli("run", code=1)).err
    await rig.cli("restore", "all.zip", "--yes")
    assert len(rig.ids("agents")) == 4


async def test_a_purge_keeps_only_our_own_data_the_tombstones_and_the_spend(rig, person):
    agency, other = rig.agencies()[0], rig.agencies()[1].agents[0]
    await rig.cli("erase", "agent", other.id, "--yes")
    spent = len(rig.urls)

    status = (await rig.cli("purge", "--yes", "--json")).json

    stored = await rig.everything_stored()
    assert await traces(rig) == []
    assert str(agency.id) not in stored
    assert not re.search(rf"\b{agency.place.id}\b", stored)
    assert (status["budgets"]["domain"]["spent"], status["work"]) == (spent, {})
    assert rig.read("agents") == []
    await rig.run()
    assert str(other.id) not in rig.ids("agents")
    assert len(rig.ids("agents")) == 3


async def test_someone_erased_before_any_harvest_costs_no_call(rig):
    await rig.start_sandbox(agencies=1)
    agent = rig.agencies()[0].agents[0]
    answer = await rig.order(Erase(agent=agent.id))

    result = await rig.run(depth="full")

    assert f"no agent {agent.id}, so no page was removed" in answer.message
    assert (result.calls, len(rig.ids("agents"))) == (7, 2)
