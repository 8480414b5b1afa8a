"""What a spreadsheet has hidden stays hidden until the same source says otherwise."""

import re

import pytest

from tests.imports.samples import page_of

HEADINGS = "Address,Suburb,State,Date,Price,Result,Agency"
OTHER = "9 Ash St,Bondi,NSW,01/01/2030,800000,Sold,Wattle Realty"


def sale(result="Sold", agency="Wattle Realty", **marks):
    row = f"7 Secret St,Bondi,NSW,01/02/2030,1234567,{result},{agency}"
    return [",".join([HEADINGS, *marks]), ",".join([row, *marks.values()])]


def shown(rig):
    sales = page_of(rig, "suburbs", "Bondi")["recent_sales"]
    return [(sale["address"], sale["price"]) for sale in sales if sale["date"] == "2030-02-01"]


@pytest.mark.parametrize("first", [{"result": "SN"}, {"price_private": "yes"}])
async def test_nothing_but_a_plain_no_lifts_it(rig, load, first):
    rig.set(export_max_loss=1)
    await load("sales", sale(**first, hide_address="yes"))
    await load("sales", sale())
    await load("sales", sale(price_withheld="", hide_address=""))
    await load("sales", [HEADINGS, OTHER], replace=True)
    await load("sales", sale())
    await load("sales", sale("Passed in", price_withheld="no"))
    await load("sales", sale(agency="Wattle Realty Bondi"))
    events = len(await rig.envelopes())
    await load("sales", sale(agency="Wattle Realty Bondi"))

    assert len(await rig.envelopes()) == events
    assert shown(rig) == [(None, None)]
    assert not re.search(r"\b1234567\b|Secret", await rig.everything_stored())

    await load("sales", sale(agency="Wattle Co", price_withheld="no"))
    assert shown(rig) == [(None, 1_234_567)]
    await load("sales", sale(agency="Wattle Co", show_address="yes"))
    await load("sales", sale(agency="Wattle Co"))
    assert shown(rig) == [("7 Secret St", 1_234_567)]


async def test_a_row_that_hides_beats_one_that_shows_under_another_agency(rig, load):
    await load("sales", [*sale(withheld="no"), sale(agency="Gum Co", withheld="yes")[1]])

    assert not re.search(r"\b1234567\b", await rig.everything_stored())


@pytest.mark.parametrize("is_hidden_first", [True, False])
async def test_a_row_whose_date_is_mended_is_the_sale_that_was_hidden(rig, load, is_hidden_first):
    hidden, mended = sale("SN", hide_address="yes"), sale()
    mended[1] = mended[1].replace("01/02", "05/02")

    for rows in (hidden, mended) if is_hidden_first else (mended, hidden):
        await load("sales", rows)

    [only] = page_of(rig, "suburbs", "Bondi")["recent_sales"]
    assert (only["address"], only["price"]) == (None, None)
