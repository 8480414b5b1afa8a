import io
import zipfile

import openpyxl
import pytest

from ari_common.errors import AriError
from ari_common.model.places import Census, Suburb
from ari_sources.census import READERS
from ari_sources.files.reading import BadRow, LeftOut, ReadOptions, SuburbCensus

G01, G02 = (f"Pack/SAL/AUS/2021Census_{table}_AUST_SAL.csv" for table in ("G01", "G02"))
NAMES = "Metadata/2021Census_geog_desc_1st_release.xlsx"
PEOPLE = "SAL_CODE_2021,Tot_P_P\nSAL10001,900\nSAL20002,4\nSAL19494,70\nSAL90001,9\n"
MEDIANS = (
    "SAL_CODE_2021,Median_age_persons,Median_mortgage_repay_monthly,Median_rent_weekly,"
    "Median_tot_hhd_inc_weekly,Average_household_size\n"
    "SAL10001,41,2100,450,1800,2.5\nSAL20002,60,0,0,0,1\nSAL19494,0,0,0,0,0\nSAL90001,1,1,1,1,1\n"
)


def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    sheet = book.create_sheet("2021_ASGS_Non_ABS_Structures")
    sheet.append(["ASGS_Structure", "Census_Code_2021", "Census_Name_2021"])
    sheet.append(["SAL", "SAL10001", "Gum Flat (Mid-Coast - NSW)"])
    sheet.append(["SAL", "SAL20002", "Gum Flat (Vic.)"])
    book.save(file)
    return file.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(changes=()):
        files = {G01: PEOPLE, G02: MEDIANS, NAMES: workbook()} | dict(changes)
        with zipfile.ZipFile(tmp_path / "pack.zip", "w") as archive:
            for name, data in files.items():
                if data is not None:
                    archive.writestr(name, data)
        return READERS["census"].read(tmp_path / "pack.zip", ReadOptions())

    return read


def test_a_datapack_gives_each_suburb_its_figures(read):
    reading = read()

    assert (reading.source, "2021 Census" in reading.credit.text) == ("abs", True)
    assert list(reading.rows) == [
        SuburbCensus(
            2, Suburb("Gum Flat", "NSW"), "Mid-Coast", Census(2021, 900, 41, 1800, 450, 2100)
        ),
        SuburbCensus(3, Suburb("Gum Flat", "VIC"), None, Census(2021, 4, 60)),
        LeftOut(4, "not a place", G02),
        LeftOut(5, "in an outlying territory", G02),
    ]


def test_a_pack_that_was_saved_again_gives_the_same(read):
    saved = {G02: "\ufeff" + MEDIANS.replace("\n", "\r\n"), f"__MACOSX/{G01}": "litter"}

    assert list(read(saved).rows) == list(read().rows)


def test_a_bad_figure_spoils_only_its_row(read):
    first, second, *_ = read({G02: MEDIANS.replace("450", "lots")}).rows

    assert (type(first), first.line, type(second)) == (BadRow, 2, SuburbCensus)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({NAMES: None}, "has no workbook of names"),
        ({G01: None, G02: None}, "has no G01 and no G02"),
        ({NAMES: "not a workbook"}, r"xlsx is damaged"),
        ({G02: MEDIANS[:-6]}, r"G02_AUST_SAL\.csv, line 5: cut off"),
        ({G01: PEOPLE.removesuffix("SAL90001,9\n")}, r"G01_AUST_SAL\.csv has no row for SAL90001"),
        ({G01: PEOPLE.replace("Tot_P_P", "Persons")}, "no population column"),
        ({"2021Census_G02_NSW_SAL.csv": MEDIANS}, "one DataPack at a time"),
    ],
)
def test_a_broken_pack_is_named(read, changes, cause):
    with pytest.raises(AriError, match=rf"pack\.zip.*{cause}"):
        list(read(changes).rows)


def test_a_table_alone_asks_for_the_zip(tmp_path):
    (tmp_path / "G02.csv").write_text(MEDIANS)

    with pytest.raises(AriError, match="as the zip is downloaded"):
        READERS["census"].read(tmp_path / "G02.csv", ReadOptions())


def test_the_sample_datapack(outside_data):
    path = outside_data / "open/census/2021_GCP_SAL_for_NSW_short-header.zip"
    rows = list(READERS["census"].read(path, ReadOptions()).rows)
    found = {row.suburb.name: row.census for row in rows if isinstance(row, SuburbCensus)}

    assert [type(row) for row in rows] == [SuburbCensus] * 196 + [LeftOut] * 2
    assert found["Lane Cove"] == Census(2021, 12_363, 38, 2539, 533, 2905)
    assert found["Byadbo Wilderness"] == Census(2021)
