import os
from decimal import Decimal
from pathlib import Path

import pytest

from ari_common.errors import AriError
from ari_sources.files import Layout, limits, open_table, read_number, read_rows

COLUMNS = {"fruit": ("fruit", "name"), "count": ("crate count",)}


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "fruit.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_rows(path, COLUMNS, required=["fruit", "count"], **options))

    return read


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("fruit,crate count\nfig,3", 2),
        ("\ufeffFRUIT;Crate_Count\r\nfig;3\r\n", 2),
        ("fruit\tCrateCount (2021)\rfig\t3\r", 2),
        ("sep=|\nfruit|crate count\nfig|3\n", 3),
        ('"Fruit, by crate\n\nfruit,crate count\n,\n\nfig,3\n', 6),
        ('fruit,"crate\ncount"\nfig,3\n', 3),
        ("fruit,crate count\nFruit,Crate Count\nfig,3\n", 3),
        (' fruit , crate count \n "fig" ,\xa03 \n', 2),
        ("fruit,crate count\nfig,3,\n", 2),
        ("name,crate count,fruit\nSam,3,fig\n", 2),
        ('fruit,crate count\n\x1b[32mf\0ig\x1b[0m\u200b,="3"\n\x1a', 2),
    ],
)
def test_finds_the_row_and_its_line_however_the_file_was_saved(read, text, line):
    [row] = read(text)
    assert (row.line, row["fruit"], row["count"], row.overflows) == (line, "fig", "3", False)


def test_a_note_over_two_lines_keeps_later_line_numbers_right(read):
    rows = read('fruit,crate count,note\nfig,3,"ripe,\nsweet"\nlime,4\n')
    assert [(row.line, row["fruit"]) for row in rows] == [(2, "fig"), (4, "lime")]


def test_short_rows_and_placeholders_are_blank(read):
    assert [row["count"] for row in read("fruit,crate count\nfig\nlime,N/A\npear,-")] == [""] * 3


def test_a_value_split_by_the_delimiter_is_flagged(read):
    rows = read("fruit,crate count,note\nfig,1,300,\nlime,4,\npear,1,300,ripe\n")
    assert [row.overflows for row in rows] == [True, False, True]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no rows"),
        ("Stock\nfruit,weight\nfig,3\n", "line 2: no count column.*crate count"),
        ("fruit,crate count,Fruit\n", "line 1: two fruit columns"),
        ('fruit,crate count\nfig,"3\nlime,4\n', "line 2: a quotation mark"),
        ('fruit,crate count\n"fig,3\n"lime",4\n', "line 2: a quotation mark"),
        ('fruit,crate count\n"fig,3\nlime",4\n', "line 2: a quotation mark"),
        ('fruit, crate count\n"fig, 3\nlime", 4\n', "line 2: a quotation mark"),
        ("fruit,crate count\nfig,3\ncrate count,fruit\n4,lime\n", "line 3: a second header"),
        (b"fruit,crate count\nfig,3\n\xe9clair,4\n", "line 3: .*--encoding cp1252"),
    ],
)
def test_a_refusal_names_the_line_and_cause(read, content, message):
    with pytest.raises(AriError, match=message):
        read(content)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_reads_the_encoding_it_is_given(read, encoding):
    [row] = read("fruit,crate count\naçaí,3\n".encode(encoding), encoding=encoding)
    assert row["fruit"] == "açaí"


def test_refuses_an_unknown_encoding(read):
    with pytest.raises(AriError, match="Unknown encoding 'excel'"):
        read("fruit", encoding="excel")


def test_refuses_a_missing_file(tmp_path):
    with pytest.raises(AriError, match=r"Cannot read .*absent"):
        list(read_rows(tmp_path / "absent", COLUMNS, required=[]))


def test_refuses_a_file_over_the_limit(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_HELD_BYTES", 10)
    with pytest.raises(AriError, match="larger than"):
        read("fruit,crate count\n")


def test_reads_a_pipe():
    reading, writing = os.pipe()
    with os.fdopen(writing, "w") as pipe:
        pipe.write("fruit\nfig\n")
    with os.fdopen(reading):
        [row] = read_rows(Path(f"/dev/fd/{reading}"), COLUMNS, ["fruit"])
    assert row["fruit"] == "fig"


@pytest.fixture
def table(tmp_path):
    def table(text, **choices):
        (tmp_path / "fruit.csv").write_text(text)
        return open_table(tmp_path / "fruit.csv", Layout(COLUMNS, ["fruit"], choices))

    return table


def test_says_which_heading_fills_each_field_and_which_are_unread(table):
    found = table("Name,Fruit,Crate Count,,Colour\n")
    assert found.columns == {"fruit": "Fruit", "count": "Crate Count"}
    assert found.unread == ["Name", "Colour"]


def test_a_chosen_heading_fills_its_field_and_no_other(table):
    found = table("Fruit,Name,Crate count\n3,fig,9\n", count="fruit")
    assert [(row.line, row["fruit"], row["count"]) for row in found.rows()] == [(2, "fig", "3")]


def test_an_empty_choice_leaves_a_column_unread(table):
    assert table("Fruit,Crate count\n", count="").unread == ["Crate count"]


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({}, "line 2: no fruit column.*are: Crop, Size.*--column fruit=HEADER"),
        ({"fruit": "Corp"}, "no column is headed 'Corp'.*are: Crop, Size"),
        ({"friut": "Crop"}, "no field 'friut'.*are: fruit, count"),
    ],
)
def test_a_wrong_or_missing_choice_lists_what_is_possible(table, choices, message):
    with pytest.raises(AriError, match=message):
        table("Stock\nCrop,Size\nfig,3\n", **choices)


@pytest.mark.parametrize(
    ("limit", "message"),
    [("MAX_ROWS", "more than 5 lines"), ("MAX_BYTES", "larger"), ("MAX_LINE_LENGTH", "line of")],
)
def test_a_limit_is_checked_before_any_row_is_read(table, monkeypatch, limit, message):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(AriError, match=message):
        table("fruit\n" + "fig\n" * 200)


@pytest.mark.parametrize(
    ("number", "spellings"),
    [
        ("1300", ["1300", "1,300", "1 300", "1'300", "1300.000", "1.300,00", "1.3K", "1.30e3"]),
        ("2450000", ["$2,450,000", "A$ 2.45m", "2.450.000", "2,450k", "2.45E+6", "2450000 AUD"]),
        ("-0.125", ["-0.125", "\N{MINUS SIGN}0.125"]),
    ],
)
def test_reads_numbers_as_people_write_them(number, spellings):
    assert {read_number(text) for text in spellings} == {Decimal(number)}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1.300", "thousands or a fraction"),
        ("$950.000", "thousands or a fraction"),
        ("9223372036854775808", "too large"),
        ("1e999", "too large"),
        *[(text, "not a number") for text in ("1,0000", "1,300,5", "100-1K", "<10", "inf", "")],
    ],
)
def test_never_guesses_a_number(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_number(text)
