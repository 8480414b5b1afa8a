"""`python -m benchmarks.dlt_merge FILE URL FOLDER`: dlt merges a CSV of sales into Postgres."""

import csv
import os
import sys
from itertools import islice
from pathlib import Path

os.environ["RUNTIME__DLTHUB_TELEMETRY"] = "false"

import dlt


def sales(path: Path):
    with path.open(newline="") as file:
        rows = csv.DictReader(file)
        while page := list(islice(rows, 10_000)):
            yield page


file, url, folder = sys.argv[1:]
pipeline = dlt.pipeline("sales", pipelines_dir=folder, destination=dlt.destinations.postgres(url))
pipeline.run(
    sales(Path(file)),
    table_name="sales",
    write_disposition="merge",
    primary_key=["address", "suburb", "state", "date"],
    loader_file_format="csv",
    refresh="drop_sources",
)
