from datetime import date
from itertools import chain
from pathlib import Path

import pytest

from ari_common.errors import AriError
from ari_common.model.profiles import Listing
from ari_processor.importing.samples import sales_in
from ari_sources.files import sale_values
from ari_sources.files.dates import Dates
from ari_sources.files.reading import BadRow, Party, ReadOptions, Sale, Sales
from ari_sources.spreadsheets.sales import read_sales

SALE = {"agency": "Gum/Elm Realty", "date": "2026-03-04", "suburb": "Elmby", "state": "NSW"}


def rows_of(reading):
    each = (sales_in(row) if isinstance(row, Sales) else [row] for row in reading.rows)
    return sorted(chain.from_iterable(each), key=lambda row: row.line)


@pytest.fixture
def read(reading):
    def read(options=(), **cells):
        [entry] = rows_of(reading("sales", SALE | cells, **dict(options)))
        return entry

    return read


def test_a_row_gives_a_sale(read):
    entry = read(
        address="1 Gum St, Elmby",
        suburb="ELMBY",
        postcode="2999.0",
        price="$1,035,000",
        type="t",
        beds="3.0",
        baths="2.5",
        cars="0",
        land_size="0.5 ha",
        agent="Pat Lee",
        agent_phone="491570156",
        agent_email="",
    )
    pat = Party({"first_name": "Pat", "last_name": "Lee", "phone": "0491 570 156"})
    sale = Listing(
        id="",
        status="sold",
        listing_type="sale",
        property_type="Townhouse",
        address="1 Gum St",
        suburb="Elmby",
        state="NSW",
        postcode="2999",
        bedrooms=3,
        bathrooms=2.5,
        carspaces=0,
        land_area_sqm=5000,
        sold_price=1_035_000,
        sold_date=date(2026, 3, 4),
    )
    assert entry == Sale(2, Party({"name": "Gum/Elm Realty"}), (pat,), sale)


@pytest.mark.parametrize(
    ("results", "status", "price"),
    [
        ("S|SP|sa|Sold|Sold prior to auction|SOLD AFTER|Private treaty|", "sold", 900_000),
        ("SN|PN|SS|Sold - price withheld|sold prior not disclosed", "sold", None),
        ("PI|VB|NB|W|Passed in|Vendor's bid|No bid|Withdrawn prior", "withdrawn", None),
    ],
)
def test_understands_auction_results(read, results, status, price):
    sales = [read(result=result, price="900000").listing for result in results.split("|")]
    assert {(sale.status, sale.sold_price) for sale in sales} == {(status, price)}


def test_a_price_marked_as_withheld_is_not_kept(read):
    prices = [read(price="900000", price_withheld=mark).listing.sold_price for mark in "YN"]
    assert prices == [None, 900_000]


@pytest.mark.parametrize(
    ("things", "hiding", "showing", "headings"),
    [
        ("price", "Yes", "no", "Price private|HIDEPRICE|is_price_hidden|Sale price suppressed?"),
        ("price", "TRUE", "0", "Confidential|Undisclosed|Private|Do not publish|Don't show price"),
        ("price", "y", "n", "Withheld by vendor|Price not disclosed|Not for publication|NFP"),
        ("price", "No", "yes", "Display price|Show price on website|Price disclosed|Publish"),
        ("address", "yes", "no", "Address withheld|Hide street address|Do not display address"),
        ("address", "false", "1", "Display address|ShowAddress"),
        ("price address", "yes", "no", "Hide price and address"),
    ],
)
def test_a_heading_that_speaks_of_withholding_is_read(read, things, hiding, showing, headings):
    for heading in headings.split("|"):
        said = [read(**{heading: cell}).hides for cell in (hiding, "ask Jo", showing, "")]
        assert said == [*(dict.fromkeys(things.split(), x) for x in (True, True, False)), {}]


def test_other_headings_hide_nothing(read):
    headings = "Private sale|Private treaty price|Confidential notes|GST withholding|Display name"
    headings += "|Publish date|Showroom|Price display text|Hide email address|Public transport"
    assert read(**dict.fromkeys(headings.split("|"), "maybe")).hides == {}


def test_any_column_can_hide_the_price_unless_it_is_turned_off(read):
    cells = {"price": "900000", "Withheld": "no", "Confidential": "no", "Display price": "$1m+"}
    entry = read(**cells)
    assert (entry.listing.sold_price, len(entry.notes)) == (None, 1)
    assert read({"columns": {"price_shown": ""}}, **cells).listing.sold_price == 900_000


@pytest.mark.parametrize(
    ("price", "spellings"),
    [
        (1_035_000, ["$1,035,000", "1035000.0", "1.035m", "$1.035 million", "1 035 000,00"]),
        (None, ["0", "$0.00", "Undisclosed", "Price withheld", "POA", "$900,000 (withheld)"]),
    ],
)
def test_reads_prices(price, spellings):
    assert set(map(sale_values.price, spellings)) == {price}


@pytest.mark.parametrize("text", ["1035", "950.000", "$900k-$950k", "low 900s", "-900000"])
def test_a_price_that_cannot_be_read_is_noted_and_never_guessed(read, text):
    entry = read(price=text)
    assert entry.listing.sold_price is None
    assert repr(text) in entry.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        *("4/3/2026", "04-03-26", "4.3.2026", "4/03/2026 2:30 PM", "4-Mar-26", "March 4, 2026"),
        *("Wed 4th March 2026", "2026/03/04", "20260304", "46085", "46085.6"),
        *("2026-03-04T23:30:00+08:00", "2026-03-03T13:00:00.000Z", "2026-03-04 00:00:00"),
    ],
)
def test_reads_dates(text):
    assert Dates().read(text, 2) == date(2026, 3, 4)


@pytest.mark.parametrize(
    "text", ["31/2/2026", "March 2026", "2026", "4/3", "1/1/1900", "9999-12-31T23:00:00Z"]
)
def test_never_guesses_a_date(text):
    with pytest.raises(ValueError, match="is not"):
        Dates().read(text, 2)


def test_a_file_with_the_month_first_is_refused(reading):
    rows = reading("sales", SALE | {"date": "3/4/2026"}, SALE | {"date": "3/14/2026"}).rows
    with pytest.raises(AriError, match="line 3: '3/14/2026' has the month first"):
        list(rows)


def test_one_slip_among_day_first_dates_spoils_only_its_row(reading):
    rows = [SALE | {"date": day} for day in ["3/14/2026"] + ["14/3/2026"] * 10]
    assert [type(row) for row in rows_of(reading("sales", *rows))] == [BadRow] + [Sale] * 10


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ({"date": ""}, "no date"),
        ({"suburb": ""}, "no suburb"),
        ({"state": "", "postcode": "2620"}, "--state"),
        ({"result": "Leased"}, "result 'Leased' is not known"),
        ({"result": "Passed in, sold after"}, "is not known"),
        ({"result": ""}, "neither the result nor a price"),
    ],
)
def test_a_bad_row_gives_its_cause(read, cells, reason):
    assert reason in read(**cells).reason


@pytest.mark.parametrize(
    ("state", "postcode", "found"),
    [("Tas", "3999", "TAS"), ("", "3999", "VIC"), ("", "2620", "ACT")],
)
def test_the_state_is_the_rows_then_the_postcodes_then_the_options(read, state, postcode, found):
    assert read({"state": "act"}, state=state, postcode=postcode).listing.state == found


def test_refuses_an_unknown_default_state(read):
    with pytest.raises(AriError, match="--state Otago is not a state"):
        read({"state": "Otago"})


@pytest.mark.parametrize(
    ("cells", "address"),
    [
        ({"address": "Address available on request"}, None),
        ({"address": "(Address withheld), Elmby", "suburb": "Elmby"}, None),
        ({"address": "Unit 2, 1 Gum St, Elmby, NSW 2999", "suburb": ""}, "Unit 2, 1 Gum St"),
        ({"unit": "2", "street_no": "1", "street": "Gum", "street_type": "St"}, "2/1 Gum St"),
    ],
)
def test_reads_addresses(read, cells, address):
    sale = read(**cells).listing
    assert (sale.address, sale.suburb) == (address, "Elmby")


@pytest.mark.parametrize(
    ("cells", "first_names"),
    [
        ({"agent": "Pat and Sam Lee"}, ["Pat", "Sam"]),
        ({"agent": "Pat Lee & Sam Wong"}, ["Pat", "Sam"]),
        ({"agent": "", "agent_2_first_name": "Sam", "agent_2_surname": "Wong"}, ["Sam"]),
        ({"agent": "Pat Lee", "agent_2": "PAT LEE"}, ["Pat"]),
        ({"agent": "Pat Lee", "agency": "Pat Lee Elmby"}, []),
        ({"agent": "Pat Lee", "agency": "Pat Leeming Realty"}, ["Pat"]),
    ],
)
def test_finds_the_people(read, cells, first_names):
    assert [agent.fields["first_name"] for agent in read(**cells).agents] == first_names


def test_one_phone_is_not_given_to_two_people(read):
    entry = read(agent="Pat Lee; Sam Wong", agent_phone="0491570156")
    assert ["phone" in agent.fields for agent in entry.agents] == [False, False]
    assert entry.notes


def test_what_may_be_the_vendors_or_buyers_is_not_read(reading):
    others = ["Seller", "Vendor name", "Buyer", "Buyer's agent", "Name", "Phone", "Email"]
    assert reading("sales", SALE | dict.fromkeys(others, "")).unread == others


def test_the_example_is_read_in_full():
    example = read_sales(Path(__file__).parents[2] / "examples/sales.csv", ReadOptions())
    assert [entry.notes for entry in rows_of(example)] == [()] * 60
    assert example.unread == []


def test_reads_melbournes_auction_results(outside_data):
    path = outside_data / "open/sales/melbourne-2016-17.csv"
    with pytest.raises(AriError, match=r"SellerG.*--column agency=HEADER"):
        read_sales(path, ReadOptions())

    melbourne = read_sales(path, ReadOptions(columns={"agency": "SellerG"}))
    listings = {entry.line: entry.listing for entry in rows_of(melbourne)}.values()
    sold = [sale.sold_date for sale in listings if sale.status == "sold"]
    in_period = [day for day in sold if date(2016, 10, 1) <= day <= date(2017, 9, 30)]
    assert (len(listings), len(sold), len(in_period)) == (7448, 5861, 3845)
    assert melbourne.columns["bedrooms"] == "Rooms"


def test_reads_the_acts_sales_with_no_options(outside_data):
    rows = rows_of(read_sales(outside_data / "open/sales/act-sold-2017-09.csv", ReadOptions()))
    assert (len(rows), sum(bool(entry.agents) for entry in rows)) == (100, 99)
