import zipfile
from datetime import datetime

import openpyxl
import pytest
import xlwt
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from ari_common.errors import AriError
from ari_common.model.places import Suburb
from ari_sources.files import Layout, limits, open_table
from ari_sources.suburbs.lists import read_suburbs

LAYOUT = Layout({"fruit": ["fruit"], "value": ["value"]}, ["fruit", "value"])
STOCK = [["fruit", "value"], ["fig", 3]]
SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def save(tmp_path):
    def save(hidden=(), epoch=None, **sheets):
        book = openpyxl.Workbook()
        book.epoch = epoch or book.epoch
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


def ods(path, rows, manifest="<manifest:manifest/>"):
    """`rows` is the XML below the header."""
    header = "".join(ods_text(heading) for heading in STOCK[0])
    table = f'<table:table table:name="Stock">{ods_row(header)}{rows}</table:table>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", manifest)
        archive.writestr("content.xml", f"<office:spreadsheet>{table}</office:spreadsheet>")
    return path


def ods_row(cells, times=1):
    return f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'


def ods_text(text, times=1):
    kind = f'office:value-type="string" table:number-columns-repeated="{times}"'
    return f"<table:table-cell {kind}><text:p>{text}</text:p></table:table-cell>"


def read(path):
    return [(row.line, row["value"]) for row in open_table(path, LAYOUT).rows()]


def test_reads_typed_cells_below_a_title(save):
    day = datetime.fromisoformat("2026-03-04")
    cells = [800.0, 61491570156, 1.1 * 3, day, None]
    path = save(Stock=[["Fruit"], [], [None, "Fruit", "Value"], *([None, "fig", c] for c in cells)])
    assert read(path) == [(4, "800"), (5, "61491570156"), (6, "3.3"), (7, "2026-03-04"), (8, "")]


def test_errors_long_numbers_and_dates_from_1904_are_as_the_sheet_shows_them(save):
    cells = ["#REF!", 12 * 10**15, True, "a\u200bb", datetime.fromisoformat("2026-03-04T09:30")]
    path = save(epoch=CALENDAR_MAC_1904, Stock=[[], STOCK[0], *(["fig", c] for c in cells)])
    texts = ["#REF!", "1.20000000000000e+16", "True", "ab", "2026-03-04T09:30:00"]
    assert read(path) == list(enumerate(texts, 3))


def test_reads_xls_whatever_its_name(tmp_path):
    book = xlwt.Workbook()
    for title in ("Old", "Stock"):
        sheet = book.add_sheet(title)
        sheet.visibility = int(title == "Old")
        for column, heading in enumerate(STOCK[0], 1):
            sheet.write(2, column, heading)
        sheet.write(3, 2, 61491570156)
        sheet.write(5, 2, 46085, xlwt.easyxf(num_format_str="dd/mm/yyyy"))
    book.save(tmp_path / "fruit.xlsx")
    assert read(tmp_path / "fruit.xlsx") == [(4, "61491570156"), (6, "2026-03-04")]


def test_reads_ods_with_its_repeats(tmp_path):
    blank = '<table:table-cell table:number-columns-repeated="1024"/>'
    rows = ods_row(blank, 3) + ods_row(ods_text("fig", 2), 2) + ods_row(blank, 1_000_000)
    assert read(ods(tmp_path / "fruit.ods", rows)) == [(5, "fig"), (6, "fig")]


@pytest.mark.parametrize("rest", [' table:formula="of:=1+2">', "><text:p>3</text:p>"])
def test_a_cell_in_ods_must_have_a_saved_value(tmp_path, rest):
    row = ods_row(f"{ods_text('fig')}<table:table-cell{rest}</table:table-cell>")
    with pytest.raises(AriError, match="no saved value"):
        read(ods(tmp_path / "fruit.ods", row))


def test_refuses_an_ods_whose_repeats_fill_the_sheet(tmp_path):
    with pytest.raises(AriError, match="too large once unpacked"):
        read(ods(tmp_path / "fruit.ods", ods_row(ods_text("fig", 16_000), 1_000_000)))


def test_says_that_a_workbook_has_a_password(tmp_path):
    manifest = "<manifest:file-entry><manifest:encryption-data/></manifest:file-entry>"
    with pytest.raises(AriError, match="has a password"):
        read(ods(tmp_path / "fruit.ods", "", manifest))


def test_a_table_is_parsed_once(save):
    table = open_table(path := save(Stock=STOCK), LAYOUT)
    path.unlink()
    assert list(table.records()) == list(table.records()) == [(2, ["fig", "3"])]


def test_a_formula_gives_its_saved_value_and_must_have_one(save):
    path = save(Stock=[STOCK[0], ["fig", "=1+2"]])
    with pytest.raises(AriError, match="no saved value for the formula in cell B2"):
        read(path)
    assert read(edited(path, b"</f><v />", b"</f><v>3</v>")) == [(2, "3")]


def test_reads_past_a_wrongly_stated_size(save):
    assert read(edited(save(Stock=STOCK), b'ref="A1:B2"', b'ref="A1:A1"')) == [(2, "3")]


def test_takes_the_one_visible_sheet_that_has_the_columns(save):
    path = save(hidden=["Old"], Notes=[["Read me"]], Blank=[], Old=STOCK[:1], Stock=STOCK)
    assert read(path) == [(2, "3")]


def test_never_chooses_between_sheets(save):
    with pytest.raises(AriError, match=r"several sheets.*: 'May', 'June'"):
        read(save(May=STOCK, June=STOCK))


def test_a_missing_column_is_reported_for_the_likeliest_sheet(save):
    with pytest.raises(AriError, match=r"'Stock', line 1: no value column.*fruit, weight"):
        read(save(Notes=[["Read me"]], Stock=[["fruit", "weight"]]))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.numbers", b"", "files cannot be read"),
        ("a.xls", b"<html><table>", "is HTML"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0", "damaged"),
        ("a.xlsx", b"PK\x03\x04 cut short", "damaged"),
        ("a.xlsx", b"", "damaged"),
    ],
)
def test_refuses_what_is_not_a_workbook(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(AriError, match=message):
        read(tmp_path / name)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"</sheetData>", b"", "damaged"),
        (b">fig<", b">&e;<", "damaged"),
        (b'<c r="B2"', b'<c r="XFD1048576"', "too large once unpacked"),
        (b">fig<", b">" + b"g" * 1_000_001 + b"<", "characters in line 2"),
    ],
    ids=range(4),
)
def test_refuses_a_damaged_or_expansive_sheet(save, old, new, message):
    with pytest.raises(AriError, match=message):
        read(edited(save(Stock=STOCK), old, new))


@pytest.mark.parametrize(
    ("limit", "most"), [("MAX_WORKBOOK_MEMORY", 10**8), ("WORKBOOK_SECONDS", 0)]
)
def test_stops_the_parser_at_a_limit(tmp_path, monkeypatch, limit, most):
    monkeypatch.setattr(limits, limit, most)
    with pytest.raises(AriError, match="too large once unpacked"):
        read(ods(tmp_path / "fruit.ods", ods_row(ods_text("fig" * 100, 10), 500_000)))


def test_a_suburb_list_may_be_a_workbook(save):
    path = save(Suburbs=[["Suburb", "State", "Postcode"], ["Gumvale", "NT", 800.0]])
    assert read_suburbs(path).suburbs == [Suburb("Gumvale", "NT", "0800")]
