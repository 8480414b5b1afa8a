"""ARI replaces a file only if it wrote it, and nobody has changed it since."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from ari_common.errors import AriError
from ari_common.inventory import NAME, writing_in
from tests.export.helpers import files_under


def write(folder, text, names=("a.csv", "raw/b.txt")):
    with writing_in(folder) as files:
        for name in names:
            files.draft(name).write_text(text)


def contents(folder):
    return {name: data.decode() for name, data in files_under(folder).items() if name != NAME}


def test_its_own_files_are_replaced_even_in_a_copy_of_the_folder(tmp_path):
    (first := tmp_path / "first").mkdir()
    write(first, "old")
    write(first, "other", ["c.csv"])
    copy = shutil.copytree(first, tmp_path / "copy")

    write(copy, "new")

    assert contents(copy) == {"a.csv": "new", "raw/b.txt": "new", "c.csv": "other"}


@pytest.mark.parametrize(
    ("was_ours", "why"), [(False, "no record of writing"), (True, "changed since")]
)
def test_one_file_of_the_operators_stops_them_all(tmp_path, was_ours, why):
    write(tmp_path, "old", ["a.csv", "z.csv"] if was_ours else ["a.csv"])
    (tmp_path / "z.csv").write_text("mine")
    before = files_under(tmp_path)

    with pytest.raises(AriError, match=rf"{why}.*z\.csv.*Move"):
        write(tmp_path, "new", ["a.csv", "b.csv", "z.csv"])

    assert files_under(tmp_path) == before


@pytest.mark.parametrize("leads_to", ["b.csv", "nothing"])
def test_a_link_is_the_operators(tmp_path, leads_to):
    write(tmp_path, "old", ["a.csv", "b.csv"])
    (tmp_path / "a.csv").unlink()
    (tmp_path / "a.csv").symlink_to(leads_to)

    with pytest.raises(AriError, match=r"a\.csv"):
        write(tmp_path, "new")

    assert (tmp_path / "a.csv").is_symlink()


def test_a_lost_inventory_is_made_again_from_files_that_would_not_change(tmp_path):
    write(tmp_path, "old")
    (tmp_path / NAME).unlink()

    write(tmp_path, "old")
    write(tmp_path, "new")

    assert set(contents(tmp_path).values()) == {"new"}


@pytest.mark.parametrize("moves", range(4))
def test_a_writer_that_is_killed_at_any_step_does_not_stop_the_next(tmp_path, monkeypatch, moves):
    write(tmp_path, "old")
    replace, allowed = os.replace, iter(range(moves))

    def dying(*paths):
        if next(allowed, None) is None:
            raise SystemExit
        replace(*paths)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", dying)
        patch.setattr(shutil, "rmtree", lambda *_, **__: None)
        with pytest.raises(SystemExit):
            write(tmp_path, "half")

    write(tmp_path, "new")

    assert contents(tmp_path) == {"a.csv": "new", "raw/b.txt": "new"}
    assert len((tmp_path / NAME).read_text().splitlines()) == 2


def test_writers_in_one_folder_take_turns(tmp_path):
    def write_often(name):
        for n in range(20):
            write(tmp_path, str(n), [name])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write_often, "abcd"))

    assert contents(tmp_path) == dict.fromkeys("abcd", "19")
