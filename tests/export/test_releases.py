"""One release after another: what is rewritten, what is refused, and what must be gone."""

import pytest
from msgspec import structs

from ari_common.errors import AriError
from ari_common.model.commands.core import Erase
from ari_common.model.events.directory import (
    AgencyClosed,
    AgencyCorrected,
    AgencyFetched,
    AgencyHidden,
    AgentHidden,
)
from ari_exporter.guard import is_too_much
from ari_exporter.releases import Published, locked
from ari_exporter.withdrawals import without_sentences_naming
from ari_loader.rebuild import rebuild
from tests.export.helpers import (
    BASE_URL,
    assert_no_dangling_links,
    corrected,
    files_under,
    from_scratch,
    generated,
    mentions,
)
from tests.support.rig import BONDI, MANLY, RYDE

LATE_TOKEN = 10**6


def inodes(rig):
    return {name: (rig.current / name).stat().st_ino for name in rig.files()}


def closing(rig, agencies):
    return [AgencyClosed(at=rig.clock(), agency=a.id, token=LATE_TOKEN) for a in agencies]


async def test_only_the_files_that_changed_are_rewritten(rig):
    await rig.start_sandbox([BONDI, MANLY, RYDE], shared_agencies=1)
    rig.set(depth="full", export_base_url=BASE_URL)
    first, second, _ = rig.agencies()
    seller, leaver, shy = first.agents
    rig.world.add_sale(rig.agencies(RYDE)[0].id, [seller.id])
    await rig.run()
    [fetched] = (e for e in await rig.events(AgencyFetched) if e.agency == str(second.id))
    rig.next_day()
    now = {"at": rig.clock(), "received": rig.clock()}
    roster = [str(leaver.id), *fetched.roster[1:]]
    changes = [
        corrected(rig, seller, last_name="Renamed"),
        AgencyCorrected(**now, agency=first.id, fields={"name": "New Name Realty"}),
        AgentHidden(**now, agent=shy.id, hidden=True),
        generated(rig, "suburb", MANLY.id),
        structs.replace(fetched, at=rig.clock(), token=LATE_TOKEN, roster=roster),
        AgentHidden(**now, agent=shy.id, hidden=False),
    ]

    for change in changes:
        before, old_inodes = rig.files(), inodes(rig)
        await rig.append(change)
        await rig.export()

        assert before != rig.files() == await from_scratch(rig)
        rewritten = {name for name, inode in inodes(rig).items() if old_inodes.get(name) != inode}
        assert rewritten == {name for name, data in rig.files().items() if before.get(name) != data}

    async with rig.session() as context:
        await rebuild(context.log, context.settings)
    assert await from_scratch(rig) == rig.files()


async def test_a_damaged_export_is_mended(rig):
    await rig.start_sandbox()
    await rig.run()
    damaged, removed, *_ = sorted((rig.current / "agencies").iterdir())

    damaged.write_text("{")
    await rig.export()
    assert rig.files() == await from_scratch(rig)

    (rig.current / "agents.json").write_bytes(b"")
    await rig.export()
    assert rig.files() == await from_scratch(rig)

    removed.unlink()
    await rig.append(generated(rig, "suburb", BONDI.id))
    await rig.export()
    assert rig.files() == await from_scratch(rig)


@pytest.mark.parametrize(
    ("own", "link"),
    [("current/index.html", None), ("v2/index.html", "v2"), (".releases/1.2.0/index.html", None)],
)
async def test_another_tools_releases_are_left_alone(tmp_path, own, link):
    (tmp_path / own).parent.mkdir(parents=True)
    (tmp_path / own).write_text("Mine")
    if link:
        (tmp_path / "current").symlink_to(link)

    with pytest.raises(AriError, match="is in the way"):
        async with locked(tmp_path):
            pass

    assert files_under(tmp_path) == {own: b"Mine"}


async def test_a_large_loss_is_refused_but_an_erasure_still_gets_through(rig):
    await rig.start_sandbox([BONDI, MANLY])
    rig.set(export_base_url=BASE_URL, export_min_facts=0)
    agent, colleague, _ = rig.agencies()[0].agents
    agent.last_name = "Zanzibar"
    rig.agencies()[0].principal_name = agent.name
    await rig.run()
    pin = generated(
        rig, "agency", agent.agency_id, f"It is small. Ask for {agent.name}! It is new."
    )
    await rig.append(corrected(rig, agent, job_position="Director"), pin)
    await rig.append(corrected(rig, colleague, last_name="Renamed"))
    await rig.export()
    before = rig.files()

    await rig.append(*closing(rig, rig.agencies(MANLY)))
    with pytest.raises(AriError, match=r"would lose 13 of the 26 pages.*--force"):
        await rig.export()
    assert rig.files() == before

    await rig.order(Erase(agent=agent.id))
    with pytest.raises(AriError, match="would lose 13 of the 26 pages"):
        await rig.export()
    assert mentions(before, agent)
    assert mentions(files_under(rig.settings().exports), agent) == []
    assert rig.page("agencies", agent.agency_id)["content"]["text"] == "It is small. It is new."
    assert (len(rig.ids("agents")), len(rig.read("redirects"))) == (17, 1)
    assert_no_dangling_links(rig)

    forced = await rig.cli("export", "--force", "--json")
    assert forced.json["counts"] == {"agents": 8, "agencies": 3, "suburbs": 1}
    async with rig.session() as context:
        await rebuild(context.log, context.settings)
    assert rig.files() == await from_scratch(rig)


async def test_hiding_is_never_refused_and_outlasts_any_failure(rig, monkeypatch):
    await rig.start_sandbox([BONDI, MANLY])
    await rig.run()

    def hiding(agency):
        return AgencyHidden(at=rig.clock(), received=rig.clock(), agency=agency.id, hidden=True)

    await rig.append(*map(hiding, rig.agencies(MANLY)))
    assert (await rig.export()).counts["agencies"] == 3

    await rig.append(hiding(rig.agencies()[0]))
    with pytest.raises(AriError, match="ARI_MODEL_TEMPLATES"):
        await rig.export(model_templates=rig.folder / "missing")
    assert rig.read("manifest")["counts"] == {"agents": 6, "agencies": 2, "suburbs": 1}
    assert_no_dangling_links(rig)

    await rig.append(hiding(rig.agencies()[1]))
    monkeypatch.setattr("ari_exporter.edition.Edition.read", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        await rig.export()
    assert rig.read("manifest")["counts"]["agencies"] == 1


@pytest.mark.parametrize(
    ("agencies", "published", "refused"),
    [
        ("a" * 60, 70, False),
        ("abc", 12, False),
        ("ab" * 10, 100, False),
        ("ab" * 10, 99, True),
        ([None] * 10, 20, True),
    ],
)
def test_what_counts_as_too_much(agencies, published, refused):
    lost = [Published("agents", str(id), "slug", agency) for id, agency in enumerate(agencies)]

    assert is_too_much(lost, published, 0.2) == refused


def test_a_name_with_full_stops_goes_whole():
    text = "Sales were $1.5m.\n\nJ. R. Lee leads it. It is new"

    assert without_sentences_naming("J. R. Lee", text) == "Sales were $1.5m.\n\nIt is new"
