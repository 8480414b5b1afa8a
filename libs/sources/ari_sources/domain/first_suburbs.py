"""Where a harvest begins when it has been given no list of suburbs."""

import csv
from importlib import resources

from ari_common.model.places import Suburb


def built_in() -> list[Suburb]:
    """Well-known Sydney suburbs, with populations that are only a rough guide to order."""
    lines = (resources.files(__package__) / "sydney.csv").read_text("utf-8").splitlines()
    return [
        Suburb(row["suburb"], row["state"], row["postcode"], population=int(row["population"]))
        for row in csv.DictReader(lines)
    ]
