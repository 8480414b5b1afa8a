"""Which records of agents are of one person."""

import pytest

from tests.linking.examples import (
    MENTIONED,
    MOBILE,
    OTHER_MOBILE,
    SERVED,
    agency,
    agent,
    agent_in_sales,
    listed,
    relation,
)
from tests.linking.records import judged

OFFICES = [
    agency("office", "Kestrel Realty", suburb="Thornbury", state="VIC", phone="0491 572 549"),
    agency("rival", "Osprey Homes", suburb="Preston", state="VIC"),
    agency("far", "Plover Property", suburb="Subiaco", state="WA"),
]


def outcome(*people):
    return judged(OFFICES, people)[1]


def between(one, other):
    return relation(outcome(one, other), one.id, other.id)


@pytest.mark.parametrize(
    ("name", "spelling"),
    [
        ("Imogen Farrow", "Imogen Farow"),
        ("Imogen Farrow", "Imogen Frarow"),
        ("Imogen Farrow", "Imogen Farrpw"),
        ("Tomas Farrow", "Tom Farrow"),
        ("Bill Farrow", "Wililam Farrow"),
        ("Fiona MacAlister", "Fiona McAllister"),
        ("Imogen Farrow", "Imgoen Farrow"),
        ("Imogen Farrow", "I. Farrow"),
        ("Imogen Farrow", "I Farrow"),
        ("Imogen Farrow", "ImogenFarrow|"),
        ("Imogen Farrow", "Imogen F."),
        ("Imogen Farrow", "Farrow Imogen"),
        ("Imogen Farrow", "Imogen R. Farrow"),
        ("Imogen Farrow", "Imogen Farrow JP"),
        ("Imogen Farrow", "Imogen Farrow-Dreyer"),
        ("Gary Stanmore", "Gaz Stanmore"),
        ("Sharon Stanmore", "Shaz Stanmore"),
        ("Lachlan Stanmore", "Lachie Stanmore"),
        ("Robert Stanmore", "Bob Stanmore"),
        ("Bob Stanmore", "R. Stanmore"),
        ("Stephen Stanmore", "Steven Stanmore"),
        ("Sean Stanmore", "Shaun Stanmore"),
        ("Thomas James|Stanmore", "TJ Stanmore"),
        ("Imogen Dreyer (née Farrow)", "Imogen Farrow"),
        ("Callum McAllister", "Callum Mc Allister"),
        ("Callum McAllister", "Callum Mc|Allister"),
        ("Callum McAllister", "Callum MacAllister"),
        ("Anouk van der Meer", "Anouk Vandermeer"),
        ("Mary Anne|Tolhurst", "Maryanne Tolhurst"),
        ("Maeve O'Dwyer", "Maeve O Dwyer"),
        ("Zoë Müller", "Zoe Muller"),
    ],
)
def test_a_sale_s_spelling_that_fits_one_person_at_the_office(name, spelling):
    people = agent("a", name, mobile=MOBILE), agent("b", "Dion Papadakis", mobile=OTHER_MOBILE)

    assert [*outcome(*people, agent_in_sales("c", spelling))[0]] == [("a", "c")]


def test_spellings_that_are_unlike_each_other_join_the_person_whom_each_fits():
    spellings = ["Lachie Stanmore", "L. Stanmore", "Lachlan Stanmare", "Lachlan Stanmroe"]
    mentions = [agent_in_sales(id, name) for id, name in zip("bcde", spellings, strict=True)]

    assert [*outcome(agent("a", "Lachlan Stanmore"), *mentions)[0]] == [tuple("abcde")]


@pytest.mark.parametrize("make", [agent, agent_in_sales])
@pytest.mark.parametrize(
    ("one", "other", "spelling"),
    [
        ("Imogen Farrow", "Isaac Farrow", "I. Farrow"),
        ("Christopher Farrow", "Christine Farrow", "Chris Farrow"),
        ("Samuel Farrow", "Samantha Farrow", "Sam Farrow"),
    ],
)
def test_a_spelling_that_fits_two_people_joins_neither(make, one, other, spelling):
    found = outcome(make("a", one), make("b", other), agent_in_sales("c", spelling))

    assert [relation(found, *pair) for pair in ("ab", "ac", "bc")] == [None, "unsure", "unsure"]


def test_a_mobile_says_whose_initial_it_is():
    people = agent("a", "Imogen Farrow", mobile=MOBILE), agent("b", "Isaac Farrow")

    assert [*outcome(*people, agent_in_sales("c", "I. Farrow", mobile=MOBILE))[0]] == [("a", "c")]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Imogen Farrow", "Hugo Farrow"),
        ("Daniel Farrow", "Daniela Farrow"),
        ("Daniel Farrow", "Danielle Farrow"),
        ("Mario Farrow", "Maria Farrow"),
        ("Hugo Farrow Snr", "Hugo Farrow Jnr"),
        ("Van Minh|Tran", "Van Duc|Tran"),
    ],
)
@pytest.mark.parametrize("contact", [{}, {"mobile": MOBILE}], ids=["no contact", "one mobile"])
def test_relatives_whom_one_list_has_at_one_office_are_two(one, other, contact):
    assert between(agent("a", one, **contact), agent("b", other, **contact)) != "same"


@pytest.mark.parametrize(
    "relative", ["Hugo Farrow", "Daniela Farrow", "Danielle Farrow", "Daniel Farrow Jnr"]
)
def test_a_relative_whom_only_sales_name_is_not_the_listed_person(relative):
    assert between(agent("a", "Daniel Farrow"), agent_in_sales("b", relative)) != "same"


def test_like_names_that_one_list_gives_with_two_mobiles_each_keep_their_sales():
    people = agent("a", "Kim Chen", mobile=MOBILE), agent("b", "Kim Chan", mobile=OTHER_MOBILE)
    mentions = agent_in_sales("c", "Kim Chen"), agent_in_sales("d", "Kim Chan")

    pages, judgements = outcome(*people, *mentions)

    assert sorted(pages) == [("a", "c"), ("b", "d")]
    assert {judgement.relation for judgement in judgements} == {"same"}


def test_an_office_s_own_mobile_does_not_make_namesakes_one():
    one = agent("a", "Imogen Farrow", mobile="0491 572 549")
    other = agent("b", "Imogen Farrow", "rival", "map", mobile="0491 572 549")

    assert between(one, other) == "unsure"


@pytest.mark.parametrize(
    ("until", "at", "ours", "theirs", "expected"),
    [
        (None, "rival", MOBILE, MOBILE, "same"),
        (5, "far", MOBILE, MOBILE, "same"),
        (5, "rival", None, None, "same"),
        (3, "rival", None, None, "unsure"),
        (None, "rival", None, None, "unsure"),
        (5, "rival", MOBILE, OTHER_MOBILE, "unsure"),
        (None, "rival", MOBILE, OTHER_MOBILE, None),
        (5, "far", None, None, None),
    ],
)
def test_a_name_that_a_later_list_has_at_another_office(until, at, ours, theirs, expected):
    old = agent("a", "Imogen Farrow", standing=listed(0, until), mobile=ours)
    new = agent("b", "Imogen Farrow", at, standing=listed(5), mobile=theirs)

    assert between(old, new) == expected


def test_namesakes_whom_one_file_lists_at_two_offices_are_two():
    assert between(agent("a", "Imogen Farrow"), agent("b", "Imogen Farrow", "rival")) is None


def test_a_move_keeps_the_sales_at_both_offices():
    old = agent("a", "Lachlan Stanmore", standing=listed(0, 5), mobile=MOBILE)
    new = agent("b", "Lachlan Stanmore", "rival", standing=listed(5), mobile=MOBILE)
    mentions = agent_in_sales("c", "L. Stanmore"), agent_in_sales("d", "Lachie Stanmore", "rival")

    assert [*outcome(old, new, *mentions)[0]] == [tuple("abcd")]


@pytest.mark.parametrize(("name", "expected"), [("Imogen Dreyer", "same"), ("Callum Dreyer", None)])
def test_a_mobile_follows_a_new_surname_but_not_a_successor(name, expected):
    old = agent("a", "Imogen Farrow", standing=listed(0, 5), mobile=MOBILE)

    assert between(old, agent("b", name, standing=listed(5), mobile=MOBILE)) == expected


def test_a_new_mobile_at_a_new_office_in_one_suburb():
    offices = [OFFICES[0], agency("rival", "Osprey Homes", suburb="Thornbury", state="VIC")]
    new = agent("b", "Imogen Farrow", "rival", standing=listed(5), mobile=OTHER_MOBILE)

    for until, expected in [(5, "same"), (7, "unsure"), (None, "unsure")]:
        old = agent("a", "Imogen Farrow", standing=listed(0, until), mobile=MOBILE)
        assert relation(judged(offices, [old, new])[1], "a", "b") == expected


@pytest.mark.parametrize("until", [None, 3])
def test_a_mobile_and_a_mailbox_that_change_in_turn(until):
    email = "imogen@kestrel.example"
    records = [
        agent("a", "Imogen R.|Farrow", standing=listed(0, until), mobile=MOBILE, email=email),
        agent("b", "Imogen Farrow", standing=listed(1, until), mobile=OTHER_MOBILE, email=email),
        agent("c", "Imogen Farrow", "rival", standing=listed(3), mobile=OTHER_MOBILE),
    ]

    assert [*outcome(*records)[0]] == [tuple("abc")]


def test_sales_under_a_former_surname_stay_theirs():
    old = agent("a", "Imogen Farrow", standing=listed(0, 5), mobile=MOBILE)
    new = agent("b", "Imogen Dreyer", standing=listed(5), mobile=MOBILE)

    assert [*outcome(old, new, agent_in_sales("c", "Imogen Farrow"))[0]] == [tuple("abc")]


@pytest.mark.parametrize("standing", [listed(0, 5), MENTIONED])
@pytest.mark.parametrize(
    "names",
    [
        ("I. Farrow", "Ian Farrow", "Ivy Farrow"),
        ("Sam Farrow", "Samuel Farrow", "Samantha Farrow"),
        ("Imogen F.", "Imogen Farrow", "Imogen Fitch"),
    ],
)
def test_a_list_s_short_name_does_not_take_in_two_people(standing, names):
    two = (agent(name, name, source="other", standing=standing) for name in names[1:])

    assert [*outcome(agent("a", names[0]), *two)[0]] == []


def test_a_mobile_that_was_handed_on_still_finds_its_holder():
    records = [
        agent("a", "Callum Dreyer", standing=listed(0, 2), mobile=MOBILE),
        agent("b", "Imogen Farrow", standing=listed(2, 5), mobile=MOBILE),
        agent("c", "Imogen Farrow", "far", standing=listed(5), mobile=MOBILE),
    ]

    assert [*outcome(*records)[0]] == [tuple("bc")]


@pytest.mark.parametrize(
    ("listed_as", "name", "standing", "expected"),
    [
        ("Simon Zhou", "Xiaoming Zhou", MENTIONED, "same"),
        ("Simon Zhou", "Xiaoming Zhou", listed(), None),
        ("Simon Zhou", "Grace Zhou", MENTIONED, "unsure"),
        ("Simon Farrow", "Anouk Farrow", MENTIONED, "unsure"),
        ("Mark Lee", "Kylie Lee", MENTIONED, "unsure"),
        ("Tuan Tran", "Lan Tran", MENTIONED, "unsure"),
        ("Chris Hall", "Christine Halliday", MENTIONED, None),
        ("Siddharth Kulkarni", "Sid K", MENTIONED, "same"),
    ],
)
def test_another_name_with_their_mobile(listed_as, name, standing, expected):
    one = agent("a", listed_as, mobile=MOBILE)

    assert between(one, agent("b", name, standing=standing, mobile=MOBILE)) == expected


def test_a_name_that_a_mobile_has_shown_to_be_theirs_needs_none_the_next_time():
    records = [
        agent("a", "Simon Zhou", mobile=MOBILE),
        agent_in_sales("b", "Xiaoming Zhou", mobile=MOBILE),
        agent_in_sales("c", "Xiaoming Zhou", source="other"),
    ]

    assert [*outcome(*records)[0]] == [tuple("abc")]


@pytest.mark.parametrize(
    ("old", "new", "expected"), [("jess", "jessd", "unsure"), ("jfarrow", "jdreyer", "same")]
)
def test_a_new_surname_with_their_mobile_and_another_mailbox(old, new, expected):
    one = agent("a", "Jess Farrow", mobile=MOBILE, email=f"{old}@kestrel.example")
    other = agent("b", "Jess Dreyer", source="other", mobile=MOBILE, email=f"{new}@kestrel.example")

    assert between(one, other) == expected


def test_two_digits_that_are_swapped_make_no_other_mobile():
    other = agent("b", "Imogen Farrow", source="other", mobile="0491 570 773")

    assert between(agent("a", "Imogen Farrow", mobile=MOBILE), other) == "same"


@pytest.mark.parametrize("word", ["Imogen|", "Farrow|"])
def test_one_word_of_a_colleague_s_name_is_only_offered(word):
    assert between(agent("a", "Imogen Farrow"), agent_in_sales("b", word)) == "unsure"


@pytest.mark.parametrize("standing", [listed(), listed(1), listed(0, 5)])
@pytest.mark.parametrize("third", [[], ["Callum Dreyer"]])
def test_like_names_that_a_list_has_with_two_mobiles_and_a_team_s_mailbox(third, standing):
    email = "farrows@kestrel.example"
    one = agent("a", "Alex Farrow", standing=standing, mobile=MOBILE, email=email)
    other = agent("b", "Alexandra Farrow", mobile=OTHER_MOBILE, email=email)

    assert [*outcome(one, other, *(agent("c", name, email=email) for name in third))[0]] == []


@pytest.mark.parametrize("ivy", [listed(0, 5), MENTIONED])
@pytest.mark.parametrize(("source", "standing"), [("other", listed()), ("list", listed(0, 5))])
def test_an_initial_that_a_mobile_has_placed_leads_no_relative_there(source, standing, ivy):
    records = [
        agent("a", "Ian Farrow", standing=listed(5), mobile=MOBILE),
        agent("b", "I. Farrow", source=source, standing=standing, mobile=MOBILE),
        agent("c", "Ivy Farrow", source="third", standing=ivy),
    ]

    assert [*outcome(*records)[0]] == [("a", "b")]


def test_an_initial_that_two_lists_have_at_two_offices_does_not_join_a_name_at_each():
    records = [
        agent("a", "I. Farrow", mobile=MOBILE),
        agent("b", "I. Farrow", "rival", "other", mobile=MOBILE),
        agent_in_sales("c", "Ian Farrow"),
        agent_in_sales("d", "Ivy Farrow", "rival"),
    ]

    assert [*outcome(*records)[0]] == [("a", "b")]


def test_a_list_s_initial_fits_two_names_in_sales_though_one_has_a_mobile():
    two = agent_in_sales("b", "Ian Farrow", mobile=MOBILE), agent_in_sales("c", "Ivy Farrow")

    assert [*outcome(agent("a", "I. Farrow"), *two)[0]] == []


@pytest.mark.parametrize("since", [0, 3])
def test_a_mobile_that_is_handed_to_a_colleague_of_one_given_name(since):
    records = [
        agent("a", "Sarah Farrow", standing=listed(0, 5), mobile=MOBILE),
        agent("b", "Sarah Dreyer", standing=listed(since), mobile=MOBILE),
        agent("c", "Sarah Farrow", source="other", mobile=MOBILE),
    ]

    assert [*outcome(*records)[0]] == [("a", "c")]


def test_one_sale_in_a_namesake_s_suburb_does_not_make_a_move():
    far = agency("rival", "Osprey Homes", served=SERVED, suburb="Mildura", state="VIC")
    old = agent("a", "Imogen Farrow", standing=listed(0, 5), mobile=MOBILE)
    new = agent("b", "Imogen Farrow", "rival", standing=listed(5), mobile=OTHER_MOBILE)

    assert relation(judged([OFFICES[0], far], [old, new])[1], "a", "b") == "unsure"


def test_what_may_be_an_english_name_is_offered_without_a_contact():
    assert between(agent("a", "Simon Zhou"), agent_in_sales("b", "Xiaoming Zhou")) == "unsure"


@pytest.mark.parametrize(("box", "expected"), [("jess.farrow", "same"), ("jess", "unsure")])
def test_a_new_surname_with_their_old_mailbox(box, expected):
    email = f"{box}@kestrel.example"
    other = agent("b", "Jess Dreyer", source="other", email=email)

    assert between(agent("a", "Jess Farrow", email=email), other) == expected


@pytest.mark.parametrize(("source", "expected"), [("other", "same"), ("list", "unsure")])
def test_a_middle_name_that_a_list_has_at_their_office(source, expected):
    other = agent("b", "Angus Farrow", source=source)

    assert between(agent("a", "William Angus|Farrow"), other) == expected


@pytest.mark.parametrize(
    "third",
    [
        agent("c", "Linda Chen", mobile=OTHER_MOBILE),
        agent("c", "Linda Chen"),
        agent_in_sales("c", "Kevin Chen", mobile=MOBILE),
    ],
)
def test_a_relative_who_gives_their_mobile_is_no_english_name_of_theirs(third):
    two = agent("a", "Wei Chen", mobile=MOBILE), agent_in_sales("b", "Linda Chen", mobile=MOBILE)

    assert relation(outcome(*two, third), "a", "b") != "same"


def test_an_initial_that_is_one_name_s_by_its_mobile_is_not_also_a_listed_person_s():
    two = (agent_in_sales(name, f"{name} Farrow", mobile=MOBILE) for name in ("I.", "Ivy"))

    assert [*outcome(agent("a", "Ian Farrow"), *two)[0]] == [("I.", "Ivy")]


def test_a_faint_likeness_between_two_lists_is_only_offered():
    assert between(agent("a", "Sarah Hill"), agent("b", "Sarah Hall", source="other")) == "unsure"
