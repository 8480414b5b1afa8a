import os

import psutil
import pytest

from ari_common import processes
from ari_common.errors import AriError
from ari_sources.files import side_by_side
from ari_sources.files.reading import ReadOptions
from ari_sources.files.side_by_side import read_ahead
from ari_sources.reaxml.feed import read_listings
from tests.files.test_listing_feeds import PAT, agent, feed, message

OPTIONS = ReadOptions()


@pytest.fixture
def paths(tmp_path, monkeypatch):
    monkeypatch.setattr(side_by_side, "_BYTES_A_PROCESS", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    texts = [feed(*[message(agent(PAT)), message(kind="rental")] * n) for n in (1, 2, 3, 2000)]
    texts[1] = texts[1][:-20]
    for n, text in enumerate(texts):
        (tmp_path / f"{n}.xml").write_text(text)
    return sorted(tmp_path.glob("*.xml"))


def outcome(read, path):
    try:
        return list(read(path, OPTIONS).rows)
    except AriError as error:
        return str(error)


def die(*_):
    os._exit(9)


def readers():
    return [p for p in psutil.Process().children() if processes.__name__ in p.cmdline()]


def test_each_file_gives_what_it_would_alone(paths):
    with read_ahead(read_listings, paths, OPTIONS) as read:
        assert read is not read_listings
        found = [outcome(read, path) for path in paths]

    assert found == [outcome(read_listings, path) for path in paths]
    assert "cut off" in found[1]
    assert not readers()


def test_a_reader_that_dies_is_no_fault_of_its_file(paths):
    with pytest.raises(ChildProcessError, match="stopped"), read_ahead(die, paths, OPTIONS) as read:
        outcome(read, paths[0])
