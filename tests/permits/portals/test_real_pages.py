"""Every saved reply of a real portal gives the values recorded for it."""

import json

import pytest

from ari_common.model.permits.records import Permit
from ari_permits.portals import RawPage, Transient, markup
from ari_permits.vendors import click2gov, maintstar
from ari_permits.vendors.accela import sections
from ari_permits.vendors.accela.detail import read_detail
from ari_permits.vendors.accela.export import export_rows
from ari_permits.vendors.accela.results import read_grid, read_results
from ari_permits.vendors.accela.webforms import Form, read_page
from ari_sources.permits.values import read_date, read_money
from tests.permits.tables import read_file

URL = "https://portal.example.com/page"
CHECKS = {}


def checks(name):
    return lambda check: CHECKS.setdefault(name, check)


def raw(path):
    return RawPage("page", URL, path.read_bytes().decode())


def summary(permit):
    return {
        "record_number": permit.number,
        "record_type": permit.type,
        "status": permit.status,
        "work_location": permit.address,
    }


@checks("accela/baltimore-detail.html")
def whole_detail_page(path, expected):
    page = read_page(raw(path))
    (permit,) = read_results(page, URL).permits
    assert summary(permit).items() <= expected.items()
    assert permit.key.split("-") == expected["cap_id"]
    assert "agencyCode=" + expected["agency"] in Form.of(page, URL).action
    assert permit.expires == read_date(expected["expiration_date"])
    assert (permit.parcel, permit.valuation) == (expected["parcel"], expected["valuation"])
    assert (permit.fields["Block"], permit.fields["Lot"]) == (expected["block"], expected["lot"])
    assert permit.description.startswith(expected["description_starts"])
    assert permit.fields.items() >= expected["application_info"].items()
    assert permit.issued == read_date(expected["application_info"]["Permit Issued Date"])
    assert permit.fields["Exterior Work 1: Notes"] == "PAINT CANOPY POLES"
    (builder,), licensed = permit.contractors, expected["licensed_professional"]
    assert (builder.name, builder.person) == (licensed["business"], None)
    assert builder.license_type == licensed["license_type"]
    assert builder.license_number == licensed["license_number"]
    assert permit.people.owner == expected["owner"]
    for personal in (expected["owner"], "@example.com", "20255501", "Pat Example"):
        assert personal in repr(permit.people)
        assert personal not in repr((permit.fields, permit.contractors))
    assert not permit.detailed  # Its inspections had not loaded.

    paid = page.css_first("#divFeeListPaid")
    day, invoice, amount = expected["fees_paid"]["each"]
    assert [(fee.on, fee.invoice, fee.amount) for fee in sections.read_fees(paid, True)] == [
        (read_date(day), invoice, read_money(amount))
    ] * expected["fees_paid"]["rows_on_page"]
    assert sections.next_link(paid)
    assert [(r.number, r.opened) for r in sections.read_related(page)] == [
        (number, read_date(day)) for number, _, day in expected["related_records"]
    ]
    task, due, status = expected["first_workflow_task"]
    first = next(sections.read_workflow(page.css_first("#divProcessingTable")))
    assert first == (task, f"Due: {due} Status: {status}")


@checks("accela/queencreek-detail-fragment.html")
def unbalanced_detail(path, expected):
    permit = read_detail(read_page(raw(path)), URL)
    assert summary(permit).items() <= expected.items()
    assert permit.description.startswith(expected["description_starts"])


@checks("accela/ontario-ca-export.csv")
def export_saved_again(path, expected):
    rows, records = export_rows(raw(path).body), read_file(path).permits
    assert len(records) == expected["unique_record_numbers"] == 2534
    days = sorted(str(row.opened) for row in rows)
    assert {
        "rows": len(rows),
        "tmp_rows": sum("TMP" in row.number for row in rows),
        "blank_status": sum(row.status is None for row in rows),
        "first": rows[0].number,
        "last": rows[-1].number,
        "date_min": days[0],
        "date_max": days[-1],
    }.items() <= expected.items()


@checks("accela/hollywood-export-2rows.csv")
def export_as_sent(path, expected):
    assert [row.number for row in export_rows(raw(path).body)] == expected["record_numbers"]


@checks("accela/columbus-grid-frame.html")
def grid_frame(path, expected):
    grid = read_grid(read_page(raw(path)).css_first("table"), URL)
    assert (grid.total, grid.capped) == (expected["showing"]["total"], expected["showing"]["plus"])
    assert grid.next_target == expected["next_target"]
    assert grid.export_target == expected["export_target"]


@checks("accela/avondale-grid-rows.html")
def grid_rows(path, expected):
    assert [
        {
            "record_number": hit.number,
            "record_id": hit.key,
            "type": hit.type,
            "status": hit.status,
            "address": hit.address,
            "has_detail_link": hit.has_detail,
            "date": f"{hit.opened:%m/%d/%Y}",
        }
        for hit in read_results(read_page(raw(path)), URL).permits
    ] == expected["rows"]


@checks("accela/queencreek-inspections-delta.txt")
def inspections(path, expected):
    page = sections.read_inspections(raw(path))
    assert [
        {"result": row.result, "type": row.type, "date": f"{row.on:%m/%d/%Y}", "id": int(row.id)}
        for row in page.rows
    ] == expected["rows_on_page"]
    assert (page.total, page.next_target) == (expected["completed_total"], expected["next_target"])
    assert page.fields["__VIEWSTATE"] == expected["viewstate"]


@checks("accela/handmade-error-with-noresults-text.html")
def error_that_says_no_results(path, expected):
    with pytest.raises(Transient, match="technical difficulties"):
        read_page(raw(path))


@checks("click2gov/tamarac-search-form.html")
def search_form(path, expected):
    page = markup.parse(raw(path).body)
    assert click2gov.read_token(page) == expected["csrf_token"]
    assert markup.form_fields(page.css_first("#is2 form"))["searchType"] == "2"
    widths = {box["name"]: box["maxlength"] for box in expected["parcel_segments"]}
    assert click2gov.read_segments(page) == widths


@checks("click2gov/tamarac-no-results.html")
def no_results(path, expected):
    assert len(click2gov.read_answer(raw(path).body).permits) == expected["rows"]


@checks("click2gov/tamarac-results.html")
def repeated_rows(path, expected):
    hits = click2gov.read_answer(raw(path).body).permits
    assert [(hit.number, hit.status) for hit in hits] == list(expected["unique"].items())
    assert {(hit.parcel, hit.address, hit.contractors) for hit in hits} == {
        (expected["parcel"], expected["address"], ())
    }


@checks("click2gov/tamarac-detail.html")
def status_detail(path, expected):
    (permit,), plain = click2gov.read_answer(raw(path).body).permits, expected["normalized"]
    assert (permit.number, permit.valuation) == (plain["record_number"], plain["valuation"])
    assert str(permit.opened) == plain["application_date"]
    assert int(permit.fields["Square Footage"]) == plain["square_feet"]
    shown = {
        "Parcel ID": permit.parcel,
        "Address": permit.address,
        "Owner": permit.people.owner,
        "Application Type": permit.type,
        "Application Status": permit.status,
        "General Contractor": permit.contractors[0].name,
        "Tenant Name": permit.people.fields["Tenant Name"],
        "Zoning Description": permit.fields["Zoning Description"],
    }
    assert shown.items() <= expected["fields"].items()


@checks("click2gov/seminole-error.html")
def error_page(path, expected):
    with pytest.raises(Transient, match=expected["support_id"]):
        click2gov.read_answer(raw(path).body)


@checks("maintstar/riovista-search.json")
def search_reply(path, expected):
    rows: list[Permit] = maintstar.read_rows(raw(path))
    assert [row.number for row in rows] == expected["record_numbers"]
    first = rows[0]
    read = {"status": first.status, "issued": str(first.issued), "description": first.description}
    assert read == expected["first"]


@pytest.mark.parametrize("name", CHECKS)
def test_a_real_file_gives_its_expected_values(outside_data, name):
    folder = outside_data / "permits"
    expected = json.loads((folder / "expected.json").read_text())
    assert expected.keys() == CHECKS.keys()
    CHECKS[name](folder / name, expected[name])
