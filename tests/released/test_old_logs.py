"""What a release stored opens whole in every later one. New tables and columns are welcome."""

import gzip
import json
from pathlib import Path

import pytest

from tests.released.replaying import in_order, tables_from


@pytest.mark.parametrize("release", ["0.1.0"])
async def test_an_old_log_replays_to_the_same_tables_and_restores(rig, release):
    backup = Path(__file__).with_name(f"{release}.zip")
    then = json.loads(gzip.decompress(backup.with_suffix(".tables.json.gz").read_bytes()))

    now = await tables_from(backup, rig)

    assert then["agents"]
    assert now["quarantine"] == []
    for name, rows in then.items():
        columns = rows[0] if rows else []
        assert in_order(now[name], columns) == in_order(rows, columns), name
    await rig.cli("restore", backup, "--yes")
    assert any(entry["name"].endswith("Renamed") for entry in rig.read("agents"))
