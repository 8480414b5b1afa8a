"""The readers of pages and files, on invented and on damaged input."""

import math
import re
from contextlib import suppress
from dataclasses import replace
from datetime import date

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ari_common.errors import AriError
from ari_common.model.permits.records import Contractor, Permit
from ari_common.text import one_line
from ari_permits.portals import (
    Portal,
    PortalError,
    RawPage,
    adapter_for,
    markup,
)
from ari_permits.portals.values import read_permit
from ari_permits.vendors import click2gov, maintstar
from ari_permits.vendors.accela.detail import read_detail
from ari_permits.vendors.accela.export import export_rows
from ari_permits.vendors.accela.results import read_results
from ari_permits.vendors.accela.webforms import read_delta
from ari_sandbox.portals import County, accela_pages
from ari_sources.permits.values import read_date, read_money

URL = "https://portal.example.com/CITY"
TRUTH = County().permit(1)
quick = settings(max_examples=40)
awkward = st.text("ab1 ,;\"'|<>&\r\né\N{HOUSE BUILDING}", max_size=40).map("Fix {}".format)
hostile = st.text(st.sampled_from('a1 $,.-/:<>"\x00\x1b\ud800\N{SUPERSCRIPT TWO}'), max_size=12)


def assert_storable(permit):
    encoded = msgspec.json.encode(permit)
    assert b"\\u0000" not in encoded
    assert msgspec.json.decode(encoded, type=Permit) == permit


@quick
@given(awkward.filter(lambda text: not re.search(r'"\s+,', text)))  # Read as a padded cell.
def test_grid_page_and_export_agree_on_any_description(description):
    truth = replace(TRUTH, description=description)
    grid = accela_pages.grid([(truth, "/x")], "", export=False, more=None)
    read = [
        *read_results(markup.parse(grid), URL).permits,
        read_detail(markup.parse(accela_pages.detail(truth, "Building")), URL),
        *export_rows(accela_pages.export([truth])),
    ]
    assert [(p.number, p.description) for p in read] == [(truth.number, one_line(description))] * 3


@quick
@given(awkward, awkward)
def test_a_page_update_is_split_by_length_whatever_it_holds(html, state):
    body = accela_pages.delta(("updatePanel", "p", html), ("hiddenField", "__VIEWSTATE", state))
    delta = read_delta(RawPage("inspections", URL, body))
    assert (delta.html, delta.fields) == (html, {"__VIEWSTATE": state})
    with pytest.raises(PortalError):
        read_delta(RawPage("inspections", URL, body[:-2]))


@quick
@given(st.data())
def test_a_damaged_page_gives_a_storable_permit_or_a_portal_error(data):
    bodies = {
        "list": accela_pages.grid([(TRUTH, "/x")], "Showing 1-1 of 1", export=True, more=None),
        "detail": accela_pages.detail(TRUTH, "Building"),
        "fees-paid": '{"d": "<table><tr class=ACA_TabRow_Odd><td>1/2/2020<td>7<td>$5</table>"}',
    }
    name = data.draw(st.sampled_from(list(bodies)))
    start = data.draw(st.integers(0, len(bodies[name])))
    junk = data.draw(hostile).encode(errors="replace").decode()
    damaged = bodies[name][:start] + junk + bodies[name][start + data.draw(st.integers(0, 300)) :]
    pages = [RawPage(part, URL, body) for part, body in (bodies | {name: damaged}).items()]
    with suppress(PortalError):
        adapter = adapter_for(Portal(vendor="accela", base_url=URL))
        assert_storable(adapter.extract(Permit(number=TRUTH.number), pages))
    with suppress(PortalError):
        assert read_results(markup.parse(damaged), URL).permits
    with pytest.raises(PortalError):
        click2gov.read_answer(damaged)
    with pytest.raises(PortalError):
        maintstar.read_rows(RawPage("list", URL, damaged))


@quick
@given(st.lists(st.tuples(st.sampled_from(["Date", "Valuation", "Owner"]) | hostile, hostile)))
def test_any_labelled_text_is_storable(pairs):
    permit = read_permit([("Record Number", "B-1"), *pairs], pairs)
    assert_storable(permit)
    assert math.isfinite(permit.valuation or 0)


@quick
@given(st.dates(date(1950, 1, 1), date(2049, 12, 31)), st.integers(0, 10**12))
def test_dates_and_money_read_back(day, cents):
    for written in (f"{day:%m/%d/%Y}", f"{day.month}/{day.day}/{day:%y}", f"{day}T00:00:00Z"):
        assert read_date(written) == day
    assert read_money(f"${cents / 100:,.2f}") == cents / 100 == -read_money(f"({cents / 100:.2f})")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("JO EXAMPLE<br>12 OAK ST<br>TAMPA, FL, 33601", {"name": "JO EXAMPLE"}),
        ("a@example.com<br>1ST CHOICE AIR<br>PO BOX 12", {"name": "1ST CHOICE AIR"}),
        (
            'JO EXAMPLE <a class="__cf_email__" data-cfemail="00">[email protected]</a><br>'
            "ACME<br>12 OAK ST<br>Roofing CCC1330",
            {
                "name": "ACME",
                "person": "JO EXAMPLE",
                "license_type": "Roofing",
                "license_number": "CCC1330",
            },
        ),
    ],
)
def test_a_contractors_lines(lines, expected):
    page = markup.parse(
        '<span id="ctl00_PlaceHolderMain_lblPermitNumber">B-1</span>'
        f'<table id="tbl_licensedps"><tr><td></td><td>{lines}</td></tr></table>'
    )
    assert read_detail(page, URL).contractors == (Contractor(**expected),)


def test_an_agency_may_reword_the_headings_of_its_export_its_grid_and_its_page():
    number = "Record No. (click one to open it)"
    [row] = export_rows(f'"Date Filed","{number}",\r\n"01/06/2025","B-1",\r\n')
    assert (row.number, row.opened) == ("B-1", date(2025, 1, 6))

    grid = accela_pages.grid([(TRUTH, "/x")], "", export=False, more=None)
    [hit] = read_results(markup.parse(grid.replace("Record Number", number)), URL).permits
    assert hit.number == TRUTH.number

    scaled = {"Valuation (in thousands of dollars)": "5", "Date (Last Seen)": "01/06/2025"}
    assert read_permit([(number, "B-1"), *scaled.items()]) == Permit(number="B-1", fields=scaled)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("An error occurred while exporting.", "no number column"),
        ("Record Number,Date\nB-1,1/2/2025\nB-2,25/1/2025", "line 3: '25/1/2025' has the day"),
        ("Record Number,Address\nB-1,1 Oak St\nB-2,2 Oak St, Tampa", "line 3: more cells"),
    ],
)
def test_a_portals_export_is_not_taken_in_part(text, message):
    with pytest.raises(AriError, match=message):
        export_rows(text)
