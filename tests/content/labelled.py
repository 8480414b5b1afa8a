"""The check's mistakes on labelled texts: `python -m tests.content.labelled [FILE...] [--quiet]`.

A file is TOML or JSON. It has a table for each page, with `facts`, `faithful` and `unfaithful`.
"""

import json
import sys
import tomllib
from pathlib import Path

from ari_common.pages.grounding import check
from ari_common.pages.review import marked
from ari_enricher.judging import fault_in

DEVELOPMENT = Path(__file__).with_suffix(".toml")


def load(path):
    text = path.read_text(encoding="utf-8")
    return json.loads(text) if path.suffix == ".json" else tomllib.loads(text)


FACTS = {name: page["facts"] for name, page in load(DEVELOPMENT).items()}


def outcomes(path, label):
    """The texts that would be published, and the others with their unsupported words marked."""
    published, stopped = [], []
    for page in load(path).values():
        for text in page.get(label, []):
            spans = check(text, page["facts"]).unsupported
            # A test's text may be shorter than a page's, which must not count as catching it.
            fault = fault_in(text.ljust(40), page["facts"])
            if spans or fault:
                stopped.append(marked(text, spans) + (f" ({fault})" if fault else ""))
            else:
                published.append(text)
    return published, stopped


def show(path, quiet):
    for label in ("faithful", "unfaithful"):
        published, stopped = outcomes(path, label)
        total = len(published) + len(stopped)
        share = len(published) / max(total, 1)
        print(f"{path.name}: {len(published)} of {total} {label} texts published ({share:.1%})")
        for text in [] if quiet else stopped if label == "faithful" else published:
            print("   ", text)


if __name__ == "__main__":
    files = [Path(argument) for argument in sys.argv[1:] if argument != "--quiet"]
    for file in files or [DEVELOPMENT]:
        show(file, "--quiet" in sys.argv)
