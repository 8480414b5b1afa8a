from pathlib import Path

import pytest

from ari_common.errors import AriError
from ari_common.model.places import Suburb
from ari_sources.files.people import names
from ari_sources.files.reading import Entry, Party, ReadOptions
from ari_sources.spreadsheets.agents import read_agents

PAT = {"first_name": "Pat", "last_name": "Lee"}
AGENCY = {"name": "Gum Realty"}


@pytest.fixture
def read(reading):
    def read(options=(), **cells):
        row = {"agency": "Gum Realty", "name": "Pat Lee"} | cells
        [entry] = reading("agents", row, **dict(options)).rows
        return entry

    return read


def test_a_row_gives_a_person_and_their_office(read):
    entry = read(
        role="Principal",
        mobile="491570156",
        email="",
        bio="Sells houses, units, farms, shops, sheds, lots, and, yes, boats, too, here.\nYes.",
        linkedin="example.com/in/pat",
        office_phone="0255501100",
        address="1 Gum St",
        suburb="ELMBY",
        postcode="800",
    )
    [agent] = entry.agents
    assert agent.fields.pop("profile_text").endswith("here.\n\nYes.")
    assert agent == Party(
        PAT
        | {"job_position": "Principal", "mobile": "0491 570 156", "email": ""}
        | {"linkedin_url": "https://example.com/in/pat"}
    )
    assert entry.agency == Party(
        AGENCY
        | {"phone": "(02) 5550 1100", "street_address": "1 Gum St"}
        | {"suburb": "Elmby", "state": "NT", "postcode": "0800"}
    )


@pytest.mark.parametrize(
    "cells", [{"name": "", "phone": "0491570156"}, {"name": "GUM REALTY", "mobile": "0491570156"}]
)
def test_a_row_with_no_person_is_the_agency(read, cells):
    entry = read(**{"phone": "", "mobile": ""} | cells, about="Small.", suburbs="Elmby SA")
    fields = AGENCY | {"phone": "0491 570 156", "description": "Small."}
    assert entry == Entry(2, Party(fields, (Suburb("Elmby", "SA"),)))


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"name": "TBA", "mobile": "0491570156"}, "a mobile, but no name"),
        ({"name": "Di Smith, Bob Jones"}, "one person or two"),
        ({"name": "Bob Jones, Van Nguyen"}, "several people"),
        ({"name": "Di Smith / Bob Jones"}, "several people"),
        ({"name": "Pat and Sam Lee"}, "several people"),
        ({"name": "Jane Doe, Licensee"}, "not just a person's name"),
    ],
)
def test_a_row_that_would_invent_a_person_or_misplace_a_mobile_is_skipped(read, cells, cause):
    assert cause in read(**cells).reason


@pytest.mark.parametrize(
    ("field", "text"),
    [
        ("phone", "5550 1100"),
        ("email", "pat at example.com"),
        ("website", "javascript:void(0)"),
        ("photo", "pat.jpg"),
        ("title", "Mrs"),
        ("suburbs", "All of NSW"),
    ],
)
def test_an_unreadable_value_is_noted_and_clears_nothing(read, field, text):
    entry = read(**{field: text})
    assert entry.agents == (Party(PAT),)
    assert len(entry.notes) == 1


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ({"agency": ""}, "no agency"),
        ({"agency": "#REF!"}, "not a name"),
        ({"agency": "Total: 12"}, "a total or a note"),
        ({"name": "Pat Lee; Sam Wong"}, "several people"),
        ({"name": "Pat Lee, Principal"}, "not just a person's name"),
        ({"name": "", "position": "Principal"}, "no name"),
        ({"suburb": "Elmby", "postcode": "2620"}, "--state"),
        ({"suburbs": "Elmby"}, "--state"),
        ({"suburb": "Elmby", "state": "Otago"}, "state 'Otago'"),
    ],
)
def test_a_bad_row_gives_its_cause(read, cells, reason):
    assert reason in read(**cells).reason


@pytest.mark.parametrize(
    ("cells", "name"),
    [
        (("PAT MCLEE", "", ""), ("Pat", "McLee")),
        (("LEE, Pat", "", ""), ("Pat", "Lee")),
        (("Dr Mary Jo van der Lee", "", ""), ("Mary Jo", "van der Lee")),
        (("Pat Lee, Jr", "", ""), ("Pat", "Lee Jr")),
        (("Pat", "", "Lee"), ("Pat", "Lee")),
        (("Pat Ng Lee", "Pat", "Ng Lee"), ("Pat", "Ng Lee")),
        (("Pat", "", ""), ("Pat", "")),
    ],
)
def test_finds_the_parts_of_a_name(cells, name):
    assert names(*cells) == [name]


def test_a_name_is_not_taken_for_a_placeholder(read):
    [agent] = read(name="", first_name="Nan", surname="Na").agents
    assert agent.fields == {"first_name": "Nan", "last_name": "Na"}


@pytest.mark.parametrize(
    ("address", "fields"),
    [
        (
            "Shop 2, 1 Gum St, Elmby VIC 3999",
            {"street_address": "Shop 2, 1 Gum St", "suburb": "Elmby"}
            | {"state": "VIC", "postcode": "3999"},
        ),
        ("Level 2, Gum Plaza", {"street_address": "Level 2, Gum Plaza"}),
    ],
)
def test_an_address_in_one_cell_gives_its_suburb(read, address, fields):
    assert read(address=address).agency.fields == AGENCY | fields


def test_a_suburb_served_has_its_own_state_or_else_the_offices(read):
    served = "ELMBY; Mount Victoria\nGumvale, VIC, 3999 | Oakby 4000, Elmby"
    [agent] = read({"state": "WA"}, state="NSW", suburbs_served=served).agents
    assert agent.suburbs == (
        Suburb("Elmby", "NSW"),
        Suburb("Mount Victoria", "NSW"),
        Suburb("Gumvale", "VIC", "3999"),
        Suburb("Oakby", "QLD", "4000"),
    )


def test_people_under_an_unknown_heading_do_not_pass_for_agencies(reading):
    row = {"Agency": "Gum Realty", "Staff member": "Pat Lee"}
    with pytest.raises(AriError, match=r"Agency, Staff member.*--column name=HEADER"):
        reading("agents", row)
    assert list(reading("agents", row, columns={"name": ""}).rows) == [Entry(2, Party(AGENCY))]


def test_the_example_is_read_in_full():
    example = read_agents(Path(__file__).parents[2] / "examples/agents.csv", ReadOptions())
    assert [(len(entry.agents), entry.notes) for entry in example.rows] == [(1, ())] * 12
    assert example.unread == []


@pytest.mark.parametrize(
    ("first", "last", "kept"),
    [
        ("Jo", "Null", ("Jo", "Null")),
        ("Jo", "None", ("Jo", "None")),
        ("MIN", "NA", ("Min", "Na")),
        ("NAN", "LI", ("Nan", "Li")),
        ("jo", "null", ("Jo", "Null")),
        ("Cher", "NULL", ("Cher", "")),
        ("Cher", "NaN", ("Cher", "")),
        ("CHER", "N/A", ("Cher", "")),
        ("None", "None", None),
        ("NULL", "NULL", None),
    ],
)
def test_a_word_for_no_value_is_a_name_when_written_like_the_rest_of_one(read, first, last, kept):
    agents = read(name="", first_name=first, surname=last, email="None").agents

    assert [(a.fields["first_name"], a.fields["last_name"]) for a in agents] == [kept] * bool(kept)
    assert not any(agent.fields["email"] for agent in agents)


def test_a_surname_beside_a_column_headed_name_is_kept_too(read):
    assert read(name="Jo", surname="Null").agents[0].fields["last_name"] == "Null"
