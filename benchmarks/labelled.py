"""How rightly ARI and Splink link real records: childcare sites in nine lists from Chicago.

The file is from github.com/dedupeio/dedupe-examples (MIT, (c) 2016 DataMade LLC), and was labelled
by its publishers. It is not ours to ship, so it is kept beside the checkout.
"""

import csv
import gzip
import math
import time
from collections import defaultdict
from functools import partial
from pathlib import Path

from ari.catching_up import catch_up, link_records
from ari_processor.importing.identity import Offices, plain
from ari_processor.importing.importer import run_import
from ari_processor.importing.readers import READERS
from ari_processor.importing.request import Request
from ari_processor.importing.staging import Staged
from benchmarks.measuring import report
from tests.linking.population import pairs_in, true_pairs
from tests.linking.records import Said, judged
from tests.support.rig import Rig, own_rig

FILE = Path(__file__).parents[2] / "shared/data/linking/chicago-childcare.csv.gz"
HEADINGS = ("Agency", "Address", "Phone", "Suburb", "State")
FIELDS = ("name", "street_address", "phone", "suburb", "state")


def read_rows() -> list[Said]:
    """As agencies of one suburb, with a source for each list and Sydney's phone numbers."""
    with gzip.open(FILE, "rt", encoding="utf-8", newline="") as file:
        rows, sources = [], {}
        for number, row in enumerate(csv.DictReader(file)):
            name, address, phone = (
                " ".join(row[heading].split()) for heading in ("Site name", "Address", "Phone")
            )
            values = name, address, f"029{phone}" if len(phone) == 7 else "", "Bondi", "NSW"
            profile = {field: value for field, value in zip(FIELDS, values, strict=True) if value}
            source = sources.setdefault(row["Source"], f"list-{len(sources)}")
            rows.append(Said(f"{number:05}", source, int(row["True Id"]), profile))
    return rows


async def with_importer(rig: Rig, rows: list[Said]) -> list[list[str]]:
    """The rows on each page. Those of one source, name and door are one record, so share a page."""
    async with rig.session() as context:
        for source in sorted({row.source for row in rows}):
            with (path := rig.folder / f"{source}.csv").open("w", encoding="utf-8") as file:
                lines = (map(row.profile.get, FIELDS) for row in rows if row.source == source)
                csv.writer(file).writerows([HEADINGS, *lines])
            staged = Staged(READERS["agents"], Request(kind="agents", source=source))
            staged.read([path])
            await run_import(context, staged, partial(catch_up, context))
            await link_records(context)
    records = await rig.query(
        "select a.id, coalesce(page_id, a.id) as page from agencies a"
        " left join links on kind = 'agency' and links.id = a.id"
    )
    page_of, pages = {record["id"]: record["page"] for record in records}, defaultdict(list)
    for source in {row.source for row in rows}:
        theirs = {row.id: row.profile for row in rows if row.source == source}
        offices = Offices(source, [], theirs.values(), theirs.values())
        for id, profile in theirs.items():
            pages[page_of[offices.id_of(profile)]].append(id)
    return list(pages.values())


def with_splink(rows: list[Said]) -> list[list[str]]:
    """It is told the true share of matches. Its comparisons were chosen to score well here."""
    import pyarrow
    from splink import DuckDBAPI, Linker, SettingsCreator, block_on
    from splink import comparison_library as compare

    fields, database = FIELDS[:3], DuckDBAPI()
    table = {f: [plain(row.profile.get(f, "")) or None for row in rows] for f in fields}
    table = pyarrow.table(table | {"unique_id": [row.id for row in rows]})
    settings = SettingsCreator(
        link_type="dedupe_only",
        probability_two_random_records_match=len(true_pairs(rows)) / math.comb(len(rows), 2),
        comparisons=[
            compare.JaroWinklerAtThresholds("name"),
            compare.JaroWinklerAtThresholds("street_address", [0.95, 0.9, 0.8]),
            compare.ExactMatch("phone"),
        ],
        blocking_rules_to_generate_predictions=[
            block_on(key) for key in ("left(name, 6)", "left(street_address, 4)", "phone")
        ],
    )
    linker = Linker(database.register(table), settings, log_level="ERROR")
    linker.training.estimate_u_using_random_sampling(max_pairs=1e6, seed=1)
    for field in fields:
        linker.training.estimate_parameters_using_expectation_maximisation(block_on(field))
    found = linker.clustering.cluster_pairwise_predictions_at_threshold(
        linker.inference.predict(), 0.99
    )
    clusters = defaultdict(list)
    for row in found.as_record_list():
        clusters[row["cluster_id"]].append(row["unique_id"])
    return list(clusters.values())


def score(name: str, rows: list[Said], started: float, clusters, *, is_ours: bool = True) -> None:
    seconds = time.perf_counter() - started
    made, true = pairs_in(map(sorted, clusters)), true_pairs(rows)
    right, targets = 100 * len(made & true), (97, 70) if is_ours else (0, 0)
    report(f"{name}: right, of {len(made):,} pairs", right / len(made), "%", least=targets[0])
    report(f"{name}: found, of {len(true):,} true pairs", right / len(true), "%", least=targets[1])
    report(f"{name}: time", seconds, "s")


async def main() -> None:
    if not FILE.is_file():
        print(f"| Labelled records | skipped: {FILE.name} is not beside this checkout | |")
        return
    rows = read_rows()
    async with own_rig() as rig:
        score("Chicago, imported", rows, time.perf_counter(), await with_importer(rig, rows))
    score("Chicago, the rules alone", rows, time.perf_counter(), judged(rows, [])[0][0])
    score("Chicago, Splink", rows, time.perf_counter(), with_splink(rows), is_ours=False)
