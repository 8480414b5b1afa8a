import zipfile

import pytest
from openpyxl import Workbook

from ari_common.errors import AriError
from ari_sources.files.reading import PageVisits
from ari_sources.traffic.search_console import read_traffic

URL = "https://agents.example/agents/jo-1/"
PLAIN = f"Top pages,Clicks,Impressions,CTR,Position\n{URL},7,90,7.78%,3.1\n"
QUERIES = "Top queries,Clicks,Impressions,CTR,Position\njo smith,1,2,50%,1\n"
EXPECTED = [PageVisits("agents/jo-1", 7, 90)]


def compared(
    recent, earlier, page="Top pages", metrics=("Clicks", "Impressions", "CTR", "Position")
):
    headings = [f"{period} {metric}" for metric in metrics for period in (recent, earlier)]
    return f"{page},{','.join(headings)}\n{URL},7,2,90,40,7.78%,5%,3.1,4\n"


def zipped(folder, tables):
    with zipfile.ZipFile(path := folder / "site-Performance-on-Search.zip", "w") as archive:
        for name, text in tables.items():
            archive.writestr(name, text)
    return path


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        compared("Last 28 days", "Previous 28 days"),
        compared("Last 3 months", "Same period last year"),
        compared("1/2/26 - 28/2/26", "1/1/26 - 31/1/26"),
        f"Page,Previous 7 days Clicks,Last 7 days Clicks,Impressions\n{URL},2,7,90\n",
    ],
)
def test_the_recent_period_is_read_from_the_zip_or_its_table(tmp_path, text):
    (tmp_path / "Pages.csv").write_text(text)

    assert read_traffic(tmp_path / "Pages.csv") == EXPECTED
    assert read_traffic(zipped(tmp_path, {"Queries.csv": QUERIES, "Pages.csv": text})) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace("Top pages,Clicks,Impressions", "Seiten,Klicks,Impressionen"),
        compared("Neu", "Alt", "Seiten", ("Klicks", "Impressionen", "CTR", "Position")),
    ],
)
def test_a_zip_in_another_language_is_read_by_position(tmp_path, text):
    tables = {"Suchanfragen.csv": QUERIES, "Seiten.csv": text, "Filter.csv": ""}

    assert read_traffic(zipped(tmp_path, tables)) == EXPECTED


def test_a_workbook_is_not_taken_for_that_zip(tmp_path):
    book = Workbook()
    for line in PLAIN.splitlines():
        book.active.append(line.split(","))
    book.save(tmp_path / "report.xlsx")

    assert read_traffic(tmp_path / "report.xlsx") == EXPECTED


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"Queries.csv": QUERIES}, "holds no table of pages"),
        ({"a/Pages.csv": PLAIN, "b/Pages.csv": PLAIN}, "holds several tables of pages"),
        ({"notes.txt": "?"}, "holds no CSV file"),
        ({"Pages.csv": f"Page,Views\n{URL},7\n"}, "Pages.csv has no column headed Clicks"),
        ({"Pages.csv": PLAIN.encode("utf-16")}, "Check --encoding"),
    ],
)
def test_a_zip_that_cannot_be_used_says_why(tmp_path, tables, message):
    with pytest.raises(AriError, match=message):
        read_traffic(zipped(tmp_path, tables))
