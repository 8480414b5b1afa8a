"""What an erasure keeps of its reason, and which mentions it warns of."""

import pytest

from ari_processor.erasure.namings import Names
from ari_processor.erasure.reasons import keepable

PERSON = [{"first_name": "Robert", "last_name": "O'Néill", "mobile": "0491 570 006"}]


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("Privacy request #4411, received 2026-03-04.", None),
        ("Asked to be forgotten on 4/3/2026", None),
        ("Robert O'Néill asked by email", "… asked by email"),
        ("bobbo's wife jane rang", "… rang"),
        ("Wrote from legal@office.mail.com and office.mail.com/staff", "Wrote from … and …"),
        ("Called on +61 491 570 006 or (02) 5550-1234", "Called on … or (…"),
        ("Number 570006", "Number …"),
        ("王伟 asked", "… asked"),
    ],
)
def test_a_reason_keeps_only_what_identifies_nobody(said, kept):
    assert keepable(said, PERSON) == keepable(said, PERSON * 2) == (kept or said)


def test_a_harmless_word_goes_if_it_is_their_name():
    assert keepable("May Page asked", [{"first_name": "May", "last_name": "Page"}]) == "… asked"


@pytest.mark.parametrize(
    ("text", "by_anyone", "by_a_colleague"),
    [
        ("Trained by ROBERT ONEILL.", True, True),
        ("On Bob O\u2019Neill\u2019s team", True, True),
        ("With Robert J. O'Néill", True, True),
        ("Robert's assistant", False, True),
        ("Works for Mr O'Neill", False, True),
        ("Sells in Robertson", False, False),
    ],
)
def test_a_mention_is_found_however_it_is_spelt(text, by_anyone, by_a_colleague):
    names = Names(PERSON)

    assert names.are_in(text, page_name="Jo Lee", is_colleague=False) == by_anyone
    assert names.are_in(text, page_name="Jo Lee", is_colleague=True) == by_a_colleague


def test_someone_s_own_name_is_no_mention_and_nobody_has_none():
    assert not Names(PERSON).are_in("Robert sells.", page_name="Robert Lee", is_colleague=True)
    assert not Names(PERSON).are_in("Bob O'Neill", page_name="Bob O'Neill", is_colleague=False)
    assert not Names([]).are_in("Robert sells.", page_name="", is_colleague=True)
