import csv
import sqlite3
import zipfile
from contextlib import closing
from unittest.mock import AsyncMock

import pytest

from ari_common.errors import AriError
from ari_common.model.commands.core import Correct, Erase, Hide
from ari_exporter.dump import dump
from ari_sources.files.writing import as_text
from tests.imports.samples import AGENTS, SALES, id_of, page_of


async def dumped(rig, name):
    async with rig.session() as context, context.database.snapshot() as connection:
        return await dump(context, connection, rig.folder / name)


async def test_a_dump_shows_what_the_export_does_and_no_more(rig, load):
    await load("agents", AGENTS)
    await load("sales", SALES)
    await load("sales", [SALES[0], SALES[3].replace("4000000,Sold", ",SN")], source="partner")
    mara = id_of(rig, "agents", "Mara Lindqvist")
    await rig.order(Correct(agent=mara, fields={"job_position": "=1+1"}))
    await rig.order(Erase(agent=id_of(rig, "agents", "Zebedee Quillon")))
    await rig.order(Hide(agency=id_of(rig, "agencies", "Banksia Homes")))

    await rig.cli("dump", "all.sqlite")
    await rig.export()

    with closing(sqlite3.connect(rig.folder / "all.sqlite")) as database:
        text = "\n".join(database.iterdump())
        agents = database.execute("select id, job_position, figures_sales from agents").fetchall()
        [total] = database.execute("select figures_total_value from agencies").fetchone()
        ranks = database.execute("select page_id, position, id from suburb_agents").fetchall()
        prices = database.execute("select price from agency_recent_sales").fetchall()
    assert prices == [(None,), (2_000_000,), (1_000_000,)]
    assert agents == [(mara, "=1+1", 1)]
    assert total == page_of(rig, "agencies", "Wattle Realty")["figures"]["total_value"] == 3_000_000
    assert ranks == [("bondi-nsw-2026", 1, mara)]
    assert [s for s in ("Quillon", "Banksia", "Tavita", "4000000", "ml@") if s in text] == []

    for name in ("folder", "all.zip", "all.csv"):
        await dumped(rig, name)
    table = rig.folder / "folder/agents.csv"
    [row] = csv.DictReader(table.read_text("utf-8-sig").splitlines())
    assert (row["job_position"], row["figures_sales"], row["email"]) == ("'=1+1", "1", "")
    with zipfile.ZipFile(rig.folder / "all.zip") as archive:
        assert archive.read("agents.csv") == table.read_bytes()
    assert (rig.folder / "all-agents.csv").read_bytes() == table.read_bytes()
    for name, cause in [("all.xlsx", "should end in"), ("absent/all.db", "There is no folder")]:
        with pytest.raises(AriError, match=cause):
            await dumped(rig, name)
    assert list(rig.folder.rglob(".ari-drafts")) == []


async def test_a_dump_replaces_an_earlier_one_and_nothing_of_the_operators(rig, load):
    targets = {".": "suburbs.csv", "all.csv": "all-agents.csv", "a.zip": "a.zip", "a.db": "a.db"}
    await load("sales", SALES[:2])
    for target, file in targets.items():
        (rig.folder / file).write_text("Mine")
        before = set(rig.folder.iterdir())
        with pytest.raises(AriError, match=f"no record of writing: .*{file}"):
            await dumped(rig, target)
        assert ((rig.folder / file).read_text(), set(rig.folder.iterdir())) == ("Mine", before)
        (rig.folder / file).unlink()
        await dumped(rig, target)
    first = {file: (rig.folder / file).read_bytes() for file in targets.values()}

    await load("sales", SALES)

    for target, file in targets.items():
        await dumped(rig, target)
        assert (rig.folder / file).read_bytes() != first[file]


async def test_a_database_that_is_not_listed_is_replaced_only_if_it_is_as_it_was_dumped(rig, load):
    await load("agents", AGENTS)
    for name in ("moved.db", "edited.db"):
        await dumped(rig, "all.db")
        (rig.folder / "all.db").rename(rig.folder / name)
    with closing(sqlite3.connect(rig.folder / "edited.db")) as database, database:
        database.execute("update agents set job_position = 'Rang on Monday'")
    (rig.folder / "latest.db").symlink_to("moved.db")
    await load("sales", SALES)

    assert (await dumped(rig, "latest.db")).files == [rig.folder / "moved.db"]
    assert (rig.folder / "latest.db").is_symlink()
    with pytest.raises(AriError, match="no record of writing"):
        await dumped(rig, "edited.db")


async def test_nothing_is_dumped_while_the_export_is_refused_for_losing_sales(
    rig, load, monkeypatch
):
    sales = [SALES[0], *(SALES[1].replace("1 Elm", f"{n} Oak") for n in range(1, 17))]
    await load("sales", sales)
    # Each import retires too few to be refused, and only the last is exported.
    with monkeypatch.context() as patched:
        patched.setattr(rig, "export", AsyncMock())
        await load("sales", sales[:9], replace=True)
    with pytest.raises(AriError, match="would lose 15 of the 16 sales"):
        await load("sales", sales[:2], replace=True)

    for command in (["dump", "all.db"], ["permits", "dump", "--format", "blds"]):
        assert "would lose 15 of the 16 sales" in (await rig.cli(*command, code=1)).err
    assert not (rig.folder / "all.db").exists()

    await rig.cli("export", "--force")
    await rig.cli("dump", "all.db")


@pytest.mark.parametrize("cell", ["=A1", "+61 2", "-1+1", "@SUM(1)", " =A1", "\tx", "\uff1dA1"])
def test_a_cell_that_starts_like_a_formula_stays_text(cell):
    assert as_text(cell) == f"'{cell}"


@pytest.mark.parametrize("cell", [-33.9, -1, None, "", "Smith-Jones", "a@b.example"])
def test_other_cells_are_untouched(cell):
    assert as_text(cell) == cell
