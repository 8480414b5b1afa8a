"""What a release offered still works, and what it stored opens whole. Additions are welcome."""

import gzip
import json
from pathlib import Path
from unittest.mock import ANY

import pytest

from tests.released import observing
from tests.released.observing import losses

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/interface.json"))
BACKUPS = [backup for release in RELEASES for backup in sorted(release.glob("*.zip"))]
each_backup = pytest.mark.parametrize("backup", BACKUPS, ids=lambda p: f"{p.parent.name}-{p.stem}")


def recorded(backup):
    return json.loads(gzip.decompress(backup.with_suffix(".json.gz").read_bytes()))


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
    return {name: ANY if name in free else _judged_afresh(v) for name, v in value.items()}


def in_any_order(export):
    for name in (name for name in export if name.startswith("suburbs/")):
        for ranking in ("agents", "agencies"):
            export[name][ranking].sort(key=lambda entry: entry["id"])
    return export


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_commands_flags_settings_and_subjects_remain(release):
    then = json.loads((release / "interface.json").read_text())

    assert [*losses(then, observing.interface())] == []


@each_backup
async def test_an_old_log_gives_every_page_field_and_permit_row(rig, backup):
    then = recorded(backup)
    await observing.install_log(rig, backup)

    await rig.export(depth="sales", export_base_url=observing.BASE_URL)

    assert await rig.query("select * from quarantine") == []
    assert [
        *losses(lasting(in_any_order(then["export"])), in_any_order(observing.exported(rig)))
    ] == []
    assert [*losses(then["permit_tables"], await observing.permit_tables(rig))] == []


@each_backup
async def test_an_old_backup_restores_and_reports_keep_their_fields(rig, backup):
    then = recorded(backup)
    rig.set(depth="sales", export_base_url=observing.BASE_URL)

    await rig.cli("restore", backup, "--yes")

    assert [
        *losses(lasting(in_any_order(then["export"])), in_any_order(observing.exported(rig)))
    ] == []
    assert [*losses(then["reports"], await observing.reports(rig))] == []


def test_a_loss_is_noticed():
    then = {"kept": 1, "gone": 2, "list": [{"changed": 3}]}

    assert [*losses(then, {"kept": 1, "new": 0, "list": [{"changed": 4}]})] == [
        "/gone is missing",
        "/list/0/changed was 3 and is 4",
    ]
