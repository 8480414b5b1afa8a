"""An operator's ordinary slips, and writes that fail. Each is refused, and destroys nothing."""

import os
import resource
import sys
import zipfile

import pytest

from ari_common.errors import AriError
from ari_common.model.commands.content import Pin
from ari_common.model.commands.core import Correct, Erase, Hide, Merge, Unlist
from ari_common.model.events.directory import AgencyClosed
from ari_common.runtime.broker import LOG_STREAM
from ari_loader.rebuild import rebuild
from ari_processor.backups import rewriting
from ari_processor.backups.archive import Archive
from tests.export.helpers import BASE_URL, corrected, files_under
from tests.support.rig import MANLY, RYDE


def quietly(*_):
    pass


@pytest.fixture
async def agents(rig):
    """A published site, and a backup of it in good.zip."""
    await rig.start_sandbox(agencies=4, agents=3, listings=0)
    await rig.run()
    await back_up(rig)
    return [agent for agency in rig.agencies() for agent in agency.agents]


async def back_up(rig):
    async with rig.session() as context:
        await rewriting.back_up(context.log, rig.folder / "good.zip", quietly)


async def install(rig, stage=None):
    """The part of `ari restore good.zip` that replaces the log."""
    async with rig.session() as context:
        if stage:
            await stage(context, quietly)
        else:
            await rewriting.stage_restore(context, Archive(rig.folder / "good.zip"), quietly)
        await rewriting.install_staged(context.log, context.settings, quietly)


async def restore(rig):
    await install(rig)
    async with rig.session() as context:
        await rebuild(context.log, context.settings)
    await rig.export()


async def lose_the_log(rig):
    async with rig.session() as context:
        await context.log.jetstream.delete_stream(LOG_STREAM)


async def test_a_restore_keeps_the_orders_given_since_the_backup(rig, agents):
    shy, renamed, pinned, *_ = agents
    await rig.list_suburbs(MANLY)
    await rig.run()
    newcomer = rig.agencies(MANLY)[0].agents[0]
    await rig.order(Hide(agent=shy.id))
    await rig.order(Correct(agent=renamed.id, fields={"last_name": "Renamed"}))
    await rig.order(Pin(agent=pinned.id, text="My own words."))
    await rig.order(Merge(kind="agent", ids=(newcomer.id, pinned.id)))

    finished = await rig.cli("restore", "good.zip", "--yes", export_max_loss=1)

    assert rig.ids("agents") == {str(agent.id) for agent in agents[1:]}
    assert rig.page("agents", renamed.id)["name"].endswith("Renamed")
    assert rig.page("agents", pinned.id)["content"]["text"] == "My own words."
    assert "Kept 0 erasures and 4 other orders" in finished.err


async def test_a_restore_keeps_suburbs_removed_and_names_a_source_that_returns(rig):
    await rig.start_sandbox([MANLY, RYDE], agencies=1, listings=0)
    await rig.run()
    await back_up(rig)
    await rig.order(Unlist(suburbs=["Manly", "Ryde"]))
    await rig.list_suburbs(RYDE)
    await install(rig, lambda *args: rewriting.stage_removal("domain", *args))

    finished = await rig.cli("restore", "good.zip", "--yes")

    assert rig.ids("suburbs") == {RYDE.id}
    assert "`ari purge` removes it again" in finished.err


async def test_a_lost_log_is_not_backed_up_or_built_upon_and_postgres_keeps_its_orders(rig, agents):
    shy, renamed, *_ = agents
    await rig.order(Hide(agent=shy.id))
    await rig.order(Correct(agent=renamed.id, fields={"last_name": "Renamed", "mobile": ""}))
    await rig.export()
    good, site = (rig.folder / "good.zip").read_bytes(), rig.files()
    await lose_the_log(rig)

    for command in (["backup", "good.zip"], ["rebuild"]):
        assert "not in the log" in (await rig.cli(*command, code=1)).err

    assert (rig.folder / "good.zip").read_bytes() == good
    await restore(rig)
    assert rig.files() == site


async def test_a_lost_home_leaves_the_site_and_the_backup_alone(rig, agents):
    erased, shy, *_ = agents
    await rig.order(Erase(agent=erased.id))
    await rig.order(Hide(agent=shy.id))
    await rig.export()
    releases, calls = files_under(rig.settings().exports), len(rig.urls)
    await rig.servers.wipe()

    for attempt in (rig.export, rig.run):
        with pytest.raises(AriError, match=r"made from another log.*ARI_HOME"):
            await attempt()
    assert "backup of another log" in (await rig.cli("backup", "good.zip", code=1)).err
    assert (files_under(rig.settings().exports), len(rig.urls)) == (releases, calls)

    refusal = (await rig.cli("restore", "good.zip", "--yes", code=1)).err
    assert f"agents/{erased.id}" in refusal
    assert f"agents/{shy.id}" in refusal
    assert f"agents/{erased.id}" in (await rig.cli("dump", "all.sqlite", code=1)).err
    await rig.order(Erase(agent=erased.id))
    with pytest.raises(AriError, match="would publish 1 page that had been"):
        await rig.export()
    await rig.order(Hide(agent=shy.id))
    assert (await rig.export()).counts["agents"] == 10


async def test_a_mistyped_home_does_not_make_empty_backups(rig):
    assert "holds nothing to save" in (await rig.cli("backup", "tonight.zip", code=1)).err
    assert not (rig.folder / "tonight.zip").exists()


async def test_a_backup_replaces_nothing_but_a_backup_even_by_force(rig):
    (rig.folder / "agents.csv").write_text("Mine")

    assert "is not a backup" in (await rig.cli("backup", "agents.csv", "--force", code=1)).err
    assert (rig.folder / "agents.csv").read_text() == "Mine"


async def test_neither_a_restore_nor_a_removal_gets_past_a_refusal(rig, agents):
    (rig.folder / "theirs.csv").write_text("Name,Agency,Suburb,State\nIna Oka,Gum Co,Ryde,NSW")
    await rig.cli("import", "agents", "theirs.csv", "--source", "partner")
    site = rig.files()
    stamp = {"at": rig.clock(), "token": 10**6}
    await rig.append(*(AgencyClosed(**stamp, agency=agency.id) for agency in rig.agencies()))
    await back_up(rig)

    with pytest.raises(AriError, match="would lose 17 of the 20 pages"):
        await restore(rig)
    await install(rig, lambda *args: rewriting.stage_removal("partner", *args))
    with pytest.raises(AriError, match="would lose 17 of the 20 pages"):
        await rig.export()

    assert rig.files() == site


async def test_a_restore_that_never_began_is_not_finished_by_a_later_command(rig, agents):
    async with rig.session() as context:
        await rewriting.stage_restore(context, Archive(rig.folder / "good.zip"), quietly)
    await rig.order(Erase(agent=agents[0].id))

    await rig.cli("sources", "remove", "typo", "--yes", code=1)

    assert (await rig.export()).counts["agents"] == 11


async def test_a_bare_shell_publishes_in_the_usual_place_with_the_usual_settings(rig, agents):
    usual = {"export_base_url": BASE_URL, "export_emails": True, "sales_until": "2020-01-01"}
    usual |= {"export_dir": rig.folder / "usual", "site_dir": (site := rig.folder / "site")}
    rig.env, bare = dict(rig.env), rig.env
    rig.set(**usual)
    await rig.cli("export")
    rig.env, usual = bare, rig.env

    hidden = await rig.cli(
        "hide",
        "agent",
        agents[0].id,
        export_min_facts=99,
        export_base_url="https://staging.example",
    )
    await rig.cli("hide", "agent", agents[1].id)

    assert "last export's ARI_EXPORT_BASE_URL, ARI_EXPORT_EMAILS, ARI_SALES_UNTIL" in hidden.err
    assert "ARI_EXPORT_MIN_FACTS, which the last export lacked" in hidden.err
    assert str(agents[0].id) not in rig.ids("agents")
    rig.env, published = usual, (files_under(rig.folder / "usual/current"), files_under(site))
    await rig.export(export_min_facts=99)
    assert (rig.files(), files_under(site)) == published


async def test_a_bare_shell_says_what_it_cannot_reach(rig, agents):
    with pytest.raises(AriError, match="WEBHOOK_URL failed"):
        await rig.export(export_webhook_url=f"{rig.env['ARI_DOMAIN_API_URL']}/hunter2")

    for agent in agents[:2]:
        finished = await rig.cli("hide", "agent", agent.id, code=1)
        assert "this shell lacks ARI_EXPORT_WEBHOOK_URL" in finished.err
        assert str(agent.id) not in rig.ids("agents")
    assert "hunter2" not in await rig.everything_stored()

    elsewhere = await rig.cli("hide", "agent", agents[2].id, code=1, home=rig.folder / "other")
    assert "out of this shell's reach" in elsewhere.err


async def test_a_home_that_has_moved_still_knows_its_export(rig):
    await rig.start_sandbox(agencies=1, agents=2, listings=0)
    await rig.run()
    moved = rig.settings().home.rename(rig.folder / "moved")

    hidden = await rig.cli("hide", "agent", rig.agencies()[0].agents[0].id, home=moved)

    assert hidden.err == ""


async def test_the_settings_come_to_a_new_machine_without_their_secrets(rig, agents):
    (rig.folder / "home" / "ari.toml").write_text(
        '# hunter2\ndomain_client_secret = "hunter2"\n[permits]\nproxies = ["hunter2"]\n'
        f'[model]\nurl = "http://me:hunter2@127.0.0.1"\n[export]\nbase_url = "{BASE_URL}"\n'
    )
    await rig.cli("backup", "all.zip")
    await rig.servers.wipe()
    rig.set(home=rig.folder / "new")

    finished = await rig.cli("restore", "all.zip")

    assert "hunter2" not in zipfile.ZipFile(rig.folder / "all.zip").read("ari.toml").decode()
    assert rig.read("manifest")["base_url"] == BASE_URL
    assert "again: domain_client_secret, permits_proxies, model_url" in finished.err
    assert "know nothing of what followed the backup" in finished.err


async def test_a_stray_byte_in_an_argument_gets_one_line(rig):
    finished = await rig.cli("find", os.fsdecode(b"caf\xe9"), code=1)

    assert finished.err == "Error: The argument 'caf\\xe9' is not UTF-8 text.\n"


@pytest.mark.skipif(sys.platform != "linux", reason="it needs prlimit")
@pytest.mark.parametrize("command", [["export"], ["backup", "good.zip"]], ids=lambda c: c[0])
async def test_a_file_that_cannot_be_written_leaves_the_last_one(rig, agents, command):
    await rig.append(corrected(rig, agents[0], last_name="Renamed"))
    before = files_under(rig.settings().exports), (rig.folder / "good.zip").read_bytes()

    child = await rig.spawn(*command)
    resource.prlimit(child.pid, resource.RLIMIT_FSIZE, (1000, 1000))

    assert await child.wait() == 1
    [line] = rig.output_of(child).err.splitlines()
    assert line.startswith("Error: Cannot write")
    assert "File too large" in line
    assert (files_under(rig.settings().exports), (rig.folder / "good.zip").read_bytes()) == before
    assert not list(rig.folder.glob(".*.part"))


async def test_a_full_log_stops_the_run_at_once_and_loses_nothing(rig):
    await rig.start_sandbox(agencies=8, agents=2, listings=0)
    rig.set(lease_seconds=1)
    async with rig.session() as context:
        jetstream = context.log.jetstream
        info = await jetstream.stream_info(LOG_STREAM)
        await jetstream.update_stream(info.config.evolve(max_msgs=25, discard="new"))
        with pytest.raises(AriError, match="because it is full"):
            await rig.run()
        await jetstream.update_stream(info.config)

    assert (await rig.run()).outcome == "completed"
    assert len(rig.ids("agents")) == 16
