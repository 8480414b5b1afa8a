"""What a release offered still works, and what it stored opens whole. Additions are welcome."""

import gzip
import json
from pathlib import Path
from unittest.mock import ANY

import pytest

from tests.released import observing
from tests.released.observing import losses

HERE = Path(__file__).parent
[INTERFACE] = HERE.glob("*/interface.json")
# Fields of the export, and columns. The changelog gives the upgrade step for each.
WITHDRAWN = {"attribution"}
WITHDRAWN_FROM_PERMITS = ("wanted_by", "wanted_since")


def each(name, pattern):
    paths = sorted(HERE.glob(f"*/{pattern}"))
    assert paths
    return pytest.mark.parametrize(name, paths, ids=lambda p: f"{p.parent.name}-{p.name}")


def recorded(stored):
    scenario = stored.name.partition(".")[0]
    then = json.loads(gzip.decompress(stored.with_name(f"{scenario}.json.gz").read_bytes()))
    # The one page that the setting in `as_then` changes too.
    if page := then["export"].get("agents/mara-lindqvist-r35e0042dbb0859.json"):
        page["source"], page["mobile"] = "own", "0491 570 156"
        page["json_ld"]["telephone"] = page["mobile"]
    for row in then["permit_tables"]["permits"]:
        for column in WITHDRAWN_FROM_PERMITS:
            del row[column]
    return then


def as_then(stored):
    """0.2.0 let a feed's mention outrank a later list. The setting gives those pages again."""
    order = {"source_order": "own"} if stored.name.startswith("files") else {}
    return {"depth": "sales", "export_base_url": observing.BASE_URL, **order}


def lasting(export):
    """The schemas describe any new fields too, and the digest covers them.

    Better rules may give other words, ranks and sitemaps, so those need only be there.
    """
    del export["manifest.json"]["digest"]
    return {
        name: ANY if name.startswith(("schema/", "sitemap")) else _judged_afresh(file)
        for name, file in export.items()
    }


def _judged_afresh(value):
    if isinstance(value, list):
        return [*map(_judged_afresh, value)]
    if not isinstance(value, dict):
        return value
    free = {"indexable", "rank", "itemListElement"}
    if value.get("tier") in ("fallback", "seeded"):
        free |= {"text", "prompt_version", "facts_fingerprint"}
    kept = {name: inner for name, inner in value.items() if name not in WITHDRAWN}
    return {name: ANY if name in free else _judged_afresh(v) for name, v in kept.items()}


def in_any_order(export):
    for name in (name for name in export if name.startswith("suburbs/")):
        for ranking in ("agents", "agencies"):
            export[name][ranking].sort(key=lambda entry: entry["id"])
    return export


def lost_from_the_export(then, rig):
    return [*losses(lasting(in_any_order(then["export"])), in_any_order(observing.exported(rig)))]


def test_the_names_of_the_last_release_remain():
    assert [*losses(json.loads(INTERFACE.read_text()), observing.interface())] == []


@pytest.mark.parametrize("scenario", ["harvest", "files"])
async def test_reports_keep_the_fields_of_the_last_release(rig, scenario):
    backup = INTERFACE.with_name(f"{scenario}.zip")
    rig.set(depth="sales", export_base_url=observing.BASE_URL)
    await observing.install_log(rig, backup)
    await rig.export()
    # `ari status` shows only the last week's rejections, and the recorded one grows old.
    await rig.cli("hide", "agent", "r00000000000000", code=1)

    assert [*losses(recorded(backup)["reports"], await observing.reports(rig))] == []


@each("backup", "*.zip")
async def test_an_old_log_gives_every_page_field_and_permit_row(rig, backup):
    then = recorded(backup)
    await observing.install_log(rig, backup)

    await rig.export(**as_then(backup))

    assert await rig.query("select * from quarantine") == []
    assert lost_from_the_export(then, rig) == []
    assert [*losses(then["permit_tables"], await observing.permit_tables(rig))] == []


@each("backup", "*.zip")
async def test_an_old_backup_restores(rig, backup):
    then = recorded(backup)
    rig.set(**as_then(backup))

    await rig.cli("restore", backup, "--yes")

    assert lost_from_the_export(then, rig) == []


@each("home", "*.home.tar.xz")
async def test_an_old_home_opens_on_the_embedded_servers_and_takes_an_erasure(rig, home):
    then = recorded(home)
    observing.unpack_home(rig, home)
    rig.set(**as_then(home))

    async with rig.session():
        await rig.cli("export")
        assert lost_from_the_export(then, rig) == []
        agent = rig.read("agents")[0]
        await rig.cli("erase", "agent", agent["id"], "--yes")

    stored = (path for path in rig.settings().home.glob("[ne]*/**/*") if path.is_file())
    surname = agent["name"].split()[-1].encode()
    assert [path for path in stored if surname in path.read_bytes()] == []


def test_a_loss_is_noticed():
    then = {"kept": 1, "gone": 2, "list": [{"changed": 3}]}

    assert [*losses(then, {"kept": 1, "new": 0, "list": [{"changed": 4}]})] == [
        "/gone is missing",
        "/list/0/changed was 3 and is 4",
    ]
