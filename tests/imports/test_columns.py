"""What is worked out for a whole column must be what it is for each value alone."""

import random
from datetime import date

import polars as pl

from ari_common.frames import without_blank_columns
from ari_common.model.home_keys import home_keys
from ari_common.model.keys import key_of_spell, keys_of_home
from ari_common.model.listing_columns import as_csv, columns_of, from_csv, listing_in
from ari_common.model.profiles import Listing
from ari_loader.projections.listing_rows import rows_of

DOORS = "8", "8A", "2/8", "2/8-10", "Unit 2, 8", "U2 8", "Lot 4", "Level 2, 8", "8 (Lot 4)", ""
STREETS = "Gum St", "A Gum St", "The Esplanade", "3rd Ave", "Gum St ground floor", "O'Hare Rd", "É"


def test_home_keys():
    addresses = [f"{door} {street}".strip() for door in DOORS for street in STREETS]
    random.Random(1).shuffle(addresses)
    rows = [(address, "Mt Colah", "NSW") for address in (*addresses, None)]

    keys = home_keys(pl.DataFrame(rows, ["address", "suburb", "state"], orient="row"))

    found = [tuple(key for key in row if key is not None) for row in keys.rows()]
    assert found == [keys_of_home(*row) for row in rows]


def test_the_key_of_a_spell():
    sale = Listing("1", "sold", sold_date=date(2026, 3, 4))
    [spell] = rows_of(columns_of([sale], agency_id=["r1"]), "own")["spell"]
    assert spell == key_of_spell("r1", sale.sold_date, withholds=True)


def test_a_listing_comes_back_from_the_log_as_it_went_in():
    listings = [
        Listing("1", "sold", agent_ids=("a", "b"), address='"Kia Ora", 8\\ Gum St\n', bedrooms=2.5),
        Listing("2", "live", hides_price=True, hidden_home=(-5, 7), land_area_sqm=0.1 + 0.2),
    ]
    logged = as_csv(without_blank_columns(columns_of(listings, agency_id=["", "r1"])))
    assert [listing_in(row) for row in from_csv(logged).iter_rows(named=True)] == listings
    assert from_csv(logged)["agency_id"].to_list() == ["", "r1"]
