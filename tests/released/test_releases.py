"""What a release offered still works, and what it stored opens whole. Additions are welcome."""

import gzip
import json
from pathlib import Path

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

    A fallback's text must stay, but its version is a digest of its template.
    """
    del export["manifest.json"]["digest"]
    for page in (file for file in export.values() if isinstance(file, dict) and "content" in file):
        if page["content"]["tier"] == "fallback":
            del page["content"]["prompt_version"]
    return {name: {} if name.startswith("schema/") else file for name, file in export.items()}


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
    assert [*losses(lasting(then["export"]), observing.exported(rig))] == []
    assert [*losses(then["permit_tables"], await observing.permit_tables(rig))] == []


@each_backup
async def test_an_old_backup_restores_and_reports_keep_their_fields(rig, backup):
    then = recorded(backup)
    rig.set(depth="sales", export_base_url=observing.BASE_URL)

    await rig.cli("restore", backup, "--yes")

    assert [*losses(lasting(then["export"]), observing.exported(rig))] == []
    assert [*losses(then["reports"], await observing.reports(rig))] == []


def test_a_loss_is_noticed():
    then = {"kept": 1, "gone": 2, "list": [{"changed": 3}]}

    assert [*losses(then, {"kept": 1, "new": 0, "list": [{"changed": 4}]})] == [
        "/gone is missing",
        "/list/0/changed was 3 and is 4",
    ]
