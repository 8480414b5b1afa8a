"""The grounding check's mistakes on labelled texts: `python -m tests.content.labelled`."""

import tomllib
from pathlib import Path

from ari_enricher.grounding import objection

LABELLED = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
FACTS = LABELLED["facts"]


def mistakes(part, label):
    """The texts that the check gets wrong, and how many there are in all."""
    judged = [
        (text, objection(text, FACTS[subject]))
        for subject, texts in LABELLED[part][label].items()
        for text in texts
    ]
    wrong = [(text, found) for text, found in judged if bool(found) == (label == "faithful")]
    return wrong, len(judged)


if __name__ == "__main__":
    for part in [name for name in LABELLED if name != "facts"]:
        for label, verdict in (("faithful", "rejected"), ("unfaithful", "accepted")):
            wrong, total = mistakes(part, label)
            print(f"{part}: {len(wrong)} of {total} {label} texts {verdict}")
            for text, found in wrong:
                print("   ", text, found or "")
