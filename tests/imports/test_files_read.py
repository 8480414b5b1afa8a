"""What the log keeps about a file holds no text from its cells."""

import re
from datetime import UTC, datetime

import pytest

from ari_processor.importing.files_read import files_read, without_values
from ari_processor.importing.readers import READERS
from ari_processor.importing.request import Request
from ari_processor.importing.staging import Staged
from tests.imports.every_kind import KINDS, SUFFIXES, Town

NAMES = [b"Xanthe", b"Xanthe O'Xanthe 9 & Co", b"Xanthe \xff", b'Xanthe "X" Xanthe/']


def spoilt(content):
    """With a name in place of each value of the first rows, and with no header."""
    head = b"\n".join(content.split(b"\n")[:2])
    values = [*re.finditer(rb"(?<=[,\n>])[^,\n<>]+|^[^,<{]+|(?<=: )[^,{}]+|(?<=<)\w+", head)]
    for name in NAMES:
        yield from (content[: v.start()] + name + content[v.end() :] for v in values)
        yield name + content.partition(b"\n")[2]
    yield b"Suburb,State,Name,Agency\nXanthe,,Jo Hill,Acme\nXanthe DC,VIC,,\nXanthe NSW,VIC,,\n"


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "census"])
def test_no_refusal_or_skipped_row_repeats_a_cell(kind, tmp_path):
    path, problems = tmp_path / f"March '30{SUFFIXES[kind]}", []
    for content in spoilt(Town(1).file(kind)):
        path.write_bytes(content)
        staged = Staged(READERS[kind], Request(kind=kind, is_watched=True))
        staged.read([path])
        for event in files_read(staged, (), datetime.now(UTC)):
            problems += (p for file in event.files for p in (*file.problems, file.refusal) if p)

    assert problems
    assert {problem for problem in problems if "xanthe" in problem.lower()} == set()


def test_the_rest_of_a_problem_is_kept():
    problem = """a.csv, line 3: name "Jo O'Hare 2" is not just a person's name"""

    assert without_values(problem) == "a.csv, line 3: name … is not just a person's name"
