"""What of a permit is public."""

import re
from datetime import UTC, date, datetime
from html import unescape
from itertools import product
from random import Random

import msgspec
import pytest

from ari_common.model.events.permits import PermitRead
from ari_common.model.permits.names import license_key
from ari_common.model.permits.publishing import published, whole
from ari_common.model.permits.records import Contractor, Inspection, People, Permit, RelatedRecord
from ari_common.model.permits.state import PermitState
from ari_permits.files.blds import HEADINGS, Stored, blds_row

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
        (PAT.owner, "Reroof for <Pat Invented>, by <INVENTED, PAT> and <pat q. invented>"),
        (PAT.owner, "<Invented's> or <INVENTED> RESIDENCE, the <Inventeds>; <patinvented>"),
        ("José Núñez", "<JOSE NUNEZ> and <Nu\u0301n\u0303ez>"),
        ("JOSE NUNEZ", "Deck for <José Núñez>"),
        ("Lee O'Marrow-Quill", "<O\u2019Marrow>; <OMARROW> and <Quill>"),
        ("THE INVENTED FAMILY TRUST", "Single family home for <Invented>"),
        ("Pat Wood", "Wood fence, WOOD DECK and wood trim for <Pat Wood>"),
        ("Pat Wood", "<Mr. Wood>; <WOOD> RESIDENCE, <P. Wood> or a deck for <Wood>."),
        ("Will Pool", "New pool, to be fenced by the owner. Deck for <Pool>"),
        ("Mark Pool", "Pool heater, <POOL, MARK>"),
        ("Do To", "Deck for <Do To>; <do to>"),
        ("Lee Heron", "Driveway at 100 Heron St for <Heron>"),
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
        "<(239) 555-0177>; <239.555.0177>; <239 555 0177>; <+1 239-555-0177>; <(239)5550177>",
        "Gate from <2395550177> or <1-239-555-0177> or <239/555-0177> or <+44 20 7946 0000>",
        "Call <555-0177>. Ph:<2395550177>, or <555 0142>",
        "<lee@example.org>; <lee (at) example (dot) org>; <LEE AT EXAMPLE DOT COM>; <l.e @ ex.net>",
        "See permit 2025001822, parcel 123-456-7890, 12-345-678-9012, BLD-239-555-0177-01",
        "Reroof <555-0177>, or <job 239-555-0177>, or BLD-<239-555-0177>",
        "Folio 3049120463060, 500-1000 sq ft, 2x4@16 o.c., $2500000000, meter at rear.Replace",
    ],
)
def test_phones_and_emails_go_and_other_numbers_stay(text):
    written, public = marked(text)
    assert published(permit(description=written)).description == public


@pytest.mark.parametrize(
    "text",
    [
        "Deck for <Pat Invented>. Rear sunroom. POC: <Corin Maybury> at <615-555-0142>",
        "reroof <lee madeup> to supply tile; <MADEUP> RESIDENCE - REROOF FOR <MRS. QUILL>",
        "Shed for <王小明>, for <Олена Коваль>, for <प्रिया शर्मा> and for <Dôor Pòol>",
        "Shed for <O'Wall>, for <Quill-Wood>, for <quill99>, for <Wood2> and for <Wood's>",
        "Shed for <Pat Stone>, for <Will Wood>, for <STONE, BILL>, for <Rose Hall> and <Mark Long>",
        "For <Mr Wall> at the <Carpenter> residence; reroof <Wood> residence; reroof <J. Wood>",
        "Deck for <Stone>. Owner: <Wall>. Reroof - <West>. Fence by <Mason>, for the <Woods>",
        "Shed for <Kim Pool>, for <Minh Do>, for <Comfort Okafor> and for <Per Lindqvist>",
        "Owner: <Pool>; Applicant: <Kiosk>; <Flood> Residence; the <Best> family; for <J. Close>",
        "Deck for <Bond>; deck for <House>; deck for <Sands>; <Story> residence; by <J.R. Pool>",
        "Deck for <Mr. To>; <To Lam>; <an do>; <GAL OR>; <Kit Cable>; <Ridge Stone>; <Pat Ledger>",
        "Carport for <Crane>. New deck - <SNOW>; heater per <comfort>, call <Pace>; <Root>: reroof",
        "REJECTED: sink  repair, like for like. VOID - duplicate. Electrical: no. Add (2) sinks",
        "<Banks> reroof; repipe <Waters>; two window wells",
        "Crane for the roof, a permit for pool and spa, per plans; move the property line",
        "<QUILL> NO ELECTRIC. New 2 story residence, 90 s.f. deck on N. side, 50 gal gas heater",
        "Primary residence: pool house, ridge cap, temp power, ADA panels and privacy fence",
        "Wood fence, stone veneer, west wall. Frame the wall; it will be 20 ft long",
        'Replace 200A panel, 2x4 studs & 3/4" PEX, re-roof 24sq per owner\u2019s plans (R-38)',
    ],
)
def test_only_words_that_are_known_not_to_be_names_are_published(text):
    written, public = marked(text)
    assert published(permit(People(), description=written)).description == public


GIVEN_NAMES = """Aaliyah Bill Chidi Dawn Émile Frank Grant Hope Ivan Jesús Kwame Long Mark May Mason
Nguyệt Oğuz Pat Ray Rose Siobhán Tuan Wei Will Yusuf Zoë محمد さくら Δήμητρα""".split()  # noqa: SIM905
SURNAMES = """Brown Carpenter D'Souza Field García-López Glass Hall House Kowalczyk Li McBride Ng
O\u2019Neill Okonkwo Park Pool Singh Stone Wall Waters Wells Wood Young 김 Иванов""".split()  # noqa: SIM905
WORK = "Remove existing deck and install new vinyl fence for owner, 120 lf, per approved plans"


def test_no_part_of_a_name_is_published_in_any_case_or_position():
    random, words = Random(1), WORK.split()
    for given, surname in product(GIVEN_NAMES, SURNAMES):
        form = random.choice(
            ["{0} {1}", "{1}, {0}", "{0}-{1}", "({0} {1})", "{0}2 {1}", "{0}.{1}7"]
        )
        name = random.choice([str, str.upper, str.lower])(form.format(given, surname))
        at = random.randint(0, len(words))
        text = " ".join([*words[:at], name, *words[at:]])
        public = published(permit(People(), description=text)).description
        assert set(re.findall(r"\w+", public)) <= {"removed", *re.findall(r"\w+", WORK)}, text


def test_a_name_that_no_field_gives_is_in_no_text_of_a_permit():
    said = "Corin Maybury"
    found = published(
        permit(
            People(),
            **dict.fromkeys(("type", "status", "mapped_type", "description", "parcel"), said),
            address=f"100 Heron St ({said})",
            contractors=(Contractor(name="A Inc", license_type=said, license_number=f"7 {said}"),),
            inspections=(Inspection(type=said, result=said),),
            related=(RelatedRecord(number=said, type=said),),
            fields={"Subdivision": said, "Lot": f"12 {said}", "Zoning": "RS7-H"},
        )
    )
    assert not re.search("Corin|Maybury", msgspec.json.encode(found).decode())
    assert found.fields["Zoning"] == "RS7-H"


def test_the_real_descriptions_keep_their_words(outside_data):
    files = (outside_data / "permits").glob("*/*.json")
    rows = " ".join(f.read_text() for f in files if "layer" not in f.name)
    texts = re.findall(r'"(?:work_)?description": "(.+)"', rows, re.IGNORECASE)
    for page in (outside_data / "permits").glob("*/*.html"):
        cells = re.findall(r"Description:</span></h1>(.+?)</table>", page.read_text(), re.DOTALL)
        texts += [unescape(re.sub("<.+?>", " ", cell)) for cell in cells]
    public = [published(permit(People(), description=text)).description for text in texts]
    written, kept = (re.findall(r"(?<!\[)\b[A-Za-z]+", " ".join(t)) for t in (texts, public))
    assert len(kept) > 0.9 * len(written) > 150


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
        (None, "100 - 102 Broadway, Port Osprey FL 33000 <Quill>"),
        (None, "Rear - 100 Heron St - <Pat Quill>, Osprey, FL 33000"),
        (None, "Heron St & Gull Ave (for <Quill>)"),
        (None, "<QUILL> RESIDENCE"),
        ("Lee Heron", "100 Heron St, <Lee Heron>, FL 33000"),
        (None, "<Pat Quill>, 12 Heron St, Osprey FL 33000"),
        (None, "<Quill> Residence 12 Heron St <Pat Quill>"),
        (None, "12 Heron St, Owner: <Pat Quill>, FL"),
        (None, "12 Fox Run / <Pat Quill>"),
        (None, "12 Heron St - call <Pat Quill> 55512"),
        (None, "12 Heron St, <Pat Quill>, Osprey, Florida 33000"),
        (None, "Lot 4 <Pat Quill>"),
        (None, "12 Heron St (North), Lot #4, Osprey FL 33000, USA"),
        (None, "Via Garza, San Osprey CA"),
        (None, "Broadway & Quill"),
        (None, "12 Heron St, Osprey, North Carolina 27000"),
        (None, "12 heron st osprey fl"),
        (None, "12 Heron St, New York, NY 10001"),
        (None, "PO Box 4, Osprey, Rhode Island"),
        (None, "Osprey CA United States"),
        (None, "12 Old St Quill Rd, Osprey Beach"),
        (None, "(Rear) 12 Camino Garza, Quill Osprey FL 33000, Tern County"),
        (None, "12 Heron St - Unit PH, Rancho Santa Garza CA 92000"),
    ],
)
def test_an_address_keeps_its_street_and_city(owner, text):
    written, public = marked(text)
    assert published(permit(People(owner=owner), address=written)).address == public


def test_only_the_street_as_a_street_is_let_into_a_description():
    written, public = marked("On Pat Quill Way, at 12 Pat Quill, for <Pat Quill> and <Lee Madeup>")
    found = permit(People(), address="12 Pat Quill Way, Lee Madeup FL", description=written)
    assert published(found).description == public


@pytest.mark.parametrize(
    ("address", "parts"),
    [
        ("12 Heron St, Owner: Pat Quill", ["12 HERON ST", "", "", "", ""]),
        (
            "Pat Quill, 12 Heron St #4, Osprey FL 33000",
            ["12 HERON ST", "4", "OSPREY", "FL", "33000"],
        ),
        ("12 Heron St (for Quill), Apt B, Osprey FL", ["12 HERON ST", "B", "OSPREY", "FL", ""]),
        ("12 Heron St c/o Quill, Osprey CA 0", ["12 HERON ST", "", "OSPREY", "CA", ""]),
        ("0 Stilt Pike, Osprey, FL 33000", ["0 Stilt Pike", "", "OSPREY", "FL", "33000"]),
        ("Lot 3-A WI 35, Osprey, WI 54000", ["Lot 3-A WI 35", "", "OSPREY", "WI", "54000"]),
        ("Lot 4 - Pat Quill", ["Lot 4 - [removed]", "", "", "", ""]),
    ],
)
def test_an_address_that_lost_a_name_is_read_without_the_remark(address, parts):
    row = blds_row(Stored(portal="p", listed=permit(People(), address=address)))
    assert [v for k, v in zip(HEADINGS, row, strict=True) if k.startswith("Original")] == parts


@pytest.mark.parametrize(
    ("label", "text"),
    [
        *(("Zoning", zone) for zone in ("RS", "MXD", "CS-MU-NP", "<LEE>", "<Kim>", "R-1 <Quill>")),
        *(
            ("Lot", lot)
            for lot in ("<Kim Ng> 4", "<KIM ITO> 4", "<Quill>-4", "123-<QUILL>", "4 AB")
        ),
        *(
            ("Master Permit Number", number)
            for number in ("BLDRES-24-001", "cgc 1500001", "CGC #15")
        ),
    ],
)
def test_a_code_keeps_its_letters_and_no_name(label, text):
    written, public = marked(text)
    found = published(permit(People(owner="Lee Madeup"), fields={label: written}))
    assert found.fields == {label: public}


@pytest.mark.parametrize(
    "text",
    ["Hood", "Sign/Wall", "Land Use", "Scheduled for PC Hearing", "Hold for <Stone>", "<Wood>"],
)
def test_a_type_or_status_needs_no_word_of_the_work(text):
    written, public = marked(text)
    found = published(permit(People(owner="Pat Wood"), type=written, status=written))
    assert (found.type, found.status) == (public, public)


@pytest.mark.parametrize("text", ["Passed (Final)", "Type II-B", "Brick, Frame", "For <Stone>"])
def test_a_field_or_a_result_may_have_plain_words_that_stand_alone(text):
    written, public = marked(text)
    inspections = (Inspection(type="Roof", result=written),)
    found = published(permit(People(), fields={"Use": written}, inspections=inspections))
    assert (found.fields["Use"], found.inspections[0].result) == (public, public)


@pytest.mark.parametrize(
    ("query", "is_kept"),
    [
        ("owner=Quill", False),
        ("id=7&q=Corin+Maybury", False),
        ("Module=Env+Health&TabName=DevSvc&agencyCode=OSPREY", True),
    ],
)
def test_a_link_that_asks_for_a_person_is_dropped(query, is_kept):
    url = f"https://permits.example/find?{query}"
    assert published(permit(People(), url=url)).url == (url if is_kept else None)


@pytest.mark.parametrize("text", ["Q-12 <Lee Madeup>", "Q-12-<MADEUP>", "LEE-24-7", "Q-12 XQZT"])
def test_a_number_loses_only_the_permit_s_own_people(text):
    written, public = marked(text)
    assert published(permit(People(owner="Lee Madeup"), number=written)).number == public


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


@pytest.mark.parametrize("tokens", [(1, 2, 3), (3, 2, 1)])
def test_whom_any_version_of_a_page_named_stays_out(tokens):
    unnamed = permit(People(), description="Deck for Pool, or 5550142")
    named = permit(People(owner="Kim Pool", fields={"Cell": "2025550142"}))
    state = PermitState(id="p/B-1", county="heron", portal="p", number="B-1", listed=unnamed)
    for token in tokens:
        page = named if token == 1 else unnamed
        read = PermitRead(at=datetime.now(UTC), portal="p", token=token, permit=page, raw="")
        state.read(read, seq=token)
    found = published(whole(state.listed, state.detail, state.former_people))
    assert found.description == "Deck for [removed], or [removed]"
