import zipfile
from datetime import datetime

import openpyxl
import pytest

from ari_common.errors import AriError
from ari_common.model.places import Suburb
from ari_sources.files import Layout, limits, open_table
from ari_sources.suburbs.lists import read_suburbs

LAYOUT = Layout({"fruit": ["fruit"], "value": ["value"]}, ["fruit", "value"])
STOCK = [["fruit", "value"], ["fig", 3]]
SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def save(tmp_path):
    def save(hidden=(), **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            sheet.sheet_state = "hidden" if title in hidden else "visible"
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "fruit.xlsx")
        return tmp_path / "fruit.xlsx"

    return save


def edited(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert old in parts[SHEET]
    parts[SHEET] = parts[SHEET].replace(old, new)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def read(path):
    return [(line, values["value"]) for line, values, _ in open_table(path, LAYOUT).values()]


def test_reads_typed_cells_below_a_title(save):
    day = datetime.fromisoformat("2026-03-04")
    cells = [800.0, 61491570156, 1.1 * 3, day, None]
    path = save(Stock=[["Fruit"], [], [None, "Fruit", "Value"], *([None, "fig", c] for c in cells)])
    assert read(path) == [(4, "800"), (5, "61491570156"), (6, "3.3"), (7, "2026-03-04"), (8, "")]


def test_a_formula_gives_its_saved_value_and_must_have_one(save):
    path = save(Stock=[STOCK[0], ["fig", "=1+2"]])
    with pytest.raises(AriError, match="cell B2 has no saved value"):
        read(path)
    assert read(edited(path, b"</f><v />", b"</f><v>3</v>")) == [(2, "3")]


def test_reads_past_a_wrongly_stated_size(save):
    assert read(edited(save(Stock=STOCK), b'ref="A1:B2"', b'ref="A1:A1"')) == [(2, "3")]


def test_takes_the_one_visible_sheet_that_has_the_columns(save):
    path = save(hidden=["Old"], Notes=[["Read me"]], Blank=[], Old=STOCK[:1], Stock=STOCK)
    assert read(path) == [(2, "3")]


def test_never_chooses_between_sheets(save):
    with pytest.raises(AriError, match=r"several sheets.*: May, June"):
        read(save(May=STOCK, June=STOCK))


def test_a_missing_column_is_reported_for_the_likeliest_sheet(save):
    with pytest.raises(AriError, match=r"sheet Stock, line 1: no value column.*fruit, weight"):
        read(save(Notes=[["Read me"]], Stock=[["fruit", "weight"]]))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        *[(f"a{end}", b"", f"{end} files cannot be read") for end in (".xls", ".ods", ".numbers")],
        ("a.xlsx", b"\xd0\xcf\x11\xe0", "has a password"),
        ("a.xlsx", b"PK\x03\x04 cut short", "damaged"),
        ("a.xlsx", b"", "damaged"),
    ],
)
def test_refuses_what_is_not_a_workbook(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(AriError, match=message):
        read(tmp_path / name)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"</sheetData>", b""),
        (b'<row r="2"', b'<row r="2000000000"'),
        (b"<worksheet", b'<!DOCTYPE a [<!ENTITY e "e">]><worksheet'),
    ],
)
def test_refuses_a_damaged_sheet(save, old, new):
    with pytest.raises(AriError, match="damaged"):
        read(edited(save(Stock=STOCK), old, new))


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("MAX_WORKBOOK_ROWS", "more than 10 rows"),
        ("MAX_UNPACKED_BYTES", "too large once unpacked"),
        ("MAX_UNPACKED_PART_BYTES", "too large once unpacked"),
    ],
)
def test_refuses_a_workbook_over_a_limit(save, monkeypatch, limit, message):
    monkeypatch.setattr(limits, limit, 10)
    with pytest.raises(AriError, match=message):
        open_table(save(Stock=STOCK * 100), LAYOUT)


def test_a_suburb_list_may_be_a_workbook(save):
    path = save(Suburbs=[["Suburb", "State", "Postcode"], ["Gumvale", "NT", 800.0]])
    assert read_suburbs(path).suburbs == [Suburb("Gumvale", "NT", "0800")]
