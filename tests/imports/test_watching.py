"""`[[imports]]`: files are taken once, when they are whole, and a bad one stops no other."""

import asyncio
import json
from types import SimpleNamespace

import pytest

from ari.catching_up import catch_up, with_loader
from ari_common.errors import AriError
from ari_common.model.commands.core import Undo
from ari_common.model.events.imports import FilesRead
from ari_common.runtime.settings.loading import load_settings
from ari_processor.importing.watcher import Watcher
from tests.imports.every_kind import KINDS, SUFFIXES, Town, feed
from tests.imports.samples import AGENTS, SALES, names
from tests.imports.test_undo import many

KESTREL = {"KESTREL": "Kestrel Realty"}


def write(rig, name, content):
    (path := rig.folder / name).parent.mkdir(parents=True, exist_ok=True)
    text = "\n".join(content) if isinstance(content, list) else content
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def watch(rig, *entries):
    rig.set(imports=json.dumps(entries), import_quiet_seconds=0, sales_until="2030-06-30")


async def look(rig, watchers=1):
    """The names of the files that new watchers read, or pass over, in one look."""
    before = len(await rig.events(FilesRead))
    async with rig.session() as context:
        await catch_up(context)
        steps = [Watcher(context).step for _ in range(watchers)]
        await with_loader(context, lambda: asyncio.gather(*(step() for step in steps)))
        await catch_up(context)
    events = (await rig.events(FilesRead))[before:]
    return [file.path.rpartition("/")[2] for event in events for file in event.files]


async def refused(rig):
    rows = await rig.query("select path, refusal from latest_files where refusal is not null")
    return {row["path"].rpartition("/")[2]: row["refusal"] for row in rows}


def sold(number):
    return feed((number, "KESTREL", "Imogen Farrow", "Thornbury", 1, "yes"))


async def test_a_run_takes_files_folders_and_globs_of_every_kind_once(rig):
    town = Town(1)
    files = [write(rig, f"in/{kind}/1{SUFFIXES[kind]}", town.file(kind)) for kind in KINDS]
    options = {"listings": {"agencies": town.codes}, "permits": {"county": "Heron"}}

    for run, shape in enumerate(["in/{kind}", "in/{kind}/1{suffix}", "in/**/{kind}/*{suffix}"]):
        paths = {kind: shape.format(kind=kind, suffix=SUFFIXES[kind]) for kind in KINDS}
        # A folder of these is read as one thing.
        paths |= {"places": "in/**/places", "census": "in/**/census/*.zip"}
        watch(rig, *({"kind": k, "path": path} | options.get(k, {}) for k, path in paths.items()))
        if run == 0:
            assert [one.kind for one in reversed((await rig.run()).imports)] == [*KINDS]
            assert "Imogen Farrow" in names(rig, "agents")
        else:
            assert await look(rig) == []

    files[0].write_bytes(town.file("suburbs"))
    write(rig, "in/permits/2.csv", town.file("permits"))
    files[1].touch()
    assert await look(rig, watchers=2) == ["1.csv", "2.csv"]
    (rig.folder / "in").rename(rig.folder / "moved")
    rig.set(imports=rig.env["ARI_IMPORTS"].replace("in/**", "moved"))
    assert await look(rig) == []
    assert await refused(rig) == {}


async def test_a_file_is_left_until_it_is_whole(rig):
    watch(rig, {"kind": "listings", "path": "in/*", "agencies": KESTREL})
    unfinished = write(rig, "in/1.xml.part", sold(1))
    with write(rig, "in/2.xml", sold(2)[:50]).open("a") as held:
        assert await look(rig) == []
        held.write(sold(2)[50:])
    unfinished.rename(unfinished.with_suffix(""))
    assert await look(rig) == ["1.xml", "2.xml"]

    async def grow():
        for end in range(1, len(sold(3))):
            write(rig, "in/3.xml", sold(3)[:end])
            await asyncio.sleep(0.1)

    growing = asyncio.create_task(grow())
    assert (await rig.run(import_quiet_seconds=5)).imports == []
    growing.cancel()
    write(rig, "in/3.xml", sold(3))
    assert await look(rig) == ["3.xml"]
    assert await rig.query("select from files_read where refusal is not null") == []


async def test_a_bad_file_is_passed_over_until_it_is_mended_or_removed(rig):
    entries = [
        {"kind": "listings", "path": "feed", "agencies": KESTREL},
        {"kind": "sales", "path": "sales.csv", "source": "paper", "replace": True},
        {"kind": "agents", "path": "absent"},
    ]
    watch(rig, *entries)
    for name, content in {"1": sold(1), "2": sold(2)[:90], "3": sold(3), "4": ""}.items():
        write(rig, f"feed/{name}.xml", content)
    write(rig, "sales.csv", many("sales", 30))
    await look(rig)
    write(rig, "sales.csv", many("sales", 3))
    assert await look(rig) == ["sales.csv"]

    (rig.folder / "feed").rename(rig.folder / "moved")
    watch(rig, entries[0] | {"path": "moved"}, *entries[1:])
    assert await look(rig) == ["2.xml", "4.xml"]
    assert await look(rig) == []
    causes = await refused(rig)
    assert causes.keys() == {"2.xml", "4.xml", "sales.csv", "absent"}
    assert "would retire 27 of 30" in causes["sales.csv"]
    assert len(await rig.query("select from listings where not is_retired")) == 32

    write(rig, "moved/2.xml", sold(2))
    (rig.folder / "moved/4.xml").unlink()
    write(rig, "sales.csv", many("sales", 30))
    (rig.folder / "absent").mkdir()
    assert await look(rig) == ["2.xml", "sales.csv"]
    assert await refused(rig) == {}


async def test_an_undone_file_is_not_taken_again_but_a_later_copy_is(rig):
    watch(
        rig,
        {"kind": "agents", "path": "agents.csv"},
        {"kind": "agents", "path": "*.csv", "state": "VIC"},
        {"kind": "sales", "path": "weeks"},
    )
    path = write(rig, "agents.csv", AGENTS)
    write(rig, "weeks/1/sales.csv", SALES[:2])
    assert await look(rig) == ["agents.csv", "sales.csv"]
    for row in await rig.query("select id from imports order by seq desc"):
        await rig.order(Undo(id=row["id"]))

    path.rename(away := path.with_suffix(".away"))
    await look(rig)
    assert [*await refused(rig)] == ["agents.csv"]
    away.rename(path)
    assert (await look(rig), await refused(rig)) == ([], {})
    write(rig, "weeks/2/sales.csv", SALES[:2])
    assert await look(rig) == ["sales.csv"]


async def test_a_command_loads_the_rest_of_a_folder_and_fails(rig):
    rig.set(sales_until="2030-06-30")
    for name, content in {"1": sold(1), "2": sold(2)[:90], "3": sold(3)}.items():
        write(rig, f"feed/{name}.xml", content)

    done = await rig.cli("import", "listings", "feed", "--agency", "KESTREL=Kestrel", code=1)

    assert "2.xml" in done.err
    assert len(await rig.query("select from listings")) == 2
    assert (names(rig, "agents"), [*await refused(rig)]) == (["Imogen Farrow"], ["2.xml"])


def settings_with(tmp_path, monkeypatch, entry):
    (home := tmp_path / "home").mkdir()
    (home / "ari.toml").write_text(f"[[imports]]\n{entry}")
    monkeypatch.chdir(tmp_path)
    return load_settings({"ARI_HOME": str(home)})


def test_a_path_is_relative_to_the_settings_file(tmp_path, monkeypatch):
    settings = settings_with(tmp_path, monkeypatch, 'kind = "sales"\npath = "in/*.csv"')

    assert settings.imports[0].path == str(tmp_path / "home/in/*.csv")


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('kind = "sale"\npath = "a"', r"Entry 1 of \[\[imports]] .* no kind 'sale'"),
        ('kind = "sales"', "missing required field `path`"),
        ('kind = "sales"\npath = "a"\nforce = true', "unknown field `force`"),
        ('kind = "sales"\npath = "a"\ncounty = "Heron"', "takes no county"),
        ('kind = "sales"\npath = "a"\nstate = "Otago"', "Otago is not a state"),
        ('kind = "permits"\npath = "a"', "needs a county"),
    ],
)
def test_a_wrong_entry_stops_the_start(tmp_path, monkeypatch, entry, message):
    with pytest.raises(AriError, match=message):
        Watcher(SimpleNamespace(settings=settings_with(tmp_path, monkeypatch, entry)))
