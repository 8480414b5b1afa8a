from datetime import date

import polars as pl
from msgspec.structs import replace

from ari_common.model.listing_columns import columns_of
from ari_common.model.profiles import Listing
from ari_processor.importing.identity import Offices, agent_id, sale_ids
from ari_sources.files.reading import Party


def test_ids_never_change_or_an_upgrade_would_double_what_was_imported():
    place = {"address": "Unit 2/1 Elm St", "suburb": "Mt Colah", "state": "NSW"}
    sale = Listing("", "sold", sold_date=date(2030, 2, 1), **place)
    vague = replace(sale, address=None, sold_price=900_000, property_type="Unit", bedrooms=2.0)

    ids = sale_ids("own", columns_of([sale, vague]), pl.Series(["O'Hare & Co."] * 2))
    agency = Offices("own", [], []).id_of({"name": "O'Hare & Co."})
    agent = agent_id("own", Party({"first_name": "Zoë", "last_name": "Quillon"}), agency)

    assert (agency, agent) == ("r3a33ec13ee92bb", "r84e971026bf3a8")
    assert ids.to_list() == ["f65fb4b4143c73841672", "165b850dc445cb6ae1d9"]
