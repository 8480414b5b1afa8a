"""Every release keeps the sites current."""

import os
import shutil

import pytest

from ari_common.errors import AriError
from ari_common.model.commands.core import Erase, Hide
from ari_exporter import bucket
from ari_exporter.site.building import build
from ari_exporter.site.keeping import MARK
from ari_exporter.site.rendering import Site
from tests.export.helpers import corrected, files_under, mentions
from tests.export.test_releases import closing
from tests.support.rig import BONDI, MANLY


@pytest.fixture
async def agents(rig):
    await rig.start_sandbox([BONDI, MANLY])
    first, second, _ = rig.agencies()[0].agents
    first.last_name, second.last_name = "Zanzibar", "Quillfeather"
    await rig.run()
    return first, second


async def test_an_erasure_reaches_every_site_even_when_the_export_is_refused(rig, agents):
    public, named, gone = (rig.folder / name for name in ("public", "named", "gone"))
    await rig.cli("site", "--out", public, "--title", "Our Agents")
    await rig.cli("site", "--out", gone)
    shutil.rmtree(gone)
    (public / "CNAME").write_text("Mine")
    await rig.export(site_dir=named)
    assert all(mentions(files_under(site), agents[0]) for site in (public, named))

    await rig.append(*closing(rig, rig.agencies(MANLY)))
    await rig.order(Erase(agent=agents[0].id))
    await rig.order(Hide(agent=agents[1].id))
    refused = await rig.cli("export", code=1)

    assert "would lose" in refused.err
    assert f"The site in {gone} was not updated" in refused.err
    for folder in (public, named):
        assert [mentions(files_under(folder), agent) for agent in agents] == [[], []]
    assert mentions(files_under(rig.settings().exports), agents[0]) == []
    assert "Our Agents" in (public / "index.html").read_text()
    assert (public / "CNAME").read_text() == "Mine"
    assert not gone.exists()

    await rig.cli("site", "--forget", gone)
    shutil.rmtree(rig.settings().exports)
    await rig.order(Hide(agent=(third := rig.agencies()[0].agents[2]).id))
    assert (await rig.cli("export")).err == ""
    assert not list(public.glob(f"agents/*-{third.id}"))


async def test_a_home_that_is_moved_keeps_its_sites_and_a_copy_only_its_own(rig, agents):
    home, outside = rig.settings().home, rig.folder / "public"
    await rig.cli("site")
    await rig.export(site_dir=outside)
    (home / "nats").mkdir()  # As if its log were its own.
    moved = home.rename(rig.folder / "moved")
    (home / "nats").mkdir(parents=True)
    copy = shutil.copytree(moved, rig.folder / "copy", symlinks=True)
    await rig.order(Hide(agent=agents[0].id))

    def showing():
        folders = copy / "site", moved / "site", outside
        return [bool(mentions(files_under(folder), agents[0])) for folder in folders]

    await rig.export(home=copy)
    assert showing() == [False, True, True]
    await rig.export(home=moved)
    assert showing() == [False, False, False]


async def test_no_site_is_made_from_a_damaged_export(rig, agents):
    page = next(rig.current.glob("agents/*zanzibar*"))
    page.write_bytes(page.read_bytes().replace(b"Zanzibar", b"Zanzibax"))

    with pytest.raises(AriError, match=r"has been changed\. Run `ari export`"):
        build(Site(rig.current, None), rig.folder / "site")


async def test_a_change_rewrites_few_pages_and_each_is_on_the_disk_first(rig, agents, monkeypatch):
    def inodes():
        tops = site, rig.current.resolve()
        return {p.stat().st_ino: str(p.relative_to(t)) for t in tops for p in t.rglob("*.*")}

    rig.set(site_dir=(site := rig.folder / "site"))
    await rig.export()
    before, synced, rename = inodes(), set(), os.replace
    was_synced = {}

    def replace(old, new):
        was_synced.update({inode: inode in synced for inode in [os.lstat(old).st_ino]})
        if os.fspath(new).endswith("/current"):
            release = rig.settings().exports / os.readlink(old)  # noqa: PTH115
            was_synced.update(
                {p.stat().st_ino: p.stat().st_ino in synced for p in release.rglob("*")}
            )
        rename(old, new)

    monkeypatch.setattr(os, "fsync", lambda file: synced.add(os.fstat(file).st_ino))
    monkeypatch.setattr(os, "replace", replace)
    await rig.append(corrected(rig, agents[0], job_position="Director"))
    await rig.export()

    new = {inode: name for inode, name in inodes().items() if before.get(inode) != name}
    pages = [name for name in new.values() if name.endswith("index.html")]
    assert [name for inode, name in new.items() if not was_synced[inode]] == []
    assert len(pages) == 2


async def test_a_site_belongs_to_one_export(rig, agents):
    site, other = rig.folder / "site", rig.folder / "other"
    await rig.export(site_dir=site)
    before = files_under(site)

    with pytest.raises(AriError, match="has another export's site"):
        await rig.export(site_dir=site, export_dir=other, export_suburbs="Manly")
    assert files_under(site) == before

    await rig.cli("site", "--from", other, "--out", site)
    await rig.export()
    assert mentions(files_under(site), agents[0]) == []

    shutil.copytree(rig.current, copy := rig.folder / "copy")
    assert "No export will update" in (await rig.cli("site", "--from", copy, "--out", site)).err
    assert not (site / MARK).exists()


def test_of_a_site_in_a_bucket_only_pages_like_ari_s_are_deleted():
    ours = ["agents/was-12/index.html", "states/nsw.json", "states/nsw/index.html"]
    stored = dict.fromkeys([*ours, "agents/join-us/index.html", "about/index.html"], "")

    assert bucket.plan([], stored | {".ari-site": ""}).deletions == ours
    assert bucket.plan([], stored).deletions == ["states/nsw.json"]
