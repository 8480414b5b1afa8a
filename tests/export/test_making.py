"""What is made again, and what a fingerprint covers."""

from functools import partial

import polars as pl
import pytest

from ari_common.memos import Memos
from ari_common.nesting import Fingerprints, Rows
from ari_exporter.making import Maker, Recipe


def teams(members=("a1", "a2", "b3"), names=("Jo", "Sam", "Kim")):
    people = pl.DataFrame({"_key": ["1", "2", "3"], "name": pl.Series(names, dtype=pl.Categorical)})
    posts = pl.DataFrame({"_key": [m[0] for m in members], "_person": [m[1] for m in members]})
    rows = Rows.by("id", pl.DataFrame({"id": ["a", "b", "c"]}))
    return rows.with_all("team", Rows(posts).with_one("person", Rows(people), on="_person"))


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"names": ("Jo", "Sam", "Kit")},
        {"names": ("Kim", "Sam", "Jo")},
        {"members": ("a1", "a2", "b3", "b3")},
        {"members": ("a1", "b2", "b3")},
        {"members": ("a1", "a2", "b3", "c9")},
    ],
)
def test_a_fingerprint_moves_exactly_when_the_json_does(change):
    def seen(rows):
        [(_, lines)] = rows.as_json(rows.keys, 10)
        return lines.splitlines(), Fingerprints().of(rows)["fingerprint"]

    before, after = seen(teams()), seen(teams(**change))

    of_json, of_fingerprints = (
        [old != new for old, new in zip(*both, strict=True)]
        for both in zip(before, after, strict=True)
    )
    assert of_json == of_fingerprints
    assert any(of_json) == bool(change)


def shouted(words):
    return [(word.upper(),) for word in words]


def test_only_what_has_moved_is_made_again_and_a_spoilt_memo_costs_only_time(tmp_path):
    def make(shared=None, **fingerprints):
        asked = []

        def tasks(keys):
            asked.extend(keys)
            return (partial(shouted, [key]) for key in keys)

        wanted = pl.DataFrame({"_key": [*fingerprints], "fingerprint": [*fingerprints.values()]})
        recipe = Recipe("words", {"word": pl.String}, tasks, 1, shared)
        made = Maker(Memos(tmp_path)).make(recipe, wanted.cast({"fingerprint": pl.UInt64}))
        assert made["word"].to_list() == [key.upper() for key in fingerprints]
        return "".join(asked)

    assert make(erased=1, b=2) == "erasedb"
    assert b"ERASED" in (tmp_path / "words.parquet").read_bytes()
    assert make(c=3, b=2) == "c"
    memo = tmp_path / "words.parquet"
    assert b"ERASED" not in memo.read_bytes()
    assert make(c=4, b=2) == "c"
    assert make("another title", c=4, b=2) == "cb"
    memo.write_bytes(memo.read_bytes().replace(b"\0B", b"\0X"))
    assert make("another title", c=4, b=2) == "cb"
    # Enough for several processes.
    assert make(**{key: n for n, key in enumerate("zyxwvutsrq", 10)}) == "zyxwvutsrq"
