"""A tombstone recognises whom the linker would have linked, and few others."""

from string import ascii_lowercase

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from ari_common.model.entities import Agent
from ari_common.model.ids import digest_of
from ari_common.model.names import agency_key
from ari_processor.linking.fingerprints import fingerprints_of, whereabouts
from tests.linking.examples import (
    MOBILE,
    OTHER_MOBILE,
    agency,
    agency_in_sales,
    agent,
    agent_in_sales,
    relation,
)
from tests.linking.records import judged

EMAIL = "own@kestrel.example"
OFFICES = [
    agency("office", "Kestrel Realty", suburb="Thornbury", state="VIC"),
    agency_in_sales("respelt", "Kestrel Real Estate Thornbury"),
    agency("rival", "Osprey Homes", suburb="Preston", state="VIC"),
    agency("far", "Plover Property", suburb="Subiaco", state="WA"),
]
SHORT_FORMS = {
    "Gary": ["Gaz", "Gazza", "Garry"],
    "Sharon": ["Shaz", "Sharyn"],
    "Lachlan": ["Lachie", "Locky"],
    "Robert": ["Rob", "Bob", "Robbie", "Bert"],
    "Katherine": ["Kate", "Kathy", "Catherine", "Kathryn"],
    "Liz": ["Elizabeth", "Lizzie", "Beth"],
    "Stephen": ["Steven", "Steve", "Stevo"],
    "Rajesh": ["Raj"],
    "Mohammed": ["Mo", "Muhamad"],
    "Jo": ["Joanne", "Joe"],
    "Wei": ["Wei (Kevin)"],
    "Mei Ling": ["Meiling", "Mei-Ling", "Mei", "Ling"],
    "Anne-Marie": ["Annemarie", "Anne", "Annie"],
    "Zoë": ["Zoe", "Zoey"],
    "Imogen": ["Immy", "Imo"],
}
SURNAMES = [
    *("Farrow", "Ng", "Lee", "Chen", "Papadakis", "McAllister", "O'Dwyer", "Müller"),
    *("Farrow-Dreyer", "van der Meer", "De Luca", "St John"),
]


@st.composite
def typos(draw, word):
    n, letter = draw(st.integers(0, len(word) - 1)), draw(st.sampled_from(ascii_lowercase))
    before, here, after = word[:n], word[n], word[n + 1 :]
    slips = "", here * 2, letter, here + letter
    swapped = before + after[:1] + here + after[1:]
    return draw(st.sampled_from([swapped, *(before + slip + after for slip in slips)]))


def given_names(name):
    middles = (f"{name} {middle}" for middle in ("R.", "Rose"))
    others = [*SHORT_FORMS[name], f"{name[0]}.", f"Dr {name}", f"J. {name}", *middles]
    return st.just(name) | st.sampled_from(others) | typos(name)


def surnames(name):
    others = [
        *(name.replace(old, new) for old, new in [(" ", ""), ("-", " "), ("-", ""), ("'", " ")]),
        *(f"{name[:2]} {name[2:]}", name.replace("ü", "u").replace("e", "é"), name.upper()),
        *(f"{name}-Kowal", f"Kowal-{name}", f"{name} JP", f"{name} Jnr", *name.split("-")),
        *("Kowal", name.replace("ü", "ue"), f"{name} Kowal"),
    ]
    return st.just(name) | st.sampled_from(others) | typos(name)


@st.composite
def names_and_spellings(draw):
    first, last = draw(st.sampled_from([*SHORT_FORMS])), draw(st.sampled_from(SURNAMES))
    spelling = [draw(given_names(first)), draw(surnames(last))]
    if draw(st.integers(0, 7)) == 7:
        spelling.reverse()
    names = [f"{first}|{last}", "|".join(spelling)]
    # The list may be the one that has it wrong.
    return names[::-1] if draw(st.integers(0, 3)) == 3 else names


def tombstone_of(person):
    at = whereabouts(["office"], ["Kestrel Realty"], ["thornbury-vic-3071"], ["vic"])
    return tombstone(fingerprints_of([person.profile], [at]), spared=[])


def tombstone(fingerprints, **more):
    prints = sorted(fingerprints)
    return Agent(id="a", erased=True, fingerprints=prints, last_agency="office", **more)


def to_the_living(person, other):
    return relation(judged(OFFICES, [person, other])[1], person.id, other.id)


def to_the_erased(tombstone, other):
    return relation(judged(OFFICES, [other], erased=[tombstone])[1], tombstone.id, other.id)


@settings(max_examples=600)
@given(
    names_and_spellings(),
    st.sampled_from([agent_in_sales, agent]),
    st.sampled_from(["office", "respelt", "far"]),
    st.sampled_from([{}, {"mobile": MOBILE}, {"email": EMAIL}, {"email": "other@home.example"}]),
)
def test_no_spelling_that_links_to_a_person_gets_past_their_erasure(names, make, at, contact):
    person = agent("a", names[0], mobile=MOBILE, email=EMAIL)
    other = make("b", names[1], at, "other", **contact)
    assume(to_the_living(person, other) == "same")

    assert to_the_erased(tombstone_of(person), other) in ("same", "unsure")


@pytest.mark.parametrize("spelling", ["Gayr Farrow", "Ary Farow"])
def test_rare_slips_that_link_do_not_get_past_an_erasure(spelling):
    person, other = agent("a", "Gary Farrow", mobile=MOBILE), agent_in_sales("b", spelling)

    assert to_the_living(person, other) != "same" or to_the_erased(tombstone_of(person), other)


@pytest.mark.parametrize(
    ("name", "at", "contact", "expected"),
    [
        ("Daniel Farrow", "respelt", {}, "same"),
        ("Danny Farrow", "office", {}, "same"),
        ("Daniel Farrow", "far", {"mobile": MOBILE}, "same"),
        ("Daniel Dreyer", "far", {"mobile": MOBILE}, "unsure"),
        ("Daniel Farrow", "rival", {}, "unsure"),
        ("Daniel Farrow Jnr", "office", {}, "unsure"),
        ("Hugo Farrow", "office", {}, None),
        ("Declan Farrow", "office", {}, None),
        ("Daniel Dreyer", "office", {}, None),
        ("Daniel Farrow", "far", {}, None),
        ("Daniel Farrow", "rival", {"mobile": OTHER_MOBILE}, None),
        ("Callum Dreyer", "office", {"mobile": MOBILE}, None),
    ],
)
def test_whom_a_tombstone_takes_for_its_person(name, at, contact, expected):
    erased = tombstone_of(agent("a", "Daniel Farrow", mobile=MOBILE))

    assert to_the_erased(erased, agent_in_sales("b", name, at, **contact)) == expected


@pytest.mark.parametrize("name", ["Daniela Farrow", "Danielle Farrow", "Hugo Farrow"])
@pytest.mark.parametrize("contact", [{}, {"mobile": MOBILE}, {"mobile": OTHER_MOBILE}])
def test_a_relative_is_never_erased_with_them(name, contact):
    erased = tombstone_of(agent("a", "Daniel Farrow", mobile=MOBILE))

    assert to_the_erased(erased, agent("b", name, **contact)) != "same"


def as_release_0_2_0_wrote_it(**more):
    contacts = agent("a", "Robert Farrow", mobile=MOBILE, email=EMAIL).contacts
    details = [*contacts, "office", agency_key("Kestrel Realty")]
    prints = {digest_of("robert farrow", detail) for detail in details}
    prints |= {digest_of("r farrow", contact) for contact in contacts}
    return tombstone(prints, spared=None, **more)


@pytest.mark.parametrize(
    ("name", "at", "contact", "expected"),
    [
        ("Robert Farrow", "office", {}, "same"),
        ("Robert Farrow", "respelt", {}, "same"),
        ("Rob Farrow", "office", {}, "same"),
        ("Robert Farrow", "far", {"mobile": MOBILE}, "same"),
        ("Bob Farrow", "far", {"email": EMAIL}, "same"),
        ("R. Farrow", "far", {"mobile": MOBILE}, "same"),
        ("Robert Farrow", "far", {}, None),
        ("Renata Farrow", "office", {}, None),
    ],
)
def test_a_tombstone_from_release_0_2_0(name, at, contact, expected):
    other = agent_in_sales("b", name, at, **contact)

    assert to_the_erased(as_release_0_2_0_wrote_it(), other) == expected


def test_a_tombstone_from_release_0_2_0_keeps_out_a_slip_with_their_initial_and_mobile():
    other = agent("b", "Robret Farrow", "far", mobile=MOBILE)

    assert to_the_erased(as_release_0_2_0_wrote_it(), other) in ("same", "unsure")


def test_a_tombstone_from_release_0_2_0_only_suspects_a_record_that_it_left():
    earlier = agent("b", "Robert Farrow")

    assert to_the_erased(as_release_0_2_0_wrote_it(since=9), earlier) == "unsure"
