"""A removal, a purge or a restore that is killed at any step."""

import signal

import pytest

from ari_common.model.commands.core import Correct, Hide
from tests.imports.killing import kill_after, start
from tests.imports.samples import AGENTS, id_of, names
from tests.support.waiting import eventually

REMOVE = ("sources", "remove", "gazette", "--yes")
OURS = ["Mara Lindqvist", "Omar Tavita", "Zebedee Quillon"]
THEIRS = [AGENTS[0], "Ines Okafor,Gum Tree Sales,0491 570 158,,Ryde,NSW,2112"]
STEPS = {
    "copying": "ari_processor.backups.archive:Writer.add",
    "staged": "ari_processor.backups.rewriting._stage",
    "no log": "nats.js.manager:JetStreamManager.delete_stream",
    "half a log": "ari_processor.backups.rewriting._publish_in_place",
    "whole log": "nats.js.manager:JetStreamManager.update_stream",
    "rebuilding": "ari_loader.rebuild.create_tables",
    "linking": "ari_processor.linking.linker._changes",
    "exporting": "ari_exporter.drafts:Draft.complete",
    "exported": "ari_exporter.drafts:Draft.swap_in",
}


@pytest.fixture(autouse=True)
async def two_sources(rig, load):
    await load("agents", AGENTS)
    await load("agents", THEIRS, source="gazette")


async def assert_removed(rig):
    assert names(rig, "agents") == OURS
    assert "okafor" not in (await rig.everything_stored()).lower()
    assert not [*rig.settings().home.glob("*.zip*")]


@pytest.mark.parametrize("step", STEPS)
async def test_a_killed_removal_is_finished_by_running_it_again(rig, step):
    await kill_after(rig, STEPS[step], *REMOVE)

    await rig.cli(*REMOVE)

    await assert_removed(rig)


async def test_a_restore_onto_empty_servers_that_is_killed_at_each_step_in_turn(rig):
    await rig.cli("backup", "all.zip")
    await rig.start_again()
    for step in ("staged", "no log", "half a log", "rebuilding", "exporting"):
        await kill_after(rig, STEPS[step], "restore", "all.zip", "--yes")
    assert "Run `ari export`" in (await rig.cli("restore", "all.zip", code=1)).err

    await rig.cli("restore", "all.zip", "--yes")

    assert names(rig, "agents") == ["Ines Okafor", *OURS]


async def test_a_repeated_removal_takes_what_was_imported_meanwhile(rig):
    broken = {"model_templates": rig.folder / "missing", "code": 1}
    (rig.folder / "again.csv").write_text("\n".join(THEIRS))
    assert "not exported" in (await rig.cli(*REMOVE, **broken)).err
    await rig.cli("import", "agents", "again.csv", "--source", "gazette", **broken)

    await rig.cli(*REMOVE)

    await assert_removed(rig)


async def test_another_rewrite_finishes_those_before_it(rig):
    await kill_after(rig, STEPS["half a log"], *REMOVE)
    await kill_after(rig, STEPS["rebuilding"], "purge", "--yes")
    await kill_after(rig, STEPS["whole log"], "purge", "--yes")

    await rig.cli("purge", "--yes")

    await assert_removed(rig)


@pytest.mark.parametrize(("step", "code"), [("staged", 0), ("no log", 1), ("half a log", 1)])
async def test_another_command_says_what_to_run(rig, step, code):
    await kill_after(rig, STEPS[step], *REMOVE)

    said = (await rig.cli("status", code=code)).err

    assert "`ari sources remove gazette`" in said
    assert bool([*rig.settings().home.glob("*.zip*")]) == bool(code)


async def test_all_is_not_well_until_some_command_has_exported(rig):
    await kill_after(rig, STEPS["rebuilding"], *REMOVE)

    for command, code in [("status", 0), ("doctor", 1), ("site", 1)]:
        finished = await rig.cli(command, code=code)
        assert "`ari sources remove gazette` has not finished" in finished.out + finished.err
        assert "All is well" not in finished.out

    assert "finished" not in (await rig.cli("export")).err
    await assert_removed(rig)
    await rig.cli("site")


async def test_one_that_is_still_at_work_is_left_alone(rig):
    child = await start(rig, STEPS["staged"], *REMOVE, by=signal.SIGSTOP)
    try:
        await eventually((rig.settings().home / "next-log.zip").exists)
        assert "is still running" in (await rig.cli("purge", "--yes", code=1)).err
        assert (await rig.cli("status")).err == ""
    finally:
        child.send_signal(signal.SIGCONT)

    assert await child.wait() == 0
    await assert_removed(rig)


async def test_orders_about_a_removed_source_leave_no_other_source_behind(rig):
    await rig.order(Correct(agency=id_of(rig, "agencies", "Gum Tree Sales"), fields={"name": "G"}))
    await rig.order(Hide(agency=id_of(rig, "agencies", "Gum Tree Sales")))
    await rig.order(Hide(agent=id_of(rig, "agents", "Ines Okafor")))

    await rig.cli(*REMOVE)

    assert [source["name"] for source in (await rig.cli("sources", "--json")).json] == ["own"]
    assert "already" in (await rig.cli(*REMOVE)).err
    assert "There is: own." in (await rig.cli("sources", "remove", "typo", "--yes", code=1)).err
    assert (await rig.cli("status")).err == ""
