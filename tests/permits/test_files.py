"""`ari permits import`, and `ari permits dump --format blds`."""

import csv

import pytest

from ari.catching_up import catch_up
from ari.importing import store
from ari.permits import importing
from ari_common.errors import AriError
from ari_common.model.events.imports import ImportFinished
from ari_common.model.events.permits import PermitsListed
from ari_common.model.permits.records import Permit
from ari_permits.files.blds import write_blds
from ari_processor.importing.readers import READERS
from ari_processor.importing.request import Request
from ari_processor.importing.staging import Staged
from ari_sandbox.portals import AccelaPortal, Click2GovPortal

TABLE = """\
Ref,Type,Status,Issued,Site Address,APN,Valuation,Description,Contractor,Owner,Owner Phone,Stories
R-1,Roof,Final,3/14/2024,"12 ELM ST #4, TERN, FL 33001",00451,8200.5,=1+1,Gull Roofing,Al Roe,,2
R-2,Deck,Issued,,9 KELP WAY,,,Deck for Ida Quill,Ida Quill,Ida Quill,239-555-0142,
R-2,Deck,,,,,,,,,,
,Shed,,,,,,,,,,
"""
READ_BACK = """
    select number, type, status, normal_type, normal_status, issued, address, shown_parcel,
        valuation, listed->'contractors' as contractors, listed->'fields'->'Stories' as stories
    from permits where county = $1 order by number
"""


async def last_seq(rig):
    async with rig.session() as context:
        return await context.log.last_seq()


async def imported(rig, text, key=None):
    (path := rig.folder / "table.csv").write_text(text)
    staged = Staged(READERS["permits"], Request(kind="permits", county="heron", portal=key))
    staged.read([path])
    async with rig.session() as context:
        await store(context, staged)
    return importing.imported(staged.report)


async def test_a_table_is_tried_imported_dumped_and_read_back(rig):
    (rig.folder / "table.csv").write_text(TABLE)
    command = "permits", "import", "table.csv", "--county", "Heron", "--column", "number=Ref"
    before = await last_seq(rig)

    tried = (await rig.cli(*command, "--dry-run")).out
    for said in ("from APN", "empty: opened, expires", "3 rows became 2 permits", "line 5: no"):
        assert said in tried
    assert await last_seq(rig) == before

    assert "Exported 2 permits to" in (await rig.cli(*command)).out
    dumped = (await rig.cli("permits", "dump", "--format", "blds", "--json")).json
    text = (rig.folder / dumped["file"]).read_text("utf-8-sig")
    assert next(csv.DictReader(text.splitlines()))["Description"] == "'=1+1"
    assert [word for word in ("Quill", "Roe", "0142") if word in text] == []

    again = (await rig.cli("permits", "import", dumped["file"], "--county", "Copy", "--json")).json
    assert (again["county"], again["portal"]) == ("copy", "portal-copy-imported")
    assert (again["permits"], again["new"], again["notes"]["count"]) == (2, 2, 0)
    assert await rig.query(READ_BACK, "copy") == await rig.query(READ_BACK, "heron")
    assert len(await rig.query("select from permits where description = '=1+1'")) == 2


async def test_only_what_differs_is_appended(rig):
    table = TABLE.replace("Ref", "Permit")
    await imported(rig, table)
    before = await last_seq(rig)

    assert (await imported(rig, table)).same == 2
    assert await last_seq(rig) == before
    edited = await imported(rig, table.replace("Final", "Void"))
    assert (edited.new, edited.changed, edited.same) == (0, 1, 1)


async def test_a_permit_that_is_logged_twice_is_loaded_once(rig, monkeypatch):
    monkeypatch.setattr("ari_loader.projections.permits._PERMITS_A_FOLD", 1)
    stamp = {"at": rig.clock(), "import_id": "one"}
    for number, status in ("R-1", "Issued"), ("R-2", "Issued"), ("R-2", "Void"), ("R-3", "Final"):
        permits = [Permit(number=number, status=status)]
        await rig.append(PermitsListed(**stamp, portal="p", token=0, county="c", permits=permits))
    await rig.append(ImportFinished(**stamp, source="p", kind="permits", records={}))

    async with rig.session() as context:
        await catch_up(context)

    rows = await rig.query("select status from permits order by number")
    assert [row["status"] for row in rows] == ["Issued", "Void", "Final"]


async def test_an_import_and_a_dump_beside_a_harvest_of_two_vendors(heron):
    rig = heron.rig
    accela = await heron.open(AccelaPortal, parcels=1, permits=1)
    other = await heron.open(Click2GovPortal, parcels=1, permits=1, city="Tern Harbor", seed=2)
    job = (await heron.harvest()).job

    for portal, key in ((accela, None), (accela, "portal-heron-accela"), (other, "click2gov")):
        [permit] = portal.county.all_permits()
        assert (await imported(rig, f"Permit\n{permit.number}", key)).harvested == 1
    with pytest.raises(AriError, match="--portal accela or click2gov"):
        await imported(rig, "Permit\nB-1", "acela")
    assert (await imported(rig, "Permit\nB-1", "imported")).new == 1

    path = rig.folder / "out.csv"
    async with rig.session() as context, context.database.snapshot() as connection:
        assert await write_blds(connection, path, None, "heron") == 3
        assert await write_blds(connection, path, job, None) == 2
        with pytest.raises(AriError, match="There are some for heron"):
            await write_blds(connection, path, None, "hero")
        with pytest.raises(AriError, match="There is no folder"):
            await write_blds(connection, path / "below.csv", None, None)
        with pytest.raises(AriError, match=r"no record of writing: .*table\.csv"):
            await write_blds(connection, rig.folder / "table.csv", None, None)
    assert len(path.read_text().splitlines()) == 3
