import csv

import pytest

from ari_sources.files.reading import ReadOptions
from ari_sources.spreadsheets import READERS


@pytest.fixture
def reading(tmp_path):
    """Reads rows that are given as values by heading."""

    def reading(kind, *rows, **options):
        path = tmp_path / f"{kind}.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        return READERS[kind].read(path, ReadOptions(**options))

    return reading
