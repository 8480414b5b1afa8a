"""Tables of sales whose rows look sound, and are not."""

import pytest

from ari_common.errors import AriError
from ari_sources.files.reading import ReadOptions
from ari_sources.spreadsheets.sales import read_sales
from tests.files.test_sales_file import rows_of

PLACE = "Elmby,NSW,4/3/2026"


@pytest.fixture
def read(tmp_path):
    def read(headings, *rows, **columns):
        lines = f"{headings},Suburb,State,Date", *(f"{row},{PLACE}" for row in rows)
        (path := tmp_path / "sales.csv").write_text("\n".join(lines))
        return rows_of(read_sales(path, ReadOptions(columns=columns)))

    return read


@pytest.mark.parametrize(
    ("headings", "row"),
    [
        ("Street Display,Unit,Number,Street Name", "2/8 GUM ST,2,8,GUM ST"),
        ("Unit,Number,Street Name", "2,8,GUM ST"),
        ("Unit,No.,Street", "2,8,GUM ST"),
        ("Number,Agency,Address", "1,Ash Co,2/8 GUM ST"),
    ],
)
def test_a_house_keeps_its_number_and_never_takes_its_rows(read, headings, row):
    assert read(headings, row)[0].listing.address == "2/8 GUM ST"


def test_area_is_land_only_in_pricefinders_layout(read):
    areas = [read(f"{first},Area", "8 Gum St,612")[0] for first in ("Street Display", "Address")]
    assert [sale.listing.land_area_sqm for sale in areas] == [612, None]


@pytest.mark.parametrize(
    ("table", "flag", "columns"),
    [
        (
            ["Door,Unit,Street", "8,,Gum St", "9,2,Gum St"],
            "street_number=HEADER",
            {"street_number": ""},
        ),
        (["Price", "$650 pw", "$700 per week"], "price=HEADER", {"price": ""}),
        (["Price", "650", "1200", "900000"], "price=HEADER", {"price": ""}),
        (["Weekly rent", "650"], "price=HEADER", {"price": ""}),
        (["Sold by", "Ash Co"], "agency=HEADER", {"agency": ""}),
        (["Agent", "Pat Lee"], "agency=HEADER", {"agency": ""}),
    ],
)
def test_an_incredible_table_is_refused_with_a_flag_that_loads_it(read, table, flag, columns):
    with pytest.raises(AriError, match=f"--column {flag}.* --column {min(columns)}= "):
        read(*table)
    assert len(read(*table, **columns)) == len(table) - 1


def test_a_few_odd_rows_do_not_spoil_a_table(read):
    rows = "Glenview Old Rd,650,y", "8 Gum St,900000,y", "Lot 4 Gum St,800000,n"
    assert [len(sale.notes) for sale in read("Address,Price,Confirmed", *rows)] == [1, 0, 0]
