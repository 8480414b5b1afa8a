"""Tables of permits as agencies and spreadsheets write them."""

import csv
import json
from datetime import date

import openpyxl
import pytest

from ari_common.errors import AriError
from ari_common.model.permits.records import Contractor, Permit
from ari_common.model.permits.vocabulary import normal_type
from ari_sources.permits.values import flattened
from tests.permits.tables import read_file

MARCH_14 = date(2024, 3, 14)


@pytest.fixture
def read(tmp_path):
    def read(*lines, name="permits.csv", **columns):
        (tmp_path / name).write_text("\n".join(lines))
        return read_file(tmp_path / name, **columns)

    return read


@pytest.fixture
def one(read):
    def one(headings, cells, **columns):
        [permit] = read(f"Permit No,{headings}", f"B-1,{cells}", **columns).permits
        return permit

    return one


def test_blds_loads_by_itself(read):
    [permit] = read(
        "permitnum,permittype,permittypedesc,applieddate,expiresdate,statuscurrent,pin,"
        "originaladdress1,originaladdress2,originalcity,originalstate,originalzip,"
        "estprojectcost,contractorcompanyname,contractorlicnum,contractorphone",
        "88-RF,RF,Reroof,2024-03-14T00:00:00.000,2024-09-14,Issued,0045600,"
        "9 KELP WAY S,4,TERN,MA,2108,8200.0000,GULL ROOFING INC,GULLR1,5550100",
    ).permits

    assert (permit.type, permit.status, permit.parcel) == ("Reroof", "Issued", "0045600")
    assert (permit.opened, permit.expires) == (MARCH_14, date(2024, 9, 14))
    assert (permit.address, permit.valuation) == ("9 KELP WAY S #4, TERN, MA 02108", 8200)
    assert permit.contractors == (Contractor(name="GULL ROOFING INC", license_number="GULLR1"),)
    assert permit.fields == {"permittype": "RF"}
    assert permit.people.fields == {"contractorphone": "5550100"}


def test_the_report_names_the_columns_that_gave_a_value(read):
    lines = "Job Ref,PermitTypeDesc,Type,Status,cad_id,Ward", "7,Shed,S,,31,2", "8,,Pool,,32,2"
    with pytest.raises(AriError, match="--column number=HEADER"):
        read(*lines)

    found = read(*lines, number="Job Ref", parcel="cad_id")

    assert [(p.number, p.type, p.parcel) for p in found.permits] == [
        ("7", "Shed", "31"),
        ("8", "Pool", "32"),
    ]
    assert found.file.columns == {
        "number": "Job Ref",
        "type": "PermitTypeDesc, or else Type",
        "parcel": "cad_id",
    }
    assert found.file.unread == ["Ward"]


def test_an_export_reads_the_same_as_sent_and_as_saved_again(read, tmp_path):
    row = '"03/14/2024","B-1","Paint a, b, c,\nd, e, f, g","R-1",'
    sent = read('"Date","Record # (TMP means not filed)","Description","Zone",', row, row)
    (saved := tmp_path / "saved.xls").write_text(
        "Search results\n\nRecord No.\tZone\tDate\tDescription\n"
        "B-1\tR-1\t2024-03-14\tPaint a, b, c, d, e, f, g\n\t\t\t\n",
        "utf-16",
    )
    said = "Paint a, b, c, d, e, f, g"
    permit = Permit(number="B-1", opened=MARCH_14, description=said, fields={"Zone": "R-1"})
    assert sent.permits == read_file(saved, "utf-16").permits == [permit]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("B-2,Gate, posts,Issued,", "more cells"),
        ("B-2,Gate, posts,Issued", "more cells"),
        (",Gate,Issued,", "no permit number"),
        ("Pending,Gate,Issued,", "not a permit number"),
        ("Total: 2,,9,", "not a permit number"),
        ("As of 1 May", "not a permit number"),
        ("2.02401E+11,Gate,Issued,", "rounded by a spreadsheet"),
        ("Mar-24,Gate,Issued,", "made a date"),
        ('B-2,"Gate,Issued,\nB-9,Pipe 6",Issued,', "stray quotation mark"),
    ],
)
def test_a_bad_row_is_reported_and_the_rest_load(read, row, reason):
    found = read("Permit,Description,Status,", "B-1,Shed,Issued,", row, "B-3,Deck,Final,")

    assert [permit.number for permit in found.permits] == ["B-1", "B-3"]
    [remark] = found.skipped
    assert remark.startswith("line 3: ")
    assert reason in remark


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["Permit,Issued", "B-1,03/04/2024", "B-2,14/03/2024"], "line 3: .* has the day first"),
        (["Permit,Issued", "Roof,03/04/2024"], "no row that can be used"),
        (["\n<!DOCTYPE html><table><tr><th>Permit</th></tr>"], "is HTML.*save it as CSV"),
    ],
)
def test_a_file_that_cannot_be_understood_is_refused(read, lines, message):
    with pytest.raises(AriError, match=message):
        read(*lines, name="report.xls")


def test_rows_of_one_number_are_merged_wherever_they_stand(read):
    found = read(
        "Permit #,Permit Type,Job Value,Contractor,Address",
        "C-5,Mechanical,,Tern Heating,3 Elm St",
        "A-1,Fence,900,,",
        "C-5,Addition,640000,Gull Builders,3 Elm St",
        "C-5,Plumbing,7000,,5 Elm St",
    )

    permit, _ = found.permits
    assert (found.rows, permit.valuation) == (4, 640_000)
    assert permit.type == "Mechanical; Addition; Plumbing"
    assert normal_type(permit.type) == "Building"
    assert [c.name for c in permit.contractors] == ["Tern Heating", "Gull Builders"]
    assert found.notes == ["line 5: 'C-5' keeps the address of an earlier row"]


def test_one_number_cannot_fill_the_memory_or_an_event(read):
    wide = ",".join(["x" * 20_000] * 30)
    headings = ",".join(f"Note {n}" for n in range(30))
    found = read(f"Permit,{headings}", *["B-1"] * 1001, f"B-2,{wide}")

    assert [permit.number for permit in found.permits] == ["B-1"]
    assert found.skipped == [
        "line 1002: 'B-1' has over 1,000 rows",
        "line 1003: 'B-2' has too much text to store",
    ]


@pytest.mark.parametrize(
    "written",
    [
        *("3/14/24 4:05 PM", "14-MAR-24", '"March 14, 2024"', "20240314", "45365"),
        *("2024/03/14 00:00:00+00", "1710374400000"),
    ],
)
def test_dates(one, written):
    assert one("Issued", written).issued == MARCH_14


@pytest.mark.parametrize(
    ("heading", "written", "reason"),
    [
        ("Issued", "03/14/2924", "not between 1901 and 2099"),
        ("Issued", "1899-12-30", "not between 1901 and 2099"),
        ("Issued", "soon", "not a date"),
        ("Valuation", "1.300", "thousands or a fraction"),
        ("Valuation", "see plans", "not a number"),
        ("Valuation", "-5", "not a cost"),
        ("APN", "4.56E+13", "rounded by a spreadsheet"),
        ("Status", "#REF!", "a spreadsheet's error"),
    ],
)
def test_a_doubtful_value_is_reported_and_kept_as_text(read, heading, written, reason):
    found = read(f"Permit,{heading}", f"B-1,{written}")

    assert found.permits == [Permit(number="B-1", fields={heading: written})]
    [note] = found.notes
    assert note.startswith(f"line 2: {heading} {written!r}")
    assert reason in note


def test_what_nothing_in_the_file_vouches_for_is_noted(read):
    lines = "Permit,Issued,APN", "B-1,03/04/2024,4560012", "B-2,,14560012"
    dates, parcels = read(*lines).notes

    assert "'03/04/2024' is read as 4 March 2024" in dates
    assert "zeros may have been dropped" in parcels
    assert read(*lines, "B-3,03/14/2024,04560013").notes == []


@pytest.mark.parametrize(
    ("headings", "cells", "note"),
    [
        ("Issued,Date", "3/14/2024,5/14/2024", "Date: taken for the day that a permit was opened"),
        ("Street No,Str Lead,Street,Ward", "12,N,Elm St,2", "Str Lead: left out of the address"),
    ],
)
def test_a_column_that_may_be_misunderstood_is_noted(read, headings, cells, note):
    [found] = read(f"Permit,{headings}", f"B-1,{cells}").notes
    assert found.startswith(note)


@pytest.mark.parametrize(
    ("field", "headings"),
    [
        ("parcel", "APN_NBR|Tax Parcel ID|MainParcelNumber|parcel_identifier"),
        ("description", "Desc of Proposed Work|PROJ_DESCR|Purpose"),
        ("valuation", "Est. Construction Value|Total Project Cost|Valuation Amt"),
        ("opened", "APPL_DT|Entered On|Date of Application"),
        ("issued", "PermitIssDt|Date of Issuance"),
        ("status", "STATUS_1|CaseStatus"),
        ("address", "SITE_ADDR|MainAddress"),
        (None, "Permit Date|Proposed Completion Date|Final|Total Cost|Assessed Value|St"),
        (None, "Construction Type|Master Permit Num|Owner Addr|Value ($000)|License Exp Date"),
    ],
)
def test_a_heading_is_known_by_its_words(read, field, headings):
    for heading in headings.split("|"):
        found = read(f"Permit,{heading}", "B-1,45365").file.columns
        assert found == {"number": "Permit"} | ({field: heading} if field else {})


def test_other_words_do_not_compete_with_a_usual_heading_or_each_other(read):
    found = read("Permit,Issued,PermitIssDt,APN_NBR,PIN_NO", "B-1,,3/14/2024,451,452")
    assert found.file.unread == ["PermitIssDt", "APN_NBR", "PIN_NO"]


@pytest.mark.parametrize("headings", ["Civic,Ward,Address", "Ward,Nr,Street"])
def test_house_numbers_are_not_lost_in_silence(read, headings):
    lines = f"Permit,{headings}", "B-1,12,12,Elm St", "B-2,7A,7A,5TH AVE"
    column = headings.replace("Ward,", "").split(",")[0]
    with pytest.raises(AriError, match=rf"'{column}'.* --column house_number=HEADER"):
        read(*lines)

    named, waived = read(*lines, house_number=column), read(*lines, house_number="")

    assert [permit.address for permit in named.permits] == ["12 Elm St", "7A 5TH AVE"]
    assert waived.notes[0].startswith("most addresses have no house number")


def test_rows_are_merged_and_counted_across_batches(read):
    rows = (f"B-{n % 2500 + 1},{n}" for n in range(2600))
    found = read("Permit,Valuation", *rows)

    assert (found.rows, len(found.permits), found.permits[0].valuation) == (2600, 2500, 2500)


def test_accela_s_own_status_wins(one):
    assert one("Permit Status,B1_APPL_STATUS", "Issued,Expired").status == "Expired"


def test_the_report_counts_contacts_as_read(read):
    found = read("Permit,Contact_1_Type,Contact_1_Name,Contact_1_City", "B-1,Owner,Jo Doe,Tern")

    assert found.file.columns["contacts"] == "Contact_1_Type, Contact_1_Name"
    assert found.file.unread == ["Contact_1_City"]


def test_a_workbook_with_a_parcel_too_long_for_its_numbers(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Permit", "Issued", "Valuation", "Parcel"])
    book.active.append([240017, MARCH_14, 1250.5, 12345678901234500])
    book.save(path := tmp_path / "permits.xlsx")

    found = read_file(path)

    assert [(p.number, p.issued, p.valuation, p.parcel) for p in found.permits] == [
        ("240017", MARCH_14, 1250.5, None)
    ]
    assert "rounded" in found.notes[0]


@pytest.mark.parametrize(
    ("headings", "cells", "address"),
    [
        ("street_no,street_dir,street_name,street_type", "12.0,N,3RD,AVE", "12 N 3RD AVE"),
        ("St No,Dir,St Name,Sfx,Apt", "12,N,Elm,Ct,4", "12 N Elm Ct #4"),
        ("Street No,Street Name,Street Type,Street Suffix", "12,Elm,St,NW", "12 Elm St NW"),
        ("Address,Unit,State", "12 Elm St,0,Issued", "12 Elm St"),
        ("House #,Address", "12,Elm St", "12 Elm St"),
        ("House #,Address", "4,Highway 41", "4 Highway 41"),
        ("HSE_NBR,STR_PFX,STR_NAME", "12,N,Elm St", "12 N Elm St"),
        ("Address,Unit,City", '"12 Elm St, Tern",B,Tern', "12 Elm St #B, Tern"),
        ("Owner,Address", "Jo Doe,12 Elm St", "12 Elm St"),
        ("Owner,Street No,Street", "Jo Doe,12,Elm St", "12 Elm St"),
        ("Owner Address,Address,City", "9 Far Rd,12 Elm St,Tern", "12 Elm St, Tern"),
        ("Owner Address,Contractor City", "9 Far Rd,Yonder", None),
        ("Address (of the property owner),Ward", "9 Far Rd,2", None),
        ("Contractor,Phone,Address,City", "Gull Inc,5550100,9 Far Rd,Yonder", None),
        ("Location,Owner,Address", "Elm St,Jo Doe,9 Far Rd", None),
        ("Job Address,Owner,City,State", "12 Elm St,Jo Doe,Yonder,VT", "12 Elm St"),
        ("Address,Applicant,Address,City", "12 Elm St,Jo Doe,9 Far Rd,Yonder", "12 Elm St"),
    ],
)
def test_the_address_is_the_sites_and_nobodys_own(one, headings, cells, address):
    permit = one(headings, cells)

    assert permit.address == address
    for private in ("9 Far Rd", "Yonder"):
        assert (private in permit.people.fields.values()) == (private in cells)


def test_an_address_in_doubt_is_noted_and_can_be_claimed(read):
    lines = "Permit,Owner,Address,City", "B-1,Jo Doe,12 Elm St,Tern"
    assert read(*lines).notes[0].startswith("Address, City: taken for the address of the person")

    claimed = read(*lines, address="Address", city="City")

    assert (claimed.permits[0].address, claimed.notes) == ("12 Elm St, Tern", [])


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("applicant,contractor", "Jo Doe,JO DOE"),
        ("Owner's First Name,Owner's Last Name,Contractor", "Jo,Doe,Doe Jo"),
        ("CONTACT_3_TYPE,CONTACT_3_NAME", "OWNER ACTING AS CONTRACTOR,Jo Doe"),
    ],
)
def test_someone_who_does_their_own_work_is_only_among_the_people(one, headings, cells):
    permit = one(
        f"{headings},entered_by,Address,contractor_addr,StreetName",
        f"{cells},Al,1 Elm St,2 Oak St,Elm",
    )

    assert permit.contractors == (Contractor(name="Owner-builder"),)
    assert permit.fields == {"street": "Elm"}
    assert "Jo Doe" in (permit.people.owner, permit.people.applicant)


@pytest.mark.parametrize(
    "name",
    [
        *("arcgis/columbus-query", "arcgis/portland-query", "arcgis/miami-dade-query"),
        *("socrata/chicago-rows", "socrata/seattle-rows"),
    ],
)
def test_the_rows_of_recorded_open_data_load_as_a_table(outside_data, tmp_path, name):
    reply = json.loads((outside_data / "permits" / f"{name}.json").read_text())
    records = [f["attributes"] for f in reply["features"]] if "features" in reply else reply
    rows = [dict(flattened(record)) for record in records]
    with (path := tmp_path / "rows.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, dict.fromkeys(label for row in rows for label in row))
        writer.writeheader()
        writer.writerows(rows)

    found = read_file(path)

    assert (len(found.permits), found.skipped, found.notes) == (len(rows), [], [])
    assert found.file.columns.keys() >= {"issued", "valuation"}
    assert all(permit.address[0].isdigit() for permit in found.permits)
