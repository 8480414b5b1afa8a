"""`python -m benchmarks.dlt_merge FILE URL FOLDER`: dlt merges a CSV of sales into Postgres.

Arrow batches are its fast route, since it then looks at no row.
"""

import os
import sys

os.environ["RUNTIME__DLTHUB_TELEMETRY"] = "false"

import dlt
from pyarrow import csv


def sales(path: str):
    yield from csv.open_csv(path)


file, url, folder = sys.argv[1:]
pipeline = dlt.pipeline("sales", pipelines_dir=folder, destination=dlt.destinations.postgres(url))
pipeline.run(
    sales(file),
    table_name="sales",
    write_disposition="merge",
    primary_key=["address", "suburb", "state", "date"],
    loader_file_format="csv",
    refresh="drop_sources",
)
