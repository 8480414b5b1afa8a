import pytest

from ari_sources.spreadsheets.sellers import sellers


def staff(**cells):
    found, notes = sellers(cells)
    return {
        agency.fields["name"]: [agent.fields["first_name"] for agent in agents]
        for agency, agents in found
    }, notes


@pytest.mark.parametrize(
    "agency",
    ["", "?", "UNKNOWN", "Private sale", "No agent", "Owner", "Sold privately", "Owner/Vendor"],
)
def test_a_sale_may_have_no_agency(agency):
    assert sellers({"agency": agency, "agent": "Private Sale"}) == ([], ())
    found, [note] = sellers({"agency": agency, "agent": "Pat Lee"})
    assert not found
    assert "'Pat Lee' is left out" in note


@pytest.mark.parametrize("agency", ["Total", "Total: 12 / 40", "#REF!", "###", "1234"])
def test_a_footer_or_an_error_is_no_sale(agency):
    with pytest.raises(ValueError, match="agency"):
        sellers({"agency": agency})


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Gum/Elm", "Gum|Elm"),
        ("Gum Realty / Elm", "Gum Realty|Elm"),
        ("Gum Realty/Elm Property", "Gum Realty|Elm Property"),
        ("Gum & Ash Elmby/Ray White Elmby", "Gum & Ash Elmby|Ray White Elmby"),
        ("RE/MAX Elmby / Gum Homes P/L", "RE/MAX Elmby|Gum Homes P/L"),
        ("Gum Elmby in conjunction with Ash Oakby", "Gum Elmby|Ash Oakby"),
        ("Gum Realty (in conj. with Elm)", "Gum Realty|Elm"),
        ("Private/Gum", "Gum"),
        ("Gum Realty / GUM REALTY", "Gum Realty"),
    ],
)
def test_joint_agencies_are_each_read(text, names):
    assert list(staff(agency=text)[0]) == names.split("|")


@pytest.mark.parametrize(
    "name",
    [
        *("RE/MAX", "Re / Max Elmby", "Raine & Horne", "C21 P/L", "Ash Pty Ltd T/A Gum Realty"),
        *("24/7 Realty", "Ray White - Elmby/Oakby", "Elmby/Oakby Real Estate", "Owner Realty"),
        *("Gum Real Estate / Property Management", "No Agent Property", "Gum Realty (Elmby)"),
    ],
)
def test_one_agency_stays_whole(name):
    assert staff(agency=name, agent="Pat Lee")[0] == {name: ["Pat"]}


def test_what_may_be_a_second_agency_or_a_second_suburb_is_noted():
    found, [note] = staff(agency="Gum Elmby / Ash Park")
    assert list(found) == ["Gum Elmby / Ash Park"]
    assert "may be two" in note


def test_an_agent_of_joint_agencies_needs_a_sign_of_which():
    agency = "Gum Realty / Ada Finch Property"
    found, notes = staff(
        agency=agency, agent="Ada Finch", agent_2="Pat Lee", agent_2_email="p@gumrealty.example"
    )
    assert (found, notes) == ({"Gum Realty": ["Pat"], "Ada Finch Property": ["Ada"]}, ())
    found, notes = staff(agency=agency, agent="Pat Lee / Sam Wong")
    assert (list(found.values()), len(notes)) == ([[], []], 2)


@pytest.mark.parametrize(
    ("agent", "agency", "people"),
    [
        ("Ada Finch", "Ada Finch Real Estate Pty Ltd", 1),
        ("ADA FINCH", "Ada Finch & Co - ELMBY", 1),
        ("Pat McGrath", "McGrath Elmby", 1),
        ("McGrath, Pat", "McGrath Elmby", 1),
        ("Ada Finch", "Ada", 1),
        ("Ada & Hal Finch", "Ada & Hal Finch Realty", 0),
        ("Ada Finch", "Ada Finch", 0),
        ("Ada Finch", "Ada Finch Elmby", 0),
        ("Finch", "Finch Realty", 0),
        ("Finch & Moss Elmby", "Finch & Moss", 0),
        ("Ray White", "Ray White Elmby", 0),
        ("Ray White", "Ray White Real Estate", 0),
        ("Ray White Oakby", "Elmby Ray White", 0),
        ("Ray White / Pat Lee", "Ray White Elmby", 1),
        ("Ray White / Pat Lee", "Ray White", 1),
        ("Wattle Bay", "Wattle Bay Realty", 0),
    ],
)
def test_a_founder_is_a_person_and_a_firm_is_not(agent, agency, people):
    found, notes = staff(agency=agency, agent=agent)
    assert len(found[agency]) == people
    assert people or notes


def test_two_phones_in_a_cell_are_put_by_kind():
    cells = {"agency": "Gum", "agent": "Pat Lee", "agent_phone": "0491 570 156 / 02 5550 1100"}
    [(_, [pat])], notes = sellers(cells)
    assert (pat.fields["mobile"], pat.fields["phone"]) == ("0491 570 156", "(02) 5550 1100")
    assert not notes
