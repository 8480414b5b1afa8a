"""What of a permit is public."""

from datetime import date

import msgspec
import pytest

from ari_common.model.permits.names import license_key
from ari_common.model.permits.publishing import published, whole
from ari_common.model.permits.records import Contractor, Inspection, People, Permit, RelatedRecord

PAT = People(owner="INVENTED, PAT 9 GULL RD OSPREY FL 33000", fields={"Owner Phone": "2025550142"})


def permit(people=PAT, **parts):
    return Permit(**{"number": "B-1", "address": "100 Heron St"} | parts, people=people)


def marked(text):
    """The text as written and as published, where <angle brackets> mark what goes."""
    pieces = text.replace(">", "<").split("<")
    return "".join(pieces), "".join("[removed]" if n % 2 else p for n, p in enumerate(pieces))


@pytest.mark.parametrize(
    ("owner", "text"),
    [
        (PAT.owner, "Reroof for <Pat Invented>, per <INVENTED, PAT> and <pat q. invented>"),
        (PAT.owner, "<Invented's> shed, <INVENTED> RESIDENCE, the <Inventeds>; <patinvented>"),
        (PAT.owner, "Patio near Gull Rd, Osprey"),
        ("José Núñez", "<JOSE NUNEZ> and <Nu\u0301n\u0303ez>"),
        ("JOSE NUNEZ", "Deck for <José Núñez>"),
        ("Lee O'Marrow-Quill", "<O\u2019Marrow>; <OMARROW> and <Quill>"),
        ("THE INVENTED FAMILY TRUST", "Single family home for <Invented>"),
        ("Pat Wood", "Wood fence, WOOD DECK and wood trim for <Pat Wood>"),
        ("Pat Wood", "Mr. <Wood>; <Wood's> shed, <WOOD> RESIDENCE, P. <Wood>, deck for <Wood>."),
        ("Will Pool", "New pool. It will be fenced by the owner"),
        ("Mark Pool", "Pool heater, <POOL, MARK>"),
        ("Lee Heron", "Driveway at 100 Heron St and on HERON AVE for <Heron>"),
        ("PROPERTY OWNER; CURRENT RESIDENT", "Replace current fence on property line"),
        ("KELP RESIDENTIAL TRUST", "Residential reroof"),
        ("WATER HEATERS PLUS INC", "Replace water heaters plus piping"),
    ],
)
def test_names_go_and_streets_and_ordinary_words_stay(owner, text):
    written, public = marked(text)
    assert published(permit(People(owner=owner), description=written)).description == public


@pytest.mark.parametrize(
    "text",
    [
        "<(239) 555-0177>, <239.555.0177>, <239 555 0177>, <+1 239-555-0177>, <(239)5550177>",
        "Gate code from <2395550177> or <1-239-555-0177> or <239/555-0177> or <+44 20 7946 0000>",
        "Call <555-0177>. Ph:<2395550177>. Ref <555 0142>",
        "<lee@example.org>, <lee (at) example (dot) org>, <LEE AT EXAMPLE DOT COM>, <l.e @ ex.net>",
        "See permit 2025001822, parcel 123-456-7890, 12-345-678-9012, BLD-239-555-0177",
        "Folio 3049120463060, 500-1000 sq ft, 2x4@16 o.c., $2500000000, meter at rear.Replace",
    ],
)
def test_phones_and_emails_go_and_other_numbers_stay(text):
    written, public = marked(text)
    assert published(permit(description=written)).description == public


@pytest.mark.parametrize(
    "text",
    [
        "Reroof. OWNER: <LEE MADEUP> TO SUPPLY TILE. <Madeup> residence",
        "Deck for Mrs. <Madeup>; the applicant is <Kim J. O'Quill>",
        "Shed for <LEE MADEUP>, call <(239) 555-0177>",
        "Contact <Lee Madeup> at <lee@example.org>",
        "OWNER TO INSTALL FENCE. OWNER: SELF INSTALL. Tenant: Gull Roofing. 200A MS PANEL",
        "Build out for Gull Bakery, 1200 sq ft. Call Before Digging",
        "Homeowner <Lee Madeup> to install fence. Owner name: <Kim Jean Quill>",
        "Owners: <Lee> and <Kim Madeup>. Fence for <Jo Quill> (owner)",
        "REROOF <LEE MADEUP> <239-555-0177>, or call <Kim> at <239-555-0178>",
        "<MADEUP> RESIDENCE - REROOF FOR MRS <QUILL> PER PLANS",
        "OWNER - REPLACE ROOF. OWNER IS REQUESTING VARIANCE. OWNER WILL INSTALL FENCE",
        "OWNER FURNISHED FIXTURES. TENANT SEPARATION WALL. FLOODED AND ELEVATED RESIDENCE",
        "Owner: <Bill Miller>. Ask Mr. <Wood>",
        "Tenant - Interior Remodel. Contact: Fire Marshal. Interior walls only",
        "FOR INSPECTIONS CALL <239-555-0177>. Call Building Department at <239-555-0178>",
        "NEW SINGLE-FAMILY RESIDENCE. REWIRE RESIDENCE. 2-Story Residence; New Custom Residence",
    ],
)
def test_a_name_that_only_the_description_gives_goes_if_it_is_introduced_as_one(text):
    written, public = marked(text)
    assert published(permit(People(), description=written)).description == public


@pytest.mark.parametrize(
    "label", ["Owner Name & Address", "OWNER/ADDRESS", "Project Owner", "Issued To", "Title Holder"]
)
def test_a_name_is_known_under_any_label_for_one(label):
    fields = {label: "Lee Madeup 9 Gull Rd", "Project Name": "Sunroom"}
    found = published(permit(People(), fields=fields, description="Sunroom for Madeup"))
    assert found.description == "Sunroom for [removed]"


def test_a_number_like_the_permit_s_own_is_no_phone():
    text = "Revises 2025001823 on 312-456-7890"
    found = published(permit(number="2025001822", parcel="3124567890", description=text))
    assert (found.description, found.parcel) == (text, "3124567890")


@pytest.mark.parametrize(
    "people",
    [
        People(owner="Pat Invented 202-555-0142"),
        People(applicant="Pat Invented GULL ROOFING LLC 1 Trade Way Phone 2025550142"),
        People(fields={"tenant_name": "Invented, Pat", "Cell": "(202) 555-0142"}),
        People(fields={"party.1": "Pat Invented", "party.2": "2025550142"}),
    ],
)
def test_no_part_of_a_permit_carries_its_people(people):
    said = "Pat Invented 2025550142 pat@example.org"
    found = published(
        permit(
            people,
            **dict.fromkeys(("type", "status", "description", "parcel", "key"), f"Roof {said}"),
            address=f"100 Heron St {said}",
            url="https://permits.example/find?who=Pat%20Invented",
            contractors=(Contractor(name="GULL ROOFING LLC"), Contractor(name=said, person=said)),
            inspections=(Inspection(type=said, result=said, inspector=said, id=said),),
            related=(RelatedRecord(number=said, type=said),),
            fields={"Subdivision": said, "Notes": said},
        )
    )
    text = msgspec.json.encode(found).decode().lower()
    assert [word for word in ("pat", "invented", "0142", "@") if word in text] == []
    assert found.address.startswith("100 Heron St")
    assert found.contractors[0].name == "GULL ROOFING LLC"


@pytest.mark.parametrize(
    ("owner", "text"),
    [
        ("Lee Heron", "100 N HERON ST, HERON, FL 33000"),
        ("Lee Heron", "100 Blue Heron Xing"),
        ("Martin King", "5 Martin Luther King Blvd"),
        ("Lee Heron", "100 Heron St (<Heron>)"),
        ("Lee Heron", "100 Heron St, <Lee Heron>, FL 33000"),
    ],
)
def test_an_address_keeps_its_street_and_city(owner, text):
    written, public = marked(text)
    assert published(permit(People(owner=owner), address=written)).address == public


def test_only_allowed_fields_are_public():
    fields = {"SQ. FT": "900", "roofing_material": "Tile", "Use (2)": "Shop", "Gate Code": "1234"}
    assert published(permit(fields=fields)).fields.keys() == fields.keys() - {"Gate Code"}
    assert published(permit(fields=fields), ["gate-code"]).fields == fields


@pytest.mark.parametrize(
    ("people", "name", "licence", "public"),
    [
        (PAT, "Patricia Q Invented", "CGC1500001", "Owner-builder"),
        (PAT, "Pat Invented Construction LLC", "CGC1500001", "Owner-builder"),
        (People(fields={"Owner 2": "Lee Madeup"}), "MADEUP LEE", "EC13001", "Owner-builder"),
        (People(applicant="Lee Madeup"), "Lee Madeup", "N/A", "Owner-builder"),
        (People(), "Lee Madeup", "OWNER-17", "Owner-builder"),
        (People(), "Lee Madeup", "000000", "Name withheld"),
        (People(), "Lee Madeup", None, "Name withheld"),
        (People(applicant="Lee Madeup"), "Lee Madeup", "EC13001", None),
        (People(fields={"Contact": "Phone2025550199 CGC1500001"}), "A Inc", "CGC1500001", None),
        (PAT, "Invented Roofing LLC", None, None),
        (PAT, "GULL PLBG & HTG", None, None),
        (PAT, "Gull Heat & Air", None, None),
        (PAT, "Gull Rd Osprey Roofing", None, None),
    ],
)
def test_only_businesses_and_licensed_professionals_are_named(people, name, licence, public):
    contractor = Contractor(name=name, license_number=licence)
    found = published(permit(people, contractors=(contractor,), description="By Lee Madeup"))
    assert found.contractors == (Contractor(name=public) if public else contractor,)
    if public and name == "Lee Madeup":
        assert found.description == "By [removed]"


def test_placeholders_are_not_licences():
    fillers = ["N/A", "0", "000-000", "99999", "1111", "123456", "OWNER", "TBD1", "", None]
    assert {license_key(filler) for filler in fillers} == {None}
    assert license_key("cgc 150-0001") == "CGC1500001"


def test_a_list_fills_the_gaps_of_a_page_and_the_people_of_both_are_removed():
    listed = permit(type="Roof", opened=date(2024, 1, 2), contractors=(Contractor(name="A Inc"),))
    detail = permit(
        People(owner="Lee Madeup"), description="Invented to Madeup", opened=date(2924, 1, 2)
    )
    found = published(whole(listed, detail))
    assert (found.type, found.opened, found.contractors) == (
        "Roof",
        listed.opened,
        listed.contractors,
    )
    assert found.description == "[removed] to [removed]"
